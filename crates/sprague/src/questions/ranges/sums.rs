//! Losing sums of heaps, counted from how often each value occurs.
//!
//! A nim-sum is zero exactly when the signs `(-1)^popcount(mask & value)` of its parts multiply to
//! 1 for every mask. So the number of losing sums is the mean, over the masks, of a signed count of
//! all sums, and the Walsh–Hadamard transform gives the signed counts of single heaps.

use dashu_int::IBig;

use crate::{Budget, Result};

/// The least that adding or multiplying two large integers costs.
const STEPS_PER_OPERATION: u64 = 10;

/// How many positions there are of some kind, and the total of all their heaps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub count: IBig,
    pub total: IBig,
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        self.count += &other.count;
        self.total += &other.total;
    }
}

/// The sums of `heaps` heaps, from the signed tally of single heaps and from the plain one.
fn all_sums(signed: &Tally, plain: &Tally, heaps: usize, sorted: bool) -> Tally {
    if !sorted {
        let others = signed.count.pow(heaps - 1);
        return Tally { count: &others * &signed.count, total: others * &signed.total * heaps };
    }
    // Newton's identities, in which a heap that is used an even number of times has no sign.
    let repeated = |times: usize| if times % 2 == 1 { signed } else { plain };
    let mut counts = vec![IBig::ONE];
    for size in 1..=heaps {
        let terms = (1..=size).map(|times| &repeated(times).count * &counts[size - times]);
        counts.push(terms.sum::<IBig>() / size);
    }
    let total = (1..=heaps).map(|times| &repeated(times).total * &counts[heaps - times]).sum();
    Tally { count: counts.swap_remove(heaps), total }
}

/// The losing sums, and the number of all sums, given the tally of the heaps of each value.
pub(super) fn losing_sums(
    mut by_value: Vec<Tally>,
    heaps: usize,
    sorted: bool,
    budget: &Budget,
) -> Result<(Tally, IBig)> {
    by_value.resize(by_value.len().next_power_of_two(), Tally::default());
    for half in (0..by_value.len().ilog2()).map(|bit| 1 << bit) {
        budget.spend(STEPS_PER_OPERATION * by_value.len() as u64)?;
        for block in by_value.chunks_mut(2 * half) {
            let (without, with) = block.split_at_mut(half);
            for (a, b) in without.iter_mut().zip(with) {
                let difference = Tally { count: &a.count - &b.count, total: &a.total - &b.total };
                a.add(&std::mem::replace(b, difference));
            }
        }
    }
    let (plain, mut losing) = (&by_value[0], Tally::default());
    for signed in &by_value {
        budget.spend(STEPS_PER_OPERATION * (heaps as u64).pow(if sorted { 2 } else { 1 }))?;
        losing.add(&all_sums(signed, plain, heaps, sorted));
    }
    let losing =
        Tally { count: losing.count / by_value.len(), total: losing.total / by_value.len() };
    Ok((losing, all_sums(plain, plain, heaps, sorted).count))
}
