//! Checkpoints and certificates, under the accidents that they are meant to survive.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

use crate::run::{Run, command, json, refuses, repository, sprague};

/// A folder, and the path of a checkpoint in it.
fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.checkpoint");
    (folder, path)
}

fn saved(question: &str, path: &Path) -> String {
    format!("{question} --checkpoint '{}'", path.display())
}

/// Starts a run, and waits until it has saved some of its work.
fn working(arguments: &str, path: &Path) -> Child {
    let mut child = command(arguments).spawn().unwrap();
    while fs::metadata(path).map_or(0, |file| file.len()) < 1000 {
        assert!(child.try_wait().unwrap().is_none(), "{arguments} ended early");
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

#[test]
fn runs_killed_at_random_moments_resume_to_the_same_answer() {
    let mut random = fastrand::Rng::with_seed(1);
    for question in ["values 0.161 --to 1e6 --summary --threads 1", "period 0.354 --threads 1"] {
        let (_folder, path) = scratch();
        for _ in 0..5 {
            let mut child = command(&saved(question, &path)).spawn().unwrap();
            std::thread::sleep(Duration::from_millis(random.u64(..500)));
            child.kill().unwrap();
            child.wait().unwrap();
        }
        let resumed = json(&saved(question, &path));
        match resumed.get("period") {
            Some(period) => assert_eq!([period, &resumed["preperiod"]], [1180, 10_061_916]),
            None => assert_eq!(resumed["histogram"], json(question)["histogram"]),
        }
    }
}

#[test]
fn a_signal_saves_the_work_and_a_second_run_is_turned_away() {
    for signal in ["INT", "TERM"] {
        let (_folder, path) = scratch();
        let child = working(&saved("period officers --json", &path), &path);
        refuses(&saved("period officers", &path), 2, "another run is using");
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let stopped = Run::from(child.wait_with_output().unwrap());
        let report: Value = serde_json::from_str(&stopped.stdout).unwrap();
        assert_eq!(stopped.status, 130);
        let resumed = json(&saved("period officers --to 1", &path));
        assert_eq!(resumed["searched_to"], report["searched_to"]);
    }
}

#[test]
fn a_list_resumes_on_another_instruction_set_and_with_another_end() {
    let (_folder, path) = scratch();
    let question = |to: u64| format!("values grundy --from 7 --to {to}");
    for (to, set) in [(3000, "portable"), (20_000, "avx2"), (5000, "neon"), (40_000, "avx512")] {
        let mut resumed = command(&(saved(&question(to), &path) + " --json"));
        let report: Value =
            serde_json::from_str(&Run::of(resumed.env("SPRAGUE_SIMD", set), "").stdout).unwrap();
        assert_eq!(report["values"], json(&question(to))["values"]);
    }
}

#[test]
fn a_file_that_cannot_be_resumed_is_refused_and_left_alone() {
    let (_folder, path) = scratch();
    let question = saved("period 0.161 --to 5000", &path);
    json(&question);
    let good = fs::read(&path).unwrap();
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 4;
    for (bytes, question, cause) in [
        (&good[..good.len() / 2], &question, "cut short"),
        (&flipped, &question, "checksum is wrong"),
        (b"my thesis", &question, "is not a checkpoint"),
        (&good, &saved("period 0.36", &path), "the period of 0.161, and not"),
        (&good, &saved("values 0.161 --to 9", &path), "and not the values of 0.161"),
        (&good, &saved("period 0.3F", &path), "cannot be saved"),
    ] {
        fs::write(&path, bytes).unwrap();
        refuses(question, 2, cause);
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
    refuses("period 0.161 --checkpoint no/such/folder", 2, "cannot write the checkpoint");
}

#[test]
fn a_disk_without_room_keeps_the_last_good_save() {
    let (_folder, path) = scratch();
    let question = |to: &str| saved(&format!("values 0.16 --summary --to {to}"), &path);
    json(&question("1000"));
    let good = fs::read(&path).unwrap();
    // A limit on the size of files fails a write halfway, as a full disk does.
    let limited = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {}", question("1e5"));
    let mut shell = Command::new("sh");
    let run =
        Run::from(shell.args(["-c", &limited, env!("CARGO_BIN_EXE_sprague")]).output().unwrap());
    assert!(run.status == 2 && run.stderr.contains("cannot write the checkpoint"), "{run:?}");
    assert_eq!(fs::read(&path).unwrap(), good);
    assert_eq!(
        json(&question("1e5"))["histogram"],
        json("values 0.16 --summary --to 1e5")["histogram"]
    );
}

#[test]
fn checkpoints_of_every_version_resume() {
    for (sample, question, field) in [
        ("period-1", "period 0.454 --to 1e5", "searched_to"),
        ("summary-1", "values 0.16 --summary --to 20000", "rare"),
        ("values-1", "values 0.007 --to 1000", "values"),
        ("period-2", "period 0.454 --to 1e5", "searched_to"),
        ("values-2", "values 0.007 --to 1000", "values"),
    ] {
        let (_folder, path) = scratch();
        let samples = repository().join("crates/sprague-cli/tests/checkpoints");
        fs::copy(samples.join(format!("{sample}.checkpoint")), &path).unwrap();
        assert_eq!(json(&saved(question, &path))[field], json(question)[field]);
    }
}

#[test]
fn a_certificate_is_verified_and_a_changed_one_is_not() {
    let (folder, _) = scratch();
    let path = folder.path().join("proof.json");
    json(&format!("period 0.356 --certificate '{}'", path.display()));
    let verify = format!("verify '{}'", path.display());
    assert_eq!(json(&verify)["claim"], "the octal game 0.356 has period 142 from heap 7315");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("0.356", "0.156")).unwrap();
    assert_eq!(sprague(&verify).status, 1);
    refuses(&format!("period grundy --certificate '{}'", path.display()), 2, "no certificate");
    refuses("period officers --certificate no/such/folder", 2, "cannot write");
}
