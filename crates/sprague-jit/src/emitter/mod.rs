//! The code for one game: for each position in a row, mark the values of the options, and store
//! the least that is unmarked.

pub(crate) mod cost;
mod expression;
mod images;
mod loops;
mod seen;
mod stride;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value, types};
use cranelift_frontend::{FunctionBuilder, Variable};
use sprague_core::Meter;
use sprague_core::table::cell::{Cell, FIRST_VALUE, ILLEGAL, LOONY, Mode, OPEN};
use sprague_rules::language::ir::{Clause, Expr, Op, Program, Rule, Term};

use self::cost::OpenLoop;
pub(crate) use self::expression::Number;
use self::stride::EvenLoop;
use crate::runtime::Storage;
use crate::{Exit, MAX_MISSING, Specialisation, word};

/// No grid is longer than this.
const LARGEST_COORDINATE: i128 = 1 << 36;

pub(super) struct Emitter<'a> {
    pub code: FunctionBuilder<'a>,
    pub storage: &'a mut Storage,
    pub slots: Vec<Option<Number>>,
    /// Counts the work of compiling.
    pub meter: &'a mut Meter,
    pub steps_left: Variable,
    /// The cost of the code so far, with one turn of each loop.
    pub cost: i64,
    pub loops: Vec<OpenLoop>,
    /// For a claim, the position at which the table starts.
    pub origin: Option<&'a [u64]>,
    /// Blocks that return, one for each [`Exit`].
    exits: [Block; 4],
    program: &'a Program,
    game: usize,
    form: Specialisation,
    pub words: Value,
    /// The coordinates of the current position.
    at: Vec<Value>,
    /// Those of a [`Lookup`]. Options share them, since each variable takes memory for each block.
    sum: Variable,
    recorded: Variable,
    /// Of these two, [`seen`] uses one.
    stamp: Variable,
    gathered: Variable,
    /// Whether the position has a move; only misère play asks.
    has_move: Variable,
    /// The cell that `finish` stores.
    result: Variable,
    finish: Block,
}

/// The state of the option that is being looked up.
#[derive(Clone, Copy)]
struct Lookup {
    /// The nim-sum of its parts so far, plus `offset`.
    sum: Variable,
    /// With one part it is `FIRST_VALUE`, so that the cell is used as it is. Otherwise it is 0.
    offset: i64,
    /// How many of its parts were recorded as missing.
    recorded: Variable,
    /// Where to go if it turns out to be no move, or a loony one.
    discard: Block,
}

impl<'a> Emitter<'a> {
    pub fn new(
        mut code: FunctionBuilder<'a>,
        program: &'a Program,
        game: usize,
        form: Specialisation,
        storage: &'a mut Storage,
        meter: &'a mut Meter,
    ) -> Self {
        let entry = code.create_block();
        code.append_block_params_for_function_params(entry);
        code.switch_to_block(entry);
        let words = code.block_params(entry)[0];
        let [steps_left, stamp, gathered, has_move, result, sum, recorded] =
            [(); 7].map(|()| code.declare_var(types::I64));
        let (exits, finish) = ([(); 4].map(|()| code.create_block()), code.create_block());
        let slots = vec![None; program.frame_size];
        Self {
            code,
            storage,
            slots,
            meter,
            steps_left,
            cost: 0,
            loops: Vec::new(),
            at: Vec::new(),
            sum,
            recorded,
            origin: None,
            exits,
            program,
            game,
            form,
            words,
            stamp,
            gathered,
            has_move,
            result,
            finish,
        }
    }

    pub fn exit(&self, exit: Exit) -> Block {
        self.exits[exit as usize]
    }

    /// A word that stays the same during a call.
    pub fn fixed(&mut self, word: usize) -> Value {
        let flags = MemFlagsData::trusted().with_readonly().with_can_move();
        self.code.ins().load(types::I64, flags, self.words, 8 * word as i32)
    }

    pub fn read(&mut self, word: usize) -> Value {
        self.code.ins().load(types::I64, MemFlagsData::trusted(), self.words, 8 * word as i32)
    }

    pub fn write(&mut self, word: usize, value: Value) {
        self.code.ins().store(MemFlagsData::trusted(), value, self.words, 8 * word as i32);
    }

    pub fn function(mut self) -> Option<FunctionBuilder<'a>> {
        let game = &self.program.games[self.game];
        let last = game.coordinates.len() - 1;
        let mut at: Vec<Value> = (0..=last).map(|axis| self.read(word::AT + axis)).collect();
        let cursor = self.variable(at[last]);
        for (variable, word) in [(self.steps_left, word::STEPS_LEFT), (self.stamp, word::STAMP)] {
            let value = self.read(word);
            self.code.def_var(variable, value);
        }
        let (head, next) = (self.start_block(), self.code.create_block());
        at[last] = self.code.use_var(cursor);
        self.at = at.clone();
        for (slot, &value) in at.iter().enumerate() {
            self.slots[slot] = Some(Number { value, low: 0, high: LARGEST_COORDINATE });
        }
        let address = self.address(self.game, &at, &[]);
        let cell = self.load_cell(address);
        let conditions: Vec<&Expr> =
            game.forbidden.iter().map(|(condition, _)| condition).collect();
        self.priced(|this, price| {
            this.cost += cost::POSITION;
            match this.origin {
                Some(origin) => this.test_claim(origin, &conditions, cell, price),
                None => this.fill_cell(address, cell, next, price),
            }
        })?;
        self.continue_in(next);
        let end = self.fixed(word::END);
        let is_last = self.code.ins().icmp(IntCC::Equal, at[last], end);
        self.leave_when(is_last, self.exit(Exit::Done));
        self.add_to(cursor, 1);
        self.code.ins().jump(head, &[]);
        self.returns(cursor, last);
        self.code.seal_all_blocks();
        Some(self.code)
    }

    fn fill_cell(&mut self, address: Value, cell: Value, next: Block, price: Value) -> Option<()> {
        self.leave_if(IntCC::UnsignedGreaterThan, cell, OPEN.into(), next);
        self.copy_image();
        self.pay(price);
        self.evaluate()?;
        self.code.switch_to_block(self.finish);
        let (cell, flags) = (self.code.use_var(self.result), MemFlagsData::trusted());
        match self.form.width {
            1 => self.code.ins().istore8(flags, cell, address, 0),
            2 => self.code.ins().istore16(flags, cell, address, 0),
            _ => self.code.ins().istore32(flags, cell, address, 0),
        };
        Some(())
    }

    fn returns(&mut self, cursor: Variable, last: usize) {
        for (status, block) in (0..).zip(self.exits) {
            self.code.switch_to_block(block);
            self.code.set_cold_block(block);
            let saved = [
                (self.steps_left, word::STEPS_LEFT),
                (self.stamp, word::STAMP),
                (cursor, word::AT + last),
            ];
            for (variable, word) in saved {
                let value = self.code.use_var(variable);
                self.write(word, value);
            }
            let status = self.constant(status);
            self.code.ins().return_(&[status]);
        }
    }

    /// Works out the cell of the current position, and goes to `finish`.
    fn evaluate(&mut self) -> Option<()> {
        let game = &self.program.games[self.game];
        self.forget_values();
        self.assign(self.has_move, 0);
        self.assign(self.result, ILLEGAL.into());
        for (condition, _) in &game.forbidden {
            self.leave_on(condition, true, self.finish)?;
        }
        let decided = self.code.create_block();
        // The rules of an unrolled loop often begin with one condition, which is tested once.
        let is_guarded_alike = |a: &Rule, b: &Rule| {
            matches!(a.clauses.first(), Some(Clause::If(_)))
                && a.clauses.first() == b.clauses.first()
        };
        for rules in game.rules.chunk_by(is_guarded_alike) {
            let shared = usize::from(rules.len() > 1);
            self.clauses(&rules[0].clauses[..shared], &mut |this| {
                rules.iter().try_for_each(|rule| this.rule(rule, &rule.clauses[shared..], decided))
            })?;
        }
        let count = self.read(word::MISSING_COUNT);
        self.leave_when(count, self.exit(Exit::Missing));
        if self.form.mode.is_misere() {
            self.assign(self.result, (FIRST_VALUE + 1).into());
            let has_move = self.code.use_var(self.has_move);
            self.leave_if(IntCC::Equal, has_move, 0, self.finish);
        }
        let value = if self.form.mode.outcomes_only { self.constant(0) } else { self.mex() };
        let cell = self.code.ins().iadd_imm_s(value, i64::from(FIRST_VALUE));
        self.code.def_var(self.result, cell);
        self.code.ins().jump(self.finish, &[]);

        // One winning move settles an outcome, and a move that wins at once settles a value.
        self.code.switch_to_block(decided);
        let zero = self.constant(0);
        self.write(word::MISSING_COUNT, zero);
        let cell: Cell = if self.form.mode.outcomes_only { FIRST_VALUE + 1 } else { LOONY };
        self.assign(self.result, cell.into());
        self.code.ins().jump(self.finish, &[]);
        Some(())
    }

    /// `clauses` are those of the rule that are still to be written.
    fn rule(&mut self, rule: &Rule, clauses: &[Clause], decided: Block) -> Option<()> {
        let Some(even) =
            EvenLoop::of(rule, self.program).filter(|_| self.form.mode == Mode::VALUES)
        else {
            return self.clauses(clauses, &mut |this| this.option(rule, decided));
        };
        let (outer, innermost) = clauses.split_at(clauses.len() - 1);
        self.clauses(outer, &mut |this| {
            let done = this.code.create_block();
            this.even_loop(&even, done)?;
            this.clauses(innermost, &mut |this| this.option(rule, decided))?;
            this.continue_in(done);
            Some(())
        })
    }

    /// Notes that the position has the option that was looked up.
    fn mark(&mut self, Lookup { sum, offset, .. }: Lookup, decided: Block) -> Option<()> {
        let sum = self.code.use_var(sum);
        self.assign(self.has_move, 1);
        if self.form.mode.outcomes_only {
            self.leaving_loops(0, decided, |this, decided| {
                this.leave_if(IntCC::Equal, sum, offset, decided);
                Some(())
            })
        } else {
            let cell = self.code.ins().iadd_imm_s(sum, i64::from(FIRST_VALUE) - offset);
            self.see(cell);
            Some(())
        }
    }

    fn option(&mut self, rule: &Rule, decided: Block) -> Option<()> {
        let Some(terms) = &rule.terms else {
            let always = self.constant(1);
            return self.leaving_loops(0, decided, |this, decided| {
                this.leave_when(always, decided);
                Some(())
            });
        };
        let empty = if terms.is_empty() { self.form.mode.terminal() } else { 0 };
        let (sum, recorded) = (self.sum, self.recorded);
        self.assign(sum, empty.into());
        self.assign(recorded, 0);
        let is_single = matches!(&terms[..], [term] if term.is_single());
        let offset = if is_single { FIRST_VALUE.into() } else { 0 };
        let lookup = Lookup { sum, offset, recorded, discard: self.code.create_block() };
        for term in terms {
            self.clauses(&term.clauses, &mut |this| this.part(term, lookup))?;
        }
        // With a part missing the sum is meaningless, but then no mex is taken.
        let next = self.code.create_block();
        self.mark(lookup, decided)?;
        self.code.ins().jump(next, &[]);
        self.code.switch_to_block(lookup.discard);
        self.code.set_cold_block(lookup.discard);
        if !is_single {
            self.forget_recorded(lookup);
        }
        self.continue_in(next);
        Some(())
    }

    /// Adds the copies of one part to the option.
    fn part(&mut self, term: &Term, lookup: Lookup) -> Option<()> {
        let [marked, unusual, next] = [(); 3].map(|()| self.code.create_block());
        let copies = self.number(&term.copies)?;
        if term.copies.as_i64() != Some(1) {
            self.leave_if(IntCC::Equal, copies.value, 0, next);
            self.leave_if(IntCC::SignedLessThan, copies.value, 0, lookup.discard);
        }
        let at = self.numbers(&term.arguments)?;
        self.cost += cost::LOOK_UP;
        let is_kept = |axis: &usize| term.game == self.game && at[*axis].value == self.at[*axis];
        let changed: Vec<usize> = (0..at.len()).filter(|axis| !is_kept(axis)).collect();
        for &axis in &changed {
            if term.game != self.game || !self.is_fraction(&term.arguments[axis], axis) {
                self.leave_if_outside(term.game, axis, at[axis].value, unusual);
            }
        }
        let values: Vec<Value> = at.iter().map(|number| number.value).collect();
        let address = self.address(term.game, &values, &changed);
        let cell = self.load_cell(address);
        self.leave_if(IntCC::UnsignedLessThan, cell, FIRST_VALUE.into(), marked);
        let mut value = self.code.ins().iadd_imm_s(cell, lookup.offset - i64::from(FIRST_VALUE));
        if term.copies.as_i64() != Some(1) {
            let parity = self.code.ins().band_imm_u(copies.value, 1);
            value = self.code.ins().imul(value, parity);
        }
        let sum = self.code.use_var(lookup.sum);
        let sum = self.code.ins().bxor(sum, value);
        self.code.def_var(lookup.sum, sum);
        self.code.ins().jump(next, &[]);

        self.code.switch_to_block(marked);
        self.code.set_cold_block(marked);
        self.leave_if(IntCC::UnsignedGreaterThan, cell, OPEN.into(), lookup.discard);
        self.continue_in(unusual);
        self.code.set_cold_block(unusual);
        self.discard_illegal(term.game, &at, lookup.discard)?;
        self.record_missing(term.game, &values, lookup);
        self.continue_in(next);
        Some(())
    }

    /// Whether a number lies between 0 and the current coordinate, and so within the table. The code
    /// has left already if a divisor is below 1, or a shift below 0.
    fn is_fraction(&self, number: &Expr, axis: usize) -> bool {
        match number {
            Expr::Variable(slot) => self.slots[*slot].is_some_and(|it| it.value == self.at[axis]),
            Expr::Apply(Op::Divide | Op::Remainder | Op::ShiftRight | Op::BitAnd, sides, _) => {
                self.is_fraction(&sides[0], axis)
            }
            _ => false,
        }
    }

    /// Seen without its sign, a negative coordinate is outside too.
    fn leave_if_outside(&mut self, game: usize, axis: usize, coordinate: Value, target: Block) {
        let extent = self.fixed(word::extent(game, axis));
        let is_outside =
            self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, coordinate, extent);
        self.leave_when(is_outside, target);
    }

    fn discard_illegal(&mut self, game: usize, at: &[Number], discard: Block) -> Option<()> {
        // This code is seldom run, so it adds nothing to the cost.
        let (outer, cost) = (self.slots[..at.len()].to_vec(), self.cost);
        for (slot, number) in at.iter().enumerate() {
            self.leave_if(IntCC::SignedLessThan, number.value, 0, discard);
            self.slots[slot] = Some(*number);
        }
        for (condition, _) in &self.program.games[game].forbidden {
            self.leave_on(condition, true, discard)?;
        }
        self.slots[..at.len()].copy_from_slice(&outer);
        self.cost = cost;
        Some(())
    }

    fn record_missing(&mut self, game: usize, at: &[Value], lookup: Lookup) {
        let (full, has_room) = (self.code.create_block(), self.code.create_block());
        let count = self.read(word::MISSING_COUNT);
        let is_full = self.code.ins().icmp_imm_s(IntCC::Equal, count, MAX_MISSING as i64);
        self.code.ins().brif(is_full, full, &[], has_room, &[]);
        self.code.switch_to_block(full);
        self.code.set_cold_block(full);
        // A later part might have made the option no move.
        self.forget_recorded(lookup);
        let missing = self.exit(Exit::Missing);
        self.code.ins().jump(missing, &[]);

        self.code.switch_to_block(has_room);
        self.code.set_cold_block(has_room);
        let (records, game) = (self.read(word::MISSING), self.constant(game as i64));
        let offset = self.code.ins().imul_imm_s(count, 8 * self.form.record as i64);
        let record = self.code.ins().iadd(records, offset);
        for (field, &value) in (0..).zip([game].iter().chain(at)) {
            self.code.ins().store(MemFlagsData::trusted(), value, record, 8 * field);
        }
        let count = self.code.ins().iadd_imm_s(count, 1);
        self.write(word::MISSING_COUNT, count);
        self.add_to(lookup.recorded, 1);
        // An unknown option must not pass for a winning move.
        self.assign(lookup.sum, lookup.offset + 1);
    }

    fn forget_recorded(&mut self, lookup: Lookup) {
        let (count, recorded) =
            (self.read(word::MISSING_COUNT), self.code.use_var(lookup.recorded));
        let count = self.code.ins().isub(count, recorded);
        self.write(word::MISSING_COUNT, count);
    }

    /// The axes that are `changed` are added last, so that the rest can move out of loops.
    pub fn address(&mut self, game: usize, at: &[Value], changed: &[usize]) -> Value {
        let mut strides = vec![self.constant(self.form.width as i64); at.len()];
        for axis in (1..at.len()).rev() {
            let extent = self.fixed(word::extent(game, axis));
            strides[axis - 1] = self.code.ins().imul(strides[axis], extent);
        }
        let kept = (0..at.len()).filter(|axis| !changed.contains(axis));
        let cells = self.fixed(word::cells(game));
        kept.chain(changed.iter().copied()).fold(cells, |address, axis| {
            let offset = self.code.ins().imul(at[axis], strides[axis]);
            self.code.ins().iadd(address, offset)
        })
    }

    pub fn load_cell(&mut self, address: Value) -> Value {
        let flags = MemFlagsData::trusted();
        match self.form.width {
            1 => self.code.ins().uload8(types::I64, flags, address, 0),
            2 => self.code.ins().uload16(types::I64, flags, address, 0),
            _ => self.code.ins().uload32(flags, address, 0),
        }
    }
}
