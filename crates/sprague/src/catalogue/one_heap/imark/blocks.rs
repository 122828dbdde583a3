//! Any game with one divisor `d`, by shared blocks.
//!
//! The values on a stretch of heaps, with the `m = max S` values before its `d`-fold image, fix
//! that image. Row `k` holds the heaps from `m d^k` to `m d^(k+1) - 1` as trees of `d^k` leaves, and
//! is the image of the row before. Equal trees are stored once and expanded once, which in practice
//! leaves a few for each row. The result is exact however many there are.

use dashu_base::{BitTest, DivRem};
use hashbrown::HashMap;
use sprague_core::game::{Answer, Oracle, Solver};
use sprague_core::value::Known;

use super::table::{HeapTable, Seen};
use super::{IMark, MAX_BITS, is_beyond_table, small};
use crate::catalogue::heap_lists::formulas::minus;
use crate::{Budget, Error, Limit, Meter, Natural, Result, Value};

pub(super) const METHOD: &str = "shared blocks of values";
const BLOCKS: &str = "the shared blocks";
/// The most heaps below the second row.
const LONGEST_START: usize = 1 << 16;
/// The cost of storing one image, beside that of its children or values.
const STEPS_PER_IMAGE: usize = 150;

/// A leaf, which is its own value, or else `LEAVES` plus the number of a list of children.
type Block = u32;
const LEAVES: Block = Seen::BITS;

/// For each value, how many heaps have it and their sum.
type Tallies = Vec<[Natural; 2]>;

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
    /// The heaps before the first row.
    first: Vec<Block>,
    /// The leaves of each block, by their places in it.
    tallies: HashMap<Block, Tallies>,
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
        let first = values[..memory].iter().map(|&value| value.into()).collect();
        let (children, images, tallies) = Default::default();
        Ok(Some(Self {
            amounts,
            divisor,
            children,
            tails,
            images,
            rows,
            last_tail,
            first,
            tallies,
        }))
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

    /// For each value, how many heaps below a bound have it, and their sum.
    pub fn census(&mut self, bound: &Natural, meter: &mut Meter) -> Result<Tallies> {
        if bound.bit_len() > MAX_BITS {
            return Err(Error::too_large(format!(
                "{BLOCKS} are limited to heaps below 2^{MAX_BITS}"
            )));
        }
        self.value(&(bound + self.first.len()), meter.budget())?;
        let mut all = self.tallies_among(&self.first.clone(), &Natural::ONE, bound, meter)?;
        let mut size = Natural::ONE;
        for row in 0..self.rows.len() {
            let start = &size * self.first.len();
            let Some(end) = minus(bound, start.clone()) else { break };
            add(
                &mut all,
                &self.tallies_among(&self.rows[row].clone(), &size, &end, meter)?,
                &start,
            );
            size *= self.divisor;
        }
        Ok(all)
    }

    /// The same for the first `end` leaves of some blocks of one size, counted from 0.
    fn tallies_among(
        &mut self,
        blocks: &[Block],
        size: &Natural,
        end: &Natural,
        meter: &mut Meter,
    ) -> Result<Tallies> {
        let (mut all, mut start) =
            (vec![Default::default(); self.amounts.len() + 2], Natural::ZERO);
        for &block in blocks {
            meter.spend(all.len() * (30 + 2 * size.as_words().len().pow(2)))?;
            let Some(left) = minus(end, start.clone()).filter(|left| !left.is_zero()) else {
                break;
            };
            match (block.checked_sub(LEAVES), self.tallies.get(&block)) {
                (None, _) => {
                    add(&mut all[block as usize..], &[[Natural::ONE, Natural::ZERO]], &start)
                }
                (_, Some(known)) if left >= *size => add(&mut all, known, &start),
                (Some(inner), _) => {
                    let children = self.children.lists[inner as usize].clone();
                    let found =
                        self.tallies_among(&children, &(size / self.divisor), &left, meter)?;
                    add(&mut all, &found, &start);
                    meter.budget().reserve_entry(&mut self.tallies, BLOCKS)?;
                    self.tallies.extend((left >= *size).then_some((block, found)));
                }
            }
            start += size;
        }
        Ok(all)
    }
}

/// Adds the tallies of heaps that are counted from `start`.
fn add(all: &mut [[Natural; 2]], more: &[[Natural; 2]], start: &Natural) {
    for ([count, total], [heaps, places]) in all.iter_mut().zip(more) {
        *total += places + heaps * start;
        *count += heaps;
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
        Ok(value.map(|value| Known::computed(value.into(), METHOD)))
    }
}
