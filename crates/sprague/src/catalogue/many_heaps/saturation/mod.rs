//! Irie's saturations of Nim, misère Nim and Welter's game.
//!
//! A saturation lets a move lower several heaps at once, by any amounts whose sum ends in as few
//! zeros as the amounts themselves do in a mixed base. The values then add digit by digit. The
//! plain games are the saturations whose moves have weight one.

mod base;
mod losses;
mod nim;
mod welter;
#[cfg(test)]
mod welter_tests;

use itertools::Itertools;
use sprague_core::game::{Answer, Coverage, Oracle, Solver};
use sprague_core::value::Known;

use super::hypergraph::moore;
use super::nim_table::{NimTable, NimVariant};
use crate::catalogue::heap_lists::formulas::{Formulas, Sieve, minus};
use crate::catalogue::heap_lists::moves::{Heaps, lone_option, lower_any, occupied, offer};
use crate::catalogue::stated::Stated;
use crate::catalogue::{Arguments, Entry, Parameter, Presence};
use crate::{AnyGame, Convention, Error, Flow, Game, Moves, Natural, Result, Shape, Stop, Value};
pub(crate) use base::Base;

const PARAMETERS: &[Parameter] = &[
    Parameter {
        key: "base",
        meaning: "the radices, lowest place first; the last repeats",
        presence: Presence::Default("2"),
    },
    Parameter {
        key: "weight",
        meaning: "the most heaps that one move may lower",
        presence: Presence::Optional,
    },
];
const MISERE_CITATION: &str =
    "Irie, The Sprague-Grundy functions of saturations of misère Nim, 2021";

pub(super) const SATURATED_NIM: Entry = Entry {
    name: "saturated-nim",
    title: "Saturated Nim",
    rules: "take amounts from any of the heaps, such that in the base their sum ends in as many \
            zeros as the amount that ends in the fewest",
    parameters: PARAMETERS,
    proved: &[
        "The value is the sum of the heaps digit by digit, with no carry.",
        "On k heaps, a cap on the weight changes no value exactly when it is at least \
         min(k, largest radix - 1).",
    ],
    citation: MISERE_CITATION,
    examples: &[
        "saturated-nim:base=3(3, 5, 7)",
        "saturated-nim:base=3,2,5(9, 14)",
        "saturated-nim:base=4,2:weight=2(3, 4, 5)",
        "saturated-nim:base=3:weight=2(2, 3, 4, 4)",
    ],
    build: |arguments| Saturation::build(Unsaturated::Nim, arguments),
    losses: losses::losses,
    ..Entry::BLANK
};

pub(super) const SATURATED_MISERE_NIM: Entry = Entry {
    name: "saturated-misere-nim",
    title: "Saturated misère Nim",
    rules: "move as in saturated Nim, but never take the last counter on the table",
    parameters: PARAMETERS,
    proved: &[
        "The value is the sum of the heaps with no carry, less 1 in every digit up to the lowest \
         place at which a heap has a digit other than 0.",
        "On k heaps, a cap on the weight changes no value exactly when it is at least \
         max(min(k, b'), min(b - 1, k - e)), where b is the first radix, b' the largest of the \
         others, and e is 1 if b < 2k and otherwise 0.",
    ],
    citation: MISERE_CITATION,
    examples: &[
        "saturated-misere-nim:base=2(2, 4, 6)",
        "saturated-misere-nim:base=3,2(6, 12)",
        "saturated-misere-nim:base=4,2:weight=2(4, 5, 6)",
        "saturated-misere-nim:base=3:weight=2(3, 3, 4)",
    ],
    build: |arguments| Saturation::build(Unsaturated::MisereNim, arguments),
    losses: losses::losses,
    ..Entry::BLANK
};

pub(super) const SATURATED_WELTER: Entry = Entry {
    name: "saturated-welter",
    title: "Saturated Welter's game",
    rules: "move coins down a strip by the amounts of a move of saturated Nim, so that they end \
            on different squares",
    parameters: PARAMETERS,
    proved: &[
        "In a constant base p, digit L of the value is the sum of the squares' digits L, less the \
         number of pairs of squares that agree modulo p^L. In base 2 every cap on the weight keeps \
         these values.",
        "The same formula holds for two coins in the base b,2 with b up to 10, or 12, 14 or 16; for two \
         in the bases 3,3,2 and 4,3,2 and b,4,2 with b from 4 to 6; and for three in the base 4,2.",
    ],
    conjectured: &[
        "The same formula holds in every base whose radices never rise.",
        "In a constant base p, moves of weight up to p - 1 give the same values.",
    ],
    open: &["The values in a base with a rise, such as 2,3.", "The least saturating weight."],
    citation: "Irie, p-Saturations of Welter's game and the irreducible representations of \
               symmetric groups, 2018",
    examples: &[
        "saturated-welter:base=3(3, 5, 7)",
        "saturated-welter:base=3,2(6, 13)",
        "saturated-welter:base=2,3(4, 7)",
        "saturated-welter:base=3:weight=2(4, 6, 7)",
    ],
    build: |arguments| Saturation::build(Unsaturated::Welter, arguments),
    losses: losses::losses,
    ..Entry::BLANK
};

pub(super) const WELTER: Entry = Entry {
    name: "welter",
    aliases: &["welters-game", "sato-welter"],
    title: "Welter's game",
    rules: "coins lie on different squares 0, 1, 2, ... of a strip; move one to any lower square \
            that is free",
    proved: &[
        "The value is the nim-sum of the squares and, for each pair of coins, of 2^(m + 1) - 1, \
         where 2^m is the largest power of 2 that divides their distance.",
    ],
    citation: "Welter, The theory of a class of games on a sequence of squares, 1954",
    examples: &["welter(3, 5, 7)", "welter(2, 4, 6, 9)"],
    build: |_| Ok(Saturation::plain(Unsaturated::Welter).into_game().with_theory::<Saturation>()),
    losses: losses::losses,
    ..Entry::BLANK
};

pub(super) const MISERE_NIM: Entry = Entry {
    name: "misere-nim",
    title: "Misère Nim as a normal-play game",
    rules: "take any number of counters from one heap, but never the last counter on the table",
    proved: &[
        "The position is lost as in Nim, unless no heap is larger than one; then it is lost when \
         the counters are odd in number.",
    ],
    open: &["A formula for the values, which come from a table."],
    citation: MISERE_CITATION,
    examples: &["misere-nim(3, 5, 7)"],
    build: |_| {
        let table = || MisereValues(NimTable::new(NimVariant::LastCounterStays));
        Ok(Saturation::plain(Unsaturated::MisereNim)
            .into_game()
            .with_theory::<Saturation>()
            .with_engine(table))
    },
    losses: losses::losses,
    ..Entry::BLANK
};

/// Which positions are allowed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unsaturated {
    Nim,
    /// All but the empty one.
    MisereNim,
    /// Those with no two heaps equal.
    Welter,
}

pub(crate) struct Saturation {
    family: Unsaturated,
    pub base: Base,
    /// The most heaps that a move lowers.
    weight: usize,
}

impl Saturation {
    fn build(family: Unsaturated, arguments: &Arguments) -> Result<AnyGame> {
        let base = Base::new(arguments.list("base", 2)?)?;
        let weight = arguments.optional("weight").map(|_| arguments.count("weight", 1));
        Ok(Self { family, base, weight: weight.transpose()?.unwrap_or(usize::MAX) }
            .into_game()
            .with_theory::<Saturation>())
    }

    fn plain(family: Unsaturated) -> Self {
        Self { family, base: Base::binary(), weight: 1 }
    }

    /// The least weight that saturates these positions on `heaps` heaps in `base`, where a theorem
    /// gives it.
    pub(crate) fn least_weight(&self, base: &Base, heaps: usize) -> Option<usize> {
        match self.family {
            Unsaturated::Welter => (heaps == 1 || *base == Base::binary()).then_some(1),
            family => Some(nim::least_weight(family, base, heaps)),
        }
    }

    /// Whether the game is saturated in `base` on `heaps` heaps, where a theorem tells.
    pub(crate) fn is_saturated(&self, base: &Base, heaps: usize) -> Option<bool> {
        if *base != self.base && self.weight > 1 {
            return None;
        }
        let by_weight = || self.least_weight(base, heaps).map(|least| self.weight >= least);
        if self.weight >= heaps { Some(true) } else { by_weight() }
    }

    fn is_position(&self, heaps: &[Natural]) -> bool {
        match self.family {
            Unsaturated::Nim => true,
            Unsaturated::MisereNim => heaps.iter().any(|heap| !heap.is_zero()),
            Unsaturated::Welter => heaps.iter().all_unique(),
        }
    }

    fn is_move(&self, from: &[Natural], to: &[Natural]) -> bool {
        let taken = from.iter().zip(to).filter(|(before, after)| before != after);
        let taken: Option<Heaps> =
            taken.map(|(before, after)| minus(before, after.clone())).collect();
        let is_legal = |taken: Heaps| {
            taken.len() == 1 || (taken.len() <= self.weight && self.base.saturates(&taken))
        };
        taken.is_some_and(is_legal) && self.is_position(to)
    }

    fn sift_if_legal(&self, at: &[Natural], to: &[Natural], sieve: &mut Sieve<'_, '_>) -> Flow {
        if self.is_move(at, to) { sieve.sift(to) } else { sieve.check() }
    }

    /// Whether the cap on the weight leaves the values of `family` alone on these heaps.
    fn saturates(&self, family: Unsaturated, at: &[Natural]) -> bool {
        self.weight >= nim::least_weight(family, &self.base, occupied(at).len())
    }

    /// Whether the moves are those of Nim, without the one that takes the last counter.
    fn is_plain_misere_nim(&self) -> bool {
        self.family == Unsaturated::MisereNim && self.weight == 1
    }
}

impl Game for Saturation {
    type Position = Heaps;

    fn moves(&self, from: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
        lower_any(from, 1..=self.weight, |to| match self.is_move(from, to) {
            true => offer(from, to, moves),
            false => moves.tick(),
        })
    }

    fn allows(&self, from: &Heaps, to: &[Heaps]) -> Option<bool> {
        Some(lone_option(from, to).is_some_and(|to| self.is_move(from, to)))
    }

    fn rule_text(&self, count: usize) -> Option<String> {
        let mut rules = Stated::on(count);
        if self.weight > 1 {
            return None;
        }
        let heaps = rules.heaps.clone();
        match self.family {
            Unsaturated::Nim => {}
            Unsaturated::MisereNim => rules.line(format!("require {} > 0", heaps.join(" + ")))?,
            Unsaturated::Welter => heaps
                .iter()
                .array_combinations()
                .try_for_each(|[a, b]| rules.line(format!("require {a} != {b}")))?,
        }
        (0..count).try_for_each(|place| rules.lower(&[place], 1))?;
        rules.text()
    }

    fn shape(&self) -> Shape {
        Shape::AnyLength
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn validate(&self, heaps: &Heaps) -> Result<()> {
        match heaps.iter().duplicates().next() {
            _ if self.is_position(heaps) => Ok(()),
            Some(square) if self.family == Unsaturated::Welter => {
                Err(Error::input(format!("two coins lie on square {square}"))
                    .with_help("in Welter's game each number is a different square"))
            }
            _ => Err(Error::input("every heap is empty, which is no position of misère Nim")
                .with_help("the last counter always stays on the table")),
        }
    }
}

impl Formulas for Saturation {
    fn value(&self, at: &[Natural]) -> Option<Known<Natural>> {
        match self.family {
            Unsaturated::Welter => welter::value(self, at),
            family => self.saturates(family, at).then(|| nim::value(family, &self.base, at)),
        }
    }

    fn is_lost(&self, at: &[Natural], convention: Convention) -> Option<Known<bool>> {
        match (convention, self.family) {
            (Convention::Normal, _) if self.is_plain_misere_nim() => {
                Some(Known::proved(moore::is_lost(at, 1, Convention::Misere), "Bouton's theorem"))
            }
            // Misère play of a game is normal play without its final position.
            (Convention::Misere, Unsaturated::Nim)
                if self.saturates(Unsaturated::MisereNim, at) =>
            {
                let sum = nim::value(Unsaturated::Nim, &self.base, at);
                Some(sum.map(|sum| sum.is_one()))
            }
            _ => None,
        }
    }

    fn propose(&self, at: &[Natural], sieve: &mut Sieve<'_, '_>) -> Result<Coverage, Stop> {
        match (self.family, sieve.target) {
            (Unsaturated::Welter, Some(target)) => welter::propose(self, at, target, sieve),
            (family, Some(target)) if self.saturates(family, at) => {
                nim::propose(self, family, at, target, sieve)
            }
            (_, Some(_)) => nim::propose_plain_misere_wins(self, at, sieve),
            (_, None) => nim::propose(self, Unsaturated::MisereNim, at, &Natural::ZERO, sieve),
        }
    }
}

/// The values of plain misère Nim.
struct MisereValues(NimTable);

impl Solver<Saturation> for MisereValues {
    fn value(&mut self, _: &Saturation, at: &Heaps, oracle: &mut dyn Oracle) -> Answer<Value> {
        self.0.value(at, oracle.budget())
    }
}
