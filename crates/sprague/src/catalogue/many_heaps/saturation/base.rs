//! Numbers in a mixed base, added and subtracted digit by digit with no carry.

use std::fmt;

use dashu_base::DivRem;
use itertools::Itertools;

use crate::{Error, Natural, Result};

/// The radices, lowest place first. The last repeats for ever, and differs from the one before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Base(Vec<Natural>);

impl Base {
    pub fn new(mut radices: Vec<Natural>) -> Result<Self> {
        if radices.is_empty() || radices.iter().any(|radix| *radix <= Natural::ONE) {
            return Err(Error::input("a base is a list of radices, each at least 2"));
        }
        while matches!(radices.as_slice(), [.., before, last] if before == last) {
            radices.pop();
        }
        Ok(Self(radices))
    }

    pub fn binary() -> Self {
        Self(vec![2u8.into()])
    }

    pub fn radices(&self) -> &[Natural] {
        &self.0
    }

    pub(super) fn radix(&self, place: usize) -> &Natural {
        &self.0[place.min(self.0.len() - 1)]
    }

    /// What a one is worth at this place.
    pub(super) fn unit(&self, place: usize) -> Natural {
        let listed = place.min(self.0.len());
        self.0[..listed].iter().product::<Natural>() * self.radix(place).pow(place - listed)
    }

    pub(super) fn digit(&self, number: &Natural, place: usize) -> Natural {
        number / self.unit(place) % self.radix(place)
    }

    /// The digits, lowest first, with no zero at the top.
    pub(super) fn digits(&self, number: &Natural) -> impl Iterator<Item = Natural> {
        let mut rest = number.clone();
        (0..).map_while(move |place| {
            let (higher, digit) = (!rest.is_zero()).then(|| (&rest).div_rem(self.radix(place)))?;
            rest = higher;
            Some(digit)
        })
    }

    /// The number with these digits, each taken modulo its radix.
    pub(super) fn number(&self, digits: &[Natural]) -> Natural {
        digits.iter().enumerate().rev().fold(Natural::ZERO, |number, (place, digit)| {
            number * self.radix(place) + digit % self.radix(place)
        })
    }

    /// `a - b` modulo the radix at this place.
    pub(super) fn digit_difference(&self, a: &Natural, b: &Natural, place: usize) -> Natural {
        let radix = self.radix(place);
        (a + radix - b % radix) % radix
    }

    pub(super) fn sum<'a>(&self, numbers: impl IntoIterator<Item = &'a Natural>) -> Natural {
        let mut totals: Vec<Natural> = Vec::new();
        for (place, digit) in numbers.into_iter().flat_map(|number| self.digits(number).enumerate())
        {
            match totals.get_mut(place) {
                Some(total) => *total += digit,
                None => totals.push(digit),
            }
        }
        self.number(&totals)
    }

    pub(super) fn difference(&self, a: &Natural, b: &Natural) -> Natural {
        let digits = self.digits(a).zip_longest(self.digits(b)).map(|pair| pair.or_default());
        let digits = digits.enumerate().map(|(place, (a, b))| self.digit_difference(&a, &b, place));
        self.number(&digits.collect_vec())
    }

    /// The lowest place at which any of the numbers has a digit that is not zero.
    pub(super) fn order<'a>(
        &self,
        numbers: impl IntoIterator<Item = &'a Natural>,
    ) -> Option<usize> {
        let order = |number| self.digits(number).position(|digit| !digit.is_zero());
        numbers.into_iter().filter_map(order).min()
    }

    /// The highest place at which two numbers differ.
    pub(super) fn highest_difference(&self, a: &Natural, b: &Natural) -> usize {
        self.digits(&self.difference(a, b)).count().saturating_sub(1)
    }

    /// Whether these amounts, taken from the heaps, make a move of a saturation: their ordinary sum
    /// ends in as few zeros as any of them.
    pub fn saturates(&self, taken: &[Natural]) -> bool {
        self.order(taken).is_some_and(|order| Some(order) == self.order([&taken.iter().sum()]))
    }
}

impl fmt::Display for Base {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.iter().format(","))
    }
}
