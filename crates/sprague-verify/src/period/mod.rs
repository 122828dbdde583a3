//! Certificates for the period of a finite octal code. The manual describes the format.

mod check;
mod replay;
mod stream;
#[cfg(test)]
mod tests;

use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sprague_core::files::write_file;
use sprague_core::{Budget, Result};

use crate::Verification;

pub const FORMAT: &str = "sprague-period";
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    pub format: String,
    pub version: u32,
    /// As in `0.354`.
    pub code: String,
    pub preperiod: u64,
    pub period: u64,
    /// How many heaps, from 0, the theorem needs.
    pub heaps: u64,
    /// The classes of values, which make the check fast. With a mask of 0 all are rare.
    pub mask: u32,
    pub with_parity: bool,
    /// How many of those heaps are rare, leaving out heap 0.
    pub rare_heaps: u64,
    /// The values from the preperiod on: one period, or its first 4096.
    pub cycle: Vec<u32>,
}

impl Certificate {
    pub fn write(&self, path: &Path) -> Result<()> {
        write_file(path, |out| {
            serde_json::to_writer(&mut *out, self)?;
            writeln!(out)
        })
    }

    fn verify(&self, budget: &Budget) -> Result<Verification> {
        let Self { preperiod, period, .. } = self;
        let code = sprague_core::text::shorten(&self.code);
        let digits = self.code.strip_prefix("0.").filter(|digits| digits.contains('3'));
        let set = digits.filter(|digits| digits.bytes().all(|digit| b"03".contains(&digit)));
        let amounts = set.map(|digits| digits.match_indices('3').map(|(at, _)| at + 1).join(","));
        let also = amounts
            .map_or(String::new(), |set| format!(", or S({}),", sprague_core::text::shorten(set)));
        let claim =
            format!("the octal game {code}{also} has period {period} from heap {preperiod}");
        Ok(Verification::new(claim, check::flaw(self, check::FIRST_DEPTH, budget)?))
    }
}

pub(super) fn check(text: &str, name: &Path, budget: &Budget) -> Result<Verification> {
    super::parse::<Certificate>(text, name, budget)?.verify(budget)
}
