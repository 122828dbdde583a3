//! The JSON routes. Each is one call of the library; `docs/web.md` lists them.

use serde_json::json;
use sprague::misere::QuotientSettings;
use sprague::{GuessSettings, Options, Result};
use sprague_rules::graph::Graph;

use super::limits::encode;
use super::{Question, process, readings};

type Route = fn(&Question, &Options) -> Result<Vec<u8>>;

pub fn find(name: &str) -> Option<Route> {
    Some(match name {
        "solve" => |question, options| encode(&sprague::solve(&question.position()?, options)?),
        "moves" => |question, options| encode(&sprague::moves(&question.position()?, options)?),
        "values" => values,
        "period" => period,
        "table" => table,
        "losing" => losing,
        "check" => check,
        "guess" => guess,
        "quotient" => quotient,
        "process" => |question, options| encode(&process::measure(question, options)?),
        "games" => |_, _| encode(&json!({ "games": sprague::games() })),

        "game" => |question, _| encode(&readings::game(&question.game()?)),
        "position" => |question, _| encode(&readings::position(&question.position()?)),
        "graph" => |question, _| encode(&readings::graph(&Graph::read(&question.graph)?)),
        "move" => legal_move,
        "run" => |question, options| encode(&process::run(question, options)?),
        _ => return None,
    })
}

fn values(question: &Question, options: &Options) -> Result<Vec<u8>> {
    let heaps = question.from.natural("from")?.unwrap_or_default()..=question.to.required("to")?;
    encode(&sprague::values(&question.game()?, heaps, options)?)
}

fn period(question: &Question, options: &Options) -> Result<Vec<u8>> {
    encode(&sprague::period(&question.game()?, question.to.optional("to")?, options)?)
}

fn table(question: &Question, options: &Options) -> Result<Vec<u8>> {
    encode(&sprague::table(&question.game()?, &question.bounds()?, options)?)
}

fn losing(question: &Question, options: &Options) -> Result<Vec<u8>> {
    encode(&sprague::losing(&question.game()?, &question.bounds()?, options)?)
}

fn check(question: &Question, options: &Options) -> Result<Vec<u8>> {
    encode(&sprague::check(&question.game()?, &question.claim, &question.bounds()?, options)?)
}

fn guess(question: &Question, options: &Options) -> Result<Vec<u8>> {
    let mut settings = GuessSettings::default();
    settings.from = question.from.optional("from")?.unwrap_or(0);
    (settings.to, settings.heaps) =
        (question.to.optional("to")?, question.heaps.optional("heaps")?);
    encode(&sprague::guess(&question.game()?, &settings, options)?)
}

fn quotient(question: &Question, options: &Options) -> Result<Vec<u8>> {
    let mut settings = QuotientSettings::default();
    settings.to = question.to.optional("to")?;
    encode(&sprague::misere::quotient(&question.game()?, &settings, options)?)
}

fn legal_move(question: &Question, options: &Options) -> Result<Vec<u8>> {
    let (before, after) = question.step()?;
    encode(&json!({ "move": sprague::move_to(&before, &after, options)? }))
}
