//! Automata that read a tuple of numbers one digit at a time: the highest digit of each number in
//! turn, then the next of each, and so on.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use itertools::Itertools;
use sprague_core::{Meter, Result};

pub const CHECK: &str = "checking the certificate";
/// The most pairs of states that are compared, and the longest words that may tell them apart.
const MAX_PAIRS: u64 = 1 << 25;
const MAX_ROUNDS: usize = 24;

type Relation = Vec<Vec<bool>>;

/// A number that an automaton reads. Those that depend on each other are read `near` each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Track {
    pub near: usize,
    pub id: usize,
}

/// A minimal automaton. It has a layer of states for each track, and starts in state 0 of the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    /// Ascending.
    pub tracks: Vec<Track>,
    radix: usize,
    /// For each track, state and digit, a state of the next layer. The last leads to the first.
    layers: Vec<Vec<u32>>,
    /// For each state of the first layer.
    accepts: Vec<bool>,
}

impl Automaton {
    pub fn constant(radix: usize, truth: bool) -> Self {
        Self { tracks: Vec::new(), radix, layers: Vec::new(), accepts: vec![truth] }
    }

    /// The automaton whose states `step` gives, from a state, the index of a track and its digit.
    pub fn explore<S: Clone + Eq + Hash>(
        (tracks, radix): (Vec<Track>, usize),
        start: S,
        mut step: impl FnMut(&S, usize, usize, &mut Meter) -> Result<S>,
        accepts: impl Fn(&S) -> bool,
        meter: &mut Meter,
    ) -> Result<Self> {
        let count = tracks.len();
        let mut states = vec![Vec::new(); count.max(1)];
        // Each number is kept with the hash of its state, so that a large table grows in a moment.
        let mut numbers: Vec<HashTable<(u64, u32)>> = vec![HashTable::new(); count.max(1)];
        let hasher = DefaultHashBuilder::default();
        let mut layers = vec![Vec::new(); count];
        let hash = hasher.hash_one(&start);
        numbers[0].insert_unique(hash, (hash, 0), |it| it.0);
        states[0].push(start);
        while count > 0 && layers[0].len() < radix * states[0].len() {
            for (layer, next) in (0..count).map(|layer| (layer, (layer + 1) % count)) {
                for state in layers[layer].len() / radix..states[layer].len() {
                    meter.spend(20 * radix)?;
                    meter.budget().reserve(&mut layers[layer], radix, CHECK)?;
                    meter.budget().reserve(&mut states[next], radix, CHECK)?;
                    for digit in 0..radix {
                        let reached = step(&states[layer][state], layer, digit, meter)?;
                        let (table, known) = (&mut numbers[next], &mut states[next]);
                        if table.len() == table.capacity() {
                            meter.check_room(2 * table.allocation_size(), CHECK)?;
                        }
                        let hash = hasher.hash_one(&reached);
                        let entry =
                            table.entry(hash, |it| known[it.1 as usize] == reached, |it| it.0);
                        let entry = entry.or_insert_with(|| {
                            known.push(reached);
                            (hash, known.len() as u32 - 1)
                        });
                        layers[layer].push(entry.get().1);
                    }
                }
            }
        }
        let accepts = states[0].iter().map(accepts).collect();
        Self { tracks, radix, layers, accepts }.minimised(meter)
    }

    /// Moore's refinement. Classes are numbered as they are met, so the start stays 0.
    fn minimised(mut self, meter: &mut Meter) -> Result<Self> {
        let mut classes: Vec<u32> = self.accepts.iter().map(|&it| it.into()).collect();
        let (mut merged, mut count) = (vec![Vec::new(); self.layers.len()], 0);
        while !self.layers.is_empty() {
            let mut accepts = Vec::new();
            for (layer, table) in self.layers.iter().enumerate().rev() {
                meter.check_room(32 * table.len(), CHECK)?;
                let rows = table.iter().map(|&state| classes[state as usize]).collect_vec();
                let mut numbers = HashMap::with_capacity(table.len() / self.radix);
                classes.clear();
                merged[layer].clear();
                for (state, row) in rows.chunks(self.radix).enumerate() {
                    meter.spend(10 * self.radix)?;
                    let (is_final, fresh) =
                        (layer == 0 && self.accepts[state], numbers.len() as u32);
                    classes.push(*numbers.entry((is_final, row)).or_insert_with(|| {
                        merged[layer].extend(row);
                        accepts.extend((layer == 0).then_some(is_final));
                        fresh
                    }));
                }
            }
            if std::mem::replace(&mut count, accepts.len()) == count {
                (self.layers, self.accepts) = (merged, accepts);
                break;
            }
        }
        Ok(self)
    }

    pub fn states(&self) -> usize {
        self.accepts.len()
    }

    pub fn is_empty(&self) -> bool {
        !self.accepts.contains(&true)
    }

    fn next(&self, layer: usize, state: u32, digit: usize) -> u32 {
        self.layers[layer][state as usize * self.radix + digit]
    }

    #[cfg(test)]
    pub fn accepts(&self, columns: &[Vec<usize>]) -> bool {
        let digits = columns.iter().flat_map(|column| column.iter().enumerate());
        self.accepts[digits.fold(0, |at, (layer, &digit)| self.next(layer, at, digit)) as usize]
    }

    pub fn ignores_leading_zeros(&self) -> bool {
        (0..self.layers.len()).fold(0, |state, layer| self.next(layer, state, 0)) == 0
    }

    pub fn complement(mut self) -> Self {
        self.accepts.iter_mut().for_each(|accepts| *accepts = !*accepts);
        self
    }

    /// The same automaton on other tracks.
    pub fn on(&self, tracks: Vec<Track>) -> Self {
        assert!(tracks.len() == self.tracks.len() && tracks.is_sorted_by(|a, b| a < b));
        Self { tracks, ..self.clone() }
    }

    pub fn combine(
        &self,
        other: &Self,
        how: fn(bool, bool) -> bool,
        meter: &mut Meter,
    ) -> Result<Self> {
        let tracks = self.tracks.iter().merge(&other.tracks).dedup().copied().collect_vec();
        let own = |it: &Self| {
            tracks.iter().map(|track| it.tracks.binary_search(track).ok()).collect_vec()
        };
        let layers = [own(self), own(other)];
        let step = |&[left, right]: &[u32; 2], layer: usize, digit, _: &mut Meter| {
            let left = layers[0][layer].map_or(left, |own| self.next(own, left, digit));
            Ok([left, layers[1][layer].map_or(right, |own| other.next(own, right, digit))])
        };
        let accepts = |&[a, b]: &[u32; 2]| how(self.accepts[a as usize], other.accepts[b as usize]);
        Self::explore((tracks.clone(), self.radix), [0, 0], step, accepts, meter)
    }

    /// For each layer, the state from which every word is accepted, or every word is rejected.
    fn sink(&self, accepts: bool) -> Option<Vec<u32>> {
        let round = |first: u32| {
            let mut states = vec![first];
            for layer in 0..self.layers.len() {
                let next = (0..self.radix).map(|digit| self.next(layer, states[layer], digit));
                states.push(next.dedup().exactly_one().ok()?);
            }
            (states.pop() == Some(first)).then_some(states)
        };
        self.accepts.iter().positions(|&it| it == accepts).find_map(|state| round(state as u32))
    }

    /// For each layer and each two of its states, whether the second accepts all that the first
    /// does. None if that takes long to find.
    fn inclusions(&self, meter: &mut Meter) -> Result<Option<Vec<Relation>>> {
        let sizes = self.layers.iter().map(|table| (table.len() / self.radix) as u64);
        let pairs = sizes.fold(0, |sum: u64, size| sum.saturating_add(size * size));
        if pairs > MAX_PAIRS || meter.check_room(2 * pairs as usize, CHECK).is_err() {
            return Ok(None);
        }
        let of_empty_word = |a: &bool| self.accepts.iter().map(|b| a <= b).collect_vec();
        let mut tables = vec![Relation::new(); self.layers.len()];
        tables[0] = self.accepts.iter().map(of_empty_word).collect();
        for _ in 0..MAX_ROUNDS {
            let before = tables[0].clone();
            for (layer, table) in self.layers.iter().enumerate().rev() {
                let (next, rows) = (&tables[(layer + 1) % tables.len()], table.chunks(self.radix));
                meter.spend(rows.len() * table.len())?;
                let within = |a: &[u32], b: &[u32]| {
                    a.iter().zip(b).all(|(&a, &b)| next[a as usize][b as usize])
                };
                let found = rows.clone().map(|a| rows.clone().map(|b| within(a, b)).collect());
                tables[layer] = found.collect();
            }
            for (found, before) in tables[0].iter_mut().flatten().zip(before.iter().flatten()) {
                *found &= before;
            }
            if tables[0] == before {
                return Ok(Some(tables));
            }
        }
        Ok(None)
    }

    /// Accepts a tuple if it does with some digits on the track, which may be more than the tuple has.
    pub fn without(&self, track: Track, meter: &mut Meter) -> Result<Self> {
        let Ok(gone) = self.tracks.binary_search(&track) else { return Ok(self.clone()) };
        let (count, dead, full) = (self.tracks.len(), self.sink(false), self.sink(true));
        if count == 1 {
            return Ok(Self::constant(self.radix, !self.is_empty()));
        }
        let within = self.inclusions(meter)?;
        let advance = |states: &[u32], layer: usize, digits: std::ops::Range<usize>| {
            let all = states.iter().cartesian_product(digits);
            let mut next = all.map(|(&state, digit)| self.next(layer, state, digit)).collect_vec();
            let [dead, full] =
                [&dead, &full].map(|it| it.as_ref().map(|it| it[(layer + 1) % count]));
            next.retain(|&state| Some(state) != dead);
            next.sort_unstable();
            next.dedup();
            // A state adds nothing beside one that accepts more.
            if let Some(within) = within.as_ref().map(|it| &it[(layer + 1) % count]) {
                let all = next.clone();
                let is_less = |a: usize, b: usize| within[a][b] && !within[b][a];
                next.retain(|&a| !all.iter().any(|&b| is_less(a as usize, b as usize)));
            }
            full.filter(|full| next.contains(full)).map_or(next, |full| vec![full])
        };
        let step = |states: &Vec<u32>, layer: usize, digit: usize, meter: &mut Meter| {
            meter.spend(10 * self.radix * states.len())?;
            let first = (gone == 0 && layer == 0).then(|| advance(states, 0, 0..self.radix));
            let own = layer + usize::from(layer >= gone);
            let next = advance(first.as_ref().unwrap_or(states), own, digit..digit + 1);
            Ok(if own + 1 == gone { advance(&next, gone, 0..self.radix) } else { next })
        };
        let (mut start, mut before) = (vec![0], Vec::new());
        while start != before {
            before = start.clone();
            let longer =
                (0..count - 1).try_fold(before.clone(), |it, layer| step(&it, layer, 0, meter))?;
            start = start.into_iter().merge(longer).dedup().collect();
        }
        let tracks = self.tracks.iter().copied().filter(|&other| other != track).collect();
        let accepts = |states: &Vec<u32>| states.iter().any(|&state| self.accepts[state as usize]);
        Self::explore((tracks, self.radix), start, step, accepts, meter)
    }
}
