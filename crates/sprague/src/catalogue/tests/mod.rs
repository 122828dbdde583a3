//! The catalogue's theorems against the rules, and against published values.

pub mod classics;
mod nim_variants;
