//! The positions that a condition keeps, as products of sets of heaps that can be tallied alone.

use std::ops::RangeInclusive;

use itertools::Itertools;
use sprague_prove::{Automaton, Comparison};

use super::positions::{unasked, unless_failed};
use super::progressions::{Progression, of_numbers};
use crate::catalogue::vertex_lists::classes;
use crate::{Meter, Natural, Result};

/// The most parts into which a condition is split.
const MAX_PARTS: usize = 128;
/// A part with one heap counts as so many, since it mostly tells of a part for every heap.
const PARTS_OF_ONE_HEAP: usize = 32;

/// How the heaps of a group lie to each other. Counts and sums are the same upwards and downwards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Any,
    Weak,
    Strict,
    Distinct,
    Equal,
}

impl Order {
    pub fn sorted_if(is_sorted: bool) -> Self {
        if is_sorted { Self::Weak } else { Self::Any }
    }
}

/// So many heaps from one set.
pub(crate) struct Group {
    pub heaps: Vec<Progression>,
    pub count: usize,
    pub order: Order,
}

/// A group before its set is cut to a range: the set, the tracks and the order.
type Factor = (Automaton, Vec<usize>, Order);

/// Disjoint products that make up a set within these ranges, if there are few.
pub(super) fn of(
    set: &Automaton,
    ranges: &[RangeInclusive<Natural>],
    step: u64,
    meter: &mut Meter,
) -> Result<Option<Vec<Vec<Group>>>> {
    let products = match factors(set, meter)? {
        Some(factors) => Some(vec![factors]),
        None => {
            let found = rectangles(set, 0, &mut { MAX_PARTS }, &mut unasked(meter.budget(), 10).0);
            unless_failed(found, meter.budget())?.flatten()
        }
    };
    let Some(products) = products else { return Ok(None) };
    let mut group = |(heaps, tracks, order): Factor| {
        let Ok(range) = tracks.iter().map(|&track| &ranges[track]).all_equal_value() else {
            return Ok(None);
        };
        let heaps = of_numbers(&heaps, range, step, meter)?;
        Ok(heaps.map(|heaps| Group { heaps, count: tracks.len(), order }))
    };
    products.into_iter().map(|factors| factors.into_iter().map(&mut group).collect()).collect()
}

/// What a set has on these ascending tracks.
fn shadow(set: &Automaton, tracks: &[usize], meter: &mut Meter) -> Result<Automaton> {
    let mut others = (0..set.tracks()).rev().filter(|other| !tracks.contains(other));
    others.try_fold(set.clone(), |rest, other| rest.exists(other, meter))
}

fn cube(heaps: &Automaton, count: usize, meter: &mut Meter) -> Result<Automaton> {
    let all = Automaton::all(heaps.system(), count, meter)?;
    (0..count).try_fold(all, |cube, track| cube.and(&heaps.spread(&[track], count, meter)?, meter))
}

/// The heaps of which a set has all the tuples and no others, if it is such a set.
pub(super) fn side_of_cube(set: &Automaton, meter: &mut Meter) -> Result<Option<Automaton>> {
    let side = shadow(set, &[0], meter)?;
    Ok((cube(&side, set.tracks(), meter)? == *set).then_some(side))
}

/// The set as one product, in which tracks that depend on each other do so only by their order.
fn factors(set: &Automaton, meter: &mut Meter) -> Result<Option<Vec<Factor>>> {
    let (count, tracks) = (set.tracks(), (0..set.tracks()).collect_vec());
    let sides: Vec<_> = tracks.iter().map(|&track| shadow(set, &[track], meter)).try_collect()?;
    let mut links = Vec::new();
    for pair @ [a, b] in tracks.iter().copied().array_combinations() {
        let apart =
            sides[a].spread(&[0], 2, meter)?.and(&sides[b].spread(&[1], 2, meter)?, meter)?;
        links.extend((shadow(set, &pair, meter)? != apart).then_some(pair));
    }
    let (mut product, mut factors) = (Automaton::all(set.system(), count, meter)?, Vec::new());
    for tracks in classes(&tracks, |a, b| links.contains(&[a.min(b), a.max(b)])) {
        let (joint, first) = (shadow(set, &tracks, meter)?, sides[tracks[0]].clone());
        let heaps =
            tracks.iter().try_fold(first, |heaps, &track| heaps.or(&sides[track], meter))?;
        let Some(order) = order_of(&joint, &heaps, meter)? else { return Ok(None) };
        product = product.and(&joint.spread(&tracks, count, meter)?, meter)?;
        factors.push((heaps, tracks, order));
    }
    Ok((product == *set).then_some(factors))
}

/// The order with which these heaps give just these tuples, if there is one.
fn order_of(tuples: &Automaton, heaps: &Automaton, meter: &mut Meter) -> Result<Option<Order>> {
    let (system, count) = (tuples.system(), tuples.tracks());
    if count == 1 {
        return Ok(Some(Order::Any));
    }
    let cube = cube(heaps, count, meter)?;
    let rising = Automaton::linear(system, &[1, -1], Comparison::AtMost, &0.into(), meter)?;
    let falling = rising.spread(&[1, 0], 2, meter)?;
    let equal = rising.and(&falling, meter)?;
    let relations = [
        (Order::Strict, falling.not(meter)?),
        (Order::Strict, rising.not(meter)?),
        (Order::Weak, rising),
        (Order::Weak, falling),
        (Order::Equal, equal.clone()),
        (Order::Distinct, equal.not(meter)?),
    ];
    'orders: for (order, relation) in relations {
        let mut ordered = cube.clone();
        let pairs = (0..count).array_combinations();
        for pair in pairs.filter(|&[a, b]| order == Order::Distinct || a + 1 == b) {
            ordered = ordered.and(&relation.spread(&pair, count, meter)?, meter)?;
            if !tuples.minus(&ordered, meter)?.is_empty() {
                continue 'orders;
            }
        }
        if ordered == *tuples {
            return Ok(Some(order));
        }
    }
    Ok(None)
}

/// Splits a set by what may follow its first number, which is on the track `first` of the whole.
fn rectangles(
    set: &Automaton,
    first: usize,
    left: &mut usize,
    meter: &mut Meter,
) -> Result<Option<Vec<Vec<Factor>>>> {
    let (count, factor) =
        (set.tracks(), |heaps: &Automaton| (heaps.clone(), vec![first], Order::Any));
    if count == 1 {
        return Ok(Some(vec![vec![factor(set)]]));
    }
    let (mut rest, mut found, others) = (set.clone(), Vec::new(), (1..count).collect_vec());
    while let Some(mut member) = rest.shortest() {
        let heap = [(0, member.swap_remove(0))];
        let tails = rest.fix(&heap, meter)?.exists(0, meter)?;
        let unlike = rest.differing(&tails.spread(&others, count, meter)?, meter)?;
        let heaps = shadow(&unlike, &[0], meter)?.not(meter)?;
        let parts = if heaps.fix(&heap, meter)? == heaps { PARTS_OF_ONE_HEAP } else { 1 };
        let Some(fewer) = left.checked_sub(parts) else { return Ok(None) };
        *left = fewer;
        rest = rest.minus(&heaps.spread(&[0], count, meter)?, meter)?;
        let Some(tails) = rectangles(&tails, first + 1, left, meter)? else { return Ok(None) };
        found.extend(tails.into_iter().update(|tail| tail.push(factor(&heaps))));
    }
    Ok(Some(found))
}
