//! The part of a game's graph that has been explored. A node is a whole sum of parts.

use std::sync::Arc;

use hashbrown::HashMap;
use sprague_core::game::Move;
use sprague_core::{Budget, Error, MoveKind, Part, Result};

pub(super) type Node = u32;

const BYTES_PER_NODE: usize = 400;
const BYTES_PER_MOVE: usize = 16;

#[derive(Default)]
pub(super) struct Graph {
    sums: Vec<Arc<[Part]>>,
    nodes: HashMap<Arc<[Part]>, Node>,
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
        self.nodes.get(&canonical(parts)[..]).copied()
    }

    pub fn insert(&mut self, parts: &[Part]) -> Node {
        let parts = canonical(parts);
        if let Some(&node) = self.nodes.get(&parts[..]) {
            return node;
        }
        let (sum, node): (Arc<[Part]>, _) = (parts.into(), self.len() as Node);
        self.moves += sum.len();
        self.nodes.insert(sum.clone(), node);
        self.sums.push(sum);
        self.options.push(None);
        self.sources.push(Vec::new());
        self.loony.push(false);
        node
    }

    pub fn parts(&self, node: Node) -> &[Part] {
        &self.sums[node as usize]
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

    pub fn check_memory(&self, budget: &Budget) -> Result<()> {
        let bytes = self.len() * BYTES_PER_NODE + self.moves * BYTES_PER_MOVE;
        budget.check_memory(bytes as u128, "the graph of positions")
    }

    /// Lists the moves of a node, unless that takes the graph beyond `most` in size.
    pub fn expand(&mut self, node: Node, most: usize, budget: &Budget) -> Result<()> {
        let (sum, mut options, mut is_loony) =
            (self.sums[node as usize].clone(), Vec::new(), false);
        for (index, part) in sum.iter().enumerate() {
            let is_repeat = index > 0 && sum[index - 1] == *part;
            let finished = is_repeat
                || part.each_move(budget, |option| {
                    match option.kind {
                        MoveKind::Ordinary => {
                            if self.passes.is_none() && option.to == std::slice::from_ref(part) {
                                self.passes = Some(part.clone());
                            }
                            options.push(self.insert(&[&sum[..index], option.to, &sum[index + 1..]].concat()));
                        }
                        _ if ends_play(&option, budget)? => is_loony = true,
                        _ => {
                            let message = "no theory covers carry-on or entailing moves in a game that can go on for ever";
                            return Err(Error::input(message).into());
                        }
                    }
                    self.check_memory(budget)?;
                    if self.size() + options.len() / 16 > most { Err(sprague_core::Stop::Enough) } else { Ok(()) }
                })?;
            if !finished {
                return Ok(());
            }
        }
        options.sort_unstable();
        options.dedup();
        options.iter().for_each(|&option| self.sources[option as usize].push(node));
        self.moves += options.len();
        (self.options[node as usize], self.loony[node as usize]) = (Some(options.into()), is_loony);
        Ok(())
    }
}
