//! Bounds the bytes of a whole question.
//!
//! Many small allocations are caught by [`Budget::check`]. A large one is asked for first, so that
//! it neither passes the limit between two checks nor fails and ends the process.

use std::hash::{BuildHasher, Hash};

use bytesize::ByteSize;
use hashbrown::HashMap;

use super::Budget;
use super::system::CEILING;
use crate::error::{Remedy, Setting};
use crate::{Error, ErrorKind, Result};

/// What any question may hold, so that a search can run with no memory for its table.
const BASE_BYTES: u128 = 1 << 18;

impl Budget {
    /// The bytes that may still be allocated.
    pub fn memory_left(&self) -> u64 {
        self.memory().saturating_sub(self.account.bytes())
    }

    /// Fails if `what` ("the table"), which needs `bytes` in all, does not fit the memory allowed.
    pub fn check_memory(&self, bytes: u128, what: &str) -> Result<()> {
        self.check_beside(0, bytes, what)
    }

    /// Fails unless `bytes` more, for `what`, fit beside all that the question holds.
    pub fn check_room(&self, bytes: u128, what: &str) -> Result<()> {
        self.check_above_base(self.account.bytes().into(), bytes, what)
    }

    fn check_above_base(&self, held: u128, bytes: u128, what: &str) -> Result<()> {
        if held.saturating_add(bytes) <= BASE_BYTES {
            Ok(())
        } else {
            self.check_beside(held, bytes, what)
        }
    }

    pub(super) fn check_beside(&self, held: u128, bytes: u128, what: &str) -> Result<()> {
        let fits = held.saturating_add(bytes) <= self.memory().into();
        if fits { Ok(()) } else { Err(self.out_of_memory(bytes, what)) }
    }

    /// Makes room for `more` items. The list doubles if that fits, and else grows by what is left.
    #[inline]
    pub fn reserve<T>(&self, list: &mut Vec<T>, more: usize, what: &str) -> Result<()> {
        if list.capacity() - list.len() >= more { Ok(()) } else { self.grow(list, more, what) }
    }

    #[cold]
    fn grow<T>(&self, list: &mut Vec<T>, more: usize, what: &str) -> Result<()> {
        let (size, capacity) = (size_of::<T>().max(1) as u128, list.capacity() as u128);
        let needed = list.len() as u128 + more as u128;
        let others = u128::from(self.account.bytes()).saturating_sub(capacity * size);
        self.check_above_base(others, needed.saturating_mul(size), what)?;
        // Half of what is left stays for the lists that grow beside this one.
        let spare = ((BASE_BYTES.max(self.memory().into()) - others) / size - needed) / 2;
        let wanted = (2 * capacity).max(4).clamp(needed, needed + spare);
        let extra = usize::try_from(wanted).unwrap_or(usize::MAX) - list.len();
        list.try_reserve_exact(extra).map_err(|_| refused(wanted * size, what))
    }

    /// Makes room for one more entry. While a map grows, its old and new tables are both held.
    #[inline]
    pub fn reserve_entry<K: Hash + Eq, V, S: BuildHasher>(
        &self,
        map: &mut HashMap<K, V, S>,
        what: &str,
    ) -> Result<()> {
        if map.len() < map.capacity() {
            return Ok(());
        }
        let doubled = 2 * map.allocation_size() as u128;
        self.check_room(doubled, what)?;
        map.try_reserve(1).map_err(|_| refused(doubled, what))
    }

    /// A list of `count` zeros, whose pages are not touched until they are used.
    pub fn zeroed<T: bytemuck::Zeroable>(&self, count: u128, what: &str) -> Result<Vec<T>> {
        let bytes = count.saturating_mul(size_of::<T>() as u128);
        self.check_room(bytes, what)?;
        let list = usize::try_from(count).ok().and_then(|n| bytemuck::try_zeroed_vec(n).ok());
        list.ok_or_else(|| refused(bytes, what))
    }

    /// The message leaves out what else is held, which differs a little from run to run.
    #[cold]
    fn out_of_memory(&self, bytes: u128, what: &str) -> Error {
        let (needed, limit) = (size(bytes), size(self.memory().into()));
        let message = match needed == limit || bytes <= self.memory().into() {
            true => format!("{what} needs more than the memory limit of {limit}"),
            false => format!("{what} needs {needed}, over the memory limit of {limit}"),
        };
        match CEILING.source.filter(|_| self.memory() == CEILING.bytes) {
            Some((name, all)) => {
                let all = size(all.into());
                let message = format!("{message}, which is all that fits in {name} of {all}");
                Error::new(ErrorKind::Memory, message)
                    .with_help("ask for less, or run it where the system allows more memory")
            }
            None => Error::new(ErrorKind::Memory, message)
                .with_help(Remedy::from("allow more with ") + Setting::Memory),
        }
    }
}

fn refused(bytes: u128, what: &str) -> Error {
    Error::new(ErrorKind::Memory, format!("the system cannot give {} for {what}", size(bytes)))
}

fn size(bytes: u128) -> String {
    u64::try_from(bytes).map_or("more than 16 EiB".to_owned(), |bytes| ByteSize(bytes).to_string())
}
