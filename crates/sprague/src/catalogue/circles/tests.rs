//! What the catalogue's one test cannot see: published values, large heaps, and whole sums.

mod entailing;

use crate::{Options, Solution, expression, solve};

fn solved(text: &str) -> Solution {
    solve(&expression(text).expect(text), &Options::default()).expect(text)
}

fn value(text: &str) -> String {
    solved(text).grundy.expect(text).to_string()
}

/// The values of the positions that stand between spaces.
fn values(game: &str, positions: &str) -> String {
    itertools::join(positions.split(' ').map(|position| value(&format!("{game}({position})"))), " ")
}

/// The values of the heaps from 0 on.
fn first_values(game: &str, count: usize) -> String {
    values(game, &itertools::join(0..count, " "))
}

fn refusal(text: &str) -> String {
    let solved = expression(text).and_then(|sum| solve(&sum, &Options::default()));
    solved.expect_err(text).to_string()
}
