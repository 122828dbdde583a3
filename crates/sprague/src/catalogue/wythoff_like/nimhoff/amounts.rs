//! The subtraction set of one heap, which may be infinite.

use itertools::{Either, Itertools};
use sprague_core::text::{shorten, single_number};
use sprague_core::value::bits::span;

use crate::{Error, Natural, Result};

const MAX_LISTED: usize = 100_000;
const MAX_STATED: usize = 200;

pub(super) enum Amounts {
    Only(Vec<Natural>),
    AllBut(Vec<Natural>),
    /// Every amount that is no multiple of `h`, and `h` times each of `times`.
    NonMultiples {
        h: Natural,
        times: Vec<Natural>,
    },
}

/// Reads numbers and ranges such as `1..8`, into an ascending set.
fn listed(text: &str) -> Result<Vec<Natural>> {
    let mut amounts = Vec::new();
    for word in text.split([',', ' ', '{', '}']).filter(|word| !word.is_empty()) {
        let (first, last) = word.split_once("..").unwrap_or((word, word));
        let (first, last) = (single_number(first)?, single_number(last)?);
        if first.is_zero() || first > last {
            return Err(Error::input(format!("`{}` is not an amount from 1 up", shorten(word))));
        }
        amounts.extend(span(first, last).take(MAX_LISTED + 1));
        if amounts.len() > MAX_LISTED {
            return Err(Error::too_large(format!("a set lists more than {MAX_LISTED} amounts")));
        }
    }
    Ok(amounts.into_iter().sorted().dedup().collect())
}

impl Amounts {
    pub fn read(text: &str, h: &Natural) -> Result<Self> {
        let (word, rest) =
            text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()));
        let word: String = word.to_lowercase().chars().filter(|c| !" -_{".contains(*c)).collect();
        Ok(match (word.as_str(), listed(rest)?) {
            ("", amounts) if !amounts.is_empty() => Self::Only(amounts),
            ("all", amounts) if amounts.is_empty() => Self::AllBut(amounts),
            ("allbut", amounts) => Self::AllBut(amounts),
            ("nonmultiples", amounts) if *h == Natural::ONE => Self::Only(amounts),
            ("nonmultiples", amounts) => {
                let multiples = amounts.iter().filter(|&amount| (amount % h).is_zero());
                Self::NonMultiples {
                    h: h.clone(),
                    times: multiples.map(|amount| amount / h).collect(),
                }
            }
            _ => {
                return Err(Error::input(format!("`{}` is not a set", shorten(text.trim())))
                    .with_help(
                        "sets look like 1,2,5 or 1..8 or all or all-but 3,6 or non-multiples 6,9",
                    ));
            }
        })
    }

    pub fn contains(&self, amount: &Natural) -> bool {
        match self {
            Self::Only(amounts) => amounts.binary_search(amount).is_ok(),
            Self::AllBut(amounts) => amounts.binary_search(amount).is_err(),
            Self::NonMultiples { h, times } => {
                !(amount % h).is_zero() || times.binary_search(&(amount / h)).is_ok()
            }
        }
    }

    /// The same test in the rule language, unless it would be long.
    pub fn condition(&self, amount: &str) -> Option<String> {
        let among = |number: &str, listed: &[Natural]| match listed.len() {
            0 => Some("false".to_owned()),
            1..=MAX_STATED => Some(format!("{number} in {{{}}}", listed.iter().format(", "))),
            _ => None,
        };
        Some(match self {
            Self::Only(amounts) => among(amount, amounts)?,
            Self::AllBut(amounts) => format!("not ({})", among(amount, amounts)?),
            Self::NonMultiples { h, times } => {
                format!("{amount} % {h} != 0 or {}", among(&format!("{amount} // {h}"), times)?)
            }
        })
    }

    /// The amounts from `least` to `most`, ascending.
    pub fn between(&self, least: &Natural, most: &Natural) -> impl Iterator<Item = Natural> {
        match self {
            Self::Only(amounts) => Either::Left(
                amounts.iter().filter(move |amount| (least..=most).contains(amount)).cloned(),
            ),
            _ => Either::Right(
                span(least.clone(), most.clone()).filter(|amount| self.contains(amount)),
            ),
        }
    }
}
