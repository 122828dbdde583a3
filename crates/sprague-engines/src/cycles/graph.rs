//! The part of a game's graph that has been explored. A node is a whole sum of parts.

use sprague_core::game::Move;
use sprague_core::{Budget, Error, Meter, MoveKind, Part, Result, Stop};

use crate::explore::{Number, Numbering, discard};

pub(super) type Node = Number;

pub(super) const WHAT: &str = "the graph of positions";
/// What it costs to copy one part of a sum, and to sort it into place.
const STEPS_PER_PART: usize = 60;

#[derive(Default)]
pub(super) struct Graph {
    sums: Numbering<Vec<Part>>,
    /// `None` on the horizon, where the moves have not been listed.
    options: Vec<Option<Box<[Node]>>>,
    /// The nodes that have each node as an option.
    sources: Vec<Vec<Node>>,
    /// Whether a move ends the whole game at once. It is not among the options, which are kept
    /// beside it for misère play, where it loses.
    loony: Vec<bool>,
    moves: usize,
    /// The first part that was seen to have a move to itself.
    pub passes: Option<Part>,
}

fn canonical(parts: &[Part]) -> Vec<Part> {
    let is_kept = |part: &&Part| parts.len() == 1 || !part.is_empty_heap();
    let mut parts: Vec<Part> = parts.iter().filter(is_kept).cloned().collect();
    parts.sort();
    parts
}

/// Whether a move ends the whole game, by entailing a reply where there is none.
pub(super) fn ends_play(option: &Move<'_, Part>, budget: &Budget) -> Result<bool> {
    Ok(option.kind == MoveKind::Entailing
        && option.to.first().map_or(Ok(true), |first| first.is_over(budget))?)
}

impl Graph {
    pub fn len(&self) -> usize {
        self.sums.len()
    }

    /// The positions and the moves together.
    pub fn size(&self) -> usize {
        self.len() + self.moves / 16
    }

    pub fn find(&self, parts: &[Part]) -> Option<Node> {
        self.sums.find(&canonical(parts))
    }

    pub fn insert(&mut self, parts: &[Part], meter: &mut Meter) -> Result<Node> {
        meter.spend(STEPS_PER_PART * parts.len())?;
        let budget = meter.budget();
        budget.reserve(&mut self.options, 1, WHAT)?;
        budget.reserve(&mut self.sources, 1, WHAT)?;
        budget.reserve(&mut self.loony, 1, WHAT)?;
        let (node, is_new) = self.sums.enter(&canonical(parts), meter)?;
        if is_new {
            self.moves += self.parts(node).len();
            self.options.push(None);
            self.sources.push(Vec::new());
            self.loony.push(false);
        }
        Ok(node)
    }

    pub fn parts(&self, node: Node) -> &[Part] {
        self.sums.position(node)
    }

    pub fn options(&self, node: Node) -> Option<&[Node]> {
        self.options[node as usize].as_deref()
    }

    pub fn sources(&self, node: Node) -> &[Node] {
        &self.sources[node as usize]
    }

    pub fn is_loony(&self, node: Node) -> bool {
        self.loony[node as usize]
    }

    /// Lists the moves of a node, unless that takes the graph beyond `most` in size.
    pub fn expand(&mut self, node: Node, most: usize, meter: &mut Meter) -> Result<()> {
        let (sum, budget) = (self.parts(node).to_vec(), meter.budget().clone());
        let (mut options, mut is_loony) = (Vec::new(), false);
        for (index, part) in sum.iter().enumerate() {
            if index > 0 && sum[index - 1] == *part {
                continue;
            }
            let finished = part.each_move(&budget, |option| {
                match option.kind {
                    MoveKind::Ordinary => {
                        if self.passes.is_none() && option.to == std::slice::from_ref(part) {
                            self.passes = Some(part.clone());
                        }
                        let after = [&sum[..index], option.to, &sum[index + 1..]].concat();
                        budget.reserve(&mut options, 1, WHAT)?;
                        options.push(self.insert(&after, meter)?);
                    }
                    _ if ends_play(&option, &budget)? => is_loony = true,
                    _ => return Err(no_theory().into()),
                }
                if self.size() + options.len() / 16 > most { Err(Stop::Enough) } else { Ok(()) }
            })?;
            if !finished {
                return Ok(());
            }
        }
        options.sort_unstable();
        options.dedup();
        // Each move is kept at both of its ends.
        budget
            .check_memory((2 * size_of::<Node>() * (self.moves + options.len())) as u128, WHAT)?;
        options.iter().for_each(|&option| self.sources[option as usize].push(node));
        self.moves += options.len();
        self.options[node as usize] = Some(options.into());
        self.loony[node as usize] = is_loony;
        Ok(())
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        discard(std::mem::take(&mut self.options));
        discard(std::mem::take(&mut self.sources));
    }
}

fn no_theory() -> Error {
    Error::input("no theory covers carry-on or entailing moves in a game that can go on for ever")
}
