//! A commutative monoid with a losing subset and a value for each heap.
//!
//! A position is the list of its heaps in descending order, and positions are compared as lists.
//! Options precede their position, and adding the same heaps to two positions keeps their order.
//!
//! Invariant: elements are numbered in the order of their least positions. So the identity is 0,
//! and the heaps up to any one generate an initial run of the elements. Only the action of each
//! heap is stored, never the whole table, so memory grows with the order and not with its square.

use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::{Error, Meter, Result};

use crate::misere::{Heap, Heaps};

pub type Element = u32;

/// Heaps in descending order.
pub type Word = Vec<Heap>;

pub(super) const WHAT: &str = "the search for the quotient";

/// The verified monoid, the candidate, its expansion and the next one may all be in memory.
const COPIES: usize = 4;

/// Multiplication by one of the values that heaps take.
#[derive(Clone)]
struct Action {
    /// The first heap with this value.
    heap: Heap,
    image: Vec<Element>,
    /// How many elements the heaps up to this one generate.
    generated: usize,
}

#[derive(Clone)]
pub struct Monoid {
    /// In the order of their heaps, after the identity.
    actions: Vec<Action>,
    action_of_heap: Vec<u32>,
    /// For each element, the action of the largest heap in its least position, and the value of
    /// the rest.
    last_action: Vec<u32>,
    parent: Vec<Element>,
    pub(super) losing: Vec<bool>,
    /// The total weight of each element's heaps. The monoid says nothing of positions that weigh
    /// more than `most_weight`, and calls them all N.
    weights: Vec<u32>,
    most_weight: u32,
}

impl Monoid {
    pub const IDENTITY: Element = 0;

    pub(super) fn trivial(most_weight: u32) -> Self {
        Self {
            actions: vec![Action { heap: 0, image: vec![0], generated: 1 }],
            action_of_heap: Vec::new(),
            last_action: vec![0],
            parent: vec![0],
            losing: vec![false],
            weights: vec![0],
            most_weight,
        }
    }

    /// A successor of this monoid: the part of one on `0..size` that `heaps` heaps generate. Its
    /// identity is 0, `action` gives multiplication by a heap, and `label` gives whether an element
    /// is losing, and its weight.
    pub(super) fn generate<A: Fn(Element) -> Element>(
        &self,
        size: usize,
        heaps: usize,
        action: impl Fn(Heap) -> A,
        label: impl Fn(Element) -> (bool, u32),
        meter: &mut Meter,
    ) -> Result<Self> {
        const UNSEEN: Element = Element::MAX;
        if size >= UNSEEN as usize {
            return Err(Error::too_large("a candidate quotient has over 2^32 elements"));
        }
        meter.budget().check_room(32 * size as u128, WHAT)?;
        let mut monoid = Self::trivial(self.most_weight);
        let (mut found, mut number) = (vec![0], vec![UNSEEN; size]);
        number[0] = 0;
        let mut action_of_value = HashMap::<Element, u32>::from_iter([(0, 0)]);
        for heap in 0..heaps {
            let (apply, fresh) = (action(heap), monoid.actions.len() as u32);
            let index = *action_of_value.entry(apply(0)).or_insert(fresh);
            monoid.action_of_heap.push(index);
            if index != fresh {
                continue;
            }
            let mut next = if number[apply(0) as usize] == UNSEEN { 0 } else { found.len() };
            while let Some(&state) = found.get(next) {
                let product = apply(state);
                if number[product as usize] == UNSEEN {
                    number[product as usize] = found.len() as Element;
                    found.push(product);
                    monoid.parent.push(next as Element);
                    monoid.last_action.push(index);
                }
                next += 1;
                meter.spend(2)?;
            }
            monoid.actions.push(Action { heap, image: Vec::new(), generated: found.len() });
        }
        meter.check_room(monoid.working_bytes(), WHAT)?;
        meter.budget().check_room((monoid.working_bytes() / COPIES) as u128, WHAT)?;
        monoid.actions[0].image = (0..found.len() as Element).collect();
        for Action { heap, image, .. } in &mut monoid.actions[1..] {
            let apply = action(*heap);
            *image = found.iter().map(|&state| number[apply(state) as usize]).collect();
            meter.spend(2 * found.len())?;
        }
        (monoid.losing, monoid.weights) = found.into_iter().map(label).unzip();
        Ok(monoid)
    }

    /// The memory that the monoids of one round may need, when this is the largest.
    pub(super) fn working_bytes(&self) -> usize {
        COPIES * self.order() * (self.actions.len() + 5) * size_of::<Element>()
    }

    pub fn order(&self) -> usize {
        self.parent.len()
    }

    pub fn elements(&self) -> std::ops::Range<Element> {
        0..self.order() as Element
    }

    /// How many heaps have a value.
    pub fn heaps(&self) -> usize {
        self.action_of_heap.len()
    }

    pub fn is_losing(&self, element: Element) -> bool {
        self.losing[element as usize]
    }

    pub(super) fn weight(&self, element: Element) -> u32 {
        self.weights[element as usize]
    }

    pub fn most_weight(&self) -> u32 {
        self.most_weight
    }

    /// Whether the monoid gives the outcome of the positions with this value.
    pub fn covers(&self, element: Element) -> bool {
        self.weight(element) <= self.most_weight
    }

    pub(super) fn label(&self, element: Element) -> (bool, u32) {
        (self.is_losing(element), self.weight(element))
    }

    pub fn p_portion(&self) -> impl Iterator<Item = Element> + '_ {
        self.elements().filter(|&element| self.is_losing(element))
    }

    /// The product of each element with a heap.
    pub fn image(&self, heap: Heap) -> &[Element] {
        &self.actions[self.action_of_heap[heap] as usize].image
    }

    pub fn value(&self, heap: Heap) -> Element {
        self.image(heap)[0]
    }

    pub fn value_of_sum(&self, heaps: &[Heap]) -> Element {
        heaps.iter().fold(Self::IDENTITY, |sum, &heap| self.image(heap)[sum as usize])
    }

    #[inline]
    pub fn times(&self, mut left: Element, mut right: Element) -> Element {
        while right != Self::IDENTITY {
            left = self.actions[self.last_action[right as usize] as usize].image[left as usize];
            right = self.parent[right as usize];
        }
        left
    }

    /// The products of `element` with each of the first `length` elements.
    pub fn row(&self, element: Element, length: usize) -> Vec<Element> {
        let mut row = vec![element; length];
        for (before, action) in self.actions.iter().tuple_windows() {
            for index in before.generated..action.generated.min(length) {
                row[index] = action.image[row[self.parent[index] as usize] as usize];
            }
        }
        row
    }

    /// The largest heap of an element's least position, and the value of the rest.
    pub(super) fn split_least(&self, element: Element) -> Option<(Heap, Element)> {
        let index = element as usize;
        (element != Self::IDENTITY)
            .then(|| (self.actions[self.last_action[index] as usize].heap, self.parent[index]))
    }

    pub fn least_position(&self, element: Element) -> Word {
        std::iter::successors(self.split_least(element), |&(_, rest)| self.split_least(rest))
            .map(|(heap, _)| heap)
            .collect()
    }

    /// The heaps whose values the smaller heaps do not generate.
    pub fn generators(&self) -> impl Iterator<Item = Heap> + '_ {
        let pairs = self.actions.iter().tuple_windows();
        pairs.filter(|(before, next)| next.generated > before.generated).map(|(_, next)| next.heap)
    }

    /// How many elements the heaps up to `heap` generate.
    pub(super) fn generated_by(&self, heap: Heap) -> usize {
        self.actions[self.actions[1..].partition_point(|action| action.heap <= heap)].generated
    }

    /// The different values of a heap's options.
    pub(super) fn option_values(
        &self,
        heaps: &Heaps,
        heap: Heap,
        meter: &mut Meter,
    ) -> Result<Vec<Element>> {
        let mut seen = fixedbitset::FixedBitSet::with_capacity(self.order());
        heaps.each_option(heap, meter, |option, _| {
            seen.insert(self.value_of_sum(option) as usize);
            Ok(())
        })?;
        Ok(seen.ones().map(|value| value as Element).collect())
    }

    /// Gives the next heap a value.
    pub(super) fn push_heap(&mut self, value: Element) {
        let known = self.actions.iter().position(|action| action.image[0] == value);
        let index = known.unwrap_or_else(|| {
            let (heap, generated) = (self.heaps(), self.order());
            self.actions.push(Action { heap, image: self.row(value, generated), generated });
            self.actions.len() - 1
        });
        self.action_of_heap.push(index as u32);
    }

    /// Undoes [`push_heap`](Self::push_heap).
    pub(super) fn pop_heap(&mut self) {
        let index = self.action_of_heap.pop().expect("a heap was pushed") as usize;
        if index != 0 && self.actions[index].heap == self.heaps() {
            self.actions.pop();
        }
    }
}
