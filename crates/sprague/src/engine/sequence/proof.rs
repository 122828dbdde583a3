//! The theorems that turn an observed period into a proved one. `docs/periods.md` has the arguments.

use std::collections::BTreeSet;

use dashu_base::Gcd;

use super::repeats::{best_fit, repeats};
use crate::rules::code::Code;
use crate::value::{Known, Period};

/// The least period of the whole sequence, if these first values prove it.
pub(super) fn prove(code: &Code, values: &[u32]) -> Option<Known<Period>> {
    let proved = |period, theorem| Known::proved(period, format!("{period}, by {theorem}"));
    if let Some(period) = plain_period(code, values) {
        return Some(proved(period, plain_theorem(code)));
    }
    let can_rise = !code.is_finite() && code.most_heaps() == 1;
    let fit = can_rise.then(|| best_fit(values))??;
    state_recurs(code, values, &fit).then(|| proved(fit, "the recurrence of the options' state"))
}

/// Whether the code may have a period with a saltus that no theorem here covers. A finite octal
/// code has no saltus (Austin).
pub(super) fn may_rise_unproved(code: &Code) -> bool {
    code.most_heaps() == 3 || (code.most_heaps() == 2 && !code.is_finite())
}

fn plain_theorem(code: &Code) -> &'static str {
    match (code.is_finite(), code.most_heaps()) {
        (true, 0 | 1) => "the recurrence of a whole window of values",
        (true, 2) => "the periodicity theorem of Guy and Smith",
        (true, _) => "the periodicity theorem for three heaps",
        (false, _) => "the periodicity theorem for recurring codes",
    }
}

/// The least multiple of `length` after which the digits of the code repeat too.
pub(super) fn joint_length(code: &Code, length: u64) -> u64 {
    let cycle = code.cycle().len().max(1) as u64;
    length / length.gcd(cycle) * cycle
}

/// Guy and Smith's argument, for moves that leave up to `parts` heaps. From a large enough heap,
/// every move leaves a heap, or takes a recurring amount, that can shrink by one period.
fn plain_period(code: &Code, values: &[u32]) -> Option<Period> {
    if code.splits_unequally() {
        return None;
    }
    let parts = u64::from(code.most_heaps().max(1));
    let is_proved = |&(length, start): &(u64, u64)| {
        let step = joint_length(code, length);
        let amounts = code.last_place() + if code.is_finite() { 0 } else { step };
        values.len() as u64 >= parts * (start.max(1) + step) + amounts
    };
    let longest = values.len() / parts as usize;
    let (length, start) = repeats(values.len(), longest, |heap| values[heap]).find(is_proved)?;
    Some(Period { start, length, saltus: 0 })
}

/// Whether all that decides the later values is the same as one period ago, raised by the saltus.
fn state_recurs(code: &Code, values: &[u32], period: &Period) -> bool {
    let step = joint_length(code, period.length);
    let earlier = (values.len() as u64).saturating_sub(step);
    if period.saltus == 0 || earlier <= period.start + code.last_place() {
        return false;
    }
    let (floor_then, state_then) = state(code, &values[..earlier as usize]);
    let (floor_now, state_now) = state(code, values);
    let rise = step / period.length * period.saltus;
    floor_then > 0
        && u64::from(floor_now) == u64::from(floor_then) + rise
        && state_then == state_now
}

/// For a recurring code that never splits: a floor below which no later value falls, and, measured
/// from it, the values that recurring amounts offer the next heaps and the latest values.
fn state(code: &Code, values: &[u32]) -> (u32, impl PartialEq + use<>) {
    let (far, near) = values.split_at(values.len() - code.last_place() as usize);
    let offered = |heap: usize| {
        let reached = (1..far.len()).filter(move |left| code.digit((heap - left) as u64).leaves(1));
        reached.map(|left| far[left]).chain(code.digit(heap as u64).leaves(0).then_some(0))
    };
    let next_heaps = values.len()..values.len() + code.cycle().len();
    let mexes = next_heaps.clone().map(|heap| crate::value::mex(offered(heap).map(u64::from)));
    let floor = mexes.min().unwrap_or(0) as u32;
    let above = |value: u32| value.checked_sub(floor);
    let sets = next_heaps.map(|heap| offered(heap).filter_map(above).collect());
    (
        floor,
        (sets.collect::<Vec<BTreeSet<u32>>>(), near.iter().copied().map(above).collect::<Vec<_>>()),
    )
}
