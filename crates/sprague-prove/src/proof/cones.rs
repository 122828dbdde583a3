//! Proofs by linear arithmetic, for games in which every move lowers a set of heaps at will.
//!
//! On many heaps the losing positions are often a few dozen cones, whose automaton is far harder to
//! project than they are. This method only ever proves, and what it proves may refute a claim.

use hashbrown::HashSet;
use itertools::Itertools;
use sprague_core::{Convention, ErrorKind, Meter, Result};

use super::Prover;
use crate::polyhedra::{Form, Polyhedron, Region, covers, form, permuted, shadow};
use crate::{Automaton, Claim};

const MAX_STEPS: u64 = 4_000_000_000;

/// A claim that the losing positions are the members of some polyhedra.
struct Cones {
    width: usize,
    lost: Vec<Polyhedron>,
    /// The heaps that each kind of move may lower.
    runs: Vec<Vec<usize>>,
}

impl Prover {
    /// Whether linear arithmetic shows that a claim gives exactly the losing positions.
    pub fn proves_by_cones(
        &self,
        claim: &Claim,
        convention: Convention,
        meter: &mut Meter,
    ) -> Result<bool> {
        let proved = meter.attempt(MAX_STEPS, |meter| match self.cones(claim, meter)? {
            Some(cones) => cones.are_losing(convention, meter),
            None => Ok(false),
        });
        match proved {
            Err(error) if error.kind() == ErrorKind::Size => meter.budget().check().map(|()| false),
            proved => Ok(proved? == Some(true)),
        }
    }

    fn cones(&self, claim: &Claim, meter: &mut Meter) -> Result<Option<Cones>> {
        let (logic, tracks) = (&claim.translation.logic, self.layout.tracks());
        let Some([lost, won]) = claim.by_outcome else { return Ok(None) };
        if !logic.are_opposite(lost, won)
            || !claim.translation.faults.is_empty()
            || self.legal != Automaton::all(&self.system, tracks.len(), meter)?
        {
            return Ok(None);
        }
        let mut runs = Vec::new();
        for one in &self.moves {
            let Some((heaps, _)) = &one.lowers else { return Ok(None) };
            if !one.of.relation.differing(&self.lowering(heaps, meter)?, meter)?.is_empty() {
                return Ok(None);
            }
            runs.push(heaps.clone());
        }
        let lost = logic.polyhedra((lost, true), &tracks, meter)?;
        Ok(lost.map(|lost| Cones { width: tracks.len(), lost, runs }))
    }
}

impl Cones {
    fn are_losing(&self, convention: Convention, meter: &mut Meter) -> Result<bool> {
        let (width, symmetries) = (self.width, self.symmetries(meter)?);
        // Where there is no move, misère play is won.
        let empty = self.runs.iter().flatten().unique().map(|heap| form(width, [(heap + 1, -1)]));
        let won = (convention == Convention::Misere).then(|| empty.collect_vec());
        let (mut seen, mut reaching) = (HashSet::new(), Vec::from_iter(won.clone()));
        for cone in &self.lost {
            if seen.contains(cone) {
                continue;
            }
            seen.extend(symmetries.iter().map(|order| permuted(cone, order)));
            if let Some(won) = &won
                && Region::of(width, cone.iter().chain(won).cloned())?.conflict(meter)?.is_none()
            {
                return Ok(false);
            }
            reaching.extend(symmetries.iter().map(|order| permuted(cone, order)));
            for run in &self.runs {
                if !self.is_independent(cone, run, meter)? {
                    return Ok(false);
                }
                let lowered = |set: Polyhedron, &heap| shadow(&set, (heap, width), meter);
                let above = run.iter().try_fold(cone.clone(), lowered)?;
                reaching.extend(symmetries.iter().map(|order| permuted(&above, order)));
            }
        }
        // It is enough to cover the lexicographically least image of each position.
        let least = symmetries.iter().filter_map(|order| {
            let (first, image) = order.iter().enumerate().find(|(heap, image)| heap != *image)?;
            Some(form(width, [(first + 1, -1), (image + 1, 1)]))
        });
        let reaching = reaching.into_iter().unique().collect_vec();
        covers(&reaching, Region::of(width, least.unique())?, meter)
    }

    /// The rotations and reflections that keep the cones and the moves. They form a group.
    fn symmetries(&self, meter: &mut Meter) -> Result<Vec<Vec<usize>>> {
        let (width, lost) = (self.width, self.lost.iter().collect::<HashSet<_>>());
        meter.spend(16 * width * width * self.lost.iter().map(Vec::len).sum::<usize>())?;
        let all = [1, width - 1].into_iter().cartesian_product(0..width);
        let all =
            all.map(|(step, start)| (0..width).map(|at| (start + step * at) % width).collect());
        let keeps = |order: &Vec<usize>| {
            let moved = |run: &Vec<usize>| run.iter().map(|&heap| order[heap]).sorted().collect();
            self.runs.iter().all(|run| self.runs.contains(&moved(run)))
                && self.lost.iter().all(|cone| lost.contains(&permuted(cone, order)))
        };
        Ok(all.unique().filter(keeps).collect())
    }

    /// Whether no move on a run leads from a lost position into this cone. The numbers are the
    /// heaps after the move, and then what it takes from each heap of the run.
    fn is_independent(&self, cone: &[Form], run: &[usize], meter: &mut Meter) -> Result<bool> {
        let wide = self.width + run.len();
        let takes = form(wide, (self.width + 1..=wide).map(|place| (place, 1)).chain([(0, -1)]));
        let after = cone.iter().map(|it| form(wide, it.iter().copied().enumerate())).collect_vec();
        for from in &self.lost {
            let before = from.iter().map(|it| {
                it.iter().copied().chain(run.iter().map(|heap| it[heap + 1])).collect_vec()
            });
            let all = after.iter().cloned().chain(before).chain([takes.clone()]);
            if Region::of(wide, all)?.conflict(meter)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
