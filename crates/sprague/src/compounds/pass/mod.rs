//! A pass that either player may use, once in the whole game, until it is barred.

mod one_move;
mod subtraction;
mod whole_game;

use sprague_core::game::Compound;

use super::components::{
    Component, allows, component, each_option, given_component, write_component,
};
use crate::catalogue::{Arguments, Entry, Parameter, Presence};
use crate::{AnyGame, Flow, Game, Moves, Natural, Part, Result, Sum};
pub(crate) use subtraction::PassValues;
pub(crate) use whole_game::with_pass;

pub(super) const PASS: Entry = Entry {
    name: "pass",
    aliases: &["with-pass"],
    title: "A game with a one-time pass",
    rules: "play the sum in the brackets; once in the whole game a player may pass, unless the pass \
            is barred",
    parameters: &[Parameter {
        key: "barred",
        meaning: "when the pass is barred: `end`, once no move is left, or `empty`, once every heap \
                  is empty",
        presence: Presence::Default("end"),
    }],
    proved: &[
        "One Nim heap n > 0 has the value n + 1 if n is odd, and otherwise n - 1. Two are lost \
         exactly at (0, 0) and (2j - 1, 2j).",
        "A sum of one-move games, in which every position with a move has one that ends the game, \
         plays as Nim with a pass on their values.",
        "One heap of a subtraction game is periodic as soon as max(S) values in a row recur, with \
         and without the pass.",
        "For S = {2, 4n, 4n + 2} with n >= 3 a formula gives the values, which have period 8n from \
         heap 12n + 10, or from 12n + 9 with barred=empty. From there on the pass adds nothing to \
         the mex, and each value is the mex over the heaps that can move to it.",
    ],
    open: &["Three Nim heaps.", "Which subtraction sets have the reverse-mex property."],
    citation: "Manabe, Miyadera and Suetsugu, 2025; Larsson, Manabe and Miyadera, \
               arXiv:2605.14321, 2026",
    examples: &[
        "pass(nim(3) + nim(5))",
        "pass(nim(2) + nim(4) + nim(7))",
        "pass(subtraction:S=2,12,14(101))",
        "pass(subtraction:S=1,3,4(40))",
        "pass(exact-nim:k=2(2, 2, 3) + kayles(2))",
        "pass(kayles(6))",
        "pass:barred=empty(subtraction:S=2,12,14(101))",
        "pass:barred=empty(subtraction:S=3,5(23))",
        "pass:barred=empty(nim(3) + nim(5))",
        "pass:barred=empty(dawsons-kayles(5) + exact-nim:k=2(1, 1, 3))",
    ],
    build: |arguments| {
        Ok(AnyGame::compound(Pass(Barred::read(arguments)?))
            .with_theorem(subtraction::OneHeap::default)
            .with_theorem(one_move::OneMoveGames::new))
    },
    losses: whole_game::losses,
    ..Entry::BLANK
};

/// When the pass is no longer allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Barred {
    /// Once no other move is left.
    End,
    /// Once no counter is left either.
    Empty,
}

impl Barred {
    fn read(arguments: &Arguments) -> Result<Self> {
        match arguments.text("barred") {
            "end" => Ok(Self::End),
            "empty" => Ok(Self::Empty),
            _ => Err(arguments.fault("barred", "it must be `end` or `empty`")),
        }
    }

    /// The heap from which {2, 4n, 4n + 2} with this pass is periodic.
    pub fn first_regular_heap(self, n: &Natural) -> Natural {
        n * 12u8 + if self == Self::Empty { 9u8 } else { 10 }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::End => "no move is left",
            Self::Empty => "every heap is empty",
        }
    }
}

struct Pass(Barred);

fn has_counters(part: &Part) -> bool {
    part.numbers().is_some_and(|heaps| heaps.iter().any(|heap| !heap.is_zero()))
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Stage {
    /// The whole sum, while the pass is still there.
    Unused(Component),
    /// One part of what the pass leaves, on its way back to its own game.
    Used(Part),
}

impl Stage {
    fn parts(&self) -> &[Part] {
        match self {
            Self::Unused(parts) => parts,
            Self::Used(part) => std::slice::from_ref(part),
        }
    }
}

fn offer_pass(parts: &[Part], moves: &mut Moves<'_, Stage>) -> Flow {
    let freed: Vec<Stage> = parts.iter().cloned().map(Stage::Used).collect();
    moves.to_sum(&freed, || "pass".to_owned())
}

impl Compound for Pass {
    fn assemble(&self, _: &AnyGame, sums: Vec<Sum>) -> Result<Stage> {
        let given = sums.into_iter().map(given_component).collect::<Result<Vec<_>>>()?;
        Ok(Stage::Unused(component(given.concat())))
    }

    fn inner_parts(&self, stage: &Stage) -> Vec<Part> {
        stage.parts().to_vec()
    }
}

impl Game for Pass {
    type Position = Stage;

    /// The pass is allowed once another move is seen. Looking for one first would double the work
    /// at each level of a nest of passes.
    fn moves(&self, from: &Stage, moves: &mut Moves<'_, Stage>) -> Flow {
        let mut is_first = true;
        if self.0 == Barred::Empty && from.parts().iter().any(has_counters) {
            is_first = false;
            offer_pass(from.parts(), moves)?;
        }
        each_option(from.parts(), moves.budget(), &mut |to, label| {
            if std::mem::take(&mut is_first) {
                offer_pass(from.parts(), moves)?;
            }
            moves.to(Stage::Unused(to), label)
        })
    }

    fn describe(&self) -> String {
        let pass = "play the sum in the brackets; once in the whole game a player may pass";
        format!("{pass}, but not when {}", self.0.in_words())
    }

    fn allows(&self, from: &Stage, to: &[Stage]) -> Option<bool> {
        let [to] = to else { return None };
        allows(from.parts(), to.parts())
    }

    fn write(&self, position: &Stage) -> String {
        write_component(position.parts())
    }

    fn foreign(&self, position: &Stage) -> Option<Part> {
        match position {
            Stage::Unused(_) => None,
            Stage::Used(part) => Some(part.clone()),
        }
    }
}
