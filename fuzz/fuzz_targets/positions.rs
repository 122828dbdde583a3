//! Any text as a game and its position, with a tab between, as an expression, or as a misère form.

#![no_main]

use sprague::{Methods, Notation, misere};
use sprague_fuzz::{options, read, shown, solve_both_ways};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let notation = Notation::without_files();
    if text.starts_with('{') {
        shown(misere::canonical_of_text(text, &notation, &options(Methods::Best)));
    }
    let words: Vec<&str> = text.splitn(2, '\t').collect();
    read(notation.question(&words)).inspect(solve_both_ways);
});
