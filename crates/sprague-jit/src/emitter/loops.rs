//! Control flow: conditions and loops.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value, types};
use cranelift_frontend::Variable;
use sprague_rules::language::ir::{Clause, Expr, Fold, Op};

use super::Emitter;
use super::cost::OpenLoop;
use super::expression::Number;
use crate::{Exit, runtime};

type Body<'b, 'a> = &'b mut dyn FnMut(&mut Emitter<'a>) -> Option<()>;

impl<'a> Emitter<'a> {
    pub(crate) fn constant(&mut self, number: i64) -> Value {
        self.code.ins().iconst(types::I64, number)
    }

    pub(crate) fn variable(&mut self, first: Value) -> Variable {
        let variable = self.code.declare_var(types::I64);
        self.code.def_var(variable, first);
        variable
    }

    pub(crate) fn assign(&mut self, variable: Variable, number: i64) {
        let value = self.constant(number);
        self.code.def_var(variable, value);
    }

    pub(crate) fn add_to(&mut self, variable: Variable, step: i64) {
        let value = self.code.use_var(variable);
        let value = self.code.ins().iadd_imm_s(value, step);
        self.code.def_var(variable, value);
    }

    pub(crate) fn continue_in(&mut self, block: Block) {
        self.code.ins().jump(block, &[]);
        self.code.switch_to_block(block);
    }

    /// Continues in a new block, to which later code may jump back.
    pub(crate) fn start_block(&mut self) -> Block {
        let block = self.code.create_block();
        self.continue_in(block);
        block
    }

    pub(crate) fn leave_when(&mut self, condition: Value, target: Block) {
        let onward = self.code.create_block();
        // Otherwise the rest of a cold path would lie in the middle of the hot one.
        if self.code.current_block().is_some_and(|block| self.code.func.layout.is_cold(block)) {
            self.code.set_cold_block(onward);
        }
        self.code.ins().brif(condition, target, &[], onward, &[]);
        self.code.switch_to_block(onward);
    }

    pub(crate) fn leave_if(&mut self, relation: IntCC, value: Value, number: i64, target: Block) {
        let condition = self.code.ins().icmp_imm_s(relation, value, number);
        self.leave_when(condition, target);
    }

    /// Goes to `target` if the condition has this truth value.
    pub(crate) fn leave_on(&mut self, condition: &Expr, truth: bool, target: Block) -> Option<()> {
        match condition {
            Expr::Apply(Op::Not, inner, _) => self.leave_on(&inner[0], !truth, target)?,
            Expr::And(sides) | Expr::Or(sides) => {
                let (decisive, onward) =
                    (matches!(condition, Expr::Or(_)), self.code.create_block());
                self.leave_on(
                    &sides[0],
                    decisive,
                    if decisive == truth { target } else { onward },
                )?;
                self.leave_on(&sides[1], truth, target)?;
                self.continue_in(onward);
            }
            _ => {
                let value = self.number(condition)?.value;
                self.leave_if(if truth { IntCC::NotEqual } else { IntCC::Equal }, value, 0, target);
            }
        }
        Some(())
    }

    /// Emits `body` to run once for each way through the clauses.
    pub(crate) fn clauses(&mut self, clauses: &[Clause], body: Body<'_, 'a>) -> Option<()> {
        let Some((clause, later)) = clauses.split_first() else { return body(self) };
        let mut with = |this: &mut Self, slot: usize, number: Number| {
            let outer = this.slots[slot].replace(number);
            this.clauses(later, body)?;
            this.slots[slot] = outer;
            Some(())
        };
        match clause {
            Clause::If(condition) => {
                let after = self.code.create_block();
                self.leave_on(condition, false, after)?;
                let before = self.cost;
                self.clauses(later, body)?;
                // The condition may seldom hold.
                self.cost = before + (self.cost - before) / 2;
                self.continue_in(after);
                Some(())
            }
            Clause::Let(slot, value) => {
                let value = self.number(value)?;
                with(self, *slot, value)
            }
            Clause::For(slot, Expr::Apply(Op::Range, ends, _)) => {
                let (first, last) = (self.number(&ends[0])?, self.number(&ends[1])?);
                let (low, high) = (first.low, last.high.max(first.low));
                self.count(first.value, last.value, &mut |this, value| {
                    with(this, *slot, Number { value, low, high })
                })
            }
            Clause::For(slot, collection) => {
                let (start, length, (low, high)) = self.collection(collection)?;
                let (first, last) = (self.constant(0), self.code.ins().iadd_imm_s(length, -1));
                self.count(first, last, &mut |this, index| {
                    let value = this.item(start, index);
                    with(this, *slot, Number { value, low, high })
                })
            }
        }
    }

    fn count(
        &mut self,
        first: Value,
        last: Value,
        body: &mut dyn FnMut(&mut Self, Value) -> Option<()>,
    ) -> Option<()> {
        let after = self.code.create_block();
        let is_empty = self.code.ins().icmp(IntCC::SignedGreaterThan, first, last);
        self.leave_when(is_empty, after);
        let turns = self.code.ins().isub(last, first);
        self.priced(|this, price| {
            this.pay_turns(turns, price);
            let counter = this.variable(first);
            let head = this.start_block();
            let value = this.code.use_var(counter);
            this.loops.push(OpenLoop { counter: value, last, price });
            body(this, value)?;
            this.loops.pop();
            this.add_to(counter, 1);
            // Comparing before the step keeps the largest number from wrapping round.
            let goes_on = this.code.ins().icmp(IntCC::SignedLessThan, value, last);
            this.code.ins().brif(goes_on, head, &[], after, &[]);
            this.code.switch_to_block(after);
            Some(())
        })
    }

    pub(crate) fn item(&mut self, start: Value, index: Value) -> Value {
        let offset = self.code.ins().ishl_imm_u(index, 3);
        let address = self.code.ins().iadd(start, offset);
        self.code.ins().load(types::I64, MemFlagsData::trusted(), address, 0)
    }

    /// The address and the number of the items, and bounds on them.
    pub(crate) fn collection(&mut self, collection: &Expr) -> Option<(Value, Value, (i128, i128))> {
        match collection {
            Expr::Constant(datum) => {
                let (start, items) = (self.storage.constant(datum)?, datum.items());
                let bounds = (items.iter().min()?.small()?, items.iter().max()?.small()?);
                Some((self.constant(start), self.constant(items.len() as i64), bounds))
            }
            Expr::Apply(op, arguments, _) if collection.is_collection() && *op != Op::From => {
                let (arguments, buffer) = (self.numbers(arguments)?, self.storage.buffer(*op)?);
                let (a, b, buffer) = (arguments[0], arguments.last()?, self.constant(buffer));
                let length =
                    self.call(runtime::fill as *const (), [a.value, b.value, buffer, self.words]);
                let start = self.code.ins().load(types::I64, MemFlagsData::trusted(), buffer, 0);
                Some((start, length, (0, a.high.max(0))))
            }
            _ => None,
        }
    }

    pub(crate) fn fold(&mut self, fold: Fold, clauses: &[Clause], body: &Expr) -> Option<Number> {
        let extreme = if fold == Fold::With(Op::Min) { i64::MAX } else { i64::MIN };
        let first = self.constant(fold.identity().unwrap_or(extreme));
        let (total, after) = (self.variable(first), self.code.create_block());
        let Fold::With(op) = fold else {
            let decisive = fold == Fold::Any;
            self.assign(total, decisive.into());
            let depth = self.loops.len();
            self.clauses(clauses, &mut |this| {
                this.leaving_loops(depth, after, |this, after| this.leave_on(body, decisive, after))
            })?;
            self.code.def_var(total, first);
            self.continue_in(after);
            return Some(Number { value: self.code.use_var(total), low: 0, high: 1 });
        };
        self.clauses(clauses, &mut |this| {
            let (next, so_far) = (this.number(body)?, Number::any(this.code.use_var(total)));
            let combined = this.binary(op, so_far, next)?;
            this.code.def_var(total, combined.value);
            Some(())
        })?;
        let value = self.code.use_var(total);
        if fold.identity().is_none() {
            self.leave_if(IntCC::Equal, value, extreme, self.exit(Exit::Fault));
        }
        Some(Number::any(value))
    }
}
