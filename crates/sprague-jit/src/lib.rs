//! Compiles flattened rules to machine code, with Cranelift.
//!
//! Each game becomes one function that fills cells along the last coordinate. It works in 64 bits
//! and reports nothing: on any overflow or fault it exits, and the interpreter takes that position.

#![allow(unsafe_code)]

mod claim;
mod expression;
mod loops;
mod position;
mod runtime;
mod stride;

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::settings;
use cranelift_codegen::settings::Configurable;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use sprague_core::table::cell::{FIRST_VALUE, Mode};
use sprague_core::table::grid::Grid;
use sprague_core::table::{Exit, MAX_MISSING};
use sprague_rules::language::ir::Program;

pub use claim::ClaimScanner;
use position::Emitter;
use runtime::Storage;

const MAX_AXES: usize = 12;
/// The turns of loops between two looks at the budget; some tens of milliseconds.
const TURNS_PER_POLL: i64 = 1 << 25;

/// The words that the compiled code and its caller share.
mod word {
    pub const FUEL: usize = 0;
    /// A value is among the options of the current position if its entry in `SEEN` is this.
    pub const STAMP: usize = 1;
    pub const SEEN: usize = 2;
    pub const MISSING: usize = 3;
    pub const MISSING_COUNT: usize = 4;
    pub const END: usize = 5;
    pub const AT: usize = 6;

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
struct Setting {
    mode: Mode,
    /// The bytes in a cell.
    width: usize,
    /// The least value that the code may not store.
    value_limit: u32,
    /// The words in the record of a missing option: its game, then its coordinates.
    record: usize,
}

pub struct Compiled {
    module: Option<JITModule>,
    /// `None` for a catalogue game.
    functions: Vec<Option<Function>>,
    axes: Vec<usize>,
    setting: Setting,
    words: Vec<i64>,
    seen: Vec<u32>,
    missing: Vec<u64>,
    storage: Storage,
}

impl Compiled {
    /// Code for cells of `width` bytes whose values are below `value_bound`, a power of two.
    /// `None` if this machine, or the size of the rules, does not allow it.
    pub fn new(program: &Program, mode: Mode, width: usize, value_bound: u32) -> Option<Self> {
        Self::build(program, mode, width, value_bound, None)
    }

    /// With an origin, the code tests a claim on a table that starts there, and stores nothing.
    fn build(
        program: &Program,
        mode: Mode,
        width: usize,
        value_bound: u32,
        origin: Option<&[u64]>,
    ) -> Option<Self> {
        let axes: Vec<usize> = program.games.iter().map(|game| game.coordinates.len()).collect();
        let most_axes = axes.iter().copied().max().filter(|&most| most <= MAX_AXES)?;
        let value_limit = value_bound.min((u32::MAX >> (32 - 8 * width)) - FIRST_VALUE + 1);
        let setting = Setting { mode, width, value_limit, record: 1 + most_axes };
        let mut compiled = Self {
            module: Some(new_module()?),
            functions: Vec::new(),
            setting,
            words: vec![0; word::cells(axes.len())],
            axes,
            seen: vec![0; value_bound as usize + 1],
            missing: vec![0; MAX_MISSING * setting.record],
            storage: Storage::default(),
        };
        compiled.words[word::FUEL] = TURNS_PER_POLL;
        compiled.define(program, origin)?;
        Some(compiled)
    }

    fn define(&mut self, program: &Program, origin: Option<&[u64]>) -> Option<()> {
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
                Emitter::new(builder, program, index, self.setting, &mut self.storage);
            emitter.origin = origin;
            emitter.function()?.finalize(module.target_config());
            let name = module.declare_anonymous_function(&context.func.signature).ok()?;
            module.define_function(name, &mut context).ok()?;
            names.push(Some(name));
        }
        module.finalize_definitions().ok()?;
        let addresses = names.into_iter().map(|name| Some(module.get_finalized_function(name?)));
        // SAFETY: each function was declared with this signature, in the platform's convention.
        let function = |address| unsafe { std::mem::transmute::<*const u8, Function>(address) };
        self.functions = addresses.map(|address| address.map(function)).collect();
        Some(())
    }

    /// Whether a game has code, as all but the catalogue's do.
    pub fn has(&self, game: usize) -> bool {
        self.functions[game].is_some()
    }

    /// Fills the cells from `at` to `end` along the last coordinate, and leaves `at` at the
    /// position where it stopped. Every value in the grids must be below the bound given to `new`.
    pub fn run(&mut self, grids: &mut [Grid], game: usize, at: &mut [u64], end: u64) -> Exit {
        let Some(function) = self.functions[game] else { return Exit::Fault };
        let last = self.axes[game] - 1;
        assert!(grids[game].holds(at) && at[last] <= end && end < grids[game].extents()[last]);
        self.prepare(grids, at, end);
        let was_fresh = self.words[word::FUEL] == TURNS_PER_POLL;
        // SAFETY: `prepare` gave the code the true addresses and extents of the grids, and it
        // checks every option against those. The row that it writes was checked above. It indexes
        // `seen` by nim-sums of stored values, which stay below their bound since that is a power
        // of two, and it counts the records that it writes to `missing`.
        let exit = unsafe { function(self.words.as_mut_ptr()) };
        let start = std::mem::replace(&mut at[last], self.words[word::AT + last] as u64);
        match [Exit::Done, Exit::Missing, Exit::Fault, Exit::Poll][exit as usize] {
            Exit::Poll => {
                self.words[word::FUEL] = TURNS_PER_POLL;
                if was_fresh && at[last] == start { Exit::Fault } else { Exit::Poll }
            }
            Exit::Missing if self.words[word::MISSING_COUNT] == 0 => Exit::Fault,
            exit => exit,
        }
    }

    fn prepare(&mut self, grids: &mut [Grid], at: &[u64], end: u64) {
        let words = &mut self.words;
        if words[word::STAMP] > i64::from(i32::MAX) {
            self.seen.fill(0);
            words[word::STAMP] = 0;
        }
        words[word::SEEN] = self.seen.as_mut_ptr() as i64;
        words[word::MISSING] = self.missing.as_mut_ptr() as i64;
        (words[word::MISSING_COUNT], words[word::END]) = (0, end as i64);
        for (axis, &coordinate) in at.iter().enumerate() {
            words[word::AT + axis] = coordinate as i64;
        }
        assert_eq!(grids.len(), self.axes.len());
        for (game, grid) in grids.iter_mut().enumerate() {
            assert!(grid.width() == self.setting.width && grid.extents().len() == self.axes[game]);
            words[word::cells(game)] = grid.cells::<u8>().as_mut_ptr() as i64;
            for (axis, &extent) in grid.extents().iter().enumerate() {
                words[word::extent(game, axis)] = extent as i64;
            }
        }
    }

    /// After [`Exit::Missing`], the game and the coordinates of each unknown option.
    pub fn missing(&self) -> impl Iterator<Item = (usize, &[u64])> {
        let records = self.missing.chunks(self.setting.record);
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

fn new_module() -> Option<JITModule> {
    let mut flags = settings::builder();
    flags.set("opt_level", "speed").ok()?;
    flags.set("enable_verifier", if cfg!(test) { "true" } else { "false" }).ok()?;
    let target = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (target.pointer_type() == types::I64)
        .then(|| JITModule::new(JITBuilder::with_isa(target, default_libcall_names())))
}
