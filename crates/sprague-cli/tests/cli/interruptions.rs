//! Ctrl-C, closed pipes and full disks.
#![cfg(target_os = "linux")]

use std::io::Read;
use std::process::Command;
use std::time::Duration;

use crate::run::{Run, command, refuses};

#[test]
fn ctrl_c_gives_what_is_known_so_far() {
    let child = command("values 0.007 --to 1e9 --summary --json").spawn().unwrap();
    // A few ticks of processor time show that the work has begun, however loaded the machine is.
    let ticks = || {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        stat.split(' ').nth(13).unwrap().parse::<u64>().unwrap()
    };
    while ticks() < 5 {
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let run = Run::from(child.wait_with_output().unwrap());
    let summary: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.status, &summary["stopped"]), (130, &"interrupted".into()));
    assert!(summary["to"].as_u64().unwrap() > 10);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for format in ["text", "csv", "json", "bfile", "npy"] {
        let mut child =
            command(&format!("values kayles --to 1e6 --format {format}")).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{format}");
    }
}

#[test]
fn a_full_disk_is_an_error() {
    refuses("values kayles --to 100 -o /dev/full", 2, "No space left");
}
