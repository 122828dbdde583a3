//! Misère theory: genus, canonical forms and quotients.
//!
//! Every engine here works on [`Heaps`]: numbered heaps whose options are lists of smaller heaps.
//! A take-and-break code is such a list, and so is any finite game graph in topological order.

mod forms;
mod genus;
mod genus_search;
mod heaps;
mod meter;
#[cfg(test)]
pub(crate) mod plain;
mod quotient;
#[cfg(test)]
mod tests;

pub(crate) use forms::{Form, Forms};
pub(crate) use genus::Genus;
pub use genus::Tameness;
pub(crate) use genus_search::Genera;
pub(crate) use heaps::{Family, Heap, Heaps, code_of};
pub(crate) use meter::Meter;
pub(crate) use quotient::{Element, Monoid, Quotient};
