//! Coin-turning games and their products. A board is the nim-sum of its single heads, and a head is
//! worth the nim-product of its values along the axes.

mod board;
mod losses;
mod row;

use dashu_base::BitTest;
use itertools::Itertools;
use sprague_core::game::{Answer, Coverage, Goal, HeapTheory, Oracle, Solver};
use sprague_core::text::{fold_name, shorten};
use sprague_core::value::Known;
use sprague_core::value::field::{factor_changes, product_of};

use crate::catalogue::{Arguments, Entry, Parameter, Presence};
use crate::{AnyGame, Error, Flow, Game, Moves, Natural, Result, Shape, Value};
use board::{Block, Heads, Run, length, places, write_run};
use losses::losses;
use row::Row;

const CITATION: &str = "Berlekamp, Conway and Guy, Winning Ways, 1982";
/// The most heads that are ever listed one by one.
const MAX_LISTED: usize = 4096;
const MAX_AXES: usize = 8;
/// A nim-product takes time quadratic in the bits.
const MAX_BITS_IN_PRODUCT: usize = 2048;

pub(super) const TURNING_TURTLES: Entry = Entry {
    name: "turning-turtles",
    title: "Turning Turtles",
    rules: "turn one or two coins of a row, the last from heads to tails; a position is the places \
            of the heads, from 1, or a row such as HTTH",
    proved: &["A head at place n has the value n, and the heads add as nimbers."],
    citation: CITATION,
    examples: &["turning-turtles(1, 4, 7)"],
    build: |_| Ok(game(vec![Row::TurningTurtles])),
    losses,
    ..Entry::BLANK
};

pub(super) const MOCK_TURTLES: Entry = Entry {
    name: "mock-turtles",
    title: "Mock Turtles",
    rules: "turn one, two or three coins of a row, the last from heads to tails; a position is the \
            places of the heads, from 1, or a row such as HTTH",
    proved: &[
        "A head at place n is worth whichever of 2n - 2 and 2n - 1 has an odd count of bits.",
    ],
    citation: CITATION,
    examples: &["mock-turtles(2, 5, 7)"],
    build: |_| Ok(game(vec![Row::MockTurtles])),
    losses,
    ..Entry::BLANK
};

pub(super) const RULER: Entry = Entry {
    name: "ruler",
    title: "The Ruler game",
    rules: "turn any run of coins in a row, the last from heads to tails; a position is the places \
            of the heads, from 1, or a row such as HTTH",
    proved: &["A head at place n is worth the largest power of 2 that divides n."],
    citation: CITATION,
    examples: &["ruler(2, 5, 8)"],
    build: |_| Ok(game(vec![Row::Ruler])),
    losses,
    ..Entry::BLANK
};

pub(super) const COIN_PRODUCT: Entry = Entry {
    name: "coin-product",
    aliases: &["tartan"],
    title: "Product of coin-turning games",
    rules: "choose a move along each axis and turn the coins where they cross, the last from heads \
            to tails; a position is the coordinates of the heads, from 1",
    parameters: &[Parameter {
        key: "games",
        meaning: "the game along each axis: turning-turtles, mock-turtles or ruler",
        presence: Presence::Required,
    }],
    proved: &["A head is worth the nim-product of its values along the axes."],
    citation: CITATION,
    examples: &[
        "coin-product:games=mock-turtles,ruler((4,2) (2,1))",
        "coin-product:games=ruler,turning-turtles,ruler(2, 2, 2)",
    ],
    build: |arguments| Ok(game(read_axes(arguments)?)),
    losses,
    ..Entry::BLANK
};

fn read_axes(arguments: &Arguments) -> Result<Vec<Row>> {
    let row = |name: &str| match fold_name(name).as_str() {
        "turning-turtles" => Ok(Row::TurningTurtles),
        "mock-turtles" => Ok(Row::MockTurtles),
        "ruler" => Ok(Row::Ruler),
        _ => Err(arguments
            .fault("games", format!("`{}` is not a coin-turning game", shorten(name)))
            .with_help("list turning-turtles, mock-turtles or ruler, with commas between")),
    };
    let axes: Vec<Row> = arguments.text("games").split(',').map(row).try_collect()?;
    let too_many = || arguments.fault("games", format!("the limit is {MAX_AXES} axes"));
    Some(axes).filter(|axes| axes.len() <= MAX_AXES).ok_or_else(too_many)
}

fn game(axes: Vec<Row>) -> AnyGame {
    AnyGame::new(Coins { axes }).with_theorem(|| SingleHeads).with_theory::<Coins>()
}

struct Coins {
    axes: Vec<Row>,
}

impl HeapTheory for Coins {
    /// The single heads of a row decide all its values.
    fn usual_heaps(&self) -> Option<usize> {
        (self.axes.len() == 1).then_some(1)
    }
}

/// The blocks where the runs along each axis cross.
fn crossings(turns: &[Vec<Run>]) -> Vec<Block> {
    turns.iter().cloned().multi_cartesian_product().collect()
}

/// A turn builds the whole board again from its blocks.
const STEPS_PER_TURN: u64 = 1000;

fn offer(from: &Heads, turns: &[Vec<Run>], moves: &mut Moves<'_, Heads>) -> Flow {
    moves.budget().spend(STEPS_PER_TURN)?;
    let along = |runs: &Vec<Run>| runs.iter().rev().map(write_run).join(", ");
    moves.to(from.turned(&crossings(turns)), || {
        format!("turn {}", turns.iter().map(along).join(" by "))
    })
}

impl Coins {
    /// Offers the moves that end in `block` and begin with `turns` along the first axes.
    fn offer_all(
        &self,
        from: &Heads,
        block: &Block,
        turns: &[Vec<Run>],
        moves: &mut Moves<'_, Heads>,
    ) -> Flow {
        let Some(run) = block.get(turns.len()) else { return offer(from, turns, moves) };
        places(run).try_for_each(|head| {
            self.axes[turns.len()].each_turn(&head, &mut |turn| {
                self.offer_all(from, block, &[turns, &[turn]].concat(), moves)
            })
        })
    }

    fn factors(&self, block: &[Run]) -> Vec<Natural> {
        self.axes.iter().zip(block).map(|(row, run)| row.value(run)).collect()
    }

    fn value(&self, board: &Heads) -> Natural {
        let values = board.blocks().iter().map(|block| product_of(&self.factors(block)));
        values.fold(Natural::ZERO, |sum, value| sum ^ value)
    }

    /// A move that changes the value by `change`, if the block's own value has the top bit of that.
    fn turns_in(&self, block: &Block, change: &Natural) -> Option<Vec<Vec<Run>>> {
        let has_bit = |block: &Block| product_of(&self.factors(block)).bit(change.bit_len() - 1);
        let mut block = Some(block).filter(|block| has_bit(block))?.clone();
        while let Some(axis) = block.iter().position(|run| length(run) > Natural::ONE) {
            let (start, end) = block[axis].clone();
            let middle = (start + &end) >> 1;
            block[axis].1 = middle.clone();
            if !has_bit(&block) {
                block[axis] = (middle, end);
            }
        }
        let changes = factor_changes(&self.factors(&block), change.clone());
        let axes = itertools::izip!(&self.axes, &block, &changes);
        axes.map(|(row, (_, head), change)| row.turn_worth(head, change)).collect()
    }
}

impl Game for Coins {
    type Position = Heads;

    fn moves(&self, from: &Heads, moves: &mut Moves<'_, Heads>) -> Flow {
        from.blocks().iter().try_for_each(|block| self.offer_all(from, block, &[], moves))
    }

    fn allows(&self, from: &Heads, to: &[Heads]) -> Option<bool> {
        let [to] = to else { return Some(false) };
        let turned = from.turned(to.blocks());
        let along = |axis: usize| {
            turned.blocks().iter().map(|block| block[axis].clone()).sorted().dedup().collect()
        };
        let turns: Vec<Vec<Run>> = (0..self.axes.len()).map(along).collect();
        let corner: Option<Vec<_>> =
            turns.iter().map(|runs| Some(runs.last()?.1.clone())).collect();
        Some(
            self.axes.iter().zip(&turns).all(|(row, runs)| row.may_turn(runs))
                && crossings(&turns) == turned.blocks()
                && corner.is_some_and(|corner| from.shows_head(&corner)),
        )
    }

    fn shape(&self) -> Shape {
        Shape::AnyLength
    }

    fn is_symmetric(&self) -> bool {
        self.axes.len() == 1
    }

    fn position(&self, numbers: &[Natural]) -> Result<Heads> {
        let runs = numbers.iter().map(|place| (place.clone(), place.clone()));
        Heads::of_runs(&runs.collect_vec(), self.axes.len())
    }

    fn numbers(&self, board: &Heads) -> Option<Vec<Natural>> {
        board.heads(MAX_LISTED).map(|heads| heads.concat()).filter(|numbers| !numbers.is_empty())
    }

    fn validate(&self, board: &Heads) -> Result<()> {
        let bits = board.blocks().iter().flatten().map(|run| run.1.bit_len());
        if self.axes.len() > 1 && bits.max() > Some(MAX_BITS_IN_PRODUCT) {
            let message = format!("a coordinate is over the limit of 2^{MAX_BITS_IN_PRODUCT}");
            return Err(Error::too_large(message));
        }
        Ok(())
    }

    fn read(&self, text: &str) -> Result<Option<Heads>> {
        let starts_with_letter = text.trim_start().starts_with(char::is_alphabetic);
        let is_plain_list = self.axes.len() == 1 && !text.contains("..") && !starts_with_letter;
        (!is_plain_list).then(|| Heads::read(text, self.axes.len())).transpose()
    }

    fn write(&self, board: &Heads) -> String {
        board.write()
    }

    fn draw(&self, board: &Heads) -> Option<String> {
        let last =
            |axis: usize| board.blocks().iter().map(|block| &block[axis].1).max()?.try_into().ok();
        let sides: Vec<u8> = (0..self.axes.len()).map(last).collect::<Option<_>>()?;
        let face = |coin: &[u8]| {
            let coin = coin.iter().map(|&place| place.into()).collect_vec();
            if board.shows_head(&coin) { 'H' } else { 'T' }
        };
        match sides[..] {
            [coins @ ..=40] => {
                Some(format!("  {}", (1..=coins).map(|place| face(&[place])).join(" ")))
            }
            [rows @ ..=40, columns @ ..=40] => {
                let row = |row| {
                    format!("  {}", (1..=columns).map(|column| face(&[row, column])).join(" "))
                };
                Some((1..=rows).map(row).join("\n"))
            }
            _ => None,
        }
    }
}

struct SingleHeads;

fn proved<T>(game: &Coins, answer: T) -> Known<T> {
    let products = "the Tartan theorem on nim-products";
    Known::proved(
        answer,
        if game.axes.len() == 1 { "the values of single heads" } else { products },
    )
}

impl Solver<Coins> for SingleHeads {
    fn value(&mut self, game: &Coins, at: &Heads, _: &mut dyn Oracle) -> Answer<Value> {
        Ok(Some(proved(game, game.value(at).into())))
    }

    fn moves_to(
        &mut self,
        game: &Coins,
        at: &Heads,
        goal: &Goal,
        _: &mut dyn Oracle,
        moves: &mut Moves<'_, Heads>,
    ) -> Answer<Coverage> {
        let Goal::Value(target) = goal else { return Ok(None) };
        let change = game.value(at) ^ target.size();
        if change.is_zero() {
            return Ok(Some(proved(game, Coverage::All)));
        }
        if let (&[row], Some(heads)) = (&game.axes[..], at.heads(MAX_LISTED)) {
            let mut turns = heads.iter().filter_map(|head| row.turn_worth(&head[0], &change));
            let coverage = if row == Row::MockTurtles { Coverage::Some } else { Coverage::All };
            return proved(game, coverage)
                .listing(turns.try_for_each(|turn| offer(at, &[turn], moves)));
        }
        let listed = at.blocks().iter().try_for_each(|block| {
            moves.budget().spend(100)?;
            game.turns_in(block, &change).map_or(Ok(()), |turns| offer(at, &turns, moves))
        });
        proved(game, Coverage::Some).listing(listed)
    }
}
