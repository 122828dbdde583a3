//! The common innermost loop, whose options lie evenly spaced in the table. If both of its ends
//! are inside, so is all between, and the loop only steps a pointer for each part.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::expression::Number;
use super::position::Emitter;
use super::word;
use crate::engine::table::cell::FIRST_VALUE;
use crate::rules::language::ir::{Clause, Expr, Op, Program, Rule, Slot, Term};
use crate::rules::language::recognise::Affine;

pub(super) struct EvenLoop<'r> {
    slot: Slot,
    ends: &'r [Expr],
    terms: &'r [Term],
}

impl<'r> EvenLoop<'r> {
    /// The last clause of a rule, if it is such a loop.
    pub fn of(rule: &'r Rule, program: &Program) -> Option<Self> {
        let &Clause::For(slot, Expr::Apply(Op::Range, ref ends, _)) = rule.clauses.last()? else { return None };
        let is_linear = |expr: &Expr| !expr.uses(slot) || Affine::of(expr).is_some();
        let is_even = |term: &Term| {
            term.is_single() && program.games[term.game].forbidden.is_empty() && term.arguments.iter().all(is_linear)
        };
        let terms = rule.terms.as_deref().filter(|terms| !terms.is_empty() && terms.iter().all(is_even))?;
        Some(Self { slot, ends, terms })
    }
}

impl Emitter<'_> {
    /// Goes to `done` after the loop, or at any option that is outside or has no value, goes on to
    /// the code that follows. That must run the loop afresh, which marks nothing wrongly.
    pub(super) fn even_loop(&mut self, even: &EvenLoop, decided: Block, done: Block) -> Option<()> {
        let afresh = self.code.create_block();
        let (first, last) = (self.number(&even.ends[0])?, self.number(&even.ends[1])?);
        let is_empty = self.code.ins().icmp(IntCC::SignedGreaterThan, first.value, last.value);
        self.leave_when(is_empty, done);
        let turns = self.code.ins().isub(last.value, first.value);
        self.burn(turns);
        self.addresses(even, last, Some(afresh))?;
        let starts = self.addresses(even, first, Some(afresh))?;
        let one = self.number(&Expr::number(1))?;
        let second = self.binary(Op::Add, first, one)?;
        let seconds = self.addresses(even, second, None)?;
        let steps = seconds.iter().zip(&starts).map(|(&second, &start)| self.code.ins().isub(second, start));
        let steps: Vec<Value> = steps.collect();
        let pointers: Vec<_> = starts.into_iter().map(|start| self.variable(start)).collect();
        let left = self.variable(turns);
        let head = self.start_block();
        let mut sum = self.constant(0);
        for (pointer, step) in pointers.into_iter().zip(steps) {
            let address = self.code.use_var(pointer);
            let cell = self.load_cell(address);
            self.leave_if(IntCC::UnsignedLessThan, cell, FIRST_VALUE.into(), afresh);
            let value = self.code.ins().iadd_imm_s(cell, -i64::from(FIRST_VALUE));
            sum = self.code.ins().bxor(sum, value);
            let next = self.code.ins().iadd(address, step);
            self.code.def_var(pointer, next);
        }
        self.mark(sum, decided);
        self.add_to(left, -1);
        let left = self.code.use_var(left);
        self.leave_if(IntCC::SignedLessThan, left, 0, done);
        self.code.ins().jump(head, &[]);
        self.code.switch_to_block(afresh);
        Some(())
    }

    /// The cell of each part at one value of the loop's variable.
    fn addresses(&mut self, even: &EvenLoop, variable: Number, outside: Option<Block>) -> Option<Vec<Value>> {
        self.slots[even.slot] = Some(variable);
        let mut addresses = Vec::new();
        for term in even.terms {
            let at: Vec<Value> = self.numbers(&term.arguments)?.iter().map(|number| number.value).collect();
            for (axis, &coordinate) in at.iter().enumerate() {
                let extent = self.fixed(word::extent(term.game, axis));
                let is_outside = self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, coordinate, extent);
                outside.into_iter().for_each(|outside| self.leave_when(is_outside, outside));
            }
            addresses.push(self.address(term.game, &at, &[]));
        }
        Some(addresses)
    }
}
