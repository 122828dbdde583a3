//! Levine's recurrences, for rules that are proved never to fall.
//!
//! Such a rule has the values of the regular rule `F(n) = min(f(m) + n - m for m <= n)`. Under `F`
//! a value of Maximum Nim recurs from heap `x` at the least `y` with `y - F(y) > x`, and the
//! recurrences of 0 are where the values of Minimum Nim go up. Both walks cross a stretch on which
//! `F` is constant in one jump.

use itertools::Itertools;
use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::text::shorten;
use sprague_core::value::Known;

use super::trend::Trend;
use super::{Bound, Restricted, STEPS_PER_EVALUATION, offer_range};
use crate::catalogue::bisect::least;
use crate::catalogue::heap_lists::formulas::pairs;
use crate::catalogue::losses::Losses;
use crate::{
    AnyGame, Budget, Convention, Error, Limit, Moves, Natural, Remedy, Result, Setting, Value,
};

const METHOD: &str = "Levine's recurrence for a regular rule";
/// The rule is evaluated up to this heap, and its form must vouch for it from there on.
const START: u32 = 256;
const LONGEST_STRIDE: u32 = 64;
/// Equal steps in a row that make it worth seeking the end of their stretch.
const STEPS_BEFORE_JUMP: u32 = 4;
/// The most losing heaps that are found one from another.
const MAX_LOSSES: usize = 1 << 16;
/// The most values of which sums are counted.
const MAX_VALUES: usize = 1 << 12;

/// The regular rule `F` of a rule that never falls.
pub(super) struct Regular {
    /// `F` up to [`START`].
    first: Vec<Natural>,
    /// From there on, only this many of the last heaps can give the minimum.
    stride: u32,
}

impl Regular {
    /// The regular rule, or a clause that says why the recurrences do not apply.
    pub fn of(game: &Restricted, budget: &Budget) -> Result<Result<Self, String>> {
        let mut first = vec![Natural::ZERO];
        let mut before = Natural::ZERO;
        for heap in 1..=START {
            let now = match game.f(&heap.into(), budget) {
                Err(error) if !error.is_limit() => return Ok(Err(error.message().to_owned())),
                now => now?,
            };
            if now < before {
                return Ok(Err(format!("f is not monotone, as it falls at {heap}")));
            }
            if game.bound == Bound::Least && now > &before + 1u8 {
                return Ok(Err(format!("f is not regular, as it rises by more than 1 at {heap}")));
            }
            first.push((&first[heap as usize - 1] + 1u8).min(now.clone()));
            before = now;
        }
        let trend = |stride| Trend::of(game.rule.expr(), START, stride);
        if trend(1).rise.low < 0.0 {
            return Ok(Err("the form of f does not show that it is monotone".to_owned()));
        }
        let is_steep = trend(1).rise.low >= 1.0 && trend(1).value.low >= 0.0;
        let (is_most, is_gentle) =
            (game.bound == Bound::Most, |stride| trend(stride).rise.high <= f64::from(stride));
        let longest = if is_most { LONGEST_STRIDE } else { 1 };
        let stride = (1..=longest).find(|&stride| is_most && is_steep || is_gentle(stride));
        let unproved =
            || "the form of f does not show that it keeps to a slope of at most 1".to_owned();
        Ok(stride.map(|stride| Self { first, stride }).ok_or_else(unproved))
    }
}

/// One question about one heap.
struct Walker<'a> {
    game: &'a Restricted,
    regular: &'a Regular,
    budget: Budget,
}

impl Walker<'_> {
    fn level(&self, heap: &Natural) -> Result<Natural> {
        let Regular { first, stride } = self.regular;
        if let Some(level) = usize::try_from(heap).ok().and_then(|heap| first.get(heap)) {
            return Ok(level.clone());
        }
        let steps = STEPS_PER_EVALUATION * u64::from(*stride) * heap.as_words().len() as u64;
        let unfinished = |error: Error| error.context("Levine's recurrence was not finished");
        self.budget.spend(steps).map_err(unfinished)?;
        let mut level = &first[START as usize] + heap - START;
        for back in 0..*stride {
            level = level.min(self.game.f(&(heap - back), &self.budget)? + back);
        }
        Ok(level)
    }

    fn count_step(&self, steps: &mut u64, heap: &Natural, level: &Natural) -> Result<()> {
        *steps += 1;
        if *steps == 10_000
            && !self.budget.is_lifted()
            && heap / (level + 1u8) > Natural::from(1u32 << 28)
        {
            let message = format!(
                "f grows so slowly that Levine's recurrence needs over {} steps",
                shorten(heap / (level + 1u8))
            );
            return Err(Error::too_large(message)
                .with_help(Remedy::from("try all the same with ") + Setting::Timeout));
        }
        Ok(())
    }

    /// The least heap, up to `heap`, at which `F` has reached `level`.
    fn first_at(&self, level: &Natural, heap: &Natural) -> Result<Natural> {
        least(Natural::ZERO..heap.clone(), level.clone(), |x| Ok(self.level(x)? >= *level))
    }

    /// The value of a heap, given those of the heaps from 0 up to some point.
    fn value(&self, mut heap: Natural, known: &[u32]) -> Result<Natural> {
        let is_most = self.game.bound == Bound::Most;
        let mut moves = Natural::ZERO;
        let mut steps = 0;
        let mut repeats = 0;
        let mut last = None;
        loop {
            if let Some(&value) = usize::try_from(&heap).ok().and_then(|heap| known.get(heap)) {
                return Ok(if is_most { value.into() } else { moves + value });
            }
            let level = self.level(&heap)?;
            if level == heap || is_most && level > self.level(&(&heap - 1u8))? {
                return Ok(if is_most { level } else { moves });
            }
            self.count_step(&mut steps, &heap, &level)?;
            repeats = if last.as_ref() == Some(&level) { repeats + 1 } else { 0 };
            let mut count = Natural::ONE;
            if repeats == STEPS_BEFORE_JUMP {
                count = count.max((&heap - self.first_at(&level, &heap)?) / (&level + 1u8));
            }
            heap -= &count * (&level + 1u8);
            (moves, last) = (moves + count, Some(level));
        }
    }

    /// Follows a value's recurrences from `at`, at most `most` times and staying below `end`.
    fn recur(&self, mut at: Natural, mut most: Natural, end: &Natural) -> Result<Natural> {
        let mut gaps = [Natural::ONE, Natural::ONE];
        let mut steps = 0;
        let mut repeats = 0;
        while !most.is_zero() {
            let guess = &at + gaps[1].sqr() / &gaps[0];
            let next = least(&at + 1u8..end.clone(), guess, |y| Ok(y - self.level(y)? > at))?;
            if next == *end {
                break;
            }
            let gap = &next - &at;
            self.count_step(&mut steps, end, &self.level(end)?)?;
            repeats = if gap == gaps[1] { repeats + 1 } else { 0 };
            (at, most) = (next, most - 1u8);
            if repeats == STEPS_BEFORE_JUMP {
                let beyond =
                    least(at.clone()..end.clone(), &at << 1, |y| Ok(self.level(y)? >= gap))?;
                let count = ((beyond - &at - 1u8) / &gap).min(most.clone());
                (at, most) = (at + &count * &gap, most - count);
            }
            gaps = [gaps[1].clone(), gap];
        }
        Ok(at)
    }

    /// The options of value `target`, which is not the heap's own, and whether those are all.
    fn options(
        &self,
        heap: &Natural,
        own: &Natural,
        target: &Natural,
    ) -> Result<(std::ops::Range<Natural>, Coverage)> {
        let level = self.level(heap)?;
        Ok(match self.game.bound {
            Bound::Most if target != own && *target <= level => {
                let left = self.recur(self.first_at(target, heap)?, heap.clone(), heap)?;
                let is_regular = level == self.game.f(heap, &self.budget)?;
                (left.clone()..left + 1u8, if is_regular { Coverage::All } else { Coverage::Some })
            }
            Bound::Least if target < own => {
                let first = self.recur(Natural::ZERO, target.clone(), heap)?;
                let end = self.recur(first.clone(), Natural::ONE, &(heap + 1u8))?;
                (first..end.min(heap - level), Coverage::All)
            }
            _ => (Natural::ZERO..Natural::ZERO, Coverage::All),
        })
    }
}

/// The heaps 0 and then each least `n` with `n - F(n)` above the one before. They are the losing
/// heaps of Maximum Nim, and in Minimum Nim the first with each value.
struct Chain {
    game: AnyGame,
    regular: Regular,
    /// Each link so far, with the sum up to it.
    links: Vec<[Natural; 2]>,
    /// A heap below which there is no other link.
    end: Natural,
}

impl Chain {
    /// The links below a bound, if there are no more than `most`.
    fn below(
        &mut self,
        bound: &Natural,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<&[[Natural; 2]]>> {
        let Self { game, regular, links, end } = self;
        let game = game.rules::<Restricted>().expect("it has a regular rule");
        let walker = Walker { game, regular, budget: budget.clone() };
        if bound / (walker.level(bound)? + 1u8) > most.into() {
            return Ok(None);
        }
        while *end < *bound && links.len() <= most {
            let ([before, _], [last, total]) =
                (&links[links.len().max(2) - 2], &links[links.len() - 1]);
            let has_passed = |heap: &Natural| Ok(heap - walker.level(heap)? > *last);
            let guess = last.sqr() / (before + 1u8);
            *end = least(last + 1u8..bound.clone(), guess, has_passed)?;
            if *end < *bound {
                links.push([end.clone(), total + &*end]);
            }
        }
        Ok((*end >= *bound).then(|| &links[..links.partition_point(|[heap, _]| heap < bound)]))
    }
}

pub(super) fn losses(
    game: &AnyGame,
    count: usize,
    play: Convention,
    oracle: &mut dyn Oracle,
) -> Answer<Losses> {
    let rules = game.rules::<Restricted>().filter(|_| play == Convention::Normal);
    let Some(rules) = rules.filter(|it| count == 1 || it.bound == Bound::Least) else {
        return Ok(None);
    };
    let Ok(regular) = Regular::of(rules, oracle.budget())? else { return Ok(None) };
    let (links, end) = (vec![[Natural::ZERO; 2]], Natural::ONE);
    let mut chain = Chain { game: game.clone(), regular, links, end };
    let too_many = |what: &str, most: usize| {
        Error::too_large(format!(
            "each {what} follows from the one before, and there are over {most}"
        ))
    };
    let losses = match (rules.bound == Bound::Most, count) {
        (true, _) => Losses::below(move |bound, meter| {
            let links = chain.below(bound, MAX_LOSSES, meter.budget())?;
            let links = links.ok_or_else(|| too_many("losing heap", MAX_LOSSES))?;
            Ok([links.len().into(), links.last().map_or(Natural::ZERO, |[_, total]| total.clone())])
        }),
        // One heap of Minimum Nim is lost until it has a move, however many values follow.
        (_, 1) => Losses::below(move |bound, meter| {
            let game = chain.game.rules::<Restricted>().expect("it has a regular rule");
            let walker = Walker { game, regular: &chain.regular, budget: meter.budget().clone() };
            let has_move = |heap: &Natural| Ok(walker.level(heap)? < *heap);
            let count = least(Natural::ZERO..bound.clone(), Natural::ZERO, has_move)?;
            Ok([count.clone(), pairs(&count)])
        }),
        _ => Losses::by_values(
            count,
            Box::new(move |bound, meter| {
                let links = chain.below(bound, MAX_VALUES, meter.budget())?;
                let firsts =
                    links.ok_or_else(|| too_many("value", MAX_VALUES))?.iter().map(|it| &it[0]);
                let runs = firsts.chain([bound]).tuple_windows();
                Ok(runs.map(|(first, end)| [end - first, pairs(end) - pairs(first)]).collect())
            }),
        ),
    };
    losses.in_normal_play(play, METHOD)
}

#[derive(Default)]
pub(super) struct Fractal {
    regular: Option<Option<Regular>>,
    /// The values of heaps that were asked for in order, which end later walks early.
    known: Vec<u32>,
}

impl Fractal {
    fn walker<'a>(
        regular: &'a mut Option<Option<Regular>>,
        game: &'a Restricted,
        budget: &Budget,
    ) -> Result<Option<Walker<'a>>> {
        let regular = match regular {
            Some(regular) => regular,
            None => regular.insert(Regular::of(game, budget)?.ok()),
        };
        let budget = budget.limited(Limit::SEARCH);
        Ok(regular.as_ref().map(|regular| Walker { game, regular, budget }))
    }
}

impl Solver<Restricted> for Fractal {
    fn value(&mut self, game: &Restricted, at: &Natural, oracle: &mut dyn Oracle) -> Answer<Value> {
        let Some(walker) = Self::walker(&mut self.regular, game, oracle.budget())? else {
            return Ok(None);
        };
        let value = walker.value(at.clone(), &self.known)?;
        if *at == self.known.len().into()
            && (self.known.len() as u64) < oracle.budget().memory() / 32
        {
            self.known.extend(u32::try_from(&value));
        }
        Ok(Some(Known::proved(value.into(), METHOD)))
    }

    fn moves_to(
        &mut self,
        game: &Restricted,
        at: &Natural,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Natural>,
    ) -> Answer<Coverage> {
        let walker = Self::walker(&mut self.regular, game, oracle.budget())?;
        let (Goal::Value(target), Some(walker)) = (goal, walker) else { return Ok(None) };
        let own = walker.value(at.clone(), &self.known)?;
        let (left, coverage) = walker.options(at, &own, target.size())?;
        Known::proved(coverage, METHOD).listing(offer_range(at, left, moves))
    }
}
