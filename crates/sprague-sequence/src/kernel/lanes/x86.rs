//! Vectors for AVX2 and for AVX-512.

#![expect(unsafe_code, reason = "vector instructions")]

use std::arch::x86_64::*;
use std::marker::PhantomData;
use std::mem::transmute;

use super::{LANES, Lanes};

/// Marks code that may use AVX2.
///
/// # Safety
/// Code that names the type must run only on a processor that has AVX2.
pub unsafe trait WithAvx2: Copy {}

/// Marks code that may use AVX-512.
///
/// # Safety
/// Code that names the type must run only on a processor that has AVX-512 with BW, VBMI and GFNI.
pub unsafe trait WithAvx512: Copy {}

macro_rules! detected {
    ($instructions:expr) => {
        // SAFETY: a vector type's `Scope` promises that the processor has its instructions,
        // and every pattern of bits is both a vector and an array of bytes.
        unsafe { $instructions }
    };
}

/// Applies an instruction to both halves of its operands.
macro_rules! halves {
    ($instruction:path: $($operand:expr),+) => {
        detected!(Self::of([$instruction($($operand.0[0]),+), $instruction($($operand.0[1]),+)]))
    };
}

static DESCENDING: [u8; LANES] = {
    let (mut lanes, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        lanes[lane] = (LANES - 1 - lane) as u8;
        lane += 1;
    }
    lanes
};

#[derive(Clone, Copy)]
pub struct Avx2<Scope>([__m256i; 2], PhantomData<Scope>);

impl<Scope: WithAvx2> Avx2<Scope> {
    #[inline(always)]
    fn of(halves: [__m256i; 2]) -> Self {
        Self(halves, PhantomData)
    }
}

impl<Scope: WithAvx2> Lanes for Avx2<Scope> {
    const HELD: usize = 4;

    #[inline(always)]
    fn load(bytes: &[u8; LANES]) -> Self {
        let halves = bytes.as_ptr().cast::<__m256i>();
        detected!(Self::of([_mm256_loadu_si256(halves), _mm256_loadu_si256(halves.add(1))]))
    }

    #[inline(always)]
    fn bytes(self) -> [u8; LANES] {
        detected!(transmute::<[__m256i; 2], [u8; LANES]>(self.0))
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        detected!(Self::of([_mm256_set1_epi8(byte as i8); 2]))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        halves!(_mm256_or_si256: self, other)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        halves!(_mm256_and_si256: self, other)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        halves!(_mm256_xor_si256: self, other)
    }

    #[inline(always)]
    fn equal_lanes(self, other: Self) -> u64 {
        let [low, high] = halves!(_mm256_cmpeq_epi8: self, other).0;
        let (low, high) = detected!((_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)));
        u64::from(low as u32) | u64::from(high as u32) << 32
    }

    #[inline(always)]
    fn if_equal(self, other: Self, then: Self, otherwise: Self) -> Self {
        let equal = halves!(_mm256_cmpeq_epi8: self, other);
        halves!(_mm256_blendv_epi8: otherwise, then, equal)
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        let quarters = self.look_up(Self::load(&DESCENDING).low_nibbles());
        let [low, high] = halves!(_mm256_permute4x64_epi64::<0b01_00_11_10>: quarters).0;
        Self::of([high, low])
    }

    #[inline(always)]
    fn high_nibbles(self) -> Self {
        halves!(_mm256_srli_epi16::<4>: self).low_nibbles()
    }

    #[inline(always)]
    fn look_up(self, nibbles: Self) -> Self {
        halves!(_mm256_shuffle_epi8: self, nibbles)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        let any = detected!(_mm256_or_si256(self.0[0], self.0[1]));
        detected!(_mm256_testz_si256(any, any)) != 0
    }
}

#[derive(Clone, Copy)]
pub struct Avx512<Scope>(__m512i, PhantomData<Scope>);

impl<Scope: WithAvx512> Avx512<Scope> {
    #[inline(always)]
    fn of(whole: __m512i) -> Self {
        Self(whole, PhantomData)
    }
}

/// For each `by`, the matrix over GF(2) that moves bit `i` to bit `i ^ by`.
static BIT_MATRICES: [i64; 8] = {
    let (mut matrices, mut entry) = ([0; 8], 0);
    while entry < 64 {
        let (by, bit) = (entry / 8, entry % 8);
        matrices[by] |= 1 << (8 * (7 - bit) + (bit ^ by));
        entry += 1;
    }
    matrices
};

impl<Scope: WithAvx512> Lanes for Avx512<Scope> {
    const HELD: usize = 8;

    #[inline(always)]
    fn load(bytes: &[u8; LANES]) -> Self {
        detected!(Self::of(_mm512_loadu_si512(bytes.as_ptr().cast())))
    }

    #[inline(always)]
    fn bytes(self) -> [u8; LANES] {
        detected!(transmute::<__m512i, [u8; LANES]>(self.0))
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        detected!(Self::of(_mm512_set1_epi8(byte as i8)))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        detected!(Self::of(_mm512_or_si512(self.0, other.0)))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        detected!(Self::of(_mm512_and_si512(self.0, other.0)))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        detected!(Self::of(_mm512_xor_si512(self.0, other.0)))
    }

    #[inline(always)]
    fn equal_lanes(self, other: Self) -> u64 {
        detected!(_mm512_cmpeq_epi8_mask(self.0, other.0))
    }

    #[inline(always)]
    fn if_equal(self, other: Self, then: Self, otherwise: Self) -> Self {
        detected!(Self::of(_mm512_mask_blend_epi8(self.equal_lanes(other), otherwise.0, then.0)))
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        detected!(Self::of(_mm512_permutexvar_epi8(Self::load(&DESCENDING).0, self.0)))
    }

    #[inline(always)]
    fn high_nibbles(self) -> Self {
        detected!(Self::of(_mm512_srli_epi16::<4>(self.0))).low_nibbles()
    }

    #[inline(always)]
    fn look_up(self, nibbles: Self) -> Self {
        detected!(Self::of(_mm512_shuffle_epi8(self.0, nibbles.0)))
    }

    #[inline(always)]
    fn xor_bit_numbers(self, by: usize) -> Self {
        let matrix = detected!(_mm512_set1_epi64(BIT_MATRICES[by & 7]));
        detected!(Self::of(_mm512_gf2p8affine_epi64_epi8::<0>(self.0, matrix)))
    }
}
