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
    let whole = budget.limited(Limit::SEARCH);
    let huge = roots.iter().find(|part| !budget.is_lifted() && is_huge(part));
    let own = huge.map_or_else(|| whole.clone(), |_| whole.capped(Limit::HUGE_HEAPS));
    let searched = search(&mut Meter::new(&own));
    searched.map_err(|error| match error.kind() {
        ErrorKind::Time
            if let Some(part) = huge
                && whole.check().is_ok() =>
        {
            too_large(part, &error)
        }
        ErrorKind::Time if !error.message().contains(UNFINISHED) => error.context(UNFINISHED),
        _ => error,
    })
}

fn too_large(part: &Part, limit: &Error) -> Error {
    let lack = "no theorem in use gives what is needed of it (a sum needs its value)";
    let anyway = Remedy::from("search all the same with ") + Setting::Timeout;
    let message = format!("{} is too large to search, and {lack}", shorten(part));
    Error::too_large(format!("{message}: {}", limit.message()))
        .with_help(Remedy::from("use smaller heaps").or(anyway))
}
