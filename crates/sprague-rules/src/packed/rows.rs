//! [`Regions`](super::Regions) with their least images, on a single row that fits one word.

use sprague_core::processor::accelerated;

use super::{Layout, Locality, Symmetries};

/// How many rows are worked on side by side.
const LANES: usize = 16;

/// It works on two masks, which both hold the empty cells.
pub struct Rows {
    cells: u32,
    shrinks_groups: bool,
    reflects: bool,
    exchanges: bool,
}

impl Rows {
    pub fn new(layout: &Layout, locality: Locality, symmetries: &Symmetries) -> Option<Self> {
        let grid = layout.grid;
        let fits = layout.words == 1 && layout.has_regions && layout.masks() == 2;
        (fits && grid.rows.min(grid.columns) == 1).then(|| Self {
            cells: grid.cells() as u32,
            shrinks_groups: locality == Locality::Groups,
            reflects: symmetries.moves_cells(),
            exchanges: symmetries.exchanges(&layout.marks).len() > 1,
        })
    }

    /// Hands over the regions that have an empty cell. Each record is a row and a tag, which its
    /// regions get too.
    #[inline]
    pub fn split(&self, records: &[[u64; 2]], mut visit: impl FnMut(u64, u64)) {
        for records in records.chunks(LANES) {
            let (mut a, mut b) = ([0; LANES], [0; LANES]);
            for (lane, &[row, _]) in records.iter().enumerate() {
                a[lane] = (row & ((1 << self.cells) - 1)) as u32;
                b[lane] = (row >> self.cells) as u32;
            }
            let mut shrinks = self.shrinks_groups;
            while (0..LANES).fold(0, |empty, lane| empty | a[lane] & b[lane]) != 0 {
                let (regions, mut lanes) = accelerated(
                    #[inline(always)]
                    || {
                        while shrinks {
                            shrinks = shrink(&mut a, &mut b);
                        }
                        self.take_first(&mut a, &mut b)
                    },
                );
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize;
                    visit(regions[lane], records[lane][1]);
                    lanes &= lanes - 1;
                }
            }
        }
    }

    /// Takes the first region off each row. Gives their least images, and a bit for each that has
    /// an empty cell.
    #[inline(always)]
    fn take_first(&self, a: &mut [u32; LANES], b: &mut [u32; LANES]) -> ([u64; LANES], u32) {
        let (mut regions, mut lanes) = ([0; LANES], 0);
        for lane in 0..LANES {
            let start = (a[lane] | b[lane]).trailing_zeros();
            let (x, o) = (a[lane].unbounded_shr(start), b[lane].unbounded_shr(start));
            let links = x & x >> 1 | o & o >> 1;
            let all = links ^ (links + 1);
            let beyond = all.leading_zeros();
            (a[lane], b[lane]) = (x & !all, o & !all);
            let (x, o) = (x & all, o & all);
            let backwards = |cells: u32| cells.reverse_bits().wrapping_shr(beyond);
            let reflected = self.least(backwards(x), backwards(o));
            regions[lane] = self.least(x, o).min(if self.reflects { reflected } else { u64::MAX });
            lanes |= u32::from(x & o != 0) << lane;
        }
        (regions, lanes)
    }

    #[inline(always)]
    fn least(&self, a: u32, b: u32) -> u64 {
        let (a, b) = if self.exchanges { (a.max(b), a.min(b)) } else { (a, b) };
        u64::from(a) | u64::from(b) << self.cells
    }
}

/// Drops from each row the first stone that is beside its like, and tells whether more are.
#[inline(always)]
fn shrink(a: &mut [u32; LANES], b: &mut [u32; LANES]) -> bool {
    let mut more = 0;
    for lane in 0..LANES {
        let (x, o) = (a[lane] & !b[lane], b[lane] & !a[lane]);
        let doubled = x & x >> 1 | o & o >> 1;
        let before = !doubled & doubled.wrapping_sub(1);
        a[lane] = a[lane] & before | a[lane] >> 1 & !before;
        b[lane] = b[lane] & before | b[lane] >> 1 & !before;
        more |= doubled & doubled.wrapping_sub(1);
    }
    more != 0
}
