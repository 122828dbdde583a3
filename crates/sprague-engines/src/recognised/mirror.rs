//! The mirror strategies that the form of rules shows, where they have no ground form.

use sprague_core::game::{Answer, Coverage, Move, Oracle, Solver, visit_moves};
use sprague_core::value::Known;
use sprague_core::{Budget, Game, Meter, Moves, Result, Stop, Value};
use sprague_rules::language::mirror::{Mirror, Mirrors};
use sprague_rules::language::{Position, RuleGame};

use super::main_state;
use crate::search::{MIRROR_METHOD, OPENING_METHOD};

/// The most steps of one look for a mirror, and of all that find none.
const MAX_STEPS: u64 = 200_000_000;

pub(super) struct Mirroring {
    mirrors: Mirrors,
    wasted: u64,
}

impl Mirroring {
    pub fn new(mirrors: &Mirrors) -> Self {
        Self { mirrors: mirrors.clone(), wasted: 0 }
    }

    fn find(&mut self, rules: &RuleGame, at: &Position, budget: &Budget) -> Result<Option<Mirror>> {
        let Some(state) = main_state(at).filter(|_| self.wasted < MAX_STEPS) else {
            return Ok(None);
        };
        let mut meter = Meter::new(budget);
        let find = |meter: &mut Meter| self.mirrors.find(rules.program(), &state.values[0], meter);
        let found = meter.attempt(MAX_STEPS, find)?.flatten();
        self.wasted += if found.is_none() { meter.spent() } else { 0 };
        Ok(found)
    }
}

impl Solver<RuleGame> for Mirroring {
    fn value(&mut self, rules: &RuleGame, at: &Position, oracle: &mut dyn Oracle) -> Answer<Value> {
        let budget = oracle.budget();
        // A finished game needs no strategy.
        let is_won = self.find(rules, at, budget)?.is_some()
            && !visit_moves(budget, |all| rules.moves(at, all), |_| Err(Stop::Enough))?;
        Ok(is_won.then(|| Known::proved(Value::ZERO, MIRROR_METHOD)))
    }

    fn mirror_move(
        &mut self,
        rules: &RuleGame,
        at: &Position,
        before: Option<&Position>,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Position>,
    ) -> Answer<Coverage> {
        let (budget, mut method) = (oracle.budget(), None);
        let mirror = self.find(rules, before.unwrap_or(at), budget)?;
        if mirror.is_some() != before.is_some() {
            return Ok(None);
        }
        let offer_if_mirrored = |option: Move<'_, Position>| {
            let ([to], true) = (option.to, self.wasted < MAX_STEPS) else {
                return Err(Stop::Enough);
            };
            method = match (&mirror, main_state(to)) {
                (Some(mirror), Some(to)) => mirror.keeps(&to.values[0]).then_some(MIRROR_METHOD),
                _ => self.find(rules, to, budget)?.map(|_| OPENING_METHOD),
            };
            method.map_or(Ok(()), |_| moves.to(to.clone(), option.label).and(Err(Stop::Enough)))
        };
        // A fault in the rules is for the search to meet, or to avoid.
        let listed = visit_moves(budget, |all| rules.moves(at, all), offer_if_mirrored);
        listed.map(drop).or_else(|_| budget.check())?;
        Ok(method.map(|method| Known::proved(Coverage::Some, method)))
    }
}
