//! The engines for games written in the rule language.
//!
//! | Rules | Engine |
//! |---|---|
//! | a take-and-break code | the sequence kernel, through the planner |
//! | moves along lines | `lines` |
//! | a fixed subtraction set | `subtraction` |
//! | other linear moves, for outcomes | `sieve` |
//! | any others on small numbers | `dense`, with the rules compiled |
//! | turning coins | `coins` |
//! | sets, lists, words, boards and graphs | the search of packed positions, with the rules compiled |
//! | huge numbers, and what cannot be packed | `sparse` |
//! | play with cycles, or with no bound on its numbers | [`cycles`](crate::cycles) |

mod coins;
mod collections;
mod dense;
mod evaluate;
mod growth;
mod lines;
mod no_answer;
mod progress;
mod sieve;
mod solver;
mod sparse;
mod subtraction;

pub use sprague_core::table::{Mode, Region, Sheet, TableEntry};
use sprague_core::{AnyGame, Game, Shape};
use sprague_rules::graph::GraphReader;
use sprague_rules::language::flatten::flatten;
use sprague_rules::language::{RuleGame, recognise};

pub use crate::compiled::ClaimScanner;
pub use crate::cycles::Cycles;
use crate::search::with_rule_search;
use solver::{RuleSolver, Rules};

/// Loaded rules as a game, with the engines that suit them.
pub fn rule_game(rules: RuleGame) -> AnyGame {
    let is_one_heap = rules.shape() == Shape::Heap && rules.main().coordinates.len() == 1;
    let flat = is_one_heap.then(|| flatten(rules.program(), 1)).flatten();
    let mut game =
        AnyGame::new(rules.clone()).with_own_terms::<RuleGame>().with_sketches::<RuleGame>();
    if rules.main().given().iter().any(|(_, kind)| kind.is_graph()) {
        game = game.with_reader(GraphReader::<RuleGame>::default());
    }
    if recognise::turns_coins(rules.program()) {
        game = game.with_theorem(coins::LoneHeads::default);
    }
    let game = crate::recognised::with_recognised(game, rules.program());
    let game = with_rule_engines(with_rule_search(game, &rules), Rules::loaded(rules));
    match flat.and_then(|flat| recognise::code(&flat)) {
        Some(code) => game.with_code(code),
        None => game,
    }
}

/// Gives a game on numbers the compiled engines, from its moves in the rule language. The first
/// game of `text` takes the numbers of a position as its coordinates.
pub fn with_rules(game: AnyGame, text: &str) -> AnyGame {
    with_rule_engines(game, Rules::written(text))
}

fn with_rule_engines(game: AnyGame, rules: Rules) -> AnyGame {
    game.with_engine::<AnyGame, _>(move || RuleSolver::new(&rules))
}
