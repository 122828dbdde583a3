//! The conditions under which a candidate is the solution, and the least position that fails one.
//!
//! Below that position every condition holds, so by induction the candidate is right there. So it
//! is wrong at the position itself.

use dashu_int::IBig;
use hashbrown::HashMap;
use sprague_core::{Convention, Meter, Natural, Result};

use super::absorption::Ways;
use super::options::Target;
use super::{Counterexample, Proof, Prover, Ranking, Solution, Verdict, handed_out};
use crate::{Automaton, Comparison};

const NO_RANKING: &str = "play may not end: no weighted total of the coordinates was found to fall. \
    See that every move changes something, and that merged heaps always go to the earlier place";

impl Prover {
    /// Decides whether a candidate is right at every legal position.
    pub fn decide(
        &mut self,
        candidate: &Solution,
        convention: Convention,
        meter: &mut Meter,
    ) -> Result<Verdict> {
        let target = match self.target(candidate, convention, meter)? {
            Ok(target) => target,
            Err(reason) => return Ok(Verdict::Undecided(reason.to_owned())),
        };
        let Some(ranking) = self.ranking(meter)? else {
            return Ok(Verdict::Undecided(NO_RANKING.to_owned()));
        };
        let mut ways = Ways::new(self, &target, meter)?;
        let (wanted, mut failures) = self.demands(&target, meter)?;
        failures.extend(self.dependent(&mut ways, usize::MAX, meter)?);
        let mut found = Vec::new();
        for failure in &failures {
            found.extend(self.least(failure, &ranking.levels, meter)?);
        }
        let order = |at: &Vec<Natural>| (ranking.rank(at), at.iter().sum::<Natural>(), at.clone());
        let least = match found.into_iter().min_by_key(order) {
            None => ways.stranded(&wanted, &ranking.levels, meter)?,
            found => found,
        };
        let Some(position) = least else {
            let set = handed_out(&target.set, meter)?;
            let solution =
                if target.has_values { Solution::Values(set) } else { Solution::Losing(set) };
            return Ok(Verdict::Proved(Proof { solution, ranking }));
        };
        let position = self.lowest(position, &mut ways, wanted, &ranking, meter)?;
        self.truth_at(position, &mut ways, meter).map(Verdict::Refuted)
    }

    /// A low position of a set from which a move leads into the set. The set is most likely wrong
    /// there, and this costs far less than being sure. If the moves are alike, one kind is enough.
    pub(crate) fn suspect(
        &mut self,
        (losing, are_alike): (&Automaton, bool),
        convention: Convention,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Natural>>> {
        let target = self.target(&Solution::Losing(losing.clone()), convention, meter)?;
        let (Ok(target), Some(ranking)) = (target, self.ranking(meter)?) else { return Ok(None) };
        let most = if are_alike { 1 } else { usize::MAX };
        let failures = self.dependent(&mut Ways::new(self, &target, meter)?, most, meter)?;
        let ranked = failures.iter().map(|set| (set, self.weights(set, &ranking.levels[0])));
        Ok(Automaton::low_member(ranked, meter)?.map(|(set, tuple)| self.position_in(set, tuple)))
    }

    /// What must have a way into the target: the other positions, or each position with every value
    /// below its own. Then the positions that have no value, and those that have two.
    fn demands(&self, target: &Target, meter: &mut Meter) -> Result<(Automaton, Vec<Automaton>)> {
        if !target.has_values {
            return Ok((self.domain.minus(&target.set, meter)?, Vec::new()));
        }
        let below = self.lower_values(&target.set, meter)?;
        let valued = target.set.project(&[self.layout.value_track(0)], meter)?;
        let failures = vec![self.domain.minus(&valued, meter)?, below.and(&target.set, meter)?];
        Ok((below.minus(&target.set, meter)?, failures))
    }

    /// Each position, with the numbers below one of its values.
    pub(super) fn lower_values(&self, values: &Automaton, meter: &mut Meter) -> Result<Automaton> {
        let [lower, own] = [0, 1].map(|copy| self.layout.value_track(copy));
        let values = values.renamed(&[self.layout.tracks(), vec![own]].concat(), meter)?;
        let terms = [(lower, IBig::ONE), (own, IBig::NEG_ONE)];
        let is_lower =
            Automaton::compare(&self.system, &terms, Comparison::AtMost, &IBig::NEG_ONE, meter)?;
        values.and(&is_lower, meter)?.project(&[own], meter)
    }

    /// The moves from the target into itself, of the first `most` kinds that have any.
    fn dependent(&self, ways: &mut Ways, most: usize, meter: &mut Meter) -> Result<Vec<Automaton>> {
        let (set, mut failures) = (&ways.target.set, Vec::new());
        let mut is_independent = HashMap::new();
        for kind in 0..ways.count() {
            if let Some(one) = self.moves.get(kind)
                && let Some((heaps, _)) = one.lowers.as_ref().filter(|(heaps, _)| heaps.len() > 1)
            {
                if !is_independent.contains_key(heaps) {
                    let moves = self.lowering(heaps, meter)?.and(set, meter)?;
                    let is_empty = self.moves_into((one, moves), ways.target, meter)?.is_empty();
                    let orbit = ways.shadows.orbit(heaps, meter)?;
                    is_independent.extend(orbit.into_iter().map(|(image, _)| (image, is_empty)));
                }
                if is_independent[heaps] {
                    continue;
                }
            }
            let moves = ways.moves(kind, meter)?.and(set, meter)?;
            failures.extend((!moves.is_empty()).then_some(moves));
            if failures.len() == most {
                break;
            }
        }
        Ok(failures)
    }

    /// Lowers a failure until no position of lower rank is stranded, by bisection on each level.
    fn lowest(
        &self,
        mut failure: Vec<Natural>,
        ways: &mut Ways,
        mut wanted: Automaton,
        ranking: &Ranking,
        meter: &mut Meter,
    ) -> Result<Vec<Natural>> {
        for (level, form) in ranking.levels.iter().enumerate() {
            let weights = self.weights(&wanted, form);
            let rank = |position: &[Natural]| ranking.rank(position).swap_remove(level);
            let Some(floor) = self.least(&wanted, std::slice::from_ref(form), meter)? else {
                break;
            };
            let (mut low, mut halves) = (rank(&floor), false);
            while low < rank(&failure) {
                // Most often the failure in hand is the least, which one search shows.
                let bound = if halves {
                    (&low + rank(&failure) - IBig::ONE) >> 1usize
                } else {
                    rank(&failure) - 1
                };
                let below = wanted.cut(&weights, Comparison::AtMost, &bound, meter)?;
                match ways.stranded(&below, &ranking.levels, meter)? {
                    Some(lower) => (failure, halves) = (lower, !halves && low < bound),
                    None => (low, halves) = (bound + 1, false),
                }
            }
            if level + 1 < ranking.levels.len() {
                wanted = wanted.cut(&weights, Comparison::AtMost, &rank(&failure), meter)?;
            }
        }
        Ok(failure)
    }

    /// The truth at a position, if the target is right at all its options and wrong there.
    fn truth_at(
        &self,
        position: Vec<Natural>,
        ways: &mut Ways,
        meter: &mut Meter,
    ) -> Result<Counterexample> {
        if !ways.target.has_values {
            let loses = Some(!ways.target.set.accepts(&position));
            return Ok(Counterexample { position, loses, value: None });
        }
        let (here, value) = (self.only(&position, meter)?, self.layout.value_track(0));
        let mut missing = Automaton::truth(&self.system, true).widened(&[value], meter)?;
        for kind in 0..ways.count() {
            let moves = ways.moves(kind, meter)?.and(&here, meter)?;
            let others = moves.track_names().iter().copied().filter(|&track| track != value);
            missing = missing.minus(&moves.project(&Vec::from_iter(others), meter)?, meter)?;
        }
        let value = missing.least(meter)?.and_then(|mut tuple| tuple.pop());
        Ok(Counterexample { position, loses: value.as_ref().map(Natural::is_zero), value })
    }
}
