//! Integers, errors and reports on their way between Rust and Python.

use std::error::Error as _;
use std::fmt::Display;

use pyo3::exceptions::{PyKeyboardInterrupt, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyDict, PyFloat, PyInt, PyList, PyString};
use serde::Serialize;
use serde_json::{Map, Value};
use sprague::{Error, ErrorKind, Natural};

use crate::terms::Keywords;

/// A whole number of any size: an `int`, anything with `__index__`, or text such as `"10^18"`.
#[derive(Clone)]
pub struct Integer(pub Natural);

impl Integer {
    pub fn small(&self) -> PyResult<u64> {
        u64::try_from(&self.0)
            .map_err(|_| raise(Error::input("the number is over the limit of 2^64-1")))
    }
}

impl FromPyObject<'_, '_> for Integer {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(small) = object.extract::<u64>() {
            return Ok(Self(small.into()));
        }
        if let Ok(text) = object.extract::<String>() {
            return sprague_core::text::single_number(&text).map(Self).map_err(raise);
        }
        // Hexadecimal, because Python limits the length of decimal text.
        let hex: String =
            object.py().import("builtins")?.call_method1("hex", (object,))?.extract()?;
        let digits =
            hex.strip_prefix("0x").ok_or_else(|| raise(Error::input("the number is negative")))?;
        Natural::from_str_radix(digits, 16)
            .map(Self)
            .map_err(|cause| PyTypeError::new_err(cause.to_string()))
    }
}

impl<'py> IntoPyObject<'py> for Integer {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match u64::try_from(&self.0) {
            Ok(small) => Ok(small.into_pyobject(py)?.into_any()),
            Err(_) => py.get_type::<PyInt>().call1((format!("{:x}", self.0), 16)),
        }
    }
}

/// A dictionary of plain Python values as JSON, in which large integers are text.
pub fn json_object(fields: &Bound<'_, PyDict>) -> PyResult<Map<String, Value>> {
    fields.iter().map(|(name, value)| Ok((name.extract::<String>()?, json(&value)?))).collect()
}

fn json(value: &Bound<'_, PyAny>) -> PyResult<Value> {
    Ok(if value.is_none() {
        Value::Null
    } else if value.is_instance_of::<PyBool>() {
        value.extract::<bool>()?.into()
    } else if value.is_instance_of::<PyFloat>() {
        value.extract::<f64>()?.into()
    } else if value.is_instance_of::<PyString>() {
        value.extract::<String>()?.into()
    } else if let Ok(items) = value.cast::<PyList>() {
        Value::Array(items.iter().map(|item| json(&item)).collect::<PyResult<_>>()?)
    } else if let Ok(fields) = value.cast::<PyDict>() {
        Value::Object(json_object(fields)?)
    } else {
        let Integer(number) = value.extract()?;
        u64::try_from(&number).map_or_else(|_| number.to_string().into(), Value::from)
    })
}

/// An exception from the user's code, on its way through the engines.
pub fn carry(exception: PyErr) -> Error {
    // No engine tries another method after a cancellation, or takes it for an illegal position.
    Error::new(ErrorKind::Cancelled, "the Python code raised an exception").caused_by(exception)
}

/// The exception for an error: the user's own if it began as one.
pub fn raise(error: Error) -> PyErr {
    Python::attach(|py| {
        if let Some(exception) = error.source().and_then(|source| source.downcast_ref::<PyErr>()) {
            return exception.clone_ref(py);
        }
        let name = match error.kind() {
            ErrorKind::Cancelled => return PyKeyboardInterrupt::new_err(()),
            ErrorKind::Io => "FileError",
            _ if error.is_limit() => "LimitError",
            _ => "InputError",
        };
        let made = py
            .import("sprague._errors")
            .and_then(|errors| errors.call_method1(name, (error.words(&Keywords),)));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

/// A report as JSON and as text, and the limit that cut it short.
#[derive(IntoPyObject)]
pub struct Answer(String, String, Option<Limit>);

/// Crosses as the exception that it will be raised as.
pub struct Limit(Error);

impl<'py> IntoPyObject<'py> for Limit {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(raise(self.0).into_value(py).into_bound(py).into_any())
    }
}

impl Answer {
    pub fn of(report: &(impl Serialize + Display), stopped: Option<&Error>) -> Self {
        Self::from_parts(report, report.to_string(), stopped)
    }

    pub fn from_parts(fields: &impl Serialize, text: String, stopped: Option<&Error>) -> Self {
        let json = serde_json::to_string(fields).expect("a report has text for its keys");
        Self(json, text, stopped.cloned().map(Limit))
    }
}

/// The memory of a NumPy array of signed 64-bit integers.
pub fn array<'py>(
    py: Python<'py>,
    count: usize,
    values: impl Iterator<Item = i64> + Send,
) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, 8 * count, |bytes| {
        let cells = bytes.as_chunks_mut().0.iter_mut();
        py.detach(|| cells.zip(values).for_each(|(cell, value)| *cell = value.to_ne_bytes()));
        Ok(())
    })
}
