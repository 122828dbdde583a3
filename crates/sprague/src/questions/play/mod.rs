//! A game in progress. It is its start and its moves, so no position has to be written and read back.

mod advice;
mod boards;
mod diagram;
mod members;
mod offers;
mod presses;
mod typed;

use std::fmt;

use serde::Serialize;

use crate::{Error, ErrorKind, Game, Heading, Limit, MoveKind, Options, Part, Result, Sum};
use advice::Advice;
pub use advice::drawing_move;
use boards::{Board, Boards};
use offers::Offer;
pub use typed::typed_move;

/// The most parts at the start whose games a turn names.
const MAX_NAMED: usize = 64;

/// What a [`turn`] tells besides the position.
#[derive(Clone, Debug, Default)]
pub struct TurnSettings {
    /// A part, counted from 1, and spots of its diagram. Only moves that touch them all are listed.
    pub pressed: Option<(usize, Vec<usize>)>,
    /// Whether to choose a move.
    pub advice: bool,
    /// The steps allowed for finding a perfect one.
    pub max_steps: Option<u64>,
}

/// A game after some moves, laid out for a front end. Its JSON is given with the server's routes.
#[derive(Clone, Debug, Serialize)]
pub struct Turn {
    #[serde(flatten)]
    heading: Heading,
    /// The game of each part at the start.
    games: Vec<GameName>,
    warnings: Vec<String>,
    history: Vec<PastMove>,
    /// Why the move after those is not legal.
    refused: Option<String>,
    /// 0 if the player who started is to move, and otherwise 1.
    player: u8,
    entailed: bool,
    boards: Vec<Board>,
    moves: Vec<Offer>,
    all_moves_listed: bool,
    advice: Option<Advice>,
}

#[derive(Clone, Debug, Serialize)]
struct GameName {
    name: String,
    game: String,
}

impl GameName {
    fn of(part: &Part) -> Self {
        Self { name: part.game().name(), game: part.game().describe() }
    }
}

#[derive(Clone, Debug, Serialize)]
struct PastMove {
    text: String,
    player: u8,
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.heading)?;
        for (number, past) in (1..).zip(&self.history) {
            writeln!(f, "{number}. Player {}: {}", past.player + 1, past.text)?;
        }
        self.refused.iter().try_for_each(|why| writeln!(f, "The next move is refused: {why}"))?;
        self.advice.iter().try_for_each(|advice| writeln!(f, "Advice: {}", advice.offer.text))
    }
}

/// Plays [typed moves](typed_move) from the start, as far as they are legal, and lays out the result.
///
/// ```
/// let start = sprague::expression("cram(2x4) + nim(3)")?;
/// let played = ["take 3 from 2".to_owned()];
/// let turn = sprague::turn(&start, &played, &Default::default(), &Default::default())?;
/// assert!(turn.to_string().contains("Player 1: nim(3): take 3"));
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn turn(
    start: &Sum,
    played: &[String],
    settings: &TurnSettings,
    options: &Options,
) -> Result<Turn> {
    let mut boards = Boards::new(start, options)?;
    let (mut history, mut refused, mut player) = (Vec::new(), None, 0);
    for text in played {
        options.budget.check()?;
        let made = match typed::read(&boards.position, text, options) {
            Ok(made) => made,
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(error) => {
                options.budget.check()?;
                refused = Some(error.message().to_owned());
                break;
            }
        };
        let text = offers::words(&boards.position, made.part, &made.step.label);
        boards.make(&made, history.len(), options)?;
        history.push(PastMove { text, player });
        player ^= u8::from(made.step.kind != MoveKind::CarryOn);
    }
    boards.mark(options)?;
    let (moves, all_moves_listed) = match &settings.pressed {
        Some((part, _)) if !(1..=boards.position.parts.len()).contains(part) => {
            return Err(Error::input(format!("there is no part {part} to press")));
        }
        Some((part, spots)) => offers::through(&mut boards, part - 1, spots, options)?,
        None => offers::list(&boards, options)?,
    };
    let limit = settings.max_steps.map_or(Limit::EXTRA, |steps| Limit::EXTRA.with_steps(steps));
    let advice = settings.advice.then(|| advice::advise(&boards, limit, options)).transpose()?;
    Ok(Turn {
        heading: Heading::of_position(&boards.position, options.convention, &options.budget)?,
        games: start.parts.iter().take(MAX_NAMED).map(GameName::of).collect(),
        warnings: start.warnings.clone(),
        history,
        refused,
        player,
        entailed: boards.position.entailed,
        boards: boards.list,
        moves,
        all_moves_listed,
        advice: advice.flatten(),
    })
}

/// The position after these typed moves.
pub(crate) fn after(start: &Sum, played: &[String], options: &Options) -> Result<Sum> {
    played.iter().try_fold(start.clone(), |position, text| {
        options.budget.check()?;
        typed::read(&position, text, options).map(|made| position.after(made.part, &made.step))
    })
}
