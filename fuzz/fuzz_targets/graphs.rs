//! Any bytes as the file of a graph, for each game that is played on one.

#![no_main]

use std::path::Path;

use sprague::Notation;
use sprague_core::files::read_stream;
use sprague_fuzz::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = read(read_stream(bytes, Path::new("graph"))) else { return };
    // A first line that names a format is taken as the flag.
    let named = text.split_once('\n').and_then(|(name, rest)| Some((name.parse().ok()?, rest)));
    let notation = Notation::without_files();
    let (reader, text) = match named {
        Some((format, rest)) => (notation.clone().with_graph_format(format), rest),
        None => (notation.clone(), text.as_str()),
    };
    for name in ["node-kayles", "poset", "hackenbush", "nimstring"] {
        let game = notation.game(name).expect("a catalogue name");
        let Some(position) = read(reader.position(&game, text)) else { continue };
        let written = position.to_string();
        let again = notation.position(&game, &written).expect(&written);
        assert_eq!(again.to_string(), written);
    }
});
