//! `pass(GAME)`: a whole game with a pass, for the questions about a range of its positions.

use itertools::Itertools;
use sprague_core::game::{Answer, HeapTheory, Oracle, Solver};
use sprague_core::value::{Known, LongPeriod, Period};

use super::{Barred, PASS, Pass, PassValues};
use crate::catalogue::losses::{Losses, Lost};
use crate::catalogue::take_and_break::two_and_fours::{FORMULA, parameter};
use crate::catalogue::take_and_break::{is_nim, subtraction_amounts};
use crate::{AnyGame, Convention, Error, Flow, Game, Moves, Natural, Part, Result, Shape, Sum};

/// The game whose numbers give a position of `inner` under `pass`. Several heaps share the one pass.
pub(crate) fn with_pass(pass: AnyGame, inner: AnyGame) -> Result<AnyGame> {
    if inner.shape() == Shape::Other {
        let (pass, inner) = (pass.name(), inner.name());
        return Err(Error::input(format!("the positions of {inner} are not lists of numbers"))
            .with_help(format!("put one position in the brackets, as in {pass}({inner}(...))")));
    }
    let Pass(barred) = *pass.rules().expect("the game of the entry `pass`");
    let rules = WithPass { pass, inner, barred };
    let game = AnyGame::new(rules).with_catalogue_entry(PASS.name);
    Ok(game.with_theory::<WithPass>().with_theorem(|| SubtractionPeriod))
}

pub(super) fn losses(
    game: &AnyGame,
    count: usize,
    play: Convention,
    _: &mut dyn Oracle,
) -> Answer<Losses> {
    if !game.rules::<WithPass>().and_then(|game| game.inner.code()).is_some_and(is_nim) {
        return Ok(None);
    }
    let losses = match count {
        1 | 2 => Losses::when("max(h) == 0 or min(h) % 2 == 1 and max(h) == min(h) + 1"),
        _ => Losses::new(Lost::Unknown("who wins on three heaps or more is an open problem")),
    };
    losses.in_normal_play(play, "the losing pairs of Nim with a pass")
}

struct WithPass {
    pass: AnyGame,
    inner: AnyGame,
    barred: Barred,
}

/// Every position belongs to the compound, which has the rules and the theorems.
impl Game for WithPass {
    type Position = Part;

    fn moves(&self, from: &Part, moves: &mut Moves<'_, Part>) -> Flow {
        from.moves(moves)
    }

    fn name(&self) -> String {
        format!("{}({})", self.pass.name(), self.inner.name())
    }

    fn describe(&self) -> String {
        format!("{}\n{}", self.pass.describe(), self.inner.describe())
    }

    fn shape(&self) -> Shape {
        match self.inner.shape() {
            Shape::Heap => Shape::AnyLength,
            shape => shape,
        }
    }

    fn coordinate_names(&self) -> Option<Vec<String>> {
        self.inner.coordinate_names()
    }

    fn is_symmetric(&self) -> bool {
        self.inner.shape() == Shape::Heap || self.inner.is_symmetric()
    }

    fn position(&self, numbers: &[Natural]) -> Result<Part> {
        let size = if self.inner.shape() == Shape::Heap { 1 } else { numbers.len().max(1) };
        let parts: Vec<_> =
            numbers.chunks(size).map(|own| self.inner.position(own)).try_collect()?;
        self.pass.assemble(vec![Sum::new(parts)]).expect("a compound")
    }

    fn foreign(&self, position: &Part) -> Option<Part> {
        Some(position.clone())
    }
}

impl HeapTheory for WithPass {
    fn usual_heaps(&self) -> Option<usize> {
        self.inner.has_sequence().then_some(1)
    }

    fn subtraction_with_pass(&self) -> Option<(Vec<Natural>, bool)> {
        Some((subtraction_amounts(&self.inner)?, self.barred == Barred::Empty))
    }
}

struct SubtractionPeriod;

impl Solver<WithPass> for SubtractionPeriod {
    fn period(&mut self, game: &WithPass, oracle: &mut dyn Oracle) -> Answer<Period> {
        let table =
            subtraction_amounts(&game.inner).and_then(|set| PassValues::new(&set, game.barred));
        table.map_or(Ok(None), |mut table| table.period_with_pass(oracle.budget()))
    }

    fn long_period(&self, game: &WithPass) -> Option<Known<LongPeriod>> {
        let n = parameter(&subtraction_amounts(&game.inner)?)?;
        Some(Known::proved(
            LongPeriod { start: game.barred.first_regular_heap(&n), length: n * 8u8 },
            FORMULA,
        ))
    }
}
