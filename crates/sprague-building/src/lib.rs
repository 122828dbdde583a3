//! Graph-building games: semi-random processes and Waiter–Client.
//!
//! In a [semi-random process](process) a player builds a graph against chance. In the
//! [Waiter–Client game](waiter_client) one player makes another build many copies of a small graph.

#![warn(missing_docs)]

mod hypergraph;
pub mod process;
mod small_graph;
pub mod waiter_client;

use rayon::prelude::*;
use sprague_core::{Budget, Error, Remedy, Result, Setting};

pub use self::hypergraph::Hypergraph;

/// A vertex, numbered from 0.
pub type Vertex = u32;

/// In place of a vertex or an index, in arrays where an `Option` would double the memory.
const NONE: u32 = u32::MAX;

/// The edges of the complete graph, each with its lower end first, by ascending higher end.
fn pairs(n: u32) -> impl Iterator<Item = (Vertex, Vertex)> {
    (0..n).flat_map(|high| (0..high).map(move |low| (low, high)))
}

/// A binomial coefficient, exact while it is well below 2^53.
fn binomial(n: u32, k: u32) -> f64 {
    (0..k).fold(1.0, |product, i| product * f64::from(n.saturating_sub(i)) / f64::from(i + 1))
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::input(fault())) }
}

/// Names ignore case, and `-`, `_` and a space are the same.
fn plain_name(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', ' ', '–'], "-")
}

fn read_count(text: &str) -> Result<u32> {
    let number = sprague_core::text::single_number(text)?;
    u32::try_from(&number).map_err(|_| Error::input(format!("{} is too large", text.trim())))
}

/// The remedy for a board that is too large.
fn lower_n() -> Remedy {
    Remedy::from("lower ") + Setting::Field("n")
}

/// The results of `job` for 0 to `count` - 1, in order. Each takes about `bytes` while it runs, so
/// fewer run at once if memory is short.
fn in_parallel<T: Send>(
    count: usize,
    bytes: f64,
    budget: &Budget,
    job: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    // Lists that double hold more than they use.
    let fitting = (budget.memory_left() as f64 / (1.5 * bytes).max(1.0)) as usize;
    let threads = budget.threads().min(fitting).min(count);
    let job = |index| {
        let _scope = budget.enter();
        job(index)
    };
    let pool = (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
    match pool {
        Some(Ok(pool)) => pool.install(|| (0..count).into_par_iter().map(job).collect()),
        // Where threads cannot be started, the answer is the same without them.
        _ => (0..count).map(job).collect(),
    }
}
