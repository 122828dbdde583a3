//! Formulas and properties that a game seems to have.

use pyo3::prelude::*;
use sprague::{GuessSettings, PropertyScope};

use crate::call::Call;
use crate::convert::{Answer, Integer};
use crate::games::{GameHandle, PositionHandle};

#[pyfunction]
pub fn guess(
    py: Python<'_>,
    game: &GameHandle,
    start: Integer,
    to: Option<Integer>,
    heaps: Option<usize>,
    call: &Call,
) -> PyResult<Answer> {
    let (game, mut settings) = (game.0.clone(), GuessSettings::default());
    (settings.from, settings.heaps) = (start.small()?, heaps);
    settings.to = to.map(|to| to.small()).transpose()?;
    let found = call.run(py, move |options| sprague::guess(&game, &settings, options))?;
    Ok(Answer::of(&found, found.stopped.as_ref()))
}

#[pyfunction]
pub fn properties(
    py: Python<'_>,
    game: &GameHandle,
    to: Option<Integer>,
    heaps: Option<usize>,
    base: Option<Vec<Integer>>,
    call: &Call,
) -> PyResult<Answer> {
    let (game, mut scope) = (game.0.clone(), PropertyScope::default());
    (scope.to, scope.heaps) = (to.map(|to| to.small()).transpose()?, heaps);
    scope.base = base.map(|radices| radices.into_iter().map(|radix| radix.0).collect());
    let found = call.run(py, move |options| sprague::properties(&game, &scope, options))?;
    Ok(Answer::of(&found, found.stopped.as_ref()))
}

#[pyfunction]
pub fn position_properties(
    py: Python<'_>,
    position: &PositionHandle,
    call: &Call,
) -> PyResult<Answer> {
    let sum = position.0.clone();
    let found = call.run(py, move |options| sprague::position_properties(&sum, options))?;
    Ok(Answer::of(&found, found.stopped.as_ref()))
}
