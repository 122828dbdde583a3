//! What is known of a nimber: the value itself, or some values that it is not.

use super::Grundy;

/// What the search is asked about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    Is(Grundy),
    Value,
}

impl Question {
    /// A "no" can be recorded only for small nimbers, so larger ones ask for the value.
    pub fn is(nimber: Grundy) -> Self {
        if nimber < u32::BITS { Self::Is(nimber) } else { Self::Value }
    }
}

/// The low 32 bits hold the nimber if the next bit is set, and otherwise a mask of excluded values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Knowledge(u64);

impl Knowledge {
    pub const BITS: u32 = 33;
    pub const NONE: Self = Self(0);
    const EXACT: u64 = 1 << 32;

    pub fn exactly(nimber: Grundy) -> Self {
        Self(Self::EXACT | u64::from(nimber))
    }

    pub fn not(nimber: Grundy) -> Self {
        Self(1u32.checked_shl(nimber).unwrap_or(0).into())
    }

    pub fn from_bits(word: u64) -> Self {
        Self(word & ((1 << Self::BITS) - 1))
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    pub fn exact(self) -> Option<Grundy> {
        (self.0 >= Self::EXACT).then_some(self.0 as Grundy)
    }

    pub fn excludes(self, nimber: Grundy) -> bool {
        self.exact().map_or(self.0 & Self::not(nimber).0 != 0, |exact| exact != nimber)
    }

    pub fn answers(self, question: Question) -> bool {
        self.exact().is_some() || matches!(question, Question::Is(nimber) if self.excludes(nimber))
    }

    #[must_use]
    pub fn and(self, other: Self) -> Self {
        if self.0.max(other.0) >= Self::EXACT {
            Self(self.0.max(other.0))
        } else {
            Self(self.0 | other.0)
        }
    }
}
