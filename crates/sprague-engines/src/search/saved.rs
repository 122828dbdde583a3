//! The values that a walk has found, in a section of a checkpoint.
//!
//! An entry is a position and then its value in four bytes.

use dashu_int::IBig;
use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::table::cell::OPEN;
use sprague_core::{Meter, Result};
use sprague_rules::language::{Datum, Target};

use super::checkpoint::Checkpoint;
use super::sets::Setup;

const BLOCK_BYTES: usize = 1 << 16;
/// A position that is larger than this is found again.
const MAX_ENTRY_BYTES: usize = 1 << 24;
const MAX_NESTING: usize = 16;

/// A position as bytes, which show where they end.
pub(crate) trait Saved: Sized {
    fn write(&self, out: &mut Vec<u8>);

    fn read(bytes: &mut &[u8]) -> Option<Self>;
}

/// What a walk knows.
pub(crate) trait Settled {
    /// How many positions it has met.
    fn count(&self) -> usize;

    /// Those that have a value.
    fn settled(&self) -> impl Iterator<Item = (impl Saved, u32)>;
}

impl Settled for HashMap<Target, u32> {
    fn count(&self) -> usize {
        self.len()
    }

    fn settled(&self) -> impl Iterator<Item = (impl Saved, u32)> {
        self.iter().filter(|(_, cell)| **cell != OPEN).map(|(at, &cell)| (at.clone(), cell))
    }
}

impl<const W: usize> Saved for [u64; W] {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.iter().flat_map(|word| word.to_le_bytes()));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let words = bytes.split_off(..8 * W)?.as_chunks().0;
        Some(std::array::from_fn(|word| u64::from_le_bytes(words[word])))
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// The list of the index of the game and the coordinates.
impl Saved for Target {
    fn write(&self, out: &mut Vec<u8>) {
        write_datum(&Datum::list([Datum::of(self.0)].into_iter().chain(self.1.clone())), out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let list = read_datum(bytes, 0)?;
        let (game, values) = list.items().split_first()?;
        Some((game.small()?, values.into()))
    }
}

/// The bytes below this one are the numbers themselves. The others start a longer number, a list
/// and a set, and are followed by its length.
const NUMBER: u8 = 253;
const LIST: u8 = 254;
const SET: u8 = 255;

fn write_datum(datum: &Datum, out: &mut Vec<u8>) {
    if let Some(small) = datum.small().filter(|&small: &u8| small < NUMBER) {
        return out.push(small);
    }
    let mut head = |tag: u8, length: usize| {
        out.push(tag);
        out.extend((length as u32).to_le_bytes());
    };
    match datum {
        Datum::Number(number) => {
            let bytes = number.to_le_bytes();
            head(NUMBER, bytes.len());
            out.extend(bytes);
        }
        Datum::List(items) | Datum::Set(items) => {
            head(if matches!(datum, Datum::List(_)) { LIST } else { SET }, items.len());
            items.iter().for_each(|item| write_datum(item, out));
        }
    }
}

fn read_datum(bytes: &mut &[u8], depth: usize) -> Option<Datum> {
    let [tag] = take(bytes).filter(|_| depth < MAX_NESTING)?;
    if tag < NUMBER {
        return Some(Datum::of(tag));
    }
    let length = u32::from_le_bytes(take(bytes)?) as usize;
    if tag == NUMBER {
        return Some(Datum::Number(IBig::from_le_bytes(bytes.split_off(..length)?)));
    }
    let items = (0..length).map(|_| read_datum(bytes, depth + 1)).collect::<Option<Vec<_>>>()?;
    Some(if tag == LIST { Datum::list(items) } else { Datum::set(items) })
}

pub(crate) struct SavedValues {
    checkpoint: Checkpoint,
    /// How many values there were at the last save.
    count: usize,
}

impl SavedValues {
    /// Hands over the values in the section that `identity` names, if there is a checkpoint.
    pub fn resume_with<P: Saved>(
        setup: &Setup<'_>,
        identity: impl FnOnce() -> String,
        mut add: impl FnMut(P, u32, &mut Meter) -> Result<()>,
    ) -> Result<Option<Self>> {
        let Some(path) = setup.checkpoint else { return Ok(None) };
        let kind = format!("walk, {:?}, {}", setup.convention, identity());
        let (checkpoint, mut meter) =
            (Checkpoint::new(path, &kind, &[])?, Meter::new(setup.budget));
        checkpoint.load(|mut block| {
            meter.spend(block.len())?;
            while !block.is_empty() {
                let entry = P::read(&mut block).zip(take(&mut block));
                let (position, value) = entry.ok_or_else(|| checkpoint.damaged())?;
                add(position, u32::from_le_bytes(value), &mut meter)?;
            }
            Ok(())
        })?;
        Ok(Some(Self { checkpoint, count: 0 }))
    }

    /// The same, into a map.
    pub fn resume(
        setup: &Setup<'_>,
        identity: impl FnOnce() -> String,
        values: &mut HashMap<Target, u32>,
    ) -> Result<Option<Self>> {
        Self::resume_with(setup, identity, |position, value, meter| {
            meter.budget().reserve_entry(values, "the checkpoint")?;
            values.insert(position, value);
            Ok(())
        })
    }

    /// Saves the values, if that is due.
    pub fn tick(&mut self, values: &impl Settled) -> Result<()> {
        if self.checkpoint.is_due() { self.save(values) } else { Ok(()) }
    }

    /// The same at the end of a walk, where much that is new, or a stop, makes it due.
    pub fn finish(&mut self, values: &impl Settled, was_stopped: bool) -> Result<()> {
        let is_due = was_stopped || values.count() > 2 * self.count;
        if is_due { self.save(values) } else { self.tick(values) }
    }

    fn save(&mut self, values: &impl Settled) -> Result<()> {
        self.count = values.count();
        let blocks = values.settled().batching(|entries| {
            let mut block = Vec::new();
            for (position, value) in entries {
                let start = block.len();
                position.write(&mut block);
                block.extend(value.to_le_bytes());
                if block.len() - start > MAX_ENTRY_BYTES {
                    block.truncate(start);
                } else if block.len() >= BLOCK_BYTES {
                    break;
                }
            }
            (!block.is_empty()).then_some(block)
        });
        self.checkpoint.save(blocks)
    }
}
