//! One position by the interpreter: the mex of its options, or the options still unknown.

use dashu_int::IBig;
use sprague_core::game::Oracle;
use sprague_core::table::MAX_MISSING;
use sprague_core::table::cell::{Cell, FIRST_VALUE, ILLEGAL, LOONY, Mode, OPEN, UNKNOWN};
use sprague_core::value::{Trail, mex};
use sprague_core::{Budget, Error, Outcome, Stop, Value};
use sprague_rules::language::ir::{Expr, Program};
use sprague_rules::language::{Datum, Machine, Position, RuleGame, State, Target};

use super::halt::Halt;

/// A position with more options than this is taken to have a loop that never ends.
const MAX_OPTIONS: u64 = 1 << 24;

/// The sum of all the numbers in some values.
pub(super) fn total(values: &[Datum]) -> IBig {
    let size = |value: &Datum| match value {
        Datum::Number(number) => number.clone(),
        _ => total(value.items()),
    };
    values.iter().map(size).sum()
}

/// How large a position may grow from one of this total before play is suspected of never ending.
/// Rules that bound the growth usually name the bound, so their constants count too.
pub(super) fn allowance(program: &Program, start: IBig) -> IBig {
    let mut largest = IBig::from(16);
    let clauses = program.rules().flat_map(|rule| &rule.clauses).map(|clause| clause.expr());
    let conditions = program.games.iter().flat_map(|game| &game.forbidden).map(|(expr, _)| expr);
    for expr in clauses.chain(conditions) {
        expr.any(&mut |expr| {
            let is_constant = !expr.any(&mut |e| {
                e.is_collection() || !matches!(e, Expr::Constant(_) | Expr::Apply(..))
            });
            let value =
                is_constant.then(|| Machine::new(program, &Budget::default(), &[]).evaluate(expr));
            if let Some(Ok(Datum::Number(number))) = value {
                largest = number.max(largest.clone());
            }
            false
        });
    }
    (start + largest) * 8
}

pub(super) struct Evaluator {
    pub rules: RuleGame,
    pub mode: Mode,
    /// What the values of catalogue games rest on.
    pub trail: Trail,
    /// The unknown options of the last position, in the order in which they were met.
    pub missing: Vec<Target>,
    /// How many options have been looked at in all.
    pub steps: u64,
}

impl Evaluator {
    pub fn new(rules: &RuleGame, mode: Mode) -> Self {
        Self { rules: rules.clone(), mode, trail: Trail::default(), missing: Vec::new(), steps: 0 }
    }

    /// The cell of a position, or `UNKNOWN` if `missing` must be found first. Gives up once
    /// `steps` passes `most_steps`.
    pub fn evaluate(
        &mut self,
        (game, values): &Target,
        oracle: &mut dyn Oracle,
        most_steps: u64,
        lookup: impl Fn(&Target) -> Cell,
    ) -> Result<Cell, Halt> {
        self.missing.clear();
        if self.rules.program().games[*game].foreign.is_some() {
            return self.foreign(&(*game, values.clone()), oracle);
        }
        let Self { rules, mode, missing, steps, .. } = self;
        let blame =
            |error| rules.blame(&State { game: *game, values: values.clone(), coins: 0 }, error);
        let budget = oracle.budget();
        let mut machine = Machine::new(rules.program(), budget, values);
        if machine.forbidding(*game, values).map_err(blame)?.is_some() {
            return Ok(ILLEGAL);
        }
        let (mut seen, mut decided, first_step) = (Vec::new(), None, *steps);
        let flow = machine.options(*game, &mut |_, rule, parts| {
            *steps += 1;
            if *steps - first_step > MAX_OPTIONS {
                let error = Error::too_large(format!("there are more than {MAX_OPTIONS} moves"));
                let error = error.with_help("give the loop a tighter range");
                return Err(rules.program().source.locate(rule.span, error).into());
            }
            if rule.terms.is_none() {
                decided = Some(if mode.outcomes_only { FIRST_VALUE + 1 } else { LOONY });
                return Err(Stop::Enough);
            }
            let mut sum = Some(if parts.is_empty() { mode.terminal() } else { 0 });
            for part in parts {
                let cell = lookup(part);
                missing.extend((cell <= OPEN).then(|| part.clone()));
                sum = sum.zip(cell.checked_sub(FIRST_VALUE)).map(|(sum, value)| sum ^ value);
            }
            seen.extend(sum.map(u64::from));
            decided = (mode.outcomes_only && sum == Some(0)).then_some(FIRST_VALUE + 1);
            if seen.len().is_multiple_of(1 << 16) {
                budget.check_memory(16 * seen.len() as u128, "the list of options")?;
            }
            let is_done = decided.is_some() || missing.len() >= MAX_MISSING || *steps > most_steps;
            if is_done { Err(Stop::Enough) } else { Ok(()) }
        });
        match (flow, decided) {
            (Err(Stop::Failed(error)), _) => Err(blame(error).into()),
            (_, Some(cell)) => Ok(cell),
            _ if *steps > most_steps => Err(Halt::Unsuited),
            _ if !missing.is_empty() => Ok(UNKNOWN),
            _ if seen.is_empty() => Ok(FIRST_VALUE + mode.terminal()),
            _ => cell_of(mex(seen)),
        }
    }

    fn foreign(&mut self, target: &Target, oracle: &mut dyn Oracle) -> Result<Cell, Halt> {
        let Position::Foreign(part) = self.rules.target(target.clone(), 0)? else {
            unreachable!("the game is from the catalogue");
        };
        if self.mode.outcomes_only {
            return match self.trail.take(oracle.outcome(&[part], self.mode.convention)?) {
                Outcome::D => Err(Halt::Endless),
                outcome => cell_of(u64::from(outcome == Outcome::N)),
            };
        }
        match self.trail.take(oracle.value(&[part])?) {
            Value::Nimber(nimber) => cell_of(nimber.to_u64().ok_or(Halt::Unsuited)?),
            _ => Err(Halt::Unsuited),
        }
    }
}

fn cell_of(value: u64) -> Result<Cell, Halt> {
    if value < 1 << 30 { Ok(FIRST_VALUE + value as Cell) } else { Err(Halt::Unsuited) }
}
