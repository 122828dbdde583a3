//! Chooses among the engines for a game whose rules are in the rule language.

use std::sync::{Arc, OnceLock};

use dashu_base::BitTest;
use dashu_int::IBig;
use hashbrown::HashMap;
use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver, TableSpeed, cycle};
use sprague_core::table::cell::{Cell, FIRST_VALUE, ILLEGAL, LOONY, Mode};
use sprague_core::table::grid::{Grid, Region};
use sprague_core::table::sheet::Sheet;
use sprague_core::text::shorten;
use sprague_core::value::Known;
use sprague_core::{
    AnyGame, Budget, Convention, Error, ErrorKind, Game, Limit, Moves, Outcome, Part, Remedy,
    Result, Setting, Value,
};
use sprague_rules::language;
use sprague_rules::language::flatten::{flatten_with_calls, width};
use sprague_rules::language::ir::{Expr, Kind, Program};
use sprague_rules::language::{Datum, Position, RuleGame, Target, recognise};

use super::collections::Collections;
use super::dense::{Coordinates, Dense, coordinates};
use super::growth::{Growth, total};
use super::no_answer::{NoAnswer, mode_for_rules};
use super::progress::Filling;
use super::sparse::Sparse;
use super::{collections, dense, lines, sieve, subtraction};
use crate::pages::whole_grid;

/// The sparse walk looks at this many options before anything is compiled; a few milliseconds.
const FIRST_OPTIONS: u64 = 20_000;
/// And at this many before it gives way to a large table, or gives up on a huge position.
const MAX_OPTIONS: u64 = 1_500_000;
const STEPS_PER_START: usize = 128;
/// So many coordinates have at least 24 orders.
const MANY_AXES: usize = 4;

/// The rules that give a game's moves, through its numbers.
#[derive(Clone)]
pub struct Rules {
    text: Arc<str>,
    /// Catalogue rules are read only when an engine needs them.
    loaded: Arc<OnceLock<RuleGame>>,
}

impl Rules {
    pub(super) fn loaded(rules: RuleGame) -> Self {
        Self { text: "".into(), loaded: Arc::new(rules.into()) }
    }

    pub(super) fn written(text: &str) -> Self {
        Self { text: text.into(), loaded: Arc::default() }
    }

    pub fn get(&self) -> Result<&RuleGame> {
        if let Some(rules) = self.loaded.get() {
            return Ok(rules);
        }
        let alone = |name: &str| Err(Error::input(format!("`{name}` is not defined")));
        let rules = language::load("the catalogue", &self.text, &[], &alone)?;
        Ok(self.loaded.get_or_init(|| rules))
    }

    pub(super) fn target(&self, part: &Part) -> Result<Option<Target>> {
        let position = match (part.position::<Position>(), part.numbers()) {
            (Some(position), _) => position.clone(),
            (None, Some(numbers)) => self.get()?.position(&numbers)?,
            (None, None) => return Ok(None),
        };
        Ok(if let Position::Own(state) = position {
            Some((state.game, state.values))
        } else {
            None
        })
    }

    /// Whether an engine for lines or for a subtraction set suits positions of so many numbers.
    fn has_fast_engine(&self, axes: usize) -> bool {
        let Ok(rules) = self.get() else { return false };
        let flat =
            heaps(rules, axes).and_then(|heaps| language::flatten::flatten(rules.program(), heaps));
        let subtracts = |flat: &Program| recognise::amounts(flat, 0, &Budget::current()).is_some();
        flat.is_some_and(|flat| recognise::rays(&flat).is_some() || subtracts(&flat))
    }

    fn tabulate(
        &self,
        region: &Region,
        mode: Mode,
        oracle: &mut dyn Oracle,
    ) -> Result<Known<Sheet>, NoAnswer> {
        let rules = self.get()?;
        let mode = mode_for_rules(mode, rules.program()).ok_or(NoAnswer::Unsuited)?;
        let heaps = heaps(rules, region.low.len()).ok_or(NoAnswer::Unsuited)?;
        let mut table = Dense::new(rules, mode, heaps).ok_or(NoAnswer::Unsuited)?;
        let size = region.high.iter().map(|&high| IBig::from(high)).sum();
        table.max_coordinate = Growth::new(rules, heaps, oracle.budget()).max_coordinate(size);
        let whole = Region::up_to(&region.high);
        if !rules.main().defaults.is_empty() {
            return starts(rules, table, region, heaps, oracle)
                .map(|known| known.map(|grid| Sheet::new(grid, &region.low)));
        }
        let mut filling = Filling::requested(oracle.budget(), whole.count());
        if let Some(grid) = special(&mut table, &region.high, mode, &mut filling)? {
            return Ok(grid.map(|grid| Sheet::new(grid, &whole.low)));
        }
        table.sweep(0, region, &mut Filling::requested(oracle.budget(), region.count()), oracle)?;
        Ok(table.known(()).map(|()| Sheet::new(table.into_grid(), &whole.low)))
    }
}

/// The length of the list of heaps in a position of so many numbers.
fn heaps(rules: &RuleGame, numbers: usize) -> Option<usize> {
    let given = rules.main().given();
    (numbers + 1)
        .checked_sub(given.len())
        .filter(|_| given.iter().all(|(_, kind)| matches!(kind, Kind::Number | Kind::Heaps)))
}

/// The cells of a region of starting positions, whose further coordinates have their defaults.
fn starts(
    rules: &RuleGame,
    mut table: Dense,
    region: &Region,
    heaps: usize,
    oracle: &mut dyn Oracle,
) -> Result<Known<Grid>, NoAnswer> {
    let budget = oracle.budget().clone();
    let mut grid = whole_grid(&region.extents(), &budget)?;
    let mut filling = Filling::requested(&budget, region.count());
    region.each(|at| {
        let start = rules.start(0, dense::values(rules.main().given(), at, heaps), 0)?;
        let Position::Own(state) = start else { return Err(NoAnswer::Unsuited) };
        let cell = table.settle(
            0,
            &coordinates(&state.values, heaps).ok_or(NoAnswer::Unsuited)?,
            &mut filling,
            oracle,
        )?;
        grid.set(filling.done as usize, cell, &budget)?;
        filling.done += 1;
        Ok(filling.spend(STEPS_PER_START)?)
    })?;
    Ok(table.known(grid))
}

/// The box up to `high` by the engine for lines, for a subtraction set or for linear moves, if
/// one applies.
fn special(
    table: &mut Dense,
    high: &[u64],
    mode: Mode,
    filling: &mut Filling,
) -> Result<Option<Known<Grid>>> {
    let Some(flat) = table.flat() else { return Ok(None) };
    let budget = filling.budget().clone();
    budget.check_memory(Region::up_to(high).count(), "the table")?;
    // Single moves alone are quicker compiled.
    let rays = recognise::rays(flat)
        .filter(|rays| rays.iter().any(|ray| ray.step.iter().any(|&step| step > 0)));
    if rays.as_ref().is_some_and(|rays| is_mostly_images(flat, rays, high))
        && table.compiles(&budget)
    {
        return Ok(None);
    }
    match rays.map(|rays| lines::fill(&rays, high, mode, filling)) {
        Some(Ok(grid)) => return Ok(Some(Known::computed(grid, lines::METHOD))),
        Some(Err(NoAnswer::Failed(error))) => return Err(error),
        _ => {}
    }
    let Some(flat) = table.flat() else { return Ok(None) };
    if let Some(amounts) = recognise::amounts(flat, high[0], &budget) {
        let grid = subtraction::fill(&amounts, high[0], mode, filling)?;
        return Ok(Some(Known::computed(grid, subtraction::METHOD)));
    }
    let moves = mode.outcomes_only.then(|| recognise::linear_moves(flat, high)).flatten();
    match moves.map(|moves| sieve::fill(&moves, high, mode, filling)) {
        Some(Ok(grid)) => Ok(Some(Known::computed(grid, sieve::METHOD))),
        Some(Err(NoAnswer::Failed(error))) => Err(error),
        _ => Ok(None),
    }
}

/// Whether compiled rules would copy nearly every cell from a reordered one. Lines are short in
/// many coordinates, so that beats walking them.
fn is_mostly_images(flat: &Program, rays: &[recognise::Ray], high: &[u64]) -> bool {
    high.len() >= MANY_AXES
        && high.iter().all(|&side| side == high[0])
        && rays.iter().flat_map(|ray| &ray.offset).all(|&change| change <= 0)
        && recognise::takes_any_order(flat, 0)
}

/// The engines for one mode and one length of the lists of heaps.
struct Engines {
    mode: Mode,
    heaps: usize,
    sparse: Sparse,
    dense: Option<Dense>,
    /// The last table from a special engine, and the greatest position in it.
    special: Option<(Known<Grid>, Vec<u64>)>,
    growth: Growth,
    is_endless: bool,
    is_flat: OnceLock<bool>,
}

impl Engines {
    fn cell(
        &mut self,
        rules: &RuleGame,
        target: &Target,
        part: &Part,
        (collections, asked): (&mut Collections, Mode),
        oracle: &mut dyn Oracle,
    ) -> Result<Known<Cell>, NoAnswer> {
        let at = width(&rules.program().games[target.0], self.heaps)
            .and_then(|_| coordinates(&target.1, self.heaps));
        if let Some(known) = at.as_ref().and_then(|at| self.stored(target.0, at)) {
            return Ok(known);
        }

        // A table would be interpreted, as when a list changes its length.
        let is_packed_first = !*self
            .is_flat
            .get_or_init(|| flatten_with_calls(rules.program(), self.heaps).is_some());
        if is_packed_first
            && let Some(known) = self.packed(rules, target, (collections, asked), oracle)?
        {
            return Ok(known);
        }
        let cells = at.as_ref().map_or(u128::MAX, |at| Region::up_to(at).count());
        if let Some(at) = at.filter(|_| cells <= oracle.budget().memory().into()) {
            let options = (cells / 64).clamp(FIRST_OPTIONS.into(), MAX_OPTIONS.into()) as u64;
            match self.sparse.cell(target, &self.growth, options, oracle) {
                Err(NoAnswer::Unsuited) => {}
                Err(NoAnswer::Failed(error)) if error.kind() == ErrorKind::Memory => {}
                // Only the walk's own limit was reached.
                Err(NoAnswer::Failed(error))
                    if error.kind() == ErrorKind::Time && oracle.budget().check().is_ok() => {}
                walked => return walked,
            }
            let max_coordinate = self.growth.max_coordinate(total(&target.1));
            match self.tabulated(rules, target.0, &at, max_coordinate, oracle) {
                Err(NoAnswer::Unsuited) => {}
                Err(NoAnswer::Failed(error)) if error.kind() == ErrorKind::Memory => {
                    self.dense = None
                }
                found => return found,
            }
        }
        if !is_packed_first
            && let Some(known) = self.packed(rules, target, (collections, asked), oracle)?
        {
            return Ok(known);
        }
        let is_huge = total(&target.1).bit_len() > 28 && !oracle.budget().is_lifted();
        let options = if is_huge { self.sparse.options() + MAX_OPTIONS } else { u64::MAX };
        match self.sparse.cell(target, &self.growth, options, oracle) {
            Err(NoAnswer::Unsuited) if self.sparse.options() > options => {
                let message = format!(
                    "{} reaches too many positions to search, and is too large for a table",
                    shorten(part)
                );
                let help = Remedy::from("use smaller numbers")
                    .or(Remedy::from("allow more with ") + Setting::Memory)
                    .or(Remedy::from("allow a time with ") + Setting::Timeout);
                Err(Error::too_large(message).with_help(help).into())
            }
            walked => walked,
        }
    }

    fn packed(
        &mut self,
        rules: &RuleGame,
        target: &Target,
        (collections, asked): (&mut Collections, Mode),
        oracle: &mut dyn Oracle,
    ) -> Result<Option<Known<Cell>>, NoAnswer> {
        let walk = |options, oracle: &mut dyn Oracle| {
            self.sparse.cell(target, &self.growth, options, oracle)
        };
        match collections.cell(rules, target, asked, walk, oracle) {
            Err(NoAnswer::Unsuited) => Ok(None),
            found => found.map(Some),
        }
    }

    fn stored(&self, game: usize, at: &[u64]) -> Option<Known<Cell>> {
        let covers = |high: &[u64]| game == 0 && at.iter().zip(high).all(|(at, high)| at <= high);
        if let Some((known, _)) = self.special.as_ref().filter(|(_, high)| covers(high)) {
            return Some(Known::computed(
                known.answer.get(known.answer.index(at)),
                known.method.clone(),
            ));
        }
        let dense = self.dense.as_ref()?;
        Some(dense.get(game, at)).filter(|&cell| cell >= ILLEGAL).map(|cell| dense.known(cell))
    }

    fn tabulated(
        &mut self,
        rules: &RuleGame,
        game: usize,
        at: &Coordinates,
        max_coordinate: u64,
        oracle: &mut dyn Oracle,
    ) -> Result<Known<Cell>, NoAnswer> {
        let budget = oracle.budget().clone();
        if self.dense.is_none() {
            self.dense = Dense::new(rules, self.mode, self.heaps);
        }
        let dense = self.dense.as_mut().ok_or(NoAnswer::Unsuited)?;
        dense.max_coordinate = max_coordinate;
        if game == 0 {
            // The margin holds the options that raise a coordinate, and the next few questions.
            let earlier = self.special.take().map_or(vec![0; at.len()], |(_, high)| high);
            let grown = at
                .iter()
                .zip(earlier)
                .map(|(&at, old)| if at <= old { old } else { (at + 2).max(old + old / 2) });
            let high: Vec<u64> = grown.collect();
            let mut filling = Filling::for_position(&budget, Region::up_to(&high).count());
            if let Some(grid) = special(dense, &high, self.mode, &mut filling)? {
                self.special = Some((grid, high));
                return self.stored(game, at).ok_or(NoAnswer::Unsuited);
            }
        }
        let is_kept = |axis: usize| dense.flat().is_some_and(|flat| keeps(flat, game, axis));
        let low = (0..at.len()).map(|axis| if is_kept(axis) { at[axis] } else { 0 }).collect();
        let below = Region { low, high: at.to_vec() };
        // The sweep only saves stack. It may meet a fault or a cycle that play never reaches.
        match dense.sweep(game, &below, &mut Filling::for_position(&budget, below.count()), oracle)
        {
            Err(NoAnswer::Failed(error)) if error.is_limit() => return Err(error.into()),
            _ => {}
        }
        let mut filling = Filling::requested(&budget.limited(Limit::TABLE), 1);
        let cell = dense.settle(game, at, &mut filling, oracle)?;
        Ok(dense.known(cell))
    }
}

/// Whether no move within a game changes one of its coordinates.
fn keeps(flat: &Program, game: usize, axis: usize) -> bool {
    let terms = flat.games[game].rules.iter().flat_map(|rule| rule.terms.iter().flatten());
    terms.filter(|term| term.game == game).all(|term| term.arguments[axis] == Expr::Variable(axis))
}

pub(super) struct RuleSolver {
    rules: Rules,
    engines: HashMap<(Mode, usize), Engines>,
    collections: Collections,
}

impl RuleSolver {
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), engines: HashMap::new(), collections: Collections::default() }
    }

    fn cell(
        &mut self,
        part: &Part,
        asked: Mode,
        oracle: &mut dyn Oracle,
    ) -> Result<Known<Cell>, NoAnswer> {
        let rules = self.rules.get()?;
        let mode = mode_for_rules(asked, rules.program()).ok_or(NoAnswer::Unsuited)?;
        let target = self.rules.target(part)?.ok_or(NoAnswer::Unsuited)?;
        if let Some(known) = self.collections.covered(&target, asked, oracle)? {
            return Ok(known);
        }
        let lists = target.1.iter().filter(|value| matches!(value, Datum::List(_)));
        let heaps = lists.map(|list| list.items().len()).next().unwrap_or(1);
        // Values that are already there answer for outcomes too.
        let mode = Some(Mode { outcomes_only: false, ..mode })
            .filter(|whole| self.engines.contains_key(&(*whole, heaps)))
            .unwrap_or(mode);
        let engines = self.engines.entry((mode, heaps)).or_insert_with(|| Engines {
            mode,
            heaps,
            sparse: Sparse::new(rules, mode),
            dense: None,
            special: None,
            growth: Growth::new(rules, heaps, oracle.budget()),
            is_endless: false,
            is_flat: OnceLock::new(),
        });
        let found = if engines.is_endless {
            Err(NoAnswer::Endless)
        } else {
            engines.cell(rules, &target, part, (&mut self.collections, asked), oracle)
        };
        engines.is_endless = matches!(found, Err(NoAnswer::Endless));
        found
    }
}

impl Solver<AnyGame> for RuleSolver {
    fn value(&mut self, _: &AnyGame, at: &Part, oracle: &mut dyn Oracle) -> Answer<Value> {
        let value = |cell: Cell| {
            cell.checked_sub(FIRST_VALUE).map_or(Value::Loony, |value| u64::from(value).into())
        };
        match self.cell(at, Mode::VALUES, oracle) {
            Ok(known) => Ok((known.answer >= LOONY).then(|| known.map(value))),
            Err(NoAnswer::Unsuited) => Ok(None),
            Err(NoAnswer::Failed(error)) => Err(error),
            Err(NoAnswer::Endless) => Err(cycle()),
        }
    }

    fn outcome(
        &mut self,
        game: &AnyGame,
        at: &Part,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        // A code's outcomes come from its period or its quotient, which reach much further.
        if game.code().is_some() {
            return Ok(None);
        }
        match self.cell(at, Mode::outcomes(convention), oracle) {
            Ok(known) => Ok((known.answer >= LOONY)
                .then(|| known.map(|cell| Outcome::losing_if(cell == FIRST_VALUE)))),
            Err(NoAnswer::Unsuited) => Ok(None),
            Err(NoAnswer::Failed(error)) => Err(error),
            Err(NoAnswer::Endless) => Err(cycle()),
        }
    }

    fn moves_to(
        &mut self,
        _: &AnyGame,
        at: &Part,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Part>,
    ) -> Answer<Coverage> {
        self.collections.moves_to(&self.rules, at, goal, oracle.options(), moves)
    }

    fn is_search(&self) -> bool {
        // Catalogue rules, which are read only when they are needed, are on numbers.
        self.rules.text.is_empty() && self.rules.get().is_ok_and(collections::needs_packing)
    }

    fn table_speed(&self, axes: usize) -> Option<TableSpeed> {
        if self.rules.has_fast_engine(axes) {
            return Some(TableSpeed::Direct);
        }
        let flat = flatten_with_calls(self.rules.get().ok()?.program(), axes);
        Some(if flat.is_some() { TableSpeed::Compiled } else { TableSpeed::Interpreted })
    }

    fn table(
        &mut self,
        _: &AnyGame,
        region: &Region,
        mode: Mode,
        oracle: &mut dyn Oracle,
    ) -> Answer<Sheet> {
        // Far from the origin, the few positions that can be reached are the better hope.
        let is_far =
            Region::up_to(&region.high).count() > (1 << 28).max(region.count().saturating_mul(64));
        match if is_far {
            Err(NoAnswer::Unsuited)
        } else {
            self.rules.tabulate(region, mode, oracle)
        } {
            Ok(known) => Ok(Some(known)),
            Err(NoAnswer::Failed(error)) => Err(error),
            Err(NoAnswer::Endless | NoAnswer::Unsuited) => Ok(None),
        }
    }
}
