//! Positions with free sizes.

use super::Notation;
use super::expression::Scope;
use crate::catalogue::boards::family_game;
use crate::{AnyGame, Error, Part, Result};

/// A family of positions of `game`, such as `spider:1,2,n` or `3xn`, as a game on one heap of size
/// `n`, for [`values`](crate::values) and [`period`](crate::period). One such as `mxn` is a game on
/// two numbers, for [`table`](crate::table). A compound takes components such as
/// `kayles(m), nim(n)`.
///
/// ```
/// let spiders = sprague::family(&sprague::game("node-kayles")?, "spider:1,2,n")?;
/// let report = sprague::period(&spiders, None, &Default::default())?;
/// assert_eq!((report.period, report.preperiod), (Some(34), Some(50)));
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn family(game: &AnyGame, text: &str) -> Result<AnyGame> {
    family_game(game, text, read_compound)
}

fn read_compound(game: &AnyGame, text: &str) -> Result<Part> {
    let components = Scope::new(&Notation::without_files(), Some(game)).components(text)?;
    game.assemble(components).unwrap_or_else(|| Err(Error::input("the game is no compound")))
}
