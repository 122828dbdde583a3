//! Operations on numbers.

use dashu_int::IBig;
use itertools::Itertools;
use sprague_core::{Error, Result};
use sprague_rules::language::Datum;
use sprague_rules::language::ir::Op;
use sprague_rules::language::operation::apply;

use super::{Need, Translator, Value};
use crate::logic::{Formula, Linear, Logic, Number};

const MAX_PAIRS: usize = 1 << 14;

/// Why two forms were not joined.
enum Refusal {
    Outside,
    Limit(Error),
}

/// What joining the cases of two numbers brought to light.
#[derive(Default)]
struct Findings {
    faults: Vec<(Formula, Error)>,
    needs_bits: bool,
    factors: Vec<u8>,
    /// The coefficients that products and quotients bring into formulas.
    coefficients: Vec<IBig>,
}

impl Findings {
    fn join(
        &mut self,
        logic: &mut Logic,
        (op, is_unary): (Op, bool),
        guard: Formula,
        (a, b): (&Linear, &Linear),
    ) -> Result<Number, Refusal> {
        let mut constant = |arguments: &[&IBig]| match apply(
            op,
            &arguments.iter().map(|&n| Datum::of(n.clone())).collect_vec(),
        ) {
            Ok(result) => Ok(Some(result.number().clone())),
            Err(error) if error.is_limit() => Err(Refusal::Limit(error)),
            Err(error) => {
                self.faults.push((guard, error));
                Ok(None)
            }
        };
        let (a, b) = match (op, a.as_constant(), b.as_constant()) {
            (_, Some(a), Some(b)) => {
                let result = constant(&[a, b][..2 - usize::from(is_unary)])?;
                return Ok(Number::of(result.unwrap_or_default()));
            }
            (Op::Multiply | Op::BitAnd, Some(_), _) => (b, a),
            _ => (a, b),
        };
        // The interpreter finds the same faults whatever stands on the left.
        let by = match (op, b.as_constant()) {
            (Op::Divide | Op::Remainder | Op::ShiftLeft | Op::ShiftRight, Some(by)) => {
                if constant(&[&IBig::ONE, by])?.is_none() {
                    return Ok(Number::of(0));
                }
                match (op, u16::try_from(by)) {
                    (Op::Divide | Op::Remainder, _) => Some(by.clone()),
                    (_, Ok(shift)) => Some(IBig::ONE << usize::from(shift)),
                    _ => None,
                }
            }
            (_, by) => by.cloned(),
        };
        if let (Op::Multiply | Op::Divide, Some(by)) = (op, &by) {
            self.factors.extend(u8::try_from(by).ok().filter(|&by| by > 1));
        }
        match (op, &by) {
            (Op::Multiply | Op::ShiftLeft, Some(by)) => {
                self.coefficients.extend(a.terms.iter().map(|(_, factor)| factor * by));
            }
            (Op::Divide | Op::Remainder | Op::ShiftRight, Some(by)) => {
                self.coefficients.push(by.clone());
            }
            _ => {}
        }
        let opposite = a.times(&IBig::NEG_ONE);
        let is_mask = |by: &IBig| u8::try_from(by).is_ok_and(|by| by < 64 && by & (by + 1) == 0);
        Ok(match (op, by) {
            (Op::Multiply | Op::ShiftLeft, Some(by)) => a.times(&by).into(),
            (Op::Divide, Some(by)) if by < IBig::ZERO => logic.quotient(&opposite, &-by),
            (Op::Divide | Op::ShiftRight, Some(by)) => logic.quotient(a, &by),
            (Op::Remainder, Some(by)) if by < IBig::ZERO => {
                logic.remainder(&opposite, &-by).negated()
            }
            (Op::Remainder, Some(by)) => logic.remainder(a, &by),
            (Op::Power, Some(by)) if by.is_zero() => Number::of(1),
            (Op::Power, Some(by)) if by.is_one() => a.clone().into(),
            (Op::BitAnd, Some(by)) if is_mask(&by) => logic.remainder(a, &(by + 1)),
            (Op::Xor | Op::BitOr, _) if *a == Linear::default() || *b == Linear::default() => {
                a.plus(b).into()
            }
            (Op::Xor | Op::BitAnd | Op::BitOr, _) => {
                self.needs_bits = true;
                let table = match op {
                    Op::Xor => 0b0110,
                    Op::BitAnd => 0b1000,
                    _ => 0b1110,
                };
                logic.bitwise(table, a, b)
            }
            _ => return Err(Refusal::Outside),
        })
    }
}

impl<'a> Translator<'a> {
    pub(super) fn number(&self, value: &Value<'a>) -> Result<Number> {
        match value {
            Value::Number(number) => Ok(number.clone()),
            Value::Count(count) => {
                let error = Error::input("automata cannot decide this use of a count of digits")
                    .with_help("compare it with a small constant, or take its remainder by one");
                Err(self.program.source.locate(count.span, error))
            }
            _ => Err(self.outside("this use of a collection")),
        }
    }

    /// An operation from one or two numbers to a number.
    pub(super) fn arithmetic(&mut self, op: Op, arguments: &[Value<'a>]) -> Result<Value<'a>> {
        if let Some(result) = self.on_counts(op, arguments)? {
            return Ok(result);
        }
        let numbers: Vec<_> = arguments.iter().map(|value| self.number(value)).try_collect()?;
        self.on_numbers(op, &numbers[0], numbers.get(1)).map(Value::Number)
    }

    pub(super) fn on_numbers(&mut self, op: Op, a: &Number, b: Option<&Number>) -> Result<Number> {
        self.pay()?;
        let (logic, is_unary, zero) = (&mut self.out.logic, b.is_none(), Number::of(0));
        let b = b.unwrap_or(&zero);
        let pairs = a.cases().len() * b.cases().len();
        Ok(match op {
            Op::Add => logic.add(a, b),
            Op::Subtract => logic.add(a, &b.negated()),
            Op::Min | Op::Max => logic.extreme(op == Op::Max, a, b),
            Op::Abs => logic.extreme(true, a, &a.negated()),
            Op::Equal | Op::Less => {
                let holds = if op == Op::Less { logic.less(a, b) } else { logic.equal(a, b) };
                logic.indicator(holds)
            }
            Op::FloorRoot if !a.variables().is_empty() => {
                let radicand = b.as_constant().and_then(|radicand| u32::try_from(radicand).ok());
                let radicand = radicand.filter(|&radicand| radicand.isqrt().pow(2) != radicand);
                let radicand = radicand.ok_or_else(|| self.outside("this square root"))?.into();
                self.need(Need::Root(radicand));
                self.out.logic.root_multiple(a, radicand)
            }
            _ if pairs > MAX_PAIRS => return Err(self.outside("an operation with so many cases")),
            _ => {
                self.meter.spend(super::STEPS_PER_EXPRESSION * pairs)?;
                let mut found = Findings::default();
                let joined = logic.try_pairs((a, b), |logic, guard, a, b| {
                    found.join(logic, (op, is_unary), guard, (a, b))
                });
                let joined = joined.map_err(|refusal| match refusal {
                    Refusal::Limit(error) => self.locate(error),
                    Refusal::Outside => self.outside(match op {
                        Op::Multiply => "a product of two variables",
                        Op::Divide | Op::Remainder => "division by a variable",
                        Op::ShiftLeft | Op::ShiftRight => "a shift by a variable",
                        Op::Power => "a power that is not constant",
                        _ => "this function of a variable",
                    }),
                })?;
                found.faults.into_iter().for_each(|(guard, error)| self.fault(guard, error));
                self.out.needs.factors.extend(found.factors);
                let marked = || self.program.source.locate(self.span, Error::input(""));
                found
                    .coefficients
                    .iter()
                    .for_each(|it| self.out.logic.large_factors.note(it, marked));
                if found.needs_bits {
                    self.need(Need::Bits);
                }
                joined
            }
        })
    }
}
