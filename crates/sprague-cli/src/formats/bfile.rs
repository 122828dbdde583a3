//! The b-files of the OEIS: lines of an index and an integer, with no index left out.

use std::io::{self, Write};

use sprague::{Basis, Error, Natural, Result};

const MAX_DIGITS: usize = 1000;

/// Terms that the OEIS accepts.
pub struct Bfile<Terms> {
    first: Natural,
    terms: Terms,
}

impl<Terms: Iterator<Item = Natural> + Clone> Bfile<Terms> {
    /// The terms from the index `first` on, or the reason why they make no b-file.
    pub fn new(first: Natural, terms: Terms, basis: Basis) -> Result<Self> {
        if basis == Basis::Conjectured {
            return Err(refusal("the terms are only conjectured"));
        }
        if terms.clone().next().is_none() {
            return Err(refusal("there is no term"));
        }
        let bound = Natural::from(10u8).pow(MAX_DIGITS);
        match terms.clone().position(|term| term >= bound) {
            Some(at) => Err(refusal(format!("term {} has over {MAX_DIGITS} digits", first + at))),
            None => Ok(Self { first, terms }),
        }
    }

    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        self.terms
            .enumerate()
            .try_for_each(|(at, term)| writeln!(out, "{} {term}", &self.first + at))
    }
}

pub fn refusal(why: impl std::fmt::Display) -> Error {
    Error::input(format!("the OEIS would not accept this b-file: {why}"))
        .with_help("choose another range, or --format csv")
}
