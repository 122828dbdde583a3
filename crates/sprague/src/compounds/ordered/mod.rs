//! The ordered join of Gavrilović and Thumm: games on the elements of a partial order, where a move
//! in one discards all above it.

mod modules;
mod prime;
mod solver;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use sprague_core::game::Compound;
use sprague_rules::graph::Graph;

use super::components::{Component, Components, allows, checked, each_option, write_components};
use crate::catalogue::vertex_lists::VertexLists;
use crate::catalogue::{Arguments, Entry, Parameter, Presence};
use crate::{AnyGame, Flow, Game, Moves, Part, Result, Sum};

pub(super) const ORDERED: Entry = Entry {
    name: "ordered",
    aliases: &["ordered-join"],
    title: "Ordered join",
    rules: "one game stands on each element of a partial order; move in one of them, and discard \
            every game above it",
    parameters: &[Parameter {
        key: "order",
        meaning: "pairs of elements numbered from 0, the lower first, as in 0-1,0-2; a lone number \
                  adds an element",
        presence: Presence::Required,
    }],
    proved: &[
        "The join depends only on each game's Grundy set, the values of its options; of a game with \
         nothing above it, only the value matters.",
        "A module of the order may be replaced by one element, so an order built from chains and \
         antichains needs no search.",
    ],
    open: &["A formula for huge heaps on the order 0-2,1-2,1-3, the first that is not built so."],
    citation: "Gavrilović and Thumm, arXiv:2104.13131, 2021",
    examples: &[
        "ordered:order=0-1,0-2(kayles(5), nim(3), nim(2))",
        "ordered:order=0-2,1-2,1-3(nim(1), nim(2), nim(3), nim(4))",
        "ordered:order=0-2,1-2,2-3(kayles(4), nim(3), dawsons-kayles(5), nim(2))",
        "ordered:order=0-2,1-2,1-3,3-4(kayles(3), dawsons-kayles(5), nim(2), nim(1), kayles(2))",
    ],
    build: |arguments| {
        Ok(AnyGame::compound(OrderedJoin::read(arguments)?)
            .with_theorem(solver::ByModules::default))
    },
    ..Entry::BLANK
};

struct OrderedJoin {
    /// For each element, all those above it.
    above: Vec<FixedBitSet>,
}

impl OrderedJoin {
    fn read(arguments: &Arguments) -> Result<Self> {
        let given = VertexLists::read(arguments, "order", &["<"])?.into_graph();
        let count = given.names().len();
        let mut order = Self { above: vec![FixedBitSet::with_capacity(count); count] };
        for &(lower, upper) in given.edges() {
            if lower == upper || order.is_below(upper, lower) {
                let cycle = order.chain(upper, lower, &given).into_iter().format(" < ");
                return Err(arguments.fault("order", format!("it has the cycle {cycle} < {upper}")));
            }
            let mut gained = order.above[upper].clone();
            gained.insert(upper);
            for (element, above) in order.above.iter_mut().enumerate() {
                if element == lower || above.contains(lower) {
                    above.union_with(&gained);
                }
            }
        }
        Ok(order)
    }

    /// A chain of given pairs from `lower` up to `upper`.
    fn chain(&self, lower: usize, upper: usize, given: &Graph) -> Vec<usize> {
        let step = |&at: &usize| {
            let ends = given
                .edges()
                .iter()
                .copied()
                .filter(|&(from, to)| from == at && self.is_below(from, to));
            ends.map(|(_, to)| to).find(|&to| to == upper || self.is_below(to, upper))
        };
        std::iter::successors(Some(lower), step).collect()
    }

    fn is_below(&self, lower: usize, upper: usize) -> bool {
        self.above[lower].contains(upper)
    }

    fn after(&self, from: &Components, place: usize, to: Component) -> Components {
        let mut after = from.clone();
        after[place] = to;
        self.above[place].ones().for_each(|upper| after[upper].clear());
        after
    }

    fn lowest_change(&self, from: &Components, to: &Components) -> Option<usize> {
        let changed = (0..from.len()).filter(|&place| from[place] != to[place]);
        changed.max_by_key(|&place| self.above[place].count_ones(..))
    }

    /// Offers the move that turns the game at `place` into `to`.
    fn offer(
        &self,
        from: &Components,
        place: usize,
        to: Component,
        label: &dyn Fn() -> String,
        moves: &mut Moves<'_, Components>,
    ) -> Flow {
        moves.to(self.after(from, place, to), || format!("at {place}, {}", label()))
    }
}

/// Where the move between two positions was made, if the game is an ordered join.
pub(super) fn played_place(game: &AnyGame, from: &Components, to: &Components) -> Option<usize> {
    game.rules::<OrderedJoin>()?.lowest_change(from, to)
}

impl Compound for OrderedJoin {
    fn assemble(&self, game: &AnyGame, sums: Vec<Sum>) -> Result<Components> {
        checked(game, sums, Some(self.above.len()))
    }

    fn inner_parts(&self, components: &Components) -> Vec<Part> {
        components.concat()
    }
}

impl Game for OrderedJoin {
    type Position = Components;

    fn moves(&self, from: &Components, moves: &mut Moves<'_, Components>) -> Flow {
        from.iter().enumerate().try_for_each(|(place, parts)| {
            each_option(parts, moves.budget(), &mut |to, label| {
                self.offer(from, place, to, label, moves)
            })
        })
    }

    fn allows(&self, from: &Components, to: &[Components]) -> Option<bool> {
        let [to] = to else { return Some(false) };
        match self.lowest_change(from, to) {
            Some(lowest) if self.after(from, lowest, to[lowest].clone()) == *to => {
                allows(&from[lowest], &to[lowest])
            }
            _ => Some(false),
        }
    }

    fn write(&self, position: &Components) -> String {
        write_components(position)
    }
}
