//! The one error type: a cause in words, the place in the user's text, and the way forward.

mod remedy;

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use remedy::{FrontEnd, Remedy, Setting};

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question got no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The game, position, claim or file is wrong, or the question does not apply to it.
    Input,
    /// A file could not be read or written.
    Io,
    /// The time allowed ran out.
    Time,
    /// The work needs more memory than is allowed.
    Memory,
    /// The work is too large for every method that applies.
    Size,
    /// The caller cancelled the work.
    Cancelled,
    /// Play can go round in a cycle, and the method needs every play to end.
    Cycle,
}

/// A stretch of the user's text that an error is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name of the file, or of the argument, that holds the text.
    pub origin: String,
    /// The whole text.
    pub text: Arc<str>,
    /// The bytes of `text` that are at fault.
    pub span: Range<usize>,
}

impl Place {
    /// The line on which the span starts, counted from 1.
    pub fn line(&self) -> usize {
        self.before().matches('\n').count() + 1
    }

    /// The character within its line at which the span starts, counted from 1.
    pub fn column(&self) -> usize {
        self.before().chars().rev().take_while(|&c| c != '\n').count() + 1
    }

    fn before(&self) -> &str {
        &self.text[..self.span.start]
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CONTEXT: usize = 60;
        let line = self.text.split('\n').nth(self.line() - 1).unwrap_or("");
        let indent = self.column() - 1;
        let hidden = indent.saturating_sub(CONTEXT);
        let shown = line.chars().skip(hidden).take(2 * CONTEXT);
        let shown: String = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
        let marked = self.text[self.span.clone()].chars().take_while(|&c| c != '\n').count();
        writeln!(f, "  --> {}, line {}, column {}", self.origin, self.line(), self.column())?;
        writeln!(f, "   | {}", shown.trim_end())?;
        write!(f, "   | {}{}", " ".repeat(indent - hidden), "^".repeat(marked.clamp(1, CONTEXT)))
    }
}

/// A question that got no answer. Its `Display` form is the whole message for a user.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    /// The remedy, and its words for a Rust program.
    help: Option<(Remedy, Option<String>)>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    /// An error of the given kind. The message is a lower-case clause with no full stop.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { kind, message, place: None, help: None, source: None }))
    }

    /// Bad input.
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// Work that is too large to attempt.
    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Size, message)
    }

    /// A failure to `action` ("read", "write") the file at `path`.
    pub fn io(action: &str, path: &Path, cause: std::io::Error) -> Self {
        let message = format!("cannot {action} {}: {cause}", path.display());
        Self::new(ErrorKind::Io, message).caused_by(cause)
    }

    /// Adds the way forward.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<Remedy>) -> Self {
        let remedy = help.into();
        let words = remedy.words(&remedy::Library);
        self.0.help = Some((remedy, words));
        self
    }

    /// Marks the bytes `span` of `text`, which came from the file or argument `origin`.
    #[must_use]
    pub fn at(mut self, origin: &str, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let span = start..text.ceil_char_boundary(span.end.clamp(start, text.len()));
        self.0.place = Some(Place { origin: origin.to_owned(), text: text.into(), span });
        self
    }

    /// Says what was being done, in front of the message.
    #[must_use]
    pub fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Keeps the error behind this one, for [`std::error::Error::source`].
    #[must_use]
    pub fn caused_by(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Arc::new(source));
        self
    }

    /// Why there is no answer.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether the question was sound, and a limit or a cancellation stopped the work.
    pub fn is_limit(&self) -> bool {
        !matches!(self.kind(), ErrorKind::Input | ErrorKind::Io | ErrorKind::Cycle)
    }

    /// The cause, without the place or the help.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The text at fault, where there is one.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The way forward, where there is one, in the terms of this library.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_ref()?.1.as_deref()
    }

    /// The way forward as data, for a front end to word in its own terms.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.0.help.as_ref().map(|(remedy, _)| remedy)
    }

    /// The whole message, with the remedy in the terms of a front end.
    pub fn words(&self, front_end: &dyn FrontEnd) -> String {
        let place = self.place().map(|place| format!("\n{place}"));
        let help = self.remedy().and_then(|remedy| remedy.words(front_end));
        let help = help.map(|help| format!("\nhelp: {help}"));
        format!("{}{}{}", self.message(), place.unwrap_or_default(), help.unwrap_or_default())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words(&remedy::Library))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}
