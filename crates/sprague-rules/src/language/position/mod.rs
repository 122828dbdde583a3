//! Positions that are more than a list of numbers: `HTTH`, `play(31, 18)`, `10 {1, 3}`, `5x6`.

mod board;
mod graph;
mod read;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use sprague_core::game::{OwnTerms, Placements, WrittenRules};
use sprague_core::{AnyGame, Budget, Game, Meter, Natural, Part, Result};

use super::datum::{Datum, Type};
use super::game::{Position, RuleGame, is_fault};
use super::interpret::Machine;
use super::ir::{Definition, Kind};
use super::network::Network;
use super::state::State;
use super::vertices::VertexUse;
pub(super) use graph::NUMBERED;
pub use graph::VertexNames;
pub(crate) use graph::check_undirected;

const WON: &str = "won";

/// Splits at the commas and blanks that no bracket or quote encloses. `None` if brackets do not balance.
fn fields(text: &str) -> Result<Option<Vec<&str>>> {
    let (mut depth, mut balanced, mut is_quoted) = (0, true, false);
    let pieces = text.split(|c: char| {
        is_quoted ^= c == '"';
        if is_quoted {
            return false;
        }
        depth += i32::from(matches!(c, '(' | '[' | '{')) - i32::from(matches!(c, ')' | ']' | '}'));
        balanced &= depth >= 0;
        depth == 0 && (c == ',' || c.is_whitespace())
    });
    let (mut fields, mut meter) = (Vec::new(), Meter::new(&Budget::current()));
    for piece in pieces {
        meter.spend(4 * (1 + piece.len()))?;
        meter.budget().reserve(&mut fields, 1, "the position")?;
        fields.extend((!piece.is_empty()).then_some(piece));
    }
    Ok((balanced && depth == 0).then_some(fields))
}

/// A value as people write it: a pair in round brackets, a word as its letters.
pub fn show(value: &Datum, of_type: &Type) -> String {
    let items = |item| value.items().iter().map(|it| show(it, item)).join(", ");
    match of_type {
        Type::Letter => value.as_text(),
        Type::List(item) if **item == Type::Letter => value.as_text(),
        Type::List(item) if item.is_number() && value.items().len() > 1 => {
            format!("({})", items(item))
        }
        Type::List(item) => format!("[{}]", items(item)),
        Type::Set(item) => format!("{{{}}}", items(item)),
        Type::Board => board::write_board(value),
        _ if of_type.is_graph() => {
            let kind = match of_type.label() {
                Some(label) => Kind::Labelled {
                    is_directed: of_type.is_directed(),
                    has_marks: label == Type::Letter,
                },
                None if of_type.is_directed() => Kind::Digraph,
                None => Kind::Graph,
            };
            graph::write(value, kind, &[], &NUMBERED)
        }
        _ => value.to_string(),
    }
}

/// The value of a parameter as it stands in the name of a game.
pub(super) fn setting(value: &Datum, of_type: &Type) -> String {
    match of_type.item().unwrap_or(of_type) {
        Type::Letter => value.as_text(),
        _ => value.items().iter().join(","),
    }
}

impl Definition {
    /// Whether a board, a word or a graph is among the coordinates.
    pub fn is_drawn(&self) -> bool {
        self.coordinates.iter().any(|(_, kind)| kind.is_drawn())
    }
}

impl RuleGame {
    /// The text of each coordinate. Vertices go with their graph.
    fn write_values(&self, state: &State) -> Vec<String> {
        let kinds = self.program.games[state.game].coordinates.iter().map(|(_, kind)| *kind);
        let (vertices, others): (Vec<_>, Vec<_>) =
            itertools::izip!(0.., kinds, &state.values).partition(|it| it.1 == Kind::Vertex);
        let vertices = vertices.into_iter().map(|(.., vertex)| vertex).collect_vec();
        let uses =
            (state.names.is_some() && others.len() > 1).then(|| VertexUse::of(&self.program));
        let side = |heads: &Datum, place| if heads.contains(&Datum::of(place)) { 'H' } else { 'T' };
        let written = others.iter().map(|&(at, kind, value)| match kind {
            _ if uses.as_ref().is_some_and(|uses| uses.holds(state.game, at)) => {
                state.vertex_names().written(value, false)
            }
            Kind::Coins if state.coins > 0 => (1..=state.coins).map(|at| side(value, at)).collect(),
            Kind::Word | Kind::Mark => board::write_word(value),
            Kind::Board | Kind::Pairs => show(value, &kind.of_values()),
            _ if kind.is_graph() => {
                let text = graph::write(value, kind, &vertices, state.vertex_names());
                if others.len() == 1 { text } else { format!("({text})") }
            }
            _ => value.to_string(),
        });
        written.collect()
    }

    /// The position with the name of its game.
    pub fn write_call(&self, state: &State) -> String {
        format!("{}({})", self.program.games[state.game].name, self.write_values(state).join(", "))
    }

    /// Whether a position of the main game is one board, word or graph, with any vertices.
    fn is_written_bare(&self) -> bool {
        let kinds = self.main().coordinates.iter().map(|(_, kind)| *kind);
        kinds.filter(|kind| *kind != Kind::Vertex).exactly_one().is_ok_and(Kind::is_drawn)
    }

    pub(super) fn write_position(&self, position: &Position) -> String {
        match (position, self.numbers(position)) {
            (Position::Won, _) => WON.to_owned(),
            (Position::Foreign(part), _) => format!("{part:?}"),
            (Position::Own(state), _)
                if state.game == 0
                    && state.coins > 0
                    && matches!(self.main().coordinates[..], [(_, Kind::Coins)]) =>
            {
                self.write_values(state).concat()
            }
            (Position::Own(state), _) if state.game == 0 && self.is_written_bare() => {
                self.write_values(state).concat()
            }
            (_, Some(numbers)) if !numbers.is_empty() => numbers.iter().join(" "),
            (Position::Own(state), _) => self.write_call(state),
        }
    }
}

impl WrittenRules for RuleGame {
    fn is_one_position(&self, term: &str) -> bool {
        let (name, inside) = term.split_once('(').unwrap_or_default();
        let is_named = |game: &Definition| game.foreign.is_none() && game.name == name.trim();
        match self.program.games.iter().position(is_named) {
            Some(0) if !inside.starts_with('[') && !self.main().given()[0].1.is_drawn() => {
                self.read(term).map_or_else(|error| is_fault(&error), |at| at.is_some())
            }
            named => named.is_some(),
        }
    }

    fn with_every_coordinate(&self, numbers: &[Natural]) -> Option<String> {
        let main = self.main();
        let are_numbers = main.coordinates.iter().all(|(_, kind)| *kind == Kind::Number);
        let fits = (main.given().len() + 1..=main.coordinates.len()).contains(&numbers.len());
        (are_numbers && fits).then(|| format!("{}({})", main.name, numbers.iter().format(", ")))
    }

    fn has_coins(&self) -> bool {
        self.main().given().iter().any(|(_, kind)| *kind == Kind::Coins)
    }

    fn coordinate_kinds(&self) -> Vec<&'static str> {
        let kinds = self.main().coordinates.iter().map(|(_, kind)| match kind {
            Kind::Board => "board",
            Kind::Word => "word",
            Kind::Vertex => "vertex",
            _ if kind.is_graph() => "graph",
            _ => "other",
        });
        kinds.collect()
    }

    fn at_each_vertex<'a>(&'a self, part: &'a Part) -> Option<Placements<'a>> {
        let Position::Own(state) = part.position()? else { return None };
        let game = &self.program.games[state.game];
        let token =
            game.coordinates.iter().positions(|it| it.1 == Kind::Vertex).exactly_one().ok()?;
        let budget = Budget::current();
        let place = move |vertex: &Datum| {
            let mut placed = state.clone();
            placed.values[token] = vertex.clone();
            let is_allowed = game.forbidden.is_empty()
                || Machine::new(&self.program, &budget, &[])
                    .forbidding(state.game, &placed.values)?
                    .is_none();
            let name = state.vertex_names().name(vertex);
            Ok(is_allowed.then(|| (name, part.game().at::<Self>(Position::Own(placed)))))
        };
        let vertices = Network::of(&state.values[game.graph()?]).vertices;
        Some(Box::new(vertices.iter().map(place).filter_map(Result::transpose)))
    }

    fn largest_constant(&self) -> Natural {
        self.program.largest_constant()
    }

    fn called_games(&self) -> Vec<&AnyGame> {
        self.program.games.iter().filter_map(|game| game.foreign.as_ref()).collect()
    }
}

impl OwnTerms for RuleGame {
    /// A board, a word or a graph with the name of its game; and so a starting position, where
    /// later ones are always written so.
    fn term(&self, position: &Position) -> Option<String> {
        let main = self.main();
        if let (Position::Own(state), true) = (position, self.is_written_bare()) {
            return Some(self.write_call(state));
        }
        let numbers = self.numbers(position).filter(|_| !main.defaults.is_empty())?;
        Some(format!("{}({})", main.name, numbers.iter().format(", ")))
    }
}
