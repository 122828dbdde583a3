//! A hypergraph on some of the heaps, with the theorem that gives its values.

use itertools::Itertools;
use sprague_core::value::{Known, Trail};

use super::packing::most_edges;
use crate::catalogue::heap_lists::formulas::short_value;
use crate::{Basis, Natural};

/// The formula that the values follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Law {
    /// Every move lowers the value, which is therefore the height.
    Decreasing,
    /// The formula of Jenkyns and Mayberry.
    JenkynsMayberry(Basis),
    Unknown,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// Every set of one of these ascending sizes.
    Symmetric(Vec<usize>),
    Listed(Vec<Vec<usize>>),
    /// An edge of one of the parts.
    Apart(Vec<Structure>),
    /// An edge of each part.
    Conjunctive(Vec<Structure>),
    /// An edge of each of one or more parts.
    Selective(Vec<Structure>),
}

#[derive(Clone, Debug)]
pub(crate) struct Structure {
    /// The heaps that its edges cover.
    pub places: Vec<usize>,
    pub form: Form,
    pub law: Law,
    /// An edge that meets every edge.
    pub transversal: Option<Vec<usize>>,
}

/// The length of the longest play when a move takes one counter from each of `size` heaps.
pub fn uniform_height<'a>(heaps: impl IntoIterator<Item = &'a Natural>, size: usize) -> Natural {
    let heaps = heaps.into_iter().sorted().collect_vec();
    let mut rest: Natural = heaps.iter().copied().sum();
    let mut height = &rest / size;
    // Without its `j` largest heaps, the rest must still give `size - j` counters a move.
    for (largest, needed) in heaps.into_iter().rev().zip((1..size).rev()) {
        rest -= largest;
        height = height.min(&rest / needed);
    }
    height
}

impl Structure {
    /// The length of the longest play, unless its integer program proves too hard.
    pub fn height(&self, at: &[Natural]) -> Option<Natural> {
        let heights =
            |parts: &[Self]| parts.iter().map(|part| part.height(at)).collect::<Option<Vec<_>>>();
        match &self.form {
            Form::Symmetric(sizes) => {
                Some(uniform_height(self.places.iter().map(|&place| &at[place]), sizes[0]))
            }
            Form::Listed(edges) => most_edges(&self.places, edges, at),
            Form::Apart(parts) | Form::Selective(parts) => Some(heights(parts)?.into_iter().sum()),
            Form::Conjunctive(parts) => heights(parts)?.into_iter().min(),
        }
    }

    /// The sets of heaps whose least members the Jenkyns-Mayberry formula adds up, with those.
    pub(super) fn floors(&self, at: &[Natural]) -> Vec<(&[usize], Natural)> {
        let groups = match &self.form {
            Form::Selective(parts) => parts.iter().map(|part| part.places.as_slice()).collect(),
            _ => vec![self.places.as_slice()],
        };
        let least = |group: &[usize]| group.iter().map(|&place| &at[place]).min().cloned();
        groups.into_iter().map(|group| (group, least(group).unwrap_or_default())).collect()
    }

    /// What the Jenkyns-Mayberry formula gives, whether or not it holds here.
    pub fn jenkyns_mayberry(&self, at: &[Natural]) -> Option<Natural> {
        let mut above = at.to_vec();
        let mut least = Natural::ZERO;
        for (group, floor) in self.floors(at) {
            group.iter().for_each(|&place| above[place] -= &floor);
            least += floor;
        }
        short_value(&least, &(self.height(&above)? + 1u8)).or_else(|| self.height(at))
    }

    pub fn value(&self, at: &[Natural]) -> Option<Known<Natural>> {
        match (self.law, &self.form) {
            (Law::Decreasing, _) => {
                Some(Known::proved(self.height(at)?, "the height of an SG-decreasing game"))
            }
            (Law::JenkynsMayberry(basis), _) => {
                Some(Known::new(self.jenkyns_mayberry(at)?, basis, "the Jenkyns-Mayberry formula"))
            }
            (Law::Unknown, Form::Apart(parts)) => {
                let mut sum = Natural::ZERO;
                let mut trail = Trail::default();
                for part in parts {
                    sum ^= trail.take(part.value(at)?);
                }
                Some(trail.conclude(sum))
            }
            (Law::Unknown, _) => None,
        }
    }

    /// Whether the formula is known to survive conjunctive and selective compounds: Moore's Nim on
    /// `k + 1` heaps, exact Nim on `2k`, and the cycle of four.
    pub fn compounds_well(&self) -> bool {
        let is_safe = match &self.form {
            Form::Symmetric(sizes) => sizes.len() == 1 || sizes[0] == 1,
            Form::Listed(edges) => edges.len() == 4 && edges.iter().all(|edge| edge.len() == 2),
            _ => false,
        };
        is_safe && self.law == Law::JenkynsMayberry(Basis::Proved)
    }

    /// The same hypergraph on heaps that stand `offset` places later.
    pub fn shifted(&self, offset: usize) -> Self {
        let shift = |places: &Vec<usize>| places.iter().map(|place| place + offset).collect();
        let shift_all = |parts: &[Self]| parts.iter().map(|part| part.shifted(offset)).collect();
        let form = match &self.form {
            Form::Symmetric(sizes) => Form::Symmetric(sizes.clone()),
            Form::Listed(edges) => Form::Listed(edges.iter().map(shift).collect()),
            Form::Apart(parts) => Form::Apart(shift_all(parts)),
            Form::Conjunctive(parts) => Form::Conjunctive(shift_all(parts)),
            Form::Selective(parts) => Form::Selective(shift_all(parts)),
        };
        let transversal = self.transversal.as_ref().map(shift);
        Self { places: shift(&self.places), form, law: self.law, transversal }
    }
}
