//! The limits hold, as `docs/limits.md` states them. Every run is capped in memory and time.
#![cfg(target_os = "linux")]

mod deadlines;
mod job;
mod memory;
mod page;
mod repeatable;
mod sizes;
mod steps;
