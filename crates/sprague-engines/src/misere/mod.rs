//! Misère theory: genus, canonical forms and quotients.
//!
//! Every engine here works on [`Heaps`]: numbered heaps whose options are lists of smaller heaps.
//! A take-and-break code is such a list, and so is any finite game graph in topological order.

mod forms;
mod genus;
mod genus_search;
mod heaps;
#[cfg(test)]
pub mod plain;
mod quotient;
#[cfg(test)]
mod tests;

pub use forms::{Form, Forms};
pub use genus::{Genus, Tameness};
pub use genus_search::Genera;
pub use heaps::{Family, Heap, Heaps, code_of};
pub use quotient::{Element, Monoid, Quotient};
