//! Machine code for rules. A build without it has stand-ins that never exist, so that the
//! interpreter does all the work.

#[cfg(feature = "jit")]
pub use sprague_jit::{ClaimScanner, Compiled, Lister};
#[cfg(not(feature = "jit"))]
pub use stand_ins::{ClaimScanner, Compiled, Lister};

#[cfg(not(feature = "jit"))]
mod stand_ins {
    use sprague_core::Budget;
    use sprague_core::table::grid::Grid;
    use sprague_core::table::{Exit, Mode, Sheet};
    use sprague_rules::language::ir::Program;
    use sprague_rules::packed::{Layout, Symmetries};

    pub enum Compiled {}

    impl Compiled {
        pub const AMPLE_BYTES: u64 = 0;

        pub fn new(_: &Program, _: Mode, _: usize, _: u32, _: &Budget) -> Option<Self> {
            None
        }

        pub fn has(&self, _: usize) -> bool {
            match *self {}
        }

        pub fn run(&mut self, _: &mut [Grid], _: usize, _: &mut [u64], _: u64) -> Exit {
            match *self {}
        }

        pub fn steps(&self) -> usize {
            match *self {}
        }

        pub fn missing(&self) -> impl Iterator<Item = (usize, &[u64])> {
            std::iter::empty()
        }
    }

    pub enum Lister {}

    pub struct Listed {
        pub options: usize,
        pub words: usize,
        pub steps: usize,
    }

    impl Lister {
        pub fn new(_: &Program, _: &Layout, _: bool, _: &Budget) -> Option<Self> {
            None
        }

        pub fn symmetries(&self) -> &Symmetries {
            match *self {}
        }

        pub fn list(&self, _: &[u64], _: &mut [u64]) -> Result<Listed, Exit> {
            match *self {}
        }
    }

    pub enum ClaimScanner {}

    impl ClaimScanner {
        pub fn new(_: &Program, _: &Sheet) -> Option<Self> {
            None
        }

        pub fn count_true(&mut self, _: &mut Sheet, _: &[u64], _: u64) -> u64 {
            match *self {}
        }

        pub fn steps(&self) -> usize {
            match *self {}
        }
    }
}
