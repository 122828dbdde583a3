//! Misère canonical forms (Grundy and Smith 1956; Conway, *On Numbers and Games*).
//!
//! A form is the set of its options' forms, stored once, so games are equal exactly when their
//! forms are the same. Invariant: a form is numbered after its options.

use std::sync::Arc;

use hashbrown::HashMap;
use sprague_core::{Meter, Result};

use super::{Heap, Heaps};
use crate::explore::discard;

const WHAT: &str = "the canonical form";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(usize);

impl Form {
    pub const ZERO: Self = Self(0);
}

struct Node {
    options: Arc<[Form]>,
    losing: bool,
    birthday: usize,
    nim_size: Option<usize>,
}

pub struct Forms {
    nodes: Vec<Node>,
    by_options: HashMap<Arc<[Form]>, Form>,
    sums: HashMap<(Form, Form), Form>,
    nim_heaps: Vec<Form>,
    of_heaps: Vec<Form>,
}

impl Default for Forms {
    fn default() -> Self {
        let zero = Node { options: Arc::new([]), losing: false, birthday: 0, nim_size: Some(0) };
        Self {
            by_options: HashMap::from_iter([(zero.options.clone(), Form::ZERO)]),
            nodes: vec![zero],
            sums: HashMap::new(),
            nim_heaps: vec![Form::ZERO],
            of_heaps: Vec::new(),
        }
    }
}

impl Drop for Forms {
    fn drop(&mut self) {
        discard(std::mem::take(&mut self.nodes));
        discard(std::mem::take(&mut self.by_options));
    }
}

impl Forms {
    /// In ascending order.
    pub fn options(&self, form: Form) -> &[Form] {
        &self.nodes[form.0].options
    }

    pub fn is_losing(&self, form: Form) -> bool {
        self.nodes[form.0].losing
    }

    pub fn birthday(&self, form: Form) -> usize {
        self.nodes[form.0].birthday
    }

    /// The size of the Nim heap that a form is, if it is one.
    pub fn nim_size(&self, form: Form) -> Option<usize> {
        self.nodes[form.0].nim_size
    }

    /// The simpler game that a set of options, in ascending order, reverses to.
    ///
    /// That game has some of these options, and is itself an option of all the others. So its own
    /// come first, and it is an option of the last.
    pub(super) fn reversal(&self, options: &[Form]) -> Option<Form> {
        self.options(*options.last()?).iter().copied().find(|&simpler| {
            let Some(others) = options.strip_prefix(self.options(simpler)) else { return false };
            others.iter().all(|&other| self.options(other).binary_search(&simpler).is_ok())
                && (simpler != Form::ZERO || options.iter().any(|&option| self.is_losing(option)))
        })
    }

    /// The canonical form of the game with these options.
    pub fn with_options(&mut self, mut options: Vec<Form>, meter: &mut Meter) -> Result<Form> {
        meter.spend(50 + 20 * options.len())?;
        options.sort_unstable();
        options.dedup();
        let known = self.by_options.get(&options[..]).copied();
        if let Some(form) = known.or_else(|| self.reversal(&options)) {
            return Ok(form);
        }
        meter.hold(200 + size_of_val(&options[..]), WHAT)?;
        meter.budget().reserve(&mut self.nodes, 1, WHAT)?;
        meter.budget().reserve_entry(&mut self.by_options, WHAT)?;
        let is_nim = options.iter().enumerate().all(|(size, &to)| self.nim_size(to) == Some(size));
        let node = Node {
            losing: !options.iter().any(|&option| self.is_losing(option)),
            birthday: options.iter().map(|&option| self.birthday(option) + 1).max().unwrap_or(0),
            nim_size: is_nim.then_some(options.len()),
            options: options.into(),
        };
        let form = Form(self.nodes.len());
        self.by_options.insert(node.options.clone(), form);
        self.nodes.push(node);
        Ok(form)
    }

    pub fn nim_heap(&mut self, size: usize, meter: &mut Meter) -> Result<Form> {
        meter.check_room(size.saturating_mul(size).saturating_mul(size_of::<Form>() / 2), WHAT)?;
        while self.nim_heaps.len() <= size {
            let next = self.with_options(self.nim_heaps.clone(), meter)?;
            self.nim_heaps.push(next);
        }
        Ok(self.nim_heaps[size])
    }

    fn known_sum(&self, left: Form, right: Form) -> Option<Form> {
        match (left.min(right), left.max(right)) {
            (Form::ZERO, other) => Some(other),
            pair => self.sums.get(&pair).copied(),
        }
    }

    pub fn add(&mut self, left: Form, right: Form, meter: &mut Meter) -> Result<Form> {
        let mut stack = vec![(left, right)];
        while let Some(&(left, right)) = stack.last() {
            if self.known_sum(left, right).is_some() {
                stack.pop();
                continue;
            }
            let in_left = self.options(left).iter().map(|&option| (option, right));
            let in_right = self.options(right).iter().map(|&option| (left, option));
            let (mut options, waiting) = (Vec::new(), stack.len());
            for pair in in_left.chain(in_right) {
                meter.spend(20)?;
                match self.known_sum(pair.0, pair.1) {
                    Some(sum) => options.push(sum),
                    None => stack.push(pair),
                }
            }
            meter.check_room(2 * size_of_val(&stack[..]), WHAT)?;
            if stack.len() == waiting {
                let sum = self.with_options(options, meter)?;
                meter.hold(96, WHAT)?;
                meter.budget().reserve_entry(&mut self.sums, WHAT)?;
                self.sums.insert((left.min(right), left.max(right)), sum);
            }
        }
        Ok(self.known_sum(left, right).expect("the stack began with this sum"))
    }

    /// The form of a heap. Every call must be given the same list of heaps.
    pub fn of_heap(&mut self, heaps: &Heaps, heap: Heap, meter: &mut Meter) -> Result<Form> {
        for next in self.of_heaps.len()..=heap {
            let mut options = Vec::new();
            heaps.each_option(next, meter, |option, meter| {
                meter.budget().reserve(&mut options, 1, WHAT)?;
                let add = |sum, &heap: &Heap| self.add(sum, self.of_heaps[heap], meter);
                options.push(option.iter().try_fold(Form::ZERO, add)?);
                Ok(())
            })?;
            let form = self.with_options(options, meter)?;
            self.of_heaps.push(form);
        }
        Ok(self.of_heaps[heap])
    }
}
