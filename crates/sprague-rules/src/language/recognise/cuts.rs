//! Games that cut a word in two, where the letters near a place say whether it may be cut.
//!
//! Every piece is then an interval of the first word, and has the cuts whose windows lie within it.

use sprague_core::{Budget, Limit};

use super::affine::{Affine, Constraints};
use super::normal::{apply, map_clause, normal_rules, replace, split};
use crate::language::datum::Datum;
use crate::language::interpret::Machine;
use crate::language::ir::{Clause, Expr, Kind, Op, Program, Slot};

const WORD: Expr = Expr::Variable(0);
/// The most kinds of cut in a game, so that those at one place fit a word.
const MAX_CUTS: usize = 64;

/// One kind of cut. All its offsets are from the index of its loop.
#[derive(Clone, Debug)]
pub struct Cut {
    /// The rule, with the values of its other loops, and the variable of the index.
    pub rule: usize,
    pub choices: Vec<(Slot, Datum)>,
    pub index: Slot,
    /// The letters that the piece must have. The conditions see no others.
    pub window: std::ops::Range<i64>,
    /// The letters that go, which may be none.
    pub gap: std::ops::Range<i64>,
    pub conditions: Vec<Expr>,
    /// The words that go into the gap, in a move that joins the two sides again.
    pub filling: Vec<Expr>,
}

struct Reader<'a> {
    program: &'a Program,
    budget: Budget,
    /// A slot beyond the frame, which stands for the length of the word.
    length: Slot,
    /// How many more cases of the loops over constants may be tried.
    cases: std::ops::Range<usize>,
    cuts: Vec<Cut>,
}

impl Reader<'_> {
    /// The expression with the choices made and its constants worked out.
    fn settled(&self, expr: &Expr, choices: &[(Slot, Datum)]) -> Expr {
        let length = apply(Op::Length, [WORD]);
        let chosen = replace(expr, &mut |part| {
            let choice = choices.iter().find(|(slot, _)| *part == Expr::Variable(*slot));
            let choice = choice.map(|(_, value)| Expr::Constant(value.clone()));
            choice.or_else(|| (*part == length).then_some(Expr::Variable(self.length)))
        });
        replace(&chosen, &mut |part| {
            let is_open = part.any(&mut |it| matches!(it, Expr::Variable(_)));
            let value = || Machine::new(self.program, &self.budget, &[]).evaluate(part).ok();
            (!is_open).then(value)?.map(Expr::Constant)
        })
    }

    /// Adds a cut for each way through the loops over constants.
    fn unroll(
        &mut self,
        rule: usize,
        (clauses, parts): (&[Clause], &[Vec<Expr>]),
        choices: &[(Slot, Datum)],
    ) -> Option<()> {
        self.cases.next()?;
        let is_open = |clause: &&Clause| !matches!(clause, Clause::For(slot, _) if choices.iter().any(|it| it.0 == *slot));
        let open = clauses.iter().filter(is_open);
        let open: Vec<_> = open.map(|it| map_clause(it, |it| self.settled(it, choices))).collect();
        for clause in &open {
            match clause {
                Clause::If(Expr::Constant(truth)) if !truth.is_true() => return Some(()),
                Clause::For(slot, Expr::Constant(all)) => {
                    return all.items().iter().try_for_each(|value| {
                        self.unroll(
                            rule,
                            (clauses, parts),
                            &[choices, &[(*slot, value.clone())]].concat(),
                        )
                    });
                }
                _ => {}
            }
        }
        let pieces = match parts {
            [joined] => summands(&joined[0]),
            _ => parts.iter().map(|part| &part[0]).collect(),
        };
        let pieces: Vec<_> = pieces.iter().map(|piece| self.settled(piece, choices)).collect();
        let cut = self.cut(&open, &pieces, parts.len() == 1)?;
        self.cuts.push(Cut { rule, choices: choices.to_vec(), ..cut });
        Some(())
    }

    fn cut(&self, clauses: &[Clause], pieces: &[Expr], joins: bool) -> Option<Cut> {
        let [first, filling @ .., last] = pieces else { return None };
        let mut loops = clauses.iter().filter(|clause| !matches!(clause, Clause::If(_)));
        let (&Clause::For(index, _), None) = (loops.next()?, loops.next()) else { return None };
        let mut window = Window { index, length: self.length, start: None, end: None, least: 0 };
        let mut conditions = Vec::new();
        for clause in clauses {
            let Constraints { bounds, unequal, others, .. } =
                Constraints::of(std::slice::from_ref(clause))?;
            bounds.iter().try_for_each(|form| window.bound(form))?;
            unequal.iter().try_for_each(|form| window.exclude(form))?;
            for (condition, holds) in others {
                if holds {
                    window.widen_to_match(&condition);
                }
                window.sees(&condition).then_some(())?;
                conditions.push(if holds { condition } else { apply(Op::Not, [condition]) });
            }
        }
        let gap = window.gap(first, last).or_else(|| window.gap(last, first).filter(|_| !joins))?;
        let (start, end) = window.start.zip(window.end)?;
        // Each side must be shorter than the piece, or play would not end.
        let fits = [start, gap.start, gap.end, end].is_sorted()
            && gap.start < end
            && start < gap.end
            && window.least <= end - start
            && filling.iter().all(|piece| window.sees(piece));
        fits.then_some(Cut {
            rule: 0,
            choices: Vec::new(),
            index,
            window: start..end,
            gap,
            conditions,
            filling: filling.to_vec(),
        })
    }
}

/// The words that `+` joins.
fn summands(word: &Expr) -> Vec<&Expr> {
    match split(word) {
        Some((Op::Concatenate, sides)) => sides.iter().flat_map(summands).collect(),
        _ => vec![word],
    }
}

/// What the clauses so far say of the letters round the index.
struct Window {
    index: Slot,
    length: Slot,
    start: Option<i64>,
    end: Option<i64>,
    /// The least length that they ask of the piece outright.
    least: i64,
}

impl Window {
    /// The coefficients of the index and of the length, in a form that has no other variable.
    fn slopes(&self, form: &Affine) -> Option<(i64, i64)> {
        let is_own = form.terms.keys().all(|slot| [self.index, self.length].contains(slot));
        is_own.then(|| (form.coefficient(self.index), form.coefficient(self.length)))
    }

    /// Notes that a form is at least zero.
    fn bound(&mut self, form: &Affine) -> Option<()> {
        match self.slopes(form)? {
            (1, 0) => self.start = self.start.into_iter().chain([form.constant]).min(),
            (-1, 1) => self.end = self.end.max(Some(-form.constant)),
            (0, 1) => self.least = self.least.max(-form.constant),
            _ => return None,
        }
        Some(())
    }

    /// Notes that a form is not zero, if that rules out the first index or the last.
    fn exclude(&mut self, form: &Affine) -> Option<()> {
        let is_tight = |form: &Affine| match self.slopes(form) {
            Some((1, 0)) => self.start == Some(form.constant),
            Some((-1, 1)) => self.end == Some(-form.constant),
            _ => false,
        };
        let tight = [form.clone(), form.times(-1)?].into_iter().find(is_tight)?;
        self.bound(&tight.plus(-1, &Affine::constant(1))?)
    }

    fn offset(&self, place: &Expr) -> Option<i64> {
        Affine::of(place)?.plus(-1, &Affine::variable(self.index))?.as_constant()
    }

    fn slice(&self, expr: &Expr) -> Option<(i64, i64)> {
        let (Op::Slice, [WORD, from, to]) = split(expr)? else { return None };
        self.offset(from).zip(self.offset(to))
    }

    /// A slice is cut short at the end of the word, and then differs from any word of its full length.
    fn widen_to_match(&mut self, condition: &Expr) {
        let (slice, words) = match split(condition) {
            Some((Op::Equal, [slice, Expr::Constant(word)] | [Expr::Constant(word), slice])) => {
                (slice, std::slice::from_ref(word))
            }
            Some((Op::In, [slice, Expr::Constant(words)])) => (slice, words.items()),
            _ => return,
        };
        if let Some((from, to)) = self.slice(slice)
            && from < to
            && words.iter().all(|word| word.items().len() as i64 == to - from)
        {
            self.end = self.end.max(Some(to));
        }
    }

    /// Whether a condition depends on nothing but the letters in the window.
    fn sees(&self, condition: &Expr) -> bool {
        let holds =
            |offset: i64| self.start.zip(self.end).is_some_and(|(a, b)| (a..=b).contains(&offset));
        let rest = replace(condition, &mut |part| {
            let (from, to) = match split(part)? {
                (Op::Index, [WORD, place]) => self.offset(place).map(|at| (at, at + 1))?,
                _ => self.slice(part)?,
            };
            (holds(from) && holds(to)).then(|| Expr::number(0))
        });
        ![0, self.index, self.length].into_iter().any(|slot| rest.uses(slot))
    }

    fn gap(&self, left: &Expr, right: &Expr) -> Option<std::ops::Range<i64>> {
        let (Op::Slice, [WORD, zero, start]) = split(left)? else { return None };
        let (Op::Slice, [WORD, end, last @ ..]) = split(right)? else { return None };
        let are_ends =
            zero.as_i64() == Some(0) && last.iter().all(|it| *it == Expr::Variable(self.length));
        are_ends.then_some(self.offset(start)?..self.offset(end)?)
    }
}

/// The kinds of cut, if they make up all the moves of a game on one word or list.
pub fn cuts(program: &Program) -> Option<Vec<Cut>> {
    leaving(2, program)
}

/// The same for moves that join the two sides again, as `w[:i] + "a" + w[i + 2:]` does.
pub fn joins(program: &Program) -> Option<Vec<Cut>> {
    leaving(1, program)
}

fn leaving(parts: usize, program: &Program) -> Option<Vec<Cut>> {
    let [(_, Kind::Word | Kind::Heaps)] = program.games[0].coordinates[..] else { return None };
    let rules =
        normal_rules(program, 0).filter(|all| all.iter().all(|it| it.parts.len() == parts))?;
    let budget = Budget::current().capped(Limit::RULE_ANALYSIS);
    let (length, cases) = (program.frame_size, 0..4 * MAX_CUTS);
    let mut reader = Reader { program, budget, length, cases, cuts: Vec::new() };
    for (index, rule) in rules.iter().enumerate() {
        // The variables of a fold may share their slots with those of later loops.
        let looping = rule.clauses.iter().rposition(|it| matches!(it, Clause::For(..)))?;
        let mut is_fold = |expr: &Expr| matches!(expr, Expr::Fold(..));
        if rule.clauses[..=looping].iter().any(|clause| clause.expr().any(&mut is_fold)) {
            return None;
        }
        reader.unroll(index, (&rule.clauses, &rule.parts), &[])?;
    }
    (reader.cuts.len() <= MAX_CUTS).then_some(reader.cuts)
}
