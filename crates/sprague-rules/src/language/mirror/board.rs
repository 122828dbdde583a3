//! The mirror of a board: a half turn or a reflection, perhaps with marks exchanged.
//!
//! Each cell has a set of the marks that it may ever have, which grows until no move adds to it. A
//! move is safe if its image changes nothing that it reads or writes. Play ends if every move
//! changes a cell, and no mark can come back to one.

use itertools::Itertools;
use sprague_core::{Meter, Result};

use super::Exchange;
use super::reach::{Halt, MAX_MARKS, Marks, Reach, Sight, each};
use crate::language::board::{Cell, Grid};
use crate::language::datum::Datum;
use crate::language::ir::{EMPTY, Expr, NO_CELL, Program};

const MAX_CELLS: usize = 1 << 12;

pub struct Mirror {
    /// The image of each place, row by row. One that is no cell may be its own.
    images: Vec<usize>,
    exchange: Exchange,
}

/// The maps of order two that keep the rectangle around the cells.
fn turns(grid: Grid) -> Vec<Vec<usize>> {
    let cells = grid.places().filter(|&cell| grid.at(cell) != NO_CELL).collect_vec();
    let extent = |line: fn(&Cell) -> i64| cells.iter().map(line).minmax().into_option();
    let Some(((top, bottom), (left, right))) = extent(|it| it.0).zip(extent(|it| it.1)) else {
        return Vec::new();
    };
    let maps: [&dyn Fn(Cell) -> Cell; 5] = [
        &|(row, column)| (top + bottom - row, left + right - column),
        &|(row, column)| (top + bottom - row, column),
        &|(row, column)| (row, left + right - column),
        &|(row, column)| (top + column - left, left + row - top),
        &|(row, column)| (top + right - column, left + bottom - row),
    ];
    let count = if bottom - top == right - left { 5 } else { 3 };
    let index = |(row, column): Cell| (row - 1) as usize * grid.width() + column as usize - 1;
    let images = |map: &&dyn Fn(Cell) -> Cell| {
        let image = |cell| if grid.at(cell) == NO_CELL { cell } else { map(cell) };
        grid.places().map(|cell| index(image(cell))).collect_vec()
    };
    maps[..count].iter().map(images).unique().collect()
}

/// The marks on the board, and the constants in the rules that could be marks.
fn all_marks(program: &Program, grid: Grid) -> Vec<char> {
    let mut marks = grid.marks().collect_vec();
    let mut note = |expr: &Expr| {
        if let Expr::Constant(constant) = expr {
            let letters = constant.items().iter().filter_map(|item| item.small::<u8>());
            marks.extend(letters.filter(u8::is_ascii_alphanumeric).map(char::from));
        }
        false
    };
    program.expressions().for_each(|expr| _ = expr.any(&mut note));
    [EMPTY, NO_CELL].into_iter().chain(marks).unique().collect()
}

impl Mirror {
    pub(super) fn find(
        program: &Program,
        board: &Datum,
        meter: &mut Meter,
    ) -> Result<Option<Self>> {
        let grid = Grid::of(board);
        let (start, marks) = (grid.marks().collect_vec(), all_marks(program, grid));
        if start.len() > MAX_CELLS || marks.len() > MAX_MARKS {
            return Ok(None);
        }
        for images in turns(grid) {
            meter.spend(20 * start.len())?;
            let pairs = start.iter().zip(&images).map(|(&mark, &image)| (mark, start[image]));
            let fixed = [(EMPTY, EMPTY), (NO_CELL, NO_CELL)].into_iter();
            for exchange in Exchange::fitting(fixed.chain(pairs), &marks) {
                let mirror = Self { images: images.clone(), exchange };
                match mirror.check(program, grid, &marks, meter) {
                    Ok(()) => return Ok(Some(mirror)),
                    Err(Halt::Declined) => {}
                    Err(Halt::Failed(error)) => return Err(error),
                }
            }
        }
        Ok(None)
    }

    pub(super) fn keeps(&self, board: &Datum) -> bool {
        let marks = Grid::of(board).marks().collect_vec();
        let image = |(&mark, &image): (&char, &usize)| self.exchange.image(mark) == marks[image];
        marks.iter().zip(&self.images).all(image)
    }

    fn check(
        &self,
        program: &Program,
        grid: Grid,
        marks: &[char],
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let place = |mark: char| marks.iter().position(|&it| it == mark).expect("it was listed");
        let swaps = marks.iter().map(|&mark| place(self.exchange.image(mark))).collect_vec();
        let mut domains = grid.marks().map(|mark| 1 << place(mark)).collect_vec();
        // For each mark, those that a move may put in its place.
        let mut later: [Marks; MAX_MARKS] = [0; MAX_MARKS];
        loop {
            let mut grown = domains.clone();
            let sight = Sight { program, width: grid.width(), marks, swaps: &swaps };
            sight.each_move(&domains, meter, &mut |reach| {
                for (&cell, write) in &reach.writes {
                    for (cell, [old, new]) in [
                        (cell, [write.old, write.new]),
                        (self.images[cell], [write.old, write.new].map(|it| sight.swapped(it))),
                    ] {
                        grown[cell] |= new;
                        each(old).for_each(|mark| later[mark] |= new & !(1 << mark));
                    }
                }
                self.is_safe(reach, &sight)
            })?;
            if std::mem::replace(&mut domains, grown) == domains {
                break;
            }
        }
        for (by, from) in itertools::iproduct!(0..MAX_MARKS, 0..MAX_MARKS) {
            later[from] |= if later[from] >> by & 1 == 1 { later[by] } else { 0 };
        }
        let comes_back = (0..MAX_MARKS).any(|mark| later[mark] >> mark & 1 == 1);
        if comes_back { Err(Halt::Declined) } else { Ok(()) }
    }

    /// Whether a move surely changes a cell, and plays the same after its image.
    fn is_safe(&self, reach: &Reach, sight: &Sight) -> bool {
        let is_unseen = |(&cell, write): (&usize, &super::reach::Write)| {
            let (image, [old, new]) =
                (self.images[cell], [write.old, write.new].map(|it| sight.swapped(it)));
            let tells_apart = |&(_, test): &(usize, Marks)| {
                old & test != 0 && new & !test != 0 || old & !test != 0 && new & test != 0
            };
            !reach.writes.contains_key(&image)
                && !reach.tests.range((image, 0)..=(image, Marks::MAX)).any(tells_apart)
        };
        reach.writes.values().any(|write| write.is_sure && write.old & write.new == 0)
            && reach.writes.iter().all(is_unseen)
    }
}
