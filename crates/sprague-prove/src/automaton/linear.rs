//! Linear equations, inequalities and congruences, and multiples of a square root.
//!
//! When the last digit read is at place `i`, the form is worth `s * U[i] + t * U[i - 1]` so far. The
//! state is `(s, t)` until the digits to come can no longer change the answer.

use dashu_base::UnsignedAbs;
use dashu_int::IBig;
use itertools::Itertools;
use sprague_core::{Error, Meter, Result};

use super::explore::{Reader, explore};
use super::{Automaton, Track, first_tracks};
use crate::System;

/// A larger constant is written on a track of its own, with a state for each digit.
const MAX_SMALL: i64 = 8;
/// A form has about as many states as its coefficients add up to.
const MAX_COEFFICIENT: i64 = 1 << 32;
const SPARE_TRACK: Track = Track::MAX - 1;

/// How a linear form compares with a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// The form equals the constant.
    Equal,
    /// The form is no greater.
    AtMost,
}

#[derive(Clone, Copy)]
enum Test {
    Compare(Comparison),
    Modulo(i64),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sum {
    /// The place within the period, `s` and `t`.
    Open(usize, i64, i64),
    /// The place, which still has to come to the units.
    Holds(usize),
    Fails,
}

/// What a digit 1 on a track adds to `(s, t)`, at each place of the period.
struct Weight {
    by_place: Vec<(i64, i64)>,
    /// The digits below place `i` add between 0 and this multiple of `U[i]`.
    reach: i64,
}

impl Weight {
    fn plain(system: &System, coefficient: i64) -> Self {
        Self { by_place: vec![(coefficient, 0); system.period()], reach: coefficient }
    }
}

struct Form<'a> {
    system: &'a System,
    weights: Vec<Weight>,
    test: Test,
    constant: i64,
}

impl Form<'_> {
    fn automaton(self, tracks: &[Track], meter: &mut Meter) -> Result<Automaton> {
        if self.weights.iter().any(|weight| weight.reach.abs() > MAX_COEFFICIENT) {
            return Err(huge_coefficient());
        }
        let starts = (0..self.system.period()).map(|place| Sum::Open(place, 0, 0)).collect_vec();
        explore(self.system, tracks, self, &starts, meter)?.valid_on(tracks, meter)
    }

    fn below(&self, place: usize) -> usize {
        (place + self.system.period() - 1) % self.system.period()
    }
}

impl Reader for Form<'_> {
    type State = Sum;
    type Partial = Sum;

    fn open(&self, sum: &Sum) -> Sum {
        match *sum {
            Sum::Open(above, s, t) => {
                let (c, d) = self.system.recurrence(self.below(above));
                Sum::Open(self.below(above), i64::from(c) * s + t, i64::from(d) * s)
            }
            Sum::Holds(above) => Sum::Holds(self.below(above)),
            Sum::Fails => Sum::Fails,
        }
    }

    fn read(&self, sum: &Sum, row: usize, digit: u8) -> Sum {
        let Sum::Open(place, s, t) = *sum else { return *sum };
        let ((u, v), digit) = (self.weights[row].by_place[place], i64::from(digit));
        Sum::Open(place, s + u * digit, t + v * digit)
    }

    fn close(&mut self, sum: &Sum) -> Sum {
        let Sum::Open(place, s, t) = *sum else { return *sum };
        // Bounds on the final value over `U[i]`, since `0 <= U[i - 1] <= U[i]`.
        let reaches = || self.weights.iter().map(|weight| weight.reach);
        let least = s + t.min(0) + reaches().map(|reach| reach.min(0)).sum::<i64>();
        let most = s + t.max(0) + reaches().map(|reach| reach.max(0)).sum::<i64>();
        match self.test {
            Test::Modulo(modulus) => Sum::Open(place, s.rem_euclid(modulus), t.rem_euclid(modulus)),
            _ if least > self.constant.max(0) => Sum::Fails,
            _ if most >= self.constant.min(0) => *sum,
            Test::Compare(Comparison::Equal) => Sum::Fails,
            Test::Compare(Comparison::AtMost) => Sum::Holds(place),
        }
    }

    fn accepts(&self, sum: &Sum) -> bool {
        let Sum::Open(0, s, t) = *sum else { return *sum == Sum::Holds(0) };
        let excess = s + t * i64::from(self.system.below_units()) - self.constant;
        match self.test {
            Test::Compare(Comparison::Equal) => excess == 0,
            Test::Compare(Comparison::AtMost) => excess <= 0,
            Test::Modulo(modulus) => excess % modulus == 0,
        }
    }
}

fn huge_coefficient() -> Error {
    Error::too_large("a number is multiplied or divided by more than an automaton can carry")
        .with_help("a factor or a divisor c needs about c states")
}

impl Automaton {
    /// The tuples at which a linear form compares so with a constant.
    pub fn linear(
        system: &System,
        coefficients: &[i64],
        comparison: Comparison,
        constant: &IBig,
        meter: &mut Meter,
    ) -> Result<Self> {
        system.check()?;
        let terms = first_tracks(coefficients.len()).into_iter().zip(coefficients);
        let terms = terms.map(|(track, &coefficient)| (track, coefficient.into())).collect_vec();
        Self::compare(system, &terms, comparison, constant, meter)
    }

    /// The same, on ascending tracks.
    pub(crate) fn compare(
        system: &System,
        terms: &[(Track, IBig)],
        comparison: Comparison,
        constant: &IBig,
        meter: &mut Meter,
    ) -> Result<Self> {
        let mut tracks = terms.iter().map(|(track, _)| *track).collect_vec();
        let weights = terms.iter().map(|(_, coefficient)| {
            let small = i64::try_from(coefficient).ok().filter(|&small| small > i64::MIN);
            Ok(Weight::plain(system, small.ok_or_else(huge_coefficient)?))
        });
        let (weights, test) = (weights.collect::<Result<_>>()?, Test::Compare(comparison));
        let mut form = Form { system, weights, test, constant: 0 };
        if let Ok(small) = i64::try_from(constant)
            && (-MAX_SMALL..=MAX_SMALL).contains(&small)
        {
            return Form { constant: small, ..form }.automaton(&tracks, meter);
        }
        form.weights.push(Weight::plain(system, if *constant < IBig::ZERO { 1 } else { -1 }));
        tracks.push(SPARE_TRACK);
        let written = Self::constant(system, SPARE_TRACK, &constant.unsigned_abs(), meter)?;
        form.automaton(&tracks, meter)?.and(&written, meter)?.project(&[SPARE_TRACK], meter)
    }

    /// The tuples at which a linear form leaves this remainder. All the numbers are small.
    pub(crate) fn congruent(
        system: &System,
        terms: &[(Track, i64)],
        (remainder, modulus): (i64, i64),
        meter: &mut Meter,
    ) -> Result<Self> {
        let tracks = terms.iter().map(|(track, _)| *track).collect_vec();
        let weights = terms.iter().map(|&(_, factor)| Weight::plain(system, factor)).collect();
        let form = Form { system, weights, test: Test::Modulo(modulus), constant: remainder };
        form.automaton(&tracks, meter)
    }

    /// The pairs `(k, floor(k * sqrt(radicand)))`.
    pub(crate) fn root_multiples(
        system: &System,
        radicand: u64,
        meter: &mut Meter,
    ) -> Result<Self> {
        let Some((root, (by_place, scale))) = system.root(radicand).zip(system.numerator_weights())
        else {
            let message = format!("multiples of sqrt({radicand}) are not recognised in {system}");
            return Err(Error::input(message));
        };
        let [k, result, n, floor] = [0, 1, 2, 3];
        let mut compare = |terms: &[(Track, i64)], comparison, constant: i64| {
            let terms = terms.iter().map(|&(track, factor)| (track, factor.into())).collect_vec();
            Self::compare(system, &terms, comparison, &constant.into(), meter)
        };
        let zero = compare(&[(k, 1), (result, 1)], Comparison::Equal, 0)?;
        let before = compare(&[(k, root.multiple), (n, -1)], Comparison::Equal, 1)?;
        let excess = [(k, root.whole), (result, -root.divisor), (floor, 1)];
        let below = compare(&excess, Comparison::AtMost, root.divisor - 1)?;
        let negative = compare(&excess, Comparison::AtMost, -1)?;
        // Putting numerators for the denominators in the digits of n gives floor((n + 1) θ).
        let weights = vec![Weight { by_place, reach: scale }, Weight::plain(system, -scale)];
        let form = Form { system, weights, test: Test::Compare(Comparison::Equal), constant: 0 };
        let floors =
            form.automaton(&[n, floor], meter)?.and(&before, meter)?.project(&[n], meter)?;
        let positive = floors.and(&below, meter)?.minus(&negative, meter)?;
        positive.project(&[floor], meter)?.or(&zero, meter)
    }
}
