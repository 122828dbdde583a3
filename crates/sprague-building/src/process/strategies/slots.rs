//! Perfect matchings and loose Hamilton cycles with r = 2, in linear time as measured. Our own;
//! Molloy, Prałat and Sorkin (2023) proved that linear time is possible.
//!
//! For s = 3, some pairs of vertices are set aside as slots, and the other vertices are singles. A
//! first phase links slots to singles and matches them. A second phase uses up the singles left
//! over, by edges on offered singles that [`Links`] releases. For s > 3 the same game is played on
//! a core of the vertices, and each edge is filled up with a pad of s - 3 of the others.

use fastrand::Rng;
use sprague_core::Result;

use super::NONE;
use super::buckets::Buckets;
use super::links::Links;
use crate::Vertex;
use crate::process::{Process, Property, Strategy};

/// An edge: three core vertices and the number of its pad. In a cycle it runs from first to last.
#[derive(Clone, Copy)]
struct Triple([Vertex; 3], u32);

/// A break in the cycle. Two edges will span it, through three singles.
struct Gap {
    from: Vertex,
    to: Vertex,
    pads: [u32; 2],
}

/// A played first edge over a gap, seen from one of its two singles.
#[derive(Clone, Copy)]
struct Stub {
    gap: u32,
    other: Vertex,
}

/// The state of the second phase.
enum Ending {
    /// The vertices of the unmatched slots, and the unmatched singles.
    Matching { leftovers: Vec<Vertex>, singles: Vec<Vertex> },
    /// `short_edge` is set while parity calls for a lone edge at the start of the first gap.
    Cycle { gaps: Vec<Gap>, open: Buckets, stubs: Vec<Stub>, short_edge: bool },
}

/// The core holds the singles first, and then the vertices of the slots.
pub(super) struct Slots {
    cycle: bool,
    core: u32,
    singles: u32,
    slots: u32,
    pad_size: u32,
    edge_count: u32,
    links: Links,
    round: u64,
    /// The pads that no matched slot has.
    free_pads: Vec<u32>,
    ending: Option<Ending>,
    /// The edges of the structure, other than the matched slots.
    edges: Vec<Triple>,
    /// The edges that the structure still lacks.
    missing: u32,
    rng: Rng,
}

impl Slots {
    pub fn new(process: &Process, rng: Rng) -> Self {
        let cycle = *process.property() == Property::Hamilton;
        let edge_count = process.n() / process.stride();
        let core = edge_count * if cycle { 2 } else { 3 };
        let slots = if cycle { (u64::from(core) * 2 / 5) as u32 } else { core / 4 };
        let singles = core - if cycle { slots } else { 2 * slots };
        Self {
            cycle,
            core,
            singles,
            slots,
            pad_size: process.s() - 3,
            edge_count,
            links: Links::new(slots, singles),
            round: 0,
            free_pads: Vec::new(),
            ending: None,
            edges: Vec::new(),
            missing: edge_count,
            rng,
        }
    }

    fn slot_ends(&self, slot: u32) -> [Vertex; 2] {
        let ends =
            if self.cycle { [slot, (slot + 1) % self.slots] } else { [2 * slot, 2 * slot + 1] };
        ends.map(|end| self.singles + end)
    }

    fn slot_edge(&self, slot: u32, single: Vertex) -> Triple {
        let [from, to] = self.slot_ends(slot);
        Triple([from, single, to], slot)
    }

    fn pad(&self, pad: u32) -> std::ops::Range<Vertex> {
        self.core + pad * self.pad_size..self.core + (pad + 1) * self.pad_size
    }

    fn link(&mut self, single: Vertex, slot_vertex: Vertex) -> Triple {
        let index = slot_vertex - self.singles;
        let slot = if self.cycle {
            (index + self.slots - self.rng.u32(..2)) % self.slots
        } else {
            index / 2
        };
        self.links.add(slot, single);
        self.slot_edge(slot, single)
    }

    /// Ends the first phase, if enough singles are left over to mend all that is unmatched.
    fn try_ending(&mut self) -> Option<Ending> {
        self.links.maximise();
        if self.cycle && self.links.unmatched_slots().is_empty() {
            self.links.unmatch(0);
        }
        let (unmatched, singles) = (self.links.unmatched_slots(), self.links.unmatched_singles());
        let (per_slot, per_single) = if self.cycle { (3, 4) } else { (4, 3) };
        if singles.len() < per_slot * unmatched.len() + per_single * self.links.unlinked_singles()
            && self.slots > 0
        {
            return None;
        }
        self.free_pads = unmatched.iter().copied().chain(self.slots..self.edge_count).collect();
        self.missing = self.free_pads.len() as u32;
        let ends = unmatched.iter().map(|&slot| self.slot_ends(slot));
        if self.cycle {
            let breaks = ends.collect();
            return self.cycle_ending(breaks, singles);
        }
        Some(Ending::Matching { leftovers: ends.flatten().collect(), singles })
    }

    /// Splits gaps at the worst singles, until the gaps need all the rest, or all but two.
    fn cycle_ending(
        &mut self,
        mut breaks: Vec<[Vertex; 2]>,
        mut singles: Vec<Vertex>,
    ) -> Option<Ending> {
        while singles.len() >= 3 * breaks.len() + 4 {
            let single = self.links.retire_unmatched(&mut singles)?;
            let [from, to] = breaks.pop()?;
            breaks.extend([[from, single], [single, to]]);
        }
        let first_pad = self.free_pads.len() - 2 * breaks.len();
        let pads = self.free_pads.split_off(first_pad);
        let gap = |(&[from, to], &pads): (&[Vertex; 2], &[u32; 2])| Gap { from, to, pads };
        Some(Ending::Cycle {
            gaps: breaks.iter().zip(pads.as_chunks().0).map(gap).collect(),
            open: Buckets::full(breaks.len() as u32),
            stubs: vec![Stub { gap: 0, other: NONE }; self.singles as usize],
            short_edge: !self.free_pads.is_empty(),
        })
    }

    fn keep(&mut self, edge: Triple) -> Triple {
        self.edges.push(edge);
        self.missing -= 1;
        edge
    }

    fn on_singles(&mut self, p: Vertex, q: Vertex) -> Option<Triple> {
        let edge = match self.ending.as_mut()? {
            Ending::Matching { leftovers, singles } => {
                self.links.release(&[p, q]).then_some(())?;
                let third = leftovers.pop().or_else(|| self.links.retire_unmatched(singles))?;
                Triple([p, q, third], self.free_pads.pop()?)
            }
            Ending::Cycle { gaps, short_edge: short_edge @ true, .. } => {
                self.links.release(&[p, q]).then_some(())?;
                *short_edge = false;
                Triple([std::mem::replace(&mut gaps[0].from, q), p, q], self.free_pads.pop()?)
            }
            Ending::Cycle { .. } => return self.span_gap(p, q),
        };
        Some(self.keep(edge))
    }

    /// Completes a stub of `p` or `q` if it can, and otherwise plays a new stub for both.
    fn span_gap(&mut self, p: Vertex, q: Vertex) -> Option<Triple> {
        let Some(Ending::Cycle { gaps, open, stubs, .. }) = &mut self.ending else { return None };
        for (p, q) in [(p, q), (q, p)] {
            let Stub { gap, other } = stubs[p as usize];
            let live = other != q && self.links.is_active(other) && open.key(gap).is_some();
            if live && self.links.release(&[p, q, other]) {
                open.remove(gap);
                let Gap { from, to, pads } = gaps[gap as usize];
                self.keep(Triple([from, other, p], pads[0]));
                return Some(self.keep(Triple([p, q, to], pads[1])));
            }
        }
        let gap = open.any(&mut self.rng, &[])?;
        stubs[p as usize] = Stub { gap, other: q };
        stubs[q as usize] = Stub { gap, other: p };
        Some(Triple([gaps[gap as usize].from, p, q], gaps[gap as usize].pads[0]))
    }

    fn reply(&mut self, low: Vertex, high: Vertex) -> Option<Triple> {
        if high >= self.core {
            return None;
        }
        self.round += 1;
        if self.round.is_multiple_of(u64::from(self.core.div_ceil(4))) {
            self.links.start_batch();
            let first_phase = u64::from(self.core) * if self.cycle { 6 } else { 3 };
            if self.ending.is_none() && self.round >= first_phase {
                self.ending = self.try_ending();
            }
        }
        match (self.links.is_active(low), high >= self.singles) {
            (true, true) => Some(self.link(low, high)),
            (true, false) if self.links.is_active(high) => self.on_singles(low, high),
            _ => None,
        }
    }

    fn witness(&self) -> Vec<Vertex> {
        let matched = |slot| Some(self.slot_edge(slot, self.links.single_of(slot)?));
        let edges: Vec<_> = (0..self.slots).filter_map(matched).chain(self.edges.clone()).collect();
        if !self.cycle {
            let vertices = |&Triple(core, pad): &Triple| core.into_iter().chain(self.pad(pad));
            return edges.iter().flat_map(vertices).collect();
        }
        let mut leaving = vec![0; self.core as usize];
        for (index, Triple([from, ..], _)) in edges.iter().enumerate() {
            leaving[*from as usize] = index;
        }
        let next = |Triple([.., to], _): &Triple| Some(edges[leaving[*to as usize]]);
        let in_order = std::iter::successors(edges.first().copied(), next).take(edges.len());
        in_order
            .flat_map(|Triple([a, b, _], pad)| [a, b].into_iter().chain(self.pad(pad)))
            .collect()
    }
}

impl Strategy for Slots {
    fn choose(&mut self, offered: &[Vertex], chosen: &mut Vec<Vertex>) -> Result<()> {
        let (low, high) = (offered[0].min(offered[1]), offered[0].max(offered[1]));
        if let Some(Triple(core, pad)) = self.reply(low, high) {
            chosen.extend(core.into_iter().filter(|v| !offered.contains(v)).chain(self.pad(pad)));
        }
        Ok(())
    }

    fn finished(&mut self) -> Result<Option<Vec<Vertex>>> {
        Ok((self.missing == 0).then(|| self.witness()))
    }

    fn measures(&self) -> Vec<(String, f64)> {
        super::shares(self.edge_count, [(super::EDGES_BUILT, self.edge_count - self.missing)])
    }
}
