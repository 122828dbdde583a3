//! Numbers the bars within a given bar in lexicographic order, in which every bite leads down.
//!
//! The bars with the same top rows are consecutive, and the rank of their lower rows, their *tail*,
//! does not depend on the top rows.

pub(super) struct Ranking {
    shape: Vec<usize>,
    /// For each row and length: how many tails from that row start with less than that length.
    below: Vec<Vec<u64>>,
}

impl Ranking {
    pub fn new(shape: &[usize]) -> Self {
        let mut below = vec![vec![0, 1]];
        for &longest in shape.iter().rev() {
            let next = &below[below.len() - 1];
            let mut counts = vec![0u64];
            for length in 0..=longest {
                counts.push(counts[length].saturating_add(next[(length + 1).min(next.len() - 1)]));
            }
            below.push(counts);
        }
        below.reverse();
        Self { shape: shape.to_vec(), below }
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// How many bars there are, the empty one included; at most `u64::MAX`.
    pub fn count(&self) -> u64 {
        self.below[0][self.shape[0] + 1]
    }

    /// The rank of the first tail from `row` that starts with `length`.
    #[inline]
    pub fn start(&self, row: usize, length: usize) -> usize {
        self.below[row][length] as usize
    }

    /// How many tails from `row` are at most `width` wide.
    #[inline]
    pub fn tails(&self, row: usize, width: usize) -> usize {
        let below = &self.below[row];
        below[width.saturating_add(1).min(below.len() - 1)] as usize
    }

    /// The rank of the first bar that has these top rows.
    pub fn rank(&self, rows: impl IntoIterator<Item = usize>) -> usize {
        rows.into_iter().enumerate().map(|(row, length)| self.start(row, length)).sum()
    }

    /// For each tail from `row`, the tail that is left when its last column is cut off. `next` is
    /// the same for the next row.
    pub fn narrower(&self, row: usize, next: &[u32]) -> Vec<u32> {
        let mut narrower = vec![0];
        for length in 1..=self.shape[row] {
            let (start, short) =
                (self.start(row, length - 1) as u32, self.tails(row + 1, length - 1));
            let cut =
                (0..short as u32).chain(next[short..self.tails(row + 1, length)].iter().copied());
            narrower.extend(cut.map(|tail| start + tail));
        }
        narrower
    }
}
