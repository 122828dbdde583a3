//! Any text as a code, a set, or a name with parameters.

#![no_main]

use sprague::{Game, Notation, Shape};
use sprague_fuzz::{read, solve_both_ways};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let notation = Notation::without_files();
    let Some(game) = read(notation.game(text)) else { return };
    assert!(!game.describe().is_empty());
    let numbers = match game.shape() {
        Shape::Heap => "6".to_owned(),
        Shape::Coordinates(count) => "2 ".repeat(count),
        _ => "1 2 3".to_owned(),
    };
    read(notation.position(&game, &numbers)).inspect(solve_both_ways);
});
