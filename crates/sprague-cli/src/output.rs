//! Where a result goes, and in which format.

use std::error::Error as _;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use itertools::Itertools;
use serde::Serialize;
use sprague::{Error, Result};

use crate::flags::Flags;
use crate::picture::{self, Picture};
use crate::progress::ProgressLine;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[value(alias = "txt")]
    Text,
    Csv,
    #[value(alias = "jsonl")]
    Json,
    #[value(alias = "b-file")]
    Bfile,
    Npy,
    Png,
    Svg,
    #[value(alias = "gv")]
    Dot,
    #[value(alias = "g")]
    Gap,
}

impl Format {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The format that a file's name calls for. The OEIS names its b-files like `b002186.txt`.
    fn of_file(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let number = name.strip_prefix('b').and_then(|name| name.strip_suffix(".txt"));
        if number.is_some_and(|number| {
            number.len() == 6 && number.bytes().all(|byte| byte.is_ascii_digit())
        }) {
            return Ok(Self::Bfile);
        }
        let extension =
            path.extension().map_or("text".into(), |extension| extension.to_string_lossy());
        Self::from_str(&extension, true).map_err(|_| {
            let formats = Self::value_variants().iter().map(|format| format.name()).join(", ");
            Error::input(format!("the extension of {} names no format", path.display()))
                .with_help(format!("choose one with --format: {formats}"))
        })
    }
}

pub struct Output {
    format: Format,
    path: Option<PathBuf>,
    progress: ProgressLine,
}

impl Output {
    pub fn new(flags: &Flags, progress: ProgressLine) -> Result<Self> {
        let path = flags.output.clone().filter(|path| path != Path::new("-"));
        let format = match (flags.json, flags.format, &path) {
            (true, ..) => Format::Json,
            (_, Some(format), _) => format,
            (_, None, Some(path)) => Format::of_file(path)?,
            (_, None, None) => Format::Text,
        };
        Ok(Self { format, path, progress })
    }

    /// The file named by `-o`, for a command that writes it bit by bit.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The format chosen, if it is text, JSON or one of `others`. Call this before the work, so
    /// that a mistake in the format or the path costs nothing.
    pub fn choose(&self, others: &[Format]) -> Result<Format> {
        let offered = [Format::Text, Format::Json].iter().chain(others);
        if !offered.clone().contains(&self.format) {
            let message = format!("this result cannot be written as {}", self.format.name());
            let offered = offered.map(|format| format.name()).join(", ");
            return Err(Error::input(message).with_help(format!("its formats are {offered}")));
        }
        let binary = matches!(self.format, Format::Npy | Format::Png);
        match &self.path {
            Some(path) => {
                check_destination(path).map_err(|cause| Error::io("write", path, cause))?
            }
            None if binary && io::stdout().is_terminal() => {
                let message = format!("{} is not fit for a terminal", self.format.name());
                return Err(Error::input(message).with_help("name a file with -o FILE"));
            }
            None => {}
        }
        Ok(self.format)
    }

    /// Writes a report as JSON if that was chosen, and otherwise as text.
    pub fn report(&self, report: &(impl Serialize + Display)) -> Result<()> {
        self.write(|out| match self.format {
            Format::Json => serde_json::to_writer(&mut *out, report)
                .map_err(io::Error::from)
                .and_then(|()| writeln!(out)),
            _ => write!(out, "{report}"),
        })
    }

    /// Draws a picture as PNG if that was chosen, and otherwise as SVG.
    pub fn picture(&self, picture: &impl Picture) -> Result<()> {
        self.write(|out| match self.format {
            Format::Png => picture::write_png(picture, out),
            _ => picture::write_svg(picture, out),
        })
    }

    /// Writes the result to its file, whole or not at all, or else to standard output.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.progress.clear();
        let Some(path) = &self.path else {
            let mut out = BufWriter::new(io::stdout().lock());
            return write(&mut out).and_then(|()| out.flush()).map_err(standard_output);
        };
        sprague::internal::write_file(path, write)
    }
}

pub fn check_destination(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    std::path::absolute(path)?.parent().map_or(Ok(()), |folder| folder.metadata().map(drop))
}

/// The error of a failed write to standard output.
pub fn standard_output(cause: io::Error) -> Error {
    Error::io("write", Path::new("standard output"), cause)
}

/// Whether the reader went away, as `head` does. That is no fault of ours or the user's.
pub fn is_closed_pipe(error: &Error) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
