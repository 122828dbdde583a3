//! The `sprague` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    sprague_cli::run(std::env::args_os()).into()
}
