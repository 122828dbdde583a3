//! From a candidate and its least failure to a candidate that is right up to and including it.

use hashbrown::HashMap;
use sprague_core::{Meter, Result};

use super::{Element, Monoid};
use crate::misere::{Heap, Heaps};

pub(super) fn recalibrate(
    mut monoid: Monoid,
    heaps: &Heaps,
    failure: &[Heap],
    counter_period: u32,
    meter: &mut Meter,
) -> Result<Monoid> {
    loop {
        let least = monoid.least_position(monoid.value_of_sum(failure));
        let differs = |&index: &usize| least.get(index) != Some(&failure[index]);
        let Some(index) = (0..failure.len()).find(differs) else { break };
        let heap = failure[index];
        let copies = failure.iter().filter(|&&other| other == heap).count() as u32;
        monoid = with_counter(&monoid, heap, copies, counter_period, meter)?;
    }
    let first_wrong = monoid.value_of_sum(failure);
    relabel(&mut monoid, heaps, first_wrong, meter)?;
    reduce(&monoid, meter)
}

/// Splits each element by the copies of one heap, which are counted exactly below `exact`, and
/// modulo `period` from there on.
fn with_counter(
    monoid: &Monoid,
    counted: Heap,
    exact: u32,
    period: u32,
    meter: &mut Meter,
) -> Result<Monoid> {
    let counts = exact + period;
    let shift = counts.next_power_of_two().ilog2();
    let action = |heap: Heap| {
        let (image, step) = (monoid.image(heap), u32::from(heap == counted));
        move |state: Element| {
            let count = (state & ((1 << shift) - 1)) + step;
            image[(state >> shift) as usize] << shift | if count == counts { exact } else { count }
        }
    };
    let label = |state| monoid.label(state >> shift);
    monoid.generate(monoid.order() << shift, monoid.heaps(), action, label, meter)
}

/// A first candidate for a heap that adds `weight` and nothing else.
pub(super) fn with_weighted_heap(
    monoid: &Monoid,
    weight: u32,
    meter: &mut Meter,
) -> Result<Monoid> {
    let (order, too_heavy) = (monoid.order() as u32, monoid.most_weight() + 1);
    let action = |heap: Heap| {
        let old = (heap < monoid.heaps()).then(|| monoid.image(heap));
        let added = old.map_or(weight, |image| monoid.weight(image[0]));
        move |state: Element| match (state % order, state / order + added) {
            (_, total) if total >= too_heavy => too_heavy * order,
            (element, total) => total * order + old.map_or(element, |old| old[element as usize]),
        }
    };
    let label = |state| (monoid.is_losing(state % order), state / order);
    monoid.generate(
        monoid.order() * too_heavy as usize + 1,
        monoid.heaps() + 1,
        action,
        label,
        meter,
    )
}

/// Gives each element from `first` on the outcome that the options of its least position imply.
fn relabel(monoid: &mut Monoid, heaps: &Heaps, first: Element, meter: &mut Meter) -> Result<()> {
    let mut options = vec![Vec::new(); monoid.heaps()];
    for heap in monoid.generators() {
        options[heap] = monoid.option_values(heaps, heap, meter)?;
    }
    let mut larger = Vec::new();
    for element in first..monoid.order() as Element {
        let (mut rest, mut wins, mut steps) = (element, !monoid.covers(element), 0);
        larger.clear();
        while !wins && let Some((heap, smaller)) = monoid.split_least(rest) {
            if larger.last() != Some(&heap) {
                let context = larger.iter().fold(smaller, |sum, &h| monoid.image(h)[sum as usize]);
                wins = options[heap].iter().any(|&to| monoid.is_losing(monoid.times(context, to)));
                steps += 4 * options[heap].len() + larger.len();
            }
            larger.push(heap);
            rest = smaller;
        }
        monoid.losing[element as usize] = !wins;
        meter.spend(steps + larger.len())?;
    }
    Ok(())
}

/// Merges the elements that no context tells apart.
///
/// Blocks that one generator respects stay so when another splits them, since the two commute. So
/// each generator is taken only once.
fn reduce(monoid: &Monoid, meter: &mut Meter) -> Result<Monoid> {
    let first_block = |element| 2 * monoid.weight(element) + u32::from(monoid.is_losing(element));
    let mut blocks: Vec<Element> = monoid.elements().map(first_block).collect();
    let mut count = 2 * (monoid.most_weight() + 2);
    for heap in monoid.generators() {
        loop {
            meter.spend(6 * blocks.len())?;
            let before = count;
            (blocks, count) = split_blocks(&blocks, count, monoid.image(heap));
            if count == before {
                break;
            }
        }
    }
    let mut members = vec![Monoid::IDENTITY; count as usize];
    for (element, &block) in monoid.elements().zip(&blocks) {
        members[block as usize] = element;
    }
    let (blocks, members) = (&blocks, &members);
    let action = |heap: Heap| {
        let image = monoid.image(heap);
        move |block: Element| blocks[image[members[block as usize] as usize] as usize]
    };
    let label = |block: Element| monoid.label(members[block as usize]);
    monoid.generate(members.len(), monoid.heaps(), action, label, meter)
}

/// Splits blocks by where `image` sends their members. Each first member keeps its block's number.
fn split_blocks(blocks: &[Element], count: u32, image: &[Element]) -> (Vec<Element>, u32) {
    let mut first_target = vec![None; count as usize];
    let mut fresh = HashMap::new();
    let split = |(&block, &product): (&Element, &Element)| {
        let target = blocks[product as usize];
        if *first_target[block as usize].get_or_insert(target) == target {
            return block;
        }
        let next = count + fresh.len() as u32;
        *fresh.entry((block, target)).or_insert(next)
    };
    let blocks = blocks.iter().zip(image).map(split).collect();
    (blocks, count + fresh.len() as u32)
}
