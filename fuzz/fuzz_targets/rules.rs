//! Any text as rules, and after a line `?` as a claim: it is refused with a message, or every
//! engine gives one table for it.

#![no_main]

use sprague::{Bounds, Game, Methods, Notation, Shape};
use sprague_fuzz::{options, read, shown};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (rules, claim) = text.split_once("\n?\n").unwrap_or((text, ""));
    let Some(game) = read(Notation::without_files().game(rules)) else { return };
    let mut bounds = Bounds::up_to(3u8);
    bounds.heaps = (game.shape() == Shape::AnyLength).then_some(2);
    if !claim.is_empty() {
        shown(sprague::check(&game, claim, &bounds, &options(Methods::Best)));
        return;
    }
    let table = |methods| {
        shown(sprague::table(&game, &bounds, &options(methods))).filter(|it| it.stopped.is_none())
    };
    if let Some((plain, fast)) = table(Methods::Plain).zip(table(Methods::Best)) {
        assert!(plain.entries().eq(fast.entries()), "{plain}\n{fast}");
    }
});
