//! Rules that take any member of one fixed set from a heap, such as the squares or the primes.

use sprague_core::{Budget, Stop};

use super::{lone_option, plain_game};
use crate::language::ir::{Clause, Expr, Op, Program, Rule};
use crate::language::{Datum, Machine};

const HEAP: usize = 0;

/// The amounts up to `largest`, ascending, if from every heap up to `largest` the moves take
/// exactly those that fit.
pub fn amounts(program: &Program, largest: u64, budget: &Budget) -> Option<Vec<u64>> {
    let game = plain_game(program).filter(|game| game.coordinates.len() == 1)?;
    let forms = game.rules.iter().map(amount_taken).collect::<Option<Vec<_>>>()?;
    let mut machine = Machine::new(program, budget, &[Datum::of(largest)]);
    let mut amounts = Vec::new();
    for (rule, amount) in game.rules.iter().zip(forms) {
        let listed = machine.each(&rule.clauses, &mut |machine| {
            let amount = machine.evaluate(amount)?;
            if amount > Datum::of(largest) {
                return Ok(());
            }
            // The clauses only loosen as the heap grows, so an amount that can be taken from a
            // heap of its own size can be taken from every larger one.
            machine.set(HEAP, amount.clone());
            let is_allowed = rule.clauses.iter().all(|clause| passes(machine, clause));
            machine.set(HEAP, Datum::of(largest));
            let amount = amount.small().filter(|&amount: &u64| amount > 0 && is_allowed);
            budget.reserve(&mut amounts, 1, "the subtraction set")?;
            amounts.push(amount.ok_or(Stop::Enough)?);
            machine.note_progress();
            Ok(())
        });
        listed.ok()?;
    }
    amounts.sort_unstable();
    amounts.dedup();
    Some(amounts)
}

/// The amount, if it does not depend on the heap and the clauses only loosen as the heap grows.
fn amount_taken(rule: &Rule) -> Option<&Expr> {
    let [Expr::Apply(Op::Subtract, sides, _)] = lone_option(rule)? else { return None };
    let loosens = |clause: &Clause| !clause.expr().uses(HEAP) || ceiling(clause).is_some_and(rises);
    let fits = sides[0] == Expr::Variable(HEAP) && !sides[1].uses(HEAP);
    (fits && rule.clauses.iter().all(loosens)).then_some(&sides[1])
}

/// The upper limit in a clause, if the heap appears nowhere else in it.
fn ceiling(clause: &Clause) -> Option<&Expr> {
    match clause {
        Clause::For(_, Expr::Apply(Op::Range, ends, _)) if !ends[0].uses(HEAP) => Some(&ends[1]),
        Clause::For(_, Expr::Apply(Op::Primes, most, _)) => Some(&most[0]),
        Clause::If(Expr::Apply(Op::Not, inner, _)) => match &inner[0] {
            Expr::Apply(Op::Less, sides, _) if !sides[1].uses(HEAP) => Some(&sides[0]),
            _ => None,
        },
        _ => None,
    }
}

/// Whether an expression has a value at every heap, and never falls as the heap grows.
fn rises(expr: &Expr) -> bool {
    let Expr::Apply(op, arguments, _) = expr else {
        return *expr == Expr::Variable(HEAP) || !expr.uses(HEAP);
    };
    match (op, &arguments[..]) {
        (Op::Isqrt | Op::BitLength, [inner]) => *inner == Expr::Variable(HEAP),
        (Op::Add | Op::Min | Op::Max, [a, b]) => rises(a) && rises(b),
        (Op::Subtract, [a, b]) => rises(a) && !b.uses(HEAP),
        (Op::Divide, [a, b]) => rises(a) && b.as_i64().is_some_and(|divisor| divisor > 0),
        _ => !expr.uses(HEAP),
    }
}

/// Whether the variables, as they stand, still get through a clause.
fn passes(machine: &mut Machine, clause: &Clause) -> bool {
    match (clause, ceiling(clause)) {
        _ if !clause.expr().uses(HEAP) => true,
        (Clause::For(slot, _), Some(most)) => {
            machine.evaluate(most).is_ok_and(|most| *machine.get(*slot) <= most)
        }
        _ => machine.evaluate(clause.expr()).is_ok_and(|holds| holds.is_true()),
    }
}
