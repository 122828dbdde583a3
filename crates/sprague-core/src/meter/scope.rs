//! Ties a thread to the question that it works for.

use std::cell::RefCell;

use super::Budget;
use super::allocator::{Account, Counting};

thread_local! {
    static CURRENT: RefCell<Option<Budget>> = const { RefCell::new(None) };
}

/// While this lives, its thread works under one budget; see [`Budget::enter`].
#[derive(Debug)]
#[must_use]
pub struct Scope {
    outer: Option<Budget>,
    _counting: Counting,
}

impl Budget {
    /// This budget for a new question, which holds nothing yet.
    #[must_use]
    pub fn for_new_question(&self) -> Self {
        Self { account: Account::default(), ..self.clone() }
    }

    /// Counts what this thread allocates against this budget, and bounds the reading of games and
    /// positions by it, until the result is dropped. A question's own thread calls it first, and so
    /// does each worker that allocates much.
    pub fn enter(&self) -> Scope {
        let outer = CURRENT.replace(Some(self.clone()));
        Scope { outer, _counting: self.account.count_this_thread() }
    }

    /// The budget that this thread has entered, or the default. It serves the readers of text, to
    /// which none is passed.
    pub fn current() -> Self {
        CURRENT.with_borrow(Clone::clone).unwrap_or_default()
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        CURRENT.set(self.outer.take());
    }
}
