//! What the prover has shown, or suspects, beyond the tables.

use itertools::Itertools;
use sprague_core::Natural;

use super::hypothesis::{Example, word};
use crate::System;
use crate::proof::reorderings;

struct Fact {
    numbers: Vec<Natural>,
    is_member: bool,
    is_certain: bool,
}

/// Tuples that every later hypothesis must fit.
#[derive(Default)]
pub(super) struct Facts {
    all: Vec<Fact>,
    /// Orders of the tracks that keep the tables, and so most likely the facts.
    pub symmetries: Vec<Vec<usize>>,
}

impl Facts {
    /// Adds a tuple and its images. What is certain replaces what is not.
    pub fn add(&mut self, numbers: Vec<Natural>, is_member: bool, is_certain: bool) {
        let (mut orbit, mut next) = (vec![numbers], 0);
        while let Some(numbers) = orbit.get(next).cloned() {
            for order in &self.symmetries {
                let image = order.iter().map(|&track| numbers[track].clone()).collect_vec();
                orbit.extend((!orbit.contains(&image)).then_some(image));
            }
            next += 1;
        }
        self.all.retain(|fact| !orbit.contains(&fact.numbers));
        self.all.extend(orbit.into_iter().map(|numbers| Fact { numbers, is_member, is_certain }));
    }

    /// Forgets what is not certain, and says whether there was any.
    pub fn drop_suspicions(&mut self) -> bool {
        self.all.extract_if(.., |fact| !fact.is_certain).count() > 0
    }

    /// Whether the tables are unchanged by every order of the tracks.
    pub fn are_symmetric(&self) -> bool {
        self.symmetries.first().is_some_and(|it| self.symmetries == reorderings(it.len()))
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn examples(&self, system: &System) -> Vec<Example> {
        self.all.iter().map(|fact| (word(system, &fact.numbers), fact.is_member)).collect()
    }
}
