//! What every walk over positions needs: numbers for the positions that it meets, and limits.
//!
//! A walk runs inside [`bounded`], keeps what it learns in a [`Numbering`], and keeps its stack on
//! the heap. Both count steps and bytes, so the walk itself counts only work of its own.

mod numbering;
#[cfg(test)]
mod tests;

use dashu_base::BitTest;
use sprague_core::text::shorten;
use sprague_core::{Budget, Error, ErrorKind, Limit, Meter, Part, Remedy, Result, Setting};

pub use numbering::{Number, Numbering, discard};

const UNFINISHED: &str = "the search was not finished";

/// Whether a position has a number that no exhaustive search could count down from.
pub fn is_huge(part: &Part) -> bool {
    if let Some(inner) = part.inner_parts() {
        return inner.iter().any(is_huge);
    }
    part.numbers().is_some_and(|numbers| numbers.iter().any(|number| number.bit_len() > 28))
}

/// Runs a search from `roots` under [`Limit::SEARCH`]. Huge heaps get only [`Limit::HUGE_HEAPS`],
/// which is enough if they reach few positions, as when every move divides.
pub fn bounded<T>(
    roots: &[Part],
    budget: &Budget,
    search: impl FnOnce(&mut Meter) -> Result<T>,
) -> Result<T> {
    let mut meter = Meter::new(&budget.limited(Limit::SEARCH));
    let searched = match roots.iter().find(|part| !budget.is_lifted() && is_huge(part)) {
        None => search(&mut meter),
        Some(huge) => meter
            .attempt(Limit::HUGE_HEAPS.steps, search)
            .and_then(|found| found.ok_or_else(|| too_large(huge))),
    };
    searched.map_err(|error| match error.kind() {
        ErrorKind::Time if !error.message().contains(UNFINISHED) => error.context(UNFINISHED),
        _ => error,
    })
}

fn too_large(part: &Part) -> Error {
    let lack = "no theorem in use gives what is needed of it (a sum needs its value)";
    let anyway = Remedy::from("search all the same with ") + Setting::Timeout;
    Error::too_large(format!("{} is too large to search, and {lack}", shorten(part)))
        .with_help(Remedy::from("use smaller heaps").or(anyway))
}
