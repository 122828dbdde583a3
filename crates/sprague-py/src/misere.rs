//! Genus, canonical forms and quotients.

use pyo3::prelude::*;
use sprague::misere::{self, QuotientSettings};
use sprague::{AnyGame, Notation, Sum};

use crate::call::Call;
use crate::convert::{Answer, Integer};
use crate::games::{GameHandle, PositionHandle};

#[pyfunction]
pub fn genus(py: Python<'_>, position: &PositionHandle, call: &Call) -> PyResult<Answer> {
    let sum = position.0.clone();
    call.run(py, move |options| Ok(Answer::of(&misere::genus(&sum, options)?, None)))
}

#[pyfunction]
pub fn genus_table(
    py: Python<'_>,
    game: &GameHandle,
    start: Integer,
    to: Integer,
    call: &Call,
) -> PyResult<Answer> {
    let (game, sizes) = (game.0.clone(), start.small()?..=to.small()?);
    let found = call.run(py, move |options| misere::genus_table(&game, sizes, options))?;
    Ok(Answer::of(&found, found.stopped.as_ref()))
}

/// The canonical form of a position, or of a typed form.
#[pyfunction]
pub fn canonical(py: Python<'_>, subject: &Bound<'_, PyAny>, call: &Call) -> PyResult<Answer> {
    let found = match subject.cast::<PositionHandle>() {
        Ok(position) => {
            let sum = position.get().0.clone();
            call.run(py, move |options| misere::canonical(&sum, options))?
        }
        Err(_) => {
            let text: String = subject.extract()?;
            call.run(py, move |options| {
                misere::canonical_of_text(&text, &Notation::default(), options)
            })?
        }
    };
    Ok(Answer::of(&found, None))
}

enum Subject {
    Game(AnyGame),
    Position(Sum),
}

/// The quotient of a game or of a position, with its forms for Graphviz and for GAP.
#[pyfunction]
pub fn quotient(
    py: Python<'_>,
    subject: &Bound<'_, PyAny>,
    to: Option<Integer>,
    max_steps: Option<Integer>,
    counter_period: u32,
    call: &Call,
) -> PyResult<(Answer, String, String)> {
    let subject = match subject.cast::<PositionHandle>() {
        Ok(position) => Subject::Position(position.get().0.clone()),
        Err(_) => Subject::Game(subject.cast::<GameHandle>()?.get().0.clone()),
    };
    let mut settings = QuotientSettings::default();
    settings.to = to.map(|to| to.small()).transpose()?;
    settings.max_steps = max_steps.map(|steps| steps.small()).transpose()?;
    settings.counter_period = counter_period;
    call.run(py, move |options| {
        let found = match subject {
            Subject::Game(game) => misere::quotient(&game, &settings, options)?,
            Subject::Position(sum) => misere::quotient_of_position(&sum, &settings, options)?,
        };
        Ok((Answer::of(&found, found.stopped.as_ref()), found.to_dot(), found.to_gap()))
    })
}
