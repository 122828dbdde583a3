//! What the fuzz targets share.

use std::fmt::Display;
use std::time::Duration;

use sprague::{Budget, Methods, Options, Result, Sum};

/// Limits under which any sound input ends quickly.
pub fn options(methods: Methods) -> Options {
    let mut options = Options::default();
    let budget = Budget::default().with_memory(1 << 24).with_threads(1);
    options.budget = budget.with_timeout(Duration::from_millis(20));
    (options.methods, options.max_moves) = (methods, 3);
    options
}

/// Insists that there is something to tell the user, and gives the report if there is one.
pub fn shown<Report: Display>(result: Result<Report>) -> Option<Report> {
    let text = result.as_ref().map_or_else(ToString::to_string, ToString::to_string);
    assert!(!text.is_empty());
    result.ok()
}

/// Passes on what was read, once any error has been seen to print.
pub fn read<T>(result: Result<T>) -> Option<T> {
    result.map_err(|error| assert!(!error.to_string().is_empty())).ok()
}

/// Insists that the planner and the plain solver agree, where both finish.
pub fn solve_both_ways(position: &Sum) {
    let solve = |methods| shown(sprague::solve(position, &options(methods)));
    if let Some(fast) = solve(Methods::Best)
        && let Some(plain) = solve(Methods::Plain)
    {
        assert_eq!(fast.outcome, plain.outcome, "{fast}\n{plain}");
    }
}
