//! Vectors of eight words, and the ones that every processor has.

/// The words in a vector.
pub const LANES: usize = 8;

/// Eight words, in as many registers as that takes. Each operation treats the lanes apart.
pub trait Words: Copy {
    /// What shows that the processor has the instructions.
    type Evidence: Copy;
    /// How many vectors a loop can work on without running out of registers.
    const HELD: usize;

    fn load(evidence: Self::Evidence, words: [u64; LANES]) -> Self;
    fn evidence(self) -> Self::Evidence;
    fn words(self) -> [u64; LANES];
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// A shift by 64 or more leaves nothing.
    fn up(self, by: Self) -> Self;
    fn down(self, by: Self) -> Self;
    fn count_ones(self) -> Self;
    fn reverse_bits(self) -> Self;
    /// All ones where this is the lesser, and none elsewhere.
    fn less(self, other: Self) -> Self;
    /// Bit `i` tells whether lane `i` is not 0.
    fn nonzero(self) -> u8;
    /// The chosen lanes in order, and then anything.
    fn packed(self, chosen: u8) -> Self;

    /// A vector with this word in every lane.
    #[inline(always)]
    fn all(self, word: u64) -> Self {
        Self::load(self.evidence(), [word; LANES])
    }

    #[inline(always)]
    fn or_both(self, first: Self, second: Self) -> Self {
        self.or(first).or(second)
    }

    #[inline(always)]
    fn or_within(self, other: Self, mask: Self) -> Self {
        self.or(other).and(mask)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.and(other.xor(self.all(u64::MAX)))
    }
}

#[derive(Clone, Copy)]
pub struct Portable([u64; LANES]);

macro_rules! lane_by_lane {
    ($($method:ident: |$left:ident, $right:ident| $word:expr,)+) => {$(
        #[inline(always)]
        fn $method(mut self, other: Self) -> Self {
            for (word, $right) in self.0.iter_mut().zip(other.0) {
                let $left = *word;
                *word = $word;
            }
            self
        }
    )+};
}

impl Words for Portable {
    type Evidence = ();
    const HELD: usize = 1;

    #[inline(always)]
    fn load((): (), words: [u64; LANES]) -> Self {
        Self(words)
    }

    #[inline(always)]
    fn evidence(self) {}

    #[inline(always)]
    fn words(self) -> [u64; LANES] {
        self.0
    }

    lane_by_lane! {
        and: |left, right| left & right,
        or: |left, right| left | right,
        xor: |left, right| left ^ right,
        plus: |left, right| left.wrapping_add(right),
        minus: |left, right| left.wrapping_sub(right),
        up: |word, by| word.unbounded_shl(by.min(64) as u32),
        down: |word, by| word.unbounded_shr(by.min(64) as u32),
        less: |left, right| u64::from(left < right).wrapping_neg(),
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        Self(self.0.map(|word| word.count_ones().into()))
    }

    #[inline(always)]
    fn reverse_bits(self) -> Self {
        Self(self.0.map(u64::reverse_bits))
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        self.0.iter().rev().fold(0, |lanes, &word| lanes << 1 | u8::from(word != 0))
    }

    #[inline(always)]
    fn packed(mut self, chosen: u8) -> Self {
        let mut count = 0;
        for lane in 0..LANES {
            self.0[count] = self.0[lane];
            count += usize::from(chosen >> lane & 1);
        }
        self
    }
}
