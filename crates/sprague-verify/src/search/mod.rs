//! Certificates for the nimber of a board, a graph or a poset.
//!
//! A certificate is a table from connected positions to nimbers. Call an option *valued* if, once
//! equal parts cancel, all its parts are in the table. An entry with the nimber `k` holds if
//!
//! 1. each `j < k` is the value of a valued option, and
//! 2. every option differs from `k`: it is valued, or it lacks one part, and that part cannot have
//!    the nimber `t` that would make up `k`, because it has fewer than `t` moves or an option valued `t`.
//!
//! If all entries hold, all are true, by induction on the size of a position. The check looks two
//! moves ahead and never searches.

mod rules;
#[cfg(test)]
mod tests;

use std::io;
use std::io::Write;
use std::path::Path;

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use serde::Deserialize;
use sprague_core::text::shorten;
use sprague_core::{Budget, Meter, Result};

use crate::Verification;
pub use rules::{Part, Rules};

pub(super) const FORMAT: &str = "sprague-search";
pub(super) const VERSION: u32 = 1;

const CHECK: &str = "checking the certificate";

/// The file, as one JSON object. A position is in hexadecimal, with bit `i` for element `i`.
#[derive(Clone, Deserialize)]
struct Certificate {
    game: String,
    position: String,
    nimber: u64,
    /// How many entries there are, so that the loss of any is noticed, needed or not.
    size: usize,
    entries: Vec<(String, u64)>,
}

/// Nimbers by the standard form of a connected position.
#[derive(Default)]
pub struct Claims(pub HashMap<FixedBitSet, u64>);

impl Claims {
    /// The nim-sum of the parts that are in the table, and the other parts.
    pub fn assess<'a>(&self, parts: &'a [Part]) -> (u64, Vec<&'a Part>) {
        let (mut sum, mut missing) = (0, Vec::new());
        for part in parts {
            match self.0.get(&part.standard) {
                Some(nimber) => sum ^= nimber,
                None => missing.push(part),
            }
        }
        (sum, missing)
    }

    pub fn value(&self, parts: &[Part]) -> Option<u64> {
        parts.iter().try_fold(0, |sum, part| Some(sum ^ self.0.get(&part.standard)?))
    }

    /// Whether the table shows that a position which it lacks does not have this nimber.
    pub fn rule_out(&self, rules: &Rules, set: &FixedBitSet, nimber: u64) -> bool {
        let options = rules.options(set);
        nimber > options.len() as u64
            || options.iter().any(|option| self.value(&rules.parts(option)) == Some(nimber))
    }

    fn flaw_in(
        &self,
        rules: &Rules,
        set: &FixedBitSet,
        nimber: u64,
        meter: &mut Meter,
    ) -> Result<Option<String>> {
        let moves = rules.count_moves(set);
        // The options of the entry, and those of one of its options, are held together.
        let bytes = size_of_val(set) + set.len() / 8;
        meter.budget().check_room(2 * moves as u128 * bytes as u128, CHECK)?;
        let steps_of_option = 32 + 4 * (moves + set.len() / 64);
        let mut values = HashSet::new();
        for option in rules.options(set) {
            meter.spend(steps_of_option)?;
            let parts = rules.parts(&option);
            let differs = match self.assess(&parts) {
                (value, missing) if missing.is_empty() => {
                    values.insert(value);
                    value != nimber
                }
                (rest, missing) => {
                    meter.spend(moves.saturating_mul(steps_of_option))?;
                    missing.len() == 1 && self.rule_out(rules, &missing[0].set, nimber ^ rest)
                }
            };
            if !differs {
                let option = hexadecimal(&option);
                return Ok(Some(format!("its option {option} is not shown to differ")));
            }
        }
        let lacking = (0..nimber).find(|lower| !values.contains(lower));
        Ok(lacking.map(|lower| format!("no option is shown to be {lower}")))
    }

    /// Writes the certificate, with one entry on each line.
    pub fn write(
        &self,
        out: &mut dyn Write,
        game: &str,
        position: &str,
        nimber: u64,
    ) -> io::Result<()> {
        let (position, size) = (serde_json::to_string(position)?, self.0.len());
        write!(out, r#"{{"format":"{FORMAT}","version":{VERSION},"game":"{game}","#)?;
        write!(out, r#""position":{position},"nimber":{nimber},"size":{size},"entries":["#)?;
        let mut entries: Vec<_> = self.0.iter().collect();
        entries.sort_by_key(|(set, _)| (set.count_ones(..), *set));
        for (index, (set, nimber)) in entries.into_iter().enumerate() {
            let comma = if index == 0 { "" } else { "," };
            write!(out, "{comma}\n[\"{}\",{nimber}]", hexadecimal(set))?;
        }
        writeln!(out, "\n]}}")
    }
}

fn hexadecimal(set: &FixedBitSet) -> String {
    let digit =
        |place: usize| (0..4).map(|bit| u32::from(set.contains(4 * place + bit)) << bit).sum();
    (0..=set.maximum().unwrap_or(0) / 4)
        .rev()
        .filter_map(|place| char::from_digit(digit(place), 16))
        .collect()
}

fn read_set(text: &str, elements: usize) -> Option<FixedBitSet> {
    let mut set = FixedBitSet::with_capacity(elements);
    for (place, digit) in text.chars().rev().enumerate() {
        let digit = digit.to_digit(16)?;
        for element in (0..4).filter(|bit| digit >> bit & 1 == 1).map(|bit| 4 * place + bit) {
            (element < elements).then(|| set.insert(element))?;
        }
    }
    Some(set)
}

pub(super) fn check(text: &str, name: &Path, budget: &Budget) -> Result<Verification> {
    let certificate: Certificate = super::parse(text, name, budget)?;
    let Certificate { game, position, nimber, .. } = &certificate;
    let claim = format!("{game} {position} has the nimber {nimber}");
    Ok(Verification::new(claim, certificate.flaw(budget)?))
}

impl Certificate {
    fn flaw(&self, budget: &Budget) -> Result<Option<String>> {
        let (rules, root) = Rules::new(&self.game, &self.position)?;
        if self.entries.len() != self.size {
            return Ok(Some(format!(
                "it should have {} entries, but has {}",
                self.size,
                self.entries.len()
            )));
        }
        budget.check_room(self.size as u128 * root.len() as u128 / 8, CHECK)?;
        let mut meter = Meter::new(budget);
        let mut claims = Claims::default();
        for (text, nimber) in &self.entries {
            meter.spend(64 + 4 * text.len() + root.len() / 64)?;
            budget.reserve_entry(&mut claims.0, CHECK)?;
            let set = read_set(text, root.len());
            if set.is_none_or(|set| claims.0.insert(set, *nimber).is_some()) {
                return Ok(Some(format!(
                    "the entry {} is repeated or is no position",
                    shorten(text)
                )));
            }
        }
        match claims.value(&rules.parts(&root)) {
            Some(value) if value == self.nimber => {}
            Some(value) => return Ok(Some(format!("its entries give the nimber {value}"))),
            None => return Ok(Some("a part of the position has no entry".to_owned())),
        }
        let sets = self
            .entries
            .iter()
            .filter_map(|(text, nimber)| Some((text, read_set(text, root.len())?, nimber)));
        for (done, (text, set, &nimber)) in sets.enumerate() {
            meter.spend(64 + 4 * text.len())?;
            if done.is_multiple_of(1024) {
                budget.report("entries", done as u64, Some(self.size as u64), "");
            }
            if let Some(flaw) = claims.flaw_in(&rules, &set, nimber, &mut meter)? {
                return Ok(Some(format!(
                    "the entry {} claims {nimber}, but {flaw}",
                    shorten(text)
                )));
            }
        }
        Ok(None)
    }
}
