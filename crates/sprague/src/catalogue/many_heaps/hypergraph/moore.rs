//! Moore's theorem: where a move lowers up to `most` heaps, count each bit modulo `most + 1`.

use dashu_base::BitTest;
use itertools::Itertools;
use sprague_prove::Automaton;

use crate::catalogue::heap_lists::moves::Heaps;
use crate::{Convention, Meter, Natural, Result};

fn bits(heaps: &[Natural]) -> usize {
    heaps.iter().map(BitTest::bit_len).max().unwrap_or(0)
}

fn residue(heaps: &[Natural], bit: usize, most: usize) -> usize {
    heaps.iter().filter(|heap| heap.bit(bit)).count() % most.saturating_add(1)
}

/// The value, if it is 0 or 1.
pub(super) fn small_value(heaps: &[Natural], most: usize) -> Option<usize> {
    let is_balanced = (1..bits(heaps)).all(|bit| residue(heaps, bit, most) == 0);
    Some(residue(heaps, 0, most)).filter(|&lowest| is_balanced && lowest <= 1)
}

pub(crate) fn is_lost(heaps: &[Natural], most: usize, convention: Convention) -> bool {
    let is_reversed = convention == Convention::Misere && bits(heaps) <= 1;
    small_value(heaps, most) == Some(usize::from(is_reversed))
}

/// All the losing positions of so many heaps.
pub(crate) fn losing(
    count: usize,
    most: usize,
    convention: Convention,
    meter: &mut Meter,
) -> Result<Automaton> {
    // The residue of the lowest bits, once they are read, and whether any heap is above 1.
    let step = |&(lowest, is_large): &(Option<usize>, bool), column: &[u8], _| {
        let ones = column.iter().filter(|&&bit| bit == 1).count();
        let residue = ones % most.saturating_add(1);
        match lowest {
            None => (residue <= 1).then_some((Some(residue), false)),
            _ => (residue == 0).then_some((lowest, is_large || ones > 0)),
        }
    };
    let accepts = |&(lowest, is_large): &(Option<usize>, bool)| {
        lowest.unwrap_or(0) == usize::from(convention == Convention::Misere && !is_large)
    };
    Automaton::from_low_digits((&[2], count), (None, false), step, accepts, meter)
}

/// Legal options among which is a win under either convention, if there is one.
pub(super) fn winning_tries(heaps: &[Natural], most: usize) -> Vec<Heaps> {
    let most = most.min(heaps.len());
    let tries = [Some(balanced(heaps, most)), with_one_counter_over(heaps, most)];
    tries.into_iter().flatten().filter(|to| to != heaps).collect()
}

/// Balances the bits from the top down. A heap that was lowered may take any lower bits.
fn balanced(heaps: &[Natural], most: usize) -> Heaps {
    let mut to = heaps.to_vec();
    let mut lowered = Vec::<usize>::new();
    for bit in (0..bits(heaps)).rev() {
        lowered.iter().for_each(|&place| to[place].clear_bit(bit));
        let excess = residue(&to, bit, most);
        if let Some(fillers) = lowered.get(..most + 1 - excess) {
            fillers.iter().for_each(|&place| to[place].set_bit(bit));
        } else {
            let holders = to.iter().positions(|heap| heap.bit(bit)).take(excess).collect_vec();
            holders.iter().for_each(|&place| to[place].clear_bit(bit));
            lowered.extend(holders);
        }
    }
    to
}

/// Leaves only single counters, one more than a multiple of `most + 1`, if one move can.
fn with_one_counter_over(heaps: &[Natural], most: usize) -> Option<Heaps> {
    let large = heaps.iter().positions(|heap| heap.bit_len() > 1).collect_vec();
    let singles = heaps.iter().positions(Natural::is_one).collect_vec();
    let excess = (large.len() + singles.len() + most) % (most + 1);
    let emptied = large.iter().chain(&singles).take(excess).collect_vec();
    let mut to = heaps.to_vec();
    large.iter().for_each(|&place| to[place] = Natural::ONE);
    emptied.iter().for_each(|&&place| to[place] = Natural::ZERO);
    (large.len() <= most).then_some(to)
}
