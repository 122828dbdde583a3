//! Runs the intermediate form on symbolic numbers, which turns rules and claims into formulas.
//!
//! It follows the interpreter step by step. Where the interpreter would report a fault, the
//! condition for it is noted, and the prover refuses rules in which one can be met.

mod arithmetic;
mod collections;
mod counts;
mod folds;
mod loops;
mod moves;
mod needs;
mod probes;

use std::rc::Rc;

use dashu_int::IBig;
use sprague_core::{Error, ErrorKind, Meter, Result};
use sprague_rules::language::ir::{Clause, Expr, Program};
use sprague_rules::language::{Datum, Span};

use counts::Count;
pub(crate) use moves::{Layout, Move};
pub(crate) use needs::{Need, Needs};

use crate::automaton::Track;
use crate::logic::{Formula, Logic, Number};

const STEPS_PER_EXPRESSION: usize = 256;
const STEPS_PER_FORMULA: usize = 256;
const MAX_DEPTH: usize = 160;
/// A constant range is a quantifier if it is longer than this, unless that leaves the fragment.
const SHORT_RANGE: usize = 16;
/// The most items that are ever taken one by one.
const MAX_ITEMS: usize = 2048;

/// A value, as a function of the position.
#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    Number(Number),
    /// A collection that is constant.
    Known(Datum),
    List(Rc<[Value<'a>]>),
    /// The union of collections, in which a number stands for itself alone.
    Set(Rc<[Value<'a>]>),
    Range(Number, Option<Number>),
    /// A list of unknown length, with its frame. Each use makes new variables for its loops.
    Comprehension(&'a [Clause], &'a Expr, Rc<[Value<'a>]>),
    Reductions(Vec<Number>, Vec<usize>),
    Partitions(Number, usize),
    /// The digits of a variable, in this base.
    Digits(Track, u8),
    Zeckendorf(Track),
    Count(Count),
}

/// A fault in the rules or the claim, and where it happens.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub condition: Formula,
    pub error: Error,
}

/// What a translation leaves.
#[derive(Clone, Debug)]
pub(crate) struct Translation {
    pub logic: Logic,
    pub faults: Vec<Fault>,
    pub needs: Needs,
}

pub(crate) struct Translator<'a> {
    pub out: Translation,
    /// The value of the position that a claim is about.
    pub own_value: Number,
    /// Whether a claim may ask about a sum of heaps, and whether it has.
    pub may_add_heaps: bool,
    pub has_added_heaps: bool,
    layout: &'a Layout,
    rules: &'a Program,
    /// The rules, or the claim.
    program: &'a Program,
    meter: &'a mut Meter,
    frame: Vec<Value<'a>>,
    /// The conditions under which the current expression is evaluated.
    path: Vec<Formula>,
    /// The innermost operation or statement.
    span: Span,
    longest_unrolled: usize,
    depth: usize,
    formulas_paid: usize,
}

impl<'a> Translator<'a> {
    pub fn new(rules: &'a Program, layout: &'a Layout, meter: &'a mut Meter) -> Self {
        Self {
            out: Translation { logic: Logic::new(), faults: Vec::new(), needs: Needs::default() },
            own_value: Number::of(0),
            may_add_heaps: false,
            has_added_heaps: false,
            layout,
            rules,
            program: rules,
            meter,
            frame: Vec::new(),
            path: Vec::new(),
            span: rules.games[0].span,
            longest_unrolled: SHORT_RANGE,
            depth: 0,
            formulas_paid: 0,
        }
    }

    pub fn finish(mut self) -> Result<Translation> {
        self.pay()?;
        Ok(self.out)
    }

    fn locate(&self, error: Error) -> Error {
        self.program.source.locate(self.span, error)
    }

    /// The error for what no automaton is known to recognise.
    fn outside(&self, what: &str) -> Error {
        self.locate(Error::input(format!("automata cannot decide {what}")).with_help(
            "they take a fixed count of numbers, with `+`, `-`, `min`, `max`, `xor`, comparisons, \
             ranges, and `*`, `//` and `%` by constants",
        ))
    }

    fn fault(&mut self, condition: Formula, error: Error) {
        let condition = self.out.logic.and(self.path.iter().copied().chain([condition]));
        if condition != Formula::FALSE {
            self.out.faults.push(Fault { condition, error: self.locate(error) });
        }
    }

    fn need(&mut self, need: Need) {
        if !self.out.needs.has(need) {
            self.out.needs.add(need, self.locate(Error::input("")));
        }
    }

    fn pay(&mut self) -> Result<()> {
        let formulas = self.out.logic.len() - self.formulas_paid;
        self.formulas_paid += formulas;
        self.meter.spend(STEPS_PER_EXPRESSION + STEPS_PER_FORMULA * formulas)?;
        if self.out.logic.is_overgrown() {
            return Err(self.locate(Error::too_large("this is too long to be made an automaton")));
        }
        Ok(())
    }

    fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.pay()?;
        if self.depth == MAX_DEPTH {
            return Err(self.outside("a function that calls itself, or nesting this deep"));
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    fn at<T>(&mut self, span: Span, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span);
        let result = run(self);
        self.span = outer;
        result
    }

    fn assuming<T>(&mut self, conditions: &[Formula], run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.path.len();
        self.path.extend(conditions);
        let result = run(self);
        self.path.truncate(outer);
        result
    }

    /// Runs `run` in a new frame of a program, which starts with `values`.
    fn in_frame<T>(
        &mut self,
        program: &'a Program,
        mut values: Vec<Value<'a>>,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        values.resize(program.frame_size.max(values.len()), Value::Number(Number::of(0)));
        let frame = std::mem::replace(&mut self.frame, values);
        let outer = std::mem::replace(&mut self.program, program);
        let result = run(self);
        (self.frame, self.program) = (frame, outer);
        result
    }

    /// Translates a statement, and if it is outside the fragment, tries again with long constant
    /// ranges unrolled, as `k^2 for k in 1..30` needs.
    fn statement<T>(&mut self, run: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        let (faults, needs) = (self.out.faults.len(), self.out.needs.clone());
        match run(self) {
            Err(error) if error.kind() == ErrorKind::Input && self.longest_unrolled < MAX_ITEMS => {
                self.out.faults.truncate(faults);
                (self.out.needs, self.longest_unrolled) = (needs, MAX_ITEMS);
                let result = run(self);
                self.longest_unrolled = SHORT_RANGE;
                result
            }
            result => result,
        }
    }

    /// A claim, whose variables have these values.
    pub fn claim(
        &mut self,
        (program, claim): (&'a Program, &'a Expr),
        variables: &[Value<'a>],
    ) -> Result<Formula> {
        self.span = program.source.whole();
        self.statement(|this| this.in_frame(program, variables.to_vec(), |this| this.holds(claim)))
    }

    fn evaluate(&mut self, expr: &'a Expr) -> Result<Value<'a>> {
        self.deeper(|this| match expr {
            Expr::Constant(datum) => Ok(Value::of(datum.clone())),
            Expr::Variable(slot) => Ok(this.frame[*slot].clone()),
            Expr::Apply(op, arguments, span) => {
                let arguments = this.values(arguments)?;
                this.at(*span, |this| this.operate(*op, &arguments))
            }
            Expr::If(parts) => {
                let condition = this.holds(&parts[0])?;
                this.either(condition, |it| it.evaluate(&parts[1]), |it| it.evaluate(&parts[2]))
            }
            Expr::And(sides) | Expr::Or(sides) => this.connect(matches!(expr, Expr::Or(_)), sides),
            Expr::Fold(fold, clauses, body, span) => {
                this.at(*span, |this| this.fold(*fold, clauses, body))
            }
            Expr::Call(function, arguments, span) => {
                let (program, arguments) = (this.program, this.values(arguments)?);
                let body = &program.functions[*function].body;
                this.at(*span, |this| this.in_frame(program, arguments, |this| this.evaluate(body)))
            }
            Expr::Probe(probe, arguments, span) => {
                let arguments = this.values(arguments)?;
                this.at(*span, |this| this.probe(*probe, &arguments)).map(Value::Number)
            }
        })
    }

    fn values(&mut self, exprs: &'a [Expr]) -> Result<Vec<Value<'a>>> {
        exprs.iter().map(|expr| self.evaluate(expr)).collect()
    }

    fn holds(&mut self, condition: &'a Expr) -> Result<Formula> {
        let value = self.evaluate(condition)?;
        self.is_true(&value)
    }

    fn connect(&mut self, is_or: bool, sides: &'a [Expr; 2]) -> Result<Value<'a>> {
        let left = self.evaluate(&sides[0])?;
        let holds = self.is_true(&left)?;
        let right = |this: &mut Self| this.evaluate(&sides[1]);
        if !is_or {
            return self.either(holds, right, |_| Ok(Value::Number(Number::of(0))));
        }
        let is_flag = |number: &Number| {
            let is_bit = |bit: &IBig| bit.is_zero() || bit.is_one();
            number.cases().iter().all(|(_, form)| form.as_constant().is_some_and(is_bit))
        };
        if !is_flag(&self.number(&left)?) || holds == Formula::TRUE {
            return self.either(holds, |_| Ok(left), right);
        }
        // A plain disjunction has a smaller formula than a choice has.
        let fails = self.out.logic.not(holds);
        let right = self.assuming(&[fails], right)?;
        let (right, logic) = (self.number(&right)?, &mut self.out.logic);
        if !is_flag(&right) {
            return Ok(Value::Number(logic.choose(holds, Number::of(1), right)));
        }
        let sides = [holds, logic.is_true(&right)];
        let any = logic.or(sides);
        Ok(Value::Number(logic.indicator(any)))
    }

    /// A choice, each side of which is evaluated only where it is chosen.
    fn either(
        &mut self,
        condition: Formula,
        yes: impl FnOnce(&mut Self) -> Result<Value<'a>>,
        no: impl FnOnce(&mut Self) -> Result<Value<'a>>,
    ) -> Result<Value<'a>> {
        match condition {
            Formula::TRUE => yes(self),
            Formula::FALSE => no(self),
            _ => {
                let otherwise = self.out.logic.not(condition);
                let sides = (self.assuming(&[condition], yes)?, self.assuming(&[otherwise], no)?);
                self.choose(condition, sides)
            }
        }
    }
}
