//! The position of a named game: in the game's own notation, as numbers, or in a file.

use std::path::Path;

use sprague_core::files::read_file;
use sprague_core::text::{NumberGroups, read_groups, tidy};
use sprague_rules::graph::GraphFormat;

use super::Notation;
use super::expression::{Scope, after, maybe_entailed, split_after_terms, starts_with_term};
use crate::{AnyGame, Error, ErrorKind, Game, Meter, Natural, Part, Result, Shape, Sum};

const STEPS_PER_NUMBER: usize = 60;

impl Notation {
    /// Reads a position of `game`. Several heaps of a one-heap game are a sum, and so are several
    /// bracketed lists of coordinates.
    pub fn position(&self, game: &AnyGame, text: &str) -> Result<Sum> {
        let reader = game.reader();
        if self.graph_format.is_some() && reader.is_none() {
            let message =
                format!("{} is not played on a graph, so no graph format applies", game.name());
            return Err(Error::input(message));
        }
        let read = |text: &str, format: Option<GraphFormat>| match reader.zip(format) {
            Some((reader, format)) => {
                let (part, warnings) = reader.read(game, text, Some(&format.to_string()))?;
                Ok(Sum { game: Some(game.clone()), warnings, ..Sum::new([part]) })
            }
            None => maybe_entailed(text, |text| Scope::new(self, Some(game)).beside(game, text)),
        };
        let checked = self.graph_format.map_or(Ok(()), |format| format.check_typed(text));
        match checked.and_then(|()| read(text, self.graph_format)) {
            // A file name such as `a-b` may also read as a position; one with a dot or a slash is
            // taken to be the file.
            typed
                if let Some((name, rest)) = self.file_and_rest(game, text)
                    && (typed.is_err()
                        || self.graph_format.is_some()
                        || name.contains(['.', '/'])) =>
            {
                let (path, mut contents) = (Path::new(name), read_file(Path::new(name))?);
                let format = self.graph_format.or_else(|| GraphFormat::of_file(path, &contents));
                if !rest.is_empty() {
                    contents.extend(["\n", rest]);
                }
                read(&contents, format).map_err(|error| error.context(name))
            }
            typed => typed,
        }
    }

    /// Reads a position that follows `before` in play. Parts are equal only if their games come from
    /// one reading, so it takes its games from there.
    pub(crate) fn position_after(&self, before: &Sum, text: &str) -> Result<Sum> {
        maybe_entailed(text, |text| {
            let first = before.parts().first().map(Part::game).filter(|_| !starts_with_term(text));
            let game = before.game().or(first);
            let mut scope = Scope::new(self, game);
            scope.know(before.parts());
            match game {
                Some(game) => scope.beside(game, text),
                None => scope.sum(&tidy(text)),
            }
        })
    }

    /// The file that a position names, and what follows it, as in `web.dot at home`.
    pub(super) fn file_and_rest<'t>(
        &self,
        game: &AnyGame,
        text: &'t str,
    ) -> Option<(&'t str, &'t str)> {
        const MAX_WORDS: usize = 16;
        let count = if is_written_in_text(game) { MAX_WORDS } else { 0 };
        let ends = text.match_indices(' ').map(|(at, _)| at).take(count);
        let mut splits = [text.len()].into_iter().chain(ends).map(|at| text.split_at(at));
        splits.find(|(name, _)| self.names_file(name))
    }
}

/// Whether the game has rule text, and positions that are no lists of numbers.
pub(super) fn is_written_in_text(game: &AnyGame) -> bool {
    game.rule_source().is_some() && game.shape() == Shape::Other
}

impl Scope<'_> {
    /// A sum whose terms are positions of `game`, or name their own games.
    fn terms_beside(&mut self, game: &AnyGame, terms: &[&str]) -> Result<Sum> {
        let mut sum = Sum { game: Some(game.clone()), ..Sum::new([]) };
        for term in terms {
            self.meter.spend(STEPS_PER_NUMBER * term.len())?;
            let Sum { parts, warnings, .. } = self.position(game, term)?;
            self.meter.budget().reserve(&mut sum.parts, parts.len(), "the sum")?;
            sum.parts.extend(parts);
            sum.warnings.extend(warnings);
        }
        Ok(sum)
    }

    /// The whole position beside a named game. Beside a compound, the forms in which its moves are
    /// written are not taken for its components.
    fn beside(&mut self, game: &AnyGame, text: &str) -> Result<Sum> {
        if !game.is_compound() {
            return self.position(game, text);
        }
        let text = tidy(text);
        let is_whole = |sum: &Sum| sum.parts().iter().all(|part| part.game() == game);
        let sum = match after(Sum::PASSED, &text) {
            Some(rest) => self.sum(rest),
            None => {
                self.sum(&text).ok().filter(is_whole).map_or_else(|| self.position(game, &text), Ok)
            }
        };
        Ok(Sum { game: Some(game.clone()), ..sum? })
    }

    pub(super) fn position(&mut self, game: &AnyGame, text: &str) -> Result<Sum> {
        let text = tidy(text);
        let whole = |parts: Vec<Part>, warnings| Sum {
            game: Some(game.clone()),
            warnings,
            ..Sum::new(parts)
        };
        if text.trim().is_empty() {
            return Err(Error::input(format!("the position of {} is missing", game.name()))
                .with_help("give it after the game, as in `kayles 3 5 7`"));
        }
        if game.is_compound() {
            let components = self.components(&text)?;
            let warnings = components.iter().flat_map(|sum| sum.warnings.clone()).collect();
            return Ok(whole(
                game.assemble(components).into_iter().collect::<Result<_>>()?,
                warnings,
            ));
        }
        let own = match game.reader() {
            Some(reader) => reader.read(game, &text, None).map(Some),
            None => game.read(&text).map(|part| part.map(|part| (part, Vec::new()))),
        };
        match own {
            Ok(Some((part, warnings))) => Ok(whole(vec![part], warnings)),
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::Time | ErrorKind::Memory | ErrorKind::Cancelled
                ) =>
            {
                Err(error)
            }
            _ if is_written_in_text(game)
                && !text.contains(" where ")
                && !text.trim().starts_with('+')
                && let terms @ [_, _, ..] = &split_after_terms(&text, '+')[..] =>
            {
                self.terms_beside(game, terms)
            }
            Err(error) if text.contains(" where ") => Err(error),
            _ if starts_with_term(&text) && !text.trim_start().starts_with('(') => {
                self.sum(&text).map(|sum| Sum { game: Some(game.clone()), ..sum })
            }
            Ok(None) => {
                let NumberGroups { groups, mut warnings } =
                    read_groups("position", &text).map_err(|error| hint_at_sum(error, &text))?;
                let rules = game.written_rules().filter(|_| groups.len() == 1);
                if let Some(term) = rules.and_then(|rules| rules.with_every_coordinate(&groups[0]))
                {
                    if game.shape() != Shape::Heap {
                        return Ok(whole(Vec::from_iter(game.read(&term)?), warnings));
                    }
                    warnings.push(format!(
                        "these numbers are read as a sum of heaps; for one position, give the text '{term}'"
                    ));
                }
                Ok(whole(parts_of(game, groups, &mut self.meter)?, warnings))
            }
            Err(error) => Err(error),
        }
    }
}

/// `kayles 7 + nim 3` was meant as an expression.
fn hint_at_sum(error: Error, text: &str) -> Error {
    let names = text.split([' ', '+']).filter(|word| word.starts_with(char::is_alphabetic));
    match !error.is_limit() && names.take(100).any(|name| crate::registry::find(name).is_ok()) {
        true => error.with_help("different games go in one expression, as in 'kayles(7) + nim(3)'"),
        false => error,
    }
}

fn parts_of(game: &AnyGame, groups: Vec<Vec<Natural>>, meter: &mut Meter) -> Result<Vec<Part>> {
    if groups.is_empty() {
        return Err(Error::input("the position has no number in it"));
    }
    let (shape, mut parts) = (game.shape(), Vec::new());
    let help = match shape {
        Shape::Coordinates(count) if groups.iter().any(|numbers| numbers.len() != count) => {
            let brackets = "for a sum, put each position in brackets, as in '(5, 4) + (8, 11)'";
            let is_sum = groups[0].len().is_multiple_of(count.max(1));
            Some(if is_sum { brackets.to_owned() } else { game.describe() })
        }
        _ => None,
    };
    for numbers in &groups {
        // Each heap of a one-heap game is a part.
        let size = if shape == Shape::Heap { 1 } else { numbers.len().max(1) };
        meter.budget().reserve(&mut parts, numbers.len() / size, "the sum")?;
        for own in numbers.chunks(size) {
            meter.spend(STEPS_PER_NUMBER * size)?;
            parts.push(game.position(own).map_err(|error| match &help {
                Some(help) => error.with_help(help.as_str()),
                None => error,
            })?);
        }
    }
    Ok(parts)
}
