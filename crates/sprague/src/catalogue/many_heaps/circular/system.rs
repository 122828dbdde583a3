//! Systems of linear equations, inequalities and nim-sums in up to eight heaps, written as in the
//! papers: `a=min, a+b=c+d, 0<a, a^c^e`. The last says that a nim-sum is zero.

use std::cmp::Ordering;

use dashu_int::IBig;
use itertools::Itertools;

use super::members;
use crate::Natural;
use crate::catalogue::losses::cancel;

pub(super) const MAX_HEAPS: usize = 8;

/// The coefficient of each heap in a linear form.
pub type Form = [i8; MAX_HEAPS];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Zero,
    NotNegative,
    Positive,
}

#[derive(Default)]
pub(super) struct System {
    pub forms: Vec<(Form, Sign)>,
    /// Sets of heaps whose nim-sum is zero.
    pub nim_sums: Vec<u8>,
}

fn place(letter: u8) -> usize {
    usize::from(letter - b'a')
}

/// Reads `a+b-c`, or `0`.
fn form(text: &str) -> Form {
    let mut form = Form::default();
    let mut sign = 1;
    for symbol in text.bytes() {
        match symbol {
            b'+' | b'0' => sign = 1,
            b'-' => sign = -1,
            letter => form[place(letter)] += sign,
        }
    }
    form
}

impl System {
    /// Reads a system in `count` heaps from the table of cases.
    pub fn read(text: &str, count: usize) -> Self {
        let mut system = Self::default();
        let heaps = || (b'a'..).take(count).map(|letter| char::from(letter).to_string());
        for clause in text.split(", ") {
            if let Some(least) = clause.strip_suffix("=min") {
                heaps().for_each(|heap| system.compare(least, &heap, Sign::NotNegative));
            } else if let Some(most) = clause.strip_suffix("=max") {
                heaps().for_each(|heap| system.compare(&heap, most, Sign::NotNegative));
            } else if clause.contains('^') {
                system.nim_sums.push(clause.bytes().step_by(2).map(|heap| 1 << place(heap)).sum());
            } else {
                let relations = [("<=", Sign::NotNegative), ("<", Sign::Positive)];
                let relation = relations.into_iter().find(|(symbol, _)| clause.contains(symbol));
                let (symbol, sign) = relation.unwrap_or(("=", Sign::Zero));
                let sides = clause.split(symbol).tuple_windows();
                sides.for_each(|(lower, upper)| system.compare(lower, upper, sign));
            }
        }
        system
    }

    fn compare(&mut self, lower: &str, upper: &str, sign: Sign) {
        let (lower, upper) = (form(lower), form(upper));
        if lower != upper {
            self.forms.push((std::array::from_fn(|heap| upper[heap] - lower[heap]), sign));
        }
    }

    /// The system in the rule language, for the heaps at these places of `h`.
    pub fn condition(&self, order: &[usize]) -> String {
        let forms = self.forms.iter().map(|(form, sign)| {
            let terms = form.iter().zip(order).filter(|(factor, _)| **factor != 0);
            let sum = terms.map(|(factor, place)| format!("({factor}) * h[{place}]")).format(" + ");
            match sign {
                Sign::Zero => format!("{sum} == 0"),
                Sign::NotNegative => format!("{sum} >= 0"),
                Sign::Positive => format!("{sum} > 0"),
            }
        });
        let places = |set: u8| members(set.into()).map(|heap| order[heap]);
        forms.chain(self.nim_sums.iter().map(|&set| cancel(places(set)))).join(" and ")
    }

    pub fn holds(&self, heaps: &[&Natural]) -> bool {
        let has_sign = |(form, sign): &(Form, Sign)| {
            let terms = form.iter().zip(heaps).filter(|(factor, _)| **factor != 0);
            let sum: IBig = terms.map(|(&factor, &heap)| heap.as_ibig() * factor).sum();
            match sum.cmp(&IBig::ZERO) {
                Ordering::Less => false,
                Ordering::Equal => *sign != Sign::Positive,
                Ordering::Greater => *sign != Sign::Zero,
            }
        };
        let cancels = |&set: &u8| {
            members(set.into()).fold(Natural::ZERO, |sum, place| sum ^ heaps[place]).is_zero()
        };
        self.forms.iter().all(has_sign) && self.nim_sums.iter().all(cancels)
    }
}
