//! The orders of the coordinates under which flattened rules stay the same.
//!
//! Equal forms get equal numbers. A form forgets the order of operands that commute, of conditions
//! and of loops, and knows a loop's variable by its range. An order is a symmetry if the rules,
//! with the coordinates renamed by it, have the same forms as before.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::MoveKind;

use crate::language::Datum;
use crate::language::ir::{Clause, Expr, Fold, Op, Program, Rule, Term};

/// The most nodes that are read, for all orders together.
const MAX_NODES: usize = 100_000;

type Id = usize;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Head {
    Coordinate(usize),
    Constant(Datum),
    /// The variable of a loop, after so many others with the same range.
    Loop(usize),
    /// A sum, with how many of its terms are added. The others are subtracted.
    Sum(usize),
    Apply(Op),
    Call(usize),
    Choice,
    /// `and` or `or`, for its value or only for its truth.
    Logic {
        is_and: bool,
        is_condition: bool,
    },
    Fold(Fold),
    Condition,
    Clauses,
    Part(usize),
    /// Whether it has an option, or else wins at once.
    Move(bool),
}

struct Reader<'a> {
    ids: &'a mut BTreeMap<(Head, Vec<Id>), Id>,
    nodes_left: &'a mut usize,
    game: usize,
    order: &'a [usize],
    slots: HashMap<usize, Id>,
    /// The ranges of the loops around.
    ranges: Vec<Id>,
}

/// Some orders of the coordinates of a game. The position whose coordinate `i` is `p[order[i]]`
/// plays as `p` does. They are the swaps of neighbours if every order will do.
pub fn reorderings(flat: &Program, game: usize) -> Vec<Vec<usize>> {
    let axes = flat.games[game].coordinates.len();
    let same = (0..axes).collect_vec();
    let (mut ids, mut nodes_left) = (Default::default(), MAX_NODES);
    let mut is_symmetry = |order: &Vec<usize>| {
        let (ids, nodes_left) = (&mut ids, &mut nodes_left);
        let mut reader =
            Reader { ids, nodes_left, game, order, slots: HashMap::new(), ranges: Vec::new() };
        reader.rules(flat, &same).is_some_and(|forms| Some(forms) == reader.rules(flat, order))
    };
    let neighbours = neighbour_swaps(axes);
    if neighbours.iter().all(&mut is_symmetry) {
        return neighbours;
    }
    let turn = |by| (0..axes).map(|axis| (axis + by) % axes).collect_vec();
    let reflections = (0..axes).map(|by| turn(by).into_iter().rev().collect_vec());
    let swaps = (0..axes).array_combinations().map(|[a, b]| swap(axes, a, b));
    let orders = swaps.chain((1..axes).map(turn)).chain(reflections).sorted().dedup();
    orders.filter(|order| *order != same).filter(is_symmetry).collect()
}

/// Whether every order of a game's coordinates plays alike.
pub fn takes_any_order(flat: &Program, game: usize) -> bool {
    reorderings(flat, game) == neighbour_swaps(flat.games[game].coordinates.len())
}

fn swap(axes: usize, a: usize, b: usize) -> Vec<usize> {
    let mut order = (0..axes).collect_vec();
    order.swap(a, b);
    order
}

fn neighbour_swaps(axes: usize) -> Vec<Vec<usize>> {
    (1..axes).map(|axis| swap(axes, axis - 1, axis)).collect()
}

impl Reader<'_> {
    fn id(&mut self, head: Head, inner: Vec<Id>) -> Option<Id> {
        *self.nodes_left = self.nodes_left.checked_sub(1)?;
        let next = self.ids.len();
        Some(*self.ids.entry((head, inner)).or_insert(next))
    }

    /// The forms of the rules and of the forbidden positions, with the coordinates so named.
    fn rules(&mut self, flat: &Program, names: &[usize]) -> Option<BTreeSet<Id>> {
        for (slot, &name) in names.iter().enumerate() {
            let coordinate = self.id(Head::Coordinate(name), Vec::new())?;
            self.slots.insert(slot, coordinate);
        }
        let game = &flat.games[self.game];
        let mut forms =
            game.rules.iter().map(|rule| self.rule(rule)).collect::<Option<Vec<_>>>()?;
        for (condition, _) in &game.forbidden {
            forms.push(self.condition(condition)?);
        }
        Some(forms.into_iter().collect())
    }

    fn rule(&mut self, rule: &Rule) -> Option<Id> {
        let is_plain = rule.kind == MoveKind::Ordinary || rule.terms.is_none();
        self.within(is_plain.then_some(&rule.clauses)?, |this| {
            let parts = rule.terms.iter().flatten().map(|term| this.part(term));
            let parts = parts.collect::<Option<Vec<_>>>()?.into_iter().sorted().collect();
            this.id(Head::Move(rule.terms.is_some()), parts)
        })
    }

    /// By induction a part plays as its images do, so the least of them stands for it.
    fn part(&mut self, term: &Term) -> Option<Id> {
        self.within(&term.clauses, |this| {
            let mut least = this.values(&term.arguments)?;
            if term.game == this.game {
                let image = |at: &Vec<Id>| this.order.iter().map(|&axis| at[axis]).collect_vec();
                let images = std::iter::successors(Some(image(&least)), |at| Some(image(at)));
                least = images.take_while_inclusive(|at| *at != least).min()?;
            }
            least.push(this.value(&term.copies)?);
            this.id(Head::Part(term.game), least)
        })
    }

    fn within(
        &mut self,
        clauses: &[Clause],
        body: impl FnOnce(&mut Self) -> Option<Id>,
    ) -> Option<Id> {
        let (outer, mut forms) = (self.ranges.len(), Vec::new());
        for clause in clauses {
            match clause {
                Clause::If(condition) => forms.push(self.condition(condition)?),
                Clause::Let(slot, value) => {
                    let value = self.value(value)?;
                    self.slots.insert(*slot, value);
                }
                Clause::For(slot, range) => {
                    let range = self.value(range)?;
                    let earlier = self.ranges.iter().filter(|&&other| other == range).count();
                    let variable = self.id(Head::Loop(earlier), vec![range])?;
                    self.ranges.push(range);
                    self.slots.insert(*slot, variable);
                    forms.push(variable);
                }
            }
        }
        forms.sort_unstable();
        forms.push(body(self)?);
        self.ranges.truncate(outer);
        self.id(Head::Clauses, forms)
    }

    fn condition(&mut self, expr: &Expr) -> Option<Id> {
        let form = match expr {
            Expr::And(_) | Expr::Or(_) => {
                let is_and = matches!(expr, Expr::And(_));
                let sides = operands(expr, &|side| match (side, is_and) {
                    (Expr::And(sides), true) | (Expr::Or(sides), false) => Some(&sides[..]),
                    _ => None,
                });
                let sides = sides.into_iter().map(|side| self.condition(side));
                let sides = sides.collect::<Option<Vec<_>>>()?.into_iter().sorted().collect();
                self.id(Head::Logic { is_and, is_condition: true }, sides)?
            }
            _ => self.value(expr)?,
        };
        self.id(Head::Condition, vec![form])
    }

    fn values<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<Id>> {
        exprs.into_iter().map(|expr| self.value(expr)).collect()
    }

    fn in_any_order<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<Id>> {
        Some(self.values(exprs)?.into_iter().sorted().collect())
    }

    fn value(&mut self, expr: &Expr) -> Option<Id> {
        use Op::*;
        let (head, inner) = match expr {
            Expr::Constant(datum) => (Head::Constant(datum.clone()), Vec::new()),
            Expr::Variable(slot) => return self.slots.get(slot).copied(),
            Expr::Apply(Add | Subtract, ..) => {
                let mut terms = [Vec::new(), Vec::new()];
                signed_terms(expr, 0, &mut terms);
                let [added, subtracted] = terms.map(|terms| self.in_any_order(terms));
                (Head::Sum(added.as_ref()?.len()), [added?, subtracted?].concat())
            }
            Expr::Apply(op @ (Multiply | Min | Max | Xor | BitAnd | BitOr | Gcd | Lcm), ..) => {
                let all = operands(expr, &|side| match side {
                    Expr::Apply(inner, sides, _) if inner == op => Some(sides),
                    _ => None,
                });
                (Head::Apply(*op), self.in_any_order(all)?)
            }
            Expr::Apply(Equal, sides, _) => (Head::Apply(Equal), self.in_any_order(sides)?),
            Expr::Apply(Sorted, list, _) if let [Expr::Apply(List, items, _)] = &list[..] => {
                (Head::Apply(Sorted), self.in_any_order(items)?)
            }
            Expr::Apply(Not, inner, _) => (Head::Apply(Not), vec![self.condition(&inner[0])?]),
            Expr::Apply(op, inner, _) => (Head::Apply(*op), self.values(inner)?),
            Expr::Call(function, inner, _) => (Head::Call(*function), self.values(inner)?),
            Expr::If(parts) => (
                Head::Choice,
                [vec![self.condition(&parts[0])?], self.values(&parts[1..])?].concat(),
            ),
            Expr::And(sides) | Expr::Or(sides) => {
                let is_and = matches!(expr, Expr::And(_));
                (Head::Logic { is_and, is_condition: false }, self.values(&sides[..])?)
            }
            Expr::Fold(Fold::List, ..) | Expr::Probe(..) => return None,
            Expr::Fold(fold, clauses, body, _) => {
                (Head::Fold(*fold), vec![self.within(clauses, |this| this.value(body))?])
            }
        };
        self.id(head, inner)
    }
}

/// The leaves of a tree of one operation, whose sides `split` gives.
fn operands<'e>(expr: &'e Expr, split: &dyn Fn(&'e Expr) -> Option<&'e [Expr]>) -> Vec<&'e Expr> {
    match split(expr) {
        Some(sides) => sides.iter().flat_map(|side| operands(side, split)).collect(),
        None => vec![expr],
    }
}

/// Sorts the terms of a sum into those that are added, at 0, and those that are subtracted.
fn signed_terms<'e>(expr: &'e Expr, sign: usize, terms: &mut [Vec<&'e Expr>; 2]) {
    match expr {
        Expr::Apply(op @ (Op::Add | Op::Subtract), sides, _) => {
            signed_terms(&sides[0], sign, terms);
            signed_terms(&sides[1], sign ^ usize::from(*op == Op::Subtract), terms);
        }
        _ => terms[sign].push(expr),
    }
}
