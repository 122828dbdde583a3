//! The settings that every question shares.

use std::path::PathBuf;

use crate::{Budget, Convention};

/// Which methods may answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Methods {
    /// The cheapest sound method: theorems, proved periods or engines.
    #[default]
    Best,
    /// Exact engines only, with no theorem and no period.
    NoShortcuts,
    /// Only the plain reference solver, which uses the rules alone.
    Plain,
}

/// How a question is to be answered.
///
/// ```
/// let mut options = sprague::Options::default();
/// options.convention = sprague::Convention::Misere;
/// ```
#[derive(Clone, Debug)]
pub struct Options {
    /// Whether the last player to move wins or loses.
    pub convention: Convention,
    /// Which methods may answer.
    pub methods: Methods,
    /// Whether unproved formulas and patterns may answer.
    pub conjectures: bool,
    /// The most moves to list.
    pub max_moves: usize,
    /// Whether to skip the search for winning moves.
    pub value_only: bool,
    /// Whether to find the length of best play too.
    pub remoteness: bool,
    /// The seed of anything random.
    pub seed: u64,
    /// A file in which long work is saved, and from which it resumes.
    pub checkpoint: Option<PathBuf>,
    /// A file to which a proof of the answer is written.
    pub certificate: Option<PathBuf>,
    /// The limits of memory, time and threads.
    pub budget: Budget,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            convention: Convention::Normal,
            methods: Methods::Best,
            conjectures: false,
            max_moves: 100,
            value_only: false,
            remoteness: false,
            seed: 0,
            checkpoint: None,
            certificate: None,
            budget: Budget::default(),
        }
    }
}
