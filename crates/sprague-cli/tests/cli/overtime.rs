//! `--timeout` and signals while a result is written.

use std::io::Read;

use crate::run::{Run, command, sprague};

/// Its result is ready at once, and is far more than a pipe holds.
const LONG_RESULT: &str = "values nim --to 300000 --format csv";

#[test]
fn the_time_limit_ends_a_command_whose_reader_has_stalled() {
    let mut child = command(&format!("{LONG_RESULT} --timeout 0.3")).spawn().unwrap();
    child.wait().unwrap();
    let run = Run::from(child.wait_with_output().unwrap());
    assert!(run.status == 3 && run.stderr.contains("time limit"), "{}", run.stderr);
}

#[test]
#[cfg(unix)]
fn one_signal_ends_a_command_whose_reader_has_stalled() {
    let mut child = command(LONG_RESULT).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let signal =
        std::process::Command::new("sh").arg("-c").arg(format!("kill {}", child.id())).status();
    assert!(signal.unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_picture_needs_room_for_its_pixels() {
    let run = sprague("values nim --to 9 --format png --memory 1MB");
    assert!(run.status == 3 && run.stderr.contains("the picture needs"), "{}", run.stderr);
}
