//! Vectors in plain Rust, as eight words, for any processor.

use std::array::from_fn;

use super::{LANES, Lanes};

const ONES: u64 = u64::MAX / 255;

#[derive(Clone, Copy)]
pub struct Portable([u64; 8]);

/// 1 in each byte that is zero, and 0 in the others.
#[inline(always)]
fn zero_bytes(word: u64) -> u64 {
    let low_bits = ONES * 0x7f;
    !(((word & low_bits) + low_bits) | word) >> 7 & ONES
}

impl Lanes for Portable {
    const HELD: usize = 2;

    #[inline(always)]
    fn load(bytes: &[u8; LANES]) -> Self {
        Self(bytemuck::cast::<_, [u64; 8]>(*bytes).map(u64::from_le))
    }

    #[inline(always)]
    fn bytes(self) -> [u8; LANES] {
        bytemuck::cast(self.0.map(u64::to_le))
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self([ONES * u64::from(byte); 8])
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] | other.0[i]))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] & other.0[i]))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] ^ other.0[i]))
    }

    #[inline(always)]
    fn equal_lanes(self, other: Self) -> u64 {
        // The product gathers the low bit of each byte in the top byte.
        let gather = |word: u64| zero_bytes(word).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        self.xor(other).0.iter().rev().fold(0, |lanes, &word| lanes << 8 | gather(word))
    }

    #[inline(always)]
    fn if_equal(self, other: Self, then: Self, otherwise: Self) -> Self {
        let equal = Self(self.xor(other).0.map(|word| zero_bytes(word) * 255));
        then.xor(otherwise).and(equal).xor(otherwise)
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self(from_fn(|i| self.0[7 - i].swap_bytes()))
    }

    #[inline(always)]
    fn high_nibbles(self) -> Self {
        Self(self.0.map(|word| word >> 4)).low_nibbles()
    }

    #[inline(always)]
    fn look_up(self, nibbles: Self) -> Self {
        let table = self.bytes();
        Self::load(&nibbles.bytes().map(|nibble| table[usize::from(nibble & 15)]))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    fn xor_bit_numbers(mut self, by: usize) -> Self {
        for (shift, lower) in [(1, ONES * 0x55), (2, ONES * 0x33), (4, ONES * 0x0f)] {
            if by & shift != 0 {
                self.0 = self.0.map(|word| (word & lower) << shift | word >> shift & lower);
            }
        }
        self
    }
}
