use std::fs::TryLockError;
use std::time::Duration;

use super::*;

const KINDS: [Stored; 3] = [Stored::HeapCheckpoint, Stored::BoardCheckpoint, Stored::Survey];

/// A file system without locks, on which a living run is never taken for dead.
const NO_LOCKS: Locking = Locking {
    try_lock: |_| Err(TryLockError::Error(io::ErrorKind::Unsupported.into())),
    beat: Duration::from_millis(5),
    max_missed_beats: 10_000,
};
const SHORT_LEASE: Locking = Locking { max_missed_beats: 3, ..NO_LOCKS };

fn scratch() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    (folder, path)
}

#[test]
fn a_second_run_is_turned_away_until_the_first_ends_with_or_without_locks() {
    let locks = Locking { try_lock: File::try_lock, ..NO_LOCKS };
    for (first, second) in itertools::iproduct!([locks, NO_LOCKS], [locks, NO_LOCKS]) {
        let (folder, path) = scratch();
        let open = |locking| Store::open_with(&path, Stored::Survey, locking);
        let held = open(first).unwrap();
        assert!(open(second).unwrap_err().message().starts_with("another run is using"));
        held.append(b"first").unwrap();
        drop(held);
        open(second).unwrap().append(b", second").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"first, second");
        assert!(!cfg!(unix) || fs::read_dir(folder.path()).unwrap().count() == 1);
    }
}

#[test]
fn without_locks_a_run_that_stands_still_loses_the_file_and_writes_no_more() {
    let (_folder, path) = scratch();
    let open = |locking| Store::open_with(&path, Stored::BoardCheckpoint, locking).unwrap();
    let paused = open(Locking { beat: Duration::from_secs(3600), ..NO_LOCKS });
    let next = open(SHORT_LEASE);
    next.save(|out| out.write_all(b"next")).unwrap();
    let is_shut_out = || {
        let attempts = [paused.save(|out| out.write_all(b"old")), paused.append(b"old")];
        attempts.into_iter().all(|it| it.is_err_and(|it| it.message().contains("taken it over")))
    };
    assert!(is_shut_out());
    drop(next);
    assert!(is_shut_out());
    assert_eq!(fs::read(&path).unwrap(), b"next");
}

#[test]
fn a_file_that_only_has_the_name_of_a_lock_is_kept() {
    let (_folder, path) = scratch();
    let [lock, ..] = companions(&path);
    fs::write(&lock, "my dependencies").unwrap();
    assert!(Store::open(&path, Stored::Survey).unwrap_err().message().contains("in the way"));
    assert_eq!(fs::read(&lock).unwrap(), b"my dependencies");
}

#[test]
fn each_kind_of_file_is_named_when_it_is_taken_for_another() {
    let (_folder, path) = scratch();
    for (held, wanted) in
        itertools::iproduct!(KINDS.into_iter().chain([Stored::Certificate]), KINDS)
    {
        fs::write(&path, [held.signature(), b"more"].concat()).unwrap();
        let refusal = Store::open(&path, wanted).err().map(|error| error.message().to_owned());
        let expected = format!("{} is {held}, and not {wanted}", path.display());
        assert_eq!(refusal, (held != wanted).then_some(expected));
    }
}

#[test]
fn a_full_disk_loses_no_save() {
    let (_folder, path) = scratch();
    let store = Store::open(&path, Stored::HeapCheckpoint).unwrap();
    store.save(|out| out.write_all(b"whole")).unwrap();
    let failed = store.save(|out| {
        out.write_all(&[b'x'; 100_000])?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert!(failed.is_err() && !path.with_added_extension(DRAFT).exists());
    assert_eq!(fs::read(&path).unwrap(), b"whole");
}
