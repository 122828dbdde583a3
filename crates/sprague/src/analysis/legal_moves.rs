//! The moves of a whole position, as users see them.

use std::fmt;

use hashbrown::HashSet;
use itertools::Itertools;
use serde::Serialize;

use super::Heading;
use crate::engine::Effort;
use crate::game::Step;
use crate::{MoveKind, Options, Part, Result, Stop, Sum};

/// A move in a whole position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlayedMove {
    /// The position after the move, as text that reads back.
    pub to: String,
    /// The action in words.
    pub text: String,
    /// Whose turn follows.
    pub kind: MoveKind,
    /// The position after the move, with the other parts where they stood.
    #[serde(skip)]
    pub position: Sum,
}

impl PlayedMove {
    pub(crate) fn new(sum: &Sum, index: usize, step: &Step) -> Self {
        let position = sum.after(index, step);
        let text = match sum.parts.len() {
            1 => step.label.clone(),
            _ => format!("{}: {}", sum.name_part(&sum.parts[index]), step.label),
        };
        Self { to: position.to_string(), text, kind: step.kind, position }
    }

    /// Equal for moves that lead to the same position.
    pub(crate) fn key(&self) -> (MoveKind, Vec<Part>) {
        (self.kind, unordered(&self.position))
    }
}

fn unordered(sum: &Sum) -> Vec<Part> {
    let mut parts = sum.parts.iter().cloned();
    let entailed = sum.entailed.then(|| parts.next()).flatten();
    entailed.into_iter().chain(parts.filter(|part| !part.is_empty_heap()).sorted()).collect()
}

/// One move a line: the action, then the result.
pub(super) fn write_moves(f: &mut fmt::Formatter<'_>, moves: &[PlayedMove]) -> fmt::Result {
    let widths = moves.iter().map(|played| played.text.chars().count());
    let width = widths.filter(|&width| width <= 60).max().unwrap_or(0);
    moves.iter().try_for_each(|played| writeln!(f, "  {:width$}  ->  {}", played.text, played.to))
}

/// The legal moves of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LegalMoves {
    /// How the question was read.
    #[serde(flatten)]
    pub heading: Heading,
    /// The moves, each to a different position.
    pub moves: Vec<PlayedMove>,
    /// Whether there is no move besides those.
    pub all_moves_listed: bool,
}

impl fmt::Display for LegalMoves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.heading)?;
        match (self.moves.len(), self.all_moves_listed) {
            (0, true) => writeln!(f, "There is no move."),
            (1, true) => writeln!(f, "The only move:"),
            (count, true) => writeln!(f, "All {count} moves:"),
            (count, false) => writeln!(f, "The first {count} moves (--max-moves lists more):"),
        }?;
        write_moves(f, &self.moves)
    }
}

/// Lists the legal moves, up to `options.max_moves`.
///
/// ```
/// let legal = sprague::moves(&sprague::expression("grundy(7)")?, &Default::default())?;
/// assert_eq!(legal.moves[0].text, "split into 1 and 6");
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn moves(position: &Sum, options: &Options) -> Result<LegalMoves> {
    let (mut moves, mut reached) = (Vec::new(), HashSet::new());
    let all_moves_listed = each_played(position, options, |played| {
        if reached.insert(played.key()) {
            moves.push(played);
        }
        (moves.len() <= options.max_moves).then_some(moves.len())
    })?;
    moves.truncate(options.max_moves);
    Ok(LegalMoves { heading: Heading::of_position(position, options), moves, all_moves_listed })
}

/// The move from one position to another, if there is one. The order of the parts is ignored.
pub fn move_to(from: &Sum, to: &Sum, options: &Options) -> Result<Option<PlayedMove>> {
    let (wanted, mut found) = (unordered(to), None);
    each_played(from, options, |played| {
        found = Some(played).filter(|played| unordered(&played.position) == wanted);
        found.is_none().then_some(0)
    })?;
    Ok(found)
}

/// Hands each move to `visit`, which says how many it has kept, or `None` to stop. True if it
/// never stopped.
fn each_played(
    sum: &Sum,
    options: &Options,
    mut visit: impl FnMut(PlayedMove) -> Option<usize>,
) -> Result<bool> {
    let mut effort = Effort::new(&options.budget, &sum.parts);
    let (budget, bytes_per_move) = (effort.budget().clone(), 512 + 64 * sum.parts.len());
    let playable = if sum.entailed { 1 } else { sum.parts.len() };
    for (index, part) in sum.parts.iter().enumerate().take(playable).unique_by(|&(_, part)| part) {
        let finished = part.each_move(&budget, |option| {
            let kept = visit(PlayedMove::new(sum, index, &option.keep())).ok_or(Stop::Enough)?;
            Ok(effort.step(kept, kept * bytes_per_move)?)
        })?;
        if !finished {
            return Ok(false);
        }
    }
    Ok(true)
}
