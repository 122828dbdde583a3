//! The catalogue as users read it.

use std::fmt;

use serde::Serialize;

use super::{entries, find};
use crate::Result;
use crate::catalogue::{Entry, Presence};

/// What the catalogue says of one game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameInfo {
    /// The name to type.
    pub name: &'static str,
    /// Other names for it.
    pub aliases: &'static [&'static str],
    /// Its name in the literature.
    pub title: &'static str,
    /// The rules in words.
    pub rules: &'static str,
    /// What may follow the name, each as `:key=value`.
    pub parameters: Vec<ParameterInfo>,
    /// The theorems that answers may use.
    pub proved: &'static [&'static str],
    /// The formulas that are used only where conjectures are allowed.
    pub conjectured: &'static [&'static str],
    /// What nobody knows.
    pub open: &'static [&'static str],
    /// Where the game or its theory comes from.
    pub citation: &'static str,
    /// A position, as an expression.
    pub example: &'static str,
}

/// A parameter of a catalogue game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ParameterInfo {
    /// The name before the `=`.
    pub key: &'static str,
    /// What it stands for.
    pub meaning: &'static str,
    /// Whether it must be given.
    pub required: bool,
    /// Its value when it is not given.
    pub default: Option<&'static str>,
}

/// Every game in the catalogue.
pub fn games() -> Vec<GameInfo> {
    entries().map(GameInfo::of).collect()
}

/// The catalogue's entry for a name. Parameters after the name are ignored.
pub fn game_info(name: &str) -> Result<GameInfo> {
    let name = sprague_core::text::tidy(name);
    find(name.split(':').next().unwrap_or_default()).map(GameInfo::of)
}

impl GameInfo {
    fn of(entry: &Entry) -> Self {
        let parameters = entry.parameters.iter().map(|parameter| ParameterInfo {
            key: parameter.key,
            meaning: parameter.meaning,
            required: matches!(parameter.presence, Presence::Required),
            default: match parameter.presence {
                Presence::Default(default) => Some(default),
                _ => None,
            },
        });
        let Entry { name, aliases, title, rules, proved, conjectured, open, citation, .. } = *entry;
        let (parameters, example) = (parameters.collect(), entry.examples[0]);
        Self {
            name,
            aliases,
            title,
            rules,
            parameters,
            proved,
            conjectured,
            open,
            citation,
            example,
        }
    }
}

impl fmt::Display for GameInfo {
    /// The entry as a Markdown list, which reads well in a terminal too.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, self.example)
    }
}

impl GameInfo {
    /// The entry as it is displayed, with the example in a front end's own terms.
    pub fn with_example(&self, example: &str) -> String {
        fmt::from_fn(|f| self.write(f, example)).to_string()
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, example: &str) -> fmt::Result {
        writeln!(f, "{} (`{}`)\n", self.title, self.name)?;
        writeln!(f, "- Rules: {}.", self.rules)?;
        if !self.aliases.is_empty() {
            writeln!(f, "- Also called: `{}`", self.aliases.join("`, `"))?;
        }
        for ParameterInfo { key, meaning, required, default } in &self.parameters {
            let optional = if *required { "" } else { " (optional)" };
            let presence =
                default.map_or(optional.to_owned(), |value| format!(" (default {value})"));
            writeln!(f, "- Parameter `{key}`{presence}: {meaning}")?;
        }
        let standings =
            [("Proved", self.proved), ("Conjectured", self.conjectured), ("Open", self.open)];
        for (standing, statements) in standings {
            statements.iter().try_for_each(|statement| writeln!(f, "- {standing}: {statement}"))?;
        }
        writeln!(f, "- Source: {}", self.citation)?;
        writeln!(f, "- Example: `{example}`")
    }
}
