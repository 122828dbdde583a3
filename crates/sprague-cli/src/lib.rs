//! The `sprague` command, as a function, so that other front ends can carry it too.

mod commands;
mod flags;
mod formats;
mod output;
mod overtime;
mod picture;
mod progress;
mod serve;
mod session;
mod terms;
mod verdict;

use std::ffi::OsString;
use std::io::Write;

use clap::Parser;
use sprague::holds_work;
use sprague::{Error, ErrorKind};

use commands::Command;
use flags::Flags;
use session::Session;
use verdict::Verdict;

/// Solve impartial combinatorial games: who wins, how, and how sure that is.
#[derive(Parser)]
#[command(name = "sprague", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    flags: Flags,
}

const EXAMPLES: &str = "\
Examples:
  sprague solve sticks 3 5 7 --misere
  sprague solve 'kayles(10^18) + nim(5)'
  sprague period 0.354
  sprague values officers --to 1e6 -o officers.npy

Exit status: 0 done, 1 a claim is false, 2 bad input, 3 a limit was reached,
130 interrupted.";

/// The grammar of the command line, from which its man page and completions are made.
pub fn command() -> clap::Command {
    <Cli as clap::CommandFactory>::command()
}

/// Runs the command with these arguments, the program's name first, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            // There is nowhere left to report a failure to print.
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    let session = Session::start(&cli.flags, cli.command.request());
    match session.and_then(|session| cli.command.run(&session)) {
        Ok(Verdict::Done) => 0,
        Ok(Verdict::False) => 1,
        Err(error) if output::is_closed_pipe(&error) => 0,
        Err(error) => {
            let status = complain(&error);
            if let Some(path) =
                cli.flags.checkpoint.filter(|path| error.is_limit() && holds_work(path))
            {
                let path = path.display();
                say("note", &format!("the work so far is in {path}; the same command resumes it"));
            }
            status
        }
    }
}

/// Tells the user of an error, and gives the exit status for it.
fn complain(error: &Error) -> u8 {
    say("error", &error.words(&terms::CommandLine));
    match error.kind() {
        ErrorKind::Cancelled => 130,
        _ if error.is_limit() => 3,
        _ => 2,
    }
}

/// Writes a message to standard error, which unlike `eprintln!` survives its being closed.
fn say(label: &str, message: &dyn std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{label}: {message}");
}
