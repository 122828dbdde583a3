//! Saturations, compounds, variants of Nim and passes.

pub(super) mod lowering;

use super::Entry;

pub(super) const ENTRIES: &[Entry] = &[];
