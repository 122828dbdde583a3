//! Expressions of the rule language as text, with just the brackets that a reader wants.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;

const OPPOSITES: [(&str, &str); 4] = [("==", "!="), ("<=", ">"), ("<", ">="), ("in", "not in")];
const EXOTIC: [&str; 6] = ["popcount", "bit_length", "isqrt", "gcd", " & ", "(-1) **"];

/// How tightly the outermost operator binds, from the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Choice,
    Logic,
    Comparison,
    Bits,
    Sum,
    Product,
    Power,
    Atom,
}

#[derive(Clone, Debug)]
pub struct Formula {
    text: String,
    level: Level,
    sign: &'static str,
    /// Those of a comparison or a nim-sum, which may be written in another way.
    sides: Option<Arc<[Self; 2]>>,
}

impl Formula {
    /// Text that never needs brackets: a name, a call or a list.
    pub fn atom(text: impl fmt::Display) -> Self {
        Self { text: text.to_string(), level: Level::Atom, sign: "", sides: None }
    }

    pub fn number(number: i64) -> Self {
        Self { level: if number < 0 { Level::Sum } else { Level::Atom }, ..Self::atom(number) }
    }

    pub fn call(name: &str, arguments: impl IntoIterator<Item = impl fmt::Display>) -> Self {
        Self::atom(format_args!("{name}({})", arguments.into_iter().format(", ")))
    }

    /// One item bare, and several in brackets.
    pub fn tuple(items: &[impl fmt::Display]) -> Self {
        match items {
            [only] => Self::atom(only),
            _ => Self::call("", items),
        }
    }

    /// The item of a list at this index.
    pub fn pick(items: impl IntoIterator<Item = impl fmt::Display>, index: &Self) -> Self {
        Self::atom(format_args!("[{}][{index}]", items.into_iter().format(", ")))
    }

    pub fn choice(condition: &Self, yes: &Self, no: &Self) -> Self {
        let [yes, condition] = [yes, condition].map(|part| part.wrap(part.level == Level::Choice));
        Self { level: Level::Choice, ..Self::atom(format_args!("{yes} if {condition} else {no}")) }
    }

    pub fn join(&self, sign: &'static str, right: &Self) -> Self {
        let level = match sign {
            "or" | "and" => Level::Logic,
            "xor" | "&" => Level::Bits,
            "+" | "-" => Level::Sum,
            "*" | "//" | "%" => Level::Product,
            "**" => Level::Power,
            _ => Level::Comparison,
        };
        let needs_brackets = |part: &Self, is_left: bool| match level {
            _ if part.level < level => true,
            Level::Logic => part.level == level && part.sign != sign,
            Level::Bits => part.level < Level::Power && part.sign != sign,
            Level::Sum if !is_left => part.level == level && sign == "-",
            Level::Sum | Level::Product if is_left => false,
            _ => part.level == level,
        };
        let keeps_sides = level == Level::Comparison || sign == "xor";
        let sides = keeps_sides.then(|| Arc::new([self.clone(), right.clone()]));
        let left = self.wrap(needs_brackets(self, true));
        let right = right.wrap(needs_brackets(right, false));
        Self { text: format!("{left} {sign} {right}"), level, sign, sides }
    }

    /// This formula and a number, leaving out an operation that does nothing.
    pub fn with(&self, sign: &'static str, number: i64) -> Self {
        match (sign, number) {
            ("+", 0) | ("//", 1) => self.clone(),
            ("+", ..0) => self.with("-", -number),
            _ => self.join(sign, &Self::number(number)),
        }
    }

    /// At least one item, with an associative operator between them.
    pub fn chain(sign: &'static str, items: impl IntoIterator<Item = Self>) -> Self {
        items.into_iter().reduce(|left, right| left.join(sign, &right)).expect("there is an item")
    }

    /// A sum of multiples and a constant, with what is added before what is subtracted.
    pub fn linear(terms: impl IntoIterator<Item = (i64, Self)>, constant: i64) -> Self {
        let one = Self::number(1);
        let terms = terms.into_iter().chain([(constant, one.clone())]);
        let terms = terms.filter(|(times, _)| *times != 0).sorted_by_key(|(times, _)| *times < 0);
        let sum = terms.fold(None, |sum: Option<Self>, (times, term)| {
            let factor = if sum.is_some() { times.abs() } else { times };
            let term = match factor {
                _ if term == one => Self::number(factor),
                1 => term,
                _ => Self::number(factor).join("*", &term),
            };
            Some(sum.map_or(term.clone(), |sum| sum.join(if times < 0 { "-" } else { "+" }, &term)))
        });
        sum.unwrap_or(Self::number(0))
    }

    /// The test for being, or for not being, one of some numbers or tuples.
    pub fn among(&self, is_in: bool, items: impl IntoIterator<Item = impl fmt::Display>) -> Self {
        match &items.into_iter().collect_vec()[..] {
            [only] => self.join(if is_in { "==" } else { "!=" }, &Self::atom(only)),
            items => {
                let set = Self::atom(format_args!("{{{}}}", items.iter().format(", ")));
                self.join(if is_in { "in" } else { "not in" }, &set)
            }
        }
    }

    /// The test for being zero. For the nim-sum of two terms, it is that they are equal.
    pub fn is_zero(&self) -> Self {
        match (self.sign, self.sides.as_deref()) {
            ("xor", Some([left, right])) if left.sign != "xor" && right.sign != "xor" => {
                left.join("==", right)
            }
            _ => self.with("==", 0),
        }
    }

    /// A comparison is turned round.
    pub fn negated(&self) -> Self {
        let mut pairs = OPPOSITES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        if let Some((_, opposite)) = pairs.find(|&(own, _)| own == self.sign)
            && let Some([left, right]) = self.sides.as_deref()
        {
            return left.join(opposite, right);
        }
        let text = format!("not {}", self.wrap(self.level < Level::Atom));
        Self { text, level: Level::Comparison, sign: "not", sides: None }
    }

    /// The number of names, numbers and operators, by which one formula is simpler than another.
    pub fn size(&self) -> usize {
        self.text.split([' ', '(', ')', '[', ']', '{', '}', ',']).filter(|s| !s.is_empty()).count()
    }

    /// How hard it is to read. What fits by coincidence costs more than linear conditions and
    /// residues do, and a number in a set costs less than a name.
    pub fn cost(&self) -> usize {
        let exotic: usize = EXOTIC.iter().map(|word| self.text.matches(word).count()).sum();
        let is_number = |word: &str| word.trim_matches(['(', ')', ']', ',']).parse::<i64>().is_ok();
        let nonlinear =
            self.text.split(' ').tuple_windows().filter(|&(left, sign, right)| match sign {
                "*" => !is_number(left) && !is_number(right),
                _ => ["//", "%"].contains(&sign) && !is_number(right),
            });
        let sets = self.text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let listed: usize = sets.map(|set| set.matches(',').count()).sum();
        2 * self.size() - listed + 8 * (exotic + nonlinear.count())
    }

    fn wrap(&self, in_brackets: bool) -> String {
        if in_brackets { format!("({self})") } else { self.text.clone() }
    }
}

/// Formulas that read the same are the same, however they were put together.
impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Formula {}

impl Hash for Formula {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_nim_sum_of_two_terms_is_zero_where_they_are_equal() {
        let [x, y, z] = ["x", "y", "z"].map(Formula::atom);
        let (pair, third) = (x.join("xor", &y), x.with("//", 3));
        for (formula, zero) in [
            (third.join("xor", &y), "x // 3 == y"),
            (Formula::call("min", [&pair, &z]).join("xor", &z), "min(x xor y, z) == z"),
            (x.join("<", &y).join("xor", &z), "(x < y) == z"),
            (pair.join("xor", &z), "x xor y xor z == 0"),
            (third, "x // 3 == 0"),
        ] {
            assert_eq!(formula.is_zero().to_string(), zero);
            assert_eq!(formula.is_zero().negated().to_string(), zero.replace("==", "!="));
        }
    }
}
