//! Cram, with the mirror strategy and the values of single rows.

use itertools::Itertools;
use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::value::Known;
use sprague_engines::search::{MAX_CRAM_CELLS, Strands};
use sprague_rules::boards::{Cells, Cram};

use super::certified;
use crate::catalogue::Entry;
use crate::{Convention, Moves, Outcome, Value};

pub(super) const MIRROR: &str =
    "the strategy of answering each move with its image under a half turn";

pub(super) const CRAM: Entry = Entry {
    name: "cram",
    title: "Cram",
    rules: "cover two free cells that share a side with a domino",
    proved: &[
        "A shape that a half turn maps to itself, with no cell or domino at its centre, has the \
         value 0. So an even by even board is lost, and an even by odd board is won in the centre.",
        "A single row of n cells is worth as much as Node-Kayles on a path of n - 1 vertices.",
    ],
    open: &["Who wins on odd by odd boards in general."],
    citation: "Gardner, Mathematical Games, Scientific American, February 1974",
    examples: &["cram(3x4)", "cram(.#../..../#..#)", "cram(1x9)", "cram(2x4)"],
    build: |_| Ok(certified(Cram).with_theorem(CramTheorems::default)),
    ..Entry::BLANK
};

#[derive(Default)]
struct CramTheorems(Strands);

/// The free cells that a half turn maps to themselves or to a neighbour, if it maps the shape to
/// itself. Cells and their images have numbers with the same sum, and so do their columns.
fn centre(cells: &Cells) -> Option<Vec<usize>> {
    let ends = cells.free.minimum().zip(cells.free.maximum())?;
    let columns = cells.place(ends.0).1 + cells.place(ends.1).1;
    let image = |cell: usize| ends.0 + ends.1 - cell;
    let has_image = |cell| {
        cells.free[image(cell)] && cells.place(cell).1 + cells.place(image(cell)).1 == columns
    };
    let is_central = |&cell: &usize| {
        let (here, there) = (cells.place(cell), cells.place(image(cell)));
        here.0.abs_diff(there.0) + here.1.abs_diff(there.1) <= 1
    };
    cells.free.ones().all(has_image).then(|| cells.free.ones().filter(is_central).collect())
}

/// The central domino, on a board that is too large for the search to find the value and every move.
fn opening(cells: &Cells) -> Option<(usize, usize)> {
    match centre(cells)?[..] {
        [first, second] if cells.free.count_ones(..) > MAX_CRAM_CELLS && !is_line(cells) => {
            Some((first, second))
        }
        _ => None,
    }
}

/// The image of the domino that was played, if the mirror strategy held before it.
fn reply(before: &Cells, after: &Cells) -> Option<(usize, usize)> {
    centre(before).filter(Vec::is_empty)?;
    let sum = before.free.minimum()? + before.free.maximum()?;
    before.free.difference(&after.free).rev().map(|cell| sum - cell).collect_tuple()
}

fn is_line(cells: &Cells) -> bool {
    cells.rows == 1 || cells.columns == 1
}

impl CramTheorems {
    fn line_value(&mut self, cells: &Cells, oracle: &dyn Oracle) -> crate::Result<u64> {
        let mut sum = 0;
        let mut dominoes = 0usize;
        for cell in cells.free.ones() {
            if cells.free.contains(cell + 1) {
                dominoes += 1;
            } else {
                sum ^= self.0.path_value(&std::mem::take(&mut dominoes).into(), oracle.budget())?;
            }
        }
        Ok(sum.into())
    }
}

impl Solver<Cram> for CramTheorems {
    fn value(&mut self, _: &Cram, at: &Cells, oracle: &mut dyn Oracle) -> Answer<Value> {
        if is_line(at) {
            let value = self.line_value(at, oracle)?;
            return Ok(Some(self.0.known(value.into())));
        }
        Ok(centre(at).filter(Vec::is_empty).map(|_| Known::proved(Value::ZERO, MIRROR)))
    }

    fn outcome(
        &mut self,
        _: &Cram,
        at: &Cells,
        convention: Convention,
        _: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        Ok(opening(at)
            .filter(|_| convention == Convention::Normal)
            .map(|_| Known::proved(Outcome::N, MIRROR)))
    }

    fn mirror_move(
        &mut self,
        _: &Cram,
        at: &Cells,
        before: Option<&Cells>,
        _: &mut dyn Oracle,
        moves: &mut Moves<'_, Cells>,
    ) -> Answer<Coverage> {
        let Some(domino) = before.and_then(|before| reply(before, at)) else { return Ok(None) };
        Known::proved(Coverage::Some, MIRROR).listing(at.offer(domino, moves))
    }

    fn moves_to(
        &mut self,
        _: &Cram,
        at: &Cells,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Cells>,
    ) -> Answer<Coverage> {
        let Goal::Value(target) = goal else { return Ok(None) };
        if is_line(at) {
            let listed = at.dominoes().try_for_each(|domino| {
                oracle.budget().spend(100)?;
                let is_wanted =
                    target.to_u64() == Some(self.line_value(&at.after(domino), oracle)?);
                if is_wanted { at.offer(domino, moves) } else { Ok(()) }
            });
            return self.0.known(Coverage::All).listing(listed);
        }
        match opening(at).filter(|_| target.is_zero()) {
            Some(domino) => Known::proved(Coverage::Some, MIRROR).listing(at.offer(domino, moves)),
            None => Ok(None),
        }
    }
}
