//! Catalogue games in a claim, as in `grundy == kayles(n + 1)`. Each gives its normal-play value.

use itertools::Itertools;
use sprague_core::game::Oracle;
use sprague_core::value::Trail;
use sprague_rules::language::{Datum, Probes, Type};

use crate::planner::Planner;
use crate::registry::entries;
use crate::{AnyGame, Error, Game, Result};

/// The games that a claim names, which are the probes after [`Probes::ALL`].
pub(crate) struct NamedGames(Vec<(String, AnyGame)>);

impl NamedGames {
    pub fn in_text(claim: &str) -> Self {
        let words = claim.split(|c: char| !c.is_alphanumeric() && c != '_').collect_vec();
        let named = entries().map(|entry| (entry.name.replace('-', "_"), entry));
        let named = named.filter(|(name, _)| words.contains(&name.as_str()));
        Self(named.filter_map(|(name, entry)| Some((name, entry.game(&[]).ok()?))).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(own, _)| own == name)
    }

    pub fn probes(&self) -> Vec<(&str, Type)> {
        let games = self.0.iter().map(|(name, _)| (name.as_str(), Type::Number));
        Probes::ALL.into_iter().chain(games).collect()
    }

    pub fn value(
        &self,
        probe: usize,
        arguments: &[Datum],
        planner: &mut Planner,
        trail: &mut Trail,
    ) -> Result<Datum> {
        let (name, game) = &self.0[probe - Probes::ALL.len()];
        let numbers = arguments.iter().map(Datum::naturals).collect::<Option<Vec<_>>>();
        let numbers = numbers.ok_or_else(|| {
            Error::input(format!("a position of {name} has no negative number"))
                .with_help("guard the claim, as in `n >= 1 implies grundy == kayles(n - 1)`")
        })?;
        let value = trail.take(planner.value(&[game.position(&numbers.concat())?])?);
        Ok(Probes::answer(Probes::GRUNDY, &value))
    }
}
