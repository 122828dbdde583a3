//! The set of the values of a position's options: one word while the values are small, and
//! otherwise a stamp in memory for each.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use sprague_core::table::cell::FIRST_VALUE;

use super::Emitter;
use crate::{Exit, word};

impl Emitter<'_> {
    pub(super) fn forget_values(&mut self) {
        if self.form.has_small_values() {
            self.assign(self.gathered, 0);
        } else {
            self.add_to(self.stamp, 1);
        }
    }

    /// Adds the value that this cell stands for.
    pub(super) fn see(&mut self, cell: Value) {
        if self.form.has_small_values() {
            // A sum that is too large for the word wraps round to the bits of no value.
            let one = self.fixed(word::ONE);
            let bit = self.code.ins().ishl(one, cell);
            self.gather(bit);
        } else {
            let value = self.code.ins().iadd_imm_s(cell, -i64::from(FIRST_VALUE));
            let (address, stamp) = (self.stamp_address(value), self.code.use_var(self.stamp));
            self.code.ins().istore32(MemFlagsData::trusted(), stamp, address, 0);
        }
    }

    /// Adds a set of the cells of small values.
    pub(super) fn gather(&mut self, cells: Value) {
        let earlier = self.code.use_var(self.gathered);
        let all = self.code.ins().bor(earlier, cells);
        self.code.def_var(self.gathered, all);
    }

    /// Exits if the mex is too large to store.
    pub(super) fn mex(&mut self) -> Value {
        let value = if self.form.has_small_values() {
            let gathered = self.code.use_var(self.gathered);
            let values = self.code.ins().ushr_imm_u(gathered, i64::from(FIRST_VALUE));
            let missing = self.code.ins().bnot(values);
            self.code.ins().ctz(missing)
        } else {
            self.least_unstamped()
        };
        let limit = self.form.value_limit.into();
        self.leave_if(IntCC::UnsignedGreaterThanOrEqual, value, limit, self.exit(Exit::Fault));
        value
    }

    fn stamp_address(&mut self, value: Value) -> Value {
        let (seen, offset) = (self.fixed(word::SEEN), self.code.ins().ishl_imm_u(value, 2));
        self.code.ins().iadd(seen, offset)
    }

    fn least_unstamped(&mut self) -> Value {
        let zero = self.constant(0);
        let least = self.variable(zero);
        let (head, found) = (self.start_block(), self.code.create_block());
        let value = self.code.use_var(least);
        let address = self.stamp_address(value);
        let mark = self.code.ins().uload32(MemFlagsData::trusted(), address, 0);
        let stamp = self.code.use_var(self.stamp);
        let is_seen = self.code.ins().icmp(IntCC::Equal, mark, stamp);
        self.add_to(least, 1);
        self.code.ins().brif(is_seen, head, &[], found, &[]);
        self.code.switch_to_block(found);
        value
    }
}
