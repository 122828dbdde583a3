//! Linear forms in the variables, and the linear constraints that loops and conditions impose.

use std::collections::BTreeMap;

use crate::language::ir::{Clause, Expr, Op, Slot};

/// Coefficients stay below this, so that products of two never overflow.
const LARGEST: i64 = 1 << 30;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Affine {
    /// The coefficients that are not zero.
    pub terms: BTreeMap<Slot, i64>,
    pub constant: i64,
}

impl Affine {
    pub fn constant(constant: i64) -> Self {
        Self { terms: BTreeMap::new(), constant }
    }

    pub fn variable(slot: Slot) -> Self {
        Self { terms: [(slot, 1)].into(), constant: 0 }
    }

    pub fn of(expr: &Expr) -> Option<Self> {
        match expr {
            Expr::Variable(slot) => Some(Self::variable(*slot)),
            Expr::Apply(op @ (Op::Add | Op::Subtract | Op::Multiply), sides, _) => {
                let (a, b) = (Self::of(&sides[0])?, Self::of(&sides[1])?);
                match op {
                    Op::Add => a.plus(1, &b),
                    Op::Subtract => a.plus(-1, &b),
                    _ if a.terms.is_empty() => b.times(a.constant),
                    _ => a.times(b.as_constant()?),
                }
            }
            _ => expr.as_i64().filter(|n| (1 - LARGEST..LARGEST).contains(n)).map(Self::constant),
        }
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn coefficient(&self, slot: Slot) -> i64 {
        self.terms.get(&slot).copied().unwrap_or(0)
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        let mut sum = self.clone();
        sum.constant += factor * other.constant;
        for (&slot, coefficient) in &other.terms {
            *sum.terms.entry(slot).or_default() += factor * coefficient;
        }
        sum.terms.retain(|_, coefficient| *coefficient != 0);
        let is_small = sum.terms.values().chain([&sum.constant]).all(|n| n.abs() < LARGEST);
        is_small.then_some(sum)
    }

    pub fn times(&self, factor: i64) -> Option<Self> {
        Self::default().plus(factor, self)
    }

    /// This form without `slot`, given that `zero`, in which it has coefficient ±1, is zero.
    pub fn eliminating(&self, slot: Slot, zero: &Self) -> Option<Self> {
        self.plus(-self.coefficient(slot) * zero.coefficient(slot), zero)
    }

    /// Whether this is at least zero wherever all the variables are.
    pub fn is_never_negative(&self) -> bool {
        self.constant >= 0 && self.terms.values().all(|&coefficient| coefficient >= 0)
    }
}

/// What a list of clauses says about its variables.
#[derive(Debug, Default)]
pub(super) struct Constraints {
    pub loops: Vec<Slot>,
    /// Forms that are at least zero.
    pub bounds: Vec<Affine>,
    /// Forms that are not zero.
    pub unequal: Vec<Affine>,
    /// The conditions that are not linear, each with the truth value that it must have.
    pub others: Vec<(Expr, bool)>,
}

impl Constraints {
    pub fn of(clauses: &[Clause]) -> Option<Self> {
        let mut found = Self::default();
        for clause in clauses {
            match clause {
                Clause::For(slot, Expr::Apply(Op::Range, ends, _)) => {
                    found.loops.push(*slot);
                    found.bounds.extend(bounds(&ends[0], -1, &Affine::variable(*slot))?);
                    found.bounds.extend(bounds(&ends[1], 1, &Affine::variable(*slot))?);
                }
                Clause::If(condition) => found.assume(condition, true),
                _ => return None,
            }
        }
        Some(found)
    }

    fn assume(&mut self, condition: &Expr, holds: bool) {
        match (condition, holds) {
            (Expr::Apply(Op::Not, inner, _), _) => self.assume(&inner[0], !holds),
            (Expr::And(sides), true) | (Expr::Or(sides), false) => {
                sides.iter().for_each(|side| self.assume(side, holds));
            }
            _ if self.assume_linear(condition, holds).is_some() => {}
            _ => self.others.push((condition.clone(), holds)),
        }
    }

    fn assume_linear(&mut self, condition: &Expr, holds: bool) -> Option<()> {
        let Expr::Apply(op @ (Op::Less | Op::Equal), sides, _) = condition else { return None };
        let gap = Affine::of(&sides[1])?.plus(-1, &Affine::of(&sides[0])?)?;
        match (op, holds) {
            (Op::Less, true) => self.bounds.push(gap.plus(-1, &Affine::constant(1))?),
            (Op::Less, false) => self.bounds.push(gap.times(-1)?),
            (_, true) => self.bounds.extend([gap.times(-1)?, gap]),
            (_, false) => self.unequal.push(gap),
        }
        Some(())
    }
}

/// Forms that are all at least zero exactly when `side * (end - form)` is, for a side of ±1.
fn bounds(end: &Expr, side: i64, form: &Affine) -> Option<Vec<Affine>> {
    if let Some(end) = Affine::of(end) {
        return Some(vec![end.plus(-1, form)?.times(side)?]);
    }
    let Expr::Apply(op, arguments, _) = end else { return None };
    let [a, b] = &arguments[..] else { return None };
    match (op, side) {
        (Op::Min, 1) | (Op::Max, -1) => {
            Some([bounds(a, side, form)?, bounds(b, side, form)?].concat())
        }
        (Op::Divide, _) => {
            let divisor = Affine::of(b)?.as_constant().filter(|&divisor| divisor > 0)?;
            let slack = Affine::constant(if side == 1 { 0 } else { divisor - 1 });
            bounds(a, side, &slack.plus(divisor, form)?)
        }
        (Op::Subtract, _) => bounds(a, side, &form.plus(1, &Affine::of(b)?)?),
        (Op::Add, _) => match Affine::of(a) {
            Some(a) => bounds(b, side, &form.plus(-1, &a)?),
            None => bounds(a, side, &form.plus(-1, &Affine::of(b)?)?),
        },
        _ => None,
    }
}
