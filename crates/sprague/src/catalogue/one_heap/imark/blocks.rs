//! Any game with one divisor `d`, by shared blocks.
//!
//! The values on a stretch of heaps, with the `m = max S` values before its `d`-fold image, fix
//! that image. Row `k` holds the heaps from `m d^k` to `m d^(k+1) - 1` as trees of `d^k` leaves, and
//! is the image of the row before. Equal trees are stored once and expanded once, which in practice
//! leaves a few for each row. The result is exact however many there are.

use dashu_base::DivRem;
use hashbrown::HashMap;
use sprague_core::game::{Answer, Oracle, Solver};
use sprague_core::value::Known;

use super::table::{HeapTable, Seen};
use super::{IMark, is_beyond_table, small};
use crate::{Budget, Limit, Natural, Result, Value};

const BLOCKS: &str = "the shared blocks";
/// The most heaps below the second row.
const LONGEST_START: usize = 1 << 16;
/// The cost of storing one image, beside that of its children or values.
const STEPS_PER_IMAGE: usize = 150;

/// A leaf, which is its own value, or else `LEAVES` plus the number of a list of children.
type Block = u32;
const LEAVES: Block = Seen::BITS;

/// Lists, each stored once and known by its number.
#[derive(Default)]
pub(super) struct Interned<T> {
    pub lists: Vec<Box<[T]>>,
    numbers: HashMap<Box<[T]>, u32>,
}

impl<T: Copy + Eq + std::hash::Hash> Interned<T> {
    /// Makes room for one more list.
    pub fn reserve(&mut self, budget: &Budget, what: &str) -> Result<()> {
        budget.reserve(&mut self.lists, 1, what)?;
        budget.reserve_entry(&mut self.numbers, what)
    }

    pub fn number(&mut self, list: &[T]) -> u32 {
        if let Some(&number) = self.numbers.get(list) {
            return number;
        }
        self.numbers.insert(list.into(), self.lists.len() as u32);
        self.lists.push(list.into());
        self.lists.len() as u32 - 1
    }
}

pub(super) struct BlockRows {
    amounts: Vec<usize>,
    divisor: usize,
    children: Interned<Block>,
    /// Runs of `m` values, which stand before or at the end of a block.
    tails: Interned<u8>,
    /// A block and the tail before its image give the image and its tail.
    images: HashMap<(Block, u32), (Block, u32)>,
    rows: Vec<Vec<Block>>,
    last_tail: u32,
}

impl BlockRows {
    pub fn new(game: &IMark, budget: &Budget) -> Result<Option<Self>> {
        let [divisor] = small(&game.divisors)[..] else { return Ok(None) };
        let (memory, end) = (game.memory(), game.memory().saturating_mul(divisor));
        if end > LONGEST_START || game.value_count() > LEAVES as usize {
            return Ok(None);
        }
        let mut table = HeapTable::default();
        let mut tails = Interned::default();
        let values = &table.reach(game, end, budget)?[..end];
        let rows = vec![values[memory..].iter().map(|&value| value.into()).collect()];
        let (last_tail, amounts) = (tails.number(&values[end - memory..]), small(&game.amounts));
        let (children, images) = Default::default();
        Ok(Some(Self { amounts, divisor, children, tails, images, rows, last_tail }))
    }

    /// The `d` heaps from `d q` on, of which the first can be divided to the value of `q`.
    fn expand_leaf(&mut self, quotient_value: Block, tail: u32) -> (Vec<Block>, u32) {
        let mut values = self.tails.lists[tail as usize].to_vec();
        let memory = values.len();
        for offset in 0..self.divisor {
            let divided = Seen::from(offset == 0) << quotient_value;
            let taken = self.amounts.iter().map(|amount| values[values.len() - amount]);
            values.push(taken.fold(divided, |seen, value| seen | 1 << value).trailing_ones() as u8);
        }
        let leaves = values[memory..].iter().map(|&value| value.into()).collect();
        (leaves, self.tails.number(&values[self.divisor..]))
    }

    fn expand_all(
        &mut self,
        mut blocks: Vec<Block>,
        mut tail: u32,
        budget: &Budget,
    ) -> Result<(Vec<Block>, u32)> {
        for block in &mut blocks {
            (*block, tail) = self.expand(*block, tail, budget)?;
        }
        Ok((blocks, tail))
    }

    fn expand(&mut self, block: Block, tail: u32, budget: &Budget) -> Result<(Block, u32)> {
        if let Some(&image) = self.images.get(&(block, tail)) {
            return Ok(image);
        }
        let leaf_steps = self.tails.lists[0].len() / 4 + self.divisor * self.amounts.len();
        let own_steps = if block < LEAVES { leaf_steps } else { 8 * self.divisor };
        budget.spend((STEPS_PER_IMAGE + own_steps) as u64)?;
        self.tails.reserve(budget, BLOCKS)?;
        let (children, after) = match block.checked_sub(LEAVES) {
            Some(inner) => {
                self.expand_all(self.children.lists[inner as usize].to_vec(), tail, budget)?
            }
            None => self.expand_leaf(block, tail),
        };
        self.children.reserve(budget, BLOCKS)?;
        budget.reserve_entry(&mut self.images, BLOCKS)?;
        let image = (LEAVES + self.children.number(&children), after);
        self.images.insert((block, tail), image);
        Ok(image)
    }

    /// The value of a heap of at least `max S`.
    pub fn value(&mut self, heap: &Natural, budget: &Budget) -> Result<u64> {
        let memory = self.tails.lists[0].len();
        let mut head = heap.clone();
        let mut digits = Vec::new();
        while head >= Natural::from(memory * self.divisor) {
            let (rest, digit) = head.div_rem(self.divisor);
            head = rest;
            digits.push(digit);
        }
        while self.rows.len() <= digits.len() {
            let last = self.rows.last().cloned().unwrap_or_default();
            let (row, tail) = self.expand_all(last, self.last_tail, budget)?;
            self.last_tail = tail;
            self.rows.push(row);
        }
        let top = self.rows[digits.len()][usize::try_from(head).expect("it is in row 0") - memory];
        let child =
            |block: Block, &digit: &usize| self.children.lists[(block - LEAVES) as usize][digit];
        Ok(digits.iter().rfold(top, child).into())
    }
}

#[derive(Default)]
pub(super) struct SharedBlocks(Option<BlockRows>);

impl Solver<IMark> for SharedBlocks {
    fn value(&mut self, game: &IMark, at: &Natural, oracle: &mut dyn Oracle) -> Answer<Value> {
        if !is_beyond_table(at) {
            return Ok(None);
        }
        let budget = oracle.budget().limited(Limit::CATALOGUE_ENGINE);
        if self.0.is_none() {
            self.0 = BlockRows::new(game, &budget)?;
        }
        let value = self.0.as_mut().map(|rows| rows.value(at, &budget)).transpose()?;
        Ok(value.map(|value| Known::computed(value.into(), "shared blocks of values")))
    }
}
