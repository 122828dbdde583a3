//! Exhaustive misère search and random games, for the tests.

use hashbrown::HashMap;
use sprague_core::code::Code;
use sprague_core::value::mex;
use sprague_core::{Budget, Meter};

use super::{Family, Heap, Heaps, Tameness};

pub fn meter() -> Meter {
    Meter::new(&Budget::default())
}

/// The heaps 0 to `last` of a finite code such as `0.77`.
pub fn coded(code: &str, last: usize) -> (Heaps, Family) {
    let digits: Vec<u8> = code.chars().filter_map(|c| c.to_digit(16)).map(|d| d as u8).collect();
    let mut heaps = Heaps::default();
    let family = heaps.family(&Code::from_digits(&digits, &[]));
    heaps.coded(family, last, &mut meter()).unwrap();
    (heaps, family)
}

/// The first heaps of a random code, or a small random graph in which moves may split.
pub fn random_heaps(random: &mut fastrand::Rng) -> Heaps {
    if random.bool() {
        let base = if random.u8(..4) == 0 { 16 } else { 8 };
        let digits: String = (0..3).map(|_| format!("{:X}", random.u8(..base))).collect();
        return coded(&format!("{}.{digits}", 4 * u8::from(random.u8(..5) == 0)), 9).0;
    }
    let mut heaps = Heaps::default();
    for heap in 0..random.usize(4..8) {
        let options = (0..random.usize(..=heap.min(4))).map(|_| {
            let parts = if random.u8(..6) == 0 { 2 } else { 1 };
            (0..parts).map(|_| random.usize(..heap)).collect()
        });
        heaps.listed(options.collect());
    }
    heaps
}

pub fn random_position(random: &mut fastrand::Rng, heaps: usize, most: usize) -> Vec<Heap> {
    (0..random.usize(..=most)).map(|_| random.usize(..heaps)).collect()
}

#[derive(Clone, Copy)]
pub struct Values {
    pub normal: u64,
    pub misere: u64,
    tame: bool,
    options_are_tame: bool,
}

pub struct Plain {
    options: Vec<Vec<Vec<Heap>>>,
    memo: HashMap<Vec<Heap>, Values>,
}

impl Plain {
    pub fn new(heaps: &Heaps) -> Self {
        let mut options = vec![Vec::new(); heaps.len()];
        for (heap, list) in options.iter_mut().enumerate() {
            let keep = |option: &[Heap], _: &mut Meter| {
                list.push(option.to_vec());
                Ok(())
            };
            heaps.each_option(heap, &mut meter(), keep).unwrap();
        }
        Self { options, memo: HashMap::new() }
    }

    pub fn values(&mut self, position: &[Heap]) -> Values {
        let mut position = position.to_vec();
        position.retain(|&heap| !self.options[heap].is_empty());
        position.sort_unstable();
        if let Some(&values) = self.memo.get(&position) {
            return values;
        }
        let mut options = Vec::new();
        for (index, &heap) in position.iter().enumerate() {
            for option in self.options[heap].clone() {
                let sum = [&position[..index], &option, &position[index + 1..]].concat();
                options.push(self.values(&sum));
            }
        }
        let normal = mex(options.iter().map(|option| option.normal));
        let misere = if options.is_empty() { 1 } else { mex(options.iter().map(|o| o.misere)) };
        let options_are_tame = options.iter().all(|option| option.tame);
        let tame = options_are_tame && (normal == misere || normal + misere == 1);
        let values = Values { normal, misere, tame, options_are_tame };
        self.memo.insert(position, values);
        values
    }

    pub fn is_losing(&mut self, position: &[Heap]) -> bool {
        self.values(position).misere == 0
    }

    pub fn tameness(&mut self, position: &[Heap]) -> Tameness {
        match self.values(position) {
            Values { tame: true, .. } => Tameness::Tame,
            Values { options_are_tame: true, normal: 0 | 1, misere: 2.., .. } => Tameness::Restive,
            Values { options_are_tame: true, normal: 2.., misere: 0 | 1, .. } => Tameness::Restless,
            _ => Tameness::Wild,
        }
    }
}
