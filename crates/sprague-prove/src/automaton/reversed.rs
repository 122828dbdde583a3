//! Automata from conditions that are natural from the lowest digit up.

use std::hash::Hash;

use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::{Error, Meter, Result};

use super::Automaton;
use super::diagram::{Numbering, WHAT};
use crate::System;

/// Every column is tried in every state.
const MAX_COLUMNS: usize = 1 << 14;
/// The most columns times tuples of remainders, in a mixed base.
const MAX_ARROWS: usize = 1 << 20;

impl Automaton {
    /// The tuples whose columns in a base, the lowest first, lead from `start` to a state that
    /// accepts. A step may reject at once. Further columns of zeros must not change the verdict.
    ///
    /// The base may be mixed: its radices are given from the units up, a step is told that of its
    /// place, and the last repeats. The automaton reads that last base, and divides as it goes.
    pub fn from_low_digits<S: Clone + Eq + Hash>(
        (radices, tracks): (&[u8], usize),
        start: S,
        step: impl Fn(&S, &[u8], u8) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
        meter: &mut Meter,
    ) -> Result<Self> {
        let (&base, firsts) = radices.split_last().expect("a base has a radix");
        let unit = firsts.iter().fold(1, |unit: usize, &radix| unit.saturating_mul(radix.into()));
        let [width, lows] = [base.into(), unit].map(|it: usize| it.saturating_pow(tracks as u32));
        if width > MAX_COLUMNS || width.saturating_mul(lows) > MAX_ARROWS {
            let base = radices.iter().format(",");
            let message = format!("{tracks} numbers in base {base} are too many for an automaton");
            return Err(Error::too_large(message));
        }
        let columns = (0..tracks).map(|_| 0..base).multi_cartesian_product().collect_vec();
        // For each tuple of remainders by the unit, the state after its digits.
        let (mut low, mut starts) = (Numbering::new(), Vec::new());
        for mut rests in (0..tracks).map(|_| 0..unit).multi_cartesian_product() {
            meter.spend(32 * radices.len())?;
            let state = firsts.iter().try_fold(start.clone(), |state, &radix| {
                let column =
                    rests.iter().map(|rest| (rest % usize::from(radix)) as u8).collect_vec();
                rests.iter_mut().for_each(|rest| *rest /= usize::from(radix));
                step(&state, &column, radix)
            });
            starts.push(state.map(|it| low.leaf(it, meter)).transpose()?.and_then(|it| it.state()));
        }
        // For each column, the pairs of states that it joins.
        let mut arrows = vec![Vec::new(); columns.len()];
        let mut done = 0;
        while let Some(state) = low.keys.get(done).cloned() {
            meter.spend(32 * columns.len())?;
            meter.check_room(32 * columns.len(), WHAT)?;
            for (column, arrows) in columns.iter().zip(&mut arrows) {
                let next =
                    step(&state, column, base).map(|next| low.leaf(next, meter)).transpose()?;
                arrows.extend(next.and_then(|next| next.state()).map(|next| (done, next)));
            }
            done += 1;
        }
        // A state is the set of those from which the higher digits are accepted.
        let mut sets = vec![low.keys.iter().positions(accepts).collect_vec()];
        let (mut numbers, mut rows) = (HashMap::<_, _>::from([(sets[0].clone(), 0)]), Vec::new());
        while let Some(set) = sets.get(rows.len()).cloned() {
            let mut row = Vec::new();
            for arrows in &arrows {
                meter.spend(32 + 4 * arrows.len())?;
                let into = arrows.iter().filter(|(_, to)| set.binary_search(to).is_ok());
                let before = into.map(|&(from, _)| from).collect_vec();
                row.push(*numbers.entry(before).or_insert_with_key(|before| {
                    sets.push(before.clone());
                    sets.len() - 1
                }));
            }
            meter.check_room(16 * row.len(), WHAT)?;
            rows.push(row);
        }
        // A state is such a set for the quotients by the unit, with the remainders.
        let step = |state: usize, column: &[u8]| {
            let (mut quotients, mut rests, mut place) = (0, 0, lows);
            for &digit in column {
                place /= unit;
                let longer = state / place % unit * usize::from(base) + usize::from(digit);
                quotients = quotients * usize::from(base) + longer / unit;
                rests += longer % unit * place;
            }
            rows[state / lows][quotients] * lows + rests
        };
        let holds_start = |state: usize| {
            starts[state % lows]
                .is_some_and(|start| sets[state / lows].binary_search(&start).is_ok())
        };
        Self::from_function(&System::Base(base), tracks, step, holds_start, meter)
    }
}
