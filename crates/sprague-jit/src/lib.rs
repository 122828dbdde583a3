//! Compiles flattened rules to machine code, with Cranelift.
//!
//! Each game becomes one function that fills cells along the last coordinate. It works in 64 bits
//! and reports nothing: on any overflow or fault it exits, and the interpreter takes that position.
//!
//! The code counts its steps once for each loop, as the turns times the cost of the loop's body.

// Running generated code cannot be done without `unsafe`.
#![allow(unsafe_code)]

mod claim;
mod emitter;
mod packed;
mod routine;
mod runtime;
#[cfg(test)]
mod tests;

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::settings::Configurable;
use cranelift_codegen::{Context, settings};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};
use sprague_core::table::cell::{Cell, FIRST_VALUE, Mode, SMALL_VALUES};
use sprague_core::table::grid::Grid;
use sprague_core::table::{Exit, MAX_MISSING};
use sprague_core::{Budget, Meter};
use sprague_rules::language::ir::{Program, Term};

pub use claim::ClaimScanner;
use emitter::Emitter;
pub use packed::{Listed, Lister};
use runtime::Storage;

const MAX_AXES: usize = 12;
/// The steps after which the code returns to let its caller poll; about a tenth of a second.
const STEPS_PER_POLL: u64 = 1 << 26;
/// The code counts in quarters of a step, which is about what a simple instruction takes.
const QUARTERS_PER_POLL: i64 = 4 * STEPS_PER_POLL as i64;
/// Cranelift cannot be interrupted, so no function may take it much over half a second.
const MAX_INSTRUCTIONS: usize = 1 << 17;
/// What Cranelift takes for each instruction.
const STEPS_PER_INSTRUCTION: usize = 2000;
const BYTES_PER_INSTRUCTION: u128 = 600;

/// The words that the compiled code and its caller share.
mod word {
    /// In quarters of a step.
    pub const STEPS_LEFT: usize = 0;
    /// A value is among the options of the current position if its entry in `SEEN` is this.
    pub const STAMP: usize = 1;
    pub const SEEN: usize = 2;
    pub const MISSING: usize = 3;
    pub const MISSING_COUNT: usize = 4;
    pub const END: usize = 5;
    /// The steps of those functions of the runtime whose cost depends on their arguments.
    pub const RUNTIME_STEPS: usize = 6;
    /// Always 1. Cranelift keeps it in a register, where it would write a constant before each use.
    pub const ONE: usize = 7;
    /// The runtime takes and gives two collections here.
    pub const SCRATCH: usize = 8;
    pub const AT: usize = SCRATCH + 2 * super::packed::MAX_WORKING_WORDS;

    /// The address of a game's cells.
    pub const fn cells(game: usize) -> usize {
        AT + super::MAX_AXES + game * (1 + super::MAX_AXES)
    }

    pub const fn extent(game: usize, axis: usize) -> usize {
        cells(game) + 1 + axis
    }
}

type Function = unsafe extern "C" fn(*mut i64) -> i64;

/// What the code is specialised to.
#[derive(Clone, Copy)]
struct Specialisation {
    mode: Mode,
    /// The bytes in a cell.
    width: usize,
    /// The least value that the code may not store.
    value_limit: u32,
    /// The words in the record of a missing option: its game, then its coordinates.
    record: usize,
}

impl Specialisation {
    /// Whether the values of the options are gathered in a register, and not stamped in memory.
    fn has_small_values(self) -> bool {
        self.width == 1 && self.value_limit <= SMALL_VALUES
    }
}

/// The machine code of all the games of some rules.
pub struct Compiled {
    module: Option<JITModule>,
    /// `None` for a catalogue game.
    functions: Vec<Option<Function>>,
    axes: Vec<usize>,
    form: Specialisation,
    /// The largest cell whose value has an entry in `seen`.
    ceiling: Cell,
    words: Vec<i64>,
    /// A stamp for each cell, with or without a value.
    seen: Vec<u32>,
    missing: Vec<u64>,
    storage: Storage,
}

impl Compiled {
    /// The memory that suffices to compile any rules that can be compiled.
    pub const AMPLE_BYTES: u64 = MAX_INSTRUCTIONS as u64 * BYTES_PER_INSTRUCTION as u64;

    /// Code for cells of `width` bytes, whose values must be below `value_bound`.
    /// `None` if this machine, the budget or the size of the rules does not allow it.
    pub fn new(
        program: &Program,
        mode: Mode,
        width: usize,
        value_bound: u32,
        budget: &Budget,
    ) -> Option<Self> {
        let fits = matches!(width, 1 | 2 | 4) && value_bound > 1;
        Self::build(program, mode, width, fits.then_some(value_bound)?, None, budget)
    }

    /// With an origin, the code tests a claim on a table that starts there, and stores nothing.
    fn build(
        program: &Program,
        mode: Mode,
        width: usize,
        value_bound: u32,
        origin: Option<&[u64]>,
        budget: &Budget,
    ) -> Option<Self> {
        let axes: Vec<usize> = program.games.iter().map(|game| game.coordinates.len()).collect();
        let max_axes = axes.iter().copied().max().filter(|&most| most <= MAX_AXES)?;
        let mut terms = program.rules().flat_map(|rule| rule.terms.iter().flatten());
        let fits = |term: &Term| axes.get(term.game) == Some(&term.arguments.len());
        let is_one_table = origin.is_none_or(|origin| axes == [origin.len()]);
        if axes.contains(&0) || !terms.all(fits) || !is_one_table {
            return None;
        }
        let value_limit = value_bound.min((u32::MAX >> (32 - 8 * width)) - FIRST_VALUE + 1);
        let form = Specialisation { mode, width, value_limit, record: 1 + max_axes };
        // Narrow cells are not checked against the bound, so there is room for all that they can hold.
        let room =
            if width < 4 { 1 << (8 * width) } else { value_bound.checked_next_power_of_two()? };
        let mut compiled = Self {
            module: Some(new_module()?),
            functions: Vec::new(),
            form,
            words: vec![0; word::cells(axes.len())],
            axes,
            // A claim indexes nothing by values.
            ceiling: if origin.is_some() { Cell::MAX } else { room - 1 + FIRST_VALUE },
            seen: budget.zeroed(u128::from(room + FIRST_VALUE) + 1, "the set of values").ok()?,
            missing: vec![0; MAX_MISSING * form.record],
            storage: Storage::default(),
        };
        compiled.words[word::ONE] = 1;
        compiled.define(program, origin, budget)?;
        Some(compiled)
    }

    fn define(&mut self, program: &Program, origin: Option<&[u64]>, budget: &Budget) -> Option<()> {
        let mut meter = Meter::new(budget);
        let module = self.module.as_mut()?;
        let mut names = Vec::new();
        for (index, game) in program.games.iter().enumerate() {
            if game.foreign.is_some() {
                names.push(None);
                continue;
            }
            let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
            context.func.signature.params.push(AbiParam::new(types::I64));
            context.func.signature.returns.push(AbiParam::new(types::I64));
            let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
            let mut emitter =
                Emitter::new(builder, program, index, self.form, &mut self.storage, &mut meter);
            emitter.origin = origin;
            emitter.function()?.finalize(module.target_config());
            names.push(Some(define(module, &mut context, &mut meter)?));
        }
        packed::finish_on_numbers(module, program, &mut self.storage, &mut meter)?;
        let addresses = names.into_iter().map(|name| Some(module.get_finalized_function(name?)));
        // SAFETY: each function was declared with this signature, in the platform's convention.
        let function = |address| unsafe { std::mem::transmute::<*const u8, Function>(address) };
        self.functions = addresses.map(|address| address.map(function)).collect();
        Some(())
    }

    /// Whether a game has code, as all but the catalogue's do.
    #[inline]
    pub fn has(&self, game: usize) -> bool {
        self.functions[game].is_some()
    }

    /// Fills the cells from `at` to `end` along the last coordinate, and leaves `at` at the
    /// position where it stopped.
    ///
    /// # Panics
    /// If the row is outside its grid, or the grids are not of the shape, the width and the bound
    /// on values that the code was made for.
    #[inline]
    pub fn run(&mut self, grids: &mut [Grid], game: usize, at: &mut [u64], end: u64) -> Exit {
        let Some(function) = self.functions[game] else { return Exit::Fault };
        let last = self.axes[game] - 1;
        assert!(at.len() == last + 1 && grids[game].holds(at));
        assert!(at[last] <= end && end < grids[game].extents()[last]);
        self.prepare(grids, at, end);
        // SAFETY: `prepare` gave the code the true addresses and extents of the grids, and it
        // checks every option against those, unless it is a fraction of the position. The row that
        // it writes was checked above. It indexes `seen` by nim-sums of stored values. `prepare`
        // saw that those are below a power of two, for which `seen` has room, and the code stores
        // no others. It counts the records that it writes to `missing`.
        let exit = unsafe { function(self.words.as_mut_ptr()) };
        let start = std::mem::replace(&mut at[last], self.words[word::AT + last] as u64);
        match [Exit::Done, Exit::Missing, Exit::Fault, Exit::Poll][exit as usize] {
            Exit::Poll | Exit::Fault if at[last] == start => Exit::Fault,
            Exit::Fault if self.words[word::RUNTIME_STEPS] as u64 > STEPS_PER_POLL => Exit::Poll,
            Exit::Missing if self.words[word::MISSING_COUNT] == 0 => Exit::Fault,
            exit => exit,
        }
    }

    /// The steps of the last [`run`](Self::run), for its caller to count.
    #[inline]
    pub fn steps(&self) -> usize {
        let quarters = QUARTERS_PER_POLL - self.words[word::STEPS_LEFT];
        (quarters / 4 + self.words[word::RUNTIME_STEPS]) as usize + 2 * self.axes.len()
    }

    #[inline]
    fn prepare(&mut self, grids: &mut [Grid], at: &[u64], end: u64) {
        let words = &mut self.words;
        if words[word::STAMP] > i64::from(i32::MAX) {
            self.seen.fill(0);
            words[word::STAMP] = 0;
        }
        words[word::STEPS_LEFT] = QUARTERS_PER_POLL;
        words[word::RUNTIME_STEPS] = 0;
        words[word::SEEN] = self.seen.as_mut_ptr().wrapping_add(FIRST_VALUE as usize) as i64;
        words[word::MISSING] = self.missing.as_mut_ptr() as i64;
        (words[word::MISSING_COUNT], words[word::END]) = (0, end as i64);
        for (axis, &coordinate) in at.iter().enumerate() {
            words[word::AT + axis] = coordinate as i64;
        }
        assert_eq!(grids.len(), self.axes.len());
        for (game, grid) in grids.iter_mut().enumerate() {
            assert!(grid.width() == self.form.width && grid.extents().len() == self.axes[game]);
            let cells = grid.address_if_at_most(self.ceiling);
            words[word::cells(game)] = cells.expect("the values are below their bound") as i64;
            for (axis, &extent) in grid.extents().iter().enumerate() {
                words[word::extent(game, axis)] = extent as i64;
            }
        }
    }

    /// After [`Exit::Missing`], the game and the coordinates of each unknown option.
    pub fn missing(&self) -> impl Iterator<Item = (usize, &[u64])> {
        let records = self.missing.chunks(self.form.record);
        let records = records.take(self.words[word::MISSING_COUNT] as usize);
        records.map(|record| (record[0] as usize, &record[1..=self.axes[record[0] as usize]]))
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: the functions are called only through `self`, which is going.
            unsafe { module.free_memory() };
        }
    }
}

/// Compiles a function, if it is small enough and the budget allows it.
fn define(module: &mut JITModule, context: &mut Context, meter: &mut Meter) -> Option<FuncId> {
    let size = Some(context.func.dfg.num_insts()).filter(|&size| size <= MAX_INSTRUCTIONS)?;
    meter.budget().check_room(size as u128 * BYTES_PER_INSTRUCTION, "the machine code").ok()?;
    meter.spend(size * STEPS_PER_INSTRUCTION).ok()?;
    let name = module.declare_anonymous_function(&context.func.signature).ok()?;
    module.define_function(name, context).ok()?;
    Some(name)
}

fn new_module() -> Option<JITModule> {
    let mut flags = settings::builder();
    flags.set("opt_level", "speed").ok()?;
    let verifies = cfg!(any(debug_assertions, fuzzing));
    flags.set("enable_verifier", if verifies { "true" } else { "false" }).ok()?;
    let target = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (target.pointer_type() == types::I64)
        .then(|| JITModule::new(JITBuilder::with_isa(target, default_libcall_names())))
}
