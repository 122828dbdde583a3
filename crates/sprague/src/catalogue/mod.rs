//! The named games: for each family its rules, its theorems and its citation.
//!
//! To add a game, write one file with an [`Entry`] and list it in its folder's `ENTRIES`. One test
//! then checks its theorems against the plain solver. The rules are stated once: in Rust, or as
//! [`rule_text`].

mod arguments;
pub(crate) mod bisect;
pub(crate) mod boards;
pub(crate) mod coins;
pub(crate) mod deduction;
pub(crate) mod entailing;
pub(crate) mod graphs;
pub(crate) mod heap_lists;
pub(crate) mod losses;
pub(crate) mod many_heaps;
pub(crate) mod one_heap;
pub(crate) mod rule_text;
pub(crate) mod stated;
pub(crate) mod take_and_break;
pub(crate) mod vertex_lists;
pub(crate) mod wythoff_like;

use sprague_core::text::shorten;

use crate::{AnyGame, Error, Game, Result};
pub(crate) use arguments::Arguments;

pub(crate) const FAMILIES: &[&[Entry]] = &[
    take_and_break::ENTRIES,
    one_heap::ENTRIES,
    wythoff_like::ENTRIES,
    many_heaps::ENTRIES,
    coins::ENTRIES,
    graphs::ENTRIES,
    boards::ENTRIES,
    entailing::ENTRIES,
];

/// One named game, or one family with parameters.
pub(crate) struct Entry {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub title: &'static str,
    /// The rules in a sentence or two, starting in lower case, with no final stop.
    pub rules: &'static str,
    pub parameters: &'static [Parameter],
    /// Sentences: the theorems that answers may use, each with its conditions.
    pub proved: &'static [&'static str],
    /// Sentences: the formulas that are used only where conjectures are allowed.
    pub conjectured: &'static [&'static str],
    pub open: &'static [&'static str],
    pub citation: &'static str,
    /// Small positions, as expressions. Users see the first. The catalogue's test takes each with
    /// all that is reachable from it, so together they should meet every theorem.
    pub examples: &'static [&'static str],
    pub build: fn(&Arguments) -> Result<AnyGame>,
    /// What its theorems say of all the losing positions, for counting them.
    pub losses: losses::Theorem,
}

impl Entry {
    /// The defaults, for `..Entry::BLANK`.
    pub const BLANK: Self = Self {
        name: "",
        aliases: &[],
        title: "",
        rules: "",
        parameters: &[],
        proved: &[],
        conjectured: &[],
        open: &[],
        citation: "",
        examples: &[],
        build: |_| Err(Error::input("this game has no rules")),
        losses: |_, _, _, _| Ok(None),
    };

    /// The entry from which a game was made.
    pub fn of(game: &AnyGame) -> Option<&'static Self> {
        Self::among(FAMILIES.iter().copied().flatten(), game)
    }

    pub fn among<'a>(
        mut entries: impl Iterator<Item = &'a Self>,
        game: &AnyGame,
    ) -> Option<&'a Self> {
        let name = game.catalogue_entry()?;
        entries.find(|entry| entry.name == name)
    }

    /// The game with these `key=value` arguments, named so that the name reads back.
    pub fn game(&'static self, given: &[(String, String)]) -> Result<AnyGame> {
        let arguments = Arguments::new(self, given)?;
        let name = arguments.full_name();
        let game = (self.build)(&arguments)?;
        // A compound may put its rules in words of its own, where they depend on a parameter.
        let own = game.is_compound().then(|| game.describe()).filter(|own| *own != game.name());
        let rules = own.as_deref().unwrap_or(self.rules);
        let description = format!("{} ({}): {rules}", self.title, shorten(&name));
        let game = game.named(name, description).with_catalogue_entry(self.name);
        Ok(if game.is_compound() { game } else { game.with_finite_play() })
    }
}

/// A parameter of a family, given as `name:key=value`.
pub(crate) struct Parameter {
    pub key: &'static str,
    pub meaning: &'static str,
    pub presence: Presence,
}

/// What happens when a parameter is not given.
pub(crate) enum Presence {
    Required,
    Optional,
    Default(&'static str),
}
