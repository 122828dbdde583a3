//! Checks games: their coordinates, and each statement under each symmetry.

use itertools::Itertools;
use sprague_core::text::nearest;
use sprague_core::{MoveKind, Result};

use super::expression::not;
use super::{Lowerer, STEPS_PER_NODE};
use crate::language::datum::Type;
use crate::language::ir::{Clause, Definition, Expr, Fold, Kind, Label, Op, Piece, Rule};
use crate::language::source::Span;
use crate::language::syntax::{Action, Coordinate, GameText, Name, Phrase, Statement, Wording};

const KINDS: [(&str, Kind); 16] = [
    ("number", Kind::Number),
    ("heaps", Kind::Heaps),
    ("set", Kind::Set),
    ("coins", Kind::Coins),
    ("set of pairs", Kind::Pairs),
    ("set of sets", Kind::Sets),
    ("word", Kind::Word),
    ("mark", Kind::Mark),
    ("board", Kind::Board),
    ("graph", Kind::Graph),
    ("digraph", Kind::Digraph),
    ("vertex", Kind::Vertex),
    ("graph of marks", Kind::Labelled { is_directed: false, has_marks: true }),
    ("graph of numbers", Kind::Labelled { is_directed: false, has_marks: false }),
    ("digraph of marks", Kind::Labelled { is_directed: true, has_marks: true }),
    ("digraph of numbers", Kind::Labelled { is_directed: true, has_marks: false }),
];
const MAX_SYMMETRIC: usize = 5;

/// The game whose statements are being read, and the order in which its coordinates are named.
pub(super) struct View<'a> {
    pub game: usize,
    /// Coordinate `i`, as written, is coordinate `order[i]` of the position.
    pub order: &'a [usize],
}

impl Lowerer<'_> {
    pub(super) fn games(&mut self, games: &[GameText]) -> Result<()> {
        if games.is_empty() {
            let help = "rules start like this: `game name(n): move n - 1`";
            return Err(self.source().error(Span::default(), "the rules define no game", help));
        }
        for game in games {
            let definition = self.scoped(|this| this.heading(game))?;
            self.meter.spend(STEPS_PER_NODE)?;
            self.game_index.insert(definition.name.clone(), self.program.games.len());
            self.program.games.push(definition);
        }
        games.iter().enumerate().try_for_each(|(index, game)| self.body(index, game))?;
        // A free parameter does not change places with the other coordinates.
        self.program.games.iter_mut().for_each(|game| game.is_symmetric &= self.free.is_empty());
        Ok(())
    }

    fn heading(&mut self, game: &GameText) -> Result<Definition> {
        self.check_distinct(game.coordinates.iter().map(|coordinate| &coordinate.name))?;
        let (name, span) = (game.name.text.clone(), game.name.span);
        let mut definition = Definition { name, span, body: game.body, ..Definition::default() };
        for coordinate in &game.coordinates {
            let kind = self.kind(coordinate)?;
            let place = coordinate.name.span;
            if kind == Kind::Vertex && definition.graph().is_none() {
                let help = "put it after its graph, as in `game name(G: graph, v: vertex):`";
                return Err(self.source().error(place, "this vertex has no graph", help));
            } else if kind.is_graph() && definition.graph().is_some() {
                let help = "for play on either of two graphs, give a sum as the position";
                return Err(self.source().error(place, "a game has at most one graph", help));
            }
            if let Some(Name { text, span }) = &coordinate.alphabet {
                if !matches!(kind, Kind::Board | Kind::Word) {
                    let (message, help) =
                        ("only a board or a word lists its marks", "leave them out");
                    return Err(self.source().error(*span, message, help));
                }
                definition.alphabets.push((definition.coordinates.len(), text.clone()));
            }
            if let Some(default) = &coordinate.default {
                let value = self.typed(default, &kind.of_values())?;
                definition.defaults.push(self.not_below_zero(value, kind, default.span)?);
            } else if !definition.defaults.is_empty() {
                let message = "this coordinate has no default, but an earlier one has";
                let help = "put the coordinates with defaults last";
                return Err(self.source().error(coordinate.name.span, message, help));
            }
            self.declare(&coordinate.name.text, kind.of_values());
            definition.coordinates.push((coordinate.name.text.clone(), kind));
        }
        if definition.given().len() == self.free.len() {
            let help = "name at least one without a default, as in `game name(n):`";
            return Err(self.source().error(span, "this game has no coordinate to give", help));
        }
        let symmetric = game.statements.iter().find(|s| matches!(s.action, Action::Symmetric));
        if let Some(statement) = symmetric {
            let own = &definition.given()[..self.free_places(&definition).start];
            let kinds = own.iter().map(|(_, kind)| *kind).collect_vec();
            let few = kinds.len() <= MAX_SYMMETRIC && kinds.iter().all(|k| *k == Kind::Number);
            let is_conditional = statement.phrases.iter().any(|p| !matches!(p, Phrase::Let(..)));
            if is_conditional || !few && kinds != [Kind::Heaps] {
                let help = "it stands alone, in a game of up to five numbers or of `h: heaps`";
                return Err(self.source().error(statement.span, "`symmetric` cannot apply", help));
            }
            definition.is_symmetric = true;
        }
        Ok(definition)
    }

    /// A starting value in which each number below zero counts as zero. Coins have no such place,
    /// so there it is left out.
    fn not_below_zero(&mut self, value: Expr, kind: Kind, span: Span) -> Result<Expr> {
        let raised = |number| Expr::Apply(Op::Max, vec![Expr::number(0), number], span);
        match kind {
            Kind::Number => return Ok(raised(value)),
            Kind::Heaps | Kind::Set | Kind::Coins => {}
            _ => return Ok(value),
        }
        let slot = self.scoped(|this| Ok(this.declare("", Type::Number)))?;
        let item = raised(Expr::Variable(slot));
        let mut clauses = vec![Clause::For(slot, value)];
        clauses.extend((kind == Kind::Coins).then(|| Clause::If(item.clone())));
        let list = Expr::Fold(Fold::List, clauses, Box::new(item), span);
        Ok(if kind == Kind::Heaps { list } else { Expr::Apply(Op::ToSet, vec![list], span) })
    }

    fn kind(&mut self, coordinate: &Coordinate) -> Result<Kind> {
        let found = match (&coordinate.kind, &coordinate.default) {
            (Some(name), _) => KINDS.iter().find(|(known, _)| *known == name.text),
            (None, Some(default)) => {
                let of_type = self.expression(default)?.1.widened();
                KINDS.iter().find(|(_, kind)| kind.of_values() == of_type)
            }
            (None, None) => KINDS.first(),
        };
        found.map(|(_, kind)| *kind).ok_or_else(|| {
            let span = coordinate.kind.as_ref().unwrap_or(&coordinate.name).span;
            let kinds = KINDS.iter().map(|(name, _)| *name);
            let given = coordinate.kind.as_ref().map_or("", |kind| &kind.text);
            let meant = match given {
                "pairs" | "edges" | "set of pair" | "set of tuples" | "set of edges" => {
                    Some("set of pairs")
                }
                "sets" | "set of set" | "set of subsets" => Some("set of sets"),
                "set of numbers" => Some("set"),
                "list" | "list of numbers" => Some("heaps"),
                "string" | "str" => Some("word"),
                "grid" => Some("board"),
                _ => nearest(given, kinds.clone()).first().copied(),
            };
            let all = || format!("the kinds are {}", kinds.format(", "));
            let help = meant.map_or_else(all, |kind| format!("did you mean `{kind}`?"));
            self.source().error(span, "this is not a kind of coordinate", help)
        })
    }

    fn body(&mut self, game: usize, text: &GameText) -> Result<()> {
        let definition = &self.program.games[game];
        let permuted = if definition.is_symmetric { self.free_places(definition).start } else { 0 };
        let fixed = permuted..definition.coordinates.len();
        let orders = (0..permuted).permutations(permuted);
        let orders = orders.map(|order| order.into_iter().chain(fixed.clone()).collect_vec());
        let orders = orders.collect_vec();
        let (mut rules, mut forbidden, mut going_on) = (Vec::new(), Vec::new(), Vec::new());
        for statement in &text.statements {
            if let Action::Assume(assumed) = &statement.action {
                let view = View { game, order: &orders[0] };
                let stated = self.scoped(|this| this.assumptions(statement, assumed, &view))?;
                self.program.games[game].assumptions.extend(stated);
                continue;
            }
            // Only the mirror images of one statement can be equal.
            let (first_rule, first_ban, first_end) = (rules.len(), forbidden.len(), going_on.len());
            for order in &orders {
                self.meter.spend(STEPS_PER_NODE * (1 + order.len()))?;
                self.meter.budget().reserve(&mut rules, 1, "reading the rules")?;
                let rule = self.scoped(|this| this.rule(statement, &View { game, order }))?;
                let span = statement.span;
                match statement.action {
                    Action::Move(..) | Action::Win => add_new(&mut rules, first_rule, rule),
                    Action::Forbid => add_new(&mut forbidden, first_ban, (passable(rule), span)),
                    Action::End => add_new(&mut going_on, first_end, not(passable(rule), span)),
                    Action::Symmetric | Action::Assume(_) => {}
                }
            }
        }
        if rules.is_empty() {
            let help = "add a line such as `move n - 1`";
            return Err(self.source().error(text.name.span, "this game has no move", help));
        }
        if let Some(all) = going_on.into_iter().tree_reduce(|a, b| Expr::And(Box::new([a, b]))) {
            let size = all.size();
            for rule in &mut rules {
                self.meter.spend(16 * size)?;
                rule.clauses.insert(0, Clause::If(all.clone()));
            }
        }
        let definition = &mut self.program.games[game];
        (definition.rules, definition.forbidden) = (rules, forbidden);
        Ok(())
    }

    /// Declares the coordinates under the names that the view gives them.
    pub(super) fn enter(&mut self, view: &View, span: Span) -> Vec<Clause> {
        let definition = self.program.games[view.game].heading();
        for &written in &(0..view.order.len()).sorted_by_key(|&i| view.order[i]).collect_vec() {
            let (name, kind) = &definition.coordinates[written];
            self.declare(name, kind.of_values());
        }
        match &definition.coordinates[0] {
            (name, Kind::Heaps) if definition.is_symmetric => {
                let sorted = Expr::Apply(Op::Sorted, vec![Expr::Variable(0)], span);
                vec![Clause::Let(self.declare(name, Type::Number.list()), sorted)]
            }
            _ => Vec::new(),
        }
    }

    fn rule(&mut self, statement: &Statement, view: &View) -> Result<Rule> {
        let span = statement.span;
        let mut clauses = self.enter(view, span);
        clauses.extend(self.clauses(&statement.phrases)?);
        let name = statement.name.iter().map(|wording| match wording {
            Wording::Text(text) => Ok(Piece::Text(text.clone())),
            Wording::Value(node) => self.expression(node).map(|(it, of)| Piece::Value(it, of)),
        });
        let label = Label { name: name.collect::<Result<_>>()? };
        let Action::Move(kind, option) = &statement.action else {
            return Ok(Rule { clauses, kind: MoveKind::Entailing, terms: None, span, label });
        };
        let terms = Some(self.terms(option, view)?);
        Ok(Rule { clauses, kind: *kind, terms, span, label })
    }
}

/// The condition that there is a way through the clauses of a rule.
fn passable(rule: Rule) -> Expr {
    match &rule.clauses[..] {
        [Clause::If(condition)] => condition.clone(),
        _ => Expr::Fold(Fold::Any, rule.clauses, Box::new(Expr::number(1)), rule.span),
    }
}

fn add_new<T: PartialEq>(items: &mut Vec<T>, first: usize, item: T) {
    if !items[first..].contains(&item) {
        items.push(item);
    }
}
