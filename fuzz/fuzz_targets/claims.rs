//! Any text as a claim: it gets a verdict or a message.

#![no_main]

use std::time::Duration;

use sprague::{Bounds, Budget, Options};

const RULES: &str =
    "param k = 2; def half(n) = n // 2; game g(x, y): symmetric; move (x - k, y + 1)";

libfuzzer_sys::fuzz_target!(|claim: &str| {
    let game = sprague::game(RULES).expect("the rules are sound");
    let mut options = Options::default();
    options.budget =
        Budget::default().with_memory(1 << 24).with_timeout(Duration::from_millis(100));
    let printed = match sprague::check(&game, claim, &Bounds::up_to(3u8), &options) {
        Ok(report) => report.to_string(),
        Err(error) => error.to_string(),
    };
    assert!(!printed.is_empty());
});
