//! The certificate of a misère quotient, and its checker, which shares no code with the search.
//!
//! A table is the quotient of a game when it is a commutative monoid that the heaps generate, its
//! losing elements give every position its outcome, and no two elements behave alike. Elements must
//! be numbered in the order of their least positions, so a game has one table, and any change to it
//! is a flaw.

mod algebra;
mod outcomes;
mod rules;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde::{Deserialize, Serialize};
use sprague_core::{Budget, Error, Meter, Result};

use crate::Verification;
pub use rules::{Digits, Node, Rules};

pub const FORMAT: &str = "sprague-quotient";
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    pub format: String,
    pub version: u32,
    pub rules: Rules,
    pub period: Option<Repeat>,
    /// The element of each heap, from heap 0.
    pub pretending: Vec<u32>,
    pub p_portion: Vec<u32>,
    /// The products of the elements. The identity is 0.
    pub table: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Repeat {
    pub start: u32,
    pub length: u32,
}

/// Why a check ends early.
enum Stop {
    Flaw(String),
    Limit(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Limit(error)
    }
}

type Check<T = ()> = Result<T, Stop>;

fn require(holds: bool, flaw: impl FnOnce() -> String) -> Check {
    if holds { Ok(()) } else { Err(Stop::Flaw(flaw())) }
}

pub(super) fn check(text: &str, name: &Path, budget: &Budget) -> Result<Verification> {
    let certificate: Certificate = super::parse(text, name, budget)?;
    Ok(Verification::new(certificate.claim(), certificate.flaw(budget)?))
}

impl Certificate {
    pub fn claim(&self) -> String {
        let (order, losing) = (self.table.len(), self.p_portion.len());
        let (scope, period) = match (&self.rules, self.period) {
            (Rules::Positions(nodes), _) => {
                (format!("the {} positions that the file lists", nodes.len()), String::new())
            }
            (Rules::Code(code), None) => {
                let last = self.pretending.len().saturating_sub(1);
                (format!("{code} to heap {last}"), String::new())
            }
            (Rules::Code(code), Some(Repeat { start, length })) => {
                (code.to_string(), format!(", with period {length} from heap {start}"))
            }
        };
        format!(
            "the misère quotient of {scope} has order {order} and a P-portion of size {losing}{period}"
        )
    }

    /// Why the certificate does not prove its claim, if it does not.
    pub fn flaw(&self, budget: &Budget) -> Result<Option<String>> {
        match self.check(&mut Meter::new(budget)) {
            Ok(()) => Ok(None),
            Err(Stop::Flaw(flaw)) => Ok(Some(flaw)),
            Err(Stop::Limit(error)) => Err(error),
        }
    }

    fn check(&self, meter: &mut Meter) -> Check {
        algebra::check_shape(self)?;
        self.rules.check_shape(self.pretending.len())?;
        algebra::check_monoid(self, meter)?;
        let mut losing = vec![false; self.table.len()];
        self.p_portion.iter().for_each(|&element| losing[element as usize] = true);
        outcomes::check(self, &losing, meter)?;
        algebra::check_reduced(self, &losing, meter)?;
        self.period.map_or(Ok(()), |period| self.check_period(period))
    }

    /// The periodicity theorem of Plambeck and Siegel.
    fn check_period(&self, Repeat { start, length }: Repeat) -> Check {
        let Some((taken, left)) = self.rules.reach() else {
            return Err(Stop::Flaw("the periodicity theorem needs a finite code".to_owned()));
        };
        require(start > 0 && length > 0, || "a period and its start must be positive".to_owned())?;
        let needed = left.max(1) * (u64::from(start) + u64::from(length)) + taken;
        let values = &self.pretending;
        require(values.len() as u64 > needed, || {
            format!("the period needs the values up to heap {needed}")
        })?;
        (start as usize..values.len() - length as usize).try_for_each(|heap| {
            require(values[heap] == values[heap + length as usize], || {
                format!("the period fails at heap {heap}")
            })
        })
    }
}
