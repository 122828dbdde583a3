//! Games on boards, graphs and posets.

use super::Entry;

pub(super) const ENTRIES: &[Entry] = &[];
