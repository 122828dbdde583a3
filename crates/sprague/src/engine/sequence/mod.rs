//! The values of a take-and-break game, heap after heap.

pub(crate) mod kernel;
