//! Rules whose options lie along lines that run to the edge of the board, as in Wythoff's game.

use super::affine::{Affine, Constraints};
use super::{lone_option, plain_game};
use crate::language::ir::{Program, Rule, Slot};

/// The options `p + offset - k * step` of a position `p`, for every `k >= 0` that leaves no
/// coordinate negative. No entry of `step` is negative; if all are zero, there is one option.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ray {
    pub offset: Vec<i64>,
    pub step: Vec<i64>,
}

/// The rays, if they make up all the moves.
pub fn rays(program: &Program) -> Option<Vec<Ray>> {
    let mut rays = plain_game(program)?.rules.iter().map(ray).collect::<Option<Vec<_>>>()?;
    rays.sort();
    rays.dedup();
    Some(rays)
}

fn ray(rule: &Rule) -> Option<Ray> {
    let option = lone_option(rule)?.iter().map(Affine::of).collect::<Option<Vec<_>>>()?;
    let Constraints { loops, bounds, unequal, others } = Constraints::of(&rule.clauses)?;
    let (nearest, step) = match loops[..] {
        _ if !unequal.is_empty() || !others.is_empty() => return None,
        [] if bounds.is_empty() => (option.clone(), vec![0; option.len()]),
        [variable] => along(variable, &option, &bounds)?,
        _ => return None,
    };
    let offset = nearest.iter().enumerate();
    let offset = offset.map(|(axis, form)| form.plus(-1, &Affine::variable(axis))?.as_constant());
    Some(Ray { offset: offset.collect::<Option<_>>()?, step })
}

/// The nearest option of a loop and the step to the next, if only the edge ends the loop.
fn along(variable: Slot, option: &[Affine], bounds: &[Affine]) -> Option<(Vec<Affine>, Vec<i64>)> {
    // +1 if the options recede as the variable grows.
    let outwards = -option.iter().map(|form| form.coefficient(variable)).sum::<i64>().signum();
    let rate = |form: &Affine| outwards * form.coefficient(variable);
    let step: Vec<i64> = option.iter().map(|form| -rate(form)).collect();
    let (near, far): (Vec<_>, Vec<_>) = bounds.iter().partition(|bound| rate(bound) > 0);
    let [near] = near[..] else { return None };
    let is_implied = |bound: &&Affine| {
        option.iter().filter(|coordinate| rate(coordinate) < 0).any(|coordinate| {
            let excess =
                bound.times(-rate(coordinate)).and_then(|b| b.plus(rate(bound), coordinate));
            excess.is_some_and(|excess| excess.is_never_negative())
        })
    };
    if rate(near) != 1 || step.iter().any(|&step| step < 0) || !far.iter().all(is_implied) {
        return None;
    }
    let nearest = option.iter().map(|form| form.eliminating(variable, near));
    Some((nearest.collect::<Option<_>>()?, step))
}
