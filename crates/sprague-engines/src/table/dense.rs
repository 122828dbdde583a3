//! A table with a cell for every position in a box, filled by compiled rules.
//!
//! The box is swept in lexicographic order. A position with unknown options waits on a stack until
//! they are found, and the box grows if they lie outside it, so any order of play that ends will
//! do. Whatever the compiled code cannot do, faults included, the interpreter does.

use smallvec::SmallVec;
use sprague_core::game::Oracle;
use sprague_core::table::Exit;
use sprague_core::table::cell::{Cell, FIRST_VALUE, Mode, OPEN, SMALL_VALUES, UNKNOWN};
use sprague_core::table::grid::{Grid, Region, volume};
use sprague_core::value::Known;
use sprague_core::{Budget, Error, ErrorKind, Remedy, Setting};
use sprague_rules::language::flatten::{flatten_with_calls, width};
use sprague_rules::language::ir::{Definition, Kind, Program};
use sprague_rules::language::{Datum, RuleGame, Target, Values};

use super::evaluate::Evaluator;
use super::no_answer::NoAnswer;
use super::progress::Filling;
use crate::compiled::Compiled;
use crate::pages::prefer_large_pages;

const SHORT_ROW: u64 = 1 << 16;
const STEPS_PER_RUN: usize = 12;
const STEPS_PER_PUSH: usize = 12;
/// A catalogue game's coordinates and values may reach this, however small the table is.
const FOREIGN_REACH: u64 = 1 << 20;

pub(super) type Coordinates = SmallVec<[u64; 6]>;

/// The numbers of a position, if they are small and every list has `heaps` heaps.
pub(super) fn coordinates(values: &[Datum], heaps: usize) -> Option<Coordinates> {
    let fits = |value: &Datum| matches!(value, Datum::Number(_)) || value.items().len() == heaps;
    let numbers = values.iter().flat_map(Datum::items);
    let numbers = numbers.map(|number| number.small().filter(|&small: &u64| small < 1 << 60));
    values.iter().all(fits).then(|| numbers.collect())?
}

pub(super) fn values(kinds: &[(String, Kind)], at: &[u64], heaps: usize) -> Values {
    let mut numbers = at.iter().map(|&number| Datum::of(number));
    let values = kinds.iter().map(|(_, kind)| match kind {
        Kind::Heaps => Datum::list(numbers.by_ref().take(heaps)),
        _ => numbers.next().unwrap_or(Datum::ZERO),
    });
    values.collect()
}

pub(super) struct Dense {
    evaluator: Evaluator,
    heaps: usize,
    flat: Option<Program>,
    compiled: Option<Compiled>,
    /// Whether the compiler gave up while memory was short.
    lacked_room: bool,
    /// One for each game, all of one width.
    grids: Vec<Grid>,
    /// A number above every value so far. It is raised in large steps, since the code depends on it.
    value_bound: u32,
    /// The positions that wait, each as its coordinates and then its game.
    stack: Vec<u64>,
    /// The unknown options of the last position, each as its game and then its coordinates.
    missing: Vec<(usize, Coordinates)>,
    /// The coordinate beyond which the box does not grow.
    pub max_coordinate: u64,
}

impl Dense {
    pub fn new(rules: &RuleGame, mode: Mode, heaps: usize) -> Option<Self> {
        let empty = |game: &Definition| width(game, heaps).map(Grid::empty);
        Some(Self {
            evaluator: Evaluator::new(rules, mode),
            heaps,
            grids: rules.program().games.iter().map(empty).collect::<Option<_>>()?,
            flat: flatten_with_calls(rules.program(), heaps),
            compiled: None,
            lacked_room: false,
            value_bound: SMALL_VALUES,
            stack: Vec::new(),
            missing: Vec::new(),
            max_coordinate: 0,
        })
    }

    pub fn flat(&self) -> Option<&Program> {
        self.flat.as_ref()
    }

    /// Compiles the rules if that is still to do, and says whether there is code.
    pub fn compiles(&mut self, budget: &Budget) -> bool {
        if self.compiled.is_none()
            && let Some(flat) = &self.flat
        {
            let (mode, width) = (self.evaluator.mode, self.grids[0].width());
            self.compiled = Compiled::new(flat, mode, width, self.value_bound, budget);
        }
        self.compiled.is_some()
    }

    /// How the cells were found.
    pub fn known<T>(&self, answer: T) -> Known<T> {
        let mut trail = self.evaluator.trail.clone();
        let how = if self.flat.is_some() { "compiled" } else { "interpreted" };
        trail.take(Known::computed((), format!("a table from the {how} rules")));
        trail.conclude(answer)
    }

    /// The cells of the main game.
    pub fn into_grid(mut self) -> Grid {
        self.grids.swap_remove(0)
    }

    pub fn get(&self, game: usize, at: &[u64]) -> Cell {
        read(&self.grids[game], at)
    }

    /// Fills a region of one game.
    pub fn sweep(
        &mut self,
        game: usize,
        region: &Region,
        filling: &mut Filling,
        oracle: &mut dyn Oracle,
    ) -> Result<(), NoAnswer> {
        let swept = self.sweep_rows(game, region, filling, oracle);
        swept.map_err(|failure| failure.if_out_of_time(|error| self.advise(error)))
    }

    /// The interpreter is so much slower that memory is then the better cure.
    fn advise(&self, error: Error) -> Error {
        if !self.lacked_room {
            return error;
        }
        let compile = Remedy::from("leave room to compile the rules with ") + Setting::Memory;
        let help = error.remedy().cloned().into_iter().fold(compile, Remedy::or);
        error.with_help(help)
    }

    fn sweep_rows(
        &mut self,
        game: usize,
        region: &Region,
        filling: &mut Filling,
        oracle: &mut dyn Oracle,
    ) -> Result<(), NoAnswer> {
        self.make_room(game, &region.high, oracle.budget())?;
        if 2 * region.count() > volume(self.grids[game].extents()) {
            prefer_large_pages(self.grids[game].cells::<u8>());
        }
        let (mut at, last) = (region.low.clone(), region.low.len() - 1);
        let row = region.high[last] - region.low[last] + 1;
        let mut rows_done = 0;
        loop {
            let exit = self.run(game, &mut at, region.high[last], filling)?;
            filling.done = rows_done * row + at[last] - region.low[last];
            match exit {
                Exit::Poll => {}
                Exit::Missing | Exit::Fault => {
                    // The end of a short row tends to need all that the rest of it needs, so
                    // finding that first saves evaluating each position twice.
                    if exit == Exit::Missing && last > 0 && row <= SHORT_ROW {
                        let mut end = Coordinates::from_slice(&at);
                        end[last] = region.high[last];
                        self.settle(game, &end, filling, oracle)?;
                    }
                    self.settle(game, &at, filling, oracle)?;
                }
                Exit::Done => {
                    (at[last], rows_done) = (region.low[last], rows_done + 1);
                    if !region.advance(&mut at[..last]) {
                        return Ok(());
                    }
                }
            }
        }
    }

    /// Finds one cell, and all that it depends on.
    pub fn settle(
        &mut self,
        game: usize,
        at: &[u64],
        filling: &mut Filling,
        oracle: &mut dyn Oracle,
    ) -> Result<Cell, NoAnswer> {
        self.make_room(game, at, oracle.budget())?;
        self.push(game, at);

        let mut walked = Ok(());
        while walked.is_ok() && !self.stack.is_empty() {
            walked = self.step(filling, oracle);
        }
        while let Some((game, start)) = self.top() {
            let index = self.grids[game].index(&self.stack[start..self.stack.len() - 1]);
            if self.grids[game].get(index) == OPEN {
                self.grids[game].put(index, UNKNOWN);
            }
            self.stack.truncate(start);
        }
        walked.map(|()| self.get(game, at))
    }

    #[inline]
    fn push(&mut self, game: usize, at: &[u64]) {
        self.stack.extend(at.iter().copied().chain([game as u64]));
    }

    /// The game of the position on top of the stack, and where its coordinates start.
    #[inline]
    fn top(&self) -> Option<(usize, usize)> {
        let game = *self.stack.last()? as usize;
        Some((game, self.stack.len() - 1 - self.grids[game].extents().len()))
    }

    /// Evaluates the position on top of the stack, or puts its missing options above it.
    fn step(&mut self, filling: &mut Filling, oracle: &mut dyn Oracle) -> Result<(), NoAnswer> {
        let Some((game, start)) = self.top() else { return Ok(()) };
        let at = &self.stack[start..self.stack.len() - 1];
        let index = self.grids[game].index(at);
        if self.grids[game].get(index) > OPEN {
            self.stack.truncate(start);
            return Ok(());
        }
        self.grids[game].put(index, OPEN);
        let end = at[at.len() - 1];
        let mut at = Coordinates::from_slice(at);
        match self.run(game, &mut at, end, filling)? {
            Exit::Done => self.stack.truncate(start),
            Exit::Poll => {}
            Exit::Fault => {
                self.interpret(game, &at, filling, oracle)?;
                self.push_missing(filling, oracle.budget())?;
            }
            Exit::Missing => {
                for (game, at) in self.compiled.iter().flat_map(Compiled::missing) {
                    self.missing.push((game, Coordinates::from_slice(at)));
                }
                self.push_missing(filling, oracle.budget())?;
            }
        }
        Ok(())
    }

    /// The smallest go on top: theirs are usually the options that the others share.
    fn push_missing(&mut self, filling: &mut Filling, budget: &Budget) -> Result<(), NoAnswer> {
        let mut missing = std::mem::take(&mut self.missing);
        missing
            .sort_unstable_by_key(|(_, at)| at.iter().fold(0u64, |sum, n| sum.saturating_add(*n)));
        filling.spend(STEPS_PER_PUSH * (1 + missing.len()))?;
        while let Some((game, at)) = missing.pop() {
            if !self.grids[game].holds(&at) {
                self.make_room(game, &at, budget)?;
            } else if self.get(game, &at) == OPEN {
                return Err(NoAnswer::Endless);
            }
            budget.reserve(&mut self.stack, 1 + at.len(), "the table")?;
            self.push(game, &at);
        }
        self.missing = missing;
        Ok(())
    }

    /// Runs the compiled rules along the last coordinate, from `at` to `end`, and leaves `at` at
    /// the position where they stopped.
    fn run(
        &mut self,
        game: usize,
        at: &mut [u64],
        end: u64,
        filling: &mut Filling,
    ) -> Result<Exit, NoAnswer> {
        if self.flat.is_some() && !self.compiles(filling.budget()) {
            // A limit that stopped the compiler may not bind the next question.
            filling.budget().check()?;
            self.flat = None;
            self.lacked_room = filling.budget().memory_left() < Compiled::AMPLE_BYTES;
        }
        if let Some(compiled) = self.compiled.as_mut().filter(|compiled| compiled.has(game)) {
            let exit = compiled.run(&mut self.grids, game, at, end);
            filling.spend(STEPS_PER_RUN + compiled.steps())?;
            return Ok(exit);
        }
        loop {
            filling.spend(4)?;
            match (self.get(game, at) > OPEN, at.last_mut()) {
                (false, _) => return Ok(Exit::Fault),
                (_, Some(last)) if *last < end => *last += 1,
                _ => return Ok(Exit::Done),
            }
        }
    }

    fn interpret(
        &mut self,
        game: usize,
        at: &[u64],
        filling: &mut Filling,
        oracle: &mut dyn Oracle,
    ) -> Result<(), NoAnswer> {
        let Self { evaluator, grids, heaps, .. } = self;
        let values = values(&evaluator.rules.program().games[game].coordinates, at, *heaps);
        let lookup = |(game, values): &Target| {
            coordinates(values, *heaps).map_or(UNKNOWN, |at| read(&grids[*game], &at))
        };
        let cell = evaluator
            .evaluate(&(game, values), &mut filling.meter, oracle, u64::MAX, lookup)
            .map_err(|failure| failure.if_out_of_time(|error| filling.explain(error)))?;
        if cell != UNKNOWN {
            return self.store(game, at, cell, oracle.budget());
        }
        let missing = evaluator
            .missing
            .iter()
            .map(|(game, values)| Some((*game, coordinates(values, *heaps)?)));
        self.missing = missing.collect::<Option<_>>().ok_or(NoAnswer::Unsuited)?;
        Ok(())
    }

    fn store(
        &mut self,
        game: usize,
        at: &[u64],
        cell: Cell,
        budget: &Budget,
    ) -> Result<(), NoAnswer> {
        if self.is_out_of_proportion(game, cell.into()) {
            return Err(NoAnswer::Unsuited);
        }
        let width = if cell > 0xffff { 4 } else { 1 + usize::from(cell > 0xff) };
        let value = cell.saturating_sub(FIRST_VALUE);
        if width > self.grids[0].width() || value >= self.value_bound {
            self.compiled = None;
            self.value_bound = (value + 1).next_power_of_two().max(1 << 16).max(self.value_bound);
            self.widen(width, budget)?;
        }
        let index = self.grids[game].index(at);
        self.grids[game].put(index, cell);
        Ok(())
    }

    /// If a limit stops it, the table is emptied, since its grids must all have one width.
    fn widen(&mut self, width: usize, budget: &Budget) -> Result<(), NoAnswer> {
        let mut narrow = self.grids.iter_mut().filter(|grid| grid.width() < width);
        let widened = narrow.try_for_each(|grid| {
            let extents = grid.extents().to_vec();
            grid.reshape(&extents, width, budget)
        });
        if widened.is_err() {
            self.stack.clear();
            self.grids.iter_mut().for_each(|grid| *grid = Grid::empty(grid.extents().len()));
        }
        Ok(widened?)
    }

    /// Whether a coordinate or a value of a catalogue game would cost far more than the table.
    fn is_out_of_proportion(&self, game: usize, number: u64) -> bool {
        number > FOREIGN_REACH
            && self.is_foreign(game)
            && u128::from(number) > 16 * volume(self.grids[0].extents())
    }

    fn is_foreign(&self, game: usize) -> bool {
        self.evaluator.rules.program().games[game].foreign.is_some()
    }

    fn make_room(&mut self, game: usize, at: &[u64], budget: &Budget) -> Result<(), NoAnswer> {
        let grid = &self.grids[game];
        if grid.holds(at) {
            return Ok(());
        }
        let is_foreign = self.is_foreign(game);
        let is_far = |&coordinate: &u64| match is_foreign {
            true => self.is_out_of_proportion(game, coordinate),
            false => coordinate > self.max_coordinate,
        };
        if at.iter().any(is_far) {
            return Err(NoAnswer::Unsuited);
        }
        let others = self.grids.iter().map(Grid::bytes).sum::<u64>() - grid.bytes();
        let grown = |spare: u64| {
            let axes = at.iter().zip(grid.extents());
            axes.map(|(&at, &old)| if at < old { old } else { (at + 1).max(old + old / spare) })
                .collect::<Vec<_>>()
        };
        let (ample, scant) = (grown(2), grown(16));
        let grid = &mut self.grids[game];
        let mut reshape = |extents: &[u64]| {
            let bytes = volume(extents).saturating_mul(grid.width() as u128);
            budget.check_memory(bytes.saturating_add(others.into()), "the table")?;
            grid.reshape(extents, grid.width(), budget)
        };
        match reshape(&ample).or_else(|_| reshape(&scant)) {
            // The walk holds only those positions of a catalogue game that it meets.
            Err(error) if is_foreign && error.kind() == ErrorKind::Memory => {
                Err(NoAnswer::Unsuited)
            }
            reshaped => Ok(reshaped?),
        }
    }
}

fn read(grid: &Grid, at: &[u64]) -> Cell {
    if grid.holds(at) { grid.get(grid.index(at)) } else { UNKNOWN }
}
