//! Staircase Nim, which is Nim on the odd steps: coins that arrive on one can be sent on.

use itertools::Itertools;
use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::value::Known;
use sprague_core::value::bits::span;

use crate::catalogue::Entry;
use crate::catalogue::heap_lists::moves::Heaps;
use crate::catalogue::losses::{Losses, cancel};
use crate::catalogue::stated::Stated;
use crate::{AnyGame, Flow, Game, Moves, Natural, Shape, Value};

const METHOD: &str = "Nim on the odd steps";

pub(super) const STAIRCASE_NIM: Entry = Entry {
    name: "staircase-nim",
    aliases: &["staircase"],
    title: "Staircase Nim",
    rules: "move any number of coins from one step to the step below, or off the stairs from \
            step 1, which is listed first",
    proved: &["The value is the nim-sum of the coins on the odd steps."],
    citation: "Sprague, Über zwei Abarten von Nim, 1937",
    examples: &["staircase-nim(3, 1, 5, 2)"],
    build: |_| Ok(AnyGame::new(Staircase).with_theorem(|| OddSteps)),
    losses: |_, count, play, _| {
        Losses::when(cancel((0..count).step_by(2))).in_normal_play(play, METHOD)
    },
    ..Entry::BLANK
};

/// The value of a staircase, or of anything that plays like one.
pub(super) fn odd_steps(steps: &[Natural]) -> Natural {
    steps.iter().step_by(2).fold(Natural::ZERO, |sum, coins| sum ^ coins)
}

/// Every move to the value `target`: the place of a step, and the coins that leave it.
pub(super) fn descents(steps: &[Natural], target: &Natural) -> Vec<(usize, Natural)> {
    let change = odd_steps(steps) ^ target;
    let descent = |place: usize| {
        let (held, wanted) = (&steps[place], &steps[place] ^ &change);
        if wanted < *held { (place, held - wanted) } else { (place + 1, wanted - held) }
    };
    let is_legal = |(place, coins): &(usize, Natural)| {
        !coins.is_zero() && steps.get(*place).is_some_and(|held| coins <= held)
    };
    (0..steps.len()).step_by(2).map(descent).filter(is_legal).collect()
}

fn after(steps: &[Natural], place: usize, coins: &Natural) -> Heaps {
    let mut to = steps.to_vec();
    to[place] -= coins;
    if place > 0 {
        to[place - 1] += coins;
    }
    to
}

fn offer(steps: &[Natural], place: usize, coins: &Natural, moves: &mut Moves<'_, Heaps>) -> Flow {
    moves.to(after(steps, place, coins), || format!("move {coins} down from step {}", place + 1))
}

struct Staircase;

impl Game for Staircase {
    type Position = Heaps;

    fn moves(&self, from: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
        for (place, held) in from.iter().enumerate() {
            span(Natural::ONE, held.clone())
                .try_for_each(|coins| offer(from, place, &coins, moves))?;
        }
        Ok(())
    }

    fn allows(&self, from: &Heaps, to: &[Heaps]) -> Option<bool> {
        let [to] = to else { return Some(false) };
        let lowered = from.iter().zip(to).find_position(|(before, after)| before > after);
        Some(lowered.is_some_and(|(place, (old, new))| after(from, place, &(old - new)) == *to))
    }

    fn rule_text(&self, count: usize) -> Option<String> {
        let mut rules = Stated::on(count);
        for place in 0..count {
            let held = rules.heaps[place].clone();
            let below = place.checked_sub(1).map(|at| (at, format!("{} + t", rules.heaps[at])));
            let sizes = below.into_iter().chain([(place, format!("{held} - t"))]);
            rules.change(sizes, format!("for t in 1..{held}"))?;
        }
        rules.text()
    }

    fn shape(&self) -> Shape {
        Shape::AnyLength
    }
}

struct OddSteps;

impl Solver<Staircase> for OddSteps {
    fn value(&mut self, _: &Staircase, at: &Heaps, _: &mut dyn Oracle) -> Answer<Value> {
        Ok(Some(Known::proved(odd_steps(at).into(), METHOD)))
    }

    fn moves_to(
        &mut self,
        _: &Staircase,
        at: &Heaps,
        goal: &Goal,
        _: &mut dyn Oracle,
        moves: &mut Moves<'_, Heaps>,
    ) -> Answer<Coverage> {
        let Goal::Value(target) = goal else { return Ok(None) };
        let mut wanted = descents(at, target.size()).into_iter();
        Known::proved(Coverage::All, METHOD)
            .listing(wanted.try_for_each(|(place, coins)| offer(at, place, &coins, moves)))
    }
}
