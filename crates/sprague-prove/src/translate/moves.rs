//! Positions and moves as formulas.

use itertools::Itertools;
use sprague_core::{Error, MoveKind, Result};
use sprague_rules::language::ir::{Definition, Expr, Kind, Op, Program, Rule, Term};

use super::loops::Branch;
use super::{Translator, Value};
use crate::automaton::Track;
use crate::logic::{Formula, Logic, MAX_PARTS, Number, track};

const MAX_WIDTH: usize = 40;
/// The most ways in which the parts of one option may be present or absent.
const MAX_SHAPES: usize = 256;

/// How a position is laid out on tracks.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// The length of every list of heaps.
    pub heaps: usize,
    /// The games that play can reach. If there are several, the last track says which.
    pub games: Vec<usize>,
    pub width: usize,
}

/// One kind of move, as a relation between the position and the tracks that it changes.
#[derive(Clone, Debug)]
pub(crate) struct Move<R = Formula> {
    pub relation: R,
    /// The tracks of each part. A coordinate that is not changed has the position's own.
    pub parts: Vec<Vec<Track>>,
    pub wins: bool,
}

impl Layout {
    pub fn new(program: &Program, heaps: usize) -> Result<Self> {
        let (mut layout, mut next) = (Self { heaps, games: vec![0], width: 0 }, 0);
        while let Some(game) = layout.games.get(next).map(|&index| &program.games[index]) {
            let is_plain = |(_, kind): &(_, Kind)| matches!(kind, Kind::Number | Kind::Heaps);
            let refusal = if game.foreign.is_some() {
                Some(Error::input("automata cannot decide a move into a game of the catalogue"))
            } else if !game.coordinates.iter().all(is_plain) {
                Some(Error::input("automata cannot decide a game of sets, coins or graphs"))
            } else if heaps > MAX_WIDTH || layout.count(&game.coordinates) > MAX_WIDTH {
                Some(Error::too_large(format!("automata take at most {MAX_WIDTH} coordinates")))
            } else {
                None
            };
            if let Some(error) = refusal {
                return Err(program.source.locate(game.span, error));
            }
            layout.width = layout.width.max(layout.count(&game.coordinates));
            let reached = game.rules.iter().flat_map(|rule| rule.terms.iter().flatten());
            layout.games =
                layout.games.into_iter().chain(reached.map(|term| term.game)).unique().collect();
            next += 1;
        }
        layout.width += usize::from(layout.games.len() > 1);
        Ok(layout)
    }

    /// How many numbers some coordinates are.
    pub fn count(&self, coordinates: &[(String, Kind)]) -> usize {
        coordinates.iter().map(|(_, kind)| if *kind == Kind::Heaps { self.heaps } else { 1 }).sum()
    }

    pub fn tag(&self) -> Option<usize> {
        (self.games.len() > 1).then(|| self.width - 1)
    }

    /// The tracks of a position.
    pub fn tracks(&self) -> Vec<Track> {
        (0..self.width).map(|coordinate| track(coordinate, 0)).collect()
    }

    /// The track of a position's value, or of a number that goes with it.
    pub fn value_track(&self, copy: usize) -> Track {
        track(self.width, copy)
    }

    /// Coordinates from their numbers.
    pub fn grouped<'a>(
        &self,
        coordinates: &[(String, Kind)],
        numbers: impl IntoIterator<Item = Number>,
    ) -> Vec<Value<'a>> {
        let mut numbers = numbers.into_iter();
        let values = coordinates.iter().filter_map(|(_, kind)| match kind {
            Kind::Heaps => Some(Value::list(numbers.by_ref().take(self.heaps))),
            _ => numbers.next().map(Value::Number),
        });
        values.collect()
    }

    /// The coordinates of the position.
    pub fn variables<'a>(&self, coordinates: &[(String, Kind)]) -> Vec<Value<'a>> {
        self.grouped(coordinates, self.tracks().into_iter().map(Number::variable))
    }
}

impl<'a> Translator<'a> {
    /// The numbers on all the tracks, for these coordinates and the starting values of the rest.
    pub(super) fn position(
        &mut self,
        game: usize,
        mut values: Vec<Value<'a>>,
    ) -> Result<Vec<Number>> {
        let (rules, layout) = (self.rules, self.layout);
        let definition = &rules.games[game];
        for default in &definition.defaults[values.len() - definition.given().len()..] {
            values.push(self.in_frame(rules, values.clone(), |this| this.evaluate(default))?);
        }
        let mut numbers = Vec::new();
        for (value, (_, kind)) in values.iter().zip(&definition.coordinates) {
            match kind {
                Kind::Number => numbers.push(self.number(value)?),
                _ if value.items().is_some_and(|heaps| heaps.len() == layout.heaps) => {
                    numbers.extend(self.numbers(value)?);
                }
                _ => return Err(self.outside("a move that changes the number of heaps")),
            }
        }
        numbers.resize(layout.tag().unwrap_or(layout.width), Number::of(0));
        numbers.extend(layout.tag().map(|_| Number::of(game)));
        Ok(numbers)
    }

    /// The condition that the tracks hold this position.
    fn is_at(&mut self, position: &[Number]) -> Formula {
        let (logic, tracks) = (&mut self.out.logic, self.layout.tracks());
        let each = tracks
            .into_iter()
            .zip(position)
            .map(|(own, number)| logic.equal(&Number::variable(own), number));
        let each = each.collect_vec();
        logic.and(each)
    }

    /// The condition that no statement forbids these coordinates.
    pub(super) fn is_allowed(
        &mut self,
        game: &'a Definition,
        values: Vec<Value<'a>>,
    ) -> Result<Formula> {
        let mut passed = Vec::new();
        self.in_frame(self.rules, values, |this| {
            game.forbidden.iter().try_for_each(|(condition, span)| {
                let holds = |this: &mut Self| this.assuming(&passed, |this| this.holds(condition));
                let is_forbidden = this.at(*span, |this| this.statement(holds))?;
                passed.push(this.out.logic.not(is_forbidden));
                Ok::<_, Error>(())
            })
        })?;
        Ok(self.out.logic.and(passed))
    }

    /// The conditions that the tracks hold a legal position, and a starting one; and the moves.
    pub fn game(&mut self) -> Result<([Formula; 2], Vec<Move>)> {
        let (rules, layout) = (self.rules, self.layout);
        let (mut legal, mut moves) = (Vec::new(), Vec::new());
        for &index in &layout.games {
            let game = &rules.games[index];
            let values = layout.variables(&game.coordinates);
            let position = self.position(index, values.clone())?;
            let is_in = self.is_at(&position);
            let is_allowed =
                self.assuming(&[is_in], |this| this.is_allowed(game, values.clone()))?;
            legal.push(self.out.logic.and([is_in, is_allowed]));
            for rule in &game.rules {
                self.span = rule.span;
                moves.extend(self.assuming(&[is_in, is_allowed], |this| {
                    this.statement(|this| {
                        this.in_frame(rules, values.clone(), |it| it.rule(rule, is_in))
                    })
                })?);
            }
        }
        self.span = rules.games[0].span;
        let start =
            self.statement(|this| this.position(0, layout.variables(rules.games[0].given())))?;
        let is_start = self.is_at(&start);
        let moves = moves.into_iter().unique_by(|one| (one.relation, one.parts.clone(), one.wins));
        Ok(([self.out.logic.or(legal), is_start], moves.collect()))
    }

    fn rule(&mut self, rule: &'a Rule, is_in: Formula) -> Result<Vec<Move>> {
        if rule.kind != MoveKind::Ordinary && rule.terms.is_some() {
            return Err(self.outside("a move with `again` or `entailing`"));
        }
        let mut moves = Vec::new();
        self.each(&rule.clauses, &Branch::ONCE, &mut |this, branch, ()| {
            let mut shapes = vec![(is_in, Vec::new())];
            for term in rule.terms.iter().flatten() {
                this.each(&term.clauses, &Branch::ONCE, &mut |this, inner, ()| {
                    shapes = this.with_term(&shapes, term, inner)?;
                    Ok(())
                })?;
            }
            for (condition, parts) in shapes {
                let (mut conditions, mut tracks) = (vec![condition], Vec::<Vec<Track>>::new());
                for (index, part) in parts.iter().enumerate() {
                    if index > 0 && parts[index - 1] == *part {
                        tracks.push(tracks[index - 1].clone());
                        continue;
                    }
                    let own = part.iter().enumerate().map(|(coordinate, number)| {
                        if number.as_variable() == Some(track(coordinate, 0)) {
                            return track(coordinate, 0);
                        }
                        let changed = track(coordinate, 1 + index);
                        conditions.push(this.out.logic.equal(&Number::variable(changed), number));
                        changed
                    });
                    tracks.push(own.collect());
                }
                let condition = this.out.logic.and(conditions);
                let relation = this.somewhere(branch, condition);
                moves.push(Move { relation, parts: tracks, wins: rule.terms.is_none() });
            }
            Ok(())
        })?;
        Ok(moves)
    }

    /// Adds a term to each shape of an option, which is a condition and the parts under it.
    fn with_term(
        &mut self,
        shapes: &[(Formula, Vec<Vec<Number>>)],
        term: &'a Term,
        branch: &Branch,
    ) -> Result<Vec<(Formula, Vec<Vec<Number>>)>> {
        let copies = self.evaluate(&term.copies)?;
        let (copies, is_there) = (self.number(&copies)?, self.somewhere(branch, Formula::TRUE));
        let copies = self.out.logic.choose(is_there, copies, Number::of(0));
        if copies == Number::of(0) {
            return Ok(shapes.to_vec());
        }
        let has_copies = self.out.logic.is_true(&copies);
        let part = self.assuming(&[has_copies], |this| this.part(term))?;
        let mut longer = Vec::new();
        for ((condition, parts), (guard, count)) in shapes.iter().cartesian_product(copies.cases())
        {
            let count = count.as_constant().and_then(|count| i32::try_from(count).ok());
            let count =
                count.filter(|&count| branch.is_exact && count <= (MAX_PARTS - parts.len()) as i32);
            let count = count.filter(|_| longer.len() < MAX_SHAPES);
            let count = count.ok_or_else(|| self.outside("a sum that may have many parts"))?;
            let condition = self.out.logic.and([*condition, *guard]);
            if let (Ok(count), false) = (usize::try_from(count), condition == Formula::FALSE) {
                longer.push((condition, [parts.clone(), vec![part.clone(); count]].concat()));
            }
        }
        Ok(longer)
    }

    fn part(&mut self, term: &'a Term) -> Result<Vec<Number>> {
        let game = &self.rules.games[term.game];
        // Every statement of such a game sorts the heaps, so their order in an option is no matter.
        let ignores_order = game.is_symmetric && game.defaults.is_empty();
        let arguments = term.arguments.iter().map(|argument| match argument {
            Expr::Apply(Op::Sorted, inner, _) if ignores_order => self.evaluate(&inner[0]),
            _ => self.evaluate(argument),
        });
        let values: Vec<_> = arguments.try_collect()?;
        let numbers = self.flat(&values).unwrap_or_default();
        let is_natural = self.are_natural(&numbers);
        self.assuming(&[is_natural], |this| this.position(term.game, values))
    }

    pub(super) fn flat(&self, values: &[Value<'a>]) -> Result<Vec<Number>> {
        let each = values.iter().map(|value| match value {
            Value::Number(number) => Ok(vec![number.clone()]),
            _ => self.numbers(value),
        });
        each.flatten_ok().collect()
    }

    pub(super) fn are_natural(&mut self, numbers: &[Number]) -> Formula {
        let logic = &mut self.out.logic;
        let each =
            numbers.iter().map(|number| logic.test(number, Logic::is_negative)).collect_vec();
        let is_any_negative = logic.or(each);
        logic.not(is_any_negative)
    }
}
