//! The words for a move: the name that the rules give it, or else what it changes and leaves.

use std::cmp::Ordering;

use dashu_int::IBig;
use itertools::Itertools;
use sprague_core::Budget;

use super::change::{Splice, changed_cells, only_in};
use super::datum::{Datum, Type};
use super::game::{Position, RuleGame};
use super::interpret::{Machine, Target};
use super::ir::{Definition, EMPTY, Expr, Kind, NO_CELL, Op, Piece, Program, Rule};
use super::network::Network;
use super::position::{VertexNames, show};
use super::state::State;
use super::vertices::VertexUse;

fn vertex_words(value: &Datum, names: &VertexNames) -> String {
    match value {
        Datum::Number(_) => names.name(value),
        Datum::List(ends) => ends.iter().map(|end| vertex_words(end, names)).join("-"),
        Datum::Set(items) => items.iter().map(|item| vertex_words(item, names)).join(", "),
    }
}

/// The name that a rule gives to the move that a machine has reached, unless it fails to give one.
pub(crate) fn given_name(
    (program, game): (&Program, usize),
    rule: &Rule,
    machine: &Machine,
    names: &VertexNames,
) -> Option<String> {
    let has_graph = !rule.label.name.is_empty() && program.games[game].graph().is_some();
    let mut uses = has_graph.then(|| VertexUse::of(program));
    let words = rule.label.name.iter().map(|piece| match piece {
        Piece::Text(text) => Some(text.clone()),
        Piece::Value(expr, of_type) => {
            let value = machine.peek(expr, &Budget::current()).ok()?;
            Some(match (&value, of_type) {
                _ if uses.as_mut().is_some_and(|it| it.gives(game, rule, expr)) => {
                    vertex_words(&value, names)
                }
                (Datum::Set(items), Type::Set(item)) if !items.is_empty() => listed(&**items, item),
                _ => show(&value, of_type),
            })
        }
    });
    words.collect::<Option<String>>().filter(|name| !name.is_empty())
}

/// "divide by 3", where that is all that a rule does to a heap.
fn scaling(game: &Definition, rule: &Rule, machine: &Machine) -> Option<String> {
    const HEAP: Expr = Expr::Variable(0);
    let ([(_, Kind::Number)], Some([term])) = (game.given(), rule.terms.as_deref()) else {
        return None;
    };
    let Expr::Apply(op, sides, _) = &term.arguments[0] else { return None };
    let (verb, factor) = match (op, &sides[..]) {
        (Op::Divide, [HEAP, by]) => ("divide", by),
        (Op::Multiply, [HEAP, by] | [by, HEAP]) => ("multiply", by),
        _ => return None,
    };
    let factor = term.is_single().then(|| machine.peek(factor, &Budget::current()).ok())??;
    Some(format!("{verb} by {factor}"))
}

fn listed<'d>(items: impl IntoIterator<Item = &'d Datum>, of_type: &Type) -> String {
    items.into_iter().map(|item| show(item, of_type)).join(", ")
}

/// "take 3", or with a name "take 3 from x".
fn amount(before: &IBig, after: &IBig, name: &str) -> Option<String> {
    let (words, link) = match after.cmp(before) {
        Ordering::Less => (format!("take {}", before - after), "from"),
        Ordering::Greater => (format!("add {}", after - before), "to"),
        Ordering::Equal => return None,
    };
    Some(if name.is_empty() { words } else { format!("{words} {link} {name}") })
}

/// A verb with its objects, if there are any.
fn phrase(verb: &str, objects: String) -> Option<String> {
    (!objects.is_empty()).then(|| format!("{verb} {objects}"))
}

fn on_heaps(before: &[Datum], after: &[Datum], is_sorted: bool) -> Vec<String> {
    if before.len() == after.len() && !is_sorted {
        let heaps = before.iter().zip(after).zip(1..);
        let words = heaps.map(|((a, b), n)| amount(a.number(), b.number(), &format!("heap {n}")));
        return words.flatten().collect();
    }
    let [before, after] = [before, after].map(|heaps| heaps.iter().cloned().sorted().collect_vec());
    let [lost, new] = [(&before, &after), (&after, &before)].map(|(a, b)| only_in(a, b).join(", "));
    vec![match (lost.is_empty(), new.is_empty()) {
        (true, true) => "reorder the heaps".to_owned(),
        (true, false) => format!("add {new}"),
        (false, true) => format!("remove {lost}"),
        (false, false) => format!("replace {lost} by {new}"),
    }]
}

fn on_board(before: &Datum, after: &Datum) -> Option<Vec<String>> {
    let mut changes = changed_cells(before, after)?;
    let mut words = Vec::new();
    let is_stone = |mark: char| mark != EMPTY && mark != NO_CELL;
    let lifted = changes.iter().filter(|(_, old, new)| is_stone(*old) && !is_stone(*new));
    if let Ok(&(from, stone, left)) = lifted.exactly_one()
        && let Ok(&(to, ..)) = changes.iter().filter(|(.., new)| *new == stone).exactly_one()
    {
        words.push(format!("move {from:?} to {to:?}"));
        changes.retain(|&(cell, ..)| cell != to && (cell != from || left == NO_CELL));
    }
    changes.sort_by_key(|&(.., new)| new);
    for same in changes.chunk_by(|a, b| a.2 == b.2) {
        let cells = same.iter().map(|(cell, ..)| format!("{cell:?}")).join(", ");
        words.push(match same[0].2 {
            NO_CELL => format!("cover {cells}"),
            EMPTY => format!("clear {cells}"),
            mark => format!("put {mark} on {cells}"),
        });
    }
    Some(words)
}

fn on_word(splice: &Splice) -> String {
    let [old, new] = [splice.old, splice.new].map(|run| Datum::List(run.into()).as_text());
    let at = splice.start + 1;
    match (old.is_empty(), new.is_empty()) {
        (true, true) => format!("cut after letter {}", splice.start),
        (false, true) => format!("take {old} at {at}"),
        (true, false) => format!("insert {new} at {at}"),
        (false, false) => format!("replace {old} by {new} at {at}"),
    }
}

/// `left` holds the vertices that tokens have left, whose deletion goes without saying.
fn on_graph(
    [before, after]: [Network; 2],
    kind: Kind,
    left: &[&Datum],
    names: &VertexNames,
) -> Vec<String> {
    let link = if kind.is_directed() { "->" } else { "-" };
    let missing = |from: Network, other: Network| {
        let vertices = only_in(from.vertices, other.vertices).filter(|it| !left.contains(it));
        let edges = only_in(from.edges, other.edges).map(Datum::items);
        let edges = edges.filter(|ends| ends.iter().all(|end| other.place(end).is_some()));
        let edges = edges.map(|ends| ends.iter().map(|end| names.name(end)).join(link));
        vertices.map(|vertex| names.name(vertex)).chain(edges).join(", ")
    };
    let labels = before.vertices.iter().zip(before.labels.unwrap_or_default());
    let labels = labels.filter_map(|(vertex, old)| {
        let (new, name) = (&after.labels?[after.place(vertex)?], names.name(vertex));
        match kind.of_values().label()? {
            Type::Letter if old == new => None,
            Type::Letter if new.as_letter() == EMPTY => Some(format!("clear {name}")),
            Type::Letter => Some(format!("put {} on {name}", new.as_letter())),
            _ => amount(old.number(), new.number(), &name),
        }
    });
    let shape = [phrase("delete", missing(before, after)), phrase("add", missing(after, before))];
    labels.chain(shape.into_iter().flatten()).collect()
}

impl RuleGame {
    pub(super) fn label(
        &self,
        from: &State,
        machine: &Machine,
        rule: &Rule,
        to: &[Target],
    ) -> String {
        let game = &self.program.games[from.game];
        let changes = || match to {
            _ if rule.terms.is_none() => Some("win at once".to_owned()),
            [(same, values)] if *same == from.game => {
                scaling(game, rule, machine).or_else(|| self.changes(from, values))
            }
            _ => self.split(from, to),
        };
        let name = given_name((&self.program, from.game), rule, machine, from.vertex_names());
        name.or_else(changes).unwrap_or_else(|| self.leaving(from, to))
    }

    /// The words for a move that is known only by what it leaves.
    pub fn unnamed_label(&self, from: &State, to: &[Target]) -> String {
        let changes = match to {
            [(same, values)] if *same == from.game => self.changes(from, values),
            _ => self.split(from, to),
        };
        changes.unwrap_or_else(|| self.leaving(from, to))
    }

    /// What a move within one game changes. What the game only remembers is left out, if it can be.
    fn changes(&self, from: &State, to: &[Datum]) -> Option<String> {
        let game = &self.program.games[from.game];
        let (given, all) = (game.given().len(), game.coordinates.len());
        for indices in [0..given, given..all] {
            let is_alone = indices.len() == 1;
            let mut changed = indices.filter(|&index| from.values[index] != to[index]).peekable();
            if changed.peek().is_some() {
                let words = changed.map(|index| self.change(from, to, index, is_alone));
                return Some(words.collect::<Option<Vec<_>>>()?.concat().join(", "));
            }
        }
        Some("change nothing".to_owned())
    }

    fn change(&self, from: &State, to: &[Datum], at: usize, is_alone: bool) -> Option<Vec<String>> {
        let (game, names) = (&self.program.games[from.game], from.vertex_names());
        let ((name, kind), before, after) = (&game.coordinates[at], &from.values[at], &to[at]);
        let tokens = || game.coordinates.iter().positions(|(_, kind)| *kind == Kind::Vertex);
        let (old, new) = (before.items(), after.items());
        let holds_vertices =
            game.graph().is_some() && VertexUse::of(&self.program).holds(from.game, at);
        Some(match kind {
            Kind::Number if holds_vertices => vec![format!("make {name} {}", names.name(after))],
            _ if holds_vertices => {
                let [old, new] = [old, new].map(|all| all.iter().cloned().sorted().collect_vec());
                let [lost, added] = [(&old, &new), (&new, &old)]
                    .map(|(a, b)| only_in(a, b).map(|it| vertex_words(it, names)).join(", "));
                [phrase("take", lost), phrase("add", added)].into_iter().flatten().collect()
            }
            Kind::Number => {
                let name = if is_alone && at == 0 { "" } else { name };
                Vec::from_iter(amount(before.number(), after.number(), name))
            }
            Kind::Heaps => on_heaps(old, new, game.is_symmetric),
            Kind::Coins => {
                vec![format!("turn {}", only_in(old, new).merge(only_in(new, old)).format(", "))]
            }
            Kind::Set | Kind::Pairs | Kind::Sets => {
                let item = kind.of_values().item()?.clone();
                let [lost, added] =
                    [(old, new), (new, old)].map(|(a, b)| listed(only_in(a, b), &item));
                [phrase("take", lost), phrase("add", added)].into_iter().flatten().collect()
            }
            Kind::Mark => vec![format!("make {name} {}", after.as_letter())],
            Kind::Word => vec![on_word(&Splice::between(old, new))],
            Kind::Board => on_board(before, after)?,
            Kind::Vertex if tokens().count() == 1 => vec![format!("go to {}", names.name(after))],
            Kind::Vertex => vec![format!("move {name} to {}", names.name(after))],
            Kind::Graph | Kind::Digraph | Kind::Labelled { .. } => {
                let left = tokens().map(|index| &from.values[index]).collect_vec();
                on_graph([before, after].map(Network::of), *kind, &left, names)
            }
        })
    }

    /// The words for a heap or a word that falls into parts of its own game.
    fn split(&self, from: &State, to: &[Target]) -> Option<String> {
        let game = &self.program.games[from.game];
        if let [(other, values)] = to
            && game.graph().is_none()
            && let kinds = &self.program.games[*other].coordinates
            && let Ok(at) = kinds.iter().positions(|(_, kind)| *kind == Kind::Vertex).exactly_one()
        {
            return Some(format!("start at {}", from.vertex_names().name(&values[at])));
        }
        to.iter().all(|(part, _)| *part == from.game).then_some(())?;
        let (whole, parts) = (&from.values[0], to.iter().map(|(_, values)| &values[0]));
        match game.given() {
            [(_, Kind::Number)] => {
                let total: IBig = parts.clone().map(Datum::number).sum();
                let heaps = parts.filter(|heap| heap.is_true()).collect_vec();
                let left = heaps.iter().join(" + ");
                match (whole.number().cmp(&total), heaps.len()) {
                    (Ordering::Greater, 0 | 1) => amount(whole.number(), &total, ""),
                    (Ordering::Greater, _) => {
                        Some(format!("take {}, leaving {left}", whole.number() - total))
                    }
                    (Ordering::Equal, 2..) => Some(format!("split into {left}")),
                    _ => phrase("leave", left),
                }
            }
            [(_, Kind::Word)] => {
                let (first, last) = parts.collect_tuple()?;
                Splice::cut(whole.items(), first.items(), last.items()).as_ref().map(on_word)
            }
            _ => None,
        }
    }

    fn leaving(&self, from: &State, to: &[Target]) -> String {
        let parts = to.iter().filter_map(|target| match self.after(from, target.clone()).ok()? {
            Position::Own(state) => Some(self.write_call(&state)),
            Position::Foreign(part) => Some(part.to_string()),
            Position::Won => None,
        });
        phrase("leave", parts.format(" + ").to_string()).unwrap_or("leave nothing".to_owned())
    }
}
