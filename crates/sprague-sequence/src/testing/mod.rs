//! Codes and values for the tests of the period proofs.

mod codes;

use sprague_core::Budget;
use sprague_core::code::Code;

use crate::Sequence;
pub use codes::random_code;

/// The values of heaps 0 to `last`, with no use of a period.
pub fn first_values(code: &Code, last: u64) -> Vec<u32> {
    let mut sequence = Sequence::new(code);
    while sequence.len() <= last {
        sequence.grow(last + 1, false, &Budget::default()).unwrap();
    }
    sequence.values
}
