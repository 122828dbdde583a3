//! Writing a result so that no failure, and no partial result, costs what a file held before.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// Linux gives up on a chain of symbolic links at this length.
const MAX_LINKS: usize = 40;

/// Replaces the file at `path` with what `write` produces. On any failure the old file stays whole.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, write).map_err(|cause| Error::io("write", path, cause))
}

/// Writes a result that was cut short. If `path` holds anything, the result goes to a new file
/// beside it, such as `v.partial.csv` or `v.partial-2.csv`, whose name is the answer.
pub fn write_partial(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<Option<PathBuf>> {
    if !fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() > 0) {
        return write_file(path, write).map(|()| None);
    }
    write_beside(path, write).map(Some).map_err(|cause| Error::io("write beside", path, cause))
}

/// Fails before the work if there is no such place for its result.
pub fn check_destination(path: &Path) -> Result<()> {
    let check = || match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => Ok(()),
        Ok(_) => {
            File::options().append(true).open(path).and_then(|_| draft(&resolve(path)?)).map(drop)
        }
        Err(_) => draft(&resolve(path)?).map(drop),
    };
    check().map_err(|cause| Error::io("write", path, cause))
}

/// Where a file is or would be, with every symbolic link followed.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { break };
        let folder = fs::canonicalize(folder)?;
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(name)),
        }
    }
    fs::canonicalize(path)
}

pub(super) fn fill(
    file: &File,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffered = BufWriter::new(file);
    write(&mut buffered)?;
    buffered.flush()
}

/// Gives a draft the permissions of the file that it will replace. Renaming would get round that
/// file's own protection, so this fails if it may not be written.
pub(super) fn inherit(draft: &File, old: &Path) -> io::Result<()> {
    match File::options().append(true).open(old) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        old => draft.set_permissions(old?.metadata()?.permissions()),
    }
}

fn draft(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    tempfile::Builder::new().prefix(".sprague-").make_in(folder, |at| File::create_new(at))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        // A device or a pipe cannot be replaced, and holds nothing to lose.
        return fill(&File::options().write(true).open(path)?, write);
    }
    let target = resolve(path)?;
    let draft = draft(&target)?;
    inherit(draft.as_file(), &target)?;
    fill(draft.as_file(), write)?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}

fn write_beside(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let draft = draft(&std::path::absolute(path)?)?;
    fill(draft.as_file(), write)?;
    draft.as_file().sync_all()?;
    let mut number = 1;
    loop {
        let name = partial_name(path, number);
        // An empty file claims the name, since not every file system can rename without replacing.
        match File::create_new(&name).map(drop) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => number += 1,
            claimed => return claimed.and_then(|()| Ok(draft.persist(&name)?)).map(|_| name),
        }
    }
}

fn partial_name(path: &Path, number: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(if number == 1 { ".partial".to_owned() } else { format!(".partial-{number}") });
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("values.txt");
        write_file(&path, |out| out.write_all(b"old")).unwrap();
        let fail = |out: &mut dyn Write| {
            out.write_all(&[b'x'; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        };
        assert!(write_file(&path, fail).unwrap_err().message().contains("values.txt"));
        assert!(write_partial(&path, fail).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_part_replaces_nothing_not_even_another_part() {
        let folder = tempfile::tempdir().unwrap();
        let names = ["v.csv", "v.partial.csv", "v.partial-2.csv"].map(|it| folder.path().join(it));
        let write = |text: &str| write_partial(&names[0], |out| write!(out, "{text}")).unwrap();
        assert_eq!(
            ["a", "b", "c"].map(write),
            [None, Some(names[1].clone()), Some(names[2].clone())]
        );
        assert_eq!(names.map(|name| fs::read_to_string(name).unwrap()), ["a", "b", "c"]);
    }
}
