//! The checker. It computes the values again from the digits of the code, one heap at a time, and
//! applies the theorem of Guy and Smith: if `g(n + p) = g(n)` for `e <= n < 2e + p + k`, where
//! `e >= 1` and `k` is the last place of the code, then it holds for every `n >= e`.
//!
//! It has one shortcut. The class of a value is linear, so the parts of a split whose value is
//! common are of different classes, and going through the rare heaps finds every common option.
//! Other splits are then needed only while the least missing value is rare. That holds for every
//! mask, so a bad one can make the check slow but not wrong.

use sprague_core::{Budget, Error, Meter, Result};

use super::Certificate;

const LISTED: u64 = 4096;

/// The first thing that is wrong with the certificate.
pub(super) fn flaw(claim: &Certificate, budget: &Budget) -> Result<Option<String>> {
    Ok(replay(claim, budget)?.map_or_else(Some, |game| compare(claim, &game)))
}

/// The game with the values of all the heaps that the claim needs, or else a flaw.
pub(super) fn replay(claim: &Certificate, budget: &Budget) -> Result<Result<Replay, String>> {
    let mut game = match read(claim) {
        Ok(game) => game,
        Err(flaw) => return Ok(Err(flaw.to_owned())),
    };
    const CHECK: &str = "checking the certificate";
    let more = usize::try_from(claim.heaps - 1).unwrap_or(usize::MAX);
    budget.reserve(&mut game.values, more, CHECK)?;
    let mut meter = Meter::new(budget);
    for heap in 1..claim.heaps {
        budget.reserve(&mut game.rare, 1, CHECK)?;
        let steps = game.add_heap()?;
        meter.advance(steps, |budget| budget.report("heaps", heap, Some(claim.heaps), ""))?;
        if game.rare.len() as u64 > claim.rare_heaps {
            return Ok(Err(format!("by heap {heap} there are more rare heaps than it says")));
        }
    }
    Ok(Ok(game))
}

/// The game, if the fields agree with each other.
fn read(claim: &Certificate) -> Result<Replay, &'static str> {
    let ([first @ (b'0' | b'4'), b'.', rest @ ..], true) =
        (claim.code.as_bytes(), claim.code.bytes().skip(2).all(|d| matches!(d, b'0'..=b'7')))
    else {
        return Err("its code is not a finite octal code");
    };
    let digits = [first].into_iter().chain(rest).map(|digit| digit - b'0');
    let moves: Vec<(usize, u8)> = digits.enumerate().filter(|&(_, digit)| digit != 0).collect();
    let splits: Vec<usize> = moves.iter().filter(|m| m.1 & 4 != 0).map(|m| m.0).collect();
    let last_place = moves.last().map_or(0, |last| last.0) as u128;
    let needed = 2 * (u128::from(claim.preperiod.max(1)) + u128::from(claim.period)) + last_place;
    if claim.period == 0 || u128::from(claim.heaps) != needed {
        return Err("its number of heaps is not the one that this period and code need");
    }
    if claim.cycle.len() as u64 != claim.period.min(LISTED) {
        return Err("it lists the wrong number of values");
    }
    let shift = splits.first().copied().unwrap_or(0);
    if claim.with_parity && splits.iter().any(|amount| amount % 2 != shift % 2) {
        return Err(
            "parity cannot count in this code, whose splits take both odd and even amounts",
        );
    }
    let (mask, parity) = (claim.mask as usize, claim.with_parity.then_some(shift));
    Ok(Replay {
        moves,
        splits,
        mask,
        parity,
        values: vec![0],
        rare: Vec::new(),
        seen: vec![0; 1 << 17],
    })
}

fn compare(claim: &Certificate, game: &Replay) -> Option<String> {
    let (start, period, values) = (claim.preperiod as usize, claim.period as usize, &game.values);
    let breaks =
        |length: usize| (start..values.len() - length).find(|&n| values[n] != values[n + length]);
    let listed =
        (start..).zip(&claim.cycle).find(|&(heap, &value)| value != u32::from(values[heap]));
    let largest = values.iter().max().map_or(0, |&largest| usize::from(largest));
    if let Some(heap) = breaks(period) {
        Some(format!("heaps {heap} and {} have different values", heap + period))
    } else if let Some((heap, value)) = listed {
        Some(format!("heap {heap} has the value {}, and not {value}", values[heap]))
    } else if start > 0 && values[start - 1] == values[start - 1 + period] {
        Some(format!("the period already holds from heap {}", start - 1))
    } else if let Some(less) = (1..period).find(|&d| period % d == 0 && breaks(d).is_none()) {
        Some(format!("the least period is {less}"))
    } else if game.mask >= (largest + 1).next_power_of_two() {
        Some("its mask has a bit that no value has".to_owned())
    } else if game.rare.len() as u64 != claim.rare_heaps {
        Some(format!("{} heaps are rare, and not {}", game.rare.len(), claim.rare_heaps))
    } else {
        None
    }
}

pub(super) struct Replay {
    /// Each amount that can be taken, with its digit.
    moves: Vec<(usize, u8)>,
    /// The amounts that can leave two heaps.
    splits: Vec<usize>,
    mask: usize,
    /// If parity counts, an amount with the parity of all `splits`.
    parity: Option<usize>,
    pub values: Vec<u16>,
    pub rare: Vec<usize>,
    /// For each value, the last heap that had it among its options.
    seen: Vec<usize>,
}

impl Replay {
    fn is_rare(&self, heap: usize, value: usize) -> bool {
        let extra = self.parity.map_or(0, |amount| heap + amount);
        ((value & self.mask).count_ones() as usize + extra).is_multiple_of(2)
    }

    /// Gives the steps that it took.
    fn add_heap(&mut self) -> Result<usize> {
        let heap = self.values.len();
        for &(amount, digit) in &self.moves {
            if (digit & 1 != 0 && amount == heap) || (digit & 2 != 0 && amount < heap) {
                self.seen[usize::from(self.values[heap - amount])] = heap;
            }
        }
        for total in self.splits.iter().map(|&amount| heap.saturating_sub(amount)) {
            for &part in self.rare.iter().take_while(|&&part| part < total) {
                self.seen[usize::from(self.values[part] ^ self.values[total - part])] = heap;
            }
        }
        let (mut least, mut part) = (0, 1);
        loop {
            while self.seen[least] == heap {
                least += 1;
            }
            if part > heap / 2 || !self.is_rare(heap, least) {
                break;
            }
            for total in self.splits.iter().map(|&amount| heap.saturating_sub(amount)) {
                for part in part..total.min(part + 16) {
                    self.seen[usize::from(self.values[part] ^ self.values[total - part])] = heap;
                }
            }
            part += 16;
        }
        if self.is_rare(heap, least) {
            self.rare.push(heap);
        }
        let too_large = |_| Error::too_large("the checker is limited to values below 2^16");
        self.values.push(u16::try_from(least).map_err(too_large)?);
        Ok(self.moves.len() + self.splits.len() * (self.rare.len() + part) + least)
    }
}
