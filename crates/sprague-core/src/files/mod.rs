//! Files: reading text, writing outputs whole or not at all, and storing long work.

mod outputs;
mod read;
mod store;
mod write;

pub use outputs::{Outputs, check_input};
pub use read::{decode, fingerprint, noting_files, open_input, read_file, read_stream};
pub use store::{Store, Stored, companions};
pub use write::{check_destination, write_file, write_partial};
