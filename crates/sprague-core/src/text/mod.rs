//! Text as people type it. The rules and the catalogue read their own small notations with these
//! pieces.

mod heaps;
mod number;
mod tidy;

pub use heaps::{NumberGroups, read_groups, read_list};
pub use number::{byte_size, number, single_number};
pub use tidy::{fold_name, nearest, shorten, tidy, with_plain_line_ends, word_list};
