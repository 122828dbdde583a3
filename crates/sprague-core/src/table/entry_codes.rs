//! Values as the signed integers of an array.

use super::TableEntry;
use crate::{Error, Result, Value};

impl TableEntry {
    /// The entry as `.npy` files and NumPy arrays hold it: a nimber as itself, -1 for a forbidden
    /// position, -2 for loony, -3 for an infinite value and -4 for an undecided one.
    pub fn to_integer(&self) -> Result<i64> {
        match self {
            Self::Value(Value::Nimber(nimber)) => i64::try_from(nimber.size()).map_err(|_| {
                Error::input("the values do not fit an array of 64-bit integers")
                    .with_help("write CSV or JSON")
            }),
            Self::Illegal => Ok(-1),
            Self::Value(Value::Loony) => Ok(-2),
            Self::Value(Value::Infinite(_)) => Ok(-3),
            Self::Undecided => Ok(-4),
        }
    }
}
