//! The rules of a game on so many numbers, as the prover reads them, with the tables to learn from.

use sprague_core::game::{Answer, Oracle, RuleSource, Solver, TableSpeed};
use sprague_core::table::{Mode, Region, Sheet};
use sprague_engines::table::rule_game;
use sprague_prove::{Automaton, Claim, Model, Sample, Sought, System, learn};
use sprague_rules::language::RuleGame;
use sprague_rules::language::flatten::width;

use super::{Theory, VALUES, sums, widened};
use crate::catalogue::stated::{Stated, code_text};
use crate::planner::Planner;
use crate::planner::tables::fill;
use crate::{
    AnyGame, Budget, Convention, Error, ErrorKind, Game, Limit, Meter, Methods, Notation, Options,
    Result, Shape,
};

/// No proof succeeds with more numbers than this.
const MAX_NUMBERS: usize = 16;

pub(super) struct Statement {
    /// The game itself, if its own engines may fill the tables.
    game: Option<AnyGame>,
    pub model: Model,
    /// The length of each list of heaps.
    pub heaps: usize,
}

/// The rules of a game for positions of so many numbers.
pub(super) fn rules_of(game: &AnyGame, numbers: usize) -> Result<RuleGame> {
    Notation::load(&source_of(game, numbers)?)
}

pub(super) fn source_of(game: &AnyGame, numbers: usize) -> Result<RuleSource> {
    if let Some(source) = game.rule_source() {
        return Ok(source.clone());
    }
    if !(1..=MAX_NUMBERS).contains(&numbers) {
        return Err(Error::too_large(format!("a proof is limited to {MAX_NUMBERS} numbers")));
    }
    let text = game.code().map_or_else(|| game.rule_text(numbers), code_text).ok_or_else(|| {
        Error::too_large(format!(
            "the moves of {} are not stated in the rule language",
            game.name()
        ))
        .with_help("write them in a rule file")
    })?;
    Ok(catalogue_source(text))
}

pub(super) fn written(text: String) -> Result<RuleGame> {
    Notation::load(&catalogue_source(text))
}

fn catalogue_source(text: String) -> RuleSource {
    let (origin, game) = ("the catalogue".to_owned(), "g".to_owned());
    RuleSource { origin, text, game, parameters: Vec::new() }
}

pub(super) fn read_claim(model: &Model, text: &str, meter: &mut Meter) -> Result<Claim> {
    model.claim(text, &further_names(model), meter)
}

/// In a claim the numbers also have their usual names, unless the rules use those.
pub(super) fn further_names(model: &Model) -> Vec<String> {
    let usual = Stated::on(model.given()).heaps;
    let is_free = usual.len() <= 3 && usual.iter().all(|name| !model.names().contains(name));
    if is_free { usual } else { Vec::new() }
}

/// Rules or a claim that the prover cannot read are no bad input, but beyond its reach.
pub(super) fn beyond_reach(error: Error) -> Error {
    if error.kind() != ErrorKind::Input {
        return error;
    }
    let mut limit = Error::too_large(error.message());
    if let Some(place) = error.place() {
        limit = limit.at(&place.origin, &place.text, place.span.clone());
    }
    error.remedy().cloned().into_iter().fold(limit, Error::with_help)
}

impl Statement {
    pub fn of_game(game: &AnyGame, numbers: usize, meter: &mut Meter) -> Result<Self> {
        let rules = rules_of(game, numbers)?;
        let others = rules.main().given().len() - 1;
        let heaps =
            if rules.shape() == Shape::AnyLength { numbers.saturating_sub(others) } else { 1 };
        let model = Model::new(&rules, heaps, meter).map_err(beyond_reach)?;
        Ok(Self { game: game.code().is_none().then(|| game.clone()), model, heaps })
    }

    pub fn of_rules(rules: &RuleGame, meter: &mut Meter) -> Result<Self> {
        Ok(Self { game: None, model: Model::new(rules, 1, meter).map_err(beyond_reach)?, heaps: 1 })
    }

    /// Learns and proves what is sought. Where moves leave sums, that takes the values.
    pub fn learn(
        &self,
        sought: Sought,
        systems: &[System],
        limit: Limit,
        meter: &mut Meter,
    ) -> Result<Theory> {
        let sought = match sought {
            _ if !self.model.has_sums() => sought,
            Sought::Losing(Convention::Misere) | Sought::Values(Convention::Misere) => {
                return Err(Error::too_large("in misère play no move of a proof may leave a sum"));
            }
            _ => VALUES,
        };
        let games = self.tabled()?;
        let mut tables = |side: u64, budget: &Budget| self.sample(&games, sought, side, budget);
        let found = learn(&self.model, systems, sought, limit, &mut tables, meter);
        let (prover, proof) = found.map_err(beyond_reach)?;
        Ok(Theory { prover, solution: proof.solution, heap: None })
    }

    /// The theory of one heap, and the values of its starting positions, in a system in which they
    /// can be added. Large ones can only in base 2, though another may have found them first.
    pub fn learn_summand(
        &self,
        systems: &[System],
        limit: Limit,
        meter: &mut Meter,
    ) -> Result<(Theory, Automaton)> {
        let (theory, binary) = (self.learn(VALUES, systems, limit, meter)?, System::Base(2));
        let values = self.on_starts(&theory, theory.solution.automaton(), meter)?;
        match sums::nim_sums(&values, meter) {
            Err(_) if *values.system() != binary && systems.contains(&binary) => {
                self.learn_summand(&[binary], limit, meter)
            }
            added => added.map(|_| (theory, values)),
        }
    }

    /// For each game of the rules, one whose positions give every coordinate, and how many those are.
    fn tabled(&self) -> Result<Vec<(AnyGame, usize)>> {
        let (rules, model) = (self.model.rules(), &self.model);
        if model.width() == model.given() {
            return Ok(vec![(rule_game(rules.clone()), model.width())]);
        }
        let count = if model.tag().is_some() { rules.program().games.len() } else { 1 };
        let whole = |index| {
            let flat = rules.on_all_coordinates(index, self.heaps)?;
            let axes = width(flat.main(), self.heaps)?;
            Some((rule_game(flat), axes))
        };
        let games = (0..count).map(whole).collect::<Option<_>>();
        games.ok_or_else(|| Error::too_large("these rules have no table to learn from"))
    }

    fn sample(
        &self,
        games: &[(AnyGame, usize)],
        sought: Sought,
        side: u64,
        budget: &Budget,
    ) -> Result<Sample> {
        let mode = match sought {
            Sought::Losing(convention) => Mode::outcomes(convention),
            Sought::Values(convention) => Mode { convention, outcomes_only: false },
        };
        let (convention, methods, budget) = (mode.convention, Methods::NoShortcuts, budget.clone());
        let options = Options { convention, methods, budget, ..Options::default() };
        let (mut planner, width) = (Planner::new(&options), self.model.width());
        let mut member = vec![0; width + usize::from(sought.is_values())];
        let mut sides = vec![side; width];
        if let Some(track) = self.model.tag() {
            sides[track] = games.len() as u64;
        }
        let mut sample = match sought {
            Sought::Losing(_) => Sample::in_box(&sides, &options.budget)?,
            Sought::Values(_) => Sample::new(member.len()),
        };
        for (tag, (game, axes)) in (0..).zip(games).filter(|(_, (_, axes))| *axes <= width) {
            let region = Region::up_to(&vec![side - 1; *axes]);
            let own = self.game.as_ref().filter(|_| width == self.model.given());
            let own = own.map(|own| planner.whole_table(own, &region, mode)).transpose()?.flatten();
            let sheet = own.map_or_else(|| fill(game, &region, mode, &mut planner), Ok)?.answer;
            member.fill(0);
            if let Some(track) = self.model.tag() {
                member[track] = tag;
            }
            gather(&sheet, &region, sought, &mut member, &mut sample, &options.budget)?;
        }
        Ok(sample)
    }

    /// A set of positions, or their values, on the numbers that a starting position gives.
    pub fn on_starts(
        &self,
        theory: &Theory,
        set: &Automaton,
        meter: &mut Meter,
    ) -> Result<Automaton> {
        let mut set = widened(theory.prover.starts(), set.tracks(), meter)?.and(set, meter)?;
        for track in (self.model.given()..self.model.width()).rev() {
            set = set.exists(track, meter)?;
        }
        Ok(set)
    }
}

/// The game, with the tables of its rule text if it is written in Rust and has no quick ones.
pub(crate) fn with_tables(game: &AnyGame, axes: usize) -> AnyGame {
    let lacks = game.rule_source().is_none()
        && game.code().is_none()
        && game.table_speed(axes).is_none()
        && (game.shape() != Shape::Heap || axes == 1);
    let Some(rules) = lacks.then(|| rules_of(game, axes).ok()).flatten() else {
        return game.clone();
    };
    let rules = rule_game(rules);
    game.clone().with_engine::<AnyGame, _>(move || StatedTables(rules.clone(), axes))
}

/// Fills tables with so many axes from the rule text of a game that is written in Rust.
struct StatedTables(AnyGame, usize);

impl Solver<AnyGame> for StatedTables {
    fn table(
        &mut self,
        _: &AnyGame,
        region: &Region,
        mode: Mode,
        oracle: &mut dyn Oracle,
    ) -> Answer<Sheet> {
        if region.high.len() != self.1 {
            return Ok(None);
        }
        Planner::new(oracle.options()).whole_table(&self.0, region, mode)
    }

    fn table_speed(&self, axes: usize) -> Option<TableSpeed> {
        self.0.table_speed(axes).filter(|_| axes == self.1)
    }
}

/// Adds the losing positions of a table, or all with their values. `member` starts at the origin.
fn gather(
    sheet: &Sheet,
    region: &Region,
    sought: Sought,
    member: &mut [u64],
    sample: &mut Sample,
    budget: &Budget,
) -> Result<()> {
    let (last, mut meter) = (region.high.len() - 1, Meter::new(budget));
    loop {
        meter.spend(10 + region.high[last] as usize / 2)?;
        member[last] = 0;
        let first = sheet.index(&member[..=last]).expect("the sheet covers the region");
        for end in 0..=region.high[last] {
            match sheet.small(first + end as usize) {
                Some(value) if sought.is_values() => member[member.len() - 1] = value.into(),
                Some(0) => {}
                _ => continue,
            }
            member[last] = end;
            meter.spend(4)?;
            sample.push(member, budget)?;
        }
        if !region.advance(&mut member[..last]) {
            return Ok(());
        }
    }
}
