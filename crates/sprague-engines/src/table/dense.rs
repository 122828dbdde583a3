//! A table with a cell for every position in a box, filled by compiled rules.
//!
//! The box is swept in lexicographic order. A position with unknown options waits on a stack until
//! they are found, and the box grows if they lie outside it, so any order of play that ends will
//! do. Whatever the compiled code cannot do, faults included, the interpreter does.

use smallvec::SmallVec;
use sprague_core::game::Oracle;
use sprague_core::table::Exit;
use sprague_core::table::cell::{Cell, FIRST_VALUE, Mode, OPEN, UNKNOWN};
use sprague_core::table::grid::{Grid, Region};
use sprague_core::value::Known;
use sprague_core::{Budget, Error};
use sprague_rules::language::flatten::{flatten, width};
use sprague_rules::language::ir::{Definition, Kind, Program};
use sprague_rules::language::{Datum, RuleGame, Target, Values};

use super::compiled::Compiled;
use super::evaluate::Evaluator;
use super::halt::Halt;
use super::pace::Pace;

const SHORT_ROW: u64 = 1 << 16;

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
    /// One for each game, all of one width.
    grids: Vec<Grid>,
    /// A power of two above every value so far.
    value_bound: u32,
    /// The positions that wait, each as its coordinates and then its game.
    stack: Vec<u64>,
    /// The unknown options of the last position, each as its game and then its coordinates.
    missing: Vec<(usize, Coordinates)>,
    /// The coordinate beyond which the box does not grow.
    pub allowance: u64,
}

impl Dense {
    pub fn new(rules: &RuleGame, mode: Mode, heaps: usize, budget: &Budget) -> Option<Self> {
        let empty = |game: &Definition| Grid::new(&vec![0; width(game, heaps)?], budget).ok();
        Some(Self {
            evaluator: Evaluator::new(rules, mode),
            heaps,
            grids: rules.program().games.iter().map(empty).collect::<Option<_>>()?,
            flat: flatten(rules.program(), heaps),
            compiled: None,
            value_bound: 256,
            stack: Vec::new(),
            missing: Vec::new(),
            allowance: 0,
        })
    }

    pub fn flat(&self) -> Option<&Program> {
        self.flat.as_ref()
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
        pace: &mut Pace,
        oracle: &mut dyn Oracle,
    ) -> Result<(), Halt> {
        self.make_room(game, &region.high, oracle.budget())?;
        let (mut at, last) = (region.low.clone(), region.low.len() - 1);
        let row = region.high[last] - region.low[last] + 1;
        let mut rows_done = 0;
        loop {
            let exit = self.run(game, &mut at, region.high[last], oracle.budget())?;
            let done = rows_done * row + at[last] - region.low[last];
            match exit {
                Exit::Poll => pace.check(done)?,
                Exit::Missing | Exit::Fault => {
                    // The end of a short row tends to need all that the rest of it needs, so
                    // finding that first saves evaluating each position twice.
                    if exit == Exit::Missing && last > 0 && row <= SHORT_ROW {
                        let mut end = Coordinates::from_slice(&at);
                        end[last] = region.high[last];
                        self.settle(game, &end, oracle)?;
                    }
                    self.settle(game, &at, oracle)?;
                    pace.tick(done)?;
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
        oracle: &mut dyn Oracle,
    ) -> Result<Cell, Halt> {
        self.make_room(game, at, oracle.budget())?;
        self.push(game, at);
        let mut turns = 0u32;
        let mut walked = Ok(());
        while walked.is_ok() && !self.stack.is_empty() {
            turns = turns.wrapping_add(1);
            walked = self.step(oracle);
            if turns.is_multiple_of(256) && walked.is_ok() {
                walked = self.check(oracle.budget()).map_err(Halt::from);
            }
        }
        while let Some((game, at)) = self.pop() {
            let index = self.grids[game].index(&at);
            if self.grids[game].get(index) == OPEN {
                self.grids[game].put(index, UNKNOWN);
            }
        }
        walked.map(|()| self.get(game, at))
    }

    fn check(&self, budget: &Budget) -> Result<(), Error> {
        let bytes = self.grids.iter().map(Grid::bytes).sum::<u64>() + 8 * self.stack.len() as u64;
        budget.check_memory(bytes.into(), "the table")?;
        budget.check()
    }

    fn push(&mut self, game: usize, at: &[u64]) {
        self.stack.extend_from_slice(at);
        self.stack.push(game as u64);
    }

    fn pop(&mut self) -> Option<(usize, Coordinates)> {
        let game = self.stack.pop()? as usize;
        let start = self.stack.len() - self.grids[game].extents().len();
        Some((game, self.stack.drain(start..).collect()))
    }

    /// Evaluates the position on top of the stack, or puts its missing options above it.
    fn step(&mut self, oracle: &mut dyn Oracle) -> Result<(), Halt> {
        let Some((game, mut at)) = self.pop() else { return Ok(()) };
        let index = self.grids[game].index(&at);
        if self.grids[game].get(index) > OPEN {
            return Ok(());
        }
        self.grids[game].put(index, OPEN);
        self.push(game, &at);
        let end = at[at.len() - 1];
        match self.run(game, &mut at, end, oracle.budget())? {
            Exit::Done => return Ok(()),
            Exit::Poll => return Ok(oracle.budget().check()?),
            Exit::Fault => self.interpret(game, &at, oracle)?,
            Exit::Missing => {
                let found = self.compiled.iter().flat_map(Compiled::missing);
                self.missing.extend(found.map(|(game, at)| (game, at.into())));
            }
        }
        // The smallest go on top: theirs are usually the options that the others share.
        let mut missing = std::mem::take(&mut self.missing);
        missing
            .sort_unstable_by_key(|(_, at)| at.iter().fold(0u64, |sum, n| sum.saturating_add(*n)));
        for (game, at) in missing.drain(..).rev() {
            self.make_room(game, &at, oracle.budget())?;
            if self.get(game, &at) == OPEN {
                return Err(Halt::Endless);
            }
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
        budget: &Budget,
    ) -> Result<Exit, Halt> {
        if self.compiled.is_none() {
            let (mode, width) = (self.evaluator.mode, self.grids[0].width());
            budget.check_memory(4 * u128::from(self.value_bound), "the set of values")?;
            self.compiled = self
                .flat
                .as_ref()
                .and_then(|flat| Compiled::new(flat, mode, width, self.value_bound));
            self.flat.take_if(|_| self.compiled.is_none());
        }
        if let Some(compiled) = self.compiled.as_mut().filter(|compiled| compiled.has(game)) {
            return Ok(compiled.run(&mut self.grids, game, at, end));
        }
        while self.get(game, at) > OPEN {
            match at.last_mut() {
                Some(last) if *last < end => *last += 1,
                _ => return Ok(Exit::Done),
            }
        }
        Ok(Exit::Fault)
    }

    fn interpret(&mut self, game: usize, at: &[u64], oracle: &mut dyn Oracle) -> Result<(), Halt> {
        let Self { evaluator, grids, heaps, .. } = self;
        let values = values(&evaluator.rules.program().games[game].coordinates, at, *heaps);
        let lookup = |(game, values): &Target| {
            coordinates(values, *heaps).map_or(UNKNOWN, |at| read(&grids[*game], &at))
        };
        let cell = evaluator.evaluate(&(game, values), oracle, u64::MAX, lookup)?;
        if cell != UNKNOWN {
            return self.store(game, at, cell, oracle.budget());
        }
        let missing = evaluator
            .missing
            .iter()
            .map(|(game, values)| Some((*game, coordinates(values, *heaps)?)));
        self.missing = missing.collect::<Option<_>>().ok_or(Halt::Unsuited)?;
        Ok(())
    }

    fn store(&mut self, game: usize, at: &[u64], cell: Cell, budget: &Budget) -> Result<(), Halt> {
        let (index, narrow) = (self.grids[game].index(at), self.grids[game].width());
        self.grids[game].set(index, cell, budget)?;
        let (width, value) = (self.grids[game].width(), cell.saturating_sub(FIRST_VALUE));
        if width > narrow || value >= self.value_bound {
            self.compiled = None;
            self.value_bound = (value + 1).next_power_of_two().max(1 << 16).max(self.value_bound);
            for grid in self.grids.iter_mut().filter(|grid| grid.width() < width) {
                let extents = grid.extents().to_vec();
                grid.reshape(&extents, width, budget)?;
            }
        }
        Ok(())
    }

    fn make_room(&mut self, game: usize, at: &[u64], budget: &Budget) -> Result<(), Halt> {
        let grid = &self.grids[game];
        if grid.holds(at) {
            return Ok(());
        } else if at.iter().any(|&coordinate| coordinate > self.allowance) {
            return Err(Halt::Unsuited);
        }
        let others = self.grids.iter().map(Grid::bytes).sum::<u64>() - grid.bytes();
        let budget = budget.clone().with_memory(budget.memory().saturating_sub(others));
        let grown = |spare: u64| {
            let axes = at.iter().zip(grid.extents());
            axes.map(|(&at, &old)| if at < old { old } else { (at + 1).max(old + old / spare) })
                .collect()
        };
        let (ample, scant, width): (Vec<u64>, Vec<u64>, _) = (grown(2), grown(16), grid.width());
        let grid = &mut self.grids[game];
        Ok(grid
            .reshape(&ample, width, &budget)
            .or_else(|_| grid.reshape(&scant, width, &budget))?)
    }
}

fn read(grid: &Grid, at: &[u64]) -> Cell {
    if grid.holds(at) { grid.get(grid.index(at)) } else { UNKNOWN }
}
