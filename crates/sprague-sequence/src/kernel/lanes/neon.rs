//! Vectors for NEON, as four registers.

#![expect(unsafe_code, reason = "vector instructions")]

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{LANES, Lanes};

macro_rules! detected {
    ($instructions:expr) => {
        // SAFETY: this module is compiled only for a target that has NEON, and every
        // pattern of bits is both a vector and an array of bytes.
        unsafe { $instructions }
    };
}

/// Applies an instruction to each quarter of its operands.
macro_rules! quarters {
    ($instruction:path: $($operand:expr),+) => {
        detected!(Neon([
            $instruction($($operand.0[0]),+),
            $instruction($($operand.0[1]),+),
            $instruction($($operand.0[2]),+),
            $instruction($($operand.0[3]),+),
        ]))
    };
}

#[derive(Clone, Copy)]
pub struct Neon([uint8x16_t; 4]);

impl Lanes for Neon {
    const HELD: usize = 4;

    #[inline(always)]
    fn load(bytes: &[u8; LANES]) -> Self {
        detected!(Self(transmute::<[u8; LANES], [uint8x16_t; 4]>(*bytes)))
    }

    #[inline(always)]
    fn bytes(self) -> [u8; LANES] {
        detected!(transmute::<[uint8x16_t; 4], [u8; LANES]>(self.0))
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        detected!(Self([vdupq_n_u8(byte); 4]))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        quarters!(vorrq_u8: self, other)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        quarters!(vandq_u8: self, other)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        quarters!(veorq_u8: self, other)
    }

    #[inline(always)]
    fn equal_lanes(self, other: Self) -> u64 {
        // Three rounds of pairwise sums gather the weights of eight lanes in one byte.
        let weights = Self::table([1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
        let [a, b, c, d] = quarters!(vceqq_u8: self, other).and(weights).0;
        let fours = detected!(vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d)));
        detected!(vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours))))
    }

    #[inline(always)]
    fn if_equal(self, other: Self, then: Self, otherwise: Self) -> Self {
        let equal = quarters!(vceqq_u8: self, other);
        quarters!(vbslq_u8: equal, then, otherwise)
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        let descending = Self::table([15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
        let [a, b, c, d] = self.look_up(descending).0;
        Self([d, c, b, a])
    }

    #[inline(always)]
    fn high_nibbles(self) -> Self {
        quarters!(vshrq_n_u8::<4>: self)
    }

    #[inline(always)]
    fn look_up(self, nibbles: Self) -> Self {
        quarters!(vqtbl1q_u8: self, nibbles)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        let [a, b, c, d] = self.0;
        detected!(vmaxvq_u32(vreinterpretq_u32_u8(vorrq_u8(vorrq_u8(a, b), vorrq_u8(c, d))))) == 0
    }
}
