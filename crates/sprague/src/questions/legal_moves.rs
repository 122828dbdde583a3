//! The moves of a whole position, as users see them.

use std::fmt;

use hashbrown::HashSet;
use itertools::Itertools;
use serde::Serialize;
use sprague_core::game::Step;
use sprague_engines::{Effort, is_huge};

use super::Heading;
use crate::{Game, MoveKind, Options, Part, Result, Stop, Sum};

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
        (self.kind, option_key(self.kind, &self.position.parts))
    }
}

/// The parts of an option in a form that is equal for equal options.
pub fn option_key(kind: MoveKind, parts: &[Part]) -> Vec<Part> {
    // The first part of an entailing option is the one that must be answered.
    let (entailed, free) =
        parts.split_at(usize::from(kind == MoveKind::Entailing).min(parts.len()));
    [entailed, &in_order(free)].concat()
}

fn in_order(parts: &[Part]) -> Vec<Part> {
    parts.iter().filter(|part| !part.is_empty_heap()).cloned().sorted().collect()
}

/// One move a line: the action, then the result.
pub(super) fn write_moves(f: &mut fmt::Formatter<'_>, moves: &[PlayedMove]) -> fmt::Result {
    let widths = moves.iter().map(|played| played.text.chars().count());
    let width = widths.filter(|&width| width <= 60).max().unwrap_or(0);
    moves.iter().try_for_each(|played| {
        let again = if played.kind == MoveKind::CarryOn { "  (and move again)" } else { "" };
        writeln!(f, "  {:width$}  ->  {}{again}", played.text, played.to)
    })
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
    let (mut moves, mut reached, mut all_moves_listed) = (Vec::new(), HashSet::new(), true);
    let mut effort = Effort::new(&options.budget, &[]);
    let (budget, bytes_per_move) = (effort.budget().clone(), 512 + 64 * position.parts.len());
    for (index, part) in position.playable() {
        all_moves_listed = all_moves_listed
            && part.each_move(&budget, |option| {
                // Writing one option of a large graph may take a while.
                budget.check()?;
                let played = PlayedMove::new(position, index, &option.keep());
                moves.extend(reached.insert(played.key()).then_some(played));
                effort.step(moves.len(), moves.len() * bytes_per_move)?;
                if moves.len() <= options.max_moves { Ok(()) } else { Err(Stop::Enough) }
            })?;
    }
    moves.truncate(options.max_moves);
    Ok(LegalMoves { heading: Heading::of_position(position, options), moves, all_moves_listed })
}

/// The move from one position to another, if there is one. The order of the parts is ignored.
pub fn move_to(from: &Sum, to: &Sum, options: &Options) -> Result<Option<PlayedMove>> {
    let entailed = to.parts.first().filter(|_| to.entailed);
    for (index, part) in from.playable() {
        let mut wanted = in_order(&to.parts);
        let others = in_order(&from.with_part(index, []).parts);
        let mut strike_out = |other: &Part| wanted.binary_search(other).map(|at| wanted.remove(at));
        if others.iter().all(|other| strike_out(other).is_ok())
            && let Some(step) = step_to(part, wanted, entailed, options)?
        {
            return Ok(Some(PlayedMove::new(from, index, &step)));
        }
    }
    Ok(None)
}

/// A move that leaves `to` and entails a reply in `entailed`. If no reply is named, an entailing
/// move is taken only where no other leaves the same parts.
fn step_to(
    part: &Part,
    to: Vec<Part>,
    entailed: Option<&Part>,
    options: &Options,
) -> Result<Option<Step>> {
    let is_short_cut = |_: &bool| is_huge(part) && entailed.is_none();
    if let Some(allowed) = part.game().allows(part, &to).filter(is_short_cut) {
        let label = format!("move to {}", Sum::new(to.clone()));
        return Ok(allowed.then_some(Step { kind: MoveKind::Ordinary, to, label }));
    }
    let (mut effort, mut found) = (Effort::new(&options.budget, std::slice::from_ref(part)), None);
    part.each_move(&effort.budget().clone(), |option| {
        let reply = option.to.first().filter(|_| option.kind == MoveKind::Entailing);
        if in_order(option.to) == to && (entailed.is_none() || reply == entailed) {
            found = Some(option.keep());
            if reply == entailed {
                return Err(Stop::Enough);
            }
        }
        Ok(effort.step(0, 0)?)
    })?;
    Ok(found)
}
