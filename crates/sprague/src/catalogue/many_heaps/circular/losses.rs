//! The solved cases as conditions on all positions.

use itertools::Itertools;
use sprague_core::game::{Answer, Oracle};

use super::cases::Theory;
use super::{Circle, set_of};
use crate::catalogue::losses::{Losses, balance, cancel};
use crate::{AnyGame, Convention};

pub(super) fn losses(
    game: &AnyGame,
    count: usize,
    play: Convention,
    oracle: &mut dyn Oracle,
) -> Answer<Losses> {
    let Some(circle) = game.rules::<Circle>() else { return Ok(None) };
    let Some(theory) = circle.theory(count)? else { return Ok(None) };
    let condition = match &theory.answer {
        Theory::Another { game, groups, .. } if groups.len() == 1 => {
            return Losses::of(game, count, play, oracle);
        }
        _ if play == Convention::Misere => return Ok(None),
        // Only a smaller circle that is one run has a linear value: its total.
        Theory::Another { groups, .. } => {
            let facets = circle.facets(count).unwrap_or_default();
            let is_run = |group: &Vec<usize>| facets.contains(&set_of(group.iter().copied()));
            let total = |group: &Vec<usize>| group.iter().map(|at| format!("h[{at}]")).join(" + ");
            (!facets.is_empty() && groups.iter().all(is_run))
                .then(|| balance(groups.iter().map(total)))
        }
        Theory::Systems { systems, orders } => {
            let ways = systems.iter().cartesian_product(orders);
            ways.map(|(system, order)| system.condition(order)).tree_reduce(either)
        }
        Theory::TwoNims => {
            Some([0, 1].map(|first| cancel((first..count).step_by(2))).join(" and "))
        }
        &Theory::Facing { apart } => {
            let facing = |empty: usize| {
                let [a, b] = [empty + apart, empty + count - apart].map(|side| side % count);
                let far = (0..count).filter(|place| ![empty, a, b].contains(place));
                let levels = far.map(|place| format!(" and h[{place}] == h[{a}] + h[{b}]"));
                format!("h[{empty}] == 0{}", levels.format(""))
            };
            (0..count).map(facing).tree_reduce(either)
        }
    };
    Ok(condition.map(|condition| theory.map(|_| Losses::when(condition))))
}

fn either(a: String, b: String) -> String {
    format!("({a}) or ({b})")
}
