//! File formats that several commands write.

pub mod bfile;
pub mod csv;
pub mod npy;
