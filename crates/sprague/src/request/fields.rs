//! Reads the fields of a request from JSON.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
use sprague_core::text::{byte_size, single_number};

use crate::{Error, GraphFormat, Natural, Result};

/// Reads a structure whose fields may all be left out. An error names the field at fault.
pub fn read<T: DeserializeOwned>(fields: &Map<String, Value>) -> Result<T> {
    T::deserialize(fields).map_err(|cause| {
        let fails_alone = |(name, value): (&String, &Value)| {
            let cause = T::deserialize(&Map::from_iter([(name.clone(), value.clone())])).err()?;
            Some(format!("`{name}`: {cause}"))
        };
        Error::input(fields.iter().find_map(fails_alone).unwrap_or_else(|| cause.to_string()))
    })
}

/// Reads null, a JSON number, or text such as `10^18`; for serde's `deserialize_with`.
pub fn number<'de, D: Deserializer<'de>, T: TryFrom<Natural>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    optional(field, |value| {
        let bits = 8 * size_of::<T>();
        T::try_from(natural(value)?)
            .map_err(|_| Error::input(format!("the number is over the limit of 2^{bits}-1")))
    })
}

pub(super) fn numbers<'de, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<Vec<Natural>>, D::Error> {
    optional(field, |value| match value {
        Value::Array(items) => items.iter().map(natural).collect(),
        single => Ok(vec![natural(single)?]),
    })
}

pub(super) fn bytes<'de, D: Deserializer<'de>>(field: D) -> Result<Option<u64>, D::Error> {
    optional(field, |value| match value {
        Value::String(text) => byte_size(text),
        number => Ok(u64::try_from(natural(number)?).unwrap_or(u64::MAX)),
    })
}

pub(super) fn seconds<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Duration>, D::Error> {
    optional(field, |value| {
        let time = value.as_f64().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        time.ok_or_else(|| Error::input("it must be a number of seconds"))
    })
}

pub(super) fn graph_format<'de, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<GraphFormat>, D::Error> {
    optional(field, |value| value.as_str().ok_or_else(|| Error::input("it must be text"))?.parse())
}

pub(super) fn slices<'de, D: Deserializer<'de>>(
    field: D,
) -> Result<Vec<(String, RangeInclusive<Natural>)>, D::Error> {
    let range = |value: &Value| match value.as_array().map(Vec::as_slice) {
        Some([first, last]) => Ok(natural(first)?..=natural(last)?),
        _ => natural(value).map(|only| only.clone()..=only),
    };
    let slices = BTreeMap::<String, Value>::deserialize(field)?.into_iter();
    let slices: Result<_> = slices.map(|(name, value)| Ok((name, range(&value)?))).collect();
    slices.map_err(|error| D::Error::custom(error.message()))
}

fn optional<'de, D: Deserializer<'de>, T>(
    field: D,
    read: impl FnOnce(&Value) -> Result<T>,
) -> Result<Option<T>, D::Error> {
    let value = Option::<Value>::deserialize(field)?;
    value.as_ref().map(read).transpose().map_err(|error| D::Error::custom(error.message()))
}

fn natural(value: &Value) -> Result<Natural> {
    let is_exact = |float: &f64| float.abs() <= 2f64.powi(53);
    match value {
        Value::String(text) => single_number(text),
        Value::Number(number) if !number.is_f64() => single_number(&number.to_string()),
        other => match other.as_f64().filter(is_exact) {
            Some(float) => single_number(&float.to_string()),
            None => Err(Error::input("it must be a number, in quotes if above 2^53")),
        },
    }
}
