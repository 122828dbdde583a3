//! Chomp, with what is known of bars that are too large for a table.

use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::value::Known;
use sprague_engines::search::is_within_reach;
use sprague_rules::boards::Chomp;

use super::certified;
use crate::catalogue::Entry;
use crate::catalogue::losses::Losses;
use crate::{Convention, Moves, Natural, Outcome, Value};

const HOOK: &str = "the two arms of a hook, which are Nim heaps";
const TWO_ROWS: &str = "the strategy of keeping the first of two rows one cell longer";
pub(super) const STEALING: &str = "strategy stealing";

pub(super) const CHOMP: Entry = Entry {
    name: "chomp",
    title: "Chomp",
    rules: "bite a cell (row, column) with all below it and to its right, but never the poisoned (1, 1)",
    proved: &[
        "A hook with arms of a and b cells beyond the corner has the value a xor b.",
        "Two rows are lost exactly when the first is one cell longer.",
        "Every rectangle but 1x1 is won, and a square is won by biting (2, 2).",
    ],
    open: &["A winning first bite for every rectangle."],
    citation: "Gale, A curious Nim-type game, 1974",
    examples: &["chomp(3x5)", "chomp(6, 1, 1, 1)", "chomp(4, 3, 3, 2, 1)"],
    build: |_| Ok(certified(Chomp).with_theorem(|| ChompTheorems)),
    losses: |_, count, play, _| match count {
        1 => Losses::when("h[0] == 1").only("h[0] > 0").in_normal_play(play, HOOK),
        2 => Losses::when("h[0] == h[1] + 1")
            .only("h[0] >= max(1, h[1])")
            .in_normal_play(play, TWO_ROWS),
        _ => Ok(None),
    },
    ..Entry::BLANK
};

struct ChompTheorems;

/// The rows that have a cell.
fn filled(rows: &[Natural]) -> &[Natural] {
    &rows[..rows.partition_point(|length| !length.is_zero())]
}

/// The cells to the right of the corner and below it, if there are no others.
fn arms(rows: &[Natural]) -> Option<[Natural; 2]> {
    let (first, others) = filled(rows).split_first()?;
    others.iter().all(Natural::is_one).then(|| [first - 1u8, others.len().into()])
}

/// A row, and the length to which it is cut.
type Bite = (usize, Natural);

/// The outcome of a bar with two rows or of a rectangle, and a winning bite where one is known.
pub(super) fn known_outcome(rows: &[Natural]) -> Option<(Known<Outcome>, Option<Bite>)> {
    let won = |method, bite| Some((Known::proved(Outcome::N, method), bite));
    match filled(rows) {
        [first, second] if *first == second + 1u8 => {
            Some((Known::proved(Outcome::P, TWO_ROWS), None))
        }
        [first, second] if first == second => won(TWO_ROWS, Some((1, second - 1u8))),
        [_, second] => won(TWO_ROWS, Some((0, second + 1u8))),
        all @ [first, .., last] if first == last && *first == all.len().into() => {
            won(HOOK, Some((1, Natural::ONE)))
        }
        [first, .., last] if first == last => won(STEALING, None),
        _ => None,
    }
}

impl Solver<Chomp> for ChompTheorems {
    fn value(&mut self, _: &Chomp, at: &Vec<Natural>, _: &mut dyn Oracle) -> Answer<Value> {
        Ok(arms(at).map(|[across, down]| Known::proved((across ^ down).into(), HOOK)))
    }

    fn outcome(
        &mut self,
        _: &Chomp,
        at: &Vec<Natural>,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        // Where the table can be had, it gives the value too.
        let applies = convention == Convention::Normal && !is_within_reach(at, oracle.budget());
        Ok(known_outcome(at).filter(|_| applies).map(|(outcome, _)| outcome))
    }

    fn moves_to(
        &mut self,
        _: &Chomp,
        at: &Vec<Natural>,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Vec<Natural>>,
    ) -> Answer<Coverage> {
        let Goal::Value(target) = goal else { return Ok(None) };
        if let Some([across, down]) = arms(at) {
            let (shorter, lower) = (target.size() ^ &down, target.size() ^ &across);
            let row = usize::try_from(&lower).ok().filter(|_| lower < down);
            let bites = [
                (shorter < across).then(|| (0, shorter + 1u8)),
                row.map(|row| (row + 1, Natural::ZERO)),
            ];
            let listed = bites
                .into_iter()
                .flatten()
                .try_for_each(|(row, column)| Chomp::offer(at, row, &column, moves));
            return Known::proved(Coverage::All, HOOK).listing(listed);
        }
        match known_outcome(at)
            .filter(|_| target.is_zero() && !is_within_reach(at, oracle.budget()))
        {
            // In two rows no other bite wins.
            Some((known, Some((row, column)))) => {
                let coverage = if filled(at).len() == 2 { Coverage::All } else { Coverage::Some };
                known.map(|_| coverage).listing(Chomp::offer(at, row, &column, moves))
            }
            _ => Ok(None),
        }
    }
}
