//! What a theorem says of all the losing positions at once, so that they can be counted.

use std::ops::RangeInclusive;

use itertools::Itertools;
use sprague_core::game::{Answer, Oracle};
use sprague_core::value::Known;
use sprague_prove::Automaton;

use super::Entry;
use crate::{AnyGame, Convention, Limit, Meter, Natural, Result};

/// The losing positions of so many numbers, where a theorem gives them.
pub(crate) type Theorem = fn(&AnyGame, usize, Convention, &mut dyn Oracle) -> Answer<Losses>;

/// Conditions are in the rule language, on the list `h` of a position's numbers.
pub(crate) struct Losses {
    pub lost: Lost,
    /// The condition that the numbers are a position.
    pub allowed: String,
    /// The condition that the theorem speaks of a position, unless it does of all.
    pub covered: Option<String>,
    /// The functions that the conditions call.
    pub definitions: String,
}

pub(crate) enum Lost {
    Where(String),
    Among(Automaton),
    Pairs(Pairs),
    /// For a set that may have no automaton.
    Counted(Counter),
    /// For sums of heaps whose values may have no automaton.
    Valued(Census),
    /// Why no proof is worth trying.
    Unknown(&'static str),
}

/// Gives how many positions of a box are lost, and the sum of their numbers.
pub(crate) type Counter =
    Box<dyn FnMut(&[RangeInclusive<Natural>], &mut Meter) -> Result<[Natural; 2]>>;

/// Gives for each value how many heaps below a bound have it, and their sum.
pub(crate) type Census = Box<dyn FnMut(&Natural, &mut Meter) -> Result<Vec<[Natural; 2]>>>;

/// Gives the term with an index, and the sum of those before it, up to a constant.
pub(crate) type Terms = Box<dyn Fn(&Natural) -> [Natural; 2]>;

/// Each two consecutive terms of a rising sequence, in both orders, and a few more positions.
pub(crate) struct Pairs {
    pub terms: Terms,
    pub others: Vec<[u8; 2]>,
}

pub(crate) const DISTINCT: &str = "all(h[i] != h[j] for i in indices(h) for j in 0..i - 1)";

impl Losses {
    /// Those of a game in the catalogue.
    pub fn of(
        game: &AnyGame,
        count: usize,
        play: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Self> {
        Entry::of(game).map_or(Ok(None), |entry| (entry.losses)(game, count, play, oracle))
    }

    pub fn new(lost: Lost) -> Self {
        Self { lost, allowed: "true".to_owned(), covered: None, definitions: String::new() }
    }

    pub fn when(condition: impl Into<String>) -> Self {
        Self::new(Lost::Where(condition.into()))
    }

    /// For one heap, from the count and the sum of the losing heaps below any bound.
    pub fn below(
        mut tally: impl FnMut(&Natural, &mut Meter) -> Result<[Natural; 2]> + 'static,
    ) -> Self {
        Self::new(Lost::Counted(Box::new(move |ranges, meter| {
            let [count, total] = tally(&(ranges[0].end() + 1u8), meter)?;
            let [earlier, their_total] = tally(ranges[0].start(), meter)?;
            Ok([count - earlier, total - their_total])
        })))
    }

    /// For so many heaps, from the tallies of the heaps of each value below any bound.
    pub fn by_values(count: usize, mut census: Census) -> Self {
        match count {
            1 => Self::below(move |bound, meter| Ok(census(bound, meter)?.swap_remove(0))),
            _ => Self::new(Lost::Valued(census)),
        }
    }

    pub fn covering(self, covered: String) -> Self {
        Self { covered: Some(covered), ..self }
    }

    pub fn only(self, allowed: &str) -> Self {
        Self { allowed: allowed.to_owned(), ..self }
    }

    /// The answer of a theorem that is about normal play alone.
    pub fn in_normal_play(self, play: Convention, method: &'static str) -> Answer<Self> {
        Ok((play == Convention::Normal).then(|| Known::proved(self, method)))
    }
}

/// The meter for building an automaton.
pub(crate) fn proof_meter(oracle: &dyn Oracle) -> Meter {
    Meter::new(&oracle.budget().limited(Limit::PROOF))
}

/// The condition that these values have the nim-sum 0.
pub(crate) fn balance(values: impl IntoIterator<Item = String>) -> String {
    format!("(0{}) == 0", values.into_iter().map(|value| format!(" xor ({value})")).format(""))
}

/// The condition that the heaps at these places have the nim-sum 0.
pub(crate) fn cancel(places: impl IntoIterator<Item = usize>) -> String {
    balance(places.into_iter().map(|place| format!("h[{place}]")))
}
