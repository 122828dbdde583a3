//! Proposes formulas for a game from its computed values alone.
//!
//! One table is computed, with no theorem. The searches see only a corner of it, and a formula is
//! reported only after `check` has read it and found it true on the whole table.

mod disguise;
mod evidence;
mod reach;
mod report;
mod search;

use itertools::Itertools;
use sprague_core::text::shorten;
use sprague_core::value::Period;

use crate::questions::Heading;
use crate::questions::heading::keep_limit;
use crate::questions::ranges::{Bounds, check_table};
use crate::questions::scale::largest_named;
use crate::{AnyGame, Basis, Convention, Error, Limit, Methods, Options, Remedy, Result, Setting};
use evidence::Evidence;
pub use report::{Conjecture, Extent, GuessReport, Subject};
use search::{Formula, Sample, periodic};

/// The most positions that the searches see in the first round, and in a second if that fails.
const ROUNDS: [u64; 2] = [2_200, 24_000];
const FEWEST_FITTED: u64 = 8;
/// The most positions that are compared with catalogue games.
const COMPARED: u64 = 250;
const LARGEST_COORDINATE: u64 = 1 << 26;
const MAX_POSITIONS: u64 = 1 << 28;
/// How many formulas of one search are tried, and how many of all searches are reported.
const TRIED: usize = 3;
const REPORTED: usize = 2;
const DISGUISE: &str = "a catalogue game in disguise";
/// About what the searches need: so many bytes, and so many more for each position.
const MEMORY: [u128; 2] = [96 << 20, 5_000];

/// The positions on which formulas are sought.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GuessSettings {
    /// The least value of every coordinate.
    pub from: u64,
    /// The greatest value on which formulas are checked. By default it is as far as about a second
    /// of work reaches.
    pub to: Option<u64>,
    /// How many numbers a position has, in a game that allows any number or in a sum of heaps.
    pub heaps: Option<usize>,
}

/// Proposes formulas for the losing positions and for the values of a game, simplest first.
///
/// ```
/// let game = sprague::game("game g(x, y): symmetric; move (x - i, y + 1) for i in 2..x")?;
/// let mut settings = sprague::GuessSettings::default();
/// settings.to = Some(60);
/// let report = sprague::guess(&game, &settings, &Default::default())?;
/// assert_eq!(report.conjectures[0].claim, "P == (abs(x - y) <= 1)");
/// assert_eq!(report.conjectures[0].basis, sprague::Basis::Conjectured);
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn guess(game: &AnyGame, settings: &GuessSettings, options: &Options) -> Result<GuessReport> {
    let methods =
        if options.methods == Methods::Plain { Methods::Plain } else { Methods::NoShortcuts };
    let options = &Options {
        methods,
        conjectures: false,
        checkpoint: None,
        certificate: None,
        ..options.clone()
    };
    let evidence = gather(game, settings, options)?;
    let rounds = ROUNDS.iter().filter_map(|&most| evidence.corner(most));
    let rounds = rounds.filter(|corner| corner.positions >= FEWEST_FITTED).dedup().collect_vec();
    if rounds.is_empty() {
        return Err(too_few(evidence.whole(), settings, options));
    }
    let mut guesser = Guesser { game, settings, options, evidence, found: Vec::new() };
    let (_, stopped) = keep_limit(guesser.check_scale().and_then(|()| guesser.run(&rounds)))?;
    let Guesser { evidence, found, .. } = guesser;
    Ok(GuessReport {
        heading: Heading::of_game(game, options),
        coordinates: evidence.names(),
        conjectures: found.into_iter().sorted_by_key(complexity).collect(),
        computed: evidence.whole(),
        stopped: stopped.or(evidence.table.stopped),
    })
}

/// The name of another game is short, but says less than any formula.
fn complexity(conjecture: &Conjecture) -> (bool, usize) {
    (conjecture.method == DISGUISE, Formula::atom(&conjecture.claim).size())
}

fn gather(game: &AnyGame, settings: &GuessSettings, options: &Options) -> Result<Evidence> {
    let GuessSettings { from, to, heaps } = *settings;
    if to.unwrap_or(0).max(from) > LARGEST_COORDINATE {
        return Err(Error::too_large("the range goes beyond 2^26, the limit for guessing")
            .with_help(or_check(Remedy::from("lower ") + Setting::From + " and " + Setting::To)));
    }
    let corner = Bounds { from: from.into(), heaps, ..Bounds::up_to(from) };
    let Some(to) = to else {
        return Ok(Evidence::new(reach::largest_table(game, &corner, options)?));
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

struct Guesser<'a> {
    game: &'a AnyGame,
    settings: &'a GuessSettings,
    options: &'a Options,
    evidence: Evidence,
    found: Vec<Conjecture>,
}

impl Guesser<'_> {
    /// The heaps below an amount that the rules name follow the formulas of another game.
    fn check_scale(&self) -> Result<()> {
        let (largest, last) = (largest_named(self.game), self.evidence.whole().to);
        if self.evidence.names().len() > 1 || largest <= last.into() {
            return Ok(());
        }
        let largest = shorten(largest);
        Err(Error::too_large(format!("heaps up to {last} cannot show rules that name {largest}"))
            .with_help(go_further()))
    }

    fn run(&mut self, rounds: &[Extent]) -> Result<()> {
        let has_values = !self.evidence.table.has_outcomes();
        let proved = self.proved_period()?;
        let mut values = None;
        for subject in [Subject::Values, Subject::Losing].into_iter().skip(usize::from(!has_values))
        {
            for &fitted in rounds {
                self.options.budget.report("positions", fitted.positions, None, "fitting formulas");
                let sample = self.evidence.sample(subject, fitted);
                if self.try_period(&sample, fitted, proved)?
                    || self.state_proved(subject, proved)?
                {
                    break;
                }
                if let Some(formula) = self.try_searches(&sample, fitted)? {
                    values = values.or((subject == Subject::Values).then_some((formula, fitted)));
                    break;
                }
            }
        }
        self.fall_back(values)?;
        if let Some(fitted) =
            self.evidence.corner(COMPARED).filter(|it| has_values && it.positions >= FEWEST_FITTED)
        {
            let sample = self.evidence.sample(Subject::Values, fitted);
            if let Some(formula) = disguise::search(self.game, &sample, self.options) {
                let claim = Subject::Values.claim(&formula);
                self.offer(&claim, Subject::Values, DISGUISE, fitted)?;
            }
        }
        self.options.budget.check()
    }

    /// The period that the periodicity theorem for take-and-break codes proves within the table.
    fn proved_period(&self) -> Result<Option<Period>> {
        let is_normal_heap =
            self.options.convention == Convention::Normal && self.evidence.names().len() == 1;
        if !is_normal_heap || self.game.code().is_none() || self.options.methods == Methods::Plain {
            return Ok(None);
        }
        let report = super::period(self.game, Some(self.evidence.whole().to), self.options)?;
        Ok(match (report.basis, report.preperiod, report.period, report.saltus) {
            (Basis::Proved, Some(start), Some(length), Some(saltus)) => {
                Some(Period { start, length, saltus })
            }
            _ => None,
        })
    }

    /// A period says all that there is to say, so it ends the search.
    fn try_period(
        &mut self,
        sample: &Sample,
        fitted: Extent,
        proved: Option<Period>,
    ) -> Result<bool> {
        let Some(seen) = periodic::period(sample) else { return Ok(false) };
        let holds =
            self.offer(&periodic::claim(sample, seen), sample.subject, "a period", fitted)?;
        // Two periodic sequences that agree for the sum of their periods agree for ever.
        let settles = |proved: Period| {
            seen.start.max(proved.start + proved.length) + proved.length + seen.length
                <= self.evidence.whole().to
        };
        if holds && proved.is_some_and(settles) {
            self.mark_proved();
        }
        Ok(holds)
    }

    /// A period that is proved needs no evidence, however short the range.
    fn state_proved(&mut self, subject: Subject, proved: Option<Period>) -> Result<bool> {
        let Some(period) = proved.filter(|it| subject == Subject::Values || it.saltus == 0) else {
            return Ok(false);
        };
        let (whole, start) = (self.evidence.whole(), period.start.max(self.settings.from));
        let claim =
            periodic::claim(&self.evidence.sample(subject, whole), Period { start, ..period });
        let holds = self.offer(&claim, subject, "a period", whole)?;
        if holds {
            self.mark_proved();
        }
        Ok(holds)
    }

    fn mark_proved(&mut self) {
        if let Some(last) = self.found.last_mut() {
            (last.basis, last.method) =
                (Basis::Proved, "a period, by the periodicity theorem".into());
        }
    }

    /// Keeps the simplest formulas that hold, at most one from a search, and returns the first.
    fn try_searches(&mut self, sample: &Sample, fitted: Extent) -> Result<Option<Formula>> {
        let bytes = MEMORY[0] + MEMORY[1] * u128::from(fitted.positions);
        self.options.budget.check_room(bytes, "the search for formulas")?;
        let findings = search::all(sample, &self.options.budget)?;
        let candidates = findings.into_iter().flat_map(|(method, formulas)| {
            let simplest = formulas.into_iter().unique().sorted_by_key(Formula::size).take(TRIED);
            simplest.map(move |formula| (method, formula))
        });
        let candidates = candidates.sorted_by_key(|(_, formula)| formula.size());
        let mut kept = Vec::<Formula>::new();
        let mut methods = Vec::<&str>::new();
        for (method, formula) in candidates {
            let is_long = kept.first().is_some_and(|simplest| formula.size() > 2 * simplest.size());
            let is_wanted = kept.len() < REPORTED && !is_long && !methods.contains(&method);
            if kept.contains(&formula) {
                methods.push(method);
            } else if is_wanted
                && self.offer(&sample.subject.claim(&formula), sample.subject, method, fitted)?
            {
                methods.push(method);
                kept.push(formula);
            }
        }
        Ok(kept.into_iter().next())
    }

    /// Where the searches found no losing positions: the zeros of a formula for the values.
    fn fall_back(&mut self, values: Option<(Formula, Extent)>) -> Result<()> {
        let lacks = |found: &[Conjecture], subject| found.iter().all(|it| it.about != subject);
        let is_explicit = |(formula, _): &(Formula, _)| !formula.to_string().contains("grundy(");
        if let Some((formula, fitted)) =
            values.filter(is_explicit).filter(|_| lacks(&self.found, Subject::Losing))
        {
            let claim = Subject::Losing.claim(&formula.with("==", 0));
            self.offer(&claim, Subject::Losing, "the zeros of the values", fitted)?;
        }
        Ok(())
    }

    /// Keeps a claim if it holds on the whole table. One that has no value somewhere does not.
    fn offer(
        &mut self,
        claim: &Formula,
        about: Subject,
        method: &str,
        fitted: Extent,
    ) -> Result<bool> {
        let claim = claim.to_string();
        let mut options = self.options.clone();
        // A claim that is slow to check is dropped, unless the range is the user's own.
        if self.settings.to.is_none() {
            options.budget = options.budget.capped(Limit::GUESS_CHECK);
        }
        let checked = check_table(&self.evidence.table, &claim, &options);
        let holds = checked.is_ok_and(|report| report.holds == Some(true));
        if holds {
            let basis = Basis::Conjectured;
            let method = method.to_owned();
            let checked = self.evidence.whole();
            self.found.push(Conjecture { claim, about, basis, method, fitted, checked });
        }
        self.options.budget.check().map(|()| holds)
    }
}

#[cfg(test)]
mod tests;
