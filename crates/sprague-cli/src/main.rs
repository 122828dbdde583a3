//! The `sprague` command.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: sprague::CountingAllocator = sprague::CountingAllocator;

fn main() -> ExitCode {
    sprague_cli::run(std::env::args_os()).into()
}
