//! Answers and refusals as text, for tests of published values.

use std::collections::BTreeSet;

use super::options;
use crate::{Convention, Error, Methods, Options, Setting, Solution, expression, solve};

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

/// The limit at which a position is refused.
pub fn limit(text: &str) -> Error {
    let error = solve(&expression(text).expect(text), &Options::default()).expect_err(text);
    assert!(error.is_limit(), "{error}");
    error
}

/// Whether a position is refused with this setting as a way forward.
pub fn suggests(text: &str, setting: Setting) -> bool {
    limit(text).remedy().is_some_and(|remedy| remedy.settings().any(|named| named == setting))
}

/// Each case is a game, with positions and their values.
pub fn assert_values(cases: &[(&str, &[(&str, u64)])]) {
    for (game, positions) in cases {
        for (position, expected) in *positions {
            let text = format!("{game}({position})");
            assert_eq!(value(&text), expected.to_string(), "{text}");
        }
    }
}

/// Each case is a text, with a part of the reason why it cannot be read.
pub fn assert_refusals(cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        let error = expression(text).expect_err(text).to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
