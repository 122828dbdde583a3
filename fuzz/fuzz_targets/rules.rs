//! Any text as rules: it is refused with a message, or every engine gives one table for it.

#![no_main]

use std::time::Duration;

use sprague::{Bounds, Budget, Game, Methods, Notation, Options, Shape};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let game = match Notation::without_files().game(text) {
        Ok(game) => game,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    let mut bounds = Bounds::up_to(3u8);
    bounds.heaps = (game.shape() == Shape::AnyLength).then_some(2);
    let tables = [Methods::Plain, Methods::Best].map(|methods| {
        let mut options = Options::default();
        options.methods = methods;
        options.budget =
            Budget::default().with_memory(1 << 24).with_timeout(Duration::from_millis(100));
        sprague::table(&game, &bounds, &options).map_err(|error| error.to_string())
    });
    if let [Ok(plain), Ok(fast)] = tables
        && plain.stopped.is_none()
        && fast.stopped.is_none()
    {
        assert!(plain.entries().eq(fast.entries()), "{plain}\n{fast}");
    }
});
