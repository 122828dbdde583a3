//! The coins that show heads, in any number of dimensions. They are kept as boxes, since one move
//! of the Ruler game may turn 10^100 of them.

use itertools::Itertools;
use sprague_core::text::{shorten, single_number};
use sprague_core::value::bits::span;

use crate::{Error, Natural, Result};

/// The places after the first number, up to and including the second.
pub(super) type Run = (Natural, Natural);

/// A run along each axis.
pub(super) type Block = Vec<Run>;

/// Disjoint blocks, cut and ordered in one fixed way, so that equal boards have equal lists.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Heads(Vec<Block>);

/// The run of one place, from 1 up.
pub(super) fn single(place: &Natural) -> Run {
    (place - 1u8, place.clone())
}

pub(super) fn length(run: &Run) -> Natural {
    &run.1 - &run.0
}

pub(super) fn places(run: &Run) -> impl Iterator<Item = Natural> + use<> {
    span(&run.0 + 1u8, run.1.clone())
}

fn volume(blocks: &[Block]) -> Natural {
    blocks.iter().map(|block| block.iter().map(length).product::<Natural>()).sum()
}

/// The places that an odd number of blocks cover: the longest slabs along the first axis whose
/// cross-section does not change, each cut in the same way.
fn odd_cover(blocks: &[&[Run]]) -> Vec<Block> {
    if blocks.first().is_none_or(|block| block.is_empty()) {
        return vec![Vec::new(); blocks.len() % 2];
    }
    let edges =
        blocks.iter().flat_map(|block| [(&block[0].0, &block[1..]), (&block[0].1, &block[1..])]);
    let mut cover = Vec::new();
    let mut section = Vec::<Block>::new();
    let mut start = &Natural::ZERO;
    for (at, changes) in &edges.sorted_by_key(|&(at, _)| at).chunk_by(|&(at, _)| at) {
        let both = section.iter().map(Vec::as_slice).chain(changes.map(|(_, rest)| rest));
        let next = odd_cover(&both.collect_vec());
        if next != section {
            let slab = [(start.clone(), at.clone())];
            cover.extend(section.iter().map(|rest| [&slab, &rest[..]].concat()));
            (section, start) = (next, at);
        }
    }
    cover
}

pub(super) fn write_run(run: &Run) -> String {
    if length(run) == Natural::ONE {
        run.1.to_string()
    } else {
        format!("{}..{}", &run.0 + 1u8, run.1)
    }
}

impl Heads {
    /// The board with these heads, none of which may be given twice.
    pub fn new(blocks: Vec<Block>) -> Result<Self> {
        let board = Self(Vec::new()).turned(&blocks);
        match volume(&board.0) == volume(&blocks) {
            true => Ok(board),
            false => Err(Error::input("a coin is listed twice among the heads")),
        }
    }

    /// The board whose heads are at these runs, taken `dimensions` at a time.
    pub fn of_runs(runs: &[(Natural, Natural)], dimensions: usize) -> Result<Self> {
        if !runs.len().is_multiple_of(dimensions) {
            let message =
                format!("each head needs {dimensions} numbers, but there are {}", runs.len());
            return Err(Error::input(message));
        }
        let run = |(first, last): &(Natural, Natural)| match first {
            _ if first.is_zero() => Err(Error::input("coins are numbered from 1")),
            _ if first > last => Err(Error::input(format!(
                "the run {} is empty",
                shorten(format!("{first}..{last}"))
            ))),
            _ => Ok((first - 1u8, last.clone())),
        };
        Self::new(
            runs.chunks(dimensions).map(|block| block.iter().map(run).collect()).try_collect()?,
        )
    }

    /// Reads `HTTH`, with `/` or a line break between rows; or places and runs, such as `2 5..9`.
    pub fn read(text: &str, dimensions: usize) -> Result<Self> {
        let text = text.trim().to_ascii_uppercase();
        if text == "NONE" {
            return Self::new(Vec::new());
        }
        if !text.chars().all(|c| "HT/,".contains(c) || c.is_whitespace()) {
            let words = text.split(|c: char| "()[]{},;".contains(c) || c.is_whitespace());
            let ends = words
                .filter(|word| !word.is_empty())
                .map(|word| word.split_once("..").unwrap_or((word, word)));
            let run = |(first, last)| Ok((single_number(first)?, single_number(last)?));
            return Self::of_runs(&ends.map(run).collect::<Result<Vec<_>>>()?, dimensions);
        }
        let rows = text.split(['/', '\n']).filter(|row| !row.trim().is_empty()).collect_vec();
        if dimensions > 2 || dimensions == 1 && rows.len() > 1 {
            return Err(Error::input(format!(
                "this picture does not have the game's {dimensions} axes"
            )));
        }
        let heads = (1usize..).zip(rows).flat_map(|(row, coins)| {
            let columns =
                coins.chars().filter(char::is_ascii_alphabetic).positions(|coin| coin == 'H');
            columns.map(move |column| {
                [row, column + 1].map(|place| single(&place.into()))[2 - dimensions..].to_vec()
            })
        });
        Self::new(heads.collect())
    }

    pub fn blocks(&self) -> &[Block] {
        &self.0
    }

    /// This board with the coins of each block turned over.
    pub fn turned(&self, blocks: &[Block]) -> Self {
        Self(odd_cover(&self.0.iter().chain(blocks).map(Vec::as_slice).collect_vec()))
    }

    pub fn shows_head(&self, coin: &[Natural]) -> bool {
        let holds = |(run, place): (&Run, &Natural)| run.0 < *place && *place <= run.1;
        self.0.iter().any(|block| block.iter().zip(coin).all(holds))
    }

    /// The heads one by one, unless they are over `most`.
    pub fn heads(&self, most: usize) -> Option<Vec<Vec<Natural>>> {
        let coins = |block: &Block| {
            block.iter().map(|run| places(run).collect_vec()).multi_cartesian_product()
        };
        (volume(&self.0) <= most.into()).then(|| self.0.iter().flat_map(coins).sorted().collect())
    }

    pub fn write(&self) -> String {
        let write = |block: &Block| match &block[..] {
            [run] if length(run) <= 3u8.into() => places(run).join(" "),
            [run] => write_run(run),
            runs => format!("({})", runs.iter().map(write_run).join(",")),
        };
        if self.0.is_empty() { "none".to_owned() } else { self.0.iter().map(write).join(" ") }
    }
}
