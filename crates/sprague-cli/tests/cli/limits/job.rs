//! Runs the command under caps, and measures what it used.

use std::fs::{self, File};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use wait4::{ResUse, Wait4};

use crate::run::repository;

/// The address space, in KiB, leaves room for the default memory limit. The time is the processor's.
const CAPS: &str = "ulimit -v 8000000 && ulimit -t 60";
/// Only a process that waits for ever lasts this long within its cap.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Job {
    arguments: String,
    input: String,
    caps: String,
    scale: Option<String>,
}

/// The command with these arguments, which are divided as a shell would divide them.
pub fn job(arguments: impl Into<String>) -> Job {
    Job { arguments: arguments.into(), input: String::new(), caps: CAPS.into(), scale: None }
}

impl Job {
    /// Gives this text as standard input, and as a file in place of an argument `FILE…`.
    pub fn reading(self, input: String) -> Self {
        Self { input, ..self }
    }

    pub fn with(&self, flags: &str) -> Self {
        Self { arguments: format!("{} {flags}", self.arguments), ..self.clone() }
    }

    pub fn ulimit(self, limit: &str) -> Self {
        Self { caps: format!("{} && ulimit {limit}", self.caps), ..self }
    }

    /// Multiplies the limits on steps.
    pub fn scaled(self, scale: impl ToString) -> Self {
        Self { scale: Some(scale.to_string()), ..self }
    }

    pub fn start(&self) -> Running {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let mut words = shlex::split(&self.arguments).expect("balanced quotes");
        let mut input = path("input");
        for word in words.iter_mut().filter(|word| word.starts_with("FILE")) {
            input = path(word);
            *word = input.display().to_string();
        }
        fs::write(&input, &self.input).unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{} && exec \"$@\"", self.caps), "sh"]);
        command.arg(env!("CARGO_BIN_EXE_sprague")).args(words).current_dir(repository());
        command.env("SPRAGUE_STEP_SCALE", self.scale.as_deref().unwrap_or("1"));
        command.stdin(File::open(input).unwrap());
        command.stdout(File::create(path("stdout")).unwrap());
        command.stderr(File::create(path("stderr")).unwrap());
        let (child, started) = (command.spawn().unwrap(), Instant::now());
        let name = format!("{:.90}", self.arguments);
        Running { child, started, folder, name, peak: 0, usage: None }
    }

    pub fn run(&self) -> Ended {
        self.start().finish()
    }
}

pub struct Running {
    child: Child,
    started: Instant,
    folder: TempDir,
    name: String,
    peak: u64,
    usage: Option<ResUse>,
}

impl Running {
    /// Waits a moment, and says whether the process still runs.
    pub fn goes_on(&mut self) -> bool {
        if self.usage.is_none() {
            assert!(self.started.elapsed() < LONGEST_WAIT, "{} hangs", self.name);
            std::thread::sleep(Duration::from_millis(3));
            self.peak = self.peak.max(peak_of(&self.child.id().to_string()));
            self.usage = self.child.try_wait4().unwrap();
        }
        self.usage.is_none()
    }

    /// The processor time so far, to a hundredth of a second.
    pub fn seconds(&self) -> f64 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        let ticks = stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap());
        ticks.sum::<f64>() / 100.0
    }

    /// Call it only after `goes_on` said so.
    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn finish(mut self) -> Ended {
        while self.goes_on() {}
        let ResUse { status, rusage } = self.usage.unwrap();
        let text = |name| fs::read_to_string(self.folder.path().join(name)).unwrap();
        // The kernel's figure starts from the peak of the parent, so it tells nothing below that.
        let peak = if rusage.maxrss > peak_of("self") { rusage.maxrss } else { self.peak };
        let seconds = (rusage.utime + rusage.stime).as_secs_f64();
        println!("{seconds:6.2} s {:5} MB  {}", peak / 1_000_000, self.name);
        let (stdout, stderr) = (text("stdout"), text("stderr"));
        Ended { name: self.name.clone(), status: status.code(), stdout, stderr, seconds, peak }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.usage.is_none() {
            _ = self.child.kill();
            _ = self.child.wait();
        }
    }
}

fn peak_of(process: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    line.map_or(0, |kib| kib.trim_end_matches("kB").trim().parse::<u64>().unwrap() << 10)
}

pub struct Ended {
    name: String,
    /// `None` if a signal ended it, as after a failed allocation or at the cap on time.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// Of processor time, which a loaded machine does not stretch.
    pub seconds: f64,
    /// The most bytes that were resident.
    pub peak: u64,
}

/// What is wrong, if anything.
pub type Verdict = Result<(), String>;

impl Ended {
    pub fn require(&self, holds: bool, wanted: impl std::fmt::Display) -> Verdict {
        let Self { name, status, stdout, stderr, seconds, peak } = self;
        let fault = || {
            let got = format!("status {status:?} after {seconds:.2} s and {peak} bytes");
            format!("{name}\n  wanted {wanted}\n  got {got}\n  {stderr:.400}\n  {stdout:.400}")
        };
        holds.then_some(()).ok_or_else(fault)
    }

    pub fn has_status(&self, allowed: &[i32]) -> Verdict {
        let is_allowed = self.status.is_some_and(|status| allowed.contains(&status));
        self.require(is_allowed, format!("a status in {allowed:?}"))
    }

    pub fn says(&self, words: &str) -> Verdict {
        let is_said = self.stderr.contains(words) || self.stdout.contains(words);
        self.require(is_said, format!("the words `{words}`"))
    }
}

/// Fails with every fault, and not just the first.
#[track_caller]
pub fn assert_all(verdicts: impl IntoIterator<Item = Verdict>) {
    let verdicts: Vec<Verdict> = verdicts.into_iter().collect();
    assert!(!verdicts.is_empty(), "nothing was checked");
    let faults: Vec<String> = verdicts.into_iter().filter_map(Result::err).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
