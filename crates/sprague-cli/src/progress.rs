//! One line of progress on a terminal, shown only once the work has proved to be long.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use sprague::{Budget, Progress};

const DELAY: Duration = Duration::from_millis(700);
const REFRESH: Duration = Duration::from_millis(150);

#[derive(Clone)]
pub struct ProgressLine(Arc<Mutex<Option<Stage>>>);

/// A stretch of work in one unit.
struct Stage {
    unit: &'static str,
    /// Where the count stood at the start, which is not 0 in a resumed run.
    started: (Instant, u64),
    next_refresh: Instant,
    bar: Option<ProgressBar>,
}

impl ProgressLine {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    /// The budget, reporting here if standard error is a terminal.
    pub fn watch(&self, budget: Budget) -> Budget {
        let line = self.clone();
        match std::io::stderr().is_terminal() {
            true => budget.with_progress(move |progress| line.show(progress)),
            false => budget,
        }
    }

    fn show(&self, progress: &Progress) {
        let Ok(mut stage) = self.0.try_lock() else { return };
        let (now, unit) = (Instant::now(), progress.unit);
        let started = (now, progress.done);
        let stage =
            stage.get_or_insert(Stage { unit, started, next_refresh: now + DELAY, bar: None });
        if stage.unit != unit || progress.done < stage.started.1 {
            (stage.unit, stage.started) = (unit, started);
        }
        if now >= stage.next_refresh {
            stage.next_refresh = now + REFRESH;
            let message = describe(progress, stage.started);
            stage.bar.get_or_insert_with(one_line).set_message(message);
        }
    }

    /// Removes the line, before anything else is written.
    pub fn clear(&self) {
        if let Some(bar) = self.0.lock().ok().and_then(|mut stage| stage.take()?.bar) {
            bar.finish_and_clear();
        }
    }
}

fn one_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_msg}").expect("a valid template");
    ProgressBar::no_length().with_style(style)
}

fn describe(progress: &Progress, (since, first): (Instant, u64)) -> String {
    let rate = (progress.done - first) as f64 / since.elapsed().as_secs_f64().max(0.001);
    let of = progress.total.map_or(String::new(), |total| format!(" of {}", HumanCount(total)));
    let mut parts = vec![format!("{}{of} {}", HumanCount(progress.done), progress.unit)];
    parts.push(format!("{} a second", HumanCount(rate as u64)));
    parts.extend(Some(progress.detail.clone()).filter(|detail| !detail.is_empty()));
    let left = progress.total.map(|total| total.saturating_sub(progress.done) as f64 / rate);
    let left = left.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    parts.extend(left.map(|left| format!("{} left", HumanDuration(left))));
    parts.join(", ")
}
