//! The engines for games written in the rule language, and for any game with cycles.
//!
//! | Rules | Engine |
//! |---|---|
//! | a take-and-break code | the sequence kernel, through the planner |
//! | moves along lines | [`lines`] |
//! | a fixed subtraction set | [`subtraction`] |
//! | any others on small numbers | [`dense`], with the rules compiled |
//! | turning coins | [`coins`] |
//! | huge numbers, sets | [`sparse`] |
//! | play that may never end | [`cycles`] |

mod coins;
mod compile;
mod cycles;
mod dense;
mod evaluate;
mod halt;
mod lines;
mod pace;
mod solver;
mod sparse;
mod subtraction;

pub(crate) use compile::ClaimScanner;
pub(crate) use cycles::Cycles;
pub(crate) use pace::Pace;
use solver::RuleSolver;
pub(crate) use solver::Rules;

use crate::game::OwnTerms;
pub(crate) use crate::game::table::{Mode, Region, Sheet, TableEntry};
use crate::rules::language::flatten::flatten;
use crate::rules::language::{RuleGame, recognise};
use crate::{AnyGame, Game, Shape};

/// Loaded rules as a game, with the engines that suit them.
pub(crate) fn rule_game(rules: RuleGame) -> AnyGame {
    let is_one_heap = rules.shape() == Shape::Heap && rules.main().coordinates.len() == 1;
    let flat = is_one_heap.then(|| flatten(rules.program(), 1)).flatten();
    let mut game = AnyGame::new(rules.clone()).with_fact(OwnTerms(RuleGame::term));
    if recognise::turns_coins(rules.program()) {
        game = game.with_theorem(coins::LoneHeads::default);
    }
    let game = game.with_rule_engines(Rules::loaded(rules));
    match flat.and_then(|flat| recognise::code(&flat)) {
        Some(code) => game.with_fact(code),
        None => game,
    }
}

impl AnyGame {
    /// Gives a game on numbers the compiled engines, from its moves in the rule language. The
    /// first game of `text` takes the numbers of a position as its coordinates.
    pub(crate) fn with_rules(self, text: &str) -> Self {
        self.with_rule_engines(Rules::written(text))
    }

    fn with_rule_engines(self, rules: Rules) -> Self {
        self.with_fact(rules.clone()).with_engine::<Self, _>(move || RuleSolver::new(&rules))
    }
}

#[cfg(test)]
mod tests;
