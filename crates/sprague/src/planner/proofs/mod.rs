//! The planner's use of the prover: a game's rules as a model, its tables to learn from, and the
//! answers that a proved automaton gives.

mod certificate;
mod claims;
mod one_move;
mod periodic;
mod positions;
mod products;
mod progressions;
mod ranges;
mod statement;
mod sums;
mod unlisted;

use sprague_prove::{Automaton, Comparison, Prover, Solution, Sought};

use crate::{Convention, Meter, Natural, Result};
pub(crate) use claims::{Decision, Problem};
pub(crate) use periodic::{ClassSums, Periodic};
pub(super) use positions::Proofs;
pub(crate) use products::{Group, Order};
pub(crate) use progressions::Progression;
pub(crate) use ranges::{Counting, Sets};
use statement::Statement;
pub(crate) use statement::with_tables;
pub(crate) use unlisted::is_move;

const VALUES: Sought = Sought::Values(Convention::Normal);

/// A solution that is proved.
pub(crate) struct Theory {
    prover: Prover,
    pub solution: Solution,
    /// The theory of one heap, if this is of a sum of heaps and follows from it.
    heap: Option<Box<Theory>>,
}

impl Theory {
    /// Whether the rules allow a starting position.
    pub fn has_positions(&self) -> bool {
        !self.heap.as_deref().unwrap_or(self).prover.starts().is_empty()
    }

    /// The positions that the player to move loses.
    pub fn losing(&self, meter: &mut Meter) -> Result<Automaton> {
        match &self.solution {
            Solution::Losing(losing) => Ok(losing.clone()),
            Solution::Values(values) => with_value(values, &Natural::ZERO, meter),
        }
    }
}

/// The phrase that names an automaton as the method of an answer.
pub(crate) fn method(automaton: &Automaton) -> String {
    let (states, system) = (automaton.states(), automaton.system());
    format!("an automaton of {states} states in {system}, by induction on the rules")
}

/// The positions to which a relation gives this value.
fn with_value(values: &Automaton, value: &Natural, meter: &mut Meter) -> Result<Automaton> {
    let last = values.tracks() - 1;
    values.fix(&[(last, value.clone())], meter)?.exists(last, meter)
}

/// A set on more tracks, of which the new ones are the last and are free.
fn widened(set: &Automaton, tracks: usize, meter: &mut Meter) -> Result<Automaton> {
    set.spread(&Vec::from_iter(0..set.tracks()), tracks, meter)
}

/// The members of a set whose numbers ascend.
fn ascending(mut set: Automaton, meter: &mut Meter) -> Result<Automaton> {
    let pair = Automaton::linear(set.system(), &[1, -1], Comparison::AtMost, &0.into(), meter)?;
    for track in 1..set.tracks() {
        set = set.and(&pair.spread(&[track - 1, track], set.tracks(), meter)?, meter)?;
    }
    Ok(set)
}
