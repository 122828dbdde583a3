//! Compiled claims: code that runs along a row of a finished table for as long as a claim holds.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use sprague_core::Budget;
use sprague_core::table::cell::{FIRST_VALUE, Mode};
use sprague_core::table::sheet::Sheet;
use sprague_rules::language::Probes;
use sprague_rules::language::ir::{Expr, Program};

use crate::emitter::{Emitter, Number};
use crate::{Compiled, Exit, word};

pub struct ClaimScanner(Compiled);

impl ClaimScanner {
    /// `claim` is flattened rules that forbid the positions at which the claim is false.
    pub fn new(claim: &Program, sheet: &Sheet) -> Option<Self> {
        let is_near = sheet.origin.iter().all(|&low| low < 1 << 30);
        let origin = Some(&sheet.origin[..]).filter(|_| is_near)?;
        Compiled::build(
            claim,
            Mode::VALUES,
            sheet.grid.width(),
            1,
            Some(origin),
            &Budget::current(),
        )
        .map(Self)
    }

    /// The number of positions, from `at` along the last coordinate and up to `end`, at which the
    /// claim is seen to hold. The next one needs the interpreter.
    pub fn count_true(&mut self, sheet: &mut Sheet, at: &[u64], end: u64) -> u64 {
        let mut offsets: smallvec::SmallVec<[u64; 12]> =
            at.iter().zip(&sheet.origin).map(|(at, low)| at - low).collect();
        let last = at.len() - 1;
        let first = offsets[last];
        let exit = self.0.run(
            std::slice::from_mut(&mut sheet.grid),
            0,
            &mut offsets,
            end - sheet.origin[last],
        );
        offsets[last] - first + u64::from(exit == Exit::Done)
    }

    /// The steps of the last [`count_true`](Self::count_true), for its caller to count.
    pub fn steps(&self) -> usize {
        self.0.steps()
    }
}

impl Emitter<'_> {
    /// Exits unless the position has a nimber and the claim holds there.
    pub(super) fn test_claim(
        &mut self,
        origin: &[u64],
        conditions: &[&Expr],
        cell: Value,
        price: Value,
    ) -> Option<()> {
        let fault = self.exit(Exit::Fault);
        self.pay(price);
        self.leave_if(IntCC::UnsignedLessThan, cell, FIRST_VALUE.into(), fault);
        for (slot, &low) in origin.iter().enumerate() {
            let offset = self.slots[slot]?;
            let value = self.code.ins().iadd_imm_s(offset.value, low as i64);
            self.slots[slot] = Some(Number { value, low: 0, high: offset.high + i128::from(low) });
        }
        conditions.iter().try_for_each(|condition| self.leave_on(condition, true, fault))
    }

    /// `P`, `N`, `D` or `grundy` of a position in the table; any other is left to the interpreter.
    pub(super) fn probe(&mut self, probe: usize, arguments: &[Expr]) -> Option<Number> {
        Probes::ALL.get(probe)?;
        let (origin, fault) = (self.origin?, self.exit(Exit::Fault));
        let at = match arguments {
            [] => self.slots[..origin.len()].iter().copied().collect::<Option<_>>()?,
            _ => self.numbers(arguments).filter(|at| at.len() == origin.len())?,
        };
        let mut offsets = Vec::new();
        for (axis, (number, &low)) in at.iter().zip(origin).enumerate() {
            let (offset, extent) = (
                self.code.ins().iadd_imm_s(number.value, -(low as i64)),
                self.fixed(word::extent(0, axis)),
            );
            let outside = self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, offset, extent);
            self.leave_when(outside, fault);
            offsets.push(offset);
        }
        let address = self.address(0, &offsets, &[]);
        let cell = self.load_cell(address);
        self.leave_if(IntCC::UnsignedLessThan, cell, FIRST_VALUE.into(), fault);
        let (value, zero) =
            (self.code.ins().iadd_imm_s(cell, -i64::from(FIRST_VALUE)), self.constant(0));
        Some(match probe {
            Probes::GRUNDY => Number { value, low: 0, high: u32::MAX.into() },
            Probes::LOSES => self.compare(IntCC::Equal, value, zero),
            Probes::WINS => self.compare(IntCC::NotEqual, value, zero),
            _ => Number { value: zero, low: 0, high: 0 },
        })
    }
}
