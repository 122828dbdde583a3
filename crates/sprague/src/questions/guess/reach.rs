//! How large a table to compute when the user does not say.
//!
//! The moves of a few small cubes are counted, and their growth is extrapolated to a fixed amount
//! of work, and a limit on steps cuts the range short if those moves turn out to be very dear.

use itertools::Itertools;
use sprague_core::game::TableSpeed;
use sprague_engines::explore::{Number, Numbering};

use crate::questions::heading::keep_limit;
use crate::questions::ranges::{Bounds, Table, outcomes, table};
use crate::{AnyGame, Budget, Game, Limit, Meter, Options, Part, Result, Shape, Stop};

const MAX_POSITIONS: f64 = 400_000.0;
const LONGEST_SIDE: f64 = 100_001.0;
const COMPILED_MOVES: f64 = 3e8;
const INTERPRETED_MOVES: f64 = 5e6;
const COUNTED_MOVES: u64 = 60_000;
/// The shares of the work that are done in turn, each only if it looks like fitting the limit.
const STAGES: [f64; 4] = [1.0 / 64.0, 1.0 / 16.0, 0.25, 1.0];

/// The values of a cube, or its outcomes where the values cannot be had.
pub fn compute(game: &AnyGame, bounds: &Bounds, options: &Options) -> Result<Table> {
    table(game, bounds, options).or_else(|error| match error.kind() {
        crate::ErrorKind::Time | crate::ErrorKind::Cancelled => Err(error),
        _ => outcomes(game, bounds, options).map_err(|_| error),
    })
}

/// The largest table within `scale` times the usual work. `bounds` holds
/// one position, the cube's corner.
pub fn largest_table(
    game: &AnyGame,
    bounds: &Bounds,
    scale: f64,
    options: &Options,
) -> Result<Table> {
    let stage_options =
        || Options { budget: options.budget.capped(Limit::GUESS_TABLE), ..options.clone() };
    let mut largest = compute(game, bounds, &stage_options())?;
    let (axes, from) = (largest.coordinates().len(), *largest.coordinates()[0].1.start());
    let own_axes = if game.shape() == Shape::Heap { 1 } else { axes };
    let growth = Growth::measure(game, own_axes, from, &options.budget)?;
    let work = if is_compiled(game, own_axes) { COMPILED_MOVES } else { INTERPRETED_MOVES };
    let sides = STAGES.map(|stage| {
        let share = scale * stage;
        let by_positions = (share * MAX_POSITIONS).powf(1.0 / axes as f64).min(LONGEST_SIDE);
        rounded(
            growth.map_or(by_positions, |it| it.side(share * work).min(by_positions)) as u64 - 1,
        )
    });
    for (stage, side) in sides.into_iter().dedup().enumerate() {
        let options = stage_options();
        let bounds = Bounds { to: (from + side).into(), ..bounds.clone() };
        match keep_limit(compute(game, &bounds, &options))? {
            (Some(larger), _) => largest = larger,
            (_, Some(limit)) if stage == 0 => return Err(limit),
            _ => break,
        }
        // Each stage is four times the work of the last.
        if options.budget.spent() > Limit::GUESS_TABLE.steps / 4 {
            break;
        }
    }
    Ok(largest)
}

/// A number cut to its first two digits.
fn rounded(number: u64) -> u64 {
    number - number % 10u64.pow(number.max(10).ilog10() - 1)
}

fn is_compiled(game: &AnyGame, axes: usize) -> bool {
    game.code().is_some() || game.table_speed(axes) >= Some(TableSpeed::Compiled)
}

/// The moves in a cube, as a power of the number of positions along its side.
#[derive(Clone, Copy)]
struct Growth {
    side: f64,
    moves: f64,
    exponent: f64,
}

impl Growth {
    /// `None` if even the smallest cube leads to too many positions to count.
    fn measure(game: &AnyGame, axes: usize, from: u64, budget: &Budget) -> Result<Option<Self>> {
        let mut census = Census::new(game);
        let mut growth = None::<Self>;
        let longer = |&side: &u64| Some((side + 1).max(side + side / axes as u64));
        for side in std::iter::successors(Some(2), longer) {
            let cube = (0..axes).map(|_| from..from + side).multi_cartesian_product();
            if !census.visit(cube, budget)? {
                break;
            }
            let (side, moves) = (side as f64, census.moves as f64);
            let measured = growth.map(|less| (moves / less.moves).ln() / (side / less.side).ln());
            let exponent = measured.unwrap_or(axes as f64 + 3.0).max(1.0);
            growth = Some(Self { side, moves, exponent });
        }
        Ok(growth)
    }

    fn side(self, moves: f64) -> f64 {
        (self.side * (moves / self.moves).powf(1.0 / self.exponent)).max(2.0)
    }
}

/// Counts the moves of positions and of all that they lead to.
struct Census<'a> {
    game: &'a AnyGame,
    /// A row of coins is the sum of its lone heads, so it need not be followed.
    follows: bool,
    seen: Numbering<Part>,
    /// How many of those have had their moves counted.
    visited: Number,
    moves: u64,
}

impl<'a> Census<'a> {
    fn new(game: &'a AnyGame) -> Self {
        Self {
            game,
            follows: !game.written_rules().is_some_and(|rules| rules.has_coins()),
            seen: Numbering::default(),
            visited: 0,
            moves: 0,
        }
    }

    /// False if there are too many.
    fn visit(
        &mut self,
        positions: impl Iterator<Item = Vec<u64>>,
        budget: &Budget,
    ) -> Result<bool> {
        let mut meter = Meter::new(budget);
        for numbers in positions {
            budget.check()?;
            if let Ok(start) = self.game.at_numbers(&numbers) {
                self.seen.enter(&start, &mut meter)?;
            }
            self.moves += 1;
            while (self.visited as usize) < self.seen.len() && self.moves <= COUNTED_MOVES {
                let part = self.seen.position(self.visited).clone();
                self.visited += 1;
                let listed = part.each_move(budget, |step| {
                    for part in step.to.iter().filter(|_| self.follows) {
                        self.seen.enter(part, &mut meter)?;
                    }
                    self.moves += 1;
                    if self.moves > COUNTED_MOVES { Err(Stop::Enough) } else { Ok(()) }
                });
                // Moves are followed even past a win, where the rules need not make sense.
                listed.or_else(|error| if error.is_limit() { Err(error) } else { Ok(false) })?;
            }
            if self.moves > COUNTED_MOVES {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faults_beyond_a_win_do_not_stop_the_count() {
        let rules =
            "game e(a, b): symmetric; win if a % b == 0; move (a - k * b, b) for k in 1..a // b";
        let growth = Growth::measure(&crate::game(rules).unwrap(), 2, 1, &Budget::default());
        assert!(growth.unwrap().is_some_and(|growth| growth.side > 20.0));
    }
}
