//! Claims: those that define a solution, and those that are decided against one.

use sprague_core::{Convention, Error, Meter, Natural, Result};

use super::{Counterexample, Proof, Prover, Solution, Verdict, handed_out};
use crate::logic::{Compiler, Relation};
use crate::{Automaton, Claim};

/// From here on automata are slow, so cones are tried first.
const MANY_HEAPS: usize = 7;

impl Prover {
    /// The positions that a claim is about.
    fn scope(&self, claim: &Claim, meter: &mut Meter) -> Result<Automaton> {
        claim.translation.needs.check(&self.system)?;
        match self.layout.tag() {
            _ if claim.is_about_starts => self.starts.renamed(&self.layout.tracks(), meter),
            Some(tag) => self.domain.fix(&[(tag, Natural::ZERO)], meter),
            None => Ok(self.domain.clone()),
        }
    }

    /// Decides a claim that says, of every position, whether it is lost or what its value is. Any
    /// other gives `None`, and is for [`counterexample`](Self::counterexample).
    pub fn prove(
        &mut self,
        claim: &Claim,
        convention: Convention,
        meter: &mut Meter,
    ) -> Result<Option<Verdict>> {
        let has_sums = self.moves.iter().any(|one| one.of.parts.len() > 1);
        let scope = self.scope(claim, meter)?;
        if claim.asks_elsewhere || scope != self.domain {
            return Ok(None);
        }
        let (system, value) = (self.system.clone(), self.layout.value_track(0));
        let mut compiler = Compiler::new(&claim.translation.logic, &system);
        for fault in &claim.translation.faults {
            let places = compiler.compile(fault.condition, meter)?.and(&scope, meter)?;
            if !places.is_empty() && places.track_names().contains(&value) {
                return Ok(None);
            }
        }
        self.check_faults(&claim.translation.faults, &mut compiler, &scope, meter)?;
        let [lost, won] = match claim.by_outcome {
            Some(formulas) => {
                let [lost, won] =
                    formulas.map(|it| compiler.compile(it, meter)?.and(&scope, meter));
                [lost?, won?]
            }
            None => {
                let values = compiler.compile(claim.formula, meter)?.and(&scope, meter)?;
                let values = values.widened(&[value], meter)?;
                if self.lower_values(&values, meter)?.and(&values, meter)?.is_empty() {
                    let candidate = Solution::Values(handed_out(&values, meter)?);
                    return self.decide(&candidate, convention, meter).map(Some);
                }
                // A claim such as `(grundy == 0) == (x == y)` is one about outcomes.
                let zero = self.has_value(&Natural::ZERO, meter)?;
                let positive = values.minus(&zero, meter)?;
                let won = positive.project(&[value], meter)?;
                if won.minus(&zero, meter)? != positive {
                    return Ok(None);
                }
                [values.and(&zero, meter)?.project(&[value], meter)?, won]
            }
        };
        drop(compiler);
        let neither = scope.minus(&lost, meter)?.minus(&won, meter)?;
        if has_sums || !lost.and(&won, meter)?.is_empty() {
            return Ok(None);
        } else if let Some(position) = self.least(&neither, &[], meter)?
            && self.ranking(meter)?.is_some()
        {
            return Ok(Some(Verdict::Refuted(Counterexample {
                position,
                loses: None,
                value: None,
            })));
        }
        let solution = Solution::Losing(handed_out(&lost, meter)?);
        if self.layout.width >= MANY_HEAPS
            && let Some(ranking) = self.ranking(meter)?
            && let Some(truth) = self.losing_near((claim, &lost), convention, meter)?
        {
            return Ok(Some(match self.least(&truth.differing(&lost, meter)?, &[], meter)? {
                None => Verdict::Proved(Proof { solution, ranking }),
                Some(position) => {
                    let loses = Some(!solution.automaton().accepts(&position));
                    Verdict::Refuted(Counterexample { position, loses, value: None })
                }
            }));
        }
        self.decide(&solution, convention, meter).map(Some)
    }

    /// The losing positions, if cones prove those that a claim gives, or if those that it gives near
    /// the origin are proved. The second refutes a claim that goes wrong far out.
    fn losing_near(
        &mut self,
        (claim, lost): (&Claim, &Automaton),
        convention: Convention,
        meter: &mut Meter,
    ) -> Result<Option<Automaton>> {
        if self.proves_by_cones(claim, convention, meter)? {
            return Ok(Some(lost.clone()));
        }
        let mut simplest = lost.clone();
        for near in claim.near_readings() {
            let Some([formula, _]) = near.by_outcome else { continue };
            let mut compiler = Compiler::new(&near.translation.logic, &self.system);
            let set = compiler.compile(formula, meter)?.and(&self.domain, meter)?;
            if self.proves_by_cones(&near, convention, meter)? {
                return Ok(Some(set));
            } else if set.states() < simplest.states() {
                simplest = set;
            }
        }
        if simplest == *lost {
            return Ok(None);
        }
        // It has the symmetries that an alteration breaks, so it is far sooner decided.
        let candidate = Solution::Losing(handed_out(&simplest, meter)?);
        let verdict = self.decide(&candidate, convention, meter)?;
        Ok(matches!(verdict, Verdict::Proved(_)).then_some(simplest))
    }

    /// The positions at which a claim holds, among those that it is about. It needs a solution if
    /// it asks who wins.
    pub fn condition(
        &self,
        claim: &Claim,
        solution: Option<&Solution>,
        meter: &mut Meter,
    ) -> Result<Automaton> {
        let (mut scope, value) = (self.scope(claim, meter)?, self.layout.value_track(0));
        let mut compiler = Compiler::new(&claim.translation.logic, &self.system);
        let unsolved = || Error::input("the claim asks about a game that is not solved");
        if let Some(solution) = solution {
            let (set, zero) =
                (self.taken_in(solution, meter)?, self.has_value(&Natural::ZERO, meter)?);
            let values = match solution {
                Solution::Values(_) => set,
                Solution::Losing(_) if claim.needs_values() => return Err(unsolved()),
                Solution::Losing(_) => {
                    let won = self.domain.minus(&set, meter)?;
                    let won = won.and(&self.has_value(&Natural::ONE, meter)?, meter)?;
                    set.and(&zero, meter)?.or(&won, meter)?
                }
            };
            compiler.bind(Relation::Losing, values.and(&zero, meter)?.project(&[value], meter)?);
            // A function must be total, so a forbidden position gets a value that nothing reads.
            let elsewhere = zero.minus(&self.domain, meter)?;
            compiler.bind(Relation::Value, values.or(&elsewhere, meter)?);
            scope = scope.and(&values, meter)?;
        }
        let holds = compiler.compile(claim.formula, meter)?;
        if solution.is_none() && holds.track_names().contains(&value) {
            return Err(unsolved());
        }
        self.check_faults(&claim.translation.faults, &mut compiler, &scope, meter)?;
        handed_out(&scope.and(&holds, meter)?.project(&[value], meter)?, meter)
    }

    /// The least position at which a claim is false, if the solution is right.
    pub fn counterexample(
        &self,
        claim: &Claim,
        solution: &Solution,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Natural>>> {
        let scope = handed_out(&self.scope(claim, meter)?, meter)?;
        scope.minus(&self.condition(claim, Some(solution), meter)?, meter)?.least(meter)
    }
}
