//! The search over an order that has no modules.
//!
//! After a move in a member nothing is left above it, so from then on it is a Nim heap. A state is
//! therefore a size for each member, or a mark that it is untouched.

use hashbrown::HashMap;
use sprague_core::value::{NimberSet, mex};

use crate::{Budget, Error, Limit, Meter, Result};

const UNTOUCHED: u32 = u32::MAX;
/// With more options in one member, the search could not finish.
const MAX_OPTIONS: usize = 1 << 14;
const STEPS_PER_LOOK_UP: usize = 8;

pub(super) struct PrimeSearch<'a> {
    above: &'a [Vec<usize>],
    /// The ascending values of each member's options.
    sets: Vec<Vec<u32>>,
    values: HashMap<Vec<u32>, u64>,
    meter: Meter,
}

/// A move to the value `left` in one member, which gives the whole the value `value`.
pub(super) struct Opening {
    pub member: usize,
    pub left: u64,
    pub value: u64,
}

impl<'a> PrimeSearch<'a> {
    pub fn new(above: &'a [Vec<usize>], sets: &[NimberSet], budget: &Budget) -> Result<Self> {
        let small = |set: &NimberSet| -> Option<Vec<u32>> {
            let members = set.members().map(|member| u32::try_from(member).ok());
            members.map(|member| member.filter(|&member| (member as usize) < MAX_OPTIONS)).collect()
        };
        let sets = sets.iter().map(small).collect::<Option<_>>().ok_or_else(|| {
            Error::too_large(format!(
                "the order is not built from chains and antichains, and its search is limited to \
                 values below {MAX_OPTIONS}"
            ))
        })?;
        let meter = Meter::new(&budget.limited(Limit::SEARCH));
        Ok(Self { above, sets, values: HashMap::new(), meter })
    }

    /// Every move from the start.
    pub fn openings(&mut self) -> Result<Vec<Opening>> {
        self.options(&vec![UNTOUCHED; self.sets.len()])
    }

    /// Taking the sizes in ascending order keeps the recursion about as deep as the members are
    /// many.
    fn options(&mut self, state: &[u32]) -> Result<Vec<Opening>> {
        let mut options = Vec::new();
        for (member, &size) in state.iter().enumerate() {
            let mut next = state.to_vec();
            self.above[member].iter().for_each(|&upper| next[upper] = 0);
            let lefts =
                if size == UNTOUCHED { self.sets[member].clone() } else { (0..size).collect() };
            for left in lefts {
                next[member] = left;
                options.push(Opening { member, left: left.into(), value: self.value(&next)? });
            }
        }
        Ok(options)
    }

    fn value(&mut self, state: &[u32]) -> Result<u64> {
        let positions = self.values.len() as u64;
        let report = |budget: &Budget| budget.report("positions", positions, None, "");
        self.meter.advance(STEPS_PER_LOOK_UP + state.len(), report)?;
        if let Some(&value) = self.values.get(state) {
            return Ok(value);
        }
        let value = mex(self.options(state)?.into_iter().map(|option| option.value));
        self.meter.hold(size_of_val(state), "the search")?;
        self.meter.budget().reserve_entry(&mut self.values, "the search")?;
        self.values.insert(state.to_vec(), value);
        Ok(value)
    }
}
