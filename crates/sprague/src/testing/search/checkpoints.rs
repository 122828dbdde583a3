use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use super::{limited, nimber, position};
use crate::{ErrorKind, Options, solve};

/// Options under which the work is cancelled at its report of progress after so many others.
fn saving(path: &Path, reports_allowed: u32) -> Options {
    let (flag, reports) = (Arc::new(AtomicBool::new(false)), AtomicU32::new(0));
    let mut options = Options { checkpoint: Some(path.to_owned()), ..limited(1 << 30, 1) };
    options.budget = options.budget.with_cancel_flag(Arc::clone(&flag)).with_progress(move |_| {
        flag.store(reports.fetch_add(1, Ordering::Relaxed) >= reports_allowed, Ordering::Relaxed);
    });
    options
}

#[test]
fn an_interrupted_search_goes_on_from_where_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let (path, board) = (folder.path().join("saved"), position("cram", "3x13"));
    let attempts = (0..30).map(|_| solve(&board, &saving(&path, 0)).map_err(|error| error.kind()));
    let interrupted =
        attempts.take_while(|result| matches!(result, Err(ErrorKind::Cancelled))).count();
    assert!((2..30).contains(&interrupted), "{interrupted} attempts");
    // Another board adds its own section, and the first is still answered without a search.
    assert_eq!(nimber(&position("node-kayles", "queens:9"), &saving(&path, u32::MAX)), 1);
    assert_eq!(nimber(&board, &saving(&path, 0)), 2);
}

#[test]
fn an_interrupted_chomp_table_is_completed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bar) = (folder.path().join("saved"), position("chomp", "10x12"));
    assert_eq!(solve(&bar, &saving(&path, 5)).unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(fs::metadata(&path).unwrap().len() > 1000);
    assert_eq!(nimber(&bar, &saving(&path, u32::MAX)), 75);
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (path, board) = (folder.path().join("saved"), position("cram", "5x5"));
    assert_eq!(nimber(&board, &saving(&path, u32::MAX)), 0);
    let sound = fs::read(&path).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for bytes in [&flipped[..], &sound[..sound.len() - 8], &sound[..100], b"my thesis"] {
        fs::write(&path, bytes).unwrap();
        assert_eq!(solve(&board, &saving(&path, u32::MAX)).unwrap_err().kind(), ErrorKind::Input);
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

/// A file whose one section says, falsely, that a key is worth 9, which shows that it was read.
fn sample(identity: &[u8], key: &[u64]) -> tempfile::NamedTempFile {
    let block = |bytes: &[u8]| {
        [&(bytes.len() as u32).to_le_bytes(), bytes, &crc32fast::hash(bytes).to_le_bytes()].concat()
    };
    let words = key.iter().copied().chain([5 << 33 | 1 << 32 | 9]);
    let entry: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
    let blocks = [identity, &entry, &[]].map(block).concat();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, [&b"sprague search checkpoint, version 1\n"[..], &blocks].concat()).unwrap();
    file
}

#[test]
fn version_1_is_still_read() {
    let file = sample(b"cram, 1 words, normal\0\x03\0\0\0", &[0x77777]);
    assert_eq!(nimber(&position("cram", "3x5"), &saving(file.path(), u32::MAX)), 9);
}

#[test]
fn an_interpreted_search_of_rules_on_a_graph_is_resumed() {
    let rules = "game g(G: graph): move delete(G, v) for v in vertices(G)";
    let identity = format!("g\n{rules}\n0 1 [0, 1], 2 words, normal\0");
    let file = sample(identity.as_bytes(), &[0b111, 0]);
    assert_eq!(nimber(&position(rules, "0-1"), &saving(file.path(), u32::MAX)), 9);
    assert_eq!(nimber(&position(rules, "0-1,1-2"), &saving(file.path(), u32::MAX)), 1);
}

#[test]
fn a_search_of_rules_on_a_board_is_saved() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let board =
        position(r#"game g(B: board): move delete(B, t) for t in placements(B, "oo")"#, "3x9");
    let mut options = saving(file.path(), u32::MAX);
    let value = nimber(&board, &options);
    options.budget = options.budget.capped(crate::Limit::given(2_000_000));
    assert_eq!(nimber(&board, &options), value);
    options.checkpoint = None;
    options.budget = limited(1 << 30, 1).budget.capped(crate::Limit::given(2_000_000));
    assert!(solve(&board, &options).is_err());
}

#[test]
fn a_second_run_is_turned_away_and_the_parts_of_one_run_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let options = saving(&folder.path().join("saved"), u32::MAX);
    let sum = crate::expression("cram(3x5) + chomp(3x4) + arc-kayles(petersen)").unwrap();
    let elsewhere = || std::thread::scope(|scope| scope.spawn(|| solve(&sum, &options)).join());
    let first = sprague_engines::search::hold_checkpoint(&sum, &options).unwrap();
    assert!(elsewhere().unwrap().unwrap_err().message().starts_with("another run is using"));
    drop(first);
    assert_eq!(
        elsewhere().unwrap().unwrap().grundy,
        solve(&sum, &limited(1 << 30, 1)).unwrap().grundy
    );
}

#[test]
fn rules_that_no_search_takes_are_saved_too() {
    // The sum keeps these from being grounded, and the large members from being packed.
    let rules = "game g(S: set): move g(S - {k}) + g({}) for k in S";
    let folder = tempfile::tempdir().unwrap();
    let (path, start) = (folder.path().join("saved"), position(rules, "{9001..9011}"));
    let attempts = (0..30).map(|_| solve(&start, &saving(&path, 2)).map_err(|error| error.kind()));
    let interrupted =
        attempts.take_while(|result| matches!(result, Err(ErrorKind::Cancelled))).count();
    assert!((1..30).contains(&interrupted), "{interrupted} attempts");
    assert_eq!(nimber(&start, &saving(&path, 0)), 1);
}

/// How often the work runs out of steps before it ends, with the value.
#[cfg(feature = "jit")]
fn resumed(sum: &crate::Sum) -> (usize, u64) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let attempt = |count| {
        let mut options = saving(file.path(), u32::MAX);
        options.budget = options.budget.capped(crate::Limit::given(12_000_000));
        Some((count, solve(sum, &options).ok()?.grundy?.nimber()?.to_u64()?))
    };
    (0..30).find_map(attempt).expect("each attempt goes on from the last")
}

#[test]
fn a_search_that_rests_on_assumptions_is_resumed() {
    let rules = "game g(n, k): move (n - t, k) for t in 1..3; move (n, k - 1); assume parts (n, 0) + (0, k) if n and k";
    let sum = super::assumed::assuming(rules, "301 200");
    let (file, methods) = (tempfile::NamedTempFile::new().unwrap(), crate::Methods::Best);
    let steps = || {
        let mut options = Options { methods, ..saving(file.path(), u32::MAX) };
        options.budget = options.budget.capped(crate::Limit::given(u64::MAX));
        assert_eq!(nimber(&sum, &options), 1);
        options.budget.spent()
    };
    let (first, second) = (steps(), steps());
    assert!(second < first / 10, "{first}, then {second}");
}

#[test]
#[cfg(feature = "jit")]
fn a_walk_of_compiled_rules_is_resumed() {
    // The bits of the heap are scrambled, so the search finds no measure that falls.
    let rules = "game g(n, S = {}): let r = n xor 21845; \
                 move g((r - k) xor 21845, S) + g(21845, S) for k in 1..3 if k <= r";
    let (stops, value) = resumed(&position(rules, "100000"));
    assert!(stops > 0 && value == (100_000 ^ 21845) % 4, "{stops} stops, and the value {value}");
}

#[test]
fn the_boards_of_a_family_are_saved_and_play_with_cycles_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (options, cram) = (saving(file.path(), u32::MAX), crate::game("cram").unwrap());
    let rows = crate::family(&cram, "3xn").unwrap();
    let values = crate::values(&rows, 9u8.into()..=9u8.into(), &options).unwrap();
    assert_eq!(values.values, crate::Column::Small(vec![1]));
    assert!(sprague_engines::search::holds_work(file.path()));
    let bounds = crate::Bounds { from: 1u8.into(), ..crate::Bounds::up_to(3u8) };
    assert!(crate::table(&crate::family(&cram, "mxn").unwrap(), &bounds, &options).is_ok());
    assert!(crate::table(&crate::game("wythoff").unwrap(), &bounds, &options).is_err());
    let endless = position("game g(w: word): move reversed(w)", "ab");
    assert!(solve(&endless, &options).unwrap_err().message().contains("cannot be saved"));
}
