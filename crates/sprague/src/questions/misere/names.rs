//! The elements of a quotient as words in its generators: `ab2` is a times b squared.

use itertools::Itertools;
use sprague_engines::misere::{Element, Heap, Monoid};

/// Generators by number, ascending, each with its exponent.
pub(super) type Powers = Vec<(usize, usize)>;

pub(super) struct Names<'a> {
    monoid: &'a Monoid,
    pub generators: Vec<Heap>,
}

impl<'a> Names<'a> {
    pub fn new(monoid: &'a Monoid) -> Self {
        Self { monoid, generators: monoid.generators().collect() }
    }

    pub fn powers(&self, word: &[Heap]) -> Powers {
        let number = |heap| self.generators.binary_search(heap).expect("words use generators");
        word.iter().rev().dedup_with_count().map(|(count, heap)| (number(heap), count)).collect()
    }

    pub fn powers_of(&self, element: Element) -> Powers {
        self.powers(&self.monoid.least_position(element))
    }
}

/// `a` to `z`, then `A` to `Z`, then `[53]` and so on.
pub(super) fn letter(generator: usize) -> String {
    let letter = ('a'..='z').chain('A'..='Z').nth(generator);
    letter.map_or_else(|| format!("[{}]", generator + 1), String::from)
}

pub(super) fn write(powers: &Powers) -> String {
    let power = |&(generator, exponent): &(usize, usize)| match exponent {
        1 => letter(generator),
        _ => format!("{}{exponent}", letter(generator)),
    };
    if powers.is_empty() { "1".to_owned() } else { powers.iter().map(power).collect() }
}
