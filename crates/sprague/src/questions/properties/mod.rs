//! The properties that the literature asks of a game, each with its range or a counterexample.
//!
//! A theorem answers for all positions where there is one; otherwise a box is checked.

mod heap_box;
mod heights;
mod m_rule;
mod report;
mod reverse_mex;
mod saturation;
#[cfg(test)]
mod tests;

use sprague_core::game::Oracle;

use super::Heading;
use super::heading::keep_limit;
use crate::catalogue::many_heaps::saturation::Base;
use crate::catalogue::take_and_break::subtraction_amounts;
use crate::compounds::pass::Barred;
use crate::compounds::traits::Trait;
use crate::planner::Planner;
use crate::{AnyGame, Convention, Error, Methods, Natural, Options, Remedy, Result, Setting, Sum};
use heap_box::HeapBox;
pub use report::{Properties, Property};

/// Where [`properties`] looks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PropertyScope {
    /// The largest heap or coordinate. The default keeps the work short.
    pub to: Option<u64>,
    /// The number of heaps, where the game allows any.
    pub heaps: Option<usize>,
    /// The radices of the base in which saturation is tested. The default is the game's own, or 2.
    pub base: Option<Vec<Natural>>,
}

/// Finds the properties that apply to a game: saturated, least weight, SG-decreasing, one-move,
/// Jenkyns-Mayberry, reverse-mex and the M-rule.
///
/// ```
/// let game = sprague::game("moore-nim:k=2")?;
/// let report = sprague::properties(&game, &Default::default(), &Default::default())?;
/// let formula = report.properties.iter().find(|property| property.name == "jm");
/// assert_eq!(formula.and_then(|property| property.holds), Some(true));
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn properties(game: &AnyGame, scope: &PropertyScope, options: &Options) -> Result<Properties> {
    // What the literature asks of a compound, it asks of its hypergraph.
    let played = game.on_nim_heaps().unwrap_or(game);
    let base = scope.base.clone().map(Base::new).transpose()?;
    let region = HeapBox::new(played, scope)?;
    let has_m_rule = m_rule_heaps(played) == Some(region.heaps);
    let mut study = Study::new(options, has_m_rule)?;
    if options.convention == Convention::Normal {
        study.add("sg-decreasing", |study| study.trait_on_region(Trait::SgDecreasing, &region))?;
        study.add("one-move", |study| study.trait_on_region(Trait::OneMove, &region))?;
        study.add("jm", |study| study.jenkyns_mayberry(&region))?;
        study.add("saturated", |study| study.saturation(&region.for_saturation(scope), base))?;
        if let Some(amounts) = subtraction_amounts(played) {
            study.add("reverse-mex", |study| study.reverse_mex(&amounts, scope.to))?;
            study.add("pass-redundant", |study| {
                study.pass_identities(&amounts, Barred::Empty, scope.to)
            })?;
        }
        if let Some((amounts, is_empty)) = played.theory().and_then(|it| it.subtraction_with_pass())
        {
            let barred = if is_empty { Barred::Empty } else { Barred::End };
            study
                .add("pass-redundant", |study| study.pass_identities(&amounts, barred, scope.to))?;
        }
    }
    if has_m_rule {
        study.add("m-rule", |study| study.m_rule_on_region(&region))?;
    }
    Ok(study.finish(Heading::of_game(game, options)))
}

/// Finds the height of a position, and the properties of all that can be reached from it.
///
/// ```
/// let position = sprague::expression("exact-nim:k=2(3, 4, 5)")?;
/// let height = &sprague::position_properties(&position, &Default::default())?.properties[0];
/// assert_eq!((height.name, height.value.clone()), ("height", Some(6u8.into())));
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn position_properties(position: &Sum, options: &Options) -> Result<Properties> {
    let slow = match position.parts() {
        [part] => Some(part).filter(|part| {
            part.numbers().is_some_and(|heaps| m_rule_heaps(part.game()) == Some(heaps.len()))
        }),
        _ => None,
    };
    let mut study = Study::new(options, slow.is_some())?;
    if options.convention == Convention::Normal {
        study.add("height", |study| study.height(position))?;
        study.add("sg-decreasing", |study| study.trait_from(Trait::SgDecreasing, position))?;
        study.add("one-move", |study| study.trait_from(Trait::OneMove, position))?;
    }
    if let Some(part) = slow {
        study.add("m-rule", |study| study.m_rule_at(part))?;
    }
    Ok(study.finish(Heading::of_position(position, options.convention, &options.budget)?))
}

fn m_rule_heaps(game: &AnyGame) -> Option<usize> {
    game.theory()?.m_rule_heaps()
}

/// The properties found so far, and the planner that they share.
struct Study {
    planner: Planner,
    found: Vec<Property>,
    stopped: Option<Error>,
}

impl Study {
    fn new(options: &Options, has_misere_property: bool) -> Result<Self> {
        if options.convention == Convention::Misere && !has_misere_property {
            return Err(Error::input("these properties are about the values of normal play")
                .with_help((Remedy::from("leave out ") + Setting::Misere).or(Remedy::from(
                    "ask ",
                )
                    + Setting::Question("genus")
                    + ", which describes misère play")));
        }
        Ok(Self { planner: Planner::new(options), found: Vec::new(), stopped: None })
    }

    fn allows_theorems(&self) -> bool {
        self.planner.options().methods == Methods::Best
    }

    /// Adds what `find` finds. A limit costs only those properties.
    fn add(
        &mut self,
        name: &str,
        find: impl FnOnce(&mut Self) -> Result<Vec<Property>>,
    ) -> Result<()> {
        let (found, stopped) = keep_limit(find(self))?;
        self.found.extend(found.into_iter().flatten());
        self.stopped = self.stopped.take().or(stopped.map(|limit| limit.context(name)));
        Ok(())
    }

    fn finish(self, heading: Heading) -> Properties {
        Properties { heading, properties: self.found, stopped: self.stopped }
    }
}
