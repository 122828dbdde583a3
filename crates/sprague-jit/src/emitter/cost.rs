//! Counts the steps of the code, with nothing added to the turns of its loops.
//!
//! A loop pays for all its turns as it starts, and gets back those that it leaves undone. Costs are
//! in quarters of a step.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value, types};

use super::Emitter;
use crate::{Exit, MAX_INSTRUCTIONS, QUARTERS_PER_POLL};

pub(crate) const POSITION: i64 = 8;
pub(crate) const LOOK_UP: i64 = 3;
pub(crate) const DIVISION: i64 = 3;
/// A turn of [`stamp_run`](crate::runtime::stamp_run).
pub(crate) const MARK: i64 = 3;
pub(crate) const GCD: i64 = 60;
pub(crate) const CALL: i64 = 24;

/// A loop round the code that is being written.
#[derive(Clone, Copy)]
pub(crate) struct OpenLoop {
    pub counter: Value,
    pub last: Value,
    pub price: Value,
}

impl Emitter<'_> {
    /// Gives up if the function grows too large to compile, or the budget runs out.
    pub(crate) fn check_size(&mut self) -> Option<()> {
        const STEPS_PER_NODE: usize = 256;
        self.meter.spend(STEPS_PER_NODE).ok()?;
        (self.code.func.dfg.num_insts() <= MAX_INSTRUCTIONS).then_some(())
    }

    /// Pays `price`, or exits to let the caller poll.
    pub(crate) fn pay(&mut self, price: Value) {
        let left = self.code.use_var(self.steps_left);
        let is_short = self.code.ins().icmp(IntCC::UnsignedLessThan, left, price);
        self.leave_when(is_short, self.exit(Exit::Poll));
        let left = self.code.ins().isub(left, price);
        self.code.def_var(self.steps_left, left);
    }

    /// Pays for so many turns, which may be any unsigned number.
    pub(crate) fn pay_turns(&mut self, turns: Value, price: Value) {
        self.leave_if(IntCC::UnsignedGreaterThan, turns, QUARTERS_PER_POLL, self.exit(Exit::Poll));
        let total = self.code.ins().imul(turns, price);
        self.pay(total);
    }

    /// Writes `body`, giving it a constant that will hold its own cost.
    pub(crate) fn priced(
        &mut self,
        body: impl FnOnce(&mut Self, Value) -> Option<()>,
    ) -> Option<()> {
        let (before, price) = (self.cost, self.constant(0));
        body(self, price)?;
        let definition = self.code.func.dfg.value_def(price).unwrap_inst();
        self.code.func.replace(definition).iconst(types::I64, 1 + self.cost - before);
        Some(())
    }

    /// Writes `test`, which may leave for `target`, outside all but the first `depth` open loops.
    pub(crate) fn leaving_loops(
        &mut self,
        depth: usize,
        target: Block,
        test: impl FnOnce(&mut Self, Block) -> Option<()>,
    ) -> Option<()> {
        if self.loops.len() == depth {
            return test(self, target);
        }
        let (refund, onward) = (self.code.create_block(), self.code.create_block());
        test(self, refund)?;
        self.code.ins().jump(onward, &[]);
        self.code.switch_to_block(refund);
        self.code.set_cold_block(refund);
        let mut left = self.code.use_var(self.steps_left);
        for open in &self.loops[depth..] {
            let undone = self.code.ins().isub(open.last, open.counter);
            let saved = self.code.ins().imul(undone, open.price);
            left = self.code.ins().iadd(left, saved);
        }
        self.code.def_var(self.steps_left, left);
        self.code.ins().jump(target, &[]);
        self.code.switch_to_block(onward);
        Some(())
    }
}
