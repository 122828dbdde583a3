//! Any bytes as a checkpoint, or as the file of a survey. Checksums are put right first, so that
//! the changes reach what lies behind them.

#![no_main]

use sprague::survey::{Ledger, Survey};
use sprague::{Methods, Natural, expression, game};
use sprague_fuzz::{options, read, shown};

const SEQUENCE: &[u8] = b"sprague-progress\x01\0\0\0";
const SEARCH: &[u8] = b"sprague search checkpoint, version 1\n";

fn mend_sequence(bytes: &mut [u8]) {
    let Some((contents, checksum)) = bytes.split_last_chunk_mut::<4>() else { return };
    let length = contents.len().saturating_sub(SEQUENCE.len() + 8) as u64;
    if let Some(field) = contents.get_mut(SEQUENCE.len()..SEQUENCE.len() + 8) {
        field.copy_from_slice(&length.to_le_bytes());
    }
    *checksum = crc32fast::hash(contents).to_le_bytes();
}

fn mend_blocks(bytes: &mut [u8]) -> Option<()> {
    let mut rest = bytes;
    loop {
        let (length, after) = rest.split_first_chunk_mut()?;
        let (block, after) = after.split_at_mut_checked(u32::from_le_bytes(*length) as usize)?;
        let (checksum, after) = after.split_first_chunk_mut()?;
        (*checksum, rest) = (crc32fast::hash(block).to_le_bytes(), after);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (folder, mut bytes) = (tempfile::tempdir().expect("a folder"), bytes.to_vec());
    let (path, mut options) = (folder.path().join("saved"), options(Methods::Best));
    let (is_sequence, is_search) = (bytes.starts_with(SEQUENCE), bytes.starts_with(SEARCH));
    if is_sequence {
        mend_sequence(&mut bytes);
    } else if is_search {
        mend_blocks(&mut bytes[SEARCH.len()..]);
    }
    std::fs::write(&path, &bytes).expect("room for the file");
    options.checkpoint = Some(path.clone());
    if is_sequence {
        let heaps = || Natural::ZERO..=Natural::from(6000u32);
        let [kayles, sparse, dense] = ["0.77", "0.56", "0.007"].map(|code| game(code).expect(code));
        shown(sprague::period(&kayles, Some(6000), &options));
        shown(sprague::period(&sparse, Some(6000), &options));
        shown(sprague::summary(&sparse, heaps(), &options));
        shown(sprague::values(&dense, heaps(), &options));
    } else if is_search {
        let boards = expression("cram(4x5) + chomp(3x4)").expect("boards");
        shown(sprague::solve(&boards, &options));
    } else {
        options.checkpoint = None;
        let ledger = read(Ledger::open(&path, &Survey::new(["0.7?"]), &options));
        ledger.inspect(|ledger| assert!(!ledger.summary().to_string().is_empty()));
    }
});
