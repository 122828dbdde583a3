//! Values of hexadecimal and recurring codes.
//!
//! For each total it keeps the set of values of its splits in two and in three. A split in three
//! is a smallest heap beside a split in two, so a heap costs time linear in its size. Amounts whose
//! digit recurs offer heap `n` all that they offered heap `n - cycle`, and a little more.

use sprague_core::code::{Code, Digit};
use sprague_core::value::mex_of_bits;
use sprague_core::{Budget, Meter, Result};

use crate::Sink;

/// A set of values, one bit each.
#[derive(Clone, Default)]
struct Bits(Vec<u64>);

impl Bits {
    fn insert(&mut self, value: u32) {
        self.widen(value as usize / 64 + 1);
        self.0[value as usize / 64] |= 1 << (value % 64);
    }

    fn widen(&mut self, words: usize) {
        self.0.resize(self.0.len().max(words), 0);
    }

    fn unite(&mut self, other: &Self) {
        self.widen(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    fn mex(&self) -> u32 {
        mex_of_bits(0, self.0.iter().copied()) as u32
    }
}

/// The word with bit `i` moved to bit `i xor shift`.
fn xor_within_word(word: u64, shift: usize) -> u64 {
    (0..6).filter(|bit| shift >> bit & 1 == 1).fold(word, |word, bit| {
        let (width, low) = (1 << bit, u64::MAX / ((1 << (1 << bit)) + 1));
        (word & low) << width | word >> width & low
    })
}

pub(super) struct Splitting {
    code: Code,
    most_heaps: u32,
    /// How many digits are applied to each heap.
    digits: usize,
    values: Vec<u32>,
    /// The words that hold the nim-sum of any values so far; a power of two.
    words: usize,
    in_two: Vec<Bits>,
    in_three: Vec<Bits>,
    /// For each heap modulo the cycle, the values reached by amounts whose digit recurs.
    recurring: Vec<Bits>,
    /// What the sets take, for a program that does not count its allocations.
    bytes: u128,
}

impl Splitting {
    pub fn new(code: &Code) -> Self {
        Self {
            code: code.clone(),
            most_heaps: code.most_heaps(),
            digits: code.places().count() + code.cycle().len(),
            values: Vec::new(),
            words: 1,
            in_two: Vec::new(),
            in_three: Vec::new(),
            recurring: vec![Bits::default(); code.cycle().len()],
            bytes: 0,
        }
    }

    pub fn advance(&mut self, end: u64, budget: &Budget, sink: Sink<'_>) -> Result<()> {
        const TABLE: &str = "the table of splits";
        let mut meter = Meter::new(budget);
        while (self.values.len() as u64) < end {
            meter.spend(self.steps_of_next())?;
            budget.check_memory(self.bytes, TABLE)?;
            budget.reserve(&mut self.values, 1, TABLE)?;
            budget.reserve(&mut self.in_two, 1, TABLE)?;
            budget.reserve(&mut self.in_three, 1, TABLE)?;
            let value = self.next();
            self.values.push(value);
            self.words = self.words.max((value as usize / 64 + 1).next_power_of_two());
            sink(&[value])?;
        }
        Ok(())
    }

    /// The steps that the next heap takes. The factors are measured.
    fn steps_of_next(&self) -> usize {
        let heap = self.values.len();
        let marks = self.digits.min(heap);
        let mut steps = 30 + 2 * marks + self.words / 3;
        if self.most_heaps >= 2 {
            steps += heap / 4 + (20 + marks / 4) * self.words;
        }
        if self.most_heaps == 3 {
            steps += (heap / 5 + 160) * self.words;
        }
        steps
    }

    fn next(&mut self) -> u32 {
        let heap = self.values.len();
        self.split(heap);
        let (last, cycle) = (self.code.last_place() as usize, self.recurring.len());
        let mut options = Bits::default();
        if cycle > 0 {
            options = std::mem::take(&mut self.recurring[heap % cycle]);
            for (amount, &digit) in (last + 1..heap).zip(self.code.cycle()) {
                self.mark(digit, heap - amount, &mut options);
            }
            self.recurring[heap % cycle] = options.clone();
        }
        for (amount, digit) in self.code.places().take_while(|&(amount, _)| amount < heap as u64) {
            self.mark(digit, heap - amount as usize, &mut options);
        }
        if self.code.digit(heap as u64).leaves(0) {
            options.insert(0);
        }
        self.forget(heap.checked_sub(last + cycle));
        options.mex()
    }

    /// Adds the values of all that `digit` may leave of `rest` counters.
    fn mark(&self, digit: Digit, rest: usize, options: &mut Bits) {
        if digit.leaves(1) {
            options.insert(self.values[rest]);
        }
        if digit.leaves(2) {
            options.unite(&self.in_two[rest]);
        }
        if digit.leaves(3) {
            options.unite(&self.in_three[rest]);
        }
    }

    fn split(&mut self, total: usize) {
        let in_two = if self.most_heaps >= 2 { self.split_in_two(total) } else { Bits::default() };
        let in_three =
            if self.most_heaps == 3 { self.split_in_three(total) } else { Bits::default() };
        self.bytes += (2 * size_of::<Bits>() + 8 * (in_two.0.len() + in_three.0.len())) as u128;
        self.in_two.push(in_two);
        self.in_three.push(in_three);
    }

    /// Frees the sets of a total that no later heap can leave.
    fn forget(&mut self, total: Option<usize>) {
        let sets = if self.most_heaps == 3 { &mut self.in_three } else { &mut self.in_two };
        if let Some(total) = total {
            self.bytes -= 8 * std::mem::take(&mut sets[total]).0.len() as u128;
        }
    }

    fn split_in_two(&self, total: usize) -> Bits {
        // Bytes, since setting bits in one word would chain each store to the last.
        let mut seen = vec![false; 64 * self.words];
        let pairs = self.values.iter().skip(1).zip(self.values.iter().rev()).take(total / 2);
        pairs.for_each(|(small, large)| seen[(small ^ large) as usize] = true);
        let word =
            |flags: &[bool]| flags.iter().rev().fold(0, |word, &flag| word << 1 | u64::from(flag));
        Bits(seen.chunks(64).map(word).collect())
    }

    fn split_in_three(&self, total: usize) -> Bits {
        // Gathered by the low bits of the smallest heap's value, so that bits move once a group.
        let mut groups = vec![0; 64 * self.words];
        for smallest in 1..=total / 3 {
            let value = self.values[smallest] as usize;
            let group = &mut groups[value % 64 * self.words..][..self.words];
            for (index, word) in self.in_two[total - smallest].0.iter().enumerate() {
                group[index ^ (value / 64)] |= word;
            }
        }
        let mut set = vec![0; self.words];
        for (index, &word) in groups.iter().enumerate().filter(|&(_, &word)| word != 0) {
            set[index % self.words] |= xor_within_word(word, index / self.words);
        }
        Bits(set)
    }
}
