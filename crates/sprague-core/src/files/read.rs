//! Reading text from files.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::check_input;
use crate::text::with_plain_line_ends;
use crate::{Budget, Error, Result};

const MAX_TEXT_BYTES: usize = 64 << 20;
const BLOCK: usize = 1 << 16;

/// The [`fingerprint`] of each of some files, by its name.
pub type Fingerprints = BTreeMap<String, String>;

thread_local! {
    /// Present during [`noting_files`].
    static NOTED: RefCell<Option<Fingerprints>> = const { RefCell::new(None) };
}

/// Reads a text file: UTF-8, or what its byte-order mark names, with any line ending.
pub fn read_file(path: &Path) -> Result<String> {
    let text = read_stream(open_input(path)?, path)?;
    NOTED.with_borrow_mut(|noted| {
        if let Some(noted) = noted {
            noted.insert(path.display().to_string(), fingerprint(&text));
        }
    });
    Ok(text)
}

/// Opens a file to read, unless the command is to write it.
pub fn open_input(path: &Path) -> Result<File> {
    check_input(path)?;
    File::open(path).map_err(|cause| Error::io("read", path, cause))
}

/// Reads text as [`read_file`] does, from a stream that errors call `name`.
pub fn read_stream(mut stream: impl Read, name: &Path) -> Result<String> {
    let (budget, what) = (Budget::current(), format!("reading {}", name.display()));
    let mut bytes = Vec::new();
    while bytes.len() <= MAX_TEXT_BYTES {
        budget.check()?;
        budget.reserve(&mut bytes, BLOCK, &what)?;
        let read = stream.by_ref().take(BLOCK as u64).read_to_end(&mut bytes);
        if read.map_err(|cause| Error::io("read", name, cause))? < BLOCK {
            break;
        }
    }
    if bytes.len() > MAX_TEXT_BYTES {
        let message = format!("{} is longer than the limit of 64 MiB for text", name.display());
        return Err(Error::too_large(message));
    }
    // Its readers tidy a copy of the text, and an error that points into it keeps another. Other
    // bytes than UTF-8 may also triple as they are decoded.
    bytes.shrink_to_fit();
    let copies = if std::str::from_utf8(&bytes).is_ok() { 2 } else { 6 };
    budget.check_room(copies * bytes.len() as u128, &what)?;
    decode(&bytes).map_err(|error| error.context(name.display()))
}

/// The text in `bytes`, with `\n` ending every line.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = with_plain_line_ends(&text).into_owned();
    let Some(at) = text.find(|c| c == '\0' || malformed && c == char::REPLACEMENT_CHARACTER) else {
        return Ok(text);
    };
    let line = text[..at].matches('\n').count() + 1;
    let column = text[..at].chars().rev().take_while(|&c| c != '\n').count() + 1;
    Err(Error::input(format!("line {line}, column {column} is not {} text", encoding.name()))
        .with_help("save the file as UTF-8"))
}

/// What tells a text from an edited one.
pub fn fingerprint(text: &str) -> String {
    format!("crc32:{:08x}", crc32fast::hash(text.as_bytes()))
}

/// The result of `work`, and the files that it read, even if it then failed.
pub fn noting_files<T>(work: impl FnOnce() -> T) -> (T, Fingerprints) {
    let outer = NOTED.replace(Some(Fingerprints::new()));
    let result = work();
    (result, NOTED.replace(outer).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(order).collect()
    }

    #[test]
    fn utf8_and_marked_text_read_alike() {
        for bytes in [
            "a ×\nb\n".into(),
            "a ×\rb\r".into(),
            "\u{feff}a ×\r\nb\r\n".into(),
            utf16("\u{feff}a ×\r\nb\r\n", u16::to_le_bytes),
            utf16("\u{feff}a ×\nb\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes).unwrap(), "a ×\nb\n");
        }
    }

    #[test]
    fn a_long_stream_is_read_whole_unless_a_limit_stops_it() {
        let read = |budget: Budget| {
            let _scope = budget.enter();
            read_stream(std::io::repeat(b'1').take(3 * BLOCK as u64), Path::new("ones"))
        };
        assert_eq!(read(Budget::default()).unwrap().len(), 3 * BLOCK);
        let small = read(Budget::default().with_memory(2 * BLOCK as u64)).unwrap_err();
        assert!(small.message().starts_with("reading ones needs"), "{small}");
        let cancelled = Budget::default().with_cancel_flag(std::sync::Arc::new(true.into()));
        assert_eq!(read(cancelled).unwrap_err().kind(), crate::ErrorKind::Cancelled);
    }

    #[test]
    fn other_bytes_are_refused_at_their_place() {
        for (bytes, place) in [
            (b"a\r\nb \xd7\r\n".to_vec(), "line 2, column 3"),
            (utf16("ab", u16::to_le_bytes), "line 1, column 2"),
            (utf16("ab", u16::to_be_bytes), "line 1, column 1"),
        ] {
            let expected = format!("{place} is not UTF-8 text\nhelp: save the file as UTF-8");
            assert_eq!(decode(&bytes).unwrap_err().to_string(), expected);
        }
    }
}
