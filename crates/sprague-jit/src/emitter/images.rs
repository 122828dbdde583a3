//! Where the rules treat some coordinates alike, a position takes the cell of an earlier image.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use sprague_core::table::cell::OPEN;
use sprague_rules::language::recognise::reorderings;

use super::{Emitter, cost};

impl Emitter<'_> {
    /// Goes to `finish` if an image is known.
    pub(super) fn copy_image(&mut self) {
        let mut orders = reorderings(self.program, self.game);
        let first_moved = |order: &[usize]| (0..order.len()).find(|&axis| order[axis] != axis);
        // An image that differs only in the last axes is still in the cache.
        orders.sort_by_key(|order| std::cmp::Reverse(first_moved(order)));
        for order in orders {
            let Some(moved) = first_moved(&order) else { continue };
            let image: Vec<Value> = order.iter().map(|&axis| self.at[axis]).collect();
            let unknown = self.code.create_block();
            let is_later = self.code.ins().icmp(
                IntCC::UnsignedGreaterThanOrEqual,
                image[moved],
                self.at[moved],
            );
            self.leave_when(is_later, unknown);
            for axis in (moved..order.len()).filter(|&axis| order[axis] != axis) {
                self.leave_if_outside(self.game, axis, image[axis], unknown);
            }
            let address = self.address(self.game, &image, &[]);
            let cell = self.load_cell(address);
            self.leave_if(IntCC::UnsignedLessThanOrEqual, cell, OPEN.into(), unknown);
            let price = self.constant(cost::POSITION);
            self.pay(price);
            self.code.def_var(self.result, cell);
            self.code.ins().jump(self.finish, &[]);
            self.code.switch_to_block(unknown);
        }
    }
}
