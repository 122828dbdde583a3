//! Saturations, compounds, variants of Nim and passes.

pub(crate) mod components;
pub(crate) mod compound;
mod digraph_yama;
mod fibonacci;
mod formulas;
pub(crate) mod hypergraph;
pub(crate) mod inquiry;
pub(super) mod lowering;
mod nim_table;
mod ordered;
pub(crate) mod pass;
pub(crate) mod saturation;
pub(crate) mod slow_nim;
#[cfg(test)]
mod tests;
pub(crate) mod traits;
mod triangular;
mod triangular_wythoff;
mod vertex_lists;
mod yama;

use super::Entry;

pub(super) const ENTRIES: &[Entry] = &[
    saturation::WELTER,
    saturation::MISERE_NIM,
    saturation::SATURATED_NIM,
    saturation::SATURATED_MISERE_NIM,
    saturation::SATURATED_WELTER,
    hypergraph::MOORE_NIM,
    hypergraph::EXACT_NIM,
    hypergraph::HYPERGRAPH_NIM,
    slow_nim::SLOW_NIM,
    yama::YAMA,
    yama::YAMA_WYTHOFF,
    triangular::TRIANGULAR,
    triangular_wythoff::TRIANGULAR_WYTHOFF,
    digraph_yama::DIGRAPH_YAMA,
    fibonacci::FIBONACCI_NIM,
    fibonacci::GLOBAL_FIBONACCI_NIM,
    compound::CONJUNCTIVE,
    compound::SELECTIVE,
    compound::HYPERGRAPH,
    ordered::ORDERED,
    pass::PASS,
];
