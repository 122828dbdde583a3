//! The losing boards with so many heads. No automaton knows the nim-product, so in a product of
//! games the heads are tallied by their values, of which the Ruler game has few.

use std::ops::RangeInclusive;

use dashu_base::BitTest;
use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::game::{Answer, Oracle};
use sprague_core::value::bits::span;
use sprague_core::value::field::product_of;

use super::board::single;
use super::row::Row;
use super::{Coins, proved};
use crate::catalogue::losses::{Losses, Lost};
use crate::{AnyGame, Convention, Error, Limit, Meter, Natural, Result};

/// The most places along an axis on which each has a value of its own.
const MAX_PLACES: u32 = 1 << 20;
const STEPS_PER_PRODUCT: usize = 4000;
const STEPS_PER_MATCH: usize = 30;

/// For each value, how many heads have it and the sum of their coordinates.
type Tallies = HashMap<Natural, [Natural; 2]>;

pub(super) fn losses(
    game: &AnyGame,
    count: usize,
    play: Convention,
    _: &mut dyn Oracle,
) -> Answer<Losses> {
    let coins = game.rules::<Coins>().filter(|_| play == Convention::Normal);
    let Some(coins @ Coins { axes }) = coins else { return Ok(None) };
    let losses = match (&axes[..], count / axes.len()) {
        ([Row::TurningTurtles], _) => Losses::when("nim_sum(h) == 0"),
        ([Row::MockTurtles], _) => {
            Losses::when("len(h) % 2 == 0 and nim_sum([x - 1 for x in h]) == 0")
        }
        ([Row::Ruler], _) => Losses::when("nim_sum([x xor (x - 1) for x in h]) == 0"),
        // No factor is 0, and the nimbers are a field.
        (_, 1) => Losses::when("false"),
        (_, 2 | 3) => {
            let axes = axes.clone();
            Losses::new(Lost::Counted(Box::new(move |ranges, meter| lost(&axes, ranges, meter))))
        }
        _ => Losses::new(Lost::Unknown(
            "no automaton knows the nim-product, and values are matched for at most three heads",
        )),
    };
    let apart = (0..count).step_by(axes.len()).array_combinations().map(|[a, b]| {
        let differ = (0..axes.len()).map(|axis| format!("h[{}] != h[{}]", a + axis, b + axis));
        format!(" and ({})", differ.format(" or "))
    });
    Ok(Some(proved(coins, losses.only(&format!("min(h) > 0{}", apart.format(""))))))
}

/// The tally of a choice from one set together with a choice from another.
fn together([a, a_total]: &[Natural; 2], [b, b_total]: &[Natural; 2]) -> [Natural; 2] {
    [a * b, a_total * b + a * b_total]
}

fn add(sum: &mut [Natural; 2], more: [Natural; 2]) {
    sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

fn of_axis(row: Row, range: &RangeInclusive<Natural>) -> Result<Vec<(Natural, [Natural; 2])>> {
    let (first, last) = (range.start().max(&Natural::ONE).clone(), range.end());
    if first > *last {
        return Ok(Vec::new());
    } else if row == Row::Ruler {
        let odd_multiples = |bit: usize| {
            let [before, all] = [&first - 1u8, last.clone()].map(|end| ((end >> bit) + 1u8) >> 1);
            (Natural::ONE << bit, [&all - &before, (all.sqr() - before.sqr()) << bit])
        };
        return Ok((0..last.bit_len())
            .map(odd_multiples)
            .filter(|it| !it.1[0].is_zero())
            .collect());
    } else if last - &first >= MAX_PLACES.into() {
        return Err(Error::too_large(
            "no automaton knows the nim-product, and only the Ruler game has few enough values to \
             multiply one by one",
        ));
    }
    Ok(span(first, last.clone()).map(|at| (row.value(&single(&at)), [Natural::ONE, at])).collect())
}

fn of_head(axes: &[Row], ranges: &[RangeInclusive<Natural>], meter: &mut Meter) -> Result<Tallies> {
    let mut heads = Tallies::new();
    heads.insert(Natural::ONE, [Natural::ONE, Natural::ZERO]);
    for (&row, range) in axes.iter().zip(ranges) {
        let (places, before) = (of_axis(row, range)?, std::mem::take(&mut heads));
        let steps = before.len() as u128 * (places.len() * STEPS_PER_PRODUCT) as u128;
        meter.budget().afford(steps, Limit::PROOF)?;
        for ((a, earlier), (b, place)) in before.iter().cartesian_product(&places) {
            meter.spend(STEPS_PER_PRODUCT)?;
            meter.budget().reserve_entry(&mut heads, "the heads of each value")?;
            let value = product_of(&[a.clone(), b.clone()]);
            add(heads.entry(value).or_default(), together(earlier, place));
        }
    }
    Ok(heads)
}

/// The boards of two or three heads whose values cancel. Three such heads are never on one coin,
/// since no head is worth 0.
fn lost(
    axes: &[Row],
    ranges: &[RangeInclusive<Natural>],
    meter: &mut Meter,
) -> Result<[Natural; 2]> {
    let mut boxes = ranges.chunks(axes.len()).map(<[_]>::to_vec).collect_vec();
    let is_pair = boxes.len() == 2;
    if is_pair {
        let shared = boxes[0].iter().zip(&boxes[1]);
        let shared =
            shared.map(|(a, b)| a.start().max(b.start()).clone()..=a.end().min(b.end()).clone());
        boxes.push(shared.collect());
    }
    let mut known = HashMap::new();
    for ranges in boxes.iter().unique() {
        known.insert(ranges, of_head(axes, ranges, meter)?);
    }
    let [first, second, third] = [0, 1, 2].map(|head| &known[&boxes[head]]);
    let no_head = Tallies::from_iter([(Natural::ZERO, [Natural::ONE, Natural::ZERO])]);
    let (lasts, mut found) = (if is_pair { &no_head } else { third }, <[Natural; 2]>::default());
    let steps = first.len() * STEPS_PER_MATCH;
    meter.budget().afford(lasts.len() as u128 * steps as u128, Limit::PROOF)?;
    for (c, last) in lasts {
        meter.spend(steps)?;
        for (one, other) in first.iter().filter_map(|(a, one)| Some((one, second.get(&(a ^ c))?))) {
            add(&mut found, together(&together(one, other), last));
        }
    }
    for [count, total] in third.values().filter(|_| is_pair) {
        found = [&found[0] - count, &found[1] - total * 2u8];
    }
    Ok(found)
}
