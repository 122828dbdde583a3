//! Nimbers of any size.

use std::fmt;
use std::ops::{BitXor, BitXorAssign};

use serde::{Serialize, Serializer};

use super::{Natural, json};

/// The size of a Nim heap, which adds by `^`.
///
/// ```
/// use sprague::Nimber;
///
/// assert_eq!(Nimber::from(5) ^ Nimber::from(3), Nimber::from(6));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber(Natural);

impl Nimber {
    /// The nimber of every position that the player to move loses.
    pub const ZERO: Self = Self(Natural::ZERO);

    /// Whether this is zero.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// The size of the heap.
    pub fn size(&self) -> &Natural {
        &self.0
    }

    /// The size of the heap, if it fits 64 bits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }
}

impl From<Natural> for Nimber {
    fn from(size: Natural) -> Self {
        Self(size)
    }
}

impl From<u64> for Nimber {
    fn from(size: u64) -> Self {
        Self(size.into())
    }
}

impl BitXor for Nimber {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitXor for &Nimber {
    type Output = Nimber;

    fn bitxor(self, other: Self) -> Nimber {
        Nimber(&self.0 ^ &other.0)
    }
}

impl BitXorAssign<&Nimber> for Nimber {
    fn bitxor_assign(&mut self, other: &Nimber) {
        self.0 ^= &other.0;
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Nimber {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json::Integer(&self.0).serialize(serializer)
    }
}
