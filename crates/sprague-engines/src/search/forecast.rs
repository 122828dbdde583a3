//! Tells a search that is plainly too large, from one line of play.
//!
//! If the moves could be made in any order, `k` of them would lead to the product of the numbers of
//! options along the way, divided by `k!`. Options that split are left out, since their parts
//! recur. Pruning leaves far less, so the forecast only decides whether the search gets a limit.

use itertools::Itertools;
use sprague_core::{Convention, Meter, Result};

use super::Space;
use super::space::Expansion;
use super::transpositions::Key;

/// The steps for one level of the game from which a search is vast.
const VAST_STEPS: f64 = 1e15;
/// And from which it is hopeless, unless one move can split the position into large parts.
/// The parts of a narrow board recur so often that its forecast says little.
const HOPELESS_STEPS: f64 = 1e18;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Forecast {
    Modest,
    Vast,
    Hopeless,
}

pub(super) fn is_vast<S: Space<W>, const W: usize>(
    space: &S,
    root: &S::Node,
    convention: Convention,
    meter: &mut Meter,
) -> Result<bool> {
    Ok(forecast(space, root, convention, meter)? >= Forecast::Vast)
}

pub(super) fn forecast<S: Space<W>, const W: usize>(
    space: &S,
    root: &S::Node,
    convention: Convention,
    meter: &mut Meter,
) -> Result<Forecast> {
    let splits = convention == Convention::Normal;
    let mut expansion = Expansion::default();
    expansion.add(space, std::slice::from_ref(root), 0, splits);
    let mut next = expansion.parts.iter().cloned().max_by_key(|part| space.difficulty(part));
    let (mut positions, mut depth, mut found) = (1.0, 0, Forecast::Modest);
    let mut is_narrow = false;
    while let Some(at) = next {
        expansion.clear();
        let before = meter.spent();
        match splits {
            true => space.expand(&at, meter, &mut expansion)?,
            false => space.options(&at, meter, |nodes, heap| {
                expansion.add(space, nodes, heap, false);
            })?,
        }
        let steps = positions * (meter.spent() - before) as f64;
        let counts = expansion.options[..expansion.count].iter().counts();
        let parts = 0..expansion.count;
        if depth == 0 {
            let is_large = |&part: &usize| {
                space.difficulty(&expansion.parts[part]) >= space.difficulty(&at) / 16
            };
            is_narrow =
                !parts.clone().filter(is_large).map(|at| expansion.options[at]).all_unique();
        }
        if steps > VAST_STEPS {
            found = Forecast::Vast;
            if is_narrow || steps > HOPELESS_STEPS {
                return Ok(if is_narrow { found } else { Forecast::Hopeless });
            }
        }
        let whole = parts.filter(|&part| counts[&expansion.options[part]] == 1);
        let hash = |&part: &usize| Key::new(expansion.keys[part]).hash;
        let options = whole.unique_by(hash).collect_vec();
        depth += 1;
        positions *= options.len() as f64 / depth as f64;
        // An arbitrary option, but the same on every run.
        let is_growing = options.len() > depth;
        let chosen = options.into_iter().filter(|_| is_growing).min_by_key(hash);
        next = chosen.map(|part| expansion.parts[part].clone());
    }
    Ok(found)
}
