//! The genus of heaps and sums.
//!
//! Tame parts add as in Nim. The genus of any other sum does not follow from those of its parts, so
//! whole positions are searched, at a cost that grows exponentially with the heaps.

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use smallvec::SmallVec;
use sprague_core::value::mex;
use sprague_core::{Meter, Result};

use super::{Genus, Heap, Heaps, Tameness};
use crate::explore::discard;

const WHAT: &str = "the search for the genus";

struct Record {
    genus: Genus,
    tameness: Tameness,
    has_move: bool,
}

impl Record {
    fn new(genus: Genus, known: &[Self], heaps: &Heaps, meter: &mut Meter) -> Result<Self> {
        let (mut has_move, mut options_are_tame) = (false, true);
        heaps.each_option(known.len(), meter, |option, _| {
            has_move = true;
            options_are_tame &= option.iter().all(|&heap| known[heap].tameness == Tameness::Tame);
            Ok(())
        })?;
        Ok(Self { tameness: genus.tameness(options_are_tame), genus, has_move })
    }

    /// A sum is tame exactly when its parts are. Otherwise a move in one part keeps another wild.
    fn tameness_of_sum(known: &[Self], position: &[Heap]) -> Tameness {
        let live = || position.iter().map(|&heap| &known[heap]).filter(|record| record.has_move);
        match live().exactly_one() {
            Ok(only) => only.tameness,
            _ if live().all(|record| record.tameness == Tameness::Tame) => Tameness::Tame,
            _ => Tameness::Wild,
        }
    }
}

/// A sum with its Nim heaps of one taken out, since they only flip the last bit of every value.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Reduced {
    heaps: SmallVec<[u32; 8]>,
    odd: bool,
}

#[derive(Default)]
pub struct Genera {
    records: Vec<Record>,
    /// What each heap equals.
    reduced: Vec<Reduced>,
    /// For each heap that equals a Nim heap, the size of that.
    nim_sizes: Vec<Option<u64>>,
    first_with_nim_half: HashMap<u64, Heap>,
    /// The options of the heaps that the search has met.
    options: HashMap<u32, Vec<Reduced>>,
    memo: HashMap<SmallVec<[u32; 8]>, Genus>,
}

impl Drop for Genera {
    fn drop(&mut self) {
        discard(std::mem::take(&mut self.memo));
    }
}

impl Genera {
    /// The genus and tameness of a sum. Every call must be given the same list of heaps.
    pub fn of(
        &mut self,
        heaps: &Heaps,
        position: &[Heap],
        meter: &mut Meter,
    ) -> Result<(Genus, Tameness)> {
        for heap in self.records.len()..position.iter().max().map_or(0, |last| last + 1) {
            meter.budget().report("heaps", heap as u64, None, "");
            self.add(heaps, heap, meter)?;
        }
        let genus = self.genus(heaps, &self.reduce(position), meter)?;
        Ok((genus, Record::tameness_of_sum(&self.records, position)))
    }

    fn add(&mut self, heaps: &Heaps, heap: Heap, meter: &mut Meter) -> Result<()> {
        let (mut genera, mut nim_sizes) = (HashSet::new(), Some(HashSet::new()));
        heaps.each_option(heap, meter, |option, meter| {
            let option = self.reduce(option);
            genera.insert(self.genus(heaps, &option, meter)?);
            match (self.nim_size(&option), &mut nim_sizes) {
                (Some(size), Some(sizes)) => drop(sizes.insert(size)),
                _ => nim_sizes = None,
            }
            meter.spend(50)
        })?;
        let genus = Genus::from_options(&genera.into_iter().collect_vec());
        let record = Record::new(genus, &self.records, heaps, meter)?;
        // The misère mex rule holds only where an option is 0 or 1.
        let obeys_mex = |sizes: &HashSet<u64>| sizes.iter().min().is_none_or(|&least| least <= 1);
        let nim_size = nim_sizes.filter(obeys_mex).map(mex);
        let first = match nim_size {
            None => Some(heap),
            Some(0 | 1) => None,
            Some(size) => Some(*self.first_with_nim_half.entry(size / 2).or_insert(heap)),
        };
        meter.budget().reserve(&mut self.records, 1, WHAT)?;
        meter.budget().reserve(&mut self.reduced, 1, WHAT)?;
        self.nim_sizes.push(nim_size);
        let odd = nim_size != first.map_or(Some(0), |first| self.nim_sizes[first]);
        self.reduced.push(Reduced { heaps: first.iter().map(|&heap| heap as u32).collect(), odd });
        self.records.push(record);
        Ok(())
    }

    fn reduce(&self, position: &[Heap]) -> Reduced {
        let mut sum = Reduced::default();
        for &heap in position {
            sum.heaps.extend_from_slice(&self.reduced[heap].heaps);
            sum.odd ^= self.reduced[heap].odd;
        }
        sum.heaps.sort_unstable();
        sum
    }

    fn nim_size(&self, position: &Reduced) -> Option<u64> {
        match position.heaps[..] {
            [] => Some(position.odd.into()),
            [heap] => Some(self.nim_sizes[heap as usize]? ^ u64::from(position.odd)),
            _ => None,
        }
    }

    /// The genus of a sum, if it takes no search.
    fn known(&self, position: &[u32]) -> Option<Genus> {
        let records = || position.iter().map(|&heap| &self.records[heap as usize]);
        if records().all(|record| record.tameness == Tameness::Tame) {
            let normal = records().fold(0, |sum, record| sum ^ record.genus.normal);
            Some(Genus::tame(normal, records().all(|record| record.genus.is_fickle())))
        } else if let Ok(only) = records().exactly_one() {
            Some(only.genus.clone())
        } else {
            self.memo.get(position).cloned()
        }
    }

    fn genus(&mut self, heaps: &Heaps, root: &Reduced, meter: &mut Meter) -> Result<Genus> {
        let mut stack = Vec::new();
        loop {
            let Some(position) = stack.last().cloned() else {
                match self.known(&root.heaps) {
                    Some(genus) => return Ok(genus.plus_one_if(root.odd)),
                    None => stack.push(root.heaps.clone()),
                }
                continue;
            };
            if !self.memo.contains_key(&position) {
                let Some(genus) = self.expand(heaps, &position, &mut stack, meter)? else {
                    meter.check_room(2 * size_of_val(&stack[..]), WHAT)?;
                    continue;
                };
                meter.hold(320 + 4 * position.len(), WHAT)?;
                meter.budget().reserve_entry(&mut self.memo, WHAT)?;
                self.memo.insert(position, genus);
            }
            stack.pop();
        }
    }

    /// The genus of a position, or `None` once its unknown options are on the stack.
    fn expand(
        &mut self,
        heaps: &Heaps,
        position: &[u32],
        stack: &mut Vec<SmallVec<[u32; 8]>>,
        meter: &mut Meter,
    ) -> Result<Option<Genus>> {
        let (mut genera, waiting) = (Vec::new(), stack.len());
        for (index, heap) in position.iter().enumerate().dedup_by(|a, b| a.1 == b.1) {
            self.list_options(heaps, *heap, meter)?;
            for option in &self.options[heap] {
                let mut sum = SmallVec::<[u32; 8]>::from_slice(position);
                sum.remove(index);
                sum.extend_from_slice(&option.heaps);
                sum.sort_unstable();
                meter.spend(80 + 4 * sum.len())?;
                match self.known(&sum) {
                    Some(genus) => genera.push(genus.plus_one_if(option.odd)),
                    None => stack.push(sum),
                }
            }
        }
        Ok((stack.len() == waiting).then(|| Genus::from_options(&genera)))
    }

    fn list_options(&mut self, heaps: &Heaps, heap: u32, meter: &mut Meter) -> Result<()> {
        if !self.options.contains_key(&heap) {
            let mut options = HashSet::new();
            heaps.each_option(heap as Heap, meter, |option, meter| {
                if options.insert(self.reduce(option)) { meter.hold(96, WHAT) } else { Ok(()) }
            })?;
            // The order decides the steps of the search, so it must not be that of the hashes.
            self.options.insert(heap, options.into_iter().sorted_unstable().collect());
        }
        Ok(())
    }
}
