//! Decides claims about every position of a game, or of several heaps of one.

use sprague_prove::{Automaton, Claim, Counterexample, Prover, Solution, Sought, System, Verdict};

use super::statement::{Statement, beyond_reach, further_names, rules_of};
use super::{Theory, sums};
use crate::{AnyGame, Convention, Error, Game, Limit, Meter, Natural, Result, Shape};

/// The most heaps in a sum that has an automaton of its own.
const MAX_HEAPS: usize = 12;

/// A game on positions of so many numbers, under one convention.
pub(crate) struct Problem {
    /// The rules that claims are about. For a sum of heaps in normal play they have no moves.
    pub(super) whole: Statement,
    /// The rules of one heap of such a sum.
    pub(super) heap: Option<Statement>,
    /// Whether the numbers are heaps of a game on one heap.
    pub(super) is_sum: bool,
    pub(super) names: Vec<String>,
    pub(super) convention: Convention,
}

pub(crate) enum Decision {
    Proved(Box<Theory>),
    Refuted(System, Counterexample),
}

/// The systems for rules, unless a claim allows only one.
pub(super) fn agreed(for_rules: Vec<System>, for_claim: Vec<System>) -> Vec<System> {
    if for_claim.len() == 1 { for_claim } else { for_rules }
}

impl Problem {
    /// `names` are those of the numbers of a position.
    pub fn new(
        game: &AnyGame,
        names: &[String],
        convention: Convention,
        meter: &mut Meter,
    ) -> Result<Self> {
        let (mut heap, count) = (None, names.len());
        let is_sum = game.shape() == Shape::Heap && count != 1;
        let whole = if !is_sum {
            Statement::of_game(game, count, meter)?
        } else if count > MAX_HEAPS {
            return Err(Error::too_large(format!("a proof is limited to {MAX_HEAPS} heaps")));
        } else if convention == Convention::Normal {
            let rules = heap.insert(Statement::of_game(game, 1, meter)?).model.rules();
            Statement::of_rules(&rules.without_moves(names), meter)?
        } else {
            let rules = rules_of(game, 1)?.side_by_side(names).ok_or_else(|| {
                Error::too_large(
                    "a proof about heaps in misère play needs each move to leave one heap",
                )
            })?;
            Statement::of_rules(&rules, meter)?
        };
        Ok(Self { whole, heap, is_sum, names: names.to_vec(), convention })
    }

    /// The names of all the tracks of a position.
    pub fn tracks(&self) -> Vec<String> {
        let further = &self.whole.model.names()[self.names.len()..];
        [&self.names, further].concat()
    }

    /// Whether some move leaves a sum, so that even a claim on outcomes needs all the values.
    pub fn has_sums(&self) -> bool {
        self.heap.as_ref().unwrap_or(&self.whole).model.has_sums()
    }

    pub fn read(&self, claim: &str, meter: &mut Meter) -> Result<Claim> {
        let model = &self.whole.model;
        model.claim_in(self.convention, claim, &further_names(model), meter).map_err(beyond_reach)
    }

    /// The systems to try, the likeliest first.
    pub fn systems(&self, claim: Option<&Claim>) -> Result<Vec<System>> {
        let systems = self.whole.model.systems(claim).map_err(beyond_reach)?;
        match &self.heap {
            Some(heap) => Ok(agreed(heap.model.systems(None).map_err(beyond_reach)?, systems)),
            None => Ok(systems),
        }
    }

    /// Learns and proves the losing positions, or the values. It may give the values unasked.
    pub fn learn(
        &self,
        needs_values: bool,
        systems: &[System],
        limit: Limit,
        meter: &mut Meter,
    ) -> Result<Theory> {
        let Some(heap) = &self.heap else {
            let sought = if needs_values { Sought::Values } else { Sought::Losing };
            return self.whole.learn(sought(self.convention), systems, limit, meter);
        };
        let (one, values) = heap.learn_summand(systems, limit, meter)?;
        let values = sums::of_parts(&values, self.names.len(), meter)?;
        let prover = Prover::new(&self.whole.model, values.system(), meter)?;
        Ok(Theory { prover, solution: Solution::Values(values), heap: Some(one.into()) })
    }

    /// Decides a claim that by itself gives the answer at every position.
    pub fn prove(&self, claim: &Claim, meter: &mut Meter) -> Result<Option<Decision>> {
        if self.heap.is_some() {
            return Ok(None);
        }
        let system = self.systems(Some(claim))?.swap_remove(0);
        let mut prover = Prover::new(&self.whole.model, &system, meter).map_err(beyond_reach)?;
        Ok(match prover.prove(claim, self.convention, meter).map_err(beyond_reach)? {
            Some(Verdict::Proved(proof)) => Some(Decision::Proved(
                Theory { prover, solution: proof.solution, heap: None }.into(),
            )),
            Some(Verdict::Refuted(wrong)) => Some(Decision::Refuted(system, wrong)),
            Some(Verdict::Undecided(reason)) => return Err(Error::too_large(reason)),
            None => None,
        })
    }

    /// Decides any claim. One that leaves the answer open is tested on a solution that is learnt.
    pub fn decide(&self, claim: &Claim, limit: Limit, meter: &mut Meter) -> Result<Decision> {
        self.prove(claim, meter)?.map_or_else(|| self.compare(claim, limit, meter), Ok)
    }

    /// Learns a solution, and decides a claim against it.
    pub fn compare(&self, claim: &Claim, limit: Limit, meter: &mut Meter) -> Result<Decision> {
        let mut theory =
            self.learn(claim.needs_values(), &self.systems(Some(claim))?, limit, meter)?;
        let Some(position) = self.counterexample(claim, &mut theory, meter)? else {
            return Ok(Decision::Proved(theory.into()));
        };
        let losing = theory.losing(meter)?;
        let value = match &theory.solution {
            Solution::Values(values) => super::positions::value_at(values, &position, meter)?,
            Solution::Losing(_) => None,
        };
        let loses = Some(losing.accepts(&position));
        Ok(Decision::Refuted(losing.system().clone(), Counterexample { position, loses, value }))
    }

    /// The least position at which a claim is false.
    pub fn counterexample(
        &self,
        claim: &Claim,
        theory: &mut Theory,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Natural>>> {
        let Theory { prover, solution, .. } = theory;
        if self.heap.is_none() {
            return prover.counterexample(claim, solution, meter).map_err(beyond_reach);
        }
        // A heap that the rules forbid has no value.
        let legal = solution.automaton().exists(self.names.len(), meter)?;
        let holding = prover.condition(claim, Some(solution), meter).map_err(beyond_reach)?;
        legal.minus(&holding, meter)?.least(meter)
    }

    /// The numbers of a position as a user writes them: without those that have starting values,
    /// if they have them still.
    pub fn as_written(
        &self,
        system: &System,
        mut position: Vec<Natural>,
        meter: &mut Meter,
    ) -> Result<Vec<Natural>> {
        if position.len() > self.names.len()
            && Prover::new(&self.whole.model, system, meter)?.starts().accepts(&position)
        {
            position.truncate(self.names.len());
        }
        Ok(position)
    }

    /// The losing starting positions, and all of them.
    pub(super) fn starts(&self, theory: &Theory, meter: &mut Meter) -> Result<[Automaton; 2]> {
        let losing = self.whole.on_starts(theory, &theory.losing(meter)?, meter)?;
        Ok([losing, self.whole.on_starts(theory, theory.prover.starts(), meter)?])
    }
}
