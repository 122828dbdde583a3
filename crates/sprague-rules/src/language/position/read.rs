//! Reads a position: divides the text among the coordinates, and reads each by its kind.

use std::sync::Arc;

use itertools::Itertools;
use sprague_core::text::shorten;
use sprague_core::{Error, Game, Result, Shape};

use super::board::Alphabet;
use super::{WON, board, fields, graph};
use crate::graph::{Graph, GraphText, OnGraphs, Warned};
use crate::language::datum::{Datum, Type};
use crate::language::game::{MAX_COINS, Position, RuleGame};
use crate::language::interpret::Values;
use crate::language::ir::{Definition, Kind};
use crate::language::lower::lone_constant;
use crate::language::vertices::VertexUse;

/// The places of the heads, and the length of the row.
fn read_coins(text: &str) -> Option<(Datum, usize)> {
    let coins = text.chars().filter(|&c| !c.is_whitespace() && c != ',');
    let coins = coins.map(|coin| coin.to_ascii_uppercase());
    let length = coins
        .clone()
        .try_fold(0, |length, coin| matches!(coin, 'H' | 'T').then_some(length + 1))?;
    // A longer row is refused by its length.
    let heads = coins.take(MAX_COINS).positions(|coin| coin == 'H').map(|at| Datum::of(at + 1));
    (length > 0).then(|| (Datum::set(heads), length))
}

/// The inside of one pair of round brackets.
fn inside_brackets(text: &str) -> Result<Option<&str>> {
    let Some(inside) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) else {
        return Ok(None);
    };
    Ok(fields(inside)?.map(|_| inside.trim()))
}

/// The text of each coordinate but the vertices, in a game with a board, a word or a graph. A graph
/// or a drawing may have commas and blanks of its own: in brackets it is one field, and otherwise it
/// is whatever the coordinates that must be given leave over.
fn divide<'t>(game: &Definition, text: &'t str) -> Result<Option<Vec<&'t str>>> {
    let written = |all: &[(String, Kind)]| {
        all.iter().map(|(_, kind)| *kind).filter(|kind| *kind != Kind::Vertex).collect_vec()
    };
    let (given, all) = (written(game.given()), written(&game.coordinates));
    if all.len() == 1 {
        // The brackets of a graph's own notation, as in `(0, 1)`, hold no vertex or label.
        let inside = inside_brackets(text)?.filter(|it| !all[0].is_graph() || it.contains(" at "));
        return Ok(Some(vec![inside.unwrap_or(text)]));
    }
    let text = inside_brackets(text)?.unwrap_or(text);
    let long = given.iter().position(|kind| kind.is_graph());
    let long = long.or(given.iter().position(|kind| *kind == Kind::Board));
    let Some(mut pieces) = fields(text)? else { return Ok(None) };
    let is_one = |at: usize| pieces[at].starts_with('(') || !given[at].is_graph();
    let fits = (given.len()..=all.len()).contains(&pieces.len())
        && (pieces.len() == given.len() || long.is_none_or(is_one) && !text.contains('\n'));
    if fits {
        for (piece, _) in pieces.iter_mut().zip(&all).filter(|(_, kind)| kind.is_drawn()) {
            *piece = inside_brackets(piece)?.unwrap_or(piece);
        }
        return Ok(Some(pieces));
    }
    let Some((first, spare)) = long.zip(pieces.len().checked_sub(given.len())) else {
        return Ok(None);
    };
    let offset = |piece: &str| piece.as_ptr().addr() - text.as_ptr().addr();
    let last = pieces[first + spare];
    let whole = &text[offset(pieces[first])..offset(last) + last.len()];
    pieces.splice(first..=first + spare, [whole]);
    Ok(Some(pieces))
}

impl RuleGame {
    pub(in crate::language) fn read_position(
        &self,
        source: GraphText<'_>,
    ) -> Result<Option<Warned<Position>>> {
        let (games, text) = (&self.program.games, source.text.trim());
        let plain = |position| Some((position, Vec::new()));
        if text == WON && self.program.rules().any(|rule| rule.terms.is_none()) {
            return Ok(plain(Position::Won));
        }
        if let ([(_, Kind::Coins)], Some((heads, coins))) = (self.main().given(), read_coins(text))
        {
            return self.start(0, [heads].into_iter().collect(), coins).map(plain);
        }
        let (name, brackets) = text.split_at(text.find('(').unwrap_or(0));
        let inside = inside_brackets(brackets)?;
        let named =
            games.iter().position(|game| game.foreign.is_none() && game.name == name.trim());
        let needs_own_reader = self.shape() == Shape::Other || text.contains('{');
        let (game, text) = match (named, inside) {
            (Some(game), Some(inside)) => (game, inside),
            _ if self.main().given().iter().any(|(_, kind)| kind.is_drawn()) => (0, text),
            _ if !needs_own_reader || fields(text)?.is_some_and(|all| all.contains(&"+")) => {
                return Ok(None);
            }
            _ if text.contains("^{") => return Ok(None),
            (_, Some(inside)) if name.is_empty() => (0, inside),
            _ => (0, text),
        };
        self.read_coordinates(game, GraphText { text, ..source }).map(Some)
    }

    fn read_coordinates(&self, game: usize, source: GraphText<'_>) -> Result<Warned<Position>> {
        let (definition, text) = (&self.program.games[game], source.text);
        let found = if definition.is_drawn() { divide(definition, text)? } else { fields(text)? };
        let mut found = found.unwrap_or_default();
        let list =
            (definition.given()[0].1 == Kind::Heaps).then(|| format!("[{}]", found.join(",")));
        if let Some(list) = list.as_ref().filter(|list| !list[1..].contains(['[', '('])) {
            found = vec![list];
        }
        let has_vertices = definition.coordinates.iter().any(|(_, kind)| *kind == Kind::Vertex);
        let (mut found, mut vertices) = (found.into_iter(), Vec::new().into_iter());
        let (mut values, mut coins, mut warnings) = (Values::new(), 0, Vec::new());
        let mut names: Option<Arc<graph::VertexNames>> = None;
        for (index, &(_, kind)) in definition.coordinates.iter().enumerate() {
            let value = match kind {
                Kind::Vertex => vertices.next(),
                _ => match found.next() {
                    None => None,
                    Some(text) if kind.is_graph() => {
                        let placed = graph::read(GraphText { text, ..source }, kind, has_vertices)?;
                        (vertices, warnings) = (placed.vertices.into_iter(), placed.warnings);
                        warnings.extend(placed.names.warning(&self.program));
                        names = Some(Arc::new(placed.names));
                        Some(placed.graph)
                    }
                    Some(field)
                        if let Some(names) = &names
                            && VertexUse::of(&self.program).holds(game, index) =>
                    {
                        Some(self.read_field(game, index, &names.numbered(field), &mut coins)?)
                    }
                    Some(field) => Some(self.read_field(game, index, field, &mut coins)?),
                },
            };
            let Some(value) = value else { break };
            values.push(value);
        }
        if let Some((name, Kind::Vertex)) = definition.given().get(values.len()) {
            let example = if text.contains('\n') { "FILE".to_owned() } else { shorten(text) };
            return Err(Error::input(format!("the position does not give the vertex {name}"))
                .with_help(format!("name it after the graph, as in '{example} at VERTEX'")));
        }
        if values.len() < definition.given().len() || found.len() + vertices.len() > 0 {
            return Err(self.misread(game));
        }
        let mut position = self.start(game, values, coins)?;
        if let Position::Own(state) = &mut position {
            state.names = names;
        }
        Ok((position, warnings))
    }

    fn read_field(
        &self,
        game: usize,
        index: usize,
        field: &str,
        coins: &mut usize,
    ) -> Result<Datum> {
        let definition = &self.program.games[game];
        let kind = definition.coordinates[index].1;
        // Beside a board, small letters mostly draw tiles.
        let is_mark = |letter: &char| kind == Kind::Word || letter.is_ascii_uppercase();
        let named: String = self.definitions.letters.chars().filter(is_mark).collect();
        let alphabet = || match definition.alphabets.iter().find(|(own, _)| *own == index) {
            Some((_, listed)) => Alphabet::Only(listed),
            None => Alphabet::Beside(&named),
        };
        match kind {
            Kind::Board => {
                let board = board::read_board(field, &alphabet())?;
                if matches!(alphabet(), Alphabet::Beside(_)) {
                    board::refuse_drawn_shape(field, &board, &self.program)?;
                }
                return Ok(board);
            }
            Kind::Word => return board::read_word(field, &alphabet()),
            Kind::Mark => {
                let word = board::read_word(field, &alphabet())?;
                return word.items().iter().cloned().exactly_one().map_err(|_| self.misread(game));
            }
            Kind::Coins if let Some((heads, length)) = read_coins(field) => {
                *coins = length.max(*coins);
                return Ok(heads);
            }
            _ => {}
        }
        let ((value, found), wanted) = (lone_constant("the position", field)?, kind.of_values());
        let is_empty_set = matches!(wanted, Type::Set(_)) && value == Datum::set([]);
        let is_off_row = kind == Kind::Coins && value.contains(&Datum::ZERO);
        if wanted.join(&found).is_none() && !is_empty_set || value.has_negative() || is_off_row {
            let name = &definition.coordinates[index].0;
            return Err(match found.item() {
                Some(item @ (Type::List(_) | Type::Set(_))) if kind == Kind::Set => {
                    let items = if matches!(item, Type::Set(_)) { "sets" } else { "pairs" };
                    Error::input(format!("{name} is a set of numbers, but is given {items}"))
                        .with_help(format!("declare it as `{name}: set of {items}`"))
                }
                _ => self.misread(game),
            });
        }
        Ok(value)
    }

    /// The position of a game whose first coordinate is this graph. The vertices among the other
    /// coordinates are numbers, as [`VertexNames::of`](super::VertexNames::of) gives them.
    pub fn on_graph(&self, game: usize, graph: &Graph, others: Values) -> Result<Position> {
        let definition = &self.program.games[game];
        let counts = definition.given().len()..=definition.coordinates.len();
        if definition.graph() != Some(0) || !counts.contains(&(1 + others.len())) {
            return Err(self.misread(game));
        }
        let (names, graph) = graph::coordinate(graph, definition.coordinates[0].1)?;
        let mut position = self.start(game, [graph].into_iter().chain(others).collect(), 0)?;
        if let Position::Own(state) = &mut position {
            state.names = Some(Arc::new(names));
        }
        Ok(position)
    }

    /// The error for text that is not a position of a game.
    pub(in crate::language) fn misread(&self, game: usize) -> Error {
        let definition = &self.program.games[game];
        let tokens = definition.coordinates.iter().filter(|(_, kind)| *kind == Kind::Vertex);
        let tokens = (0..tokens.count()).join(",");
        let at = if tokens.is_empty() { "" } else { " at " };
        let samples = definition.coordinates.iter().filter_map(|(_, kind)| {
            Some(String::from(match kind {
                Kind::Number => "7",
                Kind::Heaps => "[3, 5, 7]",
                Kind::Set => "{1, 3}",
                Kind::Coins => "HTTH",
                Kind::Pairs => "{(1, 2), (2, 3)}",
                Kind::Sets => "{{1}, {1, 2}}",
                Kind::Mark => "X",
                Kind::Word => "abacaba",
                Kind::Board => "5x6",
                Kind::Vertex => return None,
                _ if definition.coordinates.len() == 1 => "0-1,1-2",
                _ => return Some(format!("(0-1,1-2{at}{tokens})")),
            }))
        });
        let names = definition.coordinates.iter().map(|(name, _)| name).join(", ");
        let name = &definition.name;
        Error::input(format!("this is not a position of {name}({names})"))
            .with_help(format!("write one as in `{name}({})`", samples.format(", ")))
    }
}

impl OnGraphs for RuleGame {
    fn read_graph(&self, source: GraphText<'_>) -> Result<Warned<Position>> {
        self.read_position(source)?.ok_or_else(|| self.misread(0))
    }
}
