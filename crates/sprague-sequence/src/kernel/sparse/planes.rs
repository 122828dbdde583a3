//! The recent common heaps as byte planes, and the loop that applies taps to them.
//!
//! Plane `j` has a byte for each heap, with bit `i` set if the heap is common and has index
//! `8j + i`. A *tap* pairs every heap with the one a fixed distance before it and xors a fixed
//! index. For a run of heaps that is one unaligned load from a plane and a shuffle of the bits in
//! each byte, and taps that share the shuffle are ORed together first.
//!
//! Unaligned loads are the bottleneck, so eight planes may also be kept as a *bank*: the union of
//! its even planes, that of its odd ones, and for each heap the pair of planes that it is in.
//! Three loads and some logic then give all eight.
//!
//! Where several amounts split, a heap makes a tap with each. A *blurred* plane is the union of a
//! plane at each of their delays, so one load from it does for all those taps.

#![expect(unsafe_code, reason = "the innermost loop cannot afford bounds checks")]

use std::cell::UnsafeCell;

use crate::kernel::lanes::{LANES, Lanes};

/// The heaps for which a far tap is applied at once.
pub(super) const TILE: usize = 8 * LANES;

/// Stands for the index of a rare heap. Xored with any index, it stays out of range.
pub(super) const RARE: u16 = 0x8000;

/// For each heap of a tile, which of eight indices are among its options.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct TileSets(pub [[u8; LANES]; TILE / LANES]);

impl TileSets {
    pub const EMPTY: Self = Self([[0; LANES]; TILE / LANES]);
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Shape {
    pub planes: usize,
    /// Those of the blurred planes, each below 64. Without any, there are no such planes.
    pub delays: Vec<usize>,
    pub banks: usize,
}

impl Shape {
    /// The ordinary planes and the blurred ones.
    fn sources(&self) -> usize {
        self.planes << u8::from(!self.delays.is_empty())
    }

    /// After the sources come two rows for each bank, and then the one that names the pairs.
    pub fn rows(&self) -> usize {
        self.sources() + 2 * self.banks + usize::from(self.banks > 0)
    }

    pub fn longest_delay(&self) -> usize {
        self.delays.last().copied().unwrap_or(0)
    }

    /// The row of a plane once it is blurred, which may change nothing.
    pub fn blurred(&self, plane: usize) -> usize {
        self.sources() - self.planes + plane
    }
}

pub(super) struct Planes {
    /// A margin for the delays to reach back into, and then the rows.
    bytes: Vec<UnsafeCell<u8>>,
    pub shape: Shape,
    /// The heaps in each plane.
    columns: usize,
}

// SAFETY: a shared `Planes` is written only by `write_block` and `clear_block`, whose callers keep other threads
// away from the columns that they write.
unsafe impl Sync for Planes {}

impl Planes {
    pub fn new(shape: Shape, columns: usize, old: Option<Self>) -> Self {
        assert!(shape.delays.iter().all(|&delay| delay < LANES));
        assert!(shape.banks == 0 || shape.delays.is_empty(), "a bank has one value for each heap");
        // An odd number of cache lines apart, the planes do not compete for the same cache sets.
        let columns = (columns.div_ceil(LANES) | 1) * LANES;
        let count = LANES + shape.rows() * columns;
        let mut bytes = old.map_or(Vec::new(), |old| old.bytes);
        bytes.clear();
        bytes.reserve_exact(count);
        bytes.resize_with(count, UnsafeCell::default);
        Self { bytes, shape, columns }
    }

    pub fn count(&self) -> usize {
        self.shape.planes
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Moves the `kept` columns from `start` on to the front.
    pub fn slide(&mut self, start: usize, kept: usize) {
        assert!(start + kept <= self.columns);
        for row in 0..self.shape.rows() {
            // SAFETY: both ranges lie in this row, and the borrow is exclusive.
            unsafe { self.pointer(row, start).copy_to(self.pointer(row, 0), kept) };
        }
    }

    #[inline(always)]
    fn pointer(&self, row: usize, column: usize) -> *mut u8 {
        UnsafeCell::raw_get(self.bytes.as_ptr()).wrapping_add(LANES + row * self.columns + column)
    }

    /// # Safety
    /// The 64 columns must lie in the row, and no other thread may be using them.
    #[inline(always)]
    unsafe fn store<L: Lanes>(&self, row: usize, column: usize, bytes: L) {
        // SAFETY: the caller's promise.
        unsafe { self.pointer(row, column).cast::<[u8; LANES]>().write(bytes.bytes()) };
    }

    /// Sets 64 columns from `column` on to these indices. The blurred planes are right only from the
    /// column of the longest delay on.
    ///
    /// # Safety
    /// No other thread may be using those columns, or writing any.
    #[inline(always)]
    pub unsafe fn write_block<L: Lanes>(&self, column: usize, indices: &[u16; LANES]) {
        assert!(column + LANES <= self.columns);
        let Shape { planes: count, ref delays, banks, .. } = self.shape;
        let (planes, bits) = planes_and_bits::<L>(indices);
        for plane in 0..count {
            let bytes = planes.if_equal(L::splat(plane as u8), bits, L::splat(0));
            // SAFETY: the columns lie in the plane, and the caller has them to itself.
            unsafe { self.store(plane, column, bytes) };
        }
        for plane in 0..self.shape.sources() - count {
            let origin = self.pointer(plane, column);
            // SAFETY: the same, and the margin or a row precedes this one.
            unsafe {
                let mut union = self.load::<L>(origin);
                for &delay in delays {
                    union = union.or(self.load(origin.sub(delay)));
                }
                self.store(count + plane, column, union);
            }
        }
        if banks == 0 {
            return;
        }
        let pairs = L::table([0, 0, 1, 1, 2, 2, 3, 3, 0, 0, 1, 1, 2, 2, 3, 3]);
        let unions = planes.and(L::splat(!6));
        for row in 0..=2 * banks {
            let bytes = match row == 2 * banks {
                true => pairs.look_up(planes.low_nibbles()),
                false => {
                    unions.if_equal(L::splat((row / 2 * 8 + row % 2) as u8), bits, L::splat(0))
                }
            };
            // SAFETY: the columns lie in the row, and the caller has them to itself.
            unsafe { self.store(count + row, column, bytes) };
        }
    }

    /// Empties 64 columns of the ordinary planes.
    ///
    /// # Safety
    /// No other thread may be using those columns.
    #[inline(always)]
    pub unsafe fn clear_block(&self, column: usize) {
        assert!(column + LANES <= self.columns);
        for plane in 0..self.count() {
            // SAFETY: the columns lie in the plane, and the caller has them to itself.
            unsafe { self.pointer(plane, column).write_bytes(0, LANES) };
        }
    }

    /// Where a tap of this distance reads in row `source`, from a column of plane 0.
    pub fn offset(&self, source: usize, distance: usize) -> i32 {
        assert!(source < self.shape.sources());
        i32::try_from((source * self.columns) as i64 - distance as i64).expect("planes are small")
    }

    /// The union of the 64 bytes at each of `offsets` from `column` of plane 0.
    ///
    /// # Safety
    /// Those bytes must lie in the planes, and no other thread may be writing them.
    #[inline(always)]
    pub unsafe fn block_union<L: Lanes>(&self, column: usize, offsets: &[i32]) -> L {
        let (origin, mut union) = (self.pointer(0, column), L::splat(0));
        for &offset in offsets {
            // SAFETY: the caller's promise.
            union = union.or(unsafe { self.load(origin.wrapping_offset(offset as isize)) });
        }
        union
    }

    /// Adds to `sets` the tile at each of `offsets` from `column` of `plane`, with the numbers of
    /// the bits xored by `shuffle`.
    ///
    /// # Safety
    /// Those bytes must lie in the planes, and no other thread may be writing them.
    #[inline(always)]
    pub unsafe fn add_tiles<L: Lanes>(
        &self,
        (plane, column): (usize, usize),
        offsets: &[i32],
        shuffle: usize,
        sets: &mut TileSets,
    ) {
        for first in (0..TILE / LANES).step_by(L::HELD) {
            let origin = self.pointer(plane, column + first * LANES);
            let mut unions = [L::splat(0); TILE / LANES];
            for &offset in offsets {
                let tile = origin.wrapping_offset(offset as isize);
                for (block, union) in unions[..L::HELD].iter_mut().enumerate() {
                    // SAFETY: the caller's promise.
                    *union = union.or(unsafe { self.load(tile.wrapping_add(block * LANES)) });
                }
            }
            for (set, union) in sets.0[first..first + L::HELD].iter_mut().zip(&unions) {
                *set = L::load(set).or(union.xor_bit_numbers(shuffle)).bytes();
            }
        }
    }

    /// For each plane of `bank`, the union of the 64 bytes at each of `offsets` from `column`.
    ///
    /// # Safety
    /// Those bytes must lie in the planes, and no other thread may be writing them.
    #[inline(always)]
    pub unsafe fn bank_unions<L: Lanes>(
        &self,
        (bank, column): (usize, usize),
        offsets: &[i32],
    ) -> [L; 8] {
        let origin = |row| self.pointer(self.count() + row, column);
        let origins = [origin(2 * bank), origin(2 * bank + 1), origin(2 * self.shape.banks)];
        let mut unions = [L::splat(0); 8];
        for &offset in offsets {
            let [even, odd, pairs] = origins.map(|origin| origin.wrapping_offset(offset as isize));
            // SAFETY: the caller's promise.
            let (even, odd, pairs) =
                unsafe { (self.load::<L>(even), self.load::<L>(odd), self.load(pairs)) };
            for pair in 0..4 {
                // A comparison would give a mask register, which ternary logic cannot use.
                let chosen = L::table((0xff_u128 << (8 * pair)).to_le_bytes()).look_up(pairs);
                unions[2 * pair] = unions[2 * pair].or(even.and(chosen));
                unions[2 * pair + 1] = unions[2 * pair + 1].or(odd.and(chosen));
            }
        }
        unions
    }

    /// # Safety
    /// The 64 bytes must lie in the planes, and no other thread may be writing them.
    #[inline(always)]
    unsafe fn load<L: Lanes>(&self, bytes: *const u8) -> L {
        let offset = bytes.addr().wrapping_sub(self.bytes.as_ptr().addr());
        debug_assert!(offset <= self.bytes.len() - LANES);
        // SAFETY: the caller's promise.
        L::load(unsafe { &*bytes.cast() })
    }
}

/// The plane of each heap, which is 255 for a rare one, and its bit there.
#[inline(always)]
fn planes_and_bits<L: Lanes>(indices: &[u16; LANES]) -> (L, L) {
    let (mut planes, mut bits) = ([0; LANES], [0; LANES]);
    for lane in 0..LANES {
        planes[lane] = (indices[lane] >> 3).min(255) as u8;
        bits[lane] = indices[lane] as u8 & 7;
    }
    let powers = L::table([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
    (L::load(&planes), powers.look_up(L::load(&bits)))
}
