//! The two traits under which a game's value stands for it in more than ordinary sums.

use std::collections::VecDeque;

use hashbrown::HashSet;
use sprague_engines::is_huge;

use super::components::{Component, count_option, each_option, settle};
use crate::catalogue::deduction::{Deduction, unless_too_large};
use crate::{Error, Limit, Meter, Nimber, Part, Result, Stop};

/// The options that a theorem may look at, in all, to learn whether it applies.
const ALLOWANCE: usize = 500_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trait {
    /// Every move lowers the value.
    SgDecreasing,
    /// Every position with a move has one that ends the game, so only the end has the value 0.
    OneMove,
}

/// A position that lacks a trait, with an option whose value is no lower.
pub(crate) struct Fault {
    pub at: Component,
    pub value: Nimber,
    pub option: Component,
    pub option_value: Nimber,
}

/// Checks a trait on all that can be reached from given positions, and remembers the results.
pub(crate) struct Inspection {
    wanted: Trait,
    sound: HashSet<Component>,
    rejected: HashSet<Component>,
    allowance: usize,
}

impl Inspection {
    /// An inspection that only the budget limits.
    pub fn thorough(wanted: Trait) -> Self {
        Self { wanted, sound: HashSet::new(), rejected: HashSet::new(), allowance: usize::MAX }
    }

    /// An inspection for a theorem, which gives up early since the search can answer too.
    pub(super) fn brief(wanted: Trait) -> Self {
        Self { allowance: ALLOWANCE, ..Self::thorough(wanted) }
    }

    /// Whether the trait is known to hold from here to the end of play.
    pub(super) fn confirms(
        &mut self,
        parts: &[Part],
        deduction: &mut Deduction<'_>,
    ) -> Result<bool> {
        if self.sound.contains(parts) {
            return Ok(true);
        }
        if self.allowance == 0 || self.rejected.contains(parts) || parts.iter().any(is_huge) {
            return Ok(false);
        }
        let holds = unless_too_large(self.first_fault(parts, deduction))?
            .is_some_and(|fault| fault.is_none());
        if !holds {
            self.rejected.insert(parts.to_vec());
        }
        Ok(holds)
    }

    /// The fault that is the fewest moves away from `root`.
    pub fn first_fault(
        &mut self,
        root: &[Part],
        deduction: &mut Deduction<'_>,
    ) -> Result<Option<Fault>> {
        if self.sound.contains(root) {
            return Ok(None);
        }
        let budget = deduction.budget().limited(Limit::SEARCH);
        let mut meter = Meter::new(&budget);
        let mut queue = VecDeque::from([root.to_vec()]);
        let mut met: HashSet<Component> = queue.iter().cloned().collect();
        let mut fault = None::<Fault>;
        while fault.is_none()
            && let Some(at) = queue.pop_front()
        {
            let value = deduction.nimber(&at)?;
            settle(each_option(&at, &budget, &mut |option, _| {
                count_option(root, &mut meter)?;
                let spent = || Error::too_large("too many positions to inspect");
                self.allowance = self.allowance.checked_sub(1).ok_or_else(spent)?;
                if self.wanted == Trait::SgDecreasing || value.is_zero() {
                    let option_value = deduction.nimber(&option)?;
                    if option_value >= value {
                        fault = Some(Fault {
                            at: at.clone(),
                            value: value.clone(),
                            option,
                            option_value,
                        });
                        return Err(Stop::Enough);
                    }
                }
                if !self.sound.contains(&option) && met.insert(option.clone()) {
                    queue.push_back(option);
                }
                Ok(())
            }))?;
        }
        if fault.is_none() {
            self.sound.extend(met);
        }
        Ok(fault)
    }
}
