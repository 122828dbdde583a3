//! Text as people type and save it, and the files that hold it. The rules and the catalogue read
//! their own small notations with these pieces.

mod file;
mod heaps;
mod number;
mod outputs;
mod store;
mod tidy;
mod write;

pub use file::{decode, fingerprint, noting_files, open_input, read_file, read_stream};
pub use heaps::{NumberGroups, read_groups, read_list};
pub use number::{byte_size, number, single_number};
pub use outputs::{Outputs, check_input};
pub use store::{Store, Stored, companions};
pub use tidy::{fold_name, nearest, shorten, tidy, word_list};
pub use write::{check_destination, write_file, write_partial};
