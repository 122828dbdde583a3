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

impl Automaton {
    /// The tuples whose columns in a base, the lowest first, lead from `start` to a state that
    /// accepts. A step may reject at once. Further columns of zeros must not change the verdict.
    pub fn from_low_digits<S: Clone + Eq + Hash>(
        (base, tracks): (u8, usize),
        start: S,
        step: impl Fn(&S, &[u8]) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
        meter: &mut Meter,
    ) -> Result<Self> {
        let columns = (0..tracks).map(|_| 0..base).multi_cartesian_product();
        let columns = columns.take(MAX_COLUMNS + 1).collect_vec();
        if columns.len() > MAX_COLUMNS {
            let message = format!("{tracks} numbers in base {base} are too many for an automaton");
            return Err(Error::too_large(message));
        }
        // For each column, the pairs of states that it joins.
        let (mut low, mut arrows) = (Numbering::new(), vec![Vec::new(); columns.len()]);
        low.leaf(start, meter)?;
        let mut done = 0;
        while let Some(state) = low.keys.get(done).cloned() {
            meter.spend(32 * columns.len())?;
            meter.check_room(32 * columns.len(), WHAT)?;
            for (column, arrows) in columns.iter().zip(&mut arrows) {
                let next = step(&state, column).map(|next| low.leaf(next, meter)).transpose()?;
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
        let step = |state: usize, column: &[u8]| {
            let digits = column.iter().map(|&digit| usize::from(digit));
            rows[state][digits.fold(0, |number, digit| number * usize::from(base) + digit)]
        };
        let holds_start = |state: usize| sets[state].first() == Some(&0);
        Self::from_function(&System::Base(base), tracks, step, holds_start, meter)
    }
}
