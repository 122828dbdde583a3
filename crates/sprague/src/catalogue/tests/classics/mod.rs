//! What the catalogue's one test cannot see: published values, large heaps, and whole sums.

mod closed_forms;
mod entailing;

use std::collections::BTreeSet;

use crate::testing::options;
use crate::{Convention, Methods, Options, Solution, expression, solve};

pub fn solved(text: &str) -> Solution {
    solve(&expression(text).expect(text), &Options::default()).expect(text)
}

pub fn value(text: &str) -> String {
    solved(text).grundy.expect(text).to_string()
}

/// The values of the positions that stand between spaces.
pub fn values(game: &str, positions: &str) -> String {
    itertools::join(positions.split(' ').map(|position| value(&format!("{game}({position})"))), " ")
}

/// The values of the heaps from 0 on.
pub fn first_values(game: &str, count: usize) -> String {
    values(game, &itertools::join(0..count, " "))
}

pub fn refusal(text: &str) -> String {
    let solved = expression(text).and_then(|sum| solve(&sum, &Options::default()));
    solved.expect_err(text).to_string()
}

/// The solutions of these positions, once the engines alone are seen to agree with them.
pub fn agree(positions: impl IntoIterator<Item = String>) -> Vec<Solution> {
    let check = |text: String| {
        let [best, exact] = [Methods::Best, Methods::NoShortcuts].map(|methods| {
            solve(&expression(&text).expect(&text), &options(methods, Convention::Normal))
                .expect(&text)
        });
        let [found, all] = [&best, &exact].map(|solution| -> BTreeSet<String> {
            solution.winning_moves.iter().map(|played| played.to.clone()).collect()
        });
        assert_eq!(best.grundy, exact.grundy, "{text}");
        assert!(found == all || !best.all_moves_listed && found.is_subset(&all), "{text}");
        best
    };
    positions.into_iter().map(check).collect()
}
