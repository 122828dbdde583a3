//! Where the large coefficients of formulas come from. An automaton has about as many states.

use std::collections::BTreeMap;

use dashu_base::UnsignedAbs;
use dashu_int::{IBig, UBig};
use sprague_core::Error;

use super::Linear;

/// A smaller coefficient is seldom why a limit is reached.
const LARGE: u32 = 1 << 12;

/// Each large factor or divisor, with an error that marks its first place.
#[derive(Clone, Debug, Default)]
pub(crate) struct LargeFactors(BTreeMap<UBig, Error>);

impl LargeFactors {
    pub fn note(&mut self, factor: &IBig, marked: impl FnOnce() -> Error) {
        let size = factor.unsigned_abs();
        if size >= LARGE.into() {
            self.0.entry(size).or_insert_with(marked);
        }
    }

    /// Marks, in the error that stopped a form's automaton, the source of its largest coefficient.
    /// Sums and cancelling may have changed that since.
    pub(super) fn blame(&self, form: &Linear, error: Error) -> Error {
        let sizes = form.terms.iter().map(|(_, factor)| factor.unsigned_abs());
        let Some(size) = sizes.max().filter(|size| *size >= LARGE.into()) else { return error };
        let nearest = self.0.range(size..).next().or(self.0.last_key_value());
        match nearest.and_then(|(_, marked)| marked.place()) {
            Some(place) => error.at(&place.origin, &place.text, place.span.clone()),
            None => error,
        }
    }
}
