//! Questions about one position, and about ranges of them.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde_json::json;
use sprague::{Bounds, Column, PlayedMove};

use crate::call::Call;
use crate::convert::{Answer, Integer, array, raise};
use crate::games::{GameHandle, PositionHandle};

/// A report with the position after each of its moves.
type WithMoves = (Answer, Vec<PositionHandle>);

fn results(moves: Vec<PlayedMove>) -> Vec<PositionHandle> {
    moves.into_iter().map(|played| PositionHandle(played.position)).collect()
}

#[pyfunction]
pub fn solve(py: Python<'_>, position: &PositionHandle, call: &Call) -> PyResult<WithMoves> {
    let sum = position.0.clone();
    let found = call.run(py, move |options| sprague::solve(&sum, options))?;
    Ok((Answer::of(&found, found.stopped.as_ref()), results(found.winning_moves)))
}

#[pyfunction]
pub fn moves(py: Python<'_>, position: &PositionHandle, call: &Call) -> PyResult<WithMoves> {
    let sum = position.0.clone();
    let found = call.run(py, move |options| sprague::moves(&sum, options))?;
    Ok((Answer::of(&found, None), results(found.moves)))
}

/// Small values come as an array; any others in the field `values`.
#[pyfunction]
pub fn values<'py>(
    py: Python<'py>,
    game: &GameHandle,
    start: Integer,
    to: Integer,
    call: &Call,
) -> PyResult<(Answer, Option<Bound<'py, PyByteArray>>)> {
    let game = game.0.clone();
    let mut found = call.run(py, move |options| sprague::values(&game, start.0..=to.0, options))?;
    let small = match &mut found.values {
        Column::Small(values) => Some(std::mem::take(values)),
        Column::Any(_) => None,
    };
    let small = small.map(|values| array(py, values.len(), values.into_iter().map(i64::from)));
    Ok((Answer::from_parts(&found, String::new(), found.stopped.as_ref()), small.transpose()?))
}

#[pyfunction]
pub fn summary(
    py: Python<'_>,
    game: &GameHandle,
    start: Integer,
    to: Integer,
    call: &Call,
) -> PyResult<Answer> {
    let game = game.0.clone();
    let found = call.run(py, move |options| sprague::summary(&game, start.0..=to.0, options))?;
    Ok(Answer::of(&found, found.stopped.as_ref()))
}

#[pyfunction]
pub fn period(
    py: Python<'_>,
    game: &GameHandle,
    to: Option<Integer>,
    call: &Call,
) -> PyResult<Answer> {
    let (game, to) = (game.0.clone(), to.map(|to| to.small()).transpose()?);
    let found = call.run(py, move |options| sprague::period(&game, to, options))?;
    Ok(Answer::of(&found, found.stopped.as_ref()))
}

#[pyfunction]
pub fn verify(py: Python<'_>, path: PathBuf, call: &Call) -> PyResult<Answer> {
    call.run(py, move |options| Ok(Answer::of(&sprague::verify(&path, &options.budget)?, None)))
}

/// A game with a box of its positions.
#[pyclass(frozen, module = "sprague._native")]
pub struct Range(sprague::AnyGame, Bounds);

#[pymethods]
impl Range {
    #[new]
    fn new(
        game: &GameHandle,
        start: Integer,
        to: Integer,
        heaps: Option<usize>,
        ascending: bool,
        slices: Vec<(String, Integer, Integer)>,
    ) -> Self {
        let mut bounds = Bounds::up_to(to.0);
        (bounds.from, bounds.heaps, bounds.sorted) = (start.0, heaps, ascending);
        bounds.slices =
            slices.into_iter().map(|(name, low, high)| (name, low.0..=high.0)).collect();
        Self(game.0.clone(), bounds)
    }
}

impl Range {
    fn parts(&self) -> (sprague::AnyGame, Bounds) {
        (self.0.clone(), self.1.clone())
    }
}

#[pyfunction]
pub fn table<'py>(
    py: Python<'py>,
    range: &Range,
    outcomes: bool,
    call: &Call,
) -> PyResult<(Answer, Bound<'py, PyByteArray>)> {
    let ((game, bounds), make) =
        (range.parts(), if outcomes { sprague::outcomes } else { sprague::table });
    let found = call.run(py, move |options| make(&game, &bounds, options))?;
    let axes = found.coordinates();
    let count = axes.iter().map(|(_, range)| (range.end() - range.start()) as usize + 1).product();
    let axes = axes
        .iter()
        .map(|(name, range)| json!({"name": name, "from": range.start(), "to": range.end()}));
    let fields = json!({
        "game": found.heading.game,
        "convention": found.heading.convention,
        "coordinates": axes.collect::<Vec<_>>(),
        "outcomes": outcomes,
        "method": found.method,
        "basis": found.basis,
    });
    let mut fault = None;
    let integers = found
        .entries()
        .map_while(|entry| entry.to_integer().map_err(|error| fault = Some(error)).ok());
    let values = array(py, count, integers)?;
    fault.map_or(
        Ok((Answer::from_parts(&fields, String::new(), found.stopped.as_ref()), values)),
        |error| Err(raise(error)),
    )
}

#[pyfunction]
pub fn losing(py: Python<'_>, range: &Range, count: bool, call: &Call) -> PyResult<Answer> {
    let ((game, bounds), find) =
        (range.parts(), if count { sprague::count_losing } else { sprague::losing });
    call.run(py, move |options| {
        find(&game, &bounds, options).map(|found| Answer::of(&found, found.stopped.as_ref()))
    })
}

#[pyfunction]
pub fn check(py: Python<'_>, range: &Range, claim: String, call: &Call) -> PyResult<Answer> {
    let (game, bounds) = range.parts();
    let found = call.run(py, move |options| sprague::check(&game, &claim, &bounds, options))?;
    Ok(Answer::of(&found, found.stopped.as_ref()))
}
