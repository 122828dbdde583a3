//! The value of a small game under best play by both sides.
//!
//! It asks whether Waiter can force T more copies, for T from Client's guarantee downwards. An offer
//! is dropped if some reply leaves a potential below T, and the others are tried by the potential
//! that they leave. Edges in no unfinished living copy are forgotten, since offering one only lets
//! Client keep it. Isomorphic positions share one entry in the table.

use std::cmp::Reverse;

use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::{Basis, Error, ErrorKind, Limit, Meter, Remedy, Result, Setting};

use super::copies::{Copies, Matrix};
use super::game::fewer_steps;
use super::{Game, Report, Settings};
use crate::small_graph::{MAX_VERTICES, SmallGraph, edge_index, members, relabel};

/// Beyond this, a search is made only if the caller sets its limit of steps.
const USUAL_VERTICES: u32 = 7;

/// A set of board edges, one bit each.
type Edges = u64;

impl Game {
    /// The copies that Waiter forces under best play by both sides, by exhaustive search.
    pub fn solve(&self, settings: &Settings) -> Result<Report> {
        if self.client_guarantee() == 0 || self.b() == 1 {
            return Ok(Report::solved(self, self.client_guarantee(), Basis::Proved));
        }
        let most = if settings.max_steps.is_some() { MAX_VERTICES as u32 } else { USUAL_VERTICES };
        if self.n() > most {
            let n = self.n();
            let message =
                format!("an exact search on {n} vertices is too large: n can be at most {most}");
            let play = Remedy::from("leave out ") + Setting::Exact + " to play a game";
            let lift =
                Remedy::from(format!("let n reach {MAX_VERTICES} with ")) + Setting::MaxSteps;
            let remedy = if most == USUAL_VERTICES { play.or(lift) } else { play };
            return Err(Error::too_large(message).with_help(remedy));
        }
        settings.budget.check_room(self.all_copies * 32, "the exact search")?;
        let meter = Meter::new(&settings.budget.capped(Limit::given(settings.step_limit())));
        let mut search = Search { game: self, meter, known: HashMap::new() };
        let (copies, free) = (self.copy_masks(), (1 << self.board_edges()) - 1);
        let mut value = self.client_guarantee();
        while !search.forces(value, &copies, 0, free)? {
            value -= 1;
        }
        Ok(Report::solved(self, value, Basis::Computed))
    }

    fn copy_masks(&self) -> Vec<Edges> {
        let (copies, mut earlier) =
            (Copies::anywhere(self.graph(), self.n()), Matrix::empty(self.n()));
        let mut masks = Vec::new();
        for edge in crate::pairs(self.n()) {
            copies.through(&earlier, edge, |copy| {
                masks.push(copy.edges().fold(0, |mask, (a, b)| mask | 1 << edge_index(a, b)));
            });
            earlier.set(edge, true);
        }
        masks
    }
}

/// Waiter can force `least` more copies, and no more than `most`.
#[derive(Clone, Copy)]
struct Bounds {
    least: u32,
    most: u32,
}

struct Search<'a> {
    game: &'a Game,
    meter: Meter,
    known: HashMap<[Edges; 2], Bounds>,
}

impl Search<'_> {
    /// Whether Waiter can force `target` of `copies`, counting those that are already finished.
    fn forces(&mut self, target: u128, copies: &[Edges], kept: Edges, free: Edges) -> Result<bool> {
        let finished = copies.iter().filter(|&&copy| copy & !kept == 0).count() as u128;
        let Some(target) = target.checked_sub(finished).filter(|&more| more > 0) else {
            return Ok(true);
        };
        let rounds = 1..=free.count_ones() / self.game.b();
        let is_open = |copy: &Edges| {
            copy & !(kept | free) == 0 && rounds.contains(&(copy & free).count_ones())
        };
        let open: Vec<_> = copies.iter().copied().filter(is_open).collect();
        let used = open.iter().fold(0, |used, copy| used | copy);
        let (kept, free) = (kept & used, free & used);
        self.spend(copies.len() + 256)?;
        let key = relabel([kept, free].map(|edges| SmallGraph::from_mask(self.game.n(), edges)));
        let mut range =
            self.known.get(&key).copied().unwrap_or(Bounds { least: 0, most: open.len() as u32 });
        if target > range.least.into() && target <= range.most.into() {
            if self.some_offer_forces(target, &open, kept, free)? {
                range.least = target as u32;
            } else {
                range.most = target as u32 - 1;
            }
            self.meter.budget().reserve_entry(&mut self.known, "the exact search")?;
            self.known.insert(key, range);
        }
        Ok(target <= range.least.into())
    }

    fn some_offer_forces(
        &mut self,
        target: u128,
        open: &[Edges],
        kept: Edges,
        free: Edges,
    ) -> Result<bool> {
        let mut offers = Vec::new();
        for edges in members(free).combinations(self.game.b() as usize) {
            self.spend(open.len() + 32)?;
            let mut replies = self.replies(&edges, open, kept);
            replies.sort_unstable();
            if replies[0].0 >= target * self.game.full_weight() {
                self.meter.budget().reserve(&mut offers, 1, "the exact search")?;
                offers.push(replies);
            }
        }
        offers.sort_by_key(|replies| Reverse(replies[0].0));
        'offers: for replies in offers {
            let offer = replies.iter().fold(0, |offer, (_, edge)| offer | edge);
            for (_, edge) in replies {
                if !self.forces(target, open, kept | edge, free & !offer)? {
                    continue 'offers;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// For each offered edge, the potential that is left if Client keeps it.
    fn replies(&self, offered: &[u32], open: &[Edges], kept: Edges) -> Vec<(u128, Edges)> {
        let offer = offered.iter().fold(0, |offer: Edges, edge| offer | 1 << edge);
        let mut replies: Vec<_> = offered.iter().map(|edge| (0, 1 << edge)).collect();
        let mut untouched = 0;
        for copy in open {
            let (met, held) = (copy & offer, (copy & kept).count_ones() as usize);
            if met == 0 {
                untouched += self.game.powers[held];
            } else if met.is_power_of_two() {
                replies[(offer & (met - 1)).count_ones() as usize].0 += self.game.powers[held + 1];
            }
        }
        replies.iter_mut().for_each(|(potential, _)| *potential += untouched);
        replies
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        let known = self.known.len() as u64;
        let spent = self.meter.advance(steps, |budget| budget.report("positions", known, None, ""));
        spent.map_err(|error| match error.kind() {
            ErrorKind::Size => error.context("the exact search").with_help(fewer_steps()),
            _ => error,
        })
    }
}
