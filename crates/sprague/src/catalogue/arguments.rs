//! The `key=value` arguments of a catalogue name, checked against its parameters.

use sprague_core::text::{fold_name, read_list, shorten, single_number, word_list};

use super::{Entry, Presence};
use crate::{Error, Natural, Result};

pub(crate) struct Arguments {
    entry: &'static Entry,
    /// The text given for each parameter of the entry.
    given: Vec<Option<String>>,
}

impl Arguments {
    pub(super) fn new(entry: &'static Entry, pairs: &[(String, String)]) -> Result<Self> {
        let mut arguments = Self { entry, given: vec![None; entry.parameters.len()] };
        for (key, value) in pairs {
            let matches = |known: &str| fold_name(known) == fold_name(key);
            let index = entry.parameters.iter().position(|parameter| matches(parameter.key));
            let index = index.ok_or_else(|| {
                arguments.misuse(format!("{} has no parameter `{}`", entry.name, shorten(key)))
            })?;
            if arguments.given[index].replace(value.clone()).is_some() {
                return Err(arguments.misuse(format!("the parameter {key} is given twice")));
            }
        }
        for (parameter, given) in entry.parameters.iter().zip(&arguments.given) {
            if given.is_none() && matches!(parameter.presence, Presence::Required) {
                let name = entry.name;
                let key = parameter.key;
                let meaning = parameter.meaning;
                return Err(
                    arguments.misuse(format!("{name} needs the parameter {key}: {meaning}"))
                );
            }
        }
        Ok(arguments)
    }

    fn misuse(&self, message: String) -> Error {
        let keys = word_list(self.entry.parameters.iter().map(|parameter| parameter.key), "and");
        let example = self.entry.examples.first().unwrap_or(&self.entry.name);
        Error::input(message).with_help(match keys.is_empty() {
            true => "it takes no parameters".to_owned(),
            false => format!("it takes {keys}, as in '{example}'"),
        })
    }

    /// The name with its arguments, in the order of the parameters.
    pub(super) fn full_name(&self) -> String {
        let pairs = self.entry.parameters.iter().zip(&self.given);
        let pairs = pairs.filter_map(|(parameter, given)| {
            Some(format!(":{}={}", parameter.key, given.as_ref()?))
        });
        self.entry.name.to_owned() + &pairs.collect::<String>()
    }

    /// The text of a parameter, given or by default, without square brackets round it.
    pub fn optional(&self, key: &str) -> Option<&str> {
        let mut pairs = self.entry.parameters.iter().zip(&self.given);
        let text = match pairs.find(|(parameter, _)| parameter.key == key)? {
            (_, Some(given)) => given.as_str(),
            (super::Parameter { presence: Presence::Default(default), .. }, None) => default,
            _ => return None,
        };
        Some(text.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(text))
    }

    /// The text of a parameter that is required or has a default.
    pub fn text(&self, key: &str) -> &str {
        self.optional(key).unwrap_or_default()
    }

    /// A parameter that is one number, of at least `least`.
    pub fn number(&self, key: &str, least: u64) -> Result<Natural> {
        let number = single_number(self.text(key)).map_err(|error| self.blame(key, error))?;
        self.at_least(key, least, number)
    }

    /// A parameter that counts heaps or places, and so is at least `least` and at most a million.
    pub fn count(&self, key: &str, least: u64) -> Result<usize> {
        let count =
            usize::try_from(self.number(key, least)?).ok().filter(|&count| count <= 1_000_000);
        count.ok_or_else(|| self.fault(key, "it is over the limit of 1,000,000"))
    }

    /// A parameter that lists at least one number, each of at least `least`.
    pub fn list(&self, key: &str, least: u64) -> Result<Vec<Natural>> {
        let text = self.text(key);
        if text.contains(['-', '+']) && !text.contains(['^', '*', 'e']) {
            let fault = self.fault(key, "a list holds whole numbers from 0 up, with no signs");
            return Err(fault.with_help("separate them by commas, as in 1,3,4"));
        }
        let list = read_list(key, text).map_err(|error| self.blame(key, error))?;
        if list.is_empty() {
            return Err(self.fault(key, "the set is empty").with_help("list numbers, as in 1,3,4"));
        }
        list.into_iter().map(|number| self.at_least(key, least, number)).collect()
    }

    /// As [`list`](Self::list), sorted and with no repeats.
    pub fn set(&self, key: &str, least: u64) -> Result<Vec<Natural>> {
        let mut set = self.list(key, least)?;
        set.sort();
        set.dedup();
        Ok(set)
    }

    fn at_least(&self, key: &str, least: u64, number: Natural) -> Result<Natural> {
        if number < Natural::from(least) {
            return Err(
                self.fault(key, format!("{number} is too small; the least allowed is {least}"))
            );
        }
        Ok(number)
    }

    /// An error in the parameter `key`.
    pub fn fault(&self, key: &str, message: impl Into<String>) -> Error {
        self.blame(key, Error::input(message))
    }

    /// Says that `error` is about the parameter `key`.
    pub fn blame(&self, key: &str, error: Error) -> Error {
        error.context(format!("parameter {key} of {}", self.entry.name))
    }
}
