//! The condition that keeps only some positions of a range, and the names that a claim may use.

use dashu_base::Gcd;
use itertools::Itertools;
use sprague_rules::language::ir::{Expr, Op};
use sprague_rules::language::{Datum, Expression, Type};

use super::bounds::{Space, write_position};
use super::check::{Variable, read_claim, variables};
use super::named::NamedGames;
use crate::{Budget, Error, Notation, Result};

/// The longest step along which a condition is expected to repeat.
const MAX_MODULUS: u64 = 1 << 16;

pub(super) struct Condition {
    expression: Expression,
    variables: Vec<Variable>,
}

impl Condition {
    pub fn read(space: &Space, text: &str) -> Result<Self> {
        let rules = Notation::rules_of(&space.game)?;
        let variables = variables(space, rules.as_ref());
        let of_type = |it: &Variable| if it.is_list { Type::Number.list() } else { Type::Number };
        let typed = variables.iter().map(|it| (it.name.as_str(), of_type(it))).collect_vec();
        let expression = Expression::parse_with("the condition", text, rules.as_ref(), &typed, &[])
            .map_err(|error| {
                let marked = error.place().map(|place| &place.text[place.span.clone()]);
                match matches!(marked, Some("grundy" | "P" | "N")) {
                    true => error.with_help("a condition is about the numbers of a position alone"),
                    false => error,
                }
            })?;
        if *expression.of_type() != Type::Truth {
            let error = Error::input(format!("this is {}, not a condition", expression.of_type()));
            return Err(
                expression.locate(error.with_help(format!("compare it, as in `{expression} > 0`")))
            );
        }
        Ok(Self { expression, variables })
    }

    /// The step with which it probably repeats, to judge by its constant divisors.
    pub fn modulus(&self) -> u64 {
        let lcm_of = |wanted: Op| {
            let mut lcm = 1u64;
            let mut note = |expr: &Expr| {
                if let Expr::Apply(op, operands, _) = expr
                    && *op == wanted
                    && let Some(divisor @ 1..) = operands[1].as_i64().map(i64::unsigned_abs)
                {
                    lcm = (lcm / lcm.gcd(divisor)).saturating_mul(divisor);
                }
                false
            };
            let bodies = self.expression.program().functions.iter().map(|it| &it.body);
            bodies.chain([self.expression.expr()]).any(|body| body.any(&mut note));
            lcm
        };
        let modulus = lcm_of(Op::Divide).saturating_mul(lcm_of(Op::Remainder));
        if modulus <= MAX_MODULUS { modulus } else { 1 }
    }

    pub fn holds(&self, at: &[u64], budget: &Budget) -> Result<bool> {
        let values = self.variables.iter().map(|variable| match &at[variable.axes.clone()] {
            numbers if variable.is_list => Datum::list(numbers.iter().copied().map(Datum::of)),
            numbers => Datum::of(numbers[0]),
        });
        let truth =
            self.expression.evaluate_with(&values.collect_vec(), budget, |_, _| Ok(Datum::ZERO));
        truth
            .map(|truth| truth.is_true())
            .map_err(|error| error.context(format_args!("at the position {}", write_position(at))))
    }
}

/// Fails unless a text is a claim about these positions, with the coordinates that have starting
/// values too.
pub(crate) fn validate_claim(space: &Space, claim: &str) -> Result<()> {
    let rules = Notation::rules_of(&space.game)?;
    let mut variables = variables(space, rules.as_ref());
    let further = rules.iter().flat_map(|it| &it.main().coordinates[it.main().given().len()..]);
    variables.extend(further.map(|(name, kind)| Variable {
        name: name.clone(),
        axes: 0..0,
        is_list: kind.of_values() != Type::Number,
    }));
    read_claim(claim, rules.as_ref(), &variables, &NamedGames::in_text(claim)).map(drop)
}
