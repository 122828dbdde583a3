//! The genus of heaps and sums.
//!
//! The genus of a wild sum does not follow from those of its parts, so there are two exact ways to
//! it. A search of whole positions always ends, but its cost grows exponentially. The quotient of
//! the heaps together with Nim heaps gives every genus at once, but may not be found. The two take
//! turns, with growing allowances, until one is done.

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use smallvec::SmallVec;

use super::{Element, Genus, Heap, Heaps, Meter, Quotient, Tameness};
use crate::rules::Code;
use crate::value::mex;
use crate::{ErrorKind, Result};

const FIRST_ALLOWANCE: u64 = 1 << 23;
const WHAT: &str = "the search for the genus";

/// The genus and tameness of each position. Nim heaps may be added to `heaps`.
pub(crate) fn genera(
    heaps: &mut Heaps,
    positions: &[Vec<Heap>],
    use_quotient: bool,
    meter: &mut Meter,
) -> Result<Vec<(Genus, Tameness)>> {
    let count = heaps.len();
    let mut search = Search::default();
    let mut quotient = use_quotient.then(ByQuotient::default);
    let mut allowance = FIRST_ALLOWANCE;
    while let Some(by_quotient) = &mut quotient {
        let searched = meter.attempt(allowance, |meter| search.run(heaps, count, positions, meter));
        let searched = match searched {
            Ok(Some(found)) => return Ok(found),
            Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
            other => other,
        };
        match meter.attempt(allowance, |meter| by_quotient.run(heaps, count, positions, meter)) {
            Ok(Some(found)) => return Ok(found),
            Ok(None) => allowance = allowance.saturating_mul(2),
            Err(error) if error.kind() == ErrorKind::Memory && searched.is_ok() => quotient = None,
            Err(error) => return Err(error.context(search.progress(count))),
        }
    }
    search.run(heaps, count, positions, meter)
}

/// What both methods keep for a heap.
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
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Reduced {
    heaps: SmallVec<[u32; 8]>,
    odd: bool,
}

#[derive(Default)]
struct Search {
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

impl Search {
    fn progress(&self, count: usize) -> String {
        format!("{} of {count} genera were found", self.records.len())
    }

    fn run(
        &mut self,
        heaps: &Heaps,
        count: usize,
        positions: &[Vec<Heap>],
        meter: &mut Meter,
    ) -> Result<Vec<(Genus, Tameness)>> {
        for heap in self.records.len()..count {
            meter.budget().report("heaps", heap as u64, Some(count as u64), "");
            self.add(heaps, heap, meter).map_err(|error| error.context(self.progress(count)))?;
        }
        let describe = |position: &Vec<Heap>| {
            let genus = self.genus(heaps, &self.reduce(position), meter)?;
            Ok((genus, Record::tameness_of_sum(&self.records, position)))
        };
        positions.iter().map(describe).collect()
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
            self.options.insert(heap, options.into_iter().collect());
        }
        Ok(())
    }
}

/// The misère value of a position is the size of the one Nim heap that makes it P.
#[derive(Default)]
struct ByQuotient {
    quotient: Quotient,
    records: Vec<Record>,
}

impl ByQuotient {
    fn run(
        &mut self,
        heaps: &mut Heaps,
        count: usize,
        positions: &[Vec<Heap>],
        meter: &mut Meter,
    ) -> Result<Vec<(Genus, Tameness)>> {
        for heap in self.records.len()..count {
            let mut values = HashSet::new();
            heaps.each_option(heap, meter, |option, _| {
                values.insert(self.normal(option));
                Ok(())
            })?;
            let genus = Genus::new(mex(values), self.exponents(heaps, &[heap], meter)?);
            self.records.push(Record::new(genus, &self.records, heaps, meter)?);
        }
        let describe = |position: &Vec<Heap>| {
            let genus = Genus::new(self.normal(position), self.exponents(heaps, position, meter)?);
            Ok((genus, Record::tameness_of_sum(&self.records, position)))
        };
        positions.iter().map(describe).collect()
    }

    fn normal(&self, position: &[Heap]) -> u64 {
        position.iter().fold(0, |sum, &heap| sum ^ self.records[heap].genus.normal)
    }

    fn exponents(
        &mut self,
        heaps: &mut Heaps,
        position: &[Heap],
        meter: &mut Meter,
    ) -> Result<SmallVec<[u64; 4]>> {
        let nim = heaps.family(&Code::from_digits(&[0], &[3]));
        for largest in 2.. {
            let last = heaps.coded(nim, largest, meter)?;
            self.quotient.extend(heaps, position.iter().copied().fold(last, Heap::max), meter)?;
            if let Some(exponents) = self.read(position, &heaps.members(nim)[..=largest]) {
                return Ok(exponents);
            }
        }
        unreachable!("the meter stops the search")
    }

    /// The exponents, unless one exceeds the Nim heaps at hand.
    fn read(&self, position: &[Heap], nim_heaps: &[Heap]) -> Option<SmallVec<[u64; 4]>> {
        let monoid = self.quotient.monoid();
        let add = |sum: Element, heap: Heap| monoid.image(heap)[sum as usize];
        let mut sums = vec![monoid.value_of_sum(position)];
        while !matches!(sums[..], [.., earlier, _, last] if earlier == last) {
            sums.push(add(sums[sums.len() - 1], nim_heaps[2]));
        }
        let value = |sum| nim_heaps.iter().position(|&heap| monoid.is_losing(add(sum, heap)));
        sums.into_iter().map(|sum| value(sum).map(|size| size as u64)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::plain::{Plain, meter, random_heaps, random_position};
    use super::*;

    #[test]
    fn both_methods_follow_the_definition() {
        let mut by_quotient = 0;
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut heaps = random_heaps(&mut random);
            let count = heaps.len();
            let mut positions = (0..count).map(|heap| vec![heap]).collect_vec();
            positions.extend((0..4).map(|_| random_position(&mut random, count, 2)));
            let found = Search::default().run(&heaps, count, &positions, &mut meter()).unwrap();
            let run = |meter: &mut _| ByQuotient::default().run(&mut heaps, count, &positions, meter);
            if let Some(other) = meter().attempt(1 << 21, run).unwrap() {
                assert_eq!(other, found, "seed {seed}");
                by_quotient += 1;
            }
            let nim = heaps.family(&Code::from_digits(&[0], &[3]));
            let two = heaps.coded(nim, 2, &mut meter()).unwrap();
            let mut plain = Plain::new(&heaps);
            for (position, (genus, tameness)) in positions.iter().zip(found) {
                assert_eq!(genus.normal, plain.values(position).normal, "seed {seed}");
                assert_eq!(tameness, plain.tameness(position), "seed {seed}");
                for twos in 0..6 {
                    let sum = [position.clone(), vec![two; twos]].concat();
                    assert_eq!(genus.exponent(twos), plain.values(&sum).misere, "seed {seed}");
                }
            }
        }
        assert!(by_quotient > 200, "only {by_quotient} quotients were found");
    }
}
