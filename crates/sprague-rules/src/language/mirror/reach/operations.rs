//! The operations on cells and marks that are only partly known, and the tests that each makes.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;

use super::{HOLE, Halt, Marks, Reader, Value, Write, Writes, each};
use crate::language::datum::Datum;
use crate::language::ir::Op;

const SIDES: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const CORNERS: [(isize, isize); 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

impl Reader<'_> {
    fn mark_at(&self, board: &Writes, cell: usize) -> (Marks, Option<usize>) {
        match board.get(&cell) {
            Some(write) if write.is_sure => (write.new, None),
            write => (self.domains[cell] | write.map_or(0, |it| it.new), Some(cell)),
        }
    }

    /// Whether a mark is one of some, if that is known.
    fn test(&mut self, (marks, source): (Marks, Option<usize>), among: Marks) -> Option<bool> {
        self.tests.extend(source.map(|cell| (cell, among)));
        Some(marks & among != 0).filter(|&some| !some || marks & !among == 0)
    }

    /// What a mark may be, where all of it matters.
    fn whole_mark(&mut self, mark: &Value) -> Result<Marks, Halt> {
        match *mark {
            Value::Constant(ref constant @ Datum::Number(_)) => self.sight.kept(constant),
            Value::Mark(marks, source) => {
                each(marks).for_each(|mark| _ = self.test((marks, source), 1 << mark));
                Ok(marks)
            }
            _ => Err(Halt::Declined),
        }
    }

    fn around(&self, cell: usize, steps: [(isize, isize); 4]) -> Vec<usize> {
        let width = self.sight.width;
        let moved = |(down, across)| {
            let row = (cell / width).checked_add_signed(down)?;
            let column = (cell % width).checked_add_signed(across).filter(|&it| it < width)?;
            Some(row * width + column).filter(|&it| it < self.domains.len())
        };
        steps.into_iter().filter_map(moved).collect()
    }

    fn group(&mut self, board: &Writes, first: usize) -> Result<Value, Halt> {
        let (marks, source) = self.mark_at(board, first);
        let mut all = BTreeMap::from([(first, marks & HOLE == 0)]);
        for mark in each(self.whole_mark(&Value::Mark(marks, source))? & !HOLE) {
            let (mut seen, mut waiting) = (BTreeSet::from([first]), vec![first]);
            while let Some(cell) = waiting.pop() {
                self.meter.spend(400)?;
                all.entry(cell).or_insert(false);
                for next in self.around(cell, SIDES).into_iter().filter(|&it| seen.insert(it)) {
                    let joins = self.test(self.mark_at(board, next), 1 << mark) != Some(false);
                    waiting.extend(joins.then_some(next));
                }
            }
        }
        Ok(Value::Cells(all.into()))
    }

    fn put(&self, board: &Writes, cells: &BTreeMap<usize, bool>, new: Marks) -> Value {
        let mut writes = board.clone();
        for (&cell, &is_sure) in cells {
            let old = self.domains[cell];
            let write = writes.entry(cell).or_insert(Write { old, new, is_sure });
            write.new = if is_sure { new } else { new | write.new };
            write.is_sure |= is_sure;
        }
        Value::Board(writes.into())
    }

    pub(super) fn applied(&mut self, op: Op, values: &[Value]) -> Result<Value, Halt> {
        use Value::*;
        let sizes = values.iter().map(|value| match value {
            Cells(cells) => cells.len(),
            Board(writes) => writes.len(),
            _ => 0,
        });
        self.meter.spend(200 * sizes.sum::<usize>())?;
        let unsure = |cells: &mut dyn Iterator<Item = &usize>| {
            Cells(Rc::new(cells.map(|&cell| (cell, false)).collect()))
        };
        Ok(match (op, values) {
            (Op::Not, [value]) => Plain(value.truth()?.map(|truth| !truth)),
            (Op::List | Op::Set | Op::Range, _) if let Some(constants) = constants(values) => {
                let value = crate::language::operation::apply(op, &constants);
                Constant(value.map_err(|_| Halt::Declined)?)
            }
            _ if values.iter().all(Value::is_plain) && !op.is_on_boards() => Plain(None),
            (Op::MarkAt, [Board(board), Cell(cell)]) => {
                let (marks, source) = self.mark_at(board, *cell);
                Mark(marks, source)
            }
            (Op::Equal | Op::In, [Mark(marks, source), Constant(among)])
            | (Op::Equal, [Constant(among), Mark(marks, source)]) => {
                Plain(self.test((*marks, *source), self.sight.kept(among)?))
            }
            (
                Op::Equal,
                [first @ Mark(one, _), Mark(marks, source)]
                | [Mark(marks, source), first @ Mark(one, _)],
            ) if one.is_power_of_two() => {
                self.whole_mark(first)?;
                Plain(self.test((*marks, *source), *one))
            }
            (Op::Equal, [a @ Mark(..), b @ Mark(..)]) => {
                Plain((self.whole_mark(a)? & self.whole_mark(b)? == 0).then_some(false))
            }
            (Op::Equal, [Cell(a), Cell(b)]) => Plain(Some(a == b)),
            (Op::In, [Cell(_), Cells(_)]) | (Op::Length, [Cells(_)]) => Plain(None),
            (Op::Group, [Board(board), Cell(cell)]) => self.group(board, *cell)?,
            (Op::Beside | Op::Diagonal, [Board(board), Cells(cells)]) => {
                let steps = if op == Op::Beside { SIDES } else { CORNERS };
                let next = cells.keys().flat_map(|&cell| self.around(cell, steps));
                let mut next = next.filter(|cell| cells.get(cell) != Some(&true)).collect_vec();
                next.retain(|&cell| self.test(self.mark_at(board, cell), HOLE) != Some(true));
                unsure(&mut next.iter())
            }
            (Op::PutMark, [Board(board), Cells(cells), mark]) => {
                let new = self.whole_mark(mark)?;
                self.put(board, cells, new)
            }
            (Op::DeleteCells, [Board(board), Cells(cells)]) => self.put(board, cells, HOLE),
            (Op::List | Op::Set, _) => {
                let cell =
                    |value: &Value| if let Cell(cell) = value { Some((*cell, true)) } else { None };
                Cells(Rc::new(
                    values.iter().map(cell).collect::<Option<_>>().ok_or(Halt::Declined)?,
                ))
            }
            (Op::ToSet, [cells @ Cells(_)]) => cells.clone(),
            (Op::Union, [Cells(a), Cells(b)]) => {
                let all = a.iter().chain(b.iter()).sorted_by_key(|(_, is_sure)| **is_sure);
                Cells(Rc::new(all.map(|(&cell, &is_sure)| (cell, is_sure)).collect()))
            }
            (Op::Intersection, [Cells(a), Cells(b)]) => {
                unsure(&mut a.keys().filter(|it| b.contains_key(it)))
            }
            (Op::Difference, [Cells(a), Cells(_)]) => unsure(&mut a.keys()),
            _ => return Err(Halt::Declined),
        })
    }
}

fn constants(values: &[Value]) -> Option<Vec<Datum>> {
    let constant = |value: &Value| match value {
        Value::Constant(constant) => Some(constant.clone()),
        _ => None,
    };
    values.iter().map(constant).collect()
}
