//! Circles, divisions, restrictions, entailing moves and the classic closed forms.

use super::Entry;

pub(super) const ENTRIES: &[Entry] = &[];
