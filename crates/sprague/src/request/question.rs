//! The questions, and the fields that each honours. Any other field is refused.
//!
//! Limits and the seed are never refused for being idle: work that stays within a limit, or draws
//! nothing at random, has honoured them. What depends on the game is refused when it is answered.

use serde::Deserialize;
use sprague_core::text::word_list;

use super::Request;
use crate::{Error, FrontEnd, Result, Setting};
use Question::*;

const MAX_THREADS: u64 = 1024;

/// What a [`Request`] asks. Each has the name of its command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Question {
    /// Who wins a position, its value, and its winning moves.
    #[default]
    Solve,
    /// The legal moves of a position.
    Moves,
    /// Why a position is won or lost.
    Explain,
    /// The value of an expression.
    Eval,
    /// The values of a range of heaps.
    Values,
    /// The period of a heap game's values.
    Period,
    /// The values of every position in a range.
    Table,
    /// The losing positions in a range.
    Losing,
    /// Whether a claim holds on a range.
    Check,
    /// Whether a claim holds at every position, or the solution with a proof.
    Prove,
    /// Formulas that fit the values.
    Guess,
    /// The properties of a game, or of what follows a position.
    Properties,
    /// The misère genus of a position or of a range.
    Genus,
    /// The misère canonical form.
    Canonical,
    /// The misère quotient.
    Quotient,
    /// A game against the engine. Its report is the [turn](crate::turn) after the moves so far.
    Play,
    /// A [survey](crate::survey), which is run with these options.
    Survey,
    /// Work on no impartial game, such as a random process, which takes only limits and a seed.
    WithoutGame,
}

impl Question {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Solve => "solve",
            Moves => "moves",
            Explain => "explain",
            Eval => "eval",
            Values => "values",
            Period => "period",
            Table => "table",
            Losing => "losing",
            Check => "check",
            Prove => "prove",
            Guess => "guess",
            Properties => "properties",
            Genus => "genus",
            Canonical => "canonical",
            Quotient => "quotient",
            Play => "play",
            Survey => "survey",
            WithoutGame => "without_game",
        }
    }

    /// Whether this question takes the field of a request that has this name.
    pub fn honours(self, field: &str) -> bool {
        FIELDS.iter().all(|rule| rule.name != field || rule.admits(self))
    }
}

/// A field that not every question takes.
struct Field {
    name: &'static str,
    is_given: fn(&Request) -> bool,
    /// `None` for every question about an impartial game.
    questions: Option<&'static [Question]>,
}

impl Field {
    const fn of_games(name: &'static str, is_given: fn(&Request) -> bool) -> Self {
        Self { name, is_given, questions: None }
    }

    const fn of(
        name: &'static str,
        is_given: fn(&Request) -> bool,
        questions: &'static [Question],
    ) -> Self {
        Self { name, is_given, questions: Some(questions) }
    }

    fn admits(&self, question: Question) -> bool {
        if question == Prove && matches!(self.name, "plain" | "no_shortcuts" | "conjectures") {
            return false;
        }
        self.questions.map_or(question != WithoutGame, |questions| questions.contains(&question))
    }
}

const OF_POSITIONS: &[Question] =
    &[Solve, Moves, Explain, Play, Properties, Genus, Canonical, Quotient];
const OF_BOXES: &[Question] = &[Table, Losing, Check];

const FIELDS: &[Field] = &[
    Field::of_games("game", |r| !r.game.is_empty()),
    Field::of_games("family", |r| r.family.is_some()),
    Field::of_games("misere", |r| r.misere),
    Field::of_games("plain", |r| r.plain),
    Field::of_games("no_shortcuts", |r| r.no_shortcuts),
    Field::of_games("conjectures", |r| r.conjectures),
    Field::of("position", |r| !r.position.is_empty(), OF_POSITIONS),
    Field::of("graph_format", |r| r.graph_format.is_some(), OF_POSITIONS),
    Field::of("from", |r| r.from.is_some(), &[Values, Table, Losing, Check, Guess, Genus]),
    Field::of(
        "to",
        |r| r.to.is_some(),
        &[Values, Period, Table, Losing, Check, Guess, Properties, Genus, Quotient],
    ),
    Field::of("heaps", |r| r.heaps.is_some(), &[Table, Losing, Check, Prove, Guess, Properties]),
    Field::of("sorted", |r| r.sorted, OF_BOXES),
    Field::of("slice", |r| !r.slice.is_empty(), OF_BOXES),
    Field::of("claim", |r| r.claim.is_some(), &[Check, Prove]),
    Field::of("expression", |r| r.expression.is_some(), &[Eval]),
    Field::of("column", |r| !r.column.is_empty(), &[Values, Table, Losing]),
    Field::of("first", |r| r.first.is_some(), &[Losing]),
    Field::of("game_graph", |r| r.game_graph, &[Explain]),
    Field::of("summary", |r| r.summary, &[Values]),
    Field::of("outcomes", |r| r.outcomes, &[Table]),
    Field::of("if", |r| r.condition.is_some(), &[Losing]),
    Field::of("count", |r| r.count, &[Solve, Losing]),
    Field::of("every_vertex", |r| r.every_vertex, &[Solve]),
    Field::of("base", |r| r.base.is_some(), &[Properties]),
    Field::of("counter_period", |r| r.counter_period.is_some(), &[Quotient]),
    Field::of("max_steps", |r| r.max_steps.is_some(), &[Quotient, Play]),
    Field::of("played", |r| !r.played.is_empty(), &[Play, Explain]),
    Field::of("pressed", |r| !r.pressed.is_empty(), &[Play]),
    Field::of("advice", |r| r.advice, &[Play]),
    Field::of("max_moves", |r| r.max_moves.is_some(), &[Solve, Moves, Explain, Play]),
    Field::of("value_only", |r| r.value_only, &[Solve]),
    Field::of("remoteness", |r| r.remoteness, &[Solve]),
    Field::of("checkpoint", |r| r.checkpoint.is_some(), &[Solve, Period, Values, Table]),
    Field::of("certificate", |r| r.certificate.is_some(), &[Solve, Period, Quotient, Prove]),
];

impl Request {
    /// Refuses, in the terms of a front end, a field that the question would ignore.
    /// [`answer`](Self::answer) does so too, but only once the topic has been read.
    pub fn check(&self, terms: &dyn FrontEnd) -> Result<()> {
        let spell = |name| terms.name(Setting::Field(name)).unwrap_or_else(|| format!("`{name}`"));
        if self.threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
            let name = spell("threads");
            return Err(Error::input(format!("{name} must be from 1 to {MAX_THREADS}")));
        }
        let is_idle = |field: &&Field| (field.is_given)(self) && !field.admits(self.question);
        let Some(idle) = FIELDS.iter().find(is_idle) else { return Ok(()) };
        let refusal = Error::input(format!("{} does not apply here", spell(idle.name)));
        let Some(questions) = idle.questions else {
            return Err(refusal.with_help(match self.question {
                Prove => "a proof has one method, which uses the rules alone",
                _ => "it is for questions about an impartial game",
            }));
        };
        let named =
            questions.iter().filter_map(|other| terms.name(Setting::Question(other.name())));
        let named: Vec<String> = named.collect();
        Err(match named.is_empty() {
            true => refusal,
            false => refusal.with_help(format!("it is for {}", word_list(named.iter(), "and"))),
        })
    }
}
