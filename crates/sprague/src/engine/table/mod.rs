//! The engines for games on numbers: dense tables, a sparse walk, and Smith's theory of cycles.

use crate::AnyGame;
use crate::rules::language::RuleGame;

/// Loaded rules as a game, with the engines that suit them.
pub(crate) fn rule_game(rules: RuleGame) -> AnyGame {
    AnyGame::new(rules)
}
