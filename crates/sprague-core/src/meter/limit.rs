//! The table of default limits on work.
//!
//! A step is the least work worth counting, such as one look-up in a table that is in the cache. An
//! engine charges for its own operations so that a step takes a few nanoseconds on a
//! current core. docs/limits.md repeats the table for users.

use std::sync::LazyLock;

use crate::error::{Remedy, Setting};
use crate::{Error, ErrorKind, Result};

const BILLION: u64 = 1_000_000_000;

const SCALE_VARIABLE: &str = "SPRAGUE_STEP_SCALE";

/// The factor by which the user multiplies the whole table, or `None` if it is not one.
static SCALE: LazyLock<Option<f64>> = LazyLock::new(|| match std::env::var_os(SCALE_VARIABLE) {
    Some(text) => text.to_str()?.parse().ok().filter(|scale| (1e-9..=1e6).contains(scale)),
    None => Some(1.0),
});

/// A number of steps, and the work that it bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// The steps allowed.
    pub steps: u64,
    /// What is bounded, or `None` if the user chose the number.
    work: Option<&'static str>,
}

impl Limit {
    /// `period`, when no last heap is given.
    pub const PERIOD: Self = Self::on("a search for a period", 60 * BILLION);
    /// A period for a heap that is too large for a table.
    pub const PERIOD_FOR_HEAP: Self = Self::on("a search for a period", 4 * BILLION);
    /// A table whose size the user did not choose.
    pub const TABLE: Self = Self::on("a table", 60 * BILLION);
    /// The work on such a table after which the rest of it is forecast.
    pub const FORECAST: Self = Self::on("a forecast", 4 * BILLION);
    /// A walk over positions whose number is not known beforehand.
    pub const SEARCH: Self = Self::on("a search", 10 * BILLION);
    /// Such a walk from a heap that is too large to count down from.
    pub const HUGE_HEAPS: Self = Self::on("a search from a huge heap", BILLION / 10);
    /// A search from rules whose forecast is far beyond reach. Its parts may still make it easy.
    pub const VAST_SEARCH: Self = Self::on("a search that looks far too large", 4 * BILLION);
    /// One whose forecast is so large that only a shortcut near the start could end it.
    pub const HOPELESS_SEARCH: Self = Self::on("a search that looks hopeless", 2 * BILLION / 5);
    /// An engine that is written for one game of the catalogue.
    pub const CATALOGUE_ENGINE: Self = Self::on("this game's engine", 30 * BILLION);
    /// `genus`, `canonical` and `quotient`.
    pub const MISERE: Self = Self::on("misère theory", 90 * BILLION);
    /// Each game of a survey, when no last heap is given.
    pub const SURVEYED_GAME: Self = Self::on("each game of a survey", 2 * BILLION);
    /// A value, or more moves, once the question is answered.
    pub const EXTRA: Self = Self::on("what the answer can do without", 2 * BILLION);
    /// One pass over rules, to simplify or recognise them. If it runs out, they are used as they are.
    pub const RULE_ANALYSIS: Self = Self::on("simplifying the rules", BILLION);
    /// `prove`, and counting with an automaton.
    pub const PROOF: Self = Self::on("a proof", 20 * BILLION);
    /// A proof that is tried for what is too large for a table, or for a guess.
    pub const UNASKED_PROOF: Self = Self::on("a proof that was not asked for", 2 * BILLION / 5);
    /// The table that `guess` computes when no range is given.
    pub const GUESS_TABLE: Self = Self::on("the table of a guess", 12 * BILLION);
    /// The check of one guessed formula on that table.
    pub const GUESS_CHECK: Self = Self::on("the check of a formula", 15 * BILLION);

    const fn on(work: &'static str, steps: u64) -> Self {
        Self { steps, work: Some(work) }
    }

    /// A limit that the user set.
    pub const fn given(steps: u64) -> Self {
        Self { steps, work: None }
    }

    /// The same work with another number of steps, for one turn or stage of it.
    #[must_use]
    pub const fn with_steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// The steps that are really allowed. A number that the user chose is not scaled.
    pub(super) fn allowed(self) -> u64 {
        self.scale().map_or(self.steps, |scale| (self.steps as f64 * scale).round() as u64)
    }

    /// A count of real steps, to be compared with `steps`.
    pub(super) fn unscaled(self, spent: u64) -> u64 {
        self.scale().map_or(spent, |scale| (spent as f64 / scale).round() as u64)
    }

    fn scale(self) -> Option<f64> {
        self.work.and(*SCALE).filter(|&scale| scale != 1.0)
    }

    pub(super) fn check_scale() -> Result<()> {
        let fault = || Error::input(format!("{SCALE_VARIABLE} must be a number from 1e-9 to 1e6"));
        SCALE.map(drop).ok_or_else(fault)
    }

    pub(super) fn reached(self) -> Error {
        match self.work {
            Some(work) => {
                let message = format!("the limit of {} steps for {work} was reached", self.count());
                Error::new(ErrorKind::Time, message).with_help(Self::lifting())
            }
            None => Error::too_large(format!("the limit of {} steps was reached", self.steps))
                .with_help(Remedy::from("allow more with ") + Setting::MaxSteps),
        }
    }

    pub(super) fn foreseen(self) -> Error {
        let work = self.work.unwrap_or("this work");
        let message = format!("it would pass the limit of {} steps for {work}", self.count());
        Error::too_large(message).with_help(Self::lifting())
    }

    fn lifting() -> Remedy {
        Remedy::from("allow a time in place of that limit with ") + Setting::Timeout
    }

    fn count(self) -> String {
        match self.allowed() {
            steps if steps > 0 && steps.is_multiple_of(BILLION) => {
                format!("{} billion", steps / BILLION)
            }
            steps => steps.to_string(),
        }
    }
}
