//! The stair theorem. A heap whose own subtraction game has the values `h A(x div h) + x mod h`
//! stands on the step `A(x div h)`. The steps add as nimbers, and the remainders add mod `h`.

use dashu_base::{DivRem, Gcd};
use itertools::Itertools;
use sprague_core::code::Code;
use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::value::{Known, Period, Trail};
use sprague_rules::take_and_break::TakeAndBreak;

use super::{Amounts, Nimhoff};
use crate::catalogue::heap_lists::moves::{Heaps, offer, ordinal};
use crate::catalogue::losses::{Losses, balance};
use crate::catalogue::take_and_break::stars;
use crate::{AnyGame, Basis, Convention, Error, Game, Moves, Natural, Part, Result, Value};

const METHOD: &str = "the stair theorem for Nimhoff";
/// The most heaps on which the shape of a stair is checked.
const LONGEST_CHECK: u64 = 1 << 20;
/// The most steps, up to the end of their first period, that are written into a condition.
const LONGEST_STATED: u64 = 1 << 10;

/// A game that gives the steps of a stair.
struct Stair {
    game: AnyGame,
    /// Whether it is played on the whole heap, or else on its quotient by `h`.
    is_whole: bool,
}

fn nimber(part: Part, oracle: &mut dyn Oracle, trail: &mut Trail) -> Result<Natural> {
    let value = trail.take(oracle.value(&[part])?);
    Ok(value.nimber().expect("a subtraction game has nimbers").size().clone())
}

fn places(amounts: &[Natural]) -> Option<Vec<u64>> {
    amounts
        .iter()
        .map(|amount| amount.try_into().ok().filter(|&place| place <= Code::MAX_PLACE))
        .collect()
}

impl Stair {
    /// The stair of a set, or a clause that says why it has none.
    fn of(
        set: &Amounts,
        h: &Natural,
        oracle: &mut dyn Oracle,
        trail: &mut Trail,
    ) -> Result<Result<Self, String>> {
        let (code, is_whole) = match set {
            Amounts::AllBut(none) if none.is_empty() => {
                return Ok(Ok(Self { game: stars(), is_whole: false }));
            }
            Amounts::NonMultiples { times, .. } => {
                (places(times).map(|t| Code::subtraction(&t)), false)
            }
            Amounts::Only(amounts) => (places(amounts).map(|s| Code::subtraction(&s)), true),
            Amounts::AllBut(amounts) => (places(amounts).map(|s| Code::all_but(&s)), true),
        };
        let Some(game) = code.map(TakeAndBreak::game) else {
            return Ok(Err(format!("has an amount over the limit of {}", Code::MAX_PLACE)));
        };
        let flaw = if is_whole { flaw(&game, h, oracle, trail)? } else { None };
        Ok(flaw.map_or(Ok(Self { game, is_whole }), Err))
    }

    fn part(&self, heap: &Natural, h: &Natural) -> Result<Part> {
        self.game.position(&[if self.is_whole { heap.clone() } else { heap / h }])
    }

    fn step(
        &self,
        heap: &Natural,
        h: &Natural,
        oracle: &mut dyn Oracle,
        trail: &mut Trail,
    ) -> Result<Natural> {
        let value = nimber(self.part(heap, h)?, oracle, trail)?;
        Ok(if self.is_whole { value / h } else { value })
    }

    /// The step of the heaps with the quotient `q`, in the rule language, if its period is short.
    fn stated(
        &self,
        h: &Natural,
        oracle: &mut dyn Oracle,
        trail: &mut Trail,
    ) -> Result<Option<String>> {
        let Some(period) = oracle.period(&self.game)? else { return Ok(None) };
        let Period { start, length, .. } = trail.take(period);
        let width = if self.is_whole { h.try_into().unwrap_or(u64::MAX) } else { 1 };
        let (start, length) = (start.div_ceil(width), length / length.gcd(width));
        if start + length > LONGEST_STATED {
            return Ok(None);
        }
        let steps =
            (0..=start + length).map(|quotient| self.step(&(h * quotient), h, oracle, trail));
        let steps: Vec<_> = steps.try_collect()?;
        let (early, later) = steps[..steps.len() - 1].split_at(start as usize);
        let rise = &steps[steps.len() - 1] - &later[0];
        let (later, laps) = (later.iter().format(", "), format!("(q - {start})"));
        let later = format!("[{later}][{laps} % {length}] + {rise} * ({laps} // {length})");
        Ok(Some(match early {
            [] => later,
            _ => format!("[{}][q] if q < {start} else {later}", early.iter().format(", ")),
        }))
    }

    /// Smaller heaps within reach that stand on `step` and have this remainder.
    fn moves(
        &self,
        (heap, h): (&Natural, &Natural),
        (step, remainder): (Natural, Natural),
        oracle: &mut dyn Oracle,
        trail: &mut Trail,
    ) -> Result<Vec<Natural>> {
        let target = if self.is_whole { step * h + &remainder } else { step };
        let most = oracle.options().max_moves.saturating_add(1);
        let found = oracle.moves_to(&self.part(heap, h)?, &Goal::Value(target.into()), most)?;
        let left = |option: &[Part]| option.iter().filter_map(Part::heap).sum::<Natural>();
        let sizes = trail.take(found).steps.into_iter().map(|found| left(&found.to));
        Ok(sizes.map(|size| if self.is_whole { size } else { size * h + &remainder }).collect())
    }
}

/// Why the values of `game` are not proved to be a stair, if they are not. Heaps that are a common
/// multiple of `h` and the period apart have the same shape, if their values differ by a multiple
/// of `h`; so two such stretches are enough to check.
fn flaw(
    game: &AnyGame,
    h: &Natural,
    oracle: &mut dyn Oracle,
    trail: &mut Trail,
) -> Result<Option<String>> {
    let Some(period) = oracle.period(game)? else {
        return Ok(Some("has no proved period".to_owned()));
    };
    let Period { start, length, .. } = trail.take(period);
    let end = h / h.gcd(&Natural::from(length)) * length * 2u8 + start + h;
    let mut foot = Natural::ZERO;
    for heap in 0..u64::try_from(&end).unwrap_or(u64::MAX).min(LONGEST_CHECK) {
        let value = nimber(game.at_numbers(&[heap])?, oracle, trail)?;
        let ((step, rise), offset) = (value.div_rem(h), Natural::from(heap) % h);
        if rise != offset || !offset.is_zero() && step != foot {
            return Ok(Some(format!("does not give a stair of width {h}, as heap {heap} shows")));
        }
        foot = step;
    }
    Ok((end > LONGEST_CHECK.into()).then(|| "has too long a period to check its stair".to_owned()))
}

pub(super) fn losses(
    game: &AnyGame,
    count: usize,
    play: Convention,
    oracle: &mut dyn Oracle,
) -> Answer<Losses> {
    let game = game.rules::<Nimhoff>().filter(|_| play == Convention::Normal);
    let Some(game @ Nimhoff { h, sets }) = game else { return Ok(None) };
    let (mut definitions, mut trail) = (String::new(), Trail::default());
    for (number, set) in sets.iter().enumerate() {
        let step = match set {
            Amounts::AllBut(none) if none.is_empty() => Some("q".to_owned()),
            _ => match Stair::of(set, h, oracle, &mut trail)? {
                Ok(stair) => stair.stated(h, oracle, &mut trail)?,
                Err(_) => None,
            },
        };
        let Some(step) = step else { return Ok(None) };
        definitions += &format!("def step{number}(q) = {step}\n");
    }
    let steps = (0..count).map(|at| format!("step{}(h[{at}] // {h})", game.set_number(at)));
    let lost = format!("sum(h) % {h} == 0 and {}", balance(steps));
    let basis = match trail.conclude(()).basis {
        // The tables that were computed only check the premise of the theorem.
        Basis::Computed => Basis::Proved,
        basis => basis,
    };
    Ok(Some(Known::new(Losses { definitions, ..Losses::when(lost) }, basis, METHOD)))
}

/// The stair of each set, or the first set's fault; with what the checks rested on.
#[derive(Default)]
pub(super) struct Stairs(Option<(Result<Vec<Stair>, String>, Trail)>);

/// A position whose heaps all stand on stairs.
struct Standing<'a> {
    stairs: &'a [Stair],
    steps: Vec<Natural>,
    trail: Trail,
}

impl Standing<'_> {
    fn nim_sum(&self) -> Natural {
        self.steps.iter().fold(Natural::ZERO, |sum, step| sum ^ step)
    }
}

impl Stairs {
    fn standing(
        &mut self,
        game: &Nimhoff,
        at: &Heaps,
        oracle: &mut dyn Oracle,
    ) -> Result<Option<Standing<'_>>> {
        let (stairs, trail) = match &mut self.0 {
            Some(checked) => checked,
            unchecked => {
                let mut stairs = Vec::new();
                let mut trail = Trail::default();
                trail.take(Known::proved((), METHOD));
                for (place, set) in game.sets.iter().enumerate() {
                    let stair = Stair::of(set, &game.h, oracle, &mut trail)?;
                    stairs.push(stair.map_err(|flaw| format!("the {} set {flaw}", ordinal(place))));
                }
                unchecked.insert((stairs.into_iter().collect(), trail))
            }
        };
        let stairs = match stairs {
            Ok(stairs) => stairs,
            Err(flaw) if at.iter().any(|heap| u32::try_from(heap).is_err()) => {
                return Err(Error::too_large(format!(
                    "the heaps are too large to search, and {flaw}"
                )));
            }
            Err(_) => return Ok(None),
        };
        let mut steps = Vec::new();
        let mut trail = trail.clone();
        for (place, heap) in at.iter().enumerate() {
            steps.push(stairs[game.set_number(place)].step(heap, &game.h, oracle, &mut trail)?);
        }
        Ok(Some(Standing { stairs, steps, trail }))
    }
}

/// The heaps after `amount` is taken out of their remainders, which leaves every step as it is.
fn out_of_remainders(heaps: &[Natural], h: &Natural, mut amount: Natural) -> Heaps {
    let lower = |heap: &Natural| {
        let share = (heap % h).min(amount.clone());
        amount -= &share;
        heap - share
    };
    heaps.iter().map(lower).collect()
}

impl Solver<Nimhoff> for Stairs {
    fn value(&mut self, game: &Nimhoff, at: &Heaps, oracle: &mut dyn Oracle) -> Answer<Value> {
        let remainder = at.iter().sum::<Natural>() % &game.h;
        Ok(self.standing(game, at, oracle)?.map(|standing| {
            standing.trail.conclude((standing.nim_sum() * &game.h + remainder).into())
        }))
    }

    fn moves_to(
        &mut self,
        game: &Nimhoff,
        at: &Heaps,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Heaps>,
    ) -> Answer<Coverage> {
        let Goal::Value(target) = goal else { return Ok(None) };
        let Some(mut standing) = self.standing(game, at, oracle)? else { return Ok(None) };
        let h = &game.h;
        let mut options = Vec::new();
        let ((wanted_sum, wanted), present) =
            (target.size().div_rem(h), at.iter().sum::<Natural>() % h);
        let change = standing.nim_sum() ^ wanted_sum;
        if change.is_zero() && wanted == present {
            return Ok(Some(standing.trail.conclude(Coverage::All)));
        }
        if change.is_zero() && wanted < present {
            options.push(out_of_remainders(at, h, &present - &wanted));
        }
        for (place, heap) in at.iter().enumerate() {
            let goal = (&standing.steps[place] ^ &change, (heap + &wanted + h - &present) % h);
            let stair = &standing.stairs[game.set_number(place)];
            for size in stair.moves((heap, h), goal, oracle, &mut standing.trail)? {
                options.push([&at[..place], &[size], &at[place + 1..]].concat());
            }
        }
        let listed = options.iter().try_for_each(|to| offer(at, to, moves));
        standing.trail.conclude(Coverage::Some).listing(listed)
    }
}
