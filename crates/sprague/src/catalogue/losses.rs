//! What a theorem says of all the losing positions at once, so that they can be counted.

use std::ops::RangeInclusive;

use itertools::Itertools;
use sprague_core::game::Answer;
use sprague_core::value::Known;
use sprague_prove::Automaton;

use crate::registry::entries;
use crate::{AnyGame, Convention, Meter, Natural, Result};

/// The losing positions of so many numbers, where a theorem gives them.
pub(crate) type Theorem = fn(&AnyGame, usize, Convention, &mut Meter) -> Answer<Losses>;

/// Conditions are in the rule language, on the list `h` of a position's numbers.
pub(crate) struct Losses {
    pub lost: Lost,
    /// The condition that the numbers are a position.
    pub allowed: String,
    /// The functions that the conditions call.
    pub definitions: String,
}

pub(crate) enum Lost {
    Where(String),
    Among(Automaton),
    Pairs(Pairs),
    /// For a set that may have no automaton.
    Counted(Counter),
    /// Why no proof is worth trying.
    Unknown(&'static str),
}

/// Gives how many positions of a box are lost, and the sum of their numbers.
pub(crate) type Counter =
    Box<dyn FnMut(&[RangeInclusive<Natural>], &mut Meter) -> Result<[Natural; 2]>>;

/// Gives the term with an index, and the sum of those before it, up to a constant.
pub(crate) type Terms = Box<dyn Fn(&Natural) -> [Natural; 2]>;

/// Each two consecutive terms of a rising sequence, in both orders, and a few more positions.
pub(crate) struct Pairs {
    pub terms: Terms,
    pub others: Vec<[u8; 2]>,
}

pub(crate) const DISTINCT: &str = "all(h[i] != h[j] for i in indices(h) for j in 0..i - 1)";

impl Losses {
    pub fn of(game: &AnyGame, count: usize, play: Convention, meter: &mut Meter) -> Answer<Self> {
        let entry = entries().find(|entry| Some(entry.name) == game.catalogue_entry());
        entry.map_or(Ok(None), |entry| (entry.losses)(game, count, play, meter))
    }

    pub fn new(lost: Lost) -> Self {
        Self { lost, allowed: "true".to_owned(), definitions: String::new() }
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

    pub fn only(self, allowed: &str) -> Self {
        Self { allowed: allowed.to_owned(), ..self }
    }

    /// The answer of a theorem that is about normal play alone.
    pub fn in_normal_play(self, play: Convention, method: &'static str) -> Answer<Self> {
        Ok((play == Convention::Normal).then(|| Known::proved(self, method)))
    }
}

/// The condition that the heaps at these places have the nim-sum 0.
pub(crate) fn cancel(places: impl IntoIterator<Item = usize>) -> String {
    format!("(0{}) == 0", places.into_iter().map(|place| format!(" xor h[{place}]")).format(""))
}
