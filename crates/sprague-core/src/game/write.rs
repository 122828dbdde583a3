//! Positions as text that reads back, and in words for the head of a report.

use std::fmt;

use itertools::Itertools;

use super::{Game, Part, Shape, Sum};
use crate::Budget;
use crate::text::word_list;

impl Part {
    /// Whether this is a heap with no counters and no move, which a sum leaves out.
    pub fn is_empty_heap(&self) -> bool {
        self.heap().is_some_and(|heap| heap.is_zero())
            && self.is_over(&Budget::default()).unwrap_or(false)
    }

    /// The position without its game, with coordinates as `3, 5`.
    fn argument(&self) -> String {
        self.tuple().unwrap_or_else(|| self.game.write(self))
    }

    /// The coordinates as `3, 5`, if the game writes the position as nothing but its numbers.
    fn tuple(&self) -> Option<String> {
        let (numbers, text) = (self.numbers()?, self.game.write(self));
        (numbers.iter().join(" ") == text).then(|| numbers.iter().join(", "))
    }
}

impl fmt::Display for Part {
    /// As a term of an expression: `wythoff(3, 5)`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.game.name().as_str() {
            "*" => write!(f, "*{}", self.argument()),
            name => write!(f, "{name}({})", self.argument()),
        }
    }
}

impl Sum {
    /// The word before a position in whose first part a reply is entailed.
    pub const ENTAILED: &str = "entailed";

    /// The word before what is left once play has left the compound that was named beside it.
    /// Without it the parts would be read as that compound's components.
    pub const PASSED: &str = "passed";

    /// The parts as one expression that names each game.
    pub fn expression(&self) -> String {
        let (entailed, free) = self.parts.split_at(usize::from(self.entailed));
        let free = free.iter().filter(|part| !part.is_empty_heap());
        match entailed.iter().chain(free).join(" + ") {
            terms if self.entailed => format!("{} {terms}", Self::ENTAILED),
            terms if terms.is_empty() => "*0".to_owned(),
            terms => terms,
        }
    }

    /// The text of a position in which a reply is entailed. Its first part stays, even if empty.
    fn write_entailed(&self) -> String {
        let heaps = self.parts.iter().map(|part| part.heap().filter(|_| self.owns(part)));
        let text = match (heaps.collect::<Option<Vec<_>>>(), self.parts.as_slice()) {
            (Some(heaps), [_, free @ ..]) => {
                let free = free.iter().filter(|part| !part.is_empty_heap()).filter_map(Part::heap);
                heaps.into_iter().take(1).chain(free.sorted()).join(" ")
            }
            (None, [part]) if self.owns(part) => part.game.write(part),
            _ => return self.expression(),
        };
        format!("{} {text}", Self::ENTAILED)
    }

    /// Whether `part` can be written without its game, which was named beside this sum. A move
    /// can leave a compound, so that is always named.
    fn owns(&self, part: &Part) -> bool {
        self.game.as_ref() == Some(&part.game) && !part.game.is_compound()
    }

    /// One part in words: "heap 7", "(3, 5)", "kayles(7)".
    pub fn name_part(&self, part: &Part) -> String {
        match (self.owns(part), part.heap(), part.numbers()) {
            (true, Some(heap), _) => format!("heap {heap}"),
            (true, None, Some(_)) => format!("({})", part.argument()),
            (true, None, None) => part.argument(),
            (false, ..) => part.to_string(),
        }
    }

    /// The whole position in words.
    pub fn describe(&self) -> String {
        let heaps = self.parts.iter().map(|part| part.heap().filter(|_| self.owns(part)));
        let parts = match heaps.collect::<Option<Vec<_>>>().as_deref() {
            Some([]) => "nothing left".to_owned(),
            Some([heap]) => format!("one heap of {heap}"),
            Some(heaps) => format!("heaps of {}", word_list(heaps, "and")),
            None => self.parts.iter().map(|part| self.name_part(part)).join(" + "),
        };
        if self.entailed { format!("{parts}; the next move must be in the first") } else { parts }
    }

    /// The games that take part, each with its rules.
    pub fn describe_games(&self) -> String {
        let games = self.game.iter().chain(self.parts.iter().map(Part::game));
        games.dedup().unique().map(Game::describe).unique().join("\n")
    }
}

impl fmt::Display for Sum {
    /// Text that reads back as this position: beside the game's name if one was given, and
    /// otherwise as an expression.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.entailed {
            return f.write_str(&self.write_entailed());
        }
        let parts: Vec<&Part> = self.parts.iter().filter(|part| !part.is_empty_heap()).collect();
        if let Some(compound) = self.game.as_ref().filter(|it| it.is_compound())
            && (parts.is_empty() || parts.iter().any(|part| part.game != *compound))
        {
            return write!(f, "{} {}", Self::PASSED, self.expression());
        }
        let game = self.game.as_ref().filter(|_| parts.iter().all(|part| self.owns(part)));
        let Some(game) = game else { return f.write_str(&self.expression()) };
        let heaps: Option<Vec<_>> = parts.iter().map(|part| part.heap()).collect();
        let text = match (heaps, parts.as_slice()) {
            (_, []) if !has_empty_heap(game) => self.expression(),
            (_, []) => "0".to_owned(),
            (Some(heaps), _) => heaps.iter().sorted().join(" "),
            (None, [part]) => game.write(part),
            _ if parts.iter().all(|part| part.tuple().is_some_and(|all| !all.is_empty())) => {
                parts.iter().sorted().map(|part| self.name_part(part)).join(" + ")
            }
            _ => {
                let terms = parts.iter().sorted().map(|part| own_term(part));
                terms
                    .collect::<Option<Vec<_>>>()
                    .map_or_else(|| self.expression(), |all| all.join(" + "))
            }
        };
        f.write_str(&text)
    }
}

fn own_term(part: &Part) -> Option<String> {
    let text = part.game.write(part);
    let is_term = text.starts_with(char::is_alphabetic) && text.ends_with(')');
    if is_term { Some(text) } else { part.own_term() }
}

fn has_empty_heap(game: &super::AnyGame) -> bool {
    game.shape() == Shape::Heap && game.at_numbers(&[0]).is_ok_and(|part| part.is_empty_heap())
}
