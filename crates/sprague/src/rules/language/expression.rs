//! An expression of the rule language by itself: a claim, or a parameter such as `f=[isqrt(n)]`.

use std::fmt;

use dashu_int::IBig;

use super::datum::{Datum, Type};
use super::interpret::Machine;
use super::ir::{Expr, Program};
use super::lower;
use super::source::{Source, Span};
use crate::{Budget, Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    program: Program,
    expr: Expr,
    of_type: Type,
}

impl Expression {
    /// Reads an expression that gives a number, in the named variables, which are numbers too.
    pub fn parse(origin: &str, text: &str, variables: &[&str]) -> Result<Self> {
        let variables: Vec<_> = variables.iter().map(|&name| (name, Type::Number)).collect();
        let expression = Self::parse_with(origin, text, &variables, &[])?;
        if !expression.of_type.is_number() {
            let message = format!("expected a number, found {}", expression.of_type);
            return Err(expression.locate(Error::input(message)));
        }
        Ok(expression)
    }

    /// Reads an expression of any type. A probe, such as `grundy`, is a name that the caller
    /// answers when it is evaluated; it may be used bare or with arguments.
    pub fn parse_with(
        origin: &str,
        text: &str,
        variables: &[(&str, Type)],
        probes: &[(&str, Type)],
    ) -> Result<Self> {
        let source = Source::new(origin, text);
        let (program, expr, of_type) = lower::lone_expression(source, variables, probes)?;
        Ok(Self { program, expr, of_type })
    }

    /// The value of an expression from [`parse`](Self::parse), where the variables have these
    /// values.
    pub fn evaluate(&self, values: &[IBig], budget: &Budget) -> Result<IBig> {
        let values: Vec<Datum> = values.iter().cloned().map(Datum::Number).collect();
        Ok(Machine::new(&self.program, budget, &values).evaluate(&self.expr)?.number().clone())
    }

    /// The value, with `probe` answering each probe by its index and arguments.
    pub fn evaluate_with(
        &self,
        values: &[Datum],
        budget: &Budget,
        mut probe: impl FnMut(usize, &[Datum]) -> Result<Datum>,
    ) -> Result<Datum> {
        Machine::new(&self.program, budget, values).with_probe(&mut probe).evaluate(&self.expr)
    }

    pub fn of_type(&self) -> &Type {
        &self.of_type
    }

    /// The checked form, in which variable `i` has slot `i`.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// Marks the whole expression as the place of an error.
    pub fn locate(&self, error: Error) -> Error {
        self.program.source.locate(self.span(), error)
    }

    fn span(&self) -> Span {
        Span { start: 0, end: self.program.source.text().len() }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.program.source.quote(self.span()))
    }
}
