//! Reading text in any common encoding, and writing files so that a failure loses nothing.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Error, Result};

const MAX_TEXT_BYTES: u64 = 64 << 20;

/// Reads a text file: UTF-8, UTF-16 or Windows-1252, with any byte-order mark and line ending.
pub fn read_file(path: &Path) -> Result<String> {
    let file = File::open(path).map_err(|cause| Error::io("read", path, cause))?;
    read_stream(file, path)
}

/// Reads text as [`read_file`] does, from a stream that errors call `name`.
pub fn read_stream(stream: impl Read, name: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = stream.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Error::io("read", name, cause))?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        let message = format!("{} is longer than the limit of 64 MiB for text", name.display());
        return Err(Error::too_large(message));
    }
    decode(&bytes).map_err(|error| error.context(name.display()))
}

/// The text in `bytes`, with `\n` ending every line.
pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = guess_encoding(bytes).decode(bytes);
    if malformed || text.contains('\0') {
        return Err(Error::input("this is not a text file").with_help("save it as UTF-8 text"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// A byte-order mark, where there is one, overrides this guess.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [0, 1..=255, ..] => UTF_16BE,
        [1..=255, 0, ..] => UTF_16LE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// Replaces the file at `path` with what `write` produces. On any failure the old file stays whole.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, write).map_err(|cause| Error::io("write", path, cause))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        buffered.flush()
    };
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe cannot be replaced, and holds nothing to lose.
        return fill(&File::options().write(true).open(path)?);
    }
    // Resolving the path keeps a symbolic link, and replaces what it points to.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    fs::metadata(folder)?;
    let draft =
        tempfile::Builder::new().prefix(".sprague-").make_in(folder, |at| File::create_new(at))?;
    if let Some(old) = old {
        // Renaming would get round the file's own protection.
        File::options().append(true).open(&target)?;
        draft.as_file().set_permissions(old.permissions())?;
    }
    fill(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_reads_alike() {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(order).collect()
        };
        for bytes in [
            "a ×\nb\n".into(),
            "\u{feff}a ×\r\nb\r\n".into(),
            b"a \xd7\rb\r".to_vec(),
            utf16("\u{feff}a ×\r\nb\r\n", u16::to_le_bytes),
            utf16("\u{feff}a ×\nb\n", u16::to_be_bytes),
            utf16("a ×\nb\n", u16::to_le_bytes),
            utf16("a ×\nb\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes).unwrap(), "a ×\nb\n");
        }
        assert!(decode(b"\x89PNG\0\0").is_err());
    }

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("values.txt");
        write_file(&path, |out| out.write_all(b"old")).unwrap();
        let failed = write_file(&path, |out| {
            out.write_all(&[b'x'; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failed.unwrap_err().message().contains("values.txt"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
