//! Keeps a command's outputs apart from each other and from its inputs, under whatever names.
//!
//! A file may be named deep within a game or a position, so inputs are checked as they are opened.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use super::write::resolve;
use crate::{Error, Result};

thread_local! {
    /// The files that the command on this thread will write, each with the flag that names it.
    static RESERVED: RefCell<Vec<(Identity, String)>> = const { RefCell::new(Vec::new()) };
}

/// While this lives, this thread reads none of the files that were reserved.
#[derive(Default)]
pub struct Outputs(());

impl Outputs {
    /// Adds the file that `flag` will write, unless another output has it.
    pub fn reserve(&self, flag: &str, path: &Path) -> Result<()> {
        let Some(identity) = Identity::of(path) else { return Ok(()) };
        if let Some(other) = identity.writer() {
            let message = format!("{other} and {flag} would both write {}", path.display());
            return Err(Error::input(message).with_help("give two different outputs a file each"));
        }
        RESERVED.with_borrow_mut(|reserved| reserved.push((identity, flag.to_owned())));
        Ok(())
    }
}

impl Drop for Outputs {
    fn drop(&mut self) {
        RESERVED.take();
    }
}

/// Refuses an input that is one of the [`Outputs`].
pub fn check_input(path: &Path) -> Result<()> {
    let Some(flag) = Identity::of(path).and_then(|input| input.writer()) else { return Ok(()) };
    Err(Error::input(format!("{} is an input, and {flag} would write over it", path.display()))
        .with_help("it was left as it is; name another file for the output"))
}

#[derive(PartialEq)]
enum Identity {
    /// The device and the inode, which hard links share.
    #[cfg(unix)]
    Inode(u64, u64),
    Place(PathBuf),
}

impl Identity {
    /// None for a device or a pipe, which holds nothing to lose.
    fn of(path: &Path) -> Option<Self> {
        match fs::metadata(path) {
            Ok(found) if !found.is_file() => None,
            #[cfg(unix)]
            Ok(found) => {
                use std::os::unix::fs::MetadataExt;
                Some(Self::Inode(found.dev(), found.ino()))
            }
            _ => resolve(path).ok().map(Self::Place),
        }
    }

    fn writer(&self) -> Option<String> {
        RESERVED.with_borrow(|reserved| {
            reserved.iter().find(|(output, _)| output == self).map(|(_, flag)| flag.clone())
        })
    }
}
