//! Holds the reading of a graph to the limits of [`Budget::current`].
//!
//! Telling formats apart takes many passes over the text, in tests that cannot fail. So once a limit
//! is reached, those passes just end early, and [`read`] gives the limit's error in place of whatever
//! the reader made of the rest.

use std::cell::RefCell;

use sprague_core::{Budget, Error, Meter, Result};

pub const GRAPH: &str = "the graph";
const ITEMS_PER_BATCH: usize = 1024;
const STEPS_PER_ITEM: usize = 4;

thread_local! {
    /// During [`read`], its meter, or the error that stopped it.
    static READING: RefCell<Option<Result<Meter>>> = const { RefCell::new(None) };
}

/// The result of `reader`, unless it reached a limit.
pub fn read<T>(reader: impl FnOnce() -> Result<T>) -> Result<T> {
    /// Ends the reading even if the reader panics.
    struct Restore(Option<Result<Meter>>);

    impl Drop for Restore {
        fn drop(&mut self) {
            READING.set(self.0.take());
        }
    }

    let _outer = Restore(READING.replace(Some(Ok(Meter::new(&Budget::current())))));
    let result = reader();
    stopped().map_or(result, Err)
}

/// The error of the limit that was reached, if one was.
pub fn stopped() -> Option<Error> {
    with_meter(|_| Ok(())).err()
}

fn with_meter(ask: impl FnOnce(&mut Meter) -> Result<()>) -> Result<()> {
    READING.with_borrow_mut(|reading| match reading {
        None => Ok(()),
        Some(Err(error)) => Err(error.clone()),
        Some(Ok(meter)) => ask(meter).inspect_err(|error| *reading = Some(Err(error.clone()))),
    })
}

pub fn spend(steps: usize) -> Result<()> {
    with_meter(|meter| meter.spend(steps))
}

/// Asks the budget for memory.
pub fn ask(room: impl FnOnce(&Budget) -> Result<()>) -> Result<()> {
    with_meter(|meter| room(meter.budget()))
}

pub fn check_room(bytes: usize) -> Result<()> {
    ask(|budget| budget.check_room(bytes as u128, GRAPH))
}

/// Adds to a list whose length the text decides.
pub fn push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    with_meter(|meter| {
        meter.spend(4 * STEPS_PER_ITEM)?;
        meter.budget().reserve(list, 1, GRAPH)
    })?;
    list.push(item);
    Ok(())
}

/// The items, until a limit is reached. The first thousand are always given.
pub fn each<I: IntoIterator>(items: I) -> Each<I::IntoIter> {
    Each { items: items.into_iter(), count: 0 }
}

#[derive(Clone)]
pub struct Each<I> {
    items: I,
    count: usize,
}

impl<I: Iterator> Iterator for Each<I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        if self.count == ITEMS_PER_BATCH {
            spend(ITEMS_PER_BATCH * STEPS_PER_ITEM).ok()?;
            self.count = 0;
        }
        self.count += 1;
        self.items.next()
    }
}
