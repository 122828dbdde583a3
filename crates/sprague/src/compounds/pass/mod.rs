//! A pass that either player may use, once in the whole game, but not when play is over.

mod one_move;
mod subtraction;

use sprague_core::game::Compound;

use super::components::{
    Component, allows, component, each_option, given_component, write_component,
};
use crate::catalogue::Entry;
use crate::{AnyGame, Flow, Game, Moves, Part, Result, Sum};
pub(crate) use subtraction::{PassValues, subtraction_amounts};

pub(super) const PASS: Entry = Entry {
    name: "pass",
    aliases: &["with-pass"],
    title: "A game with a one-time pass",
    rules: "play the sum in the brackets; once in the whole game a player may pass, but not when \
            no move is left",
    proved: &[
        "One Nim heap n > 0 has the value n + 1 if n is odd, and otherwise n - 1. Two are lost \
         exactly at (0, 0) and (2j - 1, 2j).",
        "A sum of one-move games, in which every position with a move has one that ends the game, \
         plays as Nim with a pass on their values.",
        "One heap of a subtraction game is periodic as soon as max(S) values in a row recur, with \
         and without the pass.",
        "For S = {2, 4n, 4n + 2} with n >= 3 a formula gives the values, which have period 8n from \
         heap 12n + 10.",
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
    ],
    build: |_| {
        Ok(AnyGame::compound(Pass)
            .with_theorem(subtraction::OneHeap::default)
            .with_theorem(one_move::OneMoveGames::new))
    },
    ..Entry::BLANK
};

struct Pass;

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
        each_option(from.parts(), moves.budget(), &mut |to, label| {
            if std::mem::take(&mut is_first) {
                offer_pass(from.parts(), moves)?;
            }
            moves.to(Stage::Unused(to), label)
        })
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
