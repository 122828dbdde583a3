//! Games with moves that force a reply or another turn.

mod nimstring;
#[cfg(test)]
mod tests;
mod top_entails;

use super::Entry;

pub(super) const ENTRIES: &[Entry] = &[top_entails::TOP_ENTAILS, nimstring::NIMSTRING];
