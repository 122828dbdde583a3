//! Saturations, compounds, variants of Nim and passes.

use super::Entry;

pub(super) const ENTRIES: &[Entry] = &[];
