//! Whether rules have a given option, without listing their options.
//!
//! The variable of each loop is solved for from a coordinate of the option, so the cost does not
//! depend on the length of the loop. Solving only proposes values: the rule itself then judges them.

use dashu_base::UnsignedAbs;
use dashu_int::IBig;
use sprague_rules::language::ir::{Clause, Expr, Op, Program, Slot};
use sprague_rules::language::{Datum, Machine};

use crate::Budget;

/// Whether the first game has a move from `from` to `to`. Each of its rules must leave one part.
/// `None` if a loop cannot be solved.
pub(super) fn has_option(program: &Program, from: &[Datum], to: &[Datum]) -> Option<bool> {
    let budget = Budget::current();
    let mut machine = Machine::new(program, &budget, from);
    if machine.forbidding(0, to).ok()?.is_some() {
        return Some(false);
    }
    let mut verdict = Some(false);
    for rule in &program.games[0].rules {
        let arguments = &rule.terms.as_ref()?.first()?.arguments;
        match (Equations { machine: &mut machine, arguments, to }).hold(&rule.clauses) {
            Some(true) => return Some(true),
            Some(false) => {}
            None => verdict = None,
        }
    }
    verdict
}

/// The coordinates of a rule's option, each set equal to a number.
struct Equations<'a, 'm> {
    machine: &'a mut Machine<'m>,
    arguments: &'a [Expr],
    to: &'a [Datum],
}

impl Equations<'_, '_> {
    /// Whether some way through the clauses meets every equation.
    fn hold(&mut self, clauses: &[Clause]) -> Option<bool> {
        let Some((clause, rest)) = clauses.split_first() else {
            let option = self.arguments.iter().map(|argument| self.machine.evaluate(argument).ok());
            return Some(option.collect::<Option<Vec<_>>>()? == self.to);
        };
        match clause {
            Clause::If(condition) => {
                Some(self.machine.evaluate(condition).ok()?.is_true() && self.hold(rest)?)
            }
            Clause::Let(slot, value) => {
                let value = self.machine.evaluate(value).ok()?;
                self.machine.set(*slot, value);
                self.hold(rest)
            }
            Clause::For(slot, Expr::Apply(Op::Range, ends, _)) => {
                let range = self.number(&ends[0])?..=self.number(&ends[1])?;
                for root in self.roots(*slot, rest)?.into_iter().filter(|it| range.contains(it)) {
                    self.machine.set(*slot, Datum::Number(root));
                    if self.hold(rest)? {
                        return Some(true);
                    }
                }
                Some(false)
            }
            Clause::For(..) => None,
        }
    }

    fn number(&mut self, expr: &Expr) -> Option<IBig> {
        Some(self.machine.evaluate(expr).ok()?.number().clone())
    }

    /// The values that a variable may have, by an equation that the `later` clauses do not affect.
    fn roots(&mut self, slot: Slot, later: &[Clause]) -> Option<Vec<IBig>> {
        let is_open = |argument: &Expr| {
            later.iter().any(|clause| match clause {
                Clause::For(bound, _) | Clause::Let(bound, _) => argument.uses(*bound),
                Clause::If(_) => false,
            })
        };
        let mut equations = self.arguments.iter().zip(self.to).filter(|(left, _)| !is_open(left));
        equations.find_map(|(left, right)| self.invert(left, slot, right.number().clone()))
    }

    /// A few values of the variable, among which are all that make `expr` equal `wanted`.
    fn invert(&mut self, expr: &Expr, slot: Slot, wanted: IBig) -> Option<Vec<IBig>> {
        let (op, left, right) = match expr {
            Expr::Variable(variable) if *variable == slot => return Some(vec![wanted]),
            Expr::Apply(op, sides, _) if sides.len() == 2 => (*op, &sides[0], &sides[1]),
            _ => return None,
        };
        let is_left = left.uses(slot);
        if is_left == right.uses(slot) {
            return None;
        }
        let (unknown, known) = if is_left { (left, right) } else { (right, left) };
        let known = self.number(known)?;
        match op {
            Op::Add => self.invert(unknown, slot, wanted - known),
            Op::Subtract if is_left => self.invert(unknown, slot, wanted + known),
            Op::Subtract => self.invert(unknown, slot, known - wanted),
            Op::Multiply if !known.is_zero() => self.invert(unknown, slot, wanted / known),
            Op::Power if is_left => {
                let degree = usize::try_from(known).ok().filter(|&degree| degree > 0)?;
                let root = IBig::from(wanted.unsigned_abs().nth_root(degree));
                Some(
                    [self.invert(unknown, slot, -&root)?, self.invert(unknown, slot, root)?]
                        .concat(),
                )
            }
            _ => None,
        }
    }
}
