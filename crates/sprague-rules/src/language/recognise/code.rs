//! Rules that amount to a take-and-break code.
//!
//! Each rule is rewritten in terms of the amount taken and the sizes of the parts that are left.
//! It belongs to a code if its conditions then say only which amounts may be taken, which parts
//! may be empty, and in which order the parts come.

use itertools::Itertools;
use sprague_core::{Budget, Limit, Meter};

use super::affine::{Affine, Constraints};
use super::plain_game;
use crate::language::ir::{Clause, Expr, Op, Program, Rule, Slot};
use crate::language::{Datum, Machine};
use sprague_core::code::{Code, Digit};

const HEAP: Slot = 0;
const MAX_PARTS: usize = 3;
/// The variables of the rewritten rule, beyond all the slots of the rules.
const TAKEN: Slot = 1 << 30;
const PARTS: [Slot; MAX_PARTS] = [TAKEN + 1, TAKEN + 2, TAKEN + 3];
/// The most amounts whose conditions are evaluated one by one.
const MAX_TESTED: u64 = 1 << 16;

/// One digit, at a range of amounts.
struct Piece {
    digit: u8,
    least: u64,
    most: Option<u64>,
    /// Further conditions, on the amount alone, which they find in the slot.
    filters: Vec<(Expr, bool)>,
    slot: Slot,
    unequal: bool,
}

pub fn code(program: &Program) -> Option<Code> {
    let game = plain_game(program).filter(|game| game.coordinates.len() == 1)?;
    let pieces = game.rules.iter().map(piece).collect::<Option<Vec<_>>>()?;
    if pieces.iter().any(|piece| piece.unequal) {
        let splits = |piece: &Piece| (piece.digit, piece.least, piece.most) == (4, 0, Some(0));
        let is_plain = |piece: &Piece| piece.unequal && piece.filters.is_empty() && splits(piece);
        return pieces.iter().all(is_plain).then(Code::grundy);
    }
    let (mut last, mut period) = (0, 1);
    for piece in &pieces {
        last = last.max(piece.most.unwrap_or(piece.least));
        for (filter, _) in piece.filters.iter().filter(|_| piece.most.is_none()) {
            settle(filter, &mut last, &mut period)?;
        }
    }
    let is_filtered = pieces.iter().any(|piece| !piece.filters.is_empty());
    if last + period > if is_filtered { MAX_TESTED } else { Code::MAX_PLACE } {
        return None;
    }
    let mut digits = vec![Digit(0); (last + 1 + period) as usize];
    let mut meter = Meter::new(&Budget::current().capped(Limit::RULE_ANALYSIS));
    pieces.iter().try_for_each(|piece| mark(program, piece, &mut digits, &mut meter))?;
    let cycle = digits.split_off(last as usize + 1);
    (digits[0].0 & 3 == 0).then(|| Code::new(digits, cycle))
}

fn mark(program: &Program, piece: &Piece, digits: &mut [Digit], meter: &mut Meter) -> Option<()> {
    let last = piece.most.unwrap_or(digits.len() as u64 - 1);
    meter.spend(last.saturating_sub(piece.least) as usize).ok()?;
    let mut machine = Machine::on_meter(program, meter, &[]);
    for amount in piece.least..=last {
        let mut is_allowed = true;
        for (filter, wanted) in &piece.filters {
            machine.set(piece.slot, Datum::of(amount));
            is_allowed = is_allowed && machine.evaluate(filter).ok()?.is_true() == *wanted;
        }
        digits[amount as usize].0 |= if is_allowed { piece.digit } else { 0 };
    }
    Some(())
}

/// Raises `last` and `period` until, beyond `last`, an expression in one variable has that period.
fn settle(expr: &Expr, last: &mut u64, period: &mut u64) -> Option<()> {
    let is_variable = |expr: &Expr| matches!(expr, Expr::Variable(_));
    let mut all = |inner: &[Expr]| inner.iter().try_for_each(|expr| settle(expr, last, period));
    match expr {
        Expr::Constant(_) => {}
        Expr::And(inner) | Expr::Or(inner) => all(&inner[..])?,
        Expr::Apply(Op::Remainder, sides, _) if Affine::of(&sides[0]).is_some() => {
            let modulus =
                u64::try_from(sides[1].as_i64()?).ok().filter(|&m| 0 < m && m < MAX_TESTED)?;
            *period = (*period..MAX_TESTED).step_by(*period as usize).find(|n| n % modulus == 0)?;
        }
        Expr::Apply(Op::Less | Op::Equal | Op::In, sides, _) if sides.iter().any(is_variable) => {
            let Expr::Constant(limits) = sides.iter().find(|side| !is_variable(side))? else {
                return None;
            };
            let largest: i64 = limits.items().iter().max().map_or(Some(0), Datum::small)?;
            *last = (*last).max(largest.max(0) as u64);
        }
        Expr::Apply(_, inner, _) => all(inner)?,
        _ => return None,
    }
    Some(())
}

/// A loop over a long constant set, as a range with a condition.
fn as_ranges(clauses: &[Clause]) -> Vec<Clause> {
    let rewrite = |clause: &Clause| match clause {
        Clause::For(slot, Expr::Constant(set @ Datum::Set(items))) => {
            let span = Default::default();
            let ends = [&items[0], &items[items.len() - 1]].map(|end| Expr::Constant(end.clone()));
            let member = vec![Expr::Variable(*slot), Expr::Constant(set.clone())];
            let each = Clause::For(*slot, Expr::Apply(Op::Range, ends.to_vec(), span));
            vec![each, Clause::If(Expr::Apply(Op::In, member, span))]
        }
        _ => vec![clause.clone()],
    };
    clauses.iter().flat_map(rewrite).collect()
}

/// A one-to-one change of variables, from the heap and the loops to the amount and the parts.
struct Change {
    /// Each old variable, with the equation that removes it.
    steps: Vec<(Slot, Affine)>,
    /// The amount, if the rule fixes it.
    taken: Option<i64>,
}

impl Change {
    fn new(parts: &[Affine], loops: &[Slot]) -> Option<Self> {
        let mut total = Affine::variable(TAKEN).plus(-1, &Affine::variable(HEAP))?;
        let mut equations = Vec::new();
        for (part, slot) in parts.iter().zip(PARTS) {
            total = total.plus(1, &Affine::variable(slot))?;
            equations.push(part.plus(-1, &Affine::variable(slot))?);
        }
        equations.insert(0, total);
        let mut steps = Vec::new();
        for &slot in [HEAP].iter().chain(loops) {
            let pivot = equations.iter().position(|form| form.coefficient(slot).abs() == 1)?;
            let pivot = equations.remove(pivot);
            for form in &mut equations {
                *form = form.eliminating(slot, &pivot)?;
            }
            steps.push((slot, pivot));
        }
        let taken = match &equations[..] {
            [] => None,
            [form] if form.terms.len() == 1 && form.coefficient(TAKEN).abs() == 1 => {
                Some(Affine::variable(TAKEN).eliminating(TAKEN, form)?.constant)
            }
            _ => return None,
        };
        steps.extend(equations.into_iter().map(|form| (TAKEN, form)));
        Some(Self { steps, taken })
    }

    fn apply(&self, form: &Affine) -> Option<Affine> {
        self.steps.iter().try_fold(form.clone(), |form, (slot, zero)| form.eliminating(*slot, zero))
    }
}

/// The sizes that the parts may have.
#[derive(Default)]
struct Sizes {
    count: usize,
    non_empty: [bool; MAX_PARTS],
    /// Pairs of parts, the first no larger than the second.
    ordered: Vec<(usize, usize)>,
    /// Weighted sums of parts that are at least zero, which must follow from the order.
    implied: Vec<Vec<(usize, i64)>>,
    least_total: i64,
    all_empty: bool,
    unequal: bool,
}

impl Sizes {
    /// Takes in the constraint that `form` is at least zero.
    fn bound(&mut self, form: &Affine) -> Option<()> {
        let parts =
            form.terms.iter().map(|(&slot, &factor)| Some((slot.checked_sub(PARTS[0])?, factor)));
        let parts = parts.collect::<Option<Vec<_>>>()?;
        let is_total = |sign| parts.len() == self.count && parts.iter().all(|part| part.1 == sign);
        match (&parts[..], form.constant) {
            _ if form.is_never_negative() => {}
            ([], _) => return None,
            (&[(part, 1)], -1) => self.non_empty[part] = true,
            (_, least) if is_total(1) => self.least_total = self.least_total.max(-least),
            (_, 0) if is_total(-1) => self.all_empty = true,
            (&[(a, -1), (b, 1)] | &[(b, 1), (a, -1)], gap @ (0 | -1)) => {
                self.unequal |= gap == -1;
                self.ordered.push((a, b));
            }
            (_, 0..) => self.implied.push(parts),
            _ => return None,
        }
        Some(())
    }

    /// Takes in the constraint that `form` is not zero.
    fn differ(&mut self, form: &Affine) -> Option<()> {
        let positive = form.times(form.terms.values().next()?.signum())?;
        if positive.constant == 0 && positive.terms == [(PARTS[0], 1), (PARTS[1], -1)].into() {
            self.unequal = true;
            return Some(());
        }
        positive.is_never_negative().then_some(())?;
        self.bound(&positive.plus(-1, &Affine::constant(1))?)
    }

    /// The digit, if every way to leave so many heaps is allowed in some order of the parts.
    fn digit(&self) -> Option<u8> {
        let orders = (0..self.count).permutations(self.count);
        let respects = |ranks: &Vec<usize>| self.ordered.iter().all(|&(a, b)| ranks[a] < ranks[b]);
        let follows = |ranks: &Vec<usize>, form: &Vec<(usize, i64)>| {
            let from = |rank| form.iter().filter(move |(part, _)| ranks[*part] >= rank);
            (0..self.count).all(|rank| from(rank).map(|(_, weight)| weight).sum::<i64>() >= 0)
        };
        let orders = orders.filter(respects).collect_vec();
        orders
            .iter()
            .all(|ranks| self.implied.iter().all(|form| follows(ranks, form)))
            .then_some(())?;
        // With the parts ascending, those below the first that must not be empty may be.
        let may_be_empty = orders.iter().map(|ranks| {
            let needed = (0..self.count).filter(|&part| self.non_empty[part]);
            needed.map(|part| ranks[part]).min().unwrap_or(self.count)
        });
        let fewest = (self.count - may_be_empty.max()?).max(self.least_total.min(1) as usize);
        let most = if self.all_empty { 0 } else { self.count };
        (self.least_total <= fewest as i64).then(|| (fewest..=most).map(|heaps| 1 << heaps).sum())
    }
}

fn piece(rule: &Rule) -> Option<Piece> {
    let Constraints { loops, bounds, unequal, others } =
        Constraints::of(&as_ranges(&rule.clauses))?;
    let terms = rule.terms.as_ref()?.iter();
    let parts = terms.map(|term| Affine::of(&term.arguments[0]).filter(|_| term.is_single()));
    let mut parts = parts.collect::<Option<Vec<_>>>().filter(|parts| parts.len() <= MAX_PARTS)?;
    parts.retain(|part| part.as_constant() != Some(0));
    let change = Change::new(&parts, &loops)?;
    let (mut least, mut most) = (change.taken.unwrap_or(i64::MIN), change.taken);
    let mut sizes = Sizes { count: parts.len(), ..Sizes::default() };
    let forms = bounds.iter().map(|bound| change.apply(bound)).collect::<Option<Vec<_>>>()?;
    for form in &forms {
        match (form.coefficient(TAKEN), form.terms.len()) {
            (1, 1) => least = least.max(-form.constant),
            (-1, 1) => most = Some(most.unwrap_or(i64::MAX).min(form.constant)),
            _ => sizes.bound(form)?,
        }
    }
    let is_amount =
        |slot: &Slot| change.apply(&Affine::variable(*slot)) == Some(Affine::variable(TAKEN));
    let slot = loops.iter().copied().find(is_amount);
    let mut filters = others;
    for form in &unequal {
        match slot.filter(|&slot| form.terms.len() == 1 && form.coefficient(slot).abs() == 1) {
            Some(slot) => {
                let barred = Expr::number(-form.constant * form.coefficient(slot));
                let sides = vec![Expr::Variable(slot), barred];
                filters.push((Expr::Apply(Op::Equal, sides, rule.span), false));
            }
            None => sizes.differ(&change.apply(form)?)?,
        }
    }
    let is_other = |expr: &Expr| matches!(expr, Expr::Variable(used) if Some(*used) != slot);
    if filters.iter().any(|(filter, _)| filter.any(&mut |expr| is_other(expr))) {
        return None;
    }
    let least = u64::try_from(least).ok()?;
    let most = most.map(u64::try_from).transpose().ok()?;
    let (digit, unequal) = (sizes.digit()?, sizes.unequal);
    let is_grundy = sizes.count == 2 && sizes.non_empty[..2].contains(&true);
    (!unequal || is_grundy).then(|| Piece {
        digit,
        least,
        most,
        filters,
        slot: slot.unwrap_or(HEAP),
        unequal,
    })
}
