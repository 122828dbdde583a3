//! What each move on a board may read and write, on all positions at once.
//!
//! Only operations that every turn and reflection respects are followed, and only constants that
//! the exchange of marks keeps. So the image of a move that is followed to its end is a move too.

mod operations;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sprague_core::{Error, Meter, MoveKind};

use crate::language::datum::Datum;
use crate::language::ir::{Clause, Expr, Fold, Op, Program, Rule};

/// A set of marks, by their places in a list that starts with the empty cell and no cell.
pub(super) type Marks = u8;
pub(super) const MAX_MARKS: usize = Marks::BITS as usize;
const HOLE: Marks = 2;
const MAX_DEPTH: usize = 60;

pub(super) fn each(marks: Marks) -> impl Iterator<Item = usize> {
    (0..MAX_MARKS).filter(move |mark| marks >> mark & 1 == 1)
}

pub(super) enum Halt {
    Declined,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Write {
    pub old: Marks,
    pub new: Marks,
    pub is_sure: bool,
}

type Writes = BTreeMap<usize, Write>;

pub(super) struct Reach {
    /// Each cell of which the move asks whether it has one of some marks.
    pub tests: BTreeSet<(usize, Marks)>,
    pub writes: Writes,
}

#[derive(Clone)]
enum Value {
    Constant(Datum),
    /// A number or a truth value that the image of the move shares, with its truth if that is known.
    Plain(Option<bool>),
    /// What a mark may be, and the cell on which that still depends.
    Mark(Marks, Option<usize>),
    Cell(usize),
    /// The cells that may be in a collection, each with whether it surely is.
    Cells(Rc<BTreeMap<usize, bool>>),
    Board(Rc<Writes>),
}

impl Value {
    fn truth(&self) -> Result<Option<bool>, Halt> {
        match self {
            Self::Constant(constant) => Ok(Some(constant.is_true())),
            Self::Plain(truth) => Ok(*truth),
            Self::Cells(cells) => Ok(cells.is_empty().then_some(false)),
            _ => Err(Halt::Declined),
        }
    }

    /// Whether it is the same for a move and its image. No such result is ever taken for a mark.
    fn is_plain(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::Plain(_))
    }
}

/// The rules, the width of the board, its marks, and the place of each mark's image among them.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub program: &'a Program,
    pub width: usize,
    pub marks: &'a [char],
    pub swaps: &'a [usize],
}

impl Sight<'_> {
    pub fn swapped(&self, marks: Marks) -> Marks {
        each(marks).fold(0, |all, mark| all | 1 << self.swaps[mark])
    }

    /// Hands over every move that the marks in `domains` might allow. Each must pass.
    pub fn each_move(
        self,
        domains: &[Marks],
        meter: &mut Meter,
        passes: &mut dyn FnMut(&Reach) -> bool,
    ) -> Result<(), Halt> {
        let frame = vec![Value::Board(Rc::default()); self.program.frame_size.max(1)];
        let (domains, tests) = (domains.to_vec(), BTreeSet::new());
        let mut reader = Reader { sight: self, domains, tests, frame, depth: 0, meter };
        self.program.games[0].rules.iter().try_for_each(|rule| reader.rule(rule, 0, passes))
    }

    /// The marks of a constant, if the exchange keeps them as a whole.
    fn kept(&self, constant: &Datum) -> Result<Marks, Halt> {
        let place = |item: &Datum| self.marks.iter().position(|&mark| Datum::letter(mark) == *item);
        let marks =
            constant.items().iter().try_fold(0, |all: Marks, item| Some(all | 1 << place(item)?));
        marks.filter(|&marks| self.swapped(marks) == marks).ok_or(Halt::Declined)
    }
}

struct Reader<'a> {
    sight: Sight<'a>,
    /// The marks that each cell may have. A cell that the move has chosen has just one.
    domains: Vec<Marks>,
    tests: BTreeSet<(usize, Marks)>,
    frame: Vec<Value>,
    depth: usize,
    meter: &'a mut Meter,
}

impl Reader<'_> {
    /// Follows a rule from one of its clauses, apart for each item of a loop and each mark on it.
    fn rule(
        &mut self,
        rule: &Rule,
        next: usize,
        passes: &mut dyn FnMut(&Reach) -> bool,
    ) -> Result<(), Halt> {
        let Some(clause) = rule.clauses.get(next).filter(|_| next < MAX_DEPTH) else {
            let is_plain = rule.kind == MoveKind::Ordinary && next == rule.clauses.len();
            let Some([term]) = rule.terms.as_deref() else { return Err(Halt::Declined) };
            let Value::Board(writes) = self.value(&term.arguments[0])? else {
                return Err(Halt::Declined);
            };
            let reach = Reach { tests: self.tests.clone(), writes: Rc::unwrap_or_clone(writes) };
            return (is_plain && term.is_single() && passes(&reach))
                .then_some(())
                .ok_or(Halt::Declined);
        };
        let (slot, items, wanted) = match clause {
            Clause::If(condition) if self.value(condition)?.truth()? == Some(false) => {
                return Ok(());
            }
            Clause::If(_) => return self.rule(rule, next + 1, passes),
            Clause::Let(slot, value) => (slot, vec![self.value(value)?], None),
            // Of a loop over the whole board, a move depends on its own cell alone.
            Clause::For(slot, Expr::Apply(Op::Cells | Op::CellsMarked, all, _))
                if all[0] == Expr::Variable(0) =>
            {
                let wanted = all.get(1).map(|marks| self.tested_marks(marks)).transpose()?;
                let cells = (0..self.domains.len()).map(Value::Cell).collect();
                (slot, cells, Some(wanted.unwrap_or(Marks::MAX) & !HOLE))
            }
            Clause::For(slot, collection) => (slot, self.items(collection)?, Some(Marks::MAX)),
        };
        let tests = self.tests.clone();
        for item in items {
            let (&Value::Cell(cell), Some(wanted)) = (&item, wanted) else {
                (self.frame[*slot], self.tests) = (item, tests.clone());
                self.rule(rule, next + 1, passes)?;
                continue;
            };
            let domain = self.domains[cell];
            for mark in each(domain & wanted) {
                self.meter.spend(100 + 20 * tests.len())?;
                (self.frame[*slot], self.tests) = (item.clone(), tests.clone());
                self.tests.insert((cell, 1 << mark));
                self.domains[cell] = 1 << mark;
                self.rule(rule, next + 1, passes)?;
            }
            self.domains[cell] = domain;
        }
        Ok(())
    }

    fn items(&mut self, collection: &Expr) -> Result<Vec<Value>, Halt> {
        Ok(match self.value(collection)? {
            Value::Cells(cells) => cells.keys().copied().map(Value::Cell).collect(),
            Value::Constant(all) => match self.sight.kept(&all) {
                Ok(marks) if marks.count_ones() as usize == all.items().len() => {
                    each(marks).map(|mark| Value::Mark(1 << mark, None)).collect()
                }
                _ => all.items().iter().cloned().map(Value::Constant).collect(),
            },
            _ => return Err(Halt::Declined),
        })
    }

    /// The marks of a constant, or of a mark that is known.
    fn tested_marks(&mut self, marks: &Expr) -> Result<Marks, Halt> {
        match self.value(marks)? {
            Value::Constant(constant) => self.sight.kept(&constant),
            Value::Mark(mark, None) if mark.is_power_of_two() => Ok(mark),
            _ => Err(Halt::Declined),
        }
    }

    fn values(&mut self, exprs: &[Expr]) -> Result<Vec<Value>, Halt> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn value(&mut self, expr: &Expr) -> Result<Value, Halt> {
        self.meter.spend(50)?;
        self.depth += 1;
        let value = match expr {
            _ if self.depth > MAX_DEPTH => Err(Halt::Declined),
            Expr::Constant(constant) => Ok(Value::Constant(constant.clone())),
            Expr::Variable(slot) => Ok(self.frame[*slot].clone()),
            Expr::And(sides) | Expr::Or(sides) => {
                let decisive = Some(matches!(expr, Expr::Or(_)));
                let left = self.value(&sides[0])?.truth()?;
                let right = if left == decisive { left } else { self.value(&sides[1])?.truth()? };
                Ok(Value::Plain(right.filter(|_| left.is_some() || right == decisive)))
            }
            Expr::If(parts) => match self.value(&parts[0])?.truth()? {
                Some(truth) => self.value(&parts[if truth { 1 } else { 2 }]),
                None if self.values(&parts[1..])?.iter().all(Value::is_plain) => {
                    Ok(Value::Plain(None))
                }
                None => Err(Halt::Declined),
            },
            Expr::Fold(fold, clauses, body, _) => {
                let mut cells = BTreeMap::new();
                self.fold(*fold, clauses, body, &mut cells)?;
                Ok(if *fold == Fold::List {
                    Value::Cells(cells.into())
                } else {
                    Value::Plain(None)
                })
            }
            Expr::Call(function, arguments, _) => {
                let mut frame = self.values(arguments)?;
                frame.resize(self.frame.len(), Value::Plain(None));
                let outer = std::mem::replace(&mut self.frame, frame);
                let value = self.value(&self.sight.program.functions[*function].body);
                self.frame = outer;
                value
            }
            Expr::Apply(op, arguments, _) => {
                let values = self.values(arguments)?;
                self.applied(*op, &values)
            }
            Expr::Probe(..) => Err(Halt::Declined),
        };
        self.depth -= 1;
        value
    }

    /// Reads all that a comprehension might, and gathers the cells of a list.
    fn fold(
        &mut self,
        fold: Fold,
        clauses: &[Clause],
        body: &Expr,
        cells: &mut BTreeMap<usize, bool>,
    ) -> Result<(), Halt> {
        let (slot, items) = match clauses.first() {
            _ if clauses.len() > MAX_DEPTH => return Err(Halt::Declined),
            None => {
                return match self.value(body)? {
                    Value::Cell(cell) if fold == Fold::List => {
                        cells.insert(cell, false);
                        Ok(())
                    }
                    value if fold != Fold::List => value.truth().map(drop),
                    _ => Err(Halt::Declined),
                };
            }
            Some(Clause::If(condition)) => {
                let fails = self.value(condition)?.truth()? == Some(false);
                return if fails { Ok(()) } else { self.fold(fold, &clauses[1..], body, cells) };
            }
            Some(Clause::Let(slot, value)) => (slot, vec![self.value(value)?]),
            Some(Clause::For(slot, collection)) => (slot, self.items(collection)?),
        };
        items.into_iter().try_for_each(|item| {
            self.frame[*slot] = item;
            self.fold(fold, &clauses[1..], body, cells)
        })
    }
}
