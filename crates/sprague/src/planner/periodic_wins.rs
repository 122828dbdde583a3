//! The winning moves in a heap of any size whose misère values have a period.

use sprague_core::value::Period;
use sprague_engines::misere::{Element, Family, code_of};
use sprague_rules::take_and_break::offer_heaps;

use super::misere_sums::SumQuotient;
use crate::{Flow, Moves, Natural, Part, Result, Stop};

pub(super) struct PeriodicWins<'a> {
    pub sums: &'a SumQuotient,
    pub part: &'a Part,
    pub periodic: (Family, Period),
    pub heap: &'a Natural,
}

impl PeriodicWins<'_> {
    pub fn offer(&self, rest: Element, moves: &mut Moves<'_, Part>) -> Flow {
        let places = code_of(self.part.game()).expect("only codes have periods").places();
        for (amount, digit) in places.take_while(|&(amount, _)| Natural::from(amount) <= *self.heap)
        {
            for count in (0..u8::BITS).filter(|&count| digit.leaves(count)) {
                self.split((self.heap - amount, count), rest, &mut Vec::new(), moves)?;
            }
        }
        Ok(())
    }

    /// Offers the winning ways to complete `left`, in ascending order, with `count` heaps that hold
    /// `total` counters. True if there is one.
    ///
    /// Past the preperiod, a whole period can be moved to the largest heap with no change of value.
    /// So when a whole period of sizes has failed, all larger ones fail too.
    fn split(
        &self,
        (total, count): (Natural, u32),
        value: Element,
        left: &mut Vec<Natural>,
        moves: &mut Moves<'_, Part>,
    ) -> Result<bool, Stop> {
        moves.tick()?;
        if count == 0 {
            let wins = total.is_zero() && self.sums.monoid().is_losing(value);
            if wins {
                offer_heaps(self.part.game(), self.heap, left.clone(), moves)?;
            }
            return Ok(wins);
        }
        let (Period { start, length, .. }, largest) = (self.periodic.1, &total / count);
        let mut size = left.last().cloned().unwrap_or(Natural::ONE);
        if count == 1 {
            size = size.max(total.clone());
        }
        let (mut any, mut failures) = (false, 0);
        while size <= largest && failures < length {
            let value = self.sums.times(value, self.sums.periodic_value(self.periodic, &size));
            left.push(size.clone());
            let wins = self.split((&total - &size, count - 1), value, left, moves)?;
            left.pop();
            failures = if wins || size < start.into() { 0 } else { failures + 1 };
            any |= wins;
            size += 1u8;
        }
        Ok(any)
    }
}
