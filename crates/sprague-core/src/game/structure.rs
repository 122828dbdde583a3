//! What a game may declare about its rules, beyond its moves.

use std::marker::PhantomData;
use std::sync::Arc;

use super::erase::{own, rules};
use super::{AnyGame, Game, HeapTheory, Part, RuleSource, Sketch, Sketched, Sum, WrittenRules};
use crate::code::Code;
use crate::{Natural, Result};

/// A game whose position is a list of whole games, such as `pass(…)` or `conjunctive(…, …)`.
pub trait Compound: Game {
    /// The position with these components. `game` is this game, for its name in a message.
    fn assemble(&self, game: &AnyGame, components: Vec<Sum>) -> Result<Self::Position>;

    /// The parts of all the components.
    fn inner_parts(&self, position: &Self::Position) -> Vec<Part>;

    /// The same compound of Nim heaps, if that is a game on numbers.
    fn on_nim_heaps(&self) -> Option<&AnyGame> {
        None
    }

    /// Whether a theorem says that from this position on every move lowers the value.
    fn is_decreasing(&self, _: &Self::Position) -> bool {
        false
    }
}

/// A game that can write a position as a term of its own, such as `row(4)`.
pub trait OwnTerms: Game {
    /// The term, if the position has one.
    fn term(&self, position: &Self::Position) -> Option<String>;
}

/// Reads the positions of a game that come in file formats, as graphs do.
pub trait PositionReader: Send + Sync {
    /// The position, with what the reader had to decide. A format goes by its name.
    fn read(&self, game: &AnyGame, text: &str, format: Option<&str>)
    -> Result<(Part, Vec<String>)>;
}

#[derive(Clone, Default)]
pub(super) struct Structure {
    entry: Option<&'static str>,
    code: Option<Code>,
    large_amounts: Option<Vec<Natural>>,
    play_ends: bool,
    positions_grow: bool,
    source: Option<Arc<RuleSource>>,
    written: Option<Arc<dyn WrittenRules>>,
    compound: Option<Arc<dyn AnyCompound>>,
    reader: Option<Arc<dyn PositionReader>>,
    terms: Option<Arc<dyn AnyTerms>>,
    sketches: Option<Arc<dyn AnySketches>>,
    theory: Option<Arc<dyn AnyTheory>>,
}

impl AnyGame {
    /// Declares that the game was made from the catalogue's entry of this name.
    #[must_use]
    pub fn with_catalogue_entry(mut self, name: &'static str) -> Self {
        self.structure_mut().entry = Some(name);
        self
    }

    /// The name of the catalogue's entry from which the game was made.
    pub fn catalogue_entry(&self) -> Option<&'static str> {
        self.structure().entry
    }

    /// Declares that the rules amount to a take-and-break code.
    #[must_use]
    pub fn with_code(mut self, code: Code) -> Self {
        self.structure_mut().code = Some(code);
        self
    }

    /// The take-and-break code that the rules amount to.
    pub fn code(&self) -> Option<&Code> {
        self.structure().code.as_ref()
    }

    /// Declares that a move takes one of these ascending amounts, which are too large for a code,
    /// from one heap.
    #[must_use]
    pub fn with_large_amounts(mut self, amounts: Vec<Natural>) -> Self {
        self.structure_mut().large_amounts = Some(amounts);
        self
    }

    /// The ascending amounts of a subtraction game that has no code.
    pub fn large_amounts(&self) -> Option<&[Natural]> {
        self.structure().large_amounts.as_deref()
    }

    /// Declares that the moves are those of a text in the rule language.
    #[must_use]
    pub fn with_rule_source(mut self, source: RuleSource) -> Self {
        self.structure_mut().source = Some(Arc::new(source));
        self
    }

    /// The text that states the moves, whether a user's or the catalogue's.
    pub fn rule_source(&self) -> Option<&RuleSource> {
        self.structure().source.as_deref()
    }

    /// Declares that the positions are those of `rules`.
    #[must_use]
    pub fn with_written_rules(mut self, rules: impl WrittenRules + 'static) -> Self {
        self.structure_mut().written = Some(Arc::new(rules));
        self
    }

    /// What the rule language says of the positions, if they are its own.
    pub fn written_rules(&self) -> Option<&dyn WrittenRules> {
        self.structure().written.as_deref()
    }

    /// Declares that every play ends.
    #[must_use]
    pub fn with_finite_play(mut self) -> Self {
        self.structure_mut().play_ends = true;
        self
    }

    /// Whether every play is known to end.
    pub fn play_ends(&self) -> bool {
        self.structure().play_ends || self.code().is_some()
    }

    /// Declares that the numbers of a position are the sizes of a board, so that each position
    /// needs work of its own, and more than any with smaller numbers.
    #[must_use]
    pub fn with_growing_positions(mut self) -> Self {
        self.structure_mut().positions_grow = true;
        self
    }

    /// Whether the numbers of a position are the sizes of a board.
    pub fn positions_grow(&self) -> bool {
        self.structure().positions_grow
    }

    /// As [`AnyGame::new`], for a compound.
    pub fn compound<G: Compound>(rules: G) -> Self {
        let mut game = Self::new(rules);
        game.structure_mut().compound = Some(game.adapter::<G>());
        game
    }

    /// Whether a position is a list of whole games.
    pub fn is_compound(&self) -> bool {
        self.structure().compound.is_some()
    }

    /// The position with these components, if this is a compound.
    pub fn assemble(&self, components: Vec<Sum>) -> Option<Result<Part>> {
        Some(self.structure().compound.as_ref()?.assemble(self, components))
    }

    /// See [`Compound::on_nim_heaps`].
    pub fn on_nim_heaps(&self) -> Option<&Self> {
        self.structure().compound.as_ref()?.on_nim_heaps(self)
    }

    /// Has positions read by `reader`, in place of [`Game::read`].
    #[must_use]
    pub fn with_reader(mut self, reader: impl PositionReader + 'static) -> Self {
        self.structure_mut().reader = Some(Arc::new(reader));
        self
    }

    /// The reader of positions that come in file formats.
    pub fn reader(&self) -> Option<&dyn PositionReader> {
        self.structure().reader.as_deref()
    }

    /// Has sums written in the terms of the rules, which are a `G`.
    #[must_use]
    pub fn with_own_terms<G: OwnTerms>(mut self) -> Self {
        self.structure_mut().terms = Some(self.adapter::<G>());
        self
    }

    /// Has positions pictured by the rules, which are a `G`.
    #[must_use]
    pub fn with_sketches<G: Sketched>(mut self) -> Self {
        self.structure_mut().sketches = Some(self.adapter::<G>());
        self
    }

    /// Has properties settled by the theory of the rules, which are a `G`.
    #[must_use]
    pub fn with_theory<G: Game + HeapTheory>(mut self) -> Self {
        self.structure_mut().theory = Some(self.adapter::<G>());
        self
    }

    /// What the literature says of the game's properties.
    pub fn theory(&self) -> Option<&dyn HeapTheory> {
        Some(self.structure().theory.as_ref()?.theory(self))
    }

    /// Whether one number makes a position, so that the values form a sequence.
    pub fn has_sequence(&self) -> bool {
        self.shape() == super::Shape::Heap
            || self.theory().is_some_and(|theory| theory.usual_heaps() == Some(1))
    }

    fn adapter<G: Game>(&self) -> Arc<Adapter<G>> {
        assert!(self.rules::<G>().is_some(), "{self:?} is a game of another type");
        Arc::new(Adapter(PhantomData))
    }
}

impl Part {
    /// The parts of its components, if it is the position of a compound.
    pub fn inner_parts(&self) -> Option<Vec<Self>> {
        Some(self.game.structure().compound.as_ref()?.inner_parts(self))
    }

    /// Whether the game declares a theorem by which every move from here on lowers the value.
    pub fn is_decreasing(&self) -> bool {
        let by_heaps = |theory: &dyn HeapTheory| {
            self.numbers().is_some_and(|heaps| theory.is_decreasing(&heaps))
        };
        let compound = self.game.structure().compound.as_ref();
        self.game.theory().is_some_and(by_heaps)
            || compound.is_some_and(|compound| compound.is_decreasing(self))
    }

    /// See [`Sketched::sketch`].
    pub fn sketch(&self, columns: Option<usize>) -> Option<Sketch> {
        self.game.structure().sketches.as_ref()?.sketch(self, columns)
    }

    /// See [`Sketched::touched`].
    pub fn touched(&self, to: &[Self]) -> Option<Vec<usize>> {
        self.game.structure().sketches.as_ref()?.touched(self, to)
    }

    /// The size of the heap, even if the game remembers more. See [`Sketched::counters`].
    pub fn counters(&self) -> Option<Natural> {
        match &self.game.structure().sketches {
            Some(sketches) => sketches.counters(self),
            None => self.heap(),
        }
    }

    pub(super) fn own_term(&self) -> Option<String> {
        self.game.structure().terms.as_ref()?.term(self)
    }
}

/// The traits of `G` in their type-erased forms.
struct Adapter<G>(PhantomData<fn(&G)>);

trait AnyCompound: Send + Sync {
    fn assemble(&self, game: &AnyGame, components: Vec<Sum>) -> Result<Part>;
    fn inner_parts(&self, whole: &Part) -> Vec<Part>;
    fn on_nim_heaps<'a>(&self, game: &'a AnyGame) -> Option<&'a AnyGame>;
    fn is_decreasing(&self, whole: &Part) -> bool;
}

impl<G: Compound> AnyCompound for Adapter<G> {
    fn assemble(&self, game: &AnyGame, components: Vec<Sum>) -> Result<Part> {
        Ok(game.at::<G>(rules::<G>(game).assemble(game, components)?))
    }

    fn inner_parts(&self, whole: &Part) -> Vec<Part> {
        rules::<G>(&whole.game).inner_parts(own::<G>(whole))
    }

    fn on_nim_heaps<'a>(&self, game: &'a AnyGame) -> Option<&'a AnyGame> {
        rules::<G>(game).on_nim_heaps()
    }

    fn is_decreasing(&self, whole: &Part) -> bool {
        rules::<G>(&whole.game).is_decreasing(own::<G>(whole))
    }
}

trait AnyTerms: Send + Sync {
    fn term(&self, part: &Part) -> Option<String>;
}

impl<G: OwnTerms> AnyTerms for Adapter<G> {
    fn term(&self, part: &Part) -> Option<String> {
        rules::<G>(&part.game).term(own::<G>(part))
    }
}

trait AnySketches: Send + Sync {
    fn sketch(&self, part: &Part, columns: Option<usize>) -> Option<Sketch>;
    fn touched(&self, part: &Part, to: &[Part]) -> Option<Vec<usize>>;
    fn counters(&self, part: &Part) -> Option<Natural>;
}

impl<G: Sketched> AnySketches for Adapter<G> {
    fn sketch(&self, part: &Part, columns: Option<usize>) -> Option<Sketch> {
        rules::<G>(&part.game).sketch(own::<G>(part), columns)
    }

    fn touched(&self, part: &Part, to: &[Part]) -> Option<Vec<usize>> {
        let to: Vec<_> = to.iter().filter(|left| left.game == part.game).map(own::<G>).collect();
        rules::<G>(&part.game).touched(own::<G>(part), &to)
    }

    fn counters(&self, part: &Part) -> Option<Natural> {
        rules::<G>(&part.game).counters(own::<G>(part))
    }
}

trait AnyTheory: Send + Sync {
    fn theory<'a>(&self, game: &'a AnyGame) -> &'a dyn HeapTheory;
}

impl<G: Game + HeapTheory> AnyTheory for Adapter<G> {
    fn theory<'a>(&self, game: &'a AnyGame) -> &'a dyn HeapTheory {
        rules::<G>(game)
    }
}
