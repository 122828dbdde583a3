//! A game's rules as formulas.

use sprague_core::{Meter, Result};
use sprague_rules::language::RuleGame;
use sprague_rules::language::ir::Kind;

use crate::logic::Formula;
use crate::translate::{Layout, Move, Translation, Translator};

/// Rules that automata can decide, in no number system yet.
///
/// A position is a tuple of [`width`](Self::width) numbers: the coordinates, zeros if another game
/// of the file has more, and last the [`tag`](Self::tag) if there is one.
#[derive(Clone, Debug)]
pub struct Model {
    rules: RuleGame,
    names: Vec<String>,
    pub(crate) layout: Layout,
    pub(crate) translation: Translation,
    pub(crate) legal: Formula,
    /// The positions of the main game whose coordinates have their starting values.
    pub(crate) start: Formula,
    pub(crate) moves: Vec<Move>,
}

impl Model {
    /// Translates rules, in which every list of heaps has this length. If they are outside the
    /// fragment, the error marks the expression.
    pub fn new(rules: &RuleGame, heaps: usize, meter: &mut Meter) -> Result<Self> {
        let layout = Layout::new(rules.program(), heaps)?;
        let mut translator = Translator::new(rules.program(), &layout, meter);
        let ([legal, start], moves) = translator.game()?;
        let translation = translator.finish()?;
        let own = rules.main().coordinates.iter().flat_map(|(name, kind)| match kind {
            Kind::Heaps => (0..heaps).map(|index| format!("{name}[{index}]")).collect(),
            _ => vec![name.clone()],
        });
        let mut names: Vec<String> = own.collect();
        names.extend((names.len()..layout.width).map(|index| match layout.tag() == Some(index) {
            true => "game".to_owned(),
            false => format!("coordinate {}", index + 1),
        }));
        Ok(Self { rules: rules.clone(), names, layout, translation, legal, start, moves })
    }

    /// The rules that were translated.
    pub fn rules(&self) -> &RuleGame {
        &self.rules
    }

    /// How many numbers a position has.
    pub fn width(&self) -> usize {
        self.layout.width
    }

    /// How many of the first numbers a user gives.
    pub fn given(&self) -> usize {
        self.layout.count(self.rules.main().given())
    }

    /// The place of the index of the position's game, if play can reach several.
    pub fn tag(&self) -> Option<usize> {
        self.layout.tag()
    }

    /// A name for each number of a position.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether some option has more than one part, so that outcomes need values.
    pub fn has_sums(&self) -> bool {
        self.moves.iter().any(|one| one.parts.len() > 1)
    }
}
