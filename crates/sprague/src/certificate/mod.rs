//! Proofs that can be stored, and checkers that share no code with the engines.

pub(crate) mod period;
pub(crate) mod quotient;
pub(crate) mod search;
