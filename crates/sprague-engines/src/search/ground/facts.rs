//! Any game in ground form. A node is a set of facts.

use sprague_core::processor::accelerated;
use sprague_core::{Meter, Result};
use sprague_rules::ground::Action;

use super::automorphisms::Group;
use super::images::{Images, Relabelling};
use super::links::{Links, Packed, possible};
use crate::search::bits::Bits;
use crate::search::sets::Setup;
use crate::search::space::Expansion;
use crate::search::{Grundy, Space};

/// An automorphism that is its own inverse.
struct Mirror<const N: usize> {
    image: Relabelling<N>,
    /// Each action that changes facts which its image names, with those facts.
    clashes: Vec<(usize, Bits<N>)>,
}

pub(super) struct FactSpace<const N: usize> {
    actions: Vec<Packed<N>>,
    images: Images<N>,
    mirrors: Vec<Mirror<N>>,
}

impl<const N: usize> FactSpace<N> {
    pub fn new(actions: &[Action], group: &Group, setup: &Setup<'_>) -> Result<Self> {
        let mut meter = Meter::new(setup.budget);
        let actions = Packed::all(actions, &mut meter)?;
        let mut mirrors = Vec::new();
        for image in group.involutions().iter().filter(|_| setup.mirrors) {
            let image = Relabelling::new(image, false);
            let mut clashes = Vec::new();
            for (at, action) in actions.iter().enumerate() {
                meter.spend(4 * N + action.names().len() as usize)?;
                let shared = (action.clears | action.sets) & image.apply(action.names());
                clashes.extend((!shared.is_empty()).then_some((at, shared)));
            }
            mirrors.push(Mirror { image, clashes });
        }
        Ok(Self { actions, images: Images::new(group), mirrors })
    }

    #[inline(always)]
    fn each_option(&self, facts: Bits<N>) -> impl Iterator<Item = Bits<N>> {
        let legal = self.actions.iter().filter(move |action| action.is_legal(facts));
        legal.map(move |action| (facts - action.clears) | action.sets)
    }

    /// The second player can answer each move with its image, which the move leaves legal.
    #[cold]
    fn never_clashes(&self, mirror: &Mirror<N>, facts: Bits<N>) -> bool {
        let possible = possible(&self.actions, facts);
        let is_harmless = |&(action, shared): &(usize, Bits<N>)| {
            (shared & possible).is_empty() || !self.actions[action].is_legal(possible)
        };
        mirror.clashes.iter().all(is_harmless)
    }

    #[inline(always)]
    fn expand_with_links(
        &self,
        facts: Bits<N>,
        meter: &mut Meter,
        into: &mut Expansion<Bits<N>, N>,
    ) -> Result<()> {
        meter.spend(4 * N * self.actions.len())?;
        let mut links = Links::live_in(&self.actions, facts);
        for after in self.each_option(facts) {
            meter.spend(links.steps() + self.images.steps)?;
            let option = into.heaps.len() as u32;
            into.heaps.push(0);
            links.split(after, |node| {
                if !self.is_mirrored(&node) {
                    into.push(node, self.key(&node), option);
                }
            });
        }
        Ok(())
    }
}

impl<const N: usize> Space<N> for FactSpace<N> {
    type Node = Bits<N>;

    fn options(
        &self,
        &facts: &Bits<N>,
        meter: &mut Meter,
        mut visit: impl FnMut(&[Bits<N>], Grundy),
    ) -> Result<()> {
        meter.spend(4 * N * self.actions.len())?;
        let mut links = Links::live_in(&self.actions, facts);
        self.each_option(facts).try_for_each(|option| {
            visit(&[option & links.read(option).0], 0);
            meter.spend(links.steps() + self.images.steps)
        })
    }

    #[inline]
    fn key(&self, &facts: &Bits<N>) -> [u64; N] {
        self.images.choose(facts).0
    }

    fn split(&self, &facts: &Bits<N>, mut visit: impl FnMut(Bits<N>)) -> Grundy {
        if !self.is_mirrored(&facts) {
            Links::live_in(&self.actions, facts).split(facts, |part| {
                if !self.is_mirrored(&part) {
                    visit(part);
                }
            });
        }
        0
    }

    fn expand(
        &self,
        &facts: &Bits<N>,
        meter: &mut Meter,
        into: &mut Expansion<Bits<N>, N>,
    ) -> Result<()> {
        accelerated(
            #[inline(always)]
            || self.expand_with_links(facts, meter, into),
        )
    }

    #[inline]
    fn difficulty(&self, facts: &Bits<N>) -> u32 {
        facts.len().pow(2)
    }

    #[inline]
    fn is_mirrored(&self, &facts: &Bits<N>) -> bool {
        self.mirrors.iter().any(|it| it.image.keeps(facts) && self.never_clashes(it, facts))
    }
}
