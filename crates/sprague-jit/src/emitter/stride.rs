//! The common innermost loop, whose options lie evenly spaced in the table. If both of its ends
//! are inside, so is all between, and a tight function of the runtime marks them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use sprague_core::table::cell::FIRST_VALUE;
use sprague_rules::language::ir::{Clause, Expr, Op, Program, Rule, Slot, Term};
use sprague_rules::language::recognise::Affine;

use super::Emitter;
use super::cost;
use super::expression::Number;
use crate::{runtime, word};

/// A shorter loop does not repay the call.
const MIN_TURNS: i64 = 6;

pub(crate) struct EvenLoop<'r> {
    slot: Slot,
    ends: &'r [Expr],
    term: &'r Term,
}

impl<'r> EvenLoop<'r> {
    /// The last clause of a rule, if it is such a loop.
    pub fn of(rule: &'r Rule, program: &Program) -> Option<Self> {
        let (Clause::For(slot, Expr::Apply(Op::Range, ends, _)), [term]) =
            (rule.clauses.last()?, rule.terms.as_deref()?)
        else {
            return None;
        };
        let is_linear = |expr: &Expr| !expr.uses(*slot) || Affine::of(expr).is_some();
        let is_plain = term.is_single() && program.games[term.game].forbidden.is_empty();
        (is_plain && term.arguments.iter().all(is_linear)).then_some(Self {
            slot: *slot,
            ends,
            term,
        })
    }
}

impl Emitter<'_> {
    /// Goes to `done` after the loop, or if an option is outside or has no value, goes on to the
    /// code that follows. That must run the loop afresh, which marks nothing wrongly.
    pub(crate) fn even_loop(&mut self, even: &EvenLoop, done: Block) -> Option<()> {
        let afresh = self.code.create_block();
        let (first, last) = (self.number(&even.ends[0])?, self.number(&even.ends[1])?);
        let turns = self.binary(Op::Subtract, last, first)?.value;
        self.leave_if(IntCC::SignedLessThan, turns, MIN_TURNS, afresh);
        let price = self.constant(cost::MARK);
        self.pay_turns(turns, price);
        let outer = self.slots[even.slot];
        self.checked_address(even, last, afresh)?;
        let (start, one) =
            (self.checked_address(even, first, afresh)?, self.number(&Expr::number(1))?);
        let second = self.binary(Op::Add, first, one)?;
        let second = self.checked_address(even, second, afresh)?;
        self.slots[even.slot] = outer;
        let step = self.code.ins().isub(second, start);
        if self.form.has_small_values() {
            let gather_run = self.constant(runtime::gather_run::<u8> as *const () as i64);
            let cells = self.call_at(gather_run, &[start, step, turns]);
            let marks = self.code.ins().band_imm_u(cells, (1 << FIRST_VALUE) - 1);
            self.leave_when(marks, afresh);
            self.gather(cells);
            self.code.ins().jump(done, &[]);
        } else {
            let stamp_run = match self.form.width {
                1 => runtime::stamp_run::<u8> as *const (),
                2 => runtime::stamp_run::<u16> as *const (),
                _ => runtime::stamp_run::<u32> as *const (),
            };
            let (seen, stamp) = (self.fixed(word::SEEN), self.code.use_var(self.stamp));
            let is_marked = self.call(stamp_run, [start, step, turns, seen, stamp]);
            self.code.ins().brif(is_marked, done, &[], afresh, &[]);
        }
        self.code.switch_to_block(afresh);
        Some(())
    }

    /// The cell of the option at one value of the loop's variable.
    fn checked_address(
        &mut self,
        even: &EvenLoop,
        variable: Number,
        outside: Block,
    ) -> Option<Value> {
        self.slots[even.slot] = Some(variable);
        let at: Vec<Value> =
            self.numbers(&even.term.arguments)?.iter().map(|number| number.value).collect();
        for (axis, &coordinate) in at.iter().enumerate() {
            self.leave_if_outside(even.term.game, axis, coordinate, outside);
        }
        Some(self.address(even.term.game, &at, &[]))
    }
}
