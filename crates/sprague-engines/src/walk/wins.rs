//! The generalised mex, for games with carry-on and entailing moves (Larsson, Nowakowski and
//! Santos, Impartial games with entailing moves, 2021).
//!
//! A position is summed up by the set of values beside which some move in it wins. The set is
//! finite or cofinite, and it holds the loony value exactly when it is cofinite. The position's
//! value is the least nimber outside the set, or loony if there is none.

use sprague_core::value::mex;
use sprague_core::{Budget, Result};

/// A small nimber, or `None` for the loony value.
pub type Worth = Option<u64>;

/// The values in `listed`, and if `all_but` is given, every value that is not in it.
#[derive(Clone, Debug, Default)]
pub struct Wins {
    listed: Vec<u64>,
    all_but: Option<Vec<u64>>,
}

impl Wins {
    /// An ordinary move wins beside the value that it leaves.
    pub fn add_ordinary(&mut self, left: Worth) {
        self.listed.extend(left);
    }

    /// A carry-on move wins beside every value but the one that it leaves.
    pub fn add_carry_on(&mut self, left: Worth) {
        self.add_all_but(left.into_iter().collect());
    }

    /// An entailing move wins wherever no reply does. `replies` is settled, and the move's other
    /// parts are worth `others`.
    pub fn add_entailing(&mut self, replies: &Self, others: Worth) {
        match (&replies.all_but, others) {
            (Some(losses), Some(shift)) => self.listed.extend(losses.iter().map(|z| z ^ shift)),
            (Some(_), None) => {}
            (None, Some(shift)) => {
                self.add_all_but(replies.listed.iter().map(|z| z ^ shift).collect());
            }
            (None, None) => self.add_all_but(Vec::new()),
        }
    }

    fn add_all_but(&mut self, mut spared: Vec<u64>) {
        if let Some(earlier) = &self.all_but {
            spared.retain(|z| earlier.binary_search(z).is_ok());
        }
        spared.sort_unstable();
        self.all_but = Some(spared);
    }

    /// The same set once every move is added: one ascending list, of members or of exceptions.
    pub fn settled(mut self) -> Self {
        self.listed.sort_unstable();
        self.listed.dedup();
        if let Some(spared) = &mut self.all_but {
            spared.retain(|z| self.listed.binary_search(z).is_err());
            self.listed.clear();
        }
        self
    }

    /// The value of a settled set.
    pub fn worth(&self) -> Worth {
        match &self.all_but {
            Some(spared) => spared.first().copied(),
            None => Some(mex(self.listed.iter().copied())),
        }
    }

    /// Whether a settled set holds `rest`. A nimber too large to list behaves as loony does.
    pub fn holds(&self, rest: Worth) -> bool {
        let is_in = |list: &[u64]| rest.is_some_and(|z| list.binary_search(&z).is_ok());
        self.all_but.as_ref().map_or(is_in(&self.listed), |spared| !is_in(spared))
    }

    /// How many values are written out.
    pub fn size(&self) -> usize {
        self.listed.len() + self.all_but.as_ref().map_or(0, Vec::len)
    }

    /// Makes room for `more` values.
    pub fn reserve(&mut self, more: usize, budget: &Budget) -> Result<()> {
        budget.reserve(&mut self.listed, more, "the values of the options")
    }
}
