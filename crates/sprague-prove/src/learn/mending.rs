//! Gives a hypothesis to the prover, and mends it after each counterexample.

use sprague_core::{ErrorKind, Meter, Result};

use super::hypothesis::Hypothesis;
use super::{Learner, Line, Sought};
use crate::{Counterexample, Proof, Prover, Solution, Verdict};

impl Learner<'_> {
    /// Tries the open hypothesis while its allowance lasts.
    pub(super) fn try_proof(
        &mut self,
        line: &mut Line,
        meter: &mut Meter,
    ) -> Result<Option<Proof>> {
        let Some((mut hypothesis, allowance)) = line.open.take() else { return Ok(None) };
        // Once the states seem to be all there, mending goes on until a larger table is cheaper.
        let mending = if line.is_level() { u64::MAX } else { self.forecast(line.side()) / 4 };
        match meter.attempt(allowance, |meter| self.mended(line, &mut hypothesis, mending, meter)) {
            Ok(None) => line.open = Some((hypothesis, allowance.saturating_mul(4))),
            Ok(Some(proof)) => return Ok(proof),
            // The rules cannot be put in this system.
            Err(error) if error.kind() == ErrorKind::Input && line.prover.is_none() => {
                line.is_exhausted = true;
            }
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    /// No round is started after so many steps.
    fn mended(
        &mut self,
        line: &mut Line,
        hypothesis: &mut Hypothesis,
        steps: u64,
        meter: &mut Meter,
    ) -> Result<Option<Proof>> {
        let start = meter.spent();
        while meter.spent() - start <= steps {
            meter.spend(256 * self.facts.len())?;
            if !hypothesis.mend(&self.facts.examples(&line.system), meter)? {
                line.was_misled = true;
                match self.facts.drop_suspicions() {
                    true => continue,
                    false => break,
                }
            }
            let automaton = hypothesis.automaton(meter)?;
            if line.refuted.as_ref() == Some(&automaton) {
                break;
            }
            let prover = match &mut line.prover {
                Some(prover) => prover,
                none => none.insert(Prover::new(self.model, &line.system, meter)?),
            };
            let (candidate, play) = match self.sought {
                Sought::Losing(play) => (Solution::Losing(automaton.clone()), play),
                Sought::Values(play) => (Solution::Values(automaton.clone()), play),
            };
            if !self.sought.is_values()
                && !line.was_misled
                && let Some(position) =
                    prover.suspect((&automaton, self.facts.are_symmetric()), play, meter)?
            {
                self.facts.add(position, false, false);
            } else {
                match prover.decide(&candidate, play, meter)? {
                    Verdict::Proved(proof) => return Ok(Some(proof)),
                    Verdict::Refuted(wrong) => self.note(wrong),
                    Verdict::Undecided(_) => break,
                }
            }
            line.refuted = Some(automaton);
        }
        Ok(None)
    }

    fn note(&mut self, Counterexample { mut position, loses, value, .. }: Counterexample) {
        let is_member = match self.sought {
            Sought::Losing(_) => loses,
            Sought::Values(_) => value.map(|value| position.push(value)).map(|()| true),
        };
        if let Some(is_member) = is_member {
            self.facts.add(position, is_member, true);
        }
    }
}
