//! Counts and lists the members of an automaton in a box, however large.
//!
//! The box never becomes an automaton, which would need states for each digit of each bound. The
//! words of one length are unrolled in layers instead, one for each digit of each track.

use std::ops::RangeInclusive;

use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::{Error, Limit, Meter, Natural, Result};

use crate::{Automaton, Diagram, System, View};

const WHAT: &str = "counting with an automaton";
const NOWHERE: u32 = u32::MAX;
const STEPS_PER_DIGIT: usize = 12;
/// About what a node costs in [`Members::tallied`], if its count has some hundred digits.
const STEPS_PER_TALLY: usize = 600;

/// The members of an automaton in a box.
#[derive(Debug)]
pub struct Members {
    system: System,
    tracks: usize,
    /// In each layer, by node and then by digit, the node of the next layer. None is a dead end.
    layers: Vec<Vec<u32>>,
    /// How many there are.
    pub count: Natural,
    /// The sum of all the numbers of all of them.
    pub total: Natural,
}

/// A place in the automaton, and the tracks whose digits so far are those of each bound.
type Node = (Diagram, u64, u64);

impl Automaton {
    /// The members whose numbers lie in these ranges, one for each track.
    pub fn within(&self, ranges: &[RangeInclusive<Natural>], meter: &mut Meter) -> Result<Members> {
        let (system, tracks, radix) = (self.system(), self.tracks(), self.system().radix());
        if tracks >= 64 {
            return Err(Error::too_large("a position has too many numbers for an automaton"));
        }
        let ends = ranges.iter().flat_map(|range| [range.start().clone(), range.end().clone()]);
        let mut bounds = system.columns(&ends.collect_vec());
        bounds.insert(0, vec![0; 2 * tracks]);
        let from_above_zero = ranges.iter().positions(|range| !range.start().is_zero());
        let start =
            (self.transitions(0), from_above_zero.map(|track| 1 << track).sum(), (1 << tracks) - 1);
        let (mut nodes, mut layers): (Vec<Node>, _) = (vec![start], Vec::new());
        for (index, column) in bounds.iter().enumerate() {
            for (track, ends) in column.chunks(2).enumerate() {
                let (mut known, mut next) = (HashMap::<Node, u32>::new(), Vec::new());
                meter.check_room(64 * radix * nodes.len(), WHAT)?;
                let mut layer = vec![NOWHERE; radix * nodes.len()];
                for (&(diagram, low, high), row) in nodes.iter().zip(layer.chunks_mut(radix)) {
                    meter.spend(STEPS_PER_DIGIT * radix)?;
                    let least = if low >> track & 1 == 1 { ends[0] } else { 0 };
                    let most = if high >> track & 1 == 1 { ends[1] } else { radix as u8 - 1 };
                    for digit in least..=most {
                        let mut after = match self.view(diagram) {
                            View::Test { track: tested, branches } if tested == track => {
                                branches[usize::from(digit)]
                            }
                            _ => diagram,
                        };
                        if let View::State(state) = self.view(after) {
                            let is_last = track + 1 == tracks && index + 1 == bounds.len();
                            if self.is_dead(state) || is_last && !self.is_accepting(state) {
                                continue;
                            } else if track + 1 == tracks {
                                after = self.transitions(state);
                            }
                        }
                        let kept = |tight: u64, end| tight & !(u64::from(digit != end) << track);
                        let node = (after, kept(low, ends[0]), kept(high, ends[1]));
                        row[usize::from(digit)] = *known.entry(node).or_insert_with(|| {
                            next.push(node);
                            next.len() as u32 - 1
                        });
                    }
                }
                layers.push(layer);
                nodes = next;
            }
            // The layers soon level off, so this column tells what the others will cost.
            let width = layers[index * tracks..].iter().map(Vec::len).sum::<usize>() / radix;
            let steps = (STEPS_PER_DIGIT * radix + STEPS_PER_TALLY) as u128;
            let to_come = width as u128 * (bounds.len() - 1 - index) as u128;
            meter.budget().afford(to_come * steps, Limit::PROOF)?;
        }
        Members::tallied(system, tracks, layers, nodes.len(), meter)
    }
}

impl Members {
    /// Counts from the last layer back, and cuts off the dead ends.
    fn tallied(
        system: &System,
        tracks: usize,
        mut layers: Vec<Vec<u32>>,
        ends: usize,
        meter: &mut Meter,
    ) -> Result<Self> {
        let places = system.places(layers.len() / tracks);
        let mut below = vec![(Natural::ONE, Natural::ZERO); ends];
        for (index, layer) in layers.iter_mut().rev().enumerate() {
            let (place, mut tallies) = (&places[index / tracks], Vec::new());
            for row in layer.chunks_mut(system.radix()) {
                let (mut count, mut total, mut digits) = <(Natural, Natural, Natural)>::default();
                for (digit, next) in row.iter_mut().enumerate() {
                    match below.get(*next as usize).filter(|(count, _)| !count.is_zero()) {
                        Some((more, sum)) => {
                            count += more;
                            total += sum;
                            digits += more * digit;
                        }
                        None => *next = NOWHERE,
                    }
                }
                meter.spend(20 + count.as_words().len() * (16 + place.as_words().len()))?;
                tallies.push((count, total + digits * place));
            }
            below = tallies;
        }
        let (count, total) = below.swap_remove(0);
        Ok(Self { system: system.clone(), tracks, layers, count, total })
    }

    /// The members, in the order of their words.
    pub fn iter(&self) -> impl Iterator<Item = Vec<Natural>> {
        let first = self.completed(Vec::new(), 0, 0);
        let paths = std::iter::successors(first, |path| {
            let mut turns = path.iter().enumerate().rev();
            let (depth, &(node, digit)) = turns
                .find(|(depth, (node, digit))| self.branch(*depth, *node, digit + 1).is_some())?;
            self.completed(path[..depth].to_vec(), node, digit + 1)
        });
        paths.map(|path| {
            let digits =
                |track| path.iter().skip(track).step_by(self.tracks).map(|step| step.1 as u8);
            (0..self.tracks).map(|track| self.system.value(&digits(track).collect_vec())).collect()
        })
    }

    /// The first digit from `least` on that leads somewhere, and where.
    fn branch(&self, depth: usize, node: usize, least: usize) -> Option<(usize, usize)> {
        let radix = self.system.radix();
        let row = self.layers[depth][node * radix..][..radix].iter().enumerate().skip(least);
        row.map(|(digit, &next)| (digit, next as usize)).find(|&(_, next)| next != NOWHERE as usize)
    }

    /// The first whole path of nodes and digits that goes on from `node` with at least this digit.
    fn completed(
        &self,
        mut path: Vec<(usize, usize)>,
        mut node: usize,
        mut least: usize,
    ) -> Option<Vec<(usize, usize)>> {
        while path.len() < self.layers.len() {
            let (digit, next) = self.branch(path.len(), node, least)?;
            path.push((node, digit));
            (node, least) = (next, 0);
        }
        Some(path)
    }
}

#[cfg(test)]
mod tests {
    use sprague_core::Budget;

    use super::*;
    use crate::Comparison;

    #[test]
    fn a_count_that_would_pass_the_limit_is_refused_early() {
        let meter = &mut Meter::new(&Budget::default().capped(Limit::given(50_000_000)));
        let all = Automaton::all(&System::Base(2), 14, meter).unwrap();
        let ranges = vec![Natural::ZERO..=Natural::from(10u8).pow(1000); 14];
        let foreseen = Budget::default().afford(u128::MAX, Limit::PROOF).unwrap_err();
        assert_eq!(all.within(&ranges, meter).unwrap_err().message(), foreseen.message());
    }

    #[test]
    fn counts_and_lists_agree_with_trying_every_tuple() {
        let (meter, mut random) =
            (&mut Meter::new(&Budget::default()), fastrand::Rng::with_seed(1));
        for system in
            [System::Base(2), System::Base(3), System::zeckendorf(), System::Ostrowski(vec![2])]
        {
            for comparison in [Comparison::Equal, Comparison::AtMost].repeat(4) {
                let factors = [random.i64(0..3), random.i64(-2..0), random.i64(-1..2)];
                let set =
                    Automaton::linear(&system, &factors, comparison, &2.into(), meter).unwrap();
                let ranges = [(); 3].map(|()| (random.u64(0..4), random.u64(4..14)));
                let tuples = ranges.iter().map(|&(low, high)| (low..=high).map(Natural::from));
                let expected =
                    tuples.multi_cartesian_product().filter(|it| set.accepts(it)).collect_vec();
                let found =
                    set.within(&ranges.map(|(low, high)| low.into()..=high.into()), meter).unwrap();
                assert_eq!(found.iter().sorted().collect_vec(), expected);
                assert_eq!(found.count, expected.len().into());
                assert_eq!(found.total, expected.iter().flatten().sum());
            }
        }
    }
}
