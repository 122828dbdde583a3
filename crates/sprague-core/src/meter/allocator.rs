//! Counts the bytes that a question really holds, thread by thread, so that questions that run side
//! by side are told apart.

// An allocator cannot be written without `unsafe`. This one only passes each call on.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

thread_local! {
    /// The bytes allocated less those freed, since they were last added to an account.
    static UNSETTLED: Cell<i64> = const { Cell::new(0) };
    /// The address of the account that this thread works for, or zero.
    static ACCOUNT: Cell<usize> = const { Cell::new(0) };
}

/// The system's allocator, with a count that lets the memory limit bound all that a question holds.
/// Without it the limit bounds each large table.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: sprague_core::meter::CountingAllocator = sprague_core::meter::CountingAllocator;
/// ```
#[derive(Debug)]
pub struct CountingAllocator;

/// What a block takes in a usual allocator, which adds a word and rounds up.
fn footprint(bytes: usize) -> i64 {
    ((bytes as i64).wrapping_add(23) & !15).max(32)
}

#[inline]
fn count(block: *mut u8, change: i64) -> *mut u8 {
    if !block.is_null() {
        UNSETTLED.with(|unsettled| unsettled.set(unsettled.get().wrapping_add(change)));
    }
    block
}

// SAFETY: every call goes to `System` unchanged, and counting neither allocates nor panics.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        count(unsafe { System.alloc(layout) }, footprint(layout.size()))
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        count(unsafe { System.alloc_zeroed(layout) }, footprint(layout.size()))
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let change = footprint(size) - footprint(layout.size());
        // SAFETY: as above.
        count(unsafe { System.realloc(block, layout, size) }, change)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(count(block, -footprint(layout.size())), layout) }
    }
}

/// The bytes that one question holds.
#[derive(Clone, Debug, Default)]
pub(super) struct Account(Arc<AtomicI64>);

impl Account {
    pub fn bytes(&self) -> u64 {
        if ACCOUNT.get() == self.address() && UNSETTLED.get() != 0 {
            self.0.fetch_add(UNSETTLED.take(), Ordering::Relaxed);
        }
        self.0.load(Ordering::Relaxed).max(0) as u64
    }

    pub fn count_this_thread(&self) -> Counting {
        let is_new = ACCOUNT.get() != self.address();
        let before = is_new.then(|| (ACCOUNT.replace(self.address()), UNSETTLED.take()));
        Counting { account: self.clone(), before, on_one_thread: PhantomData }
    }

    fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

/// While this lives, what its thread allocates counts against one budget.
#[derive(Debug)]
pub(super) struct Counting {
    account: Account,
    /// The thread's state before, unless it counted for this account already.
    before: Option<(usize, i64)>,
    on_one_thread: PhantomData<*const ()>,
}

impl Drop for Counting {
    fn drop(&mut self) {
        if let Some((account, unsettled)) = self.before {
            self.account.bytes();
            ACCOUNT.set(account);
            UNSETTLED.set(unsettled);
        }
    }
}
