//! Finds how the end of a sequence repeats, in linear time. What is found here is only observed.

use std::convert::Infallible;

use sprague_core::value::{Known, Period};

/// The shortest repeated stretch that counts as a pattern.
const LEAST_EVIDENCE: u64 = 24;

/// For each length from 1 to `longest`, the first index from which the sequence `term(0..len)`
/// repeats with that length. This is the Z algorithm, run from the end.
pub fn repeats<T: PartialEq>(
    len: usize,
    longest: usize,
    term: impl Fn(usize) -> T,
) -> impl Iterator<Item = (u64, u64)> {
    let longest = longest.min(len.saturating_sub(1));
    // A match is only ever extended from here, so one that is too long for 32 bits may be cut.
    let cut = |run: usize| u32::try_from(run).unwrap_or(u32::MAX);
    let mut matched = Vec::with_capacity(longest + 1);
    matched.push(cut(len));
    let (mut left, mut right) = (0, 0);
    (1..=longest).map(move |length| {
        let mut run =
            if length < right { (matched[length - left] as usize).min(right - length) } else { 0 };
        while length + run < len && term(len - 1 - run) == term(len - 1 - length - run) {
            run += 1;
        }
        if length + run > right {
            (left, right) = (length, length + run);
        }
        matched.push(cut(run));
        (length as u64, (len - length - run) as u64)
    })
}

/// The period, with or without a saltus, that explains the values from the shortest prefix.
/// `tried` hears of each length, and may stop the search.
pub(super) fn best_fit<E>(
    values: &[u32],
    mut tried: impl FnMut(u64) -> Result<(), E>,
) -> Result<Option<Period>, E> {
    let steps = values.len().saturating_sub(1);
    let step = |index: usize| values[index + 1].wrapping_sub(values[index]);
    let mut best = None;
    for (length, start) in repeats(steps, steps / 2, step) {
        tried(length)?;
        if best.is_none_or(|(shortest, from)| length + start < shortest + from) {
            best = Some((length, start));
        }
    }
    Ok(best.and_then(|(length, start)| {
        let saltus = values[(start + length) as usize].checked_sub(values[start as usize])?;
        Some(Period { start, length, saltus: saltus.into() })
    }))
}

/// A period that holds over most of the values, at least three times, and for twice as many heaps
/// as the largest number that the rules name.
pub fn pattern(values: &[u32], largest_named: u64) -> Option<Period> {
    let Ok(fit) = best_fit(values, |_| Ok::<_, Infallible>(()));
    fit.filter(|period| {
        let evidence = values.len() as u64 - period.start - period.length;
        evidence >= LEAST_EVIDENCE.max(period.start).max(2 * period.length)
            && evidence / 2 >= largest_named
    })
}

/// Labels a pattern that was seen in `len` values.
pub fn conjecture(period: Period, len: u64) -> Known<Period> {
    Known::conjectured(
        period,
        format!("{period}, a pattern seen to heap {} and not proved", len - 1),
    )
}
