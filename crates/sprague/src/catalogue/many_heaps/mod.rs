//! Games in which the rules say which heaps a move may lower together.

mod circular;
pub(crate) mod hypergraph;
pub(crate) mod nim_table;
pub(crate) mod saturation;
mod serial_nim;
pub(crate) mod slow_nim;
#[cfg(test)]
mod tests;
mod theory;

use super::Entry;

pub(super) const ENTRIES: &[Entry] = &[
    hypergraph::MOORE_NIM,
    hypergraph::EXACT_NIM,
    hypergraph::HYPERGRAPH_NIM,
    slow_nim::SLOW_NIM,
    circular::CIRCULAR_NIM,
    circular::EXTENDED_CIRCULAR_NIM,
    serial_nim::SERIAL_NIM,
    saturation::WELTER,
    saturation::MISERE_NIM,
    saturation::SATURATED_NIM,
    saturation::SATURATED_MISERE_NIM,
    saturation::SATURATED_WELTER,
];
