//! Sets of nimbers, kept as intervals so that the options of a huge Nim heap take no room.
//!
//! The set of its options' values is to an ordinal sum what a game's value is to an ordinary one.

use dashu_base::BitTest;

use super::Natural;

/// Invariant: the half-open intervals ascend, none is empty, and no two touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NimberSet(Vec<(Natural, Natural)>);

impl NimberSet {
    /// The values of the options of a Nim heap.
    pub fn below(heap: Natural) -> Self {
        Self::merged(vec![(Natural::ZERO, heap)])
    }

    fn merged(mut intervals: Vec<(Natural, Natural)>) -> Self {
        intervals.retain(|(start, end)| start < end);
        intervals.sort_unstable();
        intervals.dedup_by(|(start, end), (_, reach)| {
            let touches = start <= reach;
            if touches && end > reach {
                std::mem::swap(end, reach);
            }
            touches
        });
        Self(intervals)
    }

    /// The members, ascending.
    pub fn members(&self) -> impl Iterator<Item = Natural> {
        self.0.iter().flat_map(|(start, end)| super::bits::span(start.clone(), end - 1u8))
    }

    /// The least number that is missing.
    pub fn mex(&self) -> Natural {
        self.missing(&Natural::ZERO)
    }

    /// The missing number that has `rank` missing numbers below it.
    pub fn missing(&self, rank: &Natural) -> Natural {
        let mut number = rank.clone();
        for (start, end) in &self.0 {
            if *start > number {
                break;
            }
            number += end - start;
        }
        number
    }

    /// How many missing numbers lie below `number`, or `None` if it is a member.
    pub fn rank_of_missing(&self, number: &Natural) -> Option<Natural> {
        let mut below = self.0.iter().take_while(|(start, _)| start <= number);
        below.try_fold(number.clone(), |rank, (start, end)| {
            (end <= number).then(|| rank - (end - start))
        })
    }

    /// The set of the ordinary sum of two games with these sets.
    pub fn beside(&self, other: &Self) -> Self {
        Self::merged([self.shifted(&other.mex()), other.shifted(&self.mex())].concat())
    }

    /// The set of the ordinal sum in which a move here discards the game with the set `above`.
    pub fn under(&self, above: &Self) -> Self {
        let (mut passed, mut skipped) = (self.0.iter().peekable(), Natural::ZERO);
        // The ranks ascend, so one pass over this set places them all.
        let mut place = |rank: &Natural| {
            while let Some((start, end)) = passed.next_if(|(start, _)| *start <= rank + &skipped) {
                skipped += end - start;
            }
            rank + &skipped
        };
        let filled = above.0.iter().map(|(start, end)| (place(start), place(end)));
        Self::merged(filled.chain(self.0.iter().cloned()).collect())
    }

    /// The members xor `shift`. An aligned block of a power of two stays one.
    fn shifted(&self, shift: &Natural) -> Vec<(Natural, Natural)> {
        let mut blocks = Vec::new();
        for (start, end) in &self.0 {
            let mut next = start.clone();
            while next < *end {
                let fitting = (end - &next).bit_len() - 1;
                let bits = next.trailing_zeros().map_or(fitting, |aligned| aligned.min(fitting));
                let (image, size) = ((&next ^ shift) >> bits << bits, Natural::ONE << bits);
                next += &size;
                blocks.push((image.clone(), image + size));
            }
        }
        blocks
    }
}

impl FromIterator<Natural> for NimberSet {
    fn from_iter<I: IntoIterator<Item = Natural>>(members: I) -> Self {
        Self::merged(members.into_iter().map(|member| (member.clone(), member + 1u8)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::mex;

    fn set(members: impl IntoIterator<Item = u64>) -> NimberSet {
        members.into_iter().map(Natural::from).collect()
    }

    #[test]
    fn sums_of_sets_agree_with_their_definitions() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut draw = || (0..20).filter(|_| random.u8(..4) > 0).collect::<Vec<u64>>();
            let (a, b) = (draw(), draw());
            let (value_a, value_b) = (mex(a.clone()), mex(b.clone()));
            let sum = a.iter().map(|a| a ^ value_b).chain(b.iter().map(|b| b ^ value_a));
            let missing: Vec<u64> = (0..50).filter(|number| !a.contains(number)).collect();
            let ordinal = a.iter().copied().chain(b.iter().map(|&b| missing[b as usize]));
            let (lower, upper) = (set(a.clone()), set(b.clone()));
            assert_eq!(lower.beside(&upper), set(sum));
            assert_eq!(lower.under(&upper), set(ordinal));
            for number in 0..25u64 {
                let rank = missing.iter().position(|&gap| gap == number).map(Natural::from);
                assert_eq!(lower.rank_of_missing(&number.into()), rank);
            }
        }
    }
}
