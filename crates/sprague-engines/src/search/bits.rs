//! Sets of vertices or cells in a fixed number of words.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr, Sub};

/// As [`std::array::from_fn`], which is not inlined for many words, and then gets no vector code.
#[inline(always)]
pub(super) fn from_fn<const N: usize>(word: impl Fn(usize) -> u64) -> [u64; N] {
    let mut words = [0; N];
    for (index, slot) in words.iter_mut().enumerate() {
        *slot = word(index);
    }
    words
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bits<const N: usize>(pub [u64; N]);

impl<const N: usize> Bits<N> {
    pub const EMPTY: Self = Self([0; N]);

    #[inline(always)]
    pub fn single(member: usize) -> Self {
        Self(from_fn(|word| u64::from(N == 1 || word == member / 64) << (member % 64)))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn contains(&self, member: usize) -> bool {
        self.0[member / 64 % N] >> (member % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn members(mut self) -> impl Iterator<Item = usize> {
        let mut word = 0;
        std::iter::from_fn(move || {
            while self.0[word] == 0 {
                if word + 1 == N {
                    return None;
                }
                word += 1;
            }
            let bit = self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            Some(64 * word + bit)
        })
    }

    /// The numbers from 0 up to `end`, which is left out.
    #[inline(always)]
    pub fn below(end: u32) -> Self {
        Self(from_fn(|word| !u64::MAX.unbounded_shl(end.saturating_sub(64 * word as u32))))
    }

    /// One more than the greatest member.
    #[inline(always)]
    pub fn span(self) -> u32 {
        let end = |end, word: usize| match self.0[word] {
            0 => end,
            bits => 64 * (word as u32 + 1) - bits.leading_zeros(),
        };
        (0..N).fold(0, end)
    }

    /// The set of the first member alone.
    #[inline(always)]
    pub fn least(self) -> Self {
        let is_first = |word: usize| self.0[..word].iter().all(|&lower| lower == 0);
        Self(from_fn(|word| {
            self.0[word] & (self.0[word].wrapping_neg() * u64::from(is_first(word)))
        }))
    }

    /// The set less its first member.
    #[inline(always)]
    pub fn without_least(self) -> Self {
        if N == 1 { Self([self.0[0] & self.0[0].wrapping_sub(1); N]) } else { self - self.least() }
    }

    /// The lesser of two sets, in some fixed order.
    #[inline(always)]
    pub fn lesser(self, other: Self) -> Self {
        let is_less = |less, word: usize| {
            (self.0[word] < other.0[word]) | (self.0[word] == other.0[word]) & less
        };
        let is_less = (0..N).fold(false, is_less);
        Self(from_fn(|word| if is_less { self.0[word] } else { other.0[word] }))
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self(from_fn(|word| self.0[N - 1 - word].reverse_bits()))
    }

    /// The set moved down until it starts at 0.
    #[inline(always)]
    pub fn lowered(self) -> Self {
        if N == 1 {
            return Self([self.0[0].wrapping_shr(self.0[0].trailing_zeros()); N]);
        }
        self.moved_down(self.first().unwrap_or(0))
    }

    /// Shifts by any number of bits below the width.
    #[inline(always)]
    pub fn moved_down(self, by: usize) -> Self {
        let skipped = if N == 1 { 0 } else { by / 64 };
        Self(from_fn(|word| self.0.get(word + skipped).copied().unwrap_or(0))) >> (by % 64)
    }

    /// Shifts by any number of bits below the width.
    #[inline(always)]
    pub fn moved_up(self, by: usize) -> Self {
        let skipped = if N == 1 { 0 } else { by / 64 };
        Self(from_fn(|word| word.checked_sub(skipped).map_or(0, |low| self.0[low]))) << (by % 64)
    }

    #[inline(always)]
    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    /// The set or the empty one, chosen without a branch.
    #[inline(always)]
    pub fn kept_if(self, is_kept: bool) -> Self {
        self & Self([u64::from(is_kept).wrapping_neg(); N])
    }

    /// The words at the start of a wider key.
    #[inline(always)]
    pub fn widened<const W: usize>(self) -> [u64; W] {
        from_fn(|word| self.0.get(word).copied().unwrap_or(0))
    }
}

impl<const N: usize> FromIterator<usize> for Bits<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let mut set = Self::EMPTY;
        members.into_iter().for_each(|member| set.0[member / 64] |= 1 << (member % 64));
        set
    }
}

macro_rules! word_by_word {
    ($trait:ident, $method:ident, |$left:ident, $right:ident| $word:expr) => {
        impl<const N: usize> $trait for Bits<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let combine = |$left: u64, $right: u64| $word;
                Self(from_fn(|word| combine(self.0[word], other.0[word])))
            }
        }
    };
}

word_by_word!(BitAnd, bitand, |left, right| left & right);
word_by_word!(BitOr, bitor, |left, right| left | right);
word_by_word!(BitXor, bitxor, |left, right| left ^ right);
word_by_word!(Sub, sub, |left, right| left & !right);

/// Shifts by less than 64.
impl<const N: usize> Shl<usize> for Bits<N> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, by: usize) -> Self {
        let carry =
            |word: usize| word.checked_sub(1).map_or(0, |low| self.0[low] >> 1 >> (63 - by));
        Self(from_fn(|word| self.0[word] << by | carry(word)))
    }
}

/// Shifts by less than 64.
impl<const N: usize> Shr<usize> for Bits<N> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, by: usize) -> Self {
        let carry = |word: usize| self.0.get(word + 1).map_or(0, |high| high << 1 << (63 - by));
        Self(from_fn(|word| self.0[word] >> by | carry(word)))
    }
}
