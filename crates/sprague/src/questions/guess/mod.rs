//! Proposes formulas for a game from its computed values alone.
//!
//! One table is computed, with no theorem. The searches see only a corner of it, and a formula is
//! reported only after `check` has read it and found it true on the whole table.

mod disguise;
mod evidence;
mod guesser;
mod parameters;
mod reach;
mod refit;
mod report;
mod search;

use itertools::Itertools;

use crate::planner::proofs::with_tables;
use crate::questions::Heading;
use crate::questions::heading::keep_limit;
use crate::questions::prove::settle_guesses;
use crate::questions::ranges::{Bounds, Space};
use crate::{AnyGame, Error, Limit, Methods, Options, Remedy, Result, Setting};
use evidence::Evidence;
use guesser::Guesser;
pub(crate) use parameters::guess_range;
pub use report::{Conjecture, Extent, GuessReport, Refutation, Subject};
use search::Formula;

/// The most positions that the searches see in the first round, and in a second if that fails.
const ROUNDS: [u64; 2] = [2_200, 24_000];
const FEWEST_FITTED: u64 = 8;
const LARGEST_COORDINATE: u64 = 1 << 26;
const MAX_POSITIONS: u64 = 1 << 28;
const DISGUISE: &str = "a catalogue game in disguise";

/// The positions on which formulas are sought.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GuessSettings {
    /// The least value of every coordinate.
    pub from: u64,
    /// The greatest value on which formulas are checked. By default it is as far as a limit on
    /// steps allows.
    pub to: Option<u64>,
    /// How many numbers a position has, in a game that allows any number or in a sum of heaps.
    pub heaps: Option<usize>,
    /// Leaves out the comparison with catalogue games, whose names the prover cannot read.
    pub(crate) for_proof: bool,
}

/// Proposes formulas for the losing positions and for the values of a game, simplest first.
///
/// ```
/// let game = sprague::game("game g(x, y): symmetric; move (x - i, y + 1) for i in 2..x")?;
/// let mut settings = sprague::GuessSettings::default();
/// settings.to = Some(60);
/// let report = sprague::guess(&game, &settings, &Default::default())?;
/// assert_eq!(report.conjectures[0].claim, "P == (abs(x - y) <= 1)");
/// assert_eq!(report.conjectures[0].basis, sprague::Basis::Proved);
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn guess(game: &AnyGame, settings: &GuessSettings, options: &Options) -> Result<GuessReport> {
    let space = Space::new(game, &Bounds { heaps: settings.heaps, ..Bounds::default() });
    let game = &space.map_or_else(|_| game.clone(), |space| with_tables(game, space.axes.len()));
    let evidence = gather(game, settings, 1.0, &from_the_rules(options))?;
    refit::refit(fit(game, settings, evidence, options)?, settings, |larger| {
        fit(game, settings, gather(game, larger, 1.0, &for_a_refit(options))?, options)
    })
}

/// The options under which no theorem gives away the answer.
fn from_the_rules(options: &Options) -> Options {
    let methods =
        if options.methods == Methods::Plain { Methods::Plain } else { Methods::NoShortcuts };
    Options { methods, conjectures: false, checkpoint: None, certificate: None, ..options.clone() }
}

/// The options for a table that the user did not ask for.
fn for_a_refit(options: &Options) -> Options {
    Options { budget: options.budget.capped(Limit::GUESS_TABLE), ..from_the_rules(options) }
}

fn fit(
    game: &AnyGame,
    settings: &GuessSettings,
    evidence: Evidence,
    given: &Options,
) -> Result<GuessReport> {
    let options = &from_the_rules(given);
    let rounds = rounds(&evidence);
    if rounds.is_empty() {
        let too_few = too_few(evidence.whole(), settings, options);
        return Err(evidence.table.stopped.unwrap_or(too_few));
    }
    let mut guesser = Guesser { game, settings, options, evidence, found: Vec::new() };
    let (_, stopped) = keep_limit(guesser.check_scale().and_then(|()| guesser.run(&rounds)))?;
    let Guesser { evidence, mut found, .. } = guesser;
    let refuted = settle_guesses(game, (&evidence.names(), settings.from), &mut found, given);
    Ok(GuessReport {
        heading: Heading::of_game(game, options),
        coordinates: evidence.names(),
        conjectures: found.into_iter().sorted_by_key(complexity).collect(),
        refuted,
        computed: evidence.whole(),
        stopped: stopped.or(evidence.table.stopped),
    })
}

/// The name of another game is short, but says less than any formula.
fn complexity(conjecture: &Conjecture) -> (bool, usize) {
    (conjecture.method == DISGUISE, Formula::atom(&conjecture.claim).cost())
}

fn rounds(evidence: &Evidence) -> Vec<Extent> {
    let corners = ROUNDS.iter().filter_map(|&most| evidence.corner(most));
    corners.filter(|corner| corner.positions >= FEWEST_FITTED).dedup().collect()
}

/// The table that was asked for, or else one that takes this share of the usual work.
fn gather(
    game: &AnyGame,
    settings: &GuessSettings,
    share: f64,
    options: &Options,
) -> Result<Evidence> {
    let GuessSettings { from, to, heaps, .. } = *settings;
    if to.unwrap_or(0).max(from) > LARGEST_COORDINATE {
        return Err(Error::too_large("the range goes beyond 2^26, the limit for guessing")
            .with_help(or_check(Remedy::from("lower ") + Setting::From + " and " + Setting::To)));
    }
    let corner = Bounds { from: from.into(), heaps, ..Bounds::up_to(from) };
    let Some(to) = to else {
        return Ok(Evidence::new(reach::largest_table(game, &corner, share, options)?));
    };
    let axes = reach::compute(game, &corner, options)?.coordinates().len();
    if (to.saturating_sub(from) + 1).saturating_pow(axes as u32) > MAX_POSITIONS {
        return Err(Error::too_large("the range has over 2^28 positions, the limit for guessing")
            .with_help(or_check(Remedy::from("lower ") + Setting::To)));
    }
    Ok(Evidence::new(reach::compute(game, &Bounds { to: to.into(), ..corner }, options)?))
}

fn or_check(remedy: Remedy) -> Remedy {
    remedy.or(Remedy::from("test a formula further with ") + Setting::Question("check"))
}

fn go_further() -> Remedy {
    Remedy::from("go further with ") + Setting::To
}

fn too_few(whole: Extent, settings: &GuessSettings, options: &Options) -> Error {
    let message = format!(
        "the range up to {} has too few positions ({}) to fit a formula and check it on ten times \
         as many",
        whole.to, whole.positions
    );
    let error =
        if settings.to.is_some() { Error::input(message) } else { Error::too_large(message) };
    options.budget.check().err().unwrap_or(error.with_help(go_further()))
}

#[cfg(test)]
mod tests;
