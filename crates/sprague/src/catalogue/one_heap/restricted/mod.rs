//! Maximum Nim and Minimum Nim, in which a rule `f` bounds what may be taken from a heap.

mod fractal;
mod table;
#[cfg(test)]
mod tests;
mod trend;

use std::ops::Range;

use dashu_int::IBig;
use sprague_core::text::shorten;
use sprague_core::value::bits::span;
use sprague_rules::language::Expression;

use crate::catalogue::heap_lists::moves::{offer_heap, taken};
use crate::catalogue::{Arguments, Entry, Parameter, Presence};
use crate::{AnyGame, Budget, Flow, Game, Moves, Natural, Result, Shape};

const RULE: &[Parameter] = &[Parameter {
    key: "f",
    meaning: "an expression in the heap n, such as [n // 2]; a result outside 0..n counts as the \
              nearer end",
    presence: Presence::Required,
}];
const CITATION: &str = "Levine, Fractal sequences and restricted Nim, 2006";
const OPEN: &[&str] = &["Huge heaps under a rule that is not monotone, or that grows like a root."];

pub(super) const MAXIMUM_NIM: Entry = Entry {
    name: "maximum-nim",
    title: "Maximum Nim",
    rules: "take from a heap of n at least one counter and at most f(n)",
    parameters: RULE,
    proved: &[
        "A rule that never falls has the values of the regular rule F(n) = min(f(n), F(n-1) + 1).",
        "Under a regular rule, heap n has the value F(n) if F(n) > F(n-1), and otherwise the value \
         of heap n - F(n) - 1.",
    ],
    open: OPEN,
    citation: CITATION,
    examples: &[
        "maximum-nim:f=[(n - 1) // 2](22)",
        "maximum-nim:f=[isqrt(n)](40)",
        "maximum-nim:f=[2 * (n // 4)](30)",
        "maximum-nim:f=[n % 5](30)",
    ],
    build: |arguments| game(Bound::Most, arguments),
    losses: fractal::losses,
    ..Entry::BLANK
};

pub(super) const MINIMUM_NIM: Entry = Entry {
    name: "minimum-nim",
    title: "Minimum Nim",
    rules: "take from a heap of n more than f(n) counters",
    parameters: RULE,
    proved: &[
        "If f always rises by 0 or 1, heap n has the value 0 when f(n) = n, and otherwise one \
               more than heap n - f(n) - 1.",
    ],
    open: OPEN,
    citation: CITATION,
    examples: &[
        "minimum-nim:f=[(n - 1) // 2](22)",
        "minimum-nim:f=[min(n, 2)](40)",
        "minimum-nim:f=[n % 5](30)",
    ],
    build: |arguments| game(Bound::Least, arguments),
    losses: fractal::losses,
    ..Entry::BLANK
};

fn game(bound: Bound, arguments: &Arguments) -> Result<AnyGame> {
    let rule = Expression::parse("f", arguments.text("f"), &["n"]);
    let game = AnyGame::new(Restricted {
        bound,
        rule: rule.map_err(|error| arguments.blame("f", error))?,
    });
    Ok(game.with_theorem(fractal::Fractal::default).with_engine(table::RangeTable::default))
}

/// The work around one evaluation of the rule, on a heap of one word.
const STEPS_PER_EVALUATION: u64 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    Most,
    Least,
}

struct Restricted {
    bound: Bound,
    rule: Expression,
}

impl Restricted {
    /// `f(heap)`, held between 0 and `heap`. The rule is not asked about the empty heap.
    fn f(&self, heap: &Natural, budget: &Budget) -> Result<Natural> {
        if heap.is_zero() {
            return Ok(Natural::ZERO);
        }
        let result = self.rule.evaluate(&[IBig::from(heap.clone())], budget);
        let result = result.map_err(|error| error.context(format!("f({})", shorten(heap))))?;
        Ok(Natural::try_from(result).unwrap_or_default().min(heap.clone()))
    }

    /// The heaps that a move can leave.
    fn options(&self, heap: &Natural, budget: &Budget) -> Result<Range<Natural>> {
        let border = heap - self.f(heap, budget)?;
        Ok(match self.bound {
            Bound::Most => border..heap.clone(),
            Bound::Least => Natural::ZERO..border,
        })
    }
}

/// Offers the moves that leave each of these heaps, the largest first.
fn offer_range(heap: &Natural, left: Range<Natural>, moves: &mut Moves<'_, Natural>) -> Flow {
    span(&left.start + 1u8, left.end.clone())
        .try_for_each(|place| offer_heap(heap, &left.start + &left.end - place, moves))
}

impl Game for Restricted {
    type Position = Natural;

    fn moves(&self, heap: &Natural, moves: &mut Moves<'_, Natural>) -> Flow {
        offer_range(heap, self.options(heap, moves.budget())?, moves)
    }

    fn allows(&self, heap: &Natural, to: &[Natural]) -> Option<bool> {
        let options = self.options(heap, &Budget::default()).ok()?;
        Some(taken(heap, to).is_some_and(|amount| options.contains(&(heap - amount))))
    }

    fn rule_text(&self, _: usize) -> Option<String> {
        let amounts = match self.bound {
            Bound::Most => format!("1..min(n, ({}))", self.rule),
            Bound::Least => format!("max(0, ({})) + 1..n", self.rule),
        };
        Some(format!("game g(n): move n - taken if n > 0 for taken in {amounts}"))
    }

    fn shape(&self) -> Shape {
        Shape::Heap
    }
}
