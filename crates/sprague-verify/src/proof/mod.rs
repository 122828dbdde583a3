//! Certificates that an automaton gives the losing positions of a game, or its values, at every size.
//!
//! The checker derives the moves from the rule text. If every move lowers the rank, and at every
//! position the automaton says what follows from what it says of the options, then it is right by
//! induction. The checker shares only the reading of rules with the prover.

mod arithmetic;
mod automaton;
mod claim;
mod counts;
mod digits;
mod expressions;
mod folds;
mod induction;
mod lists;
mod logic;
mod roots;
mod sets;
#[cfg(test)]
mod tests;
mod written;

use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sprague_core::{Budget, Error, Meter, Result};
use sprague_rules::language::flatten::flatten;
use sprague_rules::language::load;

use crate::Verification;
use automaton::Automaton;
pub use digits::System;
use induction::{Game, VALUE, coordinate, position};
use logic::{Form, Logic, Reasoner};

pub(super) const FORMAT: &str = "sprague-proof";
pub(super) const VERSION: u32 = 1;

const MAX_TRACKS: usize = 64;

/// What is proved, and the proof.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Certificate {
    /// The text of the rules, and the settings that replace its `param` lines.
    pub rules: String,
    pub parameters: Vec<(String, String)>,
    /// The length of every list of heaps.
    pub heaps: usize,
    /// If the claim is about several heaps of a game on one heap, their names. In normal play the
    /// automaton gives the values of one.
    pub sum: Vec<String>,
    pub misere: bool,
    /// A statement that follows, and further names in it for the first coordinates.
    pub claim: Option<String>,
    pub names: Vec<String>,
    pub system: System,
    /// The tracks are this many coordinates, those that a game lacks being 0; then the index of the
    /// game, if `has_games`; then the value, if `has_values`.
    pub coordinates: usize,
    pub has_games: bool,
    pub has_values: bool,
    /// Lists of weights for the coordinates and the game. Their sums are compared in order.
    pub ranking: Vec<Vec<i64>>,
    /// Whether each state accepts, and where it leads. The first is the start. A number below the
    /// count of states is a state, and the later numbers are the tests.
    pub states: Vec<(bool, usize)>,
    /// A track, and where each of its digits leads: to a state, or to a test of a later track.
    pub tests: Vec<(usize, Vec<usize>)>,
}

pub(super) fn check(text: &str, name: &Path, budget: &Budget) -> Result<Verification> {
    let certificate: Certificate = super::parse(text, name, budget)?;
    Ok(Verification::new(certificate.statement(), certificate.flaw(budget)?.map(str::to_owned)))
}

impl Certificate {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let fields = serde_json::to_string(self)?;
        writeln!(out, r#"{{"format":"{FORMAT}","version":{VERSION},{}"#, &fields[1..])
    }

    fn statement(&self) -> String {
        let play = if self.misere { "misère" } else { "normal" };
        let solved = if self.has_values { "values" } else { "losing positions" };
        let what = match &self.claim {
            Some(claim) if self.names.is_empty() => format!("{claim} at every position"),
            Some(claim) => format!("{claim} at every position ({})", self.names.join(", ")),
            None => format!("an automaton of {} states gives the {solved}", self.states.len()),
        };
        let settings =
            self.parameters.iter().map(|(name, value)| format!(", with {name} = {value}"));
        let heaps = self.rules.contains("heaps").then(|| format!(", on {} heaps", self.heaps));
        let sum = (!self.sum.is_empty()).then(|| format!(", on the heaps {}", self.sum.join(", ")));
        let rules = self.rules.trim().lines().map(|line| format!("\n    {line}"));
        format!(
            "in {play} play, {what}{}, of{}",
            settings.chain(heaps).chain(sum).format(""),
            rules.format("")
        )
    }

    fn tracks(&self) -> usize {
        self.coordinates + usize::from(self.has_games) + usize::from(self.has_values)
    }

    fn is_well_formed(&self) -> bool {
        let leads_on = |least: usize, target: usize| match target.checked_sub(self.states.len()) {
            None => true,
            Some(test) => {
                self.tests.get(test).is_some_and(|it| (least..self.tracks()).contains(&it.0))
            }
        };
        let is_test = |(track, targets): &(usize, Vec<usize>)| {
            *track < self.tracks()
                && targets.len() == self.system.radix()
                && targets.iter().all(|&target| leads_on(track + 1, target))
        };
        (1..MAX_TRACKS).contains(&self.coordinates)
            && self.heaps.max(self.sum.len()) < MAX_TRACKS
            && (self.sum.is_empty() || self.misere || self.has_values)
            && self.system.is_sound()
            && !self.states.is_empty()
            && self.states.iter().all(|&(_, target)| leads_on(0, target))
            && self.tests.iter().all(is_test)
            && self
                .ranking
                .iter()
                .all(|it| it.len() == self.coordinates + usize::from(self.has_games))
    }

    fn automaton(&self, logic: &mut Logic) -> Result<Automaton> {
        let tracks = (0..self.coordinates + usize::from(self.has_games)).map(coordinate);
        let tracks = tracks.chain(self.has_values.then_some(VALUE)).collect();
        let step = |&at: &usize, track: usize, digit: usize, _: &mut Meter| {
            let at = if track == 0 { self.states[at].1 } else { at };
            let test = at.checked_sub(self.states.len()).map(|test| &self.tests[test]);
            Ok(test.filter(|test| test.0 == track).map_or(at, |test| test.1[digit]))
        };
        let accepts = |&state: &usize| self.states[state].0;
        let read =
            Automaton::explore((tracks, self.system.radix()), 0, step, accepts, &mut logic.meter)?;
        logic.validated(read)
    }

    /// The automaton on the coordinates of one game, and the value.
    fn of_game(
        &self,
        whole: &Automaton,
        game: usize,
        width: usize,
        logic: &mut Logic,
    ) -> Result<Automaton> {
        let others = std::iter::repeat_n(Form::default(), self.coordinates - width);
        let numbers = position(width).into_iter().chain(others);
        let numbers = numbers.chain(self.has_games.then(|| Form::number(game)));
        let numbers = numbers.chain(self.has_values.then(|| Form::of(VALUE))).collect_vec();
        let factors = logic.applied(whole, &numbers)?;
        logic.exists(1, &factors)
    }

    fn ranks(&self, game: usize, numbers: &[Form]) -> impl Iterator<Item = Form> {
        self.ranking.iter().map(move |weights| {
            let of_game =
                Form::number(game).times(weights.get(self.coordinates).copied().unwrap_or(0));
            numbers
                .iter()
                .zip(weights)
                .fold(of_game, |sum, (number, &weight)| &sum + &number.times(weight))
        })
    }

    /// Why the certificate proves nothing, if it does not.
    pub fn flaw(&self, budget: &Budget) -> Result<Option<&'static str>> {
        if !self.is_well_formed() {
            return Ok(Some("its automaton or its ranking is not well formed"));
        }
        let _scope = budget.enter();
        let no_games =
            |name: &str| Err(Error::input(format!("the rules of a proof cannot call {name}")));
        let rules = load("the rules", &self.rules, &self.parameters, &no_games)?;
        let is_whole = self.sum.is_empty() || !self.misere;
        let rules = if is_whole { Some(rules) } else { rules.side_by_side(&self.sum) };
        let flat = rules.as_ref().and_then(|rules| flatten(&claim::with_start(rules), self.heaps));
        budget.check()?;
        let Some((rules, flat)) = rules.zip(flat) else {
            return Ok(Some("its rules are not on a fixed count of numbers"));
        };
        let mut logic = Logic::new(self.system.clone(), Meter::new(budget));
        let whole = self.automaton(&mut logic)?;
        if !whole.ignores_leading_zeros() {
            return Ok(Some("its automaton does not ignore leading zeros"));
        }

        let mut game = Game { logic: &mut logic, rules: &flat };
        let mut solutions = vec![game.logic.truth(false); flat.games.len()];
        let (mut reached, mut moves) = (vec![0], Vec::new());
        while let Some(&index) = reached.get(moves.len()) {
            let own = game.own_position(index);
            if own.len() > self.coordinates {
                return Ok(Some("its automaton has too few tracks"));
            }
            solutions[index] = self.of_game(&whole, index, own.len(), game.logic)?;
            if self.has_values && flat.games[index].rules.iter().any(|rule| rule.terms.is_none()) {
                return Ok(Some("a move that wins at once leaves no value"));
            }
            let legal = game.legal(index, &own)?;
            let found = game.assuming(&legal, |game| game.moves(index, &own))?;
            let parts = found.iter().flat_map(|it| &it.value);
            reached = reached.into_iter().chain(parts.map(|part| part.game)).unique().collect();
            moves.push((legal, found));
        }
        for (&index, (legal, moves)) in reached.iter().zip(&moves) {
            let own = game.own_position(index);
            for axis in (0..own.len()).filter(|&axis| self.ranking.iter().any(|it| it[axis] < 0)) {
                if !game.is_bounded(legal, axis)? {
                    return Ok(Some("its rank can fall for ever"));
                }
            }
            for (it, part) in
                moves.iter().flat_map(|it| it.value.iter().map(move |part| (it, part)))
            {
                let ranks = self.ranks(index, &own).zip(self.ranks(part.game, &part.numbers));
                if !game.lowers(legal, &it.when, &ranks.map(Into::into).collect_vec())? {
                    return Ok(Some("a move does not lower the rank"));
                }
            }
            let derived = match self.has_values {
                true => game.mex(moves, &solutions, self.misere)?,
                false => game.loses(moves, &solutions, self.misere)?,
            };
            let Some(derived) = derived else {
                return Ok(Some("a sum needs values of normal play, and it has none"));
            };
            let differs =
                derived.combine(&solutions[index], |a, b| a != b, &mut game.logic.meter)?;
            let differs = game.logic.and(legal, &differs)?;
            if game.logic.is_possible(&differs)? {
                return Ok(Some("at some position its automaton does not follow from the options"));
            }
        }
        let Some(text) = &self.claim else { return Ok(None) };
        let claim = (text.as_str(), &self.names[..]);
        let holds = match self.sum.is_empty() || self.misere {
            true => {
                claim::holds(claim, (&rules, self.heaps), &mut game, (&solutions[0], self.misere))?
            }
            false => claim::holds_of_sum(claim, (&rules, &self.sum), &mut game, &solutions)?,
        };
        Ok((!holds).then_some("its automaton is right, but the claim does not follow from it"))
    }
}
