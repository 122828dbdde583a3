//! Additive subtraction games, in which `a`, `b` or `a + b` counters are taken. The losing heaps
//! have a closed form, and every other value lies on a shift of them, in the sink game too.
//! `docs/internals/proofs-heaps.md` has the proofs.

use dashu_base::Gcd;
use sprague_core::game::{Answer, Oracle, Solver};
use sprague_core::value::{Known, LongPeriod};

use crate::catalogue::bisect::least;
use crate::catalogue::heap_lists::formulas::{minus, pairs};
use crate::catalogue::losses::Losses;
use crate::{AnyGame, Budget, Convention, Error, Meter, Natural, Part, Result, Value};

const METHOD: &str = "the closed form for additive subtraction games";

/// What becomes of a move that would take more than the heap.
#[derive(Clone, Copy)]
pub(super) enum End {
    /// It is barred.
    Wall,
    /// It empties the heap.
    Sink,
}

/// The subtraction game of these ascending amounts, with the theorem if they are additive.
pub(super) fn with_additive_theorem(game: AnyGame, amounts: &[Natural], end: End) -> AnyGame {
    match Additive::of(amounts, end) {
        Some(theorem) => game.with_theorem(move || theorem.clone()),
        None => game,
    }
}

/// The losing sums of heaps, if the amounts are additive.
pub(super) fn losses(
    amounts: &[Natural],
    end: End,
    count: usize,
    play: Convention,
) -> Answer<Losses> {
    let Some(game) = Additive::of(amounts, end) else { return Ok(None) };
    let census =
        Box::new(move |bound: &Natural, meter: &mut Meter| game.census(bound, meter.budget()));
    Losses::by_values(count, census).in_normal_play(play, METHOD)
}

#[derive(Clone)]
struct Additive {
    a: Natural,
    b: Natural,
    /// How many losing heaps lie between two gaps of `b`.
    run: Natural,
    end: End,
}

impl Additive {
    fn of(amounts: &[Natural], end: End) -> Option<Self> {
        let [a, b, sum] = amounts else { return None };
        let run = b / (a * 2u8) * a + (b % (a * 2u8)).min(a.clone());
        (a + b == *sum).then(|| Self { a: a.clone(), b: b.clone(), run, end })
    }

    /// The losing heap of the wall game that has `k` others below it.
    fn loser(&self, k: &Natural) -> Natural {
        k + k / &self.a * &self.a + k / &self.run * &self.b
    }

    /// How many heaps below this one lose the wall game.
    fn rank(&self, heap: &Natural, budget: &Budget) -> Result<Natural> {
        let guess = heap * &self.run / (&self.run * 2u8 + &self.b);
        let reaches = |k: &Natural| {
            budget.spend(30 * k.as_words().len() as u64).map(|()| self.loser(k) >= *heap)
        };
        least(Natural::ZERO..heap.clone(), guess, reaches)
    }

    /// The same with their sum.
    fn tally(&self, heap: &Natural, budget: &Budget) -> Result<[Natural; 2]> {
        let count = self.rank(heap, budget)?;
        let quotients = |by: &Natural| pairs(&(&count / by)) * by + &count / by * (&count % by);
        let total = pairs(&count) + quotients(&self.a) * &self.a + quotients(&self.run) * &self.b;
        Ok([count, total])
    }

    /// The heaps below a bound with each value. Up to 2, they are the losing heaps of the wall game,
    /// shifted.
    fn census(&self, bound: &Natural, budget: &Budget) -> Result<Vec<[Natural; 2]>> {
        let Self { a, b, .. } = self;
        let raised = |by: Natural| {
            let [count, total] =
                self.tally(&minus(bound, by.clone()).unwrap_or_default(), budget)?;
            Ok::<_, Error>([count.clone(), total + count * by])
        };
        let mut tallies = match self.end {
            End::Wall => {
                let ([all, total], [low, low_total]) =
                    (self.tally(&(bound + b), budget)?, self.tally(b, budget)?);
                let lowered = [&all - &low, total - low_total - (all - low) * b];
                vec![raised(Natural::ZERO)?, raised(a.clone())?, lowered]
            }
            End::Sink => {
                let [count, total] = raised(a + b + 1u8)?;
                let lost = [count + u8::from(!bound.is_zero()), total];
                vec![lost, raised(Natural::ONE)?, raised(a + 1u8)?]
            }
        };
        let sum = |at: usize| tallies.iter().map(|tally| &tally[at]).sum::<Natural>();
        tallies.push([bound - sum(0), pairs(bound) - sum(1)]);
        Ok(tallies)
    }

    /// Whether the heap, which is `None` if it would be negative, loses the wall game.
    fn loses(&self, heap: Option<Natural>, budget: &Budget) -> Result<bool> {
        let Some(heap) = heap else { return Ok(false) };
        Ok(self.loser(&self.rank(&heap, budget)?) == heap)
    }
}

impl Solver<AnyGame> for Additive {
    fn value(&mut self, _: &AnyGame, at: &Part, oracle: &mut dyn Oracle) -> Answer<Value> {
        let (Some(heap), Self { a, b, .. }) = (at.heap(), &*self) else { return Ok(None) };
        // The value is the place of the first of these that loses the wall game.
        let shifts = match self.end {
            _ if heap.is_zero() => [Some(heap), None, None],
            End::Wall => [Some(heap.clone()), minus(&heap, a.clone()), Some(heap + b)],
            End::Sink => [a + b, Natural::ZERO, a.clone()].map(|shift| minus(&heap, shift + 1u8)),
        };
        let mut value = 0u64;
        for shifted in shifts {
            if self.loses(shifted, oracle.budget())? {
                break;
            }
            value += 1;
        }
        Ok(Some(Known::proved(value.into(), METHOD)))
    }

    fn long_period(&self, _: &AnyGame) -> Option<Known<LongPeriod>> {
        let losers = &self.a / (&self.a).gcd(&self.run) * &self.run;
        Some(Known::proved(
            LongPeriod { start: Natural::ZERO, length: self.loser(&losers) },
            METHOD,
        ))
    }
}
