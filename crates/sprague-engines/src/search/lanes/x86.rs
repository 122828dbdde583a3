//! Vectors of eight words with AVX2 and with AVX-512.
#![expect(unsafe_code, reason = "vector instructions")]

use std::arch::x86_64::*;

use bytemuck::cast;
use sprague_core::processor::{HasAvx2, HasAvx512};

use super::words::{LANES, Words};

/// Evaluates calls to instructions that the vector's evidence shows the processor to have.
macro_rules! evident {
    ($calls:expr) => {
        // SAFETY: the vector holds evidence of the instructions, and none of them touches memory.
        unsafe { $calls }
    };
}

#[derive(Clone, Copy)]
pub struct Avx512(__m512i, HasAvx512);

#[derive(Clone, Copy)]
pub struct Avx2([__m256i; 2], HasAvx2);

macro_rules! whole {
    ($($method:ident: $instruction:ident,)+) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self(evident!($instruction(self.0, other.0)), self.1)
        }
    )+};
}

macro_rules! by_halves {
    ($($method:ident: $instruction:ident,)+) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            let ([a, b], [c, d]) = (self.0, other.0);
            Self(evident!([$instruction(a, c), $instruction(b, d)]), self.1)
        }
    )+};
}

/// The places of the bytes of each word, in the other order.
const SWAPPED_BYTES: [[u64; 2]; 4] = [[0x0001_0203_0405_0607, 0x0809_0a0b_0c0d_0e0f]; 4];

impl Words for Avx512 {
    type Evidence = HasAvx512;
    const HELD: usize = 4;

    #[inline(always)]
    fn load(evidence: HasAvx512, words: [u64; LANES]) -> Self {
        Self(cast(words), evidence)
    }

    #[inline(always)]
    fn evidence(self) -> HasAvx512 {
        self.1
    }

    #[inline(always)]
    fn words(self) -> [u64; LANES] {
        cast(self.0)
    }

    whole! {
        and: _mm512_and_si512,
        or: _mm512_or_si512,
        xor: _mm512_xor_si512,
        plus: _mm512_add_epi64,
        minus: _mm512_sub_epi64,
        up: _mm512_sllv_epi64,
        down: _mm512_srlv_epi64,
    }

    #[inline(always)]
    fn or_both(self, first: Self, second: Self) -> Self {
        Self(evident!(_mm512_ternarylogic_epi64::<0xfe>(self.0, first.0, second.0)), self.1)
    }

    #[inline(always)]
    fn or_within(self, other: Self, mask: Self) -> Self {
        Self(evident!(_mm512_ternarylogic_epi64::<0xa8>(self.0, other.0, mask.0)), self.1)
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        Self(evident!(_mm512_popcnt_epi64(self.0)), self.1)
    }

    #[inline(always)]
    fn reverse_bits(self) -> Self {
        let antidiagonal = self.all(0x8040_2010_0804_0201).0;
        let bytes = evident!(_mm512_gf2p8affine_epi64_epi8::<0>(self.0, antidiagonal));
        Self(evident!(_mm512_shuffle_epi8(bytes, cast(SWAPPED_BYTES))), self.1)
    }

    #[inline(always)]
    fn less(self, other: Self) -> Self {
        Self(evident!(_mm512_movm_epi64(_mm512_cmplt_epu64_mask(self.0, other.0))), self.1)
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        evident!(_mm512_test_epi64_mask(self.0, self.0))
    }

    #[inline(always)]
    fn packed(self, chosen: u8) -> Self {
        Self(evident!(_mm512_mask_compress_epi64(self.0, chosen, self.0)), self.1)
    }
}

/// For each choice among four words, the places of their halves in order.
static PACKED: [[u32; 8]; 16] = {
    let mut places = [[0; 8]; 16];
    let mut entry = 0;
    while entry < 16 * 4 {
        let (chosen, lane) = (entry / 4, entry as u32 % 4);
        let before = (chosen as u32 & ((1 << lane) - 1)).count_ones() as usize;
        (places[chosen][2 * before], places[chosen][2 * before + 1]) = (2 * lane, 2 * lane + 1);
        entry += 1;
    }
    places
};

impl Avx2 {
    /// Looks up each byte of `places`, all below 16, among sixteen bytes.
    #[inline(always)]
    fn look_up(table: [u8; 16], places: Self) -> Self {
        Self(cast([table; 4]), places.1).shuffled(places)
    }

    by_halves! {
        shuffled: _mm256_shuffle_epi8,
        byte_distances: _mm256_sad_epu8,
        greater_signed: _mm256_cmpgt_epi64,
        equal: _mm256_cmpeq_epi64,
        permuted: _mm256_permutevar8x32_epi32,
    }

    #[inline(always)]
    fn nibbles(self) -> (Self, Self) {
        let low = self.all(0x0f0f_0f0f_0f0f_0f0f);
        (self.and(low), self.down(self.all(4)).and(low))
    }
}

impl Words for Avx2 {
    type Evidence = HasAvx2;
    const HELD: usize = 2;

    #[inline(always)]
    fn load(evidence: HasAvx2, words: [u64; LANES]) -> Self {
        Self(cast(words), evidence)
    }

    #[inline(always)]
    fn evidence(self) -> HasAvx2 {
        self.1
    }

    #[inline(always)]
    fn words(self) -> [u64; LANES] {
        cast(self.0)
    }

    by_halves! {
        and: _mm256_and_si256,
        or: _mm256_or_si256,
        xor: _mm256_xor_si256,
        plus: _mm256_add_epi64,
        minus: _mm256_sub_epi64,
        up: _mm256_sllv_epi64,
        down: _mm256_srlv_epi64,
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        let (ones, (low, high)) =
            ([0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4], self.nibbles());
        Self::look_up(ones, low).plus(Self::look_up(ones, high)).byte_distances(self.all(0))
    }

    #[inline(always)]
    fn reverse_bits(self) -> Self {
        const REVERSED: [u8; 16] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];
        let raised = cast(u128::from_ne_bytes(REVERSED) << 4);
        let (low, high) = self.nibbles();
        let bytes = Self::look_up(raised, low).or(Self::look_up(REVERSED, high));
        bytes.shuffled(Self(cast(SWAPPED_BYTES), self.1))
    }

    #[inline(always)]
    fn less(self, other: Self) -> Self {
        let sign = self.all(1 << 63);
        other.xor(sign).greater_signed(self.xor(sign))
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        let [low, high] = self.equal(self.all(0)).0;
        !evident!(_mm256_movemask_pd(cast(low)) | _mm256_movemask_pd(cast(high)) << 4) as u8
    }

    #[inline(always)]
    fn packed(self, chosen: u8) -> Self {
        let (low, high) = (usize::from(chosen & 15), usize::from(chosen >> 4));
        let halves = self.permuted(Self(cast([PACKED[low], PACKED[high]]), self.1)).words();
        let mut words = halves;
        words[low.count_ones() as usize..][..4].copy_from_slice(&halves[4..]);
        Self::load(self.1, words)
    }
}
