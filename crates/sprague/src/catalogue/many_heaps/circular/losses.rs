//! The solved cases as conditions on all positions.

use itertools::Itertools;
use sprague_core::game::Answer;

use super::Circle;
use super::cases::Theory;
use crate::catalogue::losses::{Losses, cancel};
use crate::{AnyGame, Convention, Meter};

pub(super) fn losses(
    game: &AnyGame,
    count: usize,
    play: Convention,
    meter: &mut Meter,
) -> Answer<Losses> {
    let theory = game.rules::<Circle>().map(|circle| circle.theory(count));
    let Some(theory) = theory.transpose()?.flatten() else { return Ok(None) };
    let condition = match &theory.answer {
        Theory::Another { game, groups, .. } if groups.len() == 1 => {
            return Losses::of(game, count, play, meter);
        }
        _ if play == Convention::Misere => return Ok(None),
        Theory::Another { .. } => return Ok(None),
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
