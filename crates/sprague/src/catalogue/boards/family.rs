//! Values, periods and tables over a family of boards, graphs or words with free sizes.

use std::sync::Arc;

use sprague_core::code::Code;
use sprague_core::files::Store;
use sprague_core::game::{Answer, Oracle, Solver};
use sprague_core::value::Period;
use sprague_engines::search::{Strands, hold_checkpoint};
use sprague_rules::boards::{FamilyGame, KaylesPosition, LongGraph, Member, ReadCompound};
use sprague_rules::take_and_break::TakeAndBreak;

use super::sizes::is_row_of_cram;
use crate::{
    AnyGame, Budget, Convention, ErrorKind, Game, Natural, Outcome, Result, Shape, Sum, Value,
};

/// A size so large that it can only be the length of a strand's path.
const FAR: u64 = 1 << 40;

/// See [`crate::family`].
pub(crate) fn family_game(game: &AnyGame, text: &str, read: ReadCompound) -> Result<AnyGame> {
    let rules = FamilyGame::new(game, &sprague_core::text::tidy(text), read)?;
    Ok(AnyGame::new(rules)
        .with_growing_positions()
        .with_theorem(|| GrowingPath)
        .with_engine(MemberValues::default))
}

/// Asks the game that the members belong to.
#[derive(Default)]
struct MemberValues {
    checkpoint: Option<Arc<Store>>,
}

impl MemberValues {
    /// Holds any checkpoint for all the members, or refuses it at the first.
    fn hold(&mut self, at: &Member, oracle: &dyn Oracle) -> Result<()> {
        if self.checkpoint.is_none() && oracle.options().checkpoint.is_some() {
            self.checkpoint = hold_checkpoint(&Sum::new([at.part.clone()]), oracle.options())?;
        }
        Ok(())
    }
}

impl Solver<FamilyGame> for MemberValues {
    fn value(&mut self, _: &FamilyGame, at: &Member, oracle: &mut dyn Oracle) -> Answer<Value> {
        self.hold(at, oracle)?;
        oracle.value(std::slice::from_ref(&at.part)).map(Some)
    }

    fn outcome(
        &mut self,
        _: &FamilyGame,
        at: &Member,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        self.hold(at, oracle)?;
        oracle.outcome(std::slice::from_ref(&at.part), convention).map(Some)
    }
}

/// Proves the period of Node-Kayles where the free size is the length of a strand's path, and of a
/// row of Cram, which is a heap of 0.07.
struct GrowingPath;

impl Solver<FamilyGame> for GrowingPath {
    fn period(&mut self, game: &FamilyGame, oracle: &mut dyn Oracle) -> Answer<Period> {
        if game.shape() != Shape::Heap {
            return Ok(None);
        } else if is_row_of_cram(game) {
            return oracle.period(&TakeAndBreak::game(Code::from_digits(&[0, 0, 7], &[])));
        }
        match proved_period(game, oracle.budget()) {
            Err(error) if matches!(error.kind(), ErrorKind::Size | ErrorKind::Memory) => Ok(None),
            answer => answer,
        }
    }
}

fn strand(game: &FamilyGame, size: u64) -> Option<LongGraph> {
    match game.member(&[size.into()]).ok()?.position()? {
        KaylesPosition::Built(graph) => LongGraph::of(graph),
        KaylesPosition::Long(graph) => Some(graph.clone()),
        KaylesPosition::Bushy(tree) => Some(tree.pruned().ok()??.graph),
    }
}

fn proved_period(game: &FamilyGame, budget: &Budget) -> Answer<Period> {
    let Some((far, farther)) = strand(game, FAR).zip(strand(game, FAR + 1)) else {
        return Ok(None);
    };
    let sizes = |graph: &LongGraph| graph.strand.bodies.each_ref().map(Vec::len);
    if sizes(&far) != sizes(&farther)
        || farther.strand.length != &far.strand.length + Natural::ONE
        || !far.removed.is_empty()
    {
        return Ok(None);
    }
    let mut strands = Strands::default();
    let Period { start, length, .. } = strands.period(&far.strand, budget)?;
    // The size exceeds the length of the path that decides the value by at most 3, in a cycle.
    let (start, length) = (start as usize + 3, length as usize);
    let value =
        |size| strand(game, size as u64).map(|graph| strands.value(&graph, budget)).transpose();
    let values = (0..start + 2 * length).map(value).collect::<Result<Vec<_>>>()?;
    let repeats = |at: usize, step: usize| values[at] == values[at + step];
    let least = (1..length)
        .find(|&step| (start..start + length).all(|at| repeats(at, step)))
        .unwrap_or(length);
    let first = (0..start).rfind(|&at| !repeats(at, least)).map_or(0, |at| at + 1);
    Ok(Some(strands.known(Period { start: first as u64, length: least as u64, saltus: 0 })))
}
