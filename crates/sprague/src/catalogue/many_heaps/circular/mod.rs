//! Circular Nim and extended circular Nim: heaps in a circle, with each move made on one run.

mod cases;
mod descent;
mod losses;
mod sieve;
mod system;
#[cfg(test)]
mod tests;
mod theorem;

use itertools::Itertools;

use crate::catalogue::heap_lists::moves::{Heaps, lower_some, offer, takings};
use crate::catalogue::stated::Stated;
use crate::catalogue::{Arguments, Entry, Parameter, Presence};
use crate::{AnyGame, Error, Flow, Game, Moves, Natural, Result, Shape};

const RUN_LENGTH: Parameter =
    Parameter { key: "k", meaning: "the number of heaps in a run", presence: Presence::Required };

pub(super) const CIRCULAR_NIM: Entry = Entry {
    name: "circular-nim",
    title: "Circular Nim",
    rules: "take any amounts from k consecutive heaps of a circle, and at least one counter in \
            all; empty heaps keep their places",
    parameters: &[RUN_LENGTH],
    proved: &[
        "With m heaps, k = 1, m - 1 and m give Moore's Nim, with its values.",
        "The losing positions are known for (m, k) = (4, 2), (5, 2), (5, 3), (6, 3), (6, 4), \
         (7, 3), (7, 4), (8, 3) and (8, 6).",
    ],
    open: &["The other cases, such as (6, 2), and nearly all Grundy values."],
    citation: "Dufour and Heubach, Circular Nim games, 2013; Dufour, Heubach and Vo, Circular Nim \
               games CN(7,4), 2021",
    examples: &[
        "circular-nim:k=2(3, 1, 4, 2, 2)",
        "circular-nim:k=2(1, 2, 3, 4)",
        "circular-nim:k=2(2, 1, 2, 1, 2, 2)",
        "circular-nim:k=3(3, 2, 3, 1)",
        "circular-nim:k=3(2, 3, 1, 2, 3)",
        "circular-nim:k=4(1, 2, 2, 1, 1, 2, 1)",
    ],
    build: |arguments| game(vec![1], arguments),
    losses: losses::losses,
    ..Entry::BLANK
};

pub(super) const EXTENDED_CIRCULAR_NIM: Entry = Entry {
    name: "extended-circular-nim",
    title: "Extended circular Nim",
    rules: "choose a step s, and take any amounts from the k heaps i, i + s, i + 2s, ... of a \
            circle, and at least one counter in all",
    parameters: &[
        Parameter { key: "steps", meaning: "the steps s allowed", presence: Presence::Required },
        RUN_LENGTH,
    ],
    proved: &[
        "The losing positions are known for (m, steps, k) = (6, {1,2}, 2), (6, {1,2}, 3), \
         (6, {2,3}, 3), (7, {1,2}, 4), (7, {1,2}, 5), (8, {1,3}, 4), (8, {1,3}, 6) and \
         (8, {1,2,3}, 6); for even m with all odd steps and k = 2; and for prime m with all steps \
         but one and k = m - 2.",
        "Games with the same largest runs, after multiplying all places by a unit mod m, are the \
         same game. This reaches the solved cases of circular Nim and Moore's Nim.",
        "Steps that share a factor q with m give a sum of q smaller circles.",
    ],
    open: &["The other cases, and nearly all Grundy values."],
    citation: "Suetsugu, Extended circular Nim, 2025",
    examples: &[
        "extended-circular-nim:steps=1,2:k=2(1, 2, 3, 1, 2, 2)",
        "extended-circular-nim:steps=1,3:k=2(1, 2, 3, 1, 2, 2)",
        "extended-circular-nim:steps=2:k=2(1, 2, 3, 1, 2, 2)",
        "extended-circular-nim:steps=1,2:k=2(1, 2, 3, 1, 2)",
        "extended-circular-nim:steps=1,3:k=5(1, 2, 1, 1, 2, 1, 1)",
    ],
    build: |arguments| {
        let steps = arguments.set("steps", 1)?.into_iter().map(usize::try_from).try_collect();
        game(steps.map_err(|_| arguments.fault("steps", "a step is too large"))?, arguments)
    },
    losses: losses::losses,
    ..Entry::BLANK
};

fn game(steps: Vec<usize>, arguments: &Arguments) -> Result<AnyGame> {
    let circle = AnyGame::new(Circle { steps, k: arguments.count("k", 1)? });
    Ok(circle.with_theorem(theorem::SolvedCases::default).with_engine(sieve::BoxSieve::default))
}

struct Circle {
    steps: Vec<usize>,
    k: usize,
}

/// Sets of places, for circles of at most [`Places::BITS`] heaps.
type Places = u128;

fn members(set: Places) -> impl Iterator<Item = usize> + Clone {
    (0..(Places::BITS - set.leading_zeros()) as usize).filter(move |place| set >> place & 1 == 1)
}

fn set_of(places: impl IntoIterator<Item = usize>) -> Places {
    places.into_iter().fold(0, |set, place| set | 1 << place)
}

impl Circle {
    /// The places of each run in a circle of `count` heaps.
    fn runs(&self, count: usize) -> impl Iterator<Item = Vec<usize>> {
        self.steps.iter().cartesian_product(0..count).map(move |(&step, start)| {
            let onward = (1..self.k).map(|turn| (start + turn * step) % count);
            [start].into_iter().chain(onward.take_while(|&place| place != start)).collect()
        })
    }

    /// The runs that lie in no other, ascending. They alone decide the game.
    fn facets(&self, count: usize) -> Option<Vec<Places>> {
        if count > Places::BITS as usize {
            return None;
        }
        let runs = self.runs(count).map(set_of).sorted().dedup().collect_vec();
        let longest = runs.iter().map(|run| run.count_ones()).max();
        let is_inside = |run: Places| runs.iter().any(|&other| other != run && other & run == run);
        let is_facet = |&run: &Places| Some(run.count_ones()) == longest || !is_inside(run);
        Some(runs.iter().copied().filter(is_facet).collect())
    }
}

impl Game for Circle {
    type Position = Heaps;

    fn moves(&self, from: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
        self.runs(from.len()).try_for_each(|run| {
            moves.tick()?;
            lower_some(from, &run, |to| offer(from, to, moves))
        })
    }

    fn allows(&self, from: &Heaps, to: &[Heaps]) -> Option<bool> {
        let taken = takings(from, to).unwrap_or_default();
        let covers = |run: Vec<usize>| taken.iter().all(|(place, _)| run.contains(place));
        Some(!taken.is_empty() && self.runs(from.len()).any(covers))
    }

    fn rule_text(&self, count: usize) -> Option<String> {
        let mut rules = Stated::on(count);
        self.position(&vec![Natural::ZERO; count]).ok()?;
        for run in self.facets(count)? {
            rules.lower(&members(run).collect_vec(), 0)?;
        }
        rules.text()
    }

    fn shape(&self) -> Shape {
        Shape::AnyLength
    }

    fn position(&self, heaps: &[Natural]) -> Result<Heaps> {
        let (count, k) = (heaps.len(), self.k);
        if count < k {
            return Err(Error::input(format!("a run of k = {k} needs {k} heaps, not {count}")));
        }
        match self.steps.iter().find(|&&step| step > 1 && step >= count) {
            Some(step) => Err(Error::input(format!(
                "a step of {step} goes all the way round a circle of {count} heaps"
            ))),
            None => Ok(heaps.to_vec()),
        }
    }
}
