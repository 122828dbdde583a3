//! Packed positions as a space for the search.
//!
//! Nothing says that play ends. So each move that the search uses is checked to lower a measure,
//! which keeps it out of cycles, and it assumes nothing of a position that it has not expanded.
//! What it finds is then a finite strategy, and the value holds in Smith's theory too.

use std::sync::{Arc, Mutex};

use sprague_core::{Error, Meter, Result};
use sprague_rules::packed::Measure;

use super::engine::Setback;
use super::lists::Lists;
use crate::search::space::Expansion;
use crate::search::{Grundy, Space};

/// Where this many parts are open, those with the fewest options are tried first.
const FEWEST_RANKED: usize = 8;

pub(super) struct PackedSpace<const W: usize> {
    lists: Arc<Lists<W>>,
    measure: Measure,
    /// Why the search was stopped, if that was not for a limit.
    setback: Mutex<Option<Setback>>,
}

impl<const W: usize> PackedSpace<W> {
    pub fn new(lists: Arc<Lists<W>>, measure: Measure) -> Self {
        Self { lists, measure, setback: Mutex::new(None) }
    }

    pub fn take_setback(&self) -> Option<Setback> {
        self.setback.lock().ok()?.take()
    }

    #[cold]
    fn stop(&self, setback: Setback) -> Error {
        match (setback, self.setback.lock()) {
            (Setback::Failed(error), _) => return error,
            (setback, Ok(mut kept)) => *kept = Some(setback),
            _ => {}
        }
        Error::too_large("the search of packed positions was given up")
    }

    #[inline]
    fn each_part(
        &self,
        from: &[u64; W],
        meter: &mut Meter,
        mut visit: impl FnMut([u64; W], usize),
    ) -> Result<usize> {
        let mut rising = None;
        let listed = self.lists.each_part(from, meter, |part, option| {
            if !self.measure.falls(from, &part) {
                rising = Some(part);
            }
            visit(part, option);
        });
        match rising {
            Some(to) => Err(self.stop(Setback::Rises(from.to_vec(), to.to_vec()))),
            None => listed.map_err(|setback| self.stop(setback)),
        }
    }
}

impl<const W: usize> Space<W> for PackedSpace<W> {
    type Node = [u64; W];

    const ENDS: bool = false;

    /// Only misère play asks, where no option has two parts.
    fn options(
        &self,
        node: &[u64; W],
        meter: &mut Meter,
        mut visit: impl FnMut(&[[u64; W]], Grundy),
    ) -> Result<()> {
        let mut parts = 0;
        let options = self.each_part(node, meter, |part, _| {
            parts += 1;
            visit(&[part], 0);
        })?;
        if options > parts {
            visit(&[], self.lists.nothing());
        }
        Ok(())
    }

    fn expand(
        &self,
        node: &[u64; W],
        meter: &mut Meter,
        expansion: &mut Expansion<[u64; W], W>,
    ) -> Result<()> {
        let options = self.each_part(node, meter, |node, option| {
            expansion.push(node, node, option as u32);
        })?;
        expansion.heaps.resize(options, 0);
        Ok(())
    }

    fn key(&self, node: &[u64; W]) -> [u64; W] {
        *node
    }

    fn weigh(&self, parts: &[[u64; W]], meter: &mut Meter, difficulties: &mut Vec<u32>) {
        let is_ranked = parts.len() >= FEWEST_RANKED;
        difficulties.extend(parts.iter().map(|part| {
            let options = is_ranked.then(|| self.lists.count(part, meter).ok()).flatten();
            1 + options.unwrap_or(0).min(1 << 12).pow(2) as u32
        }));
    }
}
