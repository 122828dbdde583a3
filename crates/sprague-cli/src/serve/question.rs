//! The body of a request. Its fields are the command line's arguments and flags, less every one
//! that names a file.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use sprague::{
    AnyGame, Bounds, Budget, Convention, Error, Natural, Notation, Options, Result, Sum,
};

use super::Limits;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Question {
    game: String,
    family: Option<String>,
    position: String,
    pub after: String,
    pub graph: String,
    pub from: Number,
    pub to: Number,
    pub heaps: Number,
    sorted: bool,
    slice: BTreeMap<String, Number>,
    pub claim: String,
    pub property: String,
    pub strategy: Option<String>,
    pub n: Number,
    pub r: Number,
    pub s: Number,
    pub trials: Number,
    misere: bool,
    conjectures: bool,
    value_only: bool,
    max_moves: Number,
    seed: Number,
    timeout: Option<f64>,
}

/// A JSON number, or a string in any of the command line's forms such as `10^18`.
#[derive(Default, Deserialize)]
pub struct Number(Value);

impl Number {
    pub fn natural(&self, field: &str) -> Result<Option<Natural>> {
        let is_exact = |float: &f64| float.abs() <= 2f64.powi(53);
        let text = match &self.0 {
            Value::Null => return Ok(None),
            Value::String(text) => text.clone(),
            Value::Number(number) if !number.is_f64() => number.to_string(),
            other => {
                other.as_f64().filter(is_exact).map(|float| float.to_string()).ok_or_else(|| {
                    Error::input(format!("`{field}` must be a number, in quotes if above 2^53"))
                })?
            }
        };
        sprague_core::text::single_number(&text)
            .map(Some)
            .map_err(|error| error.context(format!("`{field}`")))
    }

    pub fn optional<T: TryFrom<Natural>>(&self, field: &str) -> Result<Option<T>> {
        let too_large = |_| Error::too_large(format!("`{field}` is too large"));
        self.natural(field)?.map(|number| number.try_into().map_err(too_large)).transpose()
    }

    pub fn required<T: TryFrom<Natural>>(&self, field: &str) -> Result<T> {
        self.optional(field)?.ok_or_else(|| Error::input(format!("`{field}` is missing")))
    }
}

impl Question {
    pub fn read(json: &[u8]) -> Result<Self> {
        if json.trim_ascii().is_empty() {
            return Ok(Self::default());
        }
        serde_json::from_slice(json)
            .map_err(|cause| Error::input(format!("cannot read the request as JSON: {cause}")))
    }

    /// The library's options. The clock starts now.
    pub fn options(&self, limits: &Limits, cancelled: Arc<AtomicBool>) -> Result<Options> {
        let wanted = self.timeout.map_or(Ok(limits.time), Duration::try_from_secs_f64);
        let wanted = wanted.map_err(|_| Error::input("`timeout` must be a number of seconds"))?;
        let mut options = Options::default();
        options.budget = Budget::default()
            .with_timeout(wanted.min(limits.time))
            .with_memory(limits.memory)
            .with_threads(limits.threads)
            .with_cancel_flag(cancelled);
        options.convention = if self.misere { Convention::Misere } else { Convention::Normal };
        options.conjectures = self.conjectures;
        options.value_only = self.value_only;
        options.max_moves = self.max_moves.optional("max_moves")?.unwrap_or(options.max_moves);
        options.seed = self.seed.optional("seed")?.unwrap_or(options.seed);
        Ok(options)
    }

    pub fn game(&self) -> Result<AnyGame> {
        let game = Notation::without_files().game(&self.game)?;
        match &self.family {
            Some(family) => sprague::family(&game, family),
            None => Ok(game),
        }
    }

    /// The position of the game, or without a game an expression.
    pub fn position(&self) -> Result<Sum> {
        match (self.game.trim(), self.position.trim()) {
            ("", _) => Notation::without_files().expression(&self.position),
            (_, "") => Notation::without_files().question(&[&self.game]),
            _ => Notation::without_files().position(&self.game()?, &self.position),
        }
    }

    pub fn bounds(&self) -> Result<Bounds> {
        let mut bounds = Bounds::up_to(self.to.required::<Natural>("to")?);
        bounds.from = self.from.natural("from")?.unwrap_or_default();
        (bounds.heaps, bounds.sorted) = (self.heaps.optional("heaps")?, self.sorted);
        for (name, value) in &self.slice {
            let value: Natural = value.required(name)?;
            bounds.slices.push((name.clone(), value.clone()..=value));
        }
        Ok(bounds)
    }

    /// The positions before and after a move. They are read together, since positions are equal
    /// only if their games come from one reading.
    pub fn step(&self) -> Result<(Sum, Sum)> {
        let (notation, game) = (Notation::without_files(), self.game()?);
        Ok((notation.position(&game, &self.position)?, notation.position(&game, &self.after)?))
    }
}
