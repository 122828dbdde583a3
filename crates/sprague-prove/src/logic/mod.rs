//! First-order formulas about natural numbers, shared, and in no number system yet.

mod cases;
mod compile;
mod factors;
mod linear;
mod near;
mod number;

use dashu_base::RemEuclid;
use dashu_int::IBig;
use hashbrown::HashMap;
use itertools::Itertools;

pub(crate) use compile::Compiler;
use factors::LargeFactors;
pub(crate) use linear::Linear;
pub(crate) use number::Number;

use crate::automaton::{Comparison, Tally, Track};

/// A variable is a track. Its high bits name a coordinate, so that in a diagram the numbers that
/// belong to one coordinate lie together.
const SERIAL_BITS: u32 = 20;
/// The most parts of an option.
pub(crate) const MAX_PARTS: usize = 16;
const MAX_DEPTH: u32 = 400;

/// The track of a coordinate: of the position if `copy` is 0, and else of a part of an option.
pub(crate) fn track(coordinate: usize, copy: usize) -> Track {
    (coordinate << SERIAL_BITS | copy) as Track
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Formula(usize);

impl Formula {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

/// A relation that has an automaton of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    /// `(a, b, result)`, by a table of four bits.
    Bitwise(u8),
    /// `(k, floor(k * sqrt(d)))`.
    Root(u64),
    /// `(n, a place value in n)`.
    Term,
    Tally(Tally),
    /// A position that is lost.
    Losing,
    /// A position and its value.
    Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Node {
    Truth(bool),
    /// The form compares so with zero.
    Compare(Comparison, Linear),
    /// The terms, the remainder and the modulus.
    Congruent(Vec<(Track, i64)>, i64, i64),
    Holds(Relation, Vec<Track>),
    Not(Formula),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Exists(Vec<Track>, Formula),
}

/// What a variable may stand for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Function {
    /// The number, or 0 if it is negative.
    Natural(Number),
    /// The floor of the quotient by a positive number, or 0 if it is negative.
    Quotient(Linear, IBig),
    /// The last number of a relation.
    Result(Relation, Vec<Track>),
}

/// A store of formulas.
///
/// Some variables are defined: each is a total function of others. An atom that uses one binds it
/// by its definition, which means the same under any number of negations.
#[derive(Clone, Debug)]
pub(crate) struct Logic {
    nodes: Vec<(Node, u32)>,
    index: HashMap<Node, Formula>,
    functions: HashMap<Function, Track>,
    definitions: HashMap<Track, Formula>,
    /// For a greatest number, or a least, the numbers of which it is that.
    extremes: HashMap<(bool, Number), Vec<Number>>,
    pub large_factors: LargeFactors,
    serial: u32,
    deepest: u32,
}

impl Logic {
    pub fn new() -> Self {
        Self {
            nodes: vec![(Node::Truth(false), 0), (Node::Truth(true), 0)],
            index: HashMap::new(),
            functions: HashMap::new(),
            definitions: HashMap::new(),
            extremes: HashMap::new(),
            large_factors: LargeFactors::default(),
            serial: 2 * MAX_PARTS as u32 + 2,
            deepest: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether there are too many variables to name, or a formula is too deep to compile.
    pub fn is_overgrown(&self) -> bool {
        self.deepest > MAX_DEPTH || self.serial >= 1 << SERIAL_BITS
    }

    fn node(&self, formula: Formula) -> &Node {
        &self.nodes[formula.0].0
    }

    fn share(&mut self, node: Node) -> Formula {
        if let Some(&formula) = self.index.get(&node) {
            return formula;
        }
        let inner = match &node {
            Node::Not(one) | Node::Exists(_, one) => std::slice::from_ref(one),
            Node::And(all) | Node::Or(all) => all,
            _ => &[],
        };
        let depth = 1 + inner.iter().map(|one| self.nodes[one.0].1).max().unwrap_or(0);
        self.deepest = self.deepest.max(depth);
        self.index.insert(node.clone(), Formula(self.len()));
        self.nodes.push((node, depth));
        Formula(self.len() - 1)
    }

    /// A new variable, beside the last of some others.
    pub fn fresh(&mut self, beside: impl IntoIterator<Item = Track>) -> Track {
        self.serial += 1;
        beside.into_iter().max().unwrap_or(0) >> SERIAL_BITS << SERIAL_BITS | self.serial
    }

    /// A new variable, for the one number of which a formula holds.
    pub fn define(
        &mut self,
        beside: impl IntoIterator<Item = Track>,
        is: impl FnOnce(&mut Self, Track) -> Formula,
    ) -> Track {
        let variable = self.fresh(beside);
        let definition = is(self, variable);
        self.definitions.insert(variable, definition);
        variable
    }

    fn atom(&mut self, node: Node, variables: Vec<Track>) -> Formula {
        let mut formula = self.share(node);
        for variable in variables.into_iter().unique() {
            if let Some(&definition) = self.definitions.get(&variable) {
                let both = self.and([definition, formula]);
                formula = self.exists(&[variable], both);
            }
        }
        formula
    }

    pub fn holds(&mut self, relation: Relation, variables: &[Track]) -> Formula {
        self.atom(Node::Holds(relation, variables.to_vec()), variables.to_vec())
    }

    pub fn is_zero(&mut self, form: &Linear) -> Formula {
        let Some((_, first)) = form.terms.first() else { return truth(form.constant.is_zero()) };
        let form = if *first < IBig::ZERO { form.times(&IBig::NEG_ONE) } else { form.clone() };
        let content = form.content(&IBig::ZERO);
        if form.offset(-1).is_natural() || !(&form.constant % &content).is_zero() {
            return Formula::FALSE;
        }
        self.atom(Node::Compare(Comparison::Equal, form.over(&content)), form.variables().collect())
    }

    pub fn is_negative(&mut self, form: &Linear) -> Formula {
        if form.is_natural() || form.complement().is_natural() {
            return truth(!form.is_natural());
        } else if form.terms[0].1 < IBig::ZERO {
            let opposite = self.is_negative(&form.complement());
            return self.not(opposite);
        }
        let reduced = form.over(&form.content(&IBig::ZERO)).offset(1);
        self.atom(Node::Compare(Comparison::AtMost, reduced), form.variables().collect())
    }

    /// The condition that a small positive number divides a form.
    fn divides(&mut self, modulus: i64, form: &Linear) -> Formula {
        let reduced = |number: &IBig| {
            i64::try_from(number.rem_euclid(IBig::from(modulus))).expect("it is below the modulus")
        };
        let terms = form.terms.iter().map(|(track, factor)| (*track, reduced(factor)));
        let terms = terms.filter(|(_, factor)| *factor != 0).collect_vec();
        let (remainder, variables) = (reduced(&-&form.constant), terms.iter().map(|term| term.0));
        match variables.collect_vec() {
            none if none.is_empty() => truth(remainder == 0),
            variables => self.atom(Node::Congruent(terms, remainder, modulus), variables),
        }
    }

    pub fn not(&mut self, formula: Formula) -> Formula {
        match self.node(formula) {
            Node::Truth(holds) => truth(!holds),
            Node::Not(inner) => *inner,
            _ => self.share(Node::Not(formula)),
        }
    }

    pub fn and(&mut self, all: impl IntoIterator<Item = Formula>) -> Formula {
        self.connect(true, all)
    }

    pub fn or(&mut self, any: impl IntoIterator<Item = Formula>) -> Formula {
        self.connect(false, any)
    }

    fn connect(&mut self, is_and: bool, formulas: impl IntoIterator<Item = Formula>) -> Formula {
        const MAX_INLINED: usize = 64;
        let mut parts = Vec::new();
        for formula in formulas {
            match self.node(formula) {
                Node::Truth(holds) if *holds == is_and => {}
                Node::Truth(_) => return formula,
                Node::And(inner) if is_and && inner.len() < MAX_INLINED => parts.extend(inner),
                Node::Or(inner) if !is_and && inner.len() < MAX_INLINED => parts.extend(inner),
                _ => parts.push(formula),
            }
        }
        parts.sort_unstable();
        parts.dedup();
        let is_denied = |part: &Formula| matches!(self.node(*part), Node::Not(inner) if parts.binary_search(inner).is_ok());
        match parts[..] {
            [] => truth(is_and),
            [only] => only,
            _ if parts.iter().any(is_denied) => truth(!is_and),
            _ => self.share(if is_and { Node::And(parts) } else { Node::Or(parts) }),
        }
    }

    pub fn exists(&mut self, variables: &[Track], formula: Formula) -> Formula {
        match self.node(formula) {
            Node::Truth(_) => formula,
            _ if variables.is_empty() => formula,
            Node::Or(any) => {
                let each = any.clone().into_iter().map(|one| self.exists(variables, one));
                let each = each.collect_vec();
                self.or(each)
            }
            _ => self.share(Node::Exists(variables.to_vec(), formula)),
        }
    }
}

pub(crate) fn truth(holds: bool) -> Formula {
    if holds { Formula::TRUE } else { Formula::FALSE }
}
