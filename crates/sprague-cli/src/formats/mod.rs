//! File formats that several commands write.

pub mod csv;
pub mod npy;
