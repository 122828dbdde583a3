//! Deterministic automata that read tuples of numbers by columns of digits, the highest first.

mod antichain;
mod atoms;
mod diagram;
mod explore;
mod least;
mod linear;
mod minimise;
mod product;
mod rename;
mod reversed;
mod subsets;

use std::sync::Arc;

use itertools::Itertools;
use sprague_core::Natural;

pub(crate) use atoms::Tally;
pub use diagram::Diagram;
use diagram::Nodes;
pub(crate) use diagram::Track;
pub use linear::Comparison;

use crate::System;

/// A set of tuples of numbers, as its minimal automaton. State 0 is the start.
///
/// It ignores leading columns of zeros, and rejects a word unless each of its tracks is a valid
/// string of the system. Its form is canonical, so two are equal exactly if their sets are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    system: System,
    /// Ascending. Outside this crate they are always 0, 1, 2, ….
    tracks: Vec<Track>,
    table: Arc<Table>,
}

/// States with their transitions.
#[derive(Debug, PartialEq, Eq)]
struct Table {
    nodes: Nodes,
    roots: Vec<Diagram>,
    accepting: Vec<bool>,
}

impl Table {
    /// Whether a state that nothing leaves accepts; `None` for any other diagram.
    #[inline]
    fn settled(&self, diagram: Diagram) -> Option<bool> {
        let state = diagram.state().filter(|&state| self.roots[state] == diagram)?;
        Some(self.accepting[state])
    }
}

/// The top of a [`Diagram`].
#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    /// Every column leads to this state.
    State(usize),
    /// The digit on a track chooses a branch. The branches test only later tracks.
    Test {
        /// The track.
        track: usize,
        /// One for each digit.
        branches: &'a [Diagram],
    },
}

impl Automaton {
    /// How the numbers are written.
    pub fn system(&self) -> &System {
        &self.system
    }

    /// How many numbers a tuple has.
    pub fn tracks(&self) -> usize {
        self.tracks.len()
    }

    pub(crate) fn track_names(&self) -> &[Track] {
        &self.tracks
    }

    /// How many states there are, with the dead one.
    pub fn states(&self) -> usize {
        self.table.roots.len()
    }

    /// Whether the words that end in this state are accepted.
    pub fn is_accepting(&self, state: usize) -> bool {
        self.table.accepting[state]
    }

    /// Whether no word is accepted from this state.
    pub fn is_dead(&self, state: usize) -> bool {
        self.table.settled(Diagram::leaf(state)) == Some(false)
    }

    /// Whether no tuple is accepted.
    pub fn is_empty(&self) -> bool {
        self.is_dead(0)
    }

    /// The state after a column, which has a digit for each track.
    pub fn step(&self, state: usize, column: &[u8]) -> usize {
        self.table.nodes.follow(self.transitions(state), |track| column[self.row(track)])
    }

    fn row(&self, track: Track) -> usize {
        self.tracks.partition_point(|&other| other < track)
    }

    /// Whether a tuple is in the set.
    pub fn accepts(&self, numbers: &[Natural]) -> bool {
        let columns = self.system.columns(numbers);
        self.is_accepting(columns.iter().fold(0, |state, column| self.step(state, column)))
    }

    /// All the transitions from a state.
    pub fn transitions(&self, state: usize) -> Diagram {
        self.table.roots[state]
    }

    /// Opens a diagram of this automaton.
    pub fn view(&self, diagram: Diagram) -> View<'_> {
        let nodes = &self.table.nodes;
        match diagram.state() {
            Some(state) => View::State(state),
            None => View::Test {
                track: self.row(nodes.track(diagram)),
                branches: nodes.branches(diagram),
            },
        }
    }
}

/// The names of so many plain tracks.
pub(crate) fn first_tracks(count: usize) -> Vec<Track> {
    (0..count as Track).collect()
}

fn merged(a: &[Track], b: &[Track]) -> Vec<Track> {
    a.iter().merge(b).dedup().copied().collect()
}

fn without(a: &[Track], b: &[Track]) -> Vec<Track> {
    a.iter().filter(|track| !b.contains(track)).copied().collect()
}
