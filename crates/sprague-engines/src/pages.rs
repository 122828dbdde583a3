//! The memory of a large table.
#![allow(unsafe_code)]

use sprague_core::table::grid::Grid;
use sprague_core::{Budget, Error, ErrorKind, Meter, Remedy, Result, Setting};

/// How many entries are cleared between looks at the budget.
const BATCH: usize = 1 << 12;

/// A table of `count` empty entries.
pub(crate) fn zeroed<T>(count: usize, empty: impl Fn() -> T, meter: &mut Meter) -> Result<Vec<T>> {
    let mut entries = Vec::new();
    entries.try_reserve_exact(count).map_err(|cause| {
        let error = Error::new(ErrorKind::Memory, "this machine cannot hold the search table");
        error.with_help(Remedy::from("set a lower limit with ") + Setting::Memory).caused_by(cause)
    })?;
    prefer_large_pages(entries.spare_capacity_mut());
    while entries.len() < count {
        let more = BATCH.min(count - entries.len());
        meter.spend(more * size_of::<T>() / 8)?;
        entries.resize_with(entries.len() + more, &empty);
    }
    Ok(entries)
}

/// A grid whose cells will all be written.
pub(crate) fn whole_grid(extents: &[u64], budget: &Budget) -> Result<Grid> {
    Grid::new(extents, budget).inspect(|grid| prefer_large_pages(grid.cells::<u8>()))
}

/// Asks for large pages. Small ones each cost a fault, and random probes miss the TLB each time.
pub(crate) fn prefer_large_pages<T>(_memory: &[T]) {
    #[cfg(target_os = "linux")]
    {
        const LARGE_PAGE: usize = 2 << 20;
        let start = _memory.as_ptr().cast_mut().cast::<u8>();
        let skipped = start.align_offset(LARGE_PAGE);
        let length = size_of_val(_memory).saturating_sub(skipped) / LARGE_PAGE * LARGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies within the slice, and this advice leaves its contents alone.
            unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
}
