//! Text as people type and save it. The rules and the catalogue read their own small notations
//! with these pieces.

mod file;
mod heaps;
mod number;
mod tidy;

pub(crate) use file::decode;
pub use file::{read_file, read_stream, write_file};
pub(crate) use heaps::{NumberGroups, read_groups, read_list};
pub(crate) use number::number;
pub use number::{byte_size, single_number};
pub(crate) use tidy::{fold_name, nearest, shorten, tidy, word_list};
