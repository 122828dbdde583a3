//! The genus of a position (Conway, *On Numbers and Games*; *Winning Ways*): its normal-play value,
//! with the misère values of the position plus 0, 1, 2, ... Nim heaps of two as exponents.

use std::fmt;

use serde::Serialize;
use smallvec::{SmallVec, smallvec};
use sprague_core::value::mex;

/// How far a position is from playing like Nim in misère play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tameness {
    /// It and all its followers have the normal and misère values of Nim positions.
    Tame,
    /// Not tame, with tame options and a normal value of 0 or 1.
    Restive,
    /// Not tame, with tame options and a misère value of 0 or 1.
    Restless,
    /// It has an option that is not tame.
    Wild,
}

impl fmt::Display for Tameness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Tame => "tame",
            Self::Restive => "restive",
            Self::Restless => "restless",
            Self::Wild => "wild",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    pub normal: u64,
    /// The shortest list whose last two entries repeat for ever.
    exponents: SmallVec<[u64; 4]>,
}

impl Genus {
    /// The last two `exponents` repeat for ever.
    pub fn new(normal: u64, mut exponents: SmallVec<[u64; 4]>) -> Self {
        while matches!(exponents[..], [.., earlier, _, last] if earlier == last) {
            exponents.pop();
        }
        Self { normal, exponents }
    }

    /// The genus of a tame position.
    pub fn tame(normal: u64, fickle: bool) -> Self {
        Self::new(normal, smallvec![normal ^ u64::from(fickle), normal ^ 2, normal])
    }

    pub fn from_options(options: &[Self]) -> Self {
        let at = |index| options.iter().map(move |option| option.exponent(index));
        let settled = options.iter().map(|option| option.exponents.len()).max().unwrap_or(0);
        let mut exponents: SmallVec<_> = smallvec![if options.is_empty() { 1 } else { mex(at(0)) }];
        while exponents.len() <= settled || !matches!(exponents[..], [.., a, _, b] if a == b) {
            let last = exponents[exponents.len() - 1];
            exponents.push(mex(at(exponents.len()).chain([last, last ^ 1])));
        }
        Self::new(mex(options.iter().map(|option| option.normal)), exponents)
    }

    /// The misère value of the position beside `twos` Nim heaps of two.
    pub fn exponent(&self, twos: usize) -> u64 {
        let tail = self.exponents.len() - 2;
        self.exponents[if twos < tail { twos } else { tail + (twos - tail) % 2 }]
    }

    /// The genus after a Nim heap of one is added, if `odd`.
    pub fn plus_one_if(&self, odd: bool) -> Self {
        let flip = |value: &u64| value ^ u64::from(odd);
        Self { normal: flip(&self.normal), exponents: self.exponents.iter().map(flip).collect() }
    }

    pub fn is_fickle(&self) -> bool {
        self.normal <= 1 && self.exponent(0) == self.normal ^ 1
    }

    pub fn tameness(&self, options_are_tame: bool) -> Tameness {
        if !options_are_tame {
            Tameness::Wild
        } else if self.is_fickle() || self.exponent(0) == self.normal {
            Tameness::Tame
        } else if self.normal <= 1 {
            Tameness::Restive
        } else {
            Tameness::Restless
        }
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^", self.normal)?;
        self.exponents.iter().try_for_each(|exponent| match exponent {
            0..=9 => write!(f, "{exponent}"),
            _ => write!(f, "[{exponent}]"),
        })
    }
}
