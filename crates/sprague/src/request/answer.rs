//! Turns a request's ranges into the library's, and calls the function that answers it.

use std::ops::RangeInclusive;

use super::{Question, Report, Request, Topic, saturated};
use crate::misere::{self, QuotientSettings};
use crate::questions::eval::Columns;
use crate::questions::ranges::{GameRange, first_losing};
use crate::questions::vertices::vertex_outcomes;
use crate::{
    AnyGame, Bounds, Error, FrontEnd, GuessSettings, Natural, Options, PropertyScope, Remedy,
    Result, Setting, Solution, Sum,
};

/// The names that a request itself has for things.
pub(super) struct OwnTerms;

impl FrontEnd for OwnTerms {
    fn name(&self, setting: Setting) -> Option<String> {
        match setting {
            Setting::Field(name) | Setting::Question(name) => Some(format!("`{name}`")),
            _ => None,
        }
    }
}

impl Request {
    /// The name of the field that a remedy's setting is, for a front end to spell in its own way.
    pub fn field(setting: Setting) -> Option<&'static str> {
        Some(match setting {
            Setting::Memory => "memory",
            Setting::Timeout => "timeout",
            Setting::MaxSteps => "max_steps",
            Setting::MaxMoves => "max_moves",
            Setting::Misere => "misere",
            Setting::Conjectures => "conjectures",
            Setting::NoShortcuts => "no_shortcuts",
            Setting::Plain => "plain",
            Setting::Checkpoint => "checkpoint",
            Setting::Certificate => "certificate",
            Setting::From => "from",
            Setting::To => "to",
            Setting::Heaps => "heaps",
            Setting::Summary => "summary",
            Setting::Count => "count",
            Setting::GraphFormat => "graph_format",
            Setting::Field(name) => name,
            _ => return None,
        })
    }

    /// Answers the question about `topic`, under the [`options`](Self::options) of this request.
    pub fn answer(&self, topic: &Topic, options: &Options) -> Result<Report> {
        self.check(&OwnTerms)?;
        let _scope = options.budget.enter();
        match topic {
            Topic::Game(game) => self.with_columns(game, options),
            Topic::Position(position) => self.about_position(position, options),
            Topic::Form(text, notation) if self.question == Question::Canonical => {
                misere::canonical_of_text(text, notation, options).map(Report::Canonical)
            }
            Topic::Form(text, _) if self.question == Question::Eval => {
                crate::eval(None, text, options).map(Report::Evaluation)
            }
            Topic::Form(text, notation) if self.question == Question::Genus => {
                self.refuse_range()?;
                misere::genus_of_text(text, notation, options).map(Report::Genus)
            }
            Topic::Form(text, notation) if GameRange::is_meant(text) => {
                self.about_games(&GameRange::read(text, notation)?, options)
            }
            Topic::Form(..) => Err(self.misfit("a typed form")),
        }
    }

    fn about_position(&self, at: &Sum, options: &Options) -> Result<Report> {
        self.refuse_range()?;
        Ok(match self.question {
            Question::Solve => {
                let vertices =
                    self.every_vertex.then(|| vertex_outcomes(at, options)).transpose()?;
                let solve = if self.count { crate::count_winning_moves } else { crate::solve };
                Report::Solution(
                    vertices.into_iter().fold(solve(at, options)?, Solution::with_vertices),
                )
            }
            Question::Moves => Report::Moves(crate::moves(at, options)?),
            Question::Play => {
                let settings = crate::TurnSettings {
                    pressed: self
                        .pressed
                        .split_first()
                        .map(|(&part, spots)| (part, spots.to_vec())),
                    advice: self.advice,
                    max_steps: self.max_steps,
                };
                Report::Turn(crate::turn(at, &self.played, &settings, options)?)
            }
            Question::Explain => {
                let at = &crate::questions::play::after(at, &self.played, options)?;
                let graph = self.game_graph.then(|| crate::game_graph(at, options)).transpose()?;
                let mut why = crate::explain(at, options)?;
                why.game_graph = graph;
                Report::Explanation(why)
            }
            Question::Properties => Report::Properties(crate::position_properties(at, options)?),
            Question::Genus => Report::Genus(misere::genus(at, options)?),
            Question::Canonical => Report::Canonical(misere::canonical(at, options)?),
            Question::Quotient => {
                Report::Quotient(misere::quotient_of_position(at, &self.quotient()?, options)?)
            }
            _ => return Err(self.misfit("one position")),
        })
    }

    fn with_columns(&self, game: &AnyGame, options: &Options) -> Result<Report> {
        if (self.count || self.summary) && (!self.column.is_empty() || self.first.is_some()) {
            let unlisted = if self.count { Setting::Count } else { Setting::Summary };
            return Err(Error::input("columns and first positions need a list")
                .with_help(Remedy::from("leave out ") + unlisted));
        }
        if self.column.is_empty() {
            return self.about_game(game, options);
        }
        let columns = Columns::read(game, self.heaps.map(saturated), &self.column, options)?;
        let mut report = self.about_game(game, options)?;
        match &mut report {
            Report::Values(values) => columns.add_to_values(values),
            Report::Table(table) => columns.add_to_table(table),
            Report::Losing(losing) => columns.add_to_losing(losing),
            _ => Err(self.misfit("columns")),
        }?;
        Ok(report)
    }

    fn about_game(&self, game: &AnyGame, options: &Options) -> Result<Report> {
        Ok(match self.question {
            Question::Values if self.summary => {
                Report::Summary(crate::summary(game, self.range()?, options)?)
            }
            Question::Values => Report::Values(crate::values(game, self.range()?, options)?),
            Question::Eval => {
                let expression = self.expression.as_ref().ok_or_else(|| missing("expression"))?;
                Report::Evaluation(crate::eval(Some(game), expression, options)?)
            }
            Question::Losing if self.first.is_some() => {
                let to = self.to.clone().or(self.from.clone()).or(Some(Natural::ZERO));
                let bounds = Self { to, ..self.clone() }.bounds()?;
                let count = self.first.map_or(0, saturated);
                Report::Losing(first_losing(game, count, bounds, self.to.as_ref(), options)?)
            }
            Question::Period => Report::Period(crate::period(game, self.last()?, options)?),
            Question::Table => {
                let fill = if self.outcomes { crate::outcomes } else { crate::table };
                Report::Table(fill(game, &self.bounds()?, options)?)
            }
            Question::Losing => {
                let find = if self.count { crate::count_losing } else { crate::losing };
                Report::Losing(find(game, &self.bounds()?, options)?)
            }
            Question::Check => {
                let claim = self.claim.as_ref().ok_or_else(|| missing("claim"))?;
                Report::Check(crate::check(game, claim, &self.bounds()?, options)?)
            }
            Question::Prove => {
                let (claim, heaps) = (self.claim.as_deref(), self.heaps.map(saturated));
                Report::Proof(crate::prove(game, claim, heaps, options)?)
            }
            Question::Guess => Report::Guess(crate::guess(game, &self.guessing()?, options)?),
            Question::Properties => {
                let scope = PropertyScope {
                    to: self.last()?,
                    heaps: self.heaps.map(saturated),
                    base: self.base.clone(),
                };
                Report::Properties(crate::properties(game, &scope, options)?)
            }
            Question::Genus => {
                let sizes = self.first()?..=self.last()?.ok_or_else(|| missing("to"))?;
                Report::GenusTable(misere::genus_table(game, sizes, options)?)
            }
            Question::Quotient => {
                Report::Quotient(misere::quotient(game, &self.quotient()?, options)?)
            }
            _ => return Err(self.misfit("a whole game")),
        })
    }

    fn about_games(&self, games: &GameRange, options: &Options) -> Result<Report> {
        Ok(match self.question {
            Question::Table => {
                let fill = |game: &AnyGame, column| {
                    let request = Self { column, ..self.clone() };
                    match request.with_columns(game, options)? {
                        Report::Table(table) => Ok(table),
                        _ => Err(self.misfit("a range of parameters")),
                    }
                };
                Report::Table(games.table(&self.column, fill, options)?)
            }
            Question::Check => {
                let claim = self.claim.as_ref().ok_or_else(|| missing("claim"))?;
                Report::Check(games.check(claim, &self.bounds()?, options)?)
            }
            Question::Guess => Report::Guess(crate::questions::guess::guess_range(
                games,
                &self.guessing()?,
                options,
            )?),
            _ => return Err(self.misfit("a range of parameters")),
        })
    }

    fn guessing(&self) -> Result<GuessSettings> {
        Ok(GuessSettings {
            from: self.first()?,
            to: self.last()?,
            heaps: self.heaps.map(saturated),
            for_proof: false,
        })
    }

    fn refuse_range(&self) -> Result<()> {
        let given = [
            (self.to.is_some(), Setting::To),
            (self.from.is_some(), Setting::From),
            (self.heaps.is_some(), Setting::Heaps),
            (self.base.is_some(), Setting::Field("base")),
        ];
        match given.into_iter().find(|&(is_given, _)| is_given) {
            Some((_, setting)) => Err(Error::input("a range is for a whole game, not a position")
                .with_help(Remedy::from("leave out either the position or ") + setting)),
            None => Ok(()),
        }
    }

    fn misfit(&self, topic: &str) -> Error {
        Error::input(format!("`{}` gives no report on {topic}", self.question.name()))
    }

    fn range(&self) -> Result<RangeInclusive<Natural>> {
        Ok(self.from.clone().unwrap_or_default()..=self.to.clone().ok_or_else(|| missing("to"))?)
    }

    fn first(&self) -> Result<u64> {
        self.from.as_ref().map_or(Ok(0), small)
    }

    fn last(&self) -> Result<Option<u64>> {
        self.to.as_ref().map(small).transpose()
    }

    fn bounds(&self) -> Result<Bounds> {
        let last_sliced = self.slice.iter().map(|(_, range)| range.end()).max();
        let to = self.to.as_ref().or(last_sliced).ok_or_else(|| missing("to"))?.clone();
        let (from, needs_slices) = (self.from.clone().unwrap_or_default(), self.to.is_none());
        let heaps = self.heaps.map(saturated);
        let (slices, condition) = (self.slice.clone(), self.condition.clone());
        Ok(Bounds { from, to, heaps, sorted: self.sorted, slices, condition, needs_slices })
    }

    fn quotient(&self) -> Result<QuotientSettings> {
        let usual = QuotientSettings::default();
        Ok(QuotientSettings {
            to: self.last()?,
            max_steps: self.max_steps,
            counter_period: self.counter_period.unwrap_or(usual.counter_period),
        })
    }
}

fn missing(field: &str) -> Error {
    Error::input(format!("`{field}` is missing"))
}

fn small(end: &Natural) -> Result<u64> {
    u64::try_from(end).map_err(|_| Error::input("the range is over the limit of 2^64-1"))
}
