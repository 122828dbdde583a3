//! Runs the command from the root of the repository.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The command with these arguments, which are divided as a shell would divide them.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sprague"));
    command.args(shlex::split(arguments).expect("balanced quotes")).current_dir(repository());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.spawn().unwrap();
        // A command that needs no input may have ended already.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        Self::from(child.wait_with_output().unwrap())
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code().expect("no signal killed it");
        Self { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

pub fn sprague(arguments: &str) -> Run {
    Run::of(&mut command(arguments), "")
}

/// The standard output of a command that must succeed.
pub fn text(arguments: &str) -> String {
    let run = sprague(arguments);
    assert_eq!(run.status, 0, "{arguments}: {run:?}");
    run.stdout
}

pub fn json(arguments: &str) -> serde_json::Value {
    serde_json::from_str(&text(&format!("{arguments} --json"))).unwrap()
}

/// Insists that the command ends with `status` and that its message holds `cause`.
pub fn refuses(arguments: &str, status: i32, cause: &str) {
    let run = sprague(arguments);
    assert!(run.status == status && run.stderr.contains(cause), "{arguments}: {run:?}");
}

/// The results of the winning moves of `solve ARGUMENTS`, sorted.
pub fn winning_moves(arguments: &str) -> Vec<String> {
    let solution = json(&format!("solve {arguments}"));
    let moves = solution["winning_moves"].as_array().unwrap().iter();
    let mut results: Vec<String> =
        moves.map(|played| played["to"].as_str().unwrap().to_owned()).collect();
    results.sort();
    results
}
