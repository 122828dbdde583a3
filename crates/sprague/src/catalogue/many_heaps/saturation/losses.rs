//! The losing positions of saturations, by their digits.

use itertools::Itertools;
use sprague_core::game::{Answer, Oracle};
use sprague_core::value::Known;
use sprague_prove::Automaton;

use super::{Saturation, Unsaturated, moore, nim, welter};
use crate::catalogue::losses::{DISTINCT, Losses, Lost, proof_meter};
use crate::{AnyGame, Convention, Error, Meter, Natural, Result};

pub(super) fn losses(
    game: &AnyGame,
    count: usize,
    play: Convention,
    oracle: &mut dyn Oracle,
) -> Answer<Losses> {
    let Some(game) = game.rules::<Saturation>() else { return Ok(None) };
    let radices = game.base.radices().iter().map(u8::try_from).try_collect();
    let radices: Vec<u8> = radices.map_err(|_| {
        Error::too_large(format!("the digits of base {} are too many for an automaton", game.base))
    })?;
    let (shape, meter) = ((&radices[..], count), &mut proof_meter(oracle));
    let saturates = |family| game.weight >= nim::least_weight(family, &game.base, count);
    let lost = match (game.family, play) {
        (Unsaturated::MisereNim, Convention::Normal) if game.weight == 1 => {
            Known::proved(moore::losing(count, 1, Convention::Misere, meter)?, "Bouton's theorem")
        }
        (Unsaturated::Nim, Convention::Normal) if saturates(Unsaturated::Nim) => {
            Known::proved(with_sum(0, shape, meter)?, "the sum of the heaps with no carry")
        }
        (Unsaturated::MisereNim, Convention::Normal) | (Unsaturated::Nim, Convention::Misere)
            if saturates(Unsaturated::MisereNim) =>
        {
            let method = "Irie's formula for saturations of misère Nim";
            Known::proved(with_sum(1, shape, meter)?, method)
        }
        (Unsaturated::Welter, Convention::Normal) => {
            // The formula has one basis at all positions of so many coins.
            let known = welter::value(game, &(0..count).map(Natural::from).collect_vec());
            let Some(Known { basis, method, .. }) = known else { return Ok(None) };
            Known::new(by_welter(shape, meter)?, basis, method)
        }
        _ => return Ok(None),
    };
    let allowed = match game.family {
        Unsaturated::Nim => "true",
        Unsaturated::MisereNim => "sum(h) > 0",
        Unsaturated::Welter => DISTINCT,
    };
    Ok(Some(lost.map(|lost| Losses::new(Lost::Among(lost)).only(allowed))))
}

fn residue(column: &[u8], base: u8) -> usize {
    column.iter().map(|&digit| usize::from(digit)).sum::<usize>() % usize::from(base)
}

/// The heaps whose sum with no carry is this digit.
fn with_sum(digit: usize, shape: (&[u8], usize), meter: &mut Meter) -> Result<Automaton> {
    let step =
        |&wanted: &usize, column: &[u8], base| (residue(column, base) == wanted).then_some(0);
    Automaton::from_low_digits(shape, digit, step, |&wanted| wanted == 0, meter)
}

/// A state gives, for each coin, the first that agrees with it in all the digits so far.
fn by_welter(shape @ (_, count): (&[u8], usize), meter: &mut Meter) -> Result<Automaton> {
    let step = |first: &Vec<usize>, column: &[u8], base| {
        let pairs = first.iter().array_combinations().filter(|[a, b]| a == b).count();
        let agree = |a: usize, b: usize| first[a] == first[b] && column[a] == column[b];
        let refined = |coin| (0..coin).find(|&other| agree(other, coin)).unwrap_or(coin);
        (residue(column, base) == pairs % usize::from(base))
            .then(|| (0..count).map(refined).collect())
    };
    Automaton::from_low_digits(shape, vec![0; count], step, |it| it.iter().all_unique(), meter)
}
