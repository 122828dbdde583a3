//! What the benchmarks share: running whole processes, and installing the peers.
//!
//! The peers are GPL programs, so they are only ever run, never linked.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

/// One run of a program.
pub struct Measured {
    pub wall_seconds: f64,
    /// User and system time together, which a busy machine disturbs least.
    pub cpu_seconds: f64,
    pub peak_megabytes: f64,
    pub stdout: Vec<u8>,
}

impl Measured {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.stdout).expect("the output is JSON")
    }
}

/// Runs a program to its successful end. The arguments are divided as a shell would divide them.
pub fn measure(program: &Path, arguments: &str) -> Measured {
    measure_to(&[0], program, arguments)
}

/// The same for a run that may end with any of these statuses.
#[allow(clippy::zombie_processes, reason = "wait4 reaps the child")]
pub fn measure_to(statuses: &[i32], program: &Path, arguments: &str) -> Measured {
    let output = tempfile::NamedTempFile::new().expect("a temporary file");
    let mut command = Command::new(program);
    command.args(shlex::split(arguments).expect("balanced quotes")).stdin(Stdio::null());
    command.stdout(output.reopen().expect("a temporary file"));
    let started = Instant::now();
    let ended = command.spawn().and_then(|child| child.wait4()).expect("the program runs");
    let wall_seconds = started.elapsed().as_secs_f64();
    let is_expected = ended.status.code().is_some_and(|code| statuses.contains(&code));
    assert!(is_expected, "{} {arguments} failed", program.display());
    Measured {
        wall_seconds,
        cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        peak_megabytes: ended.rusage.maxrss as f64 / 1e6,
        stdout: std::fs::read(output).expect("the output can be read"),
    }
}

/// Runs the `sprague` command.
pub fn sprague(arguments: &str) -> Measured {
    measure(Path::new(env!("CARGO_BIN_EXE_sprague")), arguments)
}

/// The same with no instructions beyond AVX2.
pub fn sprague_with_avx2(arguments: &str) -> Measured {
    let program = quoted(Path::new(env!("CARGO_BIN_EXE_sprague")));
    measure(Path::new("env"), &format!("SPRAGUE_SIMD=avx2 {program} {arguments}"))
}

/// A path as one of the arguments.
pub fn quoted(path: &Path) -> String {
    let text = path.to_str().expect("the path is text");
    shlex::try_quote(text).expect("a path has no NUL").into_owned()
}

/// The result and the wall time, which is the best of three if the first is under `brief` seconds.
pub fn timed<T>(brief: f64, work: impl Fn() -> T) -> (T, f64) {
    let once = || {
        let started = Instant::now();
        (work(), started.elapsed().as_secs_f64())
    };
    let (result, first) = once();
    (result, (1..3).filter(|_| first < brief).map(|_| once().1).fold(first, f64::min))
}

/// The path of a peer, built for this processor under `target/` unless `SPRAGUE_PEERS` names a
/// folder that has it.
pub fn peer(name: &str, version: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    let given = std::env::var_os("SPRAGUE_PEERS").map(|folder| Path::new(&folder).join(name));
    let program = given.filter(|path| path.exists()).unwrap_or_else(|| root.join("bin").join(name));
    if !program.exists() {
        let mut install = Command::new(env!("CARGO"));
        install.args(["install", name, "--version", version, "--root"]).arg(&root);
        let status = install.env("RUSTFLAGS", "-C target-cpu=native").status();
        assert!(status.is_ok_and(|status| status.success()), "{name} could not be installed");
    }
    program
}

/// Whether the benchmark was given this word, as in `cargo bench --bench octal -- long`.
pub fn asked_for(word: &str) -> bool {
    std::env::args().any(|argument| argument == word)
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
