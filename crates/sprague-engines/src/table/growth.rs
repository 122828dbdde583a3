//! Tells play whose numbers rise without bound from play that only reaches large numbers.
//!
//! No search that needs all the options can finish the first kind, so it goes to the engine for
//! cycles, which stops at a horizon. Endless play has long lines, and that is the sign looked for.

use std::cell::OnceCell;

use dashu_base::BitTest;
use dashu_int::IBig;
use sprague_core::{Budget, Limit};
use sprague_rules::language::flatten::flatten;
use sprague_rules::language::ir::{Expr, Program};
use sprague_rules::language::{Datum, Machine, RuleGame, Target, recognise};

/// How far a walk follows play beyond the expected size: in moves along one line, in bits, and in
/// steps.
const MAX_MOVES_BEYOND: usize = 1 << 10;
const MAX_BITS_BEYOND: usize = 1 << 10;
const MAX_STEPS_BEYOND: u64 = 1 << 27;

/// The sum of all the numbers in some values.
pub(super) fn total(values: &[Datum]) -> IBig {
    let size = |value: &Datum| match value {
        Datum::Number(number) => number.clone(),
        _ => total(value.items()),
    };
    values.iter().map(size).sum()
}

/// A measure under which only finitely many positions lie. A set counts as its largest member.
fn size(value: &Datum) -> IBig {
    match value {
        Datum::Number(number) => number.clone(),
        Datum::List(items) => items.iter().map(size).sum::<IBig>() + items.len(),
        Datum::Set(items) => items.iter().map(size).max().unwrap_or_default(),
    }
}

/// What some rules lead one to expect of the size of positions.
pub(super) struct Growth {
    rules: RuleGame,
    heaps: usize,
    /// Rules that bound the growth usually name the bound.
    largest_constant: IBig,
    counts_down: OnceCell<bool>,
}

impl Growth {
    pub fn new(rules: &RuleGame, heaps: usize, budget: &Budget) -> Self {
        let largest_constant = largest_constant(rules.program(), budget);
        Self { rules: rules.clone(), heaps, largest_constant, counts_down: OnceCell::new() }
    }

    /// How large a position is expected to grow from one of this total.
    pub fn expected(&self, start: IBig) -> IBig {
        (start + &self.largest_constant) * 8
    }

    /// The same as a bound on the coordinates of a table.
    pub fn max_coordinate(&self, start: IBig) -> u64 {
        u64::try_from(self.expected(start)).unwrap_or(u64::MAX).min(1 << 40)
    }

    /// Watches one walk.
    pub fn watch(&self, root: &Target) -> Watch<'_> {
        let heaps: usize = root.1.iter().map(|value| value.items().len()).sum();
        let expected = self.expected(total(&root.1) + heaps);
        Watch { growth: self, expected, beyond: Vec::new(), last_spent: 0, steps: 0 }
    }

    fn must_end(&self) -> bool {
        *self.counts_down.get_or_init(|| {
            let flat = flatten(self.rules.program(), self.heaps);
            flat.is_some_and(|flat| recognise::counts_down(&flat))
        })
    }
}

/// Follows the line of play of a depth-first walk.
pub(super) struct Watch<'a> {
    growth: &'a Growth,
    expected: IBig,
    /// The heights on the walk's stack of the positions on the line that are larger than expected.
    beyond: Vec<usize>,
    /// The meter's reading at the last visit.
    last_spent: u64,
    /// The steps spent on lines beyond that size.
    steps: u64,
}

impl Watch<'_> {
    /// Notes the position on top of the stack, and says whether play from it seems unbounded.
    pub fn visit(&mut self, (game, values): &Target, height: usize, spent: u64) -> bool {
        if !self.beyond.is_empty() {
            self.steps += spent - self.last_spent;
        }
        self.last_spent = spent;
        while self.beyond.pop_if(|top| *top >= height).is_some() {}
        // A catalogue game answers for itself.
        if self.growth.rules.program().games[*game].foreign.is_some() {
            return false;
        }
        let size: IBig = values.iter().map(size).sum();
        if size > self.expected && !self.growth.must_end() {
            self.beyond.push(height);
        }
        self.is_beyond()
            && (self.beyond.len() > MAX_MOVES_BEYOND
                || size.bit_len() > self.expected.bit_len() + MAX_BITS_BEYOND
                || self.steps > MAX_STEPS_BEYOND)
    }

    /// Whether the line has passed the expected size.
    pub fn is_beyond(&self) -> bool {
        !self.beyond.is_empty()
    }
}

/// The largest constant in the conditions, or 16.
fn largest_constant(program: &Program, budget: &Budget) -> IBig {
    let (mut largest, budget) = (IBig::from(16), budget.capped(Limit::RULE_ANALYSIS));
    let clauses = program.rules().flat_map(|rule| &rule.clauses).map(|clause| clause.expr());
    let conditions = program.games.iter().flat_map(|game| &game.forbidden).map(|(expr, _)| expr);
    let mut is_open =
        |e: &Expr| e.is_collection() || !matches!(e, Expr::Constant(_) | Expr::Apply(..));
    for expr in clauses.chain(conditions) {
        expr.any(&mut |expr| {
            if !expr.any(&mut is_open)
                && let Ok(Datum::Number(number)) =
                    Machine::new(program, &budget, &[]).evaluate(expr)
            {
                largest = number.max(largest.clone());
            }
            budget.check().is_err()
        });
    }
    largest
}
