//! Linear forms on tracks, and the connectives and quantifiers of statements about them.
//!
//! An automaton may say anything of strings that are not valid. Quantifiers leave those out.

use std::collections::BTreeMap;
use std::ops::{Add, Sub};

use dashu_int::IBig;
use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::{Error, Meter, Result};

use super::arithmetic::Case;
use super::automaton::{Automaton, Track};
use super::counts::Counted;
use super::digits::System;

/// A larger constant is read from a track of its own, since it would cost as many states.
const MAX_CONSTANT: u32 = 16;
pub const MAX_COEFFICIENT: u32 = 1 << 24;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Form {
    /// None of the coefficients is 0.
    pub terms: BTreeMap<Track, IBig>,
    pub constant: IBig,
}

impl Form {
    pub fn of(track: Track) -> Self {
        Self { terms: [(track, IBig::ONE)].into(), constant: IBig::ZERO }
    }

    pub fn number(number: impl Into<IBig>) -> Self {
        Self { terms: BTreeMap::new(), constant: number.into() }
    }

    pub fn times(&self, factor: impl Into<IBig>) -> Self {
        let factor = factor.into();
        let terms = self.terms.iter().map(|(&track, times)| (track, times * &factor));
        let terms = terms.filter(|(_, times)| !times.is_zero()).collect();
        Self { terms, constant: &self.constant * factor }
    }

    pub fn plus(&self, number: i64) -> Self {
        self + &Self::number(number)
    }

    pub fn near(&self) -> usize {
        self.terms.keys().last().map_or(0, |track| track.near)
    }
}

impl Add for &Form {
    type Output = Form;

    fn add(self, other: &Form) -> Form {
        let mut terms = self.terms.clone();
        for (track, times) in &other.terms {
            *terms.entry(*track).or_default() += times;
        }
        terms.retain(|_, times| !times.is_zero());
        Form { terms, constant: &self.constant + &other.constant }
    }
}

impl Sub for &Form {
    type Output = Form;

    fn sub(self, other: &Form) -> Form {
        self.add(&other.times(-1))
    }
}

pub struct Logic {
    pub system: System,
    pub meter: Meter,
    /// The id of the next track. The coordinates of a position have the id 0.
    pub unused: usize,
    /// The conditions under which the current expression is evaluated. Its cases may be wrong
    /// where one of them fails.
    pub path: Vec<Automaton>,
    /// The terms of forms that stand for counts of the digits on a track.
    pub counts: HashMap<Track, (Track, Counted)>,
}

/// Whatever reads expressions under conditions.
pub trait Reasoner: Sized {
    fn logic(&mut self) -> &mut Logic;

    /// The result of `run` must be used only where the condition holds.
    fn assuming<T>(&mut self, when: &Automaton, run: impl FnOnce(&mut Self) -> T) -> T {
        self.logic().path.push(when.clone());
        let result = run(self);
        self.logic().path.pop();
        result
    }

    /// The cases that follow from each case.
    fn each<T, U>(
        &mut self,
        cases: Vec<Case<T>>,
        mut run: impl FnMut(&mut Self, T) -> Result<Vec<Case<U>>>,
    ) -> Result<Vec<Case<U>>> {
        let mut all = Vec::new();
        for Case { when, value } in cases {
            let next = self.assuming(&when, |this| run(this, value))?;
            all.extend(self.logic().under(&when, next)?);
        }
        Ok(all)
    }
}

impl Reasoner for Logic {
    fn logic(&mut self) -> &mut Logic {
        self
    }
}

impl Logic {
    pub fn new(system: System, meter: Meter) -> Self {
        Self { system, meter, unused: 1, path: Vec::new(), counts: HashMap::new() }
    }

    pub fn fresh(&mut self, near: usize) -> Track {
        self.unused += 1;
        Track { near, id: self.unused - 1 }
    }

    pub fn truth(&self, truth: bool) -> Automaton {
        Automaton::constant(self.system.radix(), truth)
    }

    pub fn and(&mut self, left: &Automaton, right: &Automaton) -> Result<Automaton> {
        left.combine(right, |left, right| left && right, &mut self.meter)
    }

    pub fn or(&mut self, left: &Automaton, right: &Automaton) -> Result<Automaton> {
        left.combine(right, |left, right| left || right, &mut self.meter)
    }

    pub fn unless(&mut self, left: &Automaton, right: &Automaton) -> Result<Automaton> {
        left.combine(right, |left, right| left && !right, &mut self.meter)
    }

    /// The same on valid strings, and false on the others.
    pub fn validated(&mut self, mut statement: Automaton) -> Result<Automaton> {
        if matches!(self.system, System::Ostrowski(_)) {
            for track in statement.tracks.clone() {
                let valid = self.system.valid(track, &mut self.meter)?;
                statement = self.and(&statement, &valid)?;
            }
        }
        Ok(statement)
    }

    pub fn is_possible(&mut self, statement: &Automaton) -> Result<bool> {
        Ok(!self.validated(statement.clone())?.is_empty())
    }

    /// The statement, and the conditions under which the current expression is evaluated.
    pub fn reached(&mut self, statement: &Automaton) -> Result<Automaton> {
        let mut all = statement.clone();
        for condition in self.path.iter().rev() {
            if !all.is_empty() {
                all = all.combine(condition, |left, right| left && right, &mut self.meter)?;
            }
        }
        Ok(all)
    }

    pub fn is_reached(&mut self, statement: &Automaton) -> Result<bool> {
        let all = self.reached(statement)?;
        self.is_possible(&all)
    }

    /// That some case holds and passes a test, for some numbers on the tracks from `first` on.
    pub fn some<T>(
        &mut self,
        first: usize,
        cases: &[Case<T>],
        mut test: impl FnMut(&mut Self, &T) -> Result<Automaton>,
    ) -> Result<Automaton> {
        let mut some = self.truth(false);
        for case in cases {
            let factors = [case.when.clone(), test(self, &case.value)?];
            let way = self.exists(first, &factors)?;
            some = self.or(&some, &way)?;
        }
        Ok(some)
    }

    /// That no case holds.
    pub fn none<T>(&mut self, first: usize, cases: &[Case<T>]) -> Result<Automaton> {
        Ok(self.some(first, cases, |this, _| Ok(this.truth(true)))?.complement())
    }

    /// That all the factors hold, for some numbers on the tracks whose ids are `first` or more.
    pub fn exists(&mut self, first: usize, factors: &[Automaton]) -> Result<Automaton> {
        let mut all = self.truth(true);
        for (at, factor) in factors.iter().enumerate() {
            all = self.and(&all, factor)?;
            let is_needed =
                |track: &Track| factors[at + 1..].iter().any(|it| it.tracks.contains(track));
            let done = all.tracks.iter().rev().filter(|it| it.id >= first && !is_needed(it));
            for track in done.copied().collect_vec() {
                all = self.validated(all)?.without(track, &mut self.meter)?;
            }
        }
        Ok(all)
    }

    pub fn equal(&mut self, left: &Form, right: &Form) -> Result<Automaton> {
        self.compare(left - right, true)
    }

    pub fn at_most(&mut self, left: &Form, right: &Form) -> Result<Automaton> {
        self.compare(left - right, false)
    }

    pub fn less(&mut self, left: &Form, right: &Form) -> Result<Automaton> {
        self.at_most(&left.plus(1), right)
    }

    fn compare(&mut self, mut form: Form, is_equation: bool) -> Result<Automaton> {
        if self.has_count(&form) {
            let is_low = self.count_is_low(&form)?;
            let is_high = is_equation.then(|| self.count_is_low(&form.times(-1))).transpose()?;
            return self.and(&is_low, &is_high.unwrap_or(self.truth(true)));
        }
        let small = |number: &IBig, most: u32| {
            i64::try_from(number).ok().filter(|number| number.unsigned_abs() <= u64::from(most))
        };
        let Some(constant) = small(&form.constant, MAX_CONSTANT) else {
            let (track, sign) = (self.fresh(form.near()), form.constant.signum());
            let size = std::mem::take(&mut form.constant) * &sign;
            let number = self.system.number(track, &size, &mut self.meter)?;
            let holds = self.compare(&form + &Form::of(track).times(sign), is_equation)?;
            return self.exists(track.id, &[number, holds]);
        };
        let summand =
            |(&track, times): (&Track, &IBig)| Some((track, small(times, MAX_COEFFICIENT)?));
        let Some(summands) = form.terms.iter().map(summand).collect::<Option<Vec<_>>>() else {
            let message = format!("a coefficient is over the checker's limit of {MAX_COEFFICIENT}");
            return Err(Error::input(message));
        };
        let holds = self.system.compare(&summands, constant, is_equation, &mut self.meter)?;
        self.validated(holds)
    }

    /// Factors whose conjunction says that an automaton on the coordinates, and perhaps on a last
    /// track more, accepts these numbers. It uses new tracks.
    pub fn applied(&mut self, relation: &Automaton, numbers: &[Form]) -> Result<Vec<Automaton>> {
        let (mut tracks, mut factors) = (Vec::new(), Vec::new());
        for (own, number) in relation.tracks.iter().zip_eq(numbers) {
            let same =
                number.terms.keys().find(|&&it| it.near == own.near && *number == Form::of(it));
            let same = same.filter(|_| !self.has_count(number));
            let track = same.copied().unwrap_or_else(|| self.fresh(own.near));
            if same.is_none() {
                factors.push(self.equal(&Form::of(track), number)?);
            }
            tracks.push(track);
        }
        factors.push(relation.on(tracks));
        Ok(factors)
    }
}
