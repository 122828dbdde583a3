//! The `sprague` command as users run it. One test program keeps the linking short.

mod boards;
mod building;
mod docs;
mod guess;
mod heap_games;
mod interruptions;
mod long_runs;
mod misere;
mod run;
