//! Finds the misère quotient of a game or of a position's followers, and writes its certificate.

use std::path::{Path, PathBuf};

use sprague_core::Meter;
use sprague_core::code::Code;
use sprague_core::files::{write_file, write_partial};
use sprague_core::value::Period;
use sprague_engines::misere::{Family, Heaps, Monoid, Quotient, code_of};
use sprague_rules::boards::Member;
use sprague_verify::quotient::{Certificate, Digits, FORMAT, Node, Repeat, Rules, VERSION};

use super::quotient_report::Growth;
use super::{QuotientReport, coordinates, each_of_size, insert_sum, misere_play};
use crate::questions::Heading;
use crate::questions::heading::keep_limit;
use crate::{AnyGame, Budget, Error, Methods, Options, Remedy, Result, Setting, Sum};

/// How far to look for a quotient.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct QuotientSettings {
    /// The last heap, or the largest coordinate. Without one, the search ends at a proved period.
    pub to: Option<u64>,
    /// The steps allowed, in place of the default limit.
    pub max_steps: Option<u64>,
    /// Only quotients in which the powers of each element end with a period that divides this can
    /// be found. It is even, and at most 64.
    pub counter_period: u32,
}

impl Default for QuotientSettings {
    fn default() -> Self {
        Self { to: None, max_steps: None, counter_period: 2 }
    }
}

/// The misère quotient of a game, whole or to a heap.
///
/// A limit gives the last partial quotient that was verified, and is recorded in
/// [`QuotientReport::stopped`]. It never shows that the quotient is infinite.
pub fn quotient(
    game: &AnyGame,
    settings: &QuotientSettings,
    options: &Options,
) -> Result<QuotientReport> {
    let mut search = QuotientSearch::new(settings, options)?;
    let last = settings.to.unwrap_or(u64::MAX);
    let searched = match code_of(game) {
        Some(code) if options.methods == Methods::Best => search.until_periodic(code, last),
        _ => search.by_size(game, last),
    };
    let mut report =
        search.finish(searched, Heading::of_game(game, &misere_play()), Some(game), options)?;
    if let Some(last) = settings.to {
        report.repeat_to(last);
    }
    Ok(report)
}

/// The misère quotient of all sums of a position's parts and their followers, with limits as in
/// [`quotient`].
pub fn quotient_of_position(
    sum: &Sum,
    settings: &QuotientSettings,
    options: &Options,
) -> Result<QuotientReport> {
    if settings.to.is_some() {
        return Err(Error::input("give either a position or a last heap, and not both")
            .with_help(Remedy::from("leave out ") + Setting::To));
    }
    let mut search = QuotientSearch::new(settings, options)?;
    let searched = insert_sum(&mut search.heaps, sum, &mut search.meter);
    let searched = searched.and_then(|_| search.catch_up());
    let heading = Heading::of_position(sum, crate::Convention::Misere, &options.budget)?;
    search.finish(searched, heading, sum.game.as_ref(), options)
}

struct QuotientSearch {
    heaps: Heaps,
    quotient: Quotient,
    meter: Meter,
    /// Each heap at which the order changed, with the order and the size of the P-portion.
    growth: Vec<(usize, usize, usize)>,
    period: Option<Period>,
    /// The game whose positions a family names.
    base: Option<AnyGame>,
}

fn note_growth(growth: &mut Vec<(usize, usize, usize)>, monoid: &Monoid) {
    if growth.last().map_or(1, |&(_, order, _)| order) != monoid.order() {
        growth.push((monoid.heaps() - 1, monoid.order(), monoid.p_portion().count()));
    }
}

impl QuotientSearch {
    fn new(settings: &QuotientSettings, options: &Options) -> Result<Self> {
        let period = settings.counter_period;
        if !(2..=64).contains(&period) || !period.is_multiple_of(2) {
            let message =
                format!("the counter period is an even number from 2 to 64, not {period}");
            let help = Remedy::from("change ") + Setting::Field("counter_period");
            return Err(Error::input(message).with_help(help));
        }
        if let Some(path) = &options.certificate {
            sprague_verify::check_place(path, None)?;
        }
        let meter = match settings.max_steps {
            Some(steps) => Meter::new(&options.budget.capped(sprague_core::Limit::given(steps))),
            None => super::meter(options),
        };
        let (heaps, quotient) = (Heaps::default(), Quotient::new(period));
        Ok(Self { heaps, quotient, meter, growth: Vec::new(), period: None, base: None })
    }

    fn until_periodic(&mut self, code: &Code, last: u64) -> Result<()> {
        let goal = (self.heaps.family(code), usize::try_from(last).unwrap_or(usize::MAX));
        let note = |monoid: &Monoid| note_growth(&mut self.growth, monoid);
        self.period = self.quotient.extend_family(&mut self.heaps, goal, &mut self.meter, note)?;
        Ok(())
    }

    fn by_size(&mut self, game: &AnyGame, last: u64) -> Result<()> {
        coordinates(game)?;
        (0..=last).try_for_each(|size| {
            self.meter.spend(1000)?;
            self.meter.budget().report("heaps", size, None, "");
            each_of_size(game, size, |part| {
                // A large member of a family takes far longer to build than its steps say.
                self.meter.budget().check()?;
                // It is a position of the same game as its followers.
                let member = part.position::<Member>().map(|member| &member.part);
                self.base = member.map(|member| member.game().clone());
                self.heaps.insert(member.unwrap_or(&part), &mut self.meter)?;
                self.catch_up()
            })
        })
    }

    fn catch_up(&mut self) -> Result<()> {
        for heap in self.quotient.monoid().heaps()..self.heaps.len() {
            self.quotient.extend(&self.heaps, heap, &mut self.meter)?;
            note_growth(&mut self.growth, self.quotient.monoid());
        }
        Ok(())
    }

    fn finish(
        self,
        searched: Result<()>,
        heading: Heading,
        game: Option<&AnyGame>,
        options: &Options,
    ) -> Result<QuotientReport> {
        let (monoid, mut stopped) = (self.quotient.monoid(), keep_limit(searched)?.1);
        if monoid.heaps() == 0 {
            return Err(stopped.unwrap_or_else(|| Error::input("the range holds no position")));
        }
        let mut names = self.heaps.names(self.base.as_ref().or(game));
        names.truncate(monoid.heaps());
        if let Some(path) = &options.certificate
            && let Some(beside) =
                self.write_certificate(path, stopped.is_some(), &names, &options.budget)?
        {
            let place = format!("the certificate of the part is in {}", beside.display());
            stopped = stopped.map(|limit| limit.context(place));
        }
        let stage = |&(heap, order, p_portion_size): &(usize, usize, usize)| Growth {
            heap: names[heap].clone(),
            order,
            p_portion_size,
        };
        let growth = self.growth.iter().map(stage).collect();
        QuotientReport::new(heading, monoid, names, growth, self.period, stopped, &options.budget)
    }

    /// The proof of what was verified is written even when the time for the search is up. It then
    /// replaces no file, and the answer is where it went instead.
    fn write_certificate(
        &self,
        path: &Path,
        is_partial: bool,
        names: &[String],
        budget: &Budget,
    ) -> Result<Option<PathBuf>> {
        let monoid = self.quotient.monoid();
        let mut meter = Meter::new(&Budget::default().with_memory(budget.memory()));
        meter.hold(4 * monoid.order() * monoid.order(), "the table in the certificate")?;
        let repeat =
            |period: Period| Repeat { start: period.start as u32, length: period.length as u32 };
        let certificate = Certificate {
            format: FORMAT.to_owned(),
            version: VERSION,
            rules: match self.heaps.only_family() {
                Some(family) => self.digits(family),
                None => self.positions(names, &mut meter)?,
            },
            period: self.period.map(repeat),
            pretending: (0..monoid.heaps()).map(|heap| monoid.value(heap)).collect(),
            p_portion: monoid.p_portion().collect(),
            table: monoid.elements().map(|element| monoid.row(element, monoid.order())).collect(),
        };
        let write = |out: &mut dyn std::io::Write| {
            serde_json::to_writer(&mut *out, &certificate)?;
            writeln!(out)
        };
        if is_partial { write_partial(path, write) } else { write_file(path, write).map(|()| None) }
    }

    fn digits(&self, family: Family) -> Rules {
        let code = self.heaps.code(family);
        Rules::Code(Digits {
            digits: (0..=code.last_place()).map(|amount| code.digit(amount).0).collect(),
            recurring: code.cycle().iter().map(|digit| digit.0).collect(),
            unequal: code.splits_unequally(),
        })
    }

    fn positions(&self, names: &[String], meter: &mut Meter) -> Result<Rules> {
        let node = |(heap, name): (usize, &String)| {
            let mut options = Vec::new();
            self.heaps.each_option(heap, meter, |option, meter| {
                options.push(option.to_vec());
                meter.hold(64, "the moves in the certificate")
            })?;
            Ok(Node { name: name.clone(), options })
        };
        names.iter().enumerate().map(node).collect::<Result<_>>().map(Rules::Positions)
    }
}
