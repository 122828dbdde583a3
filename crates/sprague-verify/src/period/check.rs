//! The checker. It computes the values again, and applies the theorem of Guy and Smith: if
//! `g(n + p) = g(n)` for `e <= n < 2e + p + k`, where `e >= 1` and `k` is the last place of the
//! code, then it holds for every `n >= e`.
//!
//! A long run with no rare heap is not kept. If all its witnesses lie within a depth `d`, then the
//! `d + k` values before a heap fix its own, and the witnesses recur with them. So it is enough
//! that `g(n + p) = g(n)` for `e <= n < e + d + k`.

use sprague_core::{Budget, Meter, Result};

use super::Certificate;
use super::replay::Replay;
use super::stream::Stream;

pub(super) const CHECK: &str = "checking the certificate";
const LISTED: u64 = 4096;
/// The depth within which witnesses are first sought, and its growth when one is not found.
pub(super) const FIRST_DEPTH: usize = 1 << 18;
const DEEPER: usize = 8;

/// The first thing that is wrong with the certificate.
pub(super) fn flaw(
    claim: &Certificate,
    mut depth: usize,
    budget: &Budget,
) -> Result<Option<String>> {
    let mut game = match read(claim) {
        Ok(game) => game,
        Err(flaw) => return Ok(Some(flaw.to_owned())),
    };
    // Every rare heap is kept, so a claim of too many is refused at once.
    depth = depth.max(usize::try_from(claim.rare_heaps).unwrap_or(usize::MAX));
    loop {
        let kept = (depth as u64).saturating_mul(2).saturating_add(game.last_place() as u64 + 1);
        let kept = kept.min(claim.heaps);
        if let Some(flaw) = replay(claim, &mut game, kept, budget)? {
            return Ok(Some(flaw));
        } else if kept == claim.heaps {
            let mut stretches =
                Stretches::new(claim, claim.heaps - claim.preperiod - claim.period, budget)?;
            stretches.see(0, &game.values);
            return Ok(stretches.flaw(claim, &game));
        }
        let last_rare = game.rare.last().copied().unwrap_or(0);
        let is_sparse = last_rare <= depth && (last_rare as u64) < claim.preperiod;
        if game.rare.len() as u64 != claim.rare_heaps || !is_sparse {
            depth *= 2;
            continue;
        }
        let length = (depth + game.last_place()) as u64;
        let mut stretches = Stretches::new(claim, length, budget)?;
        stretches.see(0, &game.values);
        let end = claim.preperiod + claim.period + length;
        if Stream::new(&game, depth).run(end, budget, |heap, run| stretches.see(heap, run))? {
            return Ok(stretches.flaw(claim, &game));
        }
        depth *= DEEPER;
    }
}

/// Goes on to so many heaps, unless too many are rare.
pub(super) fn replay(
    claim: &Certificate,
    game: &mut Replay,
    heaps: u64,
    budget: &Budget,
) -> Result<Option<String>> {
    let (first, mut meter) = (game.values.len() as u64, Meter::new(budget));
    budget.reserve(
        &mut game.values,
        usize::try_from(heaps - first).unwrap_or(usize::MAX),
        CHECK,
    )?;
    for heap in first..heaps {
        budget.reserve(&mut game.rare, 1, CHECK)?;
        let steps = game.add_heap()?;
        meter.advance(steps, |budget| budget.report("heaps", heap, Some(claim.heaps), ""))?;
        if game.rare.len() as u64 > claim.rare_heaps {
            return Ok(Some(format!("by heap {heap} there are more rare heaps than it says")));
        }
    }
    Ok(None)
}

/// The game, if the fields agree with each other.
pub(super) fn read(claim: &Certificate) -> Result<Replay, &'static str> {
    let ([first @ (b'0' | b'4'), b'.', rest @ ..], true) =
        (claim.code.as_bytes(), claim.code.bytes().skip(2).all(|d| matches!(d, b'0'..=b'7')))
    else {
        return Err("its code is not a finite octal code");
    };
    let digits = [first].into_iter().chain(rest).map(|digit| digit - b'0');
    let moves: Vec<(usize, u8)> = digits.enumerate().filter(|&(_, digit)| digit != 0).collect();
    let game = Replay::new(moves, claim.mask as usize, claim.with_parity);
    let last_place = game.last_place() as u128;
    let needed = 2 * (u128::from(claim.preperiod.max(1)) + u128::from(claim.period)) + last_place;
    if claim.period == 0 || u128::from(claim.heaps) != needed {
        return Err("its number of heaps is not the one that this period and code need");
    }
    if claim.cycle.len() as u64 != claim.period.min(LISTED) {
        return Err("it lists the wrong number of values");
    }
    if game.parity.is_some_and(|first| game.splits.iter().any(|amount| amount % 2 != first % 2)) {
        return Err(
            "parity cannot count in this code, whose splits take both odd and even amounts",
        );
    }
    Ok(game)
}

/// What is noted of the values as they go by.
struct Stretches {
    /// The heap before the preperiod, or 0, and the values from there on.
    start: u64,
    values: Vec<u16>,
    /// The heaps from the preperiod on that are compared with later ones.
    compared: std::ops::Range<u64>,
    /// The period and its largest divisors, each with the first heap that does not repeat so soon.
    shifts: Vec<(u64, Option<u64>)>,
    /// Whether the heap before the preperiod repeats too.
    starts_earlier: bool,
    largest: u16,
}

impl Stretches {
    fn new(claim: &Certificate, length: u64, budget: &Budget) -> Result<Self> {
        let (start, mut values) = (claim.preperiod.saturating_sub(1), Vec::new());
        budget.reserve(&mut values, (1 + length.max(LISTED)) as usize, CHECK)?;
        let (mut shifts, mut rest, mut meter) =
            (vec![claim.period], claim.period, Meter::new(budget));
        let mut factor = 2;
        while rest > 1 {
            meter.spend(8)?;
            factor = if factor > rest / factor { rest } else { factor };
            shifts.extend(rest.is_multiple_of(factor).then(|| claim.period / factor));
            while rest.is_multiple_of(factor) {
                rest /= factor;
            }
            factor += 1;
        }
        let compared = claim.preperiod..claim.preperiod + length;
        let shifts = shifts.into_iter().map(|shift| (shift, None)).collect();
        Ok(Self { start, values, compared, shifts, starts_earlier: false, largest: 0 })
    }

    /// Takes the values from heap `first` on, which follow those that it has seen.
    fn see(&mut self, first: u64, run: &[u16]) {
        let within = |heaps: std::ops::Range<u64>| {
            let heaps = heaps.start.max(first)..heaps.end.min(first + run.len() as u64);
            heaps.map(|heap| (heap, run[(heap - first) as usize]))
        };
        let kept = self.start..self.compared.end.max(self.compared.start + LISTED);
        self.values.extend(within(kept).map(|(_, value)| value));
        let value = |heap: u64| self.values[(heap - self.start) as usize];
        let period = self.shifts[0].0;
        self.starts_earlier |= within(self.start + period..self.compared.start + period)
            .any(|(_, later)| later == value(self.start));
        for (shift, breaks) in &mut self.shifts {
            let mut later = within(self.compared.start + *shift..self.compared.end + *shift);
            let differing = later.find(|&(heap, later)| later != value(heap - *shift));
            *breaks = breaks.or(differing.map(|(heap, _)| heap - *shift));
        }
        self.largest = run.iter().copied().fold(self.largest, u16::max);
    }

    fn flaw(&self, claim: &Certificate, game: &Replay) -> Option<String> {
        let value = |heap: u64| self.values[(heap - self.start) as usize];
        let mut listed = (claim.preperiod..).zip(&claim.cycle);
        let wrong = listed.find(|&(heap, &listed)| listed != u32::from(value(heap)));
        let shorter = self.shifts[1..].iter().filter(|it| it.1.is_none()).map(|it| it.0).min();
        if let (period, Some(heap)) = self.shifts[0] {
            Some(format!("heaps {heap} and {} have different values", heap + period))
        } else if let Some((heap, listed)) = wrong {
            Some(format!("heap {heap} has the value {}, and not {listed}", value(heap)))
        } else if self.starts_earlier {
            Some(format!("the period already holds from heap {}", self.start))
        } else if let Some(shorter) = shorter {
            Some(format!("the values repeat with the shorter period {shorter}"))
        } else if game.mask >= (usize::from(self.largest) + 1).next_power_of_two() {
            Some("its mask has a bit that no value has".to_owned())
        } else if game.rare.len() as u64 != claim.rare_heaps {
            Some(format!("{} heaps are rare, and not {}", game.rare.len(), claim.rare_heaps))
        } else {
            None
        }
    }
}
