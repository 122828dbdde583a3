//! Rewrites questions about collections of unknown length as loops, which can be flattened.

use itertools::Itertools;
use sprague_rules::language::ir::{Clause, Expr, Fold, Op, Program, Rule};
use sprague_rules::language::{Datum, Probes, Span};

use super::expressions::applied;

/// The probe that stands for `digits(n, b)[i]`. Its arguments are those three.
pub const DIGIT: usize = Probes::ALL.len();
/// The most ways into which unions may split one list of clauses.
const MAX_WAYS: usize = 64;
/// A larger expression is left as it is, since rewriting copies its parts.
const MAX_SIZE: usize = 2_000;

/// The same rules, wherever they have no fault.
pub fn as_loops(mut program: Program) -> Program {
    let slots = &mut program.frame_size;
    program.functions.iter_mut().for_each(|function| rewrite(&mut function.body, slots));
    for game in &mut program.games {
        let conditions = game.forbidden.iter_mut().map(|(condition, _)| condition);
        conditions.chain(&mut game.defaults).for_each(|expr| rewrite(expr, slots));
        for mut rule in std::mem::take(&mut game.rules) {
            let terms = rule.terms.iter_mut().flatten().flat_map(|term| {
                within(&mut term.clauses).chain(&mut term.arguments).chain([&mut term.copies])
            });
            within(&mut rule.clauses).chain(terms).for_each(|expr| rewrite(expr, slots));
            game.rules.extend(ways(&rule.clauses).map(|clauses| Rule { clauses, ..rule.clone() }));
        }
    }
    program
}

fn within(clauses: &mut [Clause]) -> impl Iterator<Item = &mut Expr> {
    clauses.iter_mut().map(|(Clause::For(_, it) | Clause::If(it) | Clause::Let(_, it))| it)
}

/// The collections of a union. Those of `{1..n, k}` all have its span, and may be bare numbers.
fn members(collection: &Expr, literal: Option<Span>) -> Vec<Expr> {
    let Expr::Apply(Op::Union, sides, span) = collection else { return vec![collection.clone()] };
    let is_literal = literal == Some(*span)
        || matches!(&sides[0], Expr::Apply(Op::Union, _, inner) if inner == span);
    let last = match &sides[1] {
        Expr::Apply(Op::Range | Op::From, ..) | Expr::Constant(Datum::Set(_)) => sides[1].clone(),
        number if is_literal => applied(Op::List, [number]),
        other => other.clone(),
    };
    let mut earlier = members(&sides[0], Some(*span));
    earlier.retain(|it| *it != Expr::Constant(Datum::set([])));
    [earlier, members(&last, None)].concat()
}

/// Clauses whose loops go through one collection of each union. An item may come in several.
fn ways(clauses: &[Clause]) -> impl Iterator<Item = Vec<Clause>> + use<> {
    let choices = clauses.iter().map(|clause| match clause {
        Clause::For(slot, items) => {
            members(items, None).into_iter().map(|items| Clause::For(*slot, items)).collect()
        }
        _ => vec![clause.clone()],
    });
    let all = choices.multi_cartesian_product().take(MAX_WAYS).collect_vec();
    if all.len() < MAX_WAYS { all } else { vec![clauses.to_vec()] }.into_iter()
}

/// A fold in which neither the order of the items nor their repeats matter.
fn folded(fold: Fold, clauses: &[Clause], body: &Expr, span: Span) -> Expr {
    let parts = ways(clauses).map(|way| Expr::Fold(fold, way, Box::new(body.clone()), span));
    let joined = parts.tree_reduce(|a, b| match fold {
        Fold::With(op) => Expr::Apply(op, vec![a, b], span),
        Fold::All => Expr::And(Box::new([a, b])),
        _ => Expr::Or(Box::new([a, b])),
    });
    joined.expect("clauses have a way")
}

/// Such a fold over one collection. `slots` is the first slot that no variable has.
fn over(
    fold: Fold,
    items: &Expr,
    span: Span,
    slots: &mut usize,
    body: impl FnOnce(&Expr, &mut usize) -> Expr,
) -> Expr {
    let slot = std::mem::replace(slots, *slots + 1);
    folded(fold, &[Clause::For(slot, items.clone())], &body(&Expr::Variable(slot), slots), span)
}

fn contains(items: &Expr, item: &Expr, span: Span, slots: &mut usize) -> Expr {
    over(Fold::Any, items, span, slots, |member, _| applied(Op::Equal, [item, member]))
}

/// The items of a list between two ends. A negative one counts from the far end.
fn sliced(list: &Expr, ends: &[Expr], span: Span, slots: &mut usize) -> Expr {
    let (length, zero) = (applied(Op::Length, [list]), Expr::number(0));
    let place = |end: &Expr| {
        let from_far_end = applied(Op::Max, [&applied(Op::Add, [end, &length]), &zero]);
        let is_negative = applied(Op::Less, [end, &zero]);
        Expr::If(Box::new([is_negative, from_far_end, applied(Op::Min, [end, &length])]))
    };
    let last = applied(Op::Subtract, [&place(ends.get(1).unwrap_or(&length)), &Expr::number(1)]);
    let slot = std::mem::replace(slots, *slots + 1);
    let places = Clause::For(slot, applied(Op::Range, [&place(&ends[0]), &last]));
    let item = applied(Op::Index, [list, &Expr::Variable(slot)]);
    Expr::Fold(Fold::List, vec![places], Box::new(item), span)
}

fn is_made(collection: &Expr) -> bool {
    matches!(collection, Expr::Fold(Fold::List, ..) | Expr::Apply(Op::ToSet | Op::Union, ..))
}

fn is_set(collection: &Expr) -> bool {
    matches!(collection, Expr::Apply(Op::Set | Op::ToSet | Op::Union | Op::Range, ..))
}

fn rewrite(expr: &mut Expr, slots: &mut usize) {
    let inner: Vec<&mut Expr> = match expr {
        Expr::Constant(_) | Expr::Variable(_) => return,
        Expr::Apply(_, all, _) | Expr::Call(_, all, _) | Expr::Probe(_, all, _) => {
            all.iter_mut().collect()
        }
        Expr::If(all) => all.iter_mut().collect(),
        Expr::And(all) | Expr::Or(all) => all.iter_mut().collect(),
        Expr::Fold(_, clauses, body, _) => within(clauses).chain([&mut **body]).collect(),
    };
    inner.into_iter().for_each(|inner| rewrite(inner, slots));
    *expr = match &*expr {
        _ if expr.size() > MAX_SIZE => return,
        Expr::Fold(
            fold @ (Fold::Any | Fold::All | Fold::With(Op::Min | Op::Max)),
            clauses,
            body,
            span,
        ) => folded(*fold, clauses, body, *span),
        Expr::Apply(op, arguments, span) => match (op, &arguments[..]) {
            (Op::Length, [Expr::Fold(Fold::List, clauses, ..)]) => {
                Expr::Fold(Fold::With(Op::Add), clauses.clone(), Box::new(Expr::number(1)), *span)
            }
            (Op::Not, [items]) if is_made(items) => {
                over(Fold::All, items, *span, slots, |_, _| Expr::number(0))
            }
            (Op::In, [item, items]) if is_made(items) => contains(items, item, *span, slots),
            (Op::Equal, [a, b]) if is_set(a) || is_set(b) => {
                Expr::And(Box::new([(a, b), (b, a)].map(|(part, whole)| {
                    over(Fold::All, part, *span, slots, |it, slots| {
                        contains(whole, it, *span, slots)
                    })
                })))
            }
            (Op::Slice, [list, ends @ ..]) => sliced(list, ends, *span, slots),
            (Op::Index, [Expr::Apply(Op::Digits, written, _), place]) => {
                Expr::Probe(DIGIT, written.iter().chain([place]).cloned().collect(), *span)
            }
            _ => return,
        },
        _ => return,
    };
}
