//! Eight bitboards side by side, on every instruction set.
//!
//! A hot loop is generic over [`Words`] and `#[inline(always)]`. [`with_words!`] compiles it once
//! for each instruction set, and runs the copy that suits the processor.

#[cfg(test)]
mod tests;
mod words;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr, Sub};

pub(super) use words::{LANES, Portable, Words};

use super::bits::{Bits, from_fn};

/// `with_words!(set, V, evidence => work::<V>(evidence))` evaluates the expression with `V` as the
/// vectors of an instruction set.
macro_rules! with_words {
    ($set:expr, $vector:ident, $evidence:ident => $work:expr) => {{
        use $crate::search::lanes;
        match $set {
            #[cfg(target_arch = "x86_64")]
            sprague_core::processor::InstructionSet::Avx2($evidence) => {
                type $vector = lanes::x86::Avx2;
                $evidence.run(
                    #[inline(always)]
                    || $work,
                )
            }
            #[cfg(target_arch = "x86_64")]
            sprague_core::processor::InstructionSet::Avx512($evidence) => {
                type $vector = lanes::x86::Avx512;
                $evidence.run(
                    #[inline(always)]
                    || $work,
                )
            }
            _ => {
                type $vector = lanes::Portable;
                let $evidence = ();
                $work
            }
        }
    }};
}
pub(super) use with_words;

/// Eight sets of `N` words. Each operation does to all what it does to [`Bits`].
#[derive(Clone, Copy)]
pub(super) struct Boards<V, const N: usize>([V; N]);

impl<V: Words, const N: usize> Boards<V, N> {
    #[inline(always)]
    pub fn load(evidence: V::Evidence, sets: &[Bits<N>; LANES]) -> Self {
        let mut words = [V::load(evidence, [0; LANES]); N];
        for (word, vector) in words.iter_mut().enumerate() {
            *vector = V::load(evidence, from_fn(|lane| sets[lane].0[word]));
        }
        Self(words)
    }

    #[inline(always)]
    pub fn sets(self) -> [Bits<N>; LANES] {
        let mut sets = [Bits::EMPTY; LANES];
        for word in 0..N {
            for (set, bits) in sets.iter_mut().zip(self.0[word].words()) {
                set.0[word] = bits;
            }
        }
        sets
    }

    /// This set in every lane.
    #[inline(always)]
    pub fn all(mut self, set: Bits<N>) -> Self {
        for word in 0..N {
            self.0[word] = self.0[word].all(set.0[word]);
        }
        self
    }

    #[inline(always)]
    fn number(self, number: usize) -> V {
        self.0[0].all(number as u64)
    }

    /// Bit `i` tells whether set `i` has a member.
    #[inline(always)]
    pub fn nonempty(self) -> u8 {
        let mut any = self.0[0];
        for word in 1..N {
            any = any.or(self.0[word]);
        }
        any.nonzero()
    }

    /// The chosen sets in order, and then any others.
    #[inline(always)]
    pub fn packed(mut self, chosen: u8) -> Self {
        for word in &mut self.0 {
            *word = word.packed(chosen);
        }
        self
    }

    /// The number of members of each set.
    #[inline(always)]
    pub fn len(self) -> V {
        let mut sum = self.number(0);
        for word in self.0 {
            sum = sum.plus(word.count_ones());
        }
        sum
    }

    /// Adds the members of `board` that are `stride` away, or one lower, or follow in a run.
    #[inline(always)]
    pub fn spread(mut self, board: Self, stride: usize) -> Self {
        let (up, down, back, on) = (self << stride, self >> stride, self >> 1, self << 1);
        for word in 0..N {
            let (cells, board) = (self.0[word], board.0[word]);
            // A carry runs along the cells that follow, but not from one word to the next.
            let run = board.plus(cells).xor(board);
            let run = if word > 0 { run.or(on.0[word]) } else { run };
            let most = cells.or_both(back.0[word], run).or(down.0[word]);
            self.0[word] = most.or_within(up.0[word], board);
        }
        self
    }

    /// The numbers below the first member.
    #[inline(always)]
    fn before_first(mut self) -> Self {
        let mut borrow = self.number(1);
        for word in &mut self.0 {
            *word = word.minus(borrow).without(*word);
            borrow = word.down(word.all(63));
        }
        self
    }

    /// The first member of each set that has one.
    #[inline(always)]
    pub fn first(self) -> V {
        self.before_first().len()
    }

    #[inline(always)]
    pub fn least(mut self) -> Self {
        let mut borrow = self.number(1);
        for word in &mut self.0 {
            let less = word.minus(borrow);
            borrow = less.without(*word).down(word.all(63));
            *word = word.without(less);
        }
        self
    }

    #[inline(always)]
    pub fn lesser(mut self, other: Self) -> Self {
        let mut is_less = self.0[0].less(other.0[0]);
        for word in 1..N {
            let (ours, theirs) = (self.0[word], other.0[word]);
            is_less = ours.less(theirs).or(is_less.without(theirs.less(ours)));
        }
        for word in 0..N {
            self.0[word] = self.0[word].and(is_less).or(other.0[word].without(is_less));
        }
        self
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        let mut words = self.0;
        for (word, vector) in words.iter_mut().enumerate() {
            *vector = self.0[N - 1 - word].reverse_bits();
        }
        Self(words)
    }

    #[inline(always)]
    pub fn lowered(self) -> Self {
        self.moved_down(self.first())
    }

    /// Shifts each set by its own number of bits.
    #[inline(always)]
    pub fn moved_down(self, by: V) -> Self {
        let mut words = self.0;
        for (word, vector) in words.iter_mut().enumerate() {
            *vector = vector.down(by);
            for higher in word + 1..N {
                // A difference below 0 wraps round to a shift that leaves nothing.
                let (source, gap) = (self.0[higher], self.number(64 * (higher - word)));
                *vector = vector.or(source.down(by.minus(gap))).or(source.up(gap.minus(by)));
            }
        }
        Self(words)
    }
}

macro_rules! word_by_word {
    ($($trait:ident, $method:ident, $operation:ident;)+) => {$(
        impl<V: Words, const N: usize> $trait for Boards<V, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for word in 0..N {
                    self.0[word] = self.0[word].$operation(other.0[word]);
                }
                self
            }
        }
    )+};
}

word_by_word! {
    BitAnd, bitand, and;
    BitOr, bitor, or;
    BitXor, bitxor, xor;
    Sub, sub, without;
}

/// Shifts by less than 64.
impl<V: Words, const N: usize> Shl<usize> for Boards<V, N> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, by: usize) -> Self {
        let mut words = self.0;
        for (word, vector) in words.iter_mut().enumerate() {
            *vector = vector.up(self.number(by));
            if word > 0 {
                *vector = vector.or(self.0[word - 1].down(self.number(64 - by)));
            }
        }
        Self(words)
    }
}

/// Shifts by less than 64.
impl<V: Words, const N: usize> Shr<usize> for Boards<V, N> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, by: usize) -> Self {
        let mut words = self.0;
        for (word, vector) in words.iter_mut().enumerate() {
            *vector = vector.down(self.number(by));
            if word + 1 < N {
                *vector = vector.or(self.0[word + 1].up(self.number(64 - by)));
            }
        }
        Self(words)
    }
}
