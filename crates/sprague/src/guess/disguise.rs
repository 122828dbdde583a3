//! A catalogue game in disguise: the same values, up to a shift of the coordinates. The catalogue
//! game's values are computed from its rules, like any others.

use itertools::Itertools;

use super::search::{Formula, Sample};
use crate::catalogue::Entry;
use crate::questions::ranges::{Bounds, Table, table};
use crate::registry::entries;
use crate::{AnyGame, Convention, Game, Limit, Options, Shape};

/// The largest shift, for one, two and three coordinates. More coordinates are not shifted.
const SHIFTS: [i64; 3] = [8, 2, 1];

/// The first catalogue game with the values of the sample, unless that is the game itself.
pub fn search(game: &AnyGame, sample: &Sample, options: &Options) -> Option<Formula> {
    let most = SHIFTS.get(sample.axes() - 1).copied().unwrap_or(0);
    let mut bounds = Bounds::up_to((sample.high + most) as u64);
    (bounds.from, bounds.heaps) = (((sample.low - most).max(0) as u64).into(), Some(sample.axes()));
    let matches =
        entries().filter(|_| options.convention == Convention::Normal).filter_map(|entry| {
            let known = understood(entry, sample.axes())?;
            let options =
                Options { budget: options.budget.capped(Limit::EXTRA), ..options.clone() };
            let values = table(&known, &bounds, &options).ok()?;
            let shifts = (0..sample.axes()).map(|_| -most..=most).multi_cartesian_product();
            let formulas = shifts.filter_map(|shifts| shifted(entry, &values, &shifts, sample));
            Some((known.name() == game.name(), formulas.min_by_key(Formula::size)?))
        });
    let (is_itself, formula) = matches.min_by_key(|(_, formula)| formula.size())?;
    (!is_itself).then_some(formula)
}

/// An entry's game, if it has so many coordinates and knowing its name is a step towards a formula.
fn understood(entry: &'static Entry, axes: usize) -> Option<AnyGame> {
    // In a claim, `grundy` is never Grundy's game.
    let game = entry.game(&[]).ok().filter(|_| entry.name != "grundy")?;
    let fits = match game.shape() {
        Shape::Heap => axes == 1,
        Shape::Coordinates(count) => count == axes,
        shape => shape == Shape::AnyLength && axes > 1,
    };
    (fits && (!entry.proved.is_empty() || game.code().is_some())).then_some(game)
}

fn shifted(entry: &Entry, values: &Table, shifts: &[i64], sample: &Sample) -> Option<Formula> {
    let arguments = sample.names.iter().zip(shifts).map(|(name, &shift)| name.with("+", shift));
    let value = |point: &[i64]| {
        let at = point.iter().zip(shifts).map(|(number, shift)| u64::try_from(number + shift).ok());
        values.entry(&at.collect::<Option<Vec<_>>>()?).value()?.nimber()?.to_u64()
    };
    let formula = Formula::call(&entry.name.replace('-', "_"), arguments);
    sample
        .amend(formula, |place| value(&sample.points[place]).map_or(i64::MIN, |value| value as i64))
}
