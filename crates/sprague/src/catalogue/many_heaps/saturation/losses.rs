//! The losing positions of saturations in a constant base, by their digits.

use itertools::Itertools;
use sprague_core::game::Answer;
use sprague_core::value::Known;
use sprague_prove::Automaton;

use super::{Saturation, Unsaturated, moore, nim};
use crate::catalogue::losses::{DISTINCT, Losses, Lost};
use crate::{AnyGame, Convention, Meter, Result};

pub(super) fn losses(
    game: &AnyGame,
    count: usize,
    play: Convention,
    meter: &mut Meter,
) -> Answer<Losses> {
    let Some(game) = game.rules::<Saturation>() else { return Ok(None) };
    let [radix] = game.base.radices() else { return Ok(None) };
    let Ok(base) = u8::try_from(radix) else { return Ok(None) };
    let saturates = |family| game.weight >= nim::least_weight(family, &game.base, count);
    let (lost, method) = match (game.family, play) {
        (Unsaturated::MisereNim, Convention::Normal) if game.weight == 1 => {
            (moore::losing(count, 1, Convention::Misere, meter)?, "Bouton's theorem")
        }
        (Unsaturated::Nim, Convention::Normal) if saturates(Unsaturated::Nim) => {
            (with_sum(0, (base, count), meter)?, "the sum of the heaps with no carry")
        }
        (Unsaturated::MisereNim, Convention::Normal) | (Unsaturated::Nim, Convention::Misere)
            if saturates(Unsaturated::MisereNim) =>
        {
            (with_sum(1, (base, count), meter)?, "Irie's formula for saturations of misère Nim")
        }
        (Unsaturated::Welter, Convention::Normal) if base == 2 || game.weight >= count => {
            (welter((base, count), meter)?, "Welter's function")
        }
        _ => return Ok(None),
    };
    let allowed = match game.family {
        Unsaturated::Nim => "true",
        Unsaturated::MisereNim => "sum(h) > 0",
        Unsaturated::Welter => DISTINCT,
    };
    Ok(Some(Known::proved(Losses::new(Lost::Among(lost)).only(allowed), method)))
}

fn residue(column: &[u8], base: u8) -> usize {
    column.iter().map(|&digit| usize::from(digit)).sum::<usize>() % usize::from(base)
}

/// The heaps whose sum with no carry is this digit.
fn with_sum(digit: usize, shape @ (base, _): (u8, usize), meter: &mut Meter) -> Result<Automaton> {
    let step = |&wanted: &usize, column: &[u8]| (residue(column, base) == wanted).then_some(0);
    Automaton::from_low_digits(shape, digit, step, |&wanted| wanted == 0, meter)
}

/// A state gives, for each coin, the first that agrees with it in all the digits so far.
fn welter(shape @ (base, count): (u8, usize), meter: &mut Meter) -> Result<Automaton> {
    let step = |first: &Vec<usize>, column: &[u8]| {
        let pairs = first.iter().array_combinations().filter(|[a, b]| a == b).count();
        let agree = |a: usize, b: usize| first[a] == first[b] && column[a] == column[b];
        let refined = |coin| (0..coin).find(|&other| agree(other, coin)).unwrap_or(coin);
        (residue(column, base) == pairs % usize::from(base))
            .then(|| (0..count).map(refined).collect())
    };
    Automaton::from_low_digits(shape, vec![0; count], step, |it| it.iter().all_unique(), meter)
}
