//! Sets of elements as bits. The inner loops of verification build, cut and compare these a word
//! at a time, and most are short enough to need no allocation.

use smallvec::{SmallVec, smallvec};

use super::Element;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Contexts(SmallVec<[u64; 4]>);

impl Contexts {
    pub fn none(size: usize) -> Self {
        Self(smallvec![0; size.div_ceil(64)])
    }

    /// The indices at which `row` holds an element that passes `test`.
    pub fn matching(row: &[Element], test: impl Fn(Element) -> bool) -> Self {
        let word = |chunk: &[Element]| {
            chunk.iter().rev().fold(0, |word, &element| word << 1 | u64::from(test(element)))
        };
        Self(row.chunks(64).map(word).collect())
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline]
    pub fn contains(&self, element: Element) -> bool {
        self.0[element as usize / 64] >> (element % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn is_within(&self, words: &[u64]) -> bool {
        self.0.iter().zip(words).all(|(own, other)| own & !other == 0)
    }

    pub fn first_shared(&self, other: &Self) -> Option<Element> {
        let shared = self.0.iter().zip(&other.0).map(|(own, other)| own & other);
        (0..)
            .zip(shared)
            .find(|&(_, word)| word != 0)
            .map(|(i, word)| 64 * i + word.trailing_zeros())
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    /// The elements below `size` that are not in this set.
    pub fn complement(&self, size: usize) -> Self {
        Self(self.0.iter().map(|word| !word).collect()).below(size)
    }

    pub fn below(&self, size: usize) -> Self {
        let mut words = SmallVec::from_slice(&self.0[..size.div_ceil(64)]);
        if !size.is_multiple_of(64) {
            words[size / 64] &= (1 << (size % 64)) - 1;
        }
        Self(words)
    }

    /// The members that `image` sends into `target`.
    pub fn sent_into(&self, image: &[Element], target: &Self) -> Self {
        let keep = |(&word, image): (&u64, &[Element])| {
            let (mut rest, mut kept) = (word, 0);
            while rest != 0 {
                let bit = rest.trailing_zeros();
                kept |= u64::from(target.contains(image[bit as usize])) << bit;
                rest &= rest - 1;
            }
            kept
        };
        Self(self.0.iter().zip(image.chunks(64)).map(keep).collect())
    }
}
