//! Proofs that can be stored, and checkers that share no code with the engines.
//!
//! A certificate starts with a JSON object that has a `format` and a `version`. The rest of that
//! object, and anything after it, belongs to the format.

pub(crate) mod period;
pub(crate) mod quotient;
pub(crate) mod search;

use std::fmt;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Budget, Error, Result};

/// Checks the file at a path, whose version is one that the checker knows.
type Checker = fn(&Path, &Budget) -> Result<Verification>;

/// Each format, its newest version, and its checker.
const FORMATS: &[(&str, u32, Checker)] = &[
    (period::FORMAT, period::VERSION, period::verify),
    (quotient::FORMAT, quotient::VERSION, quotient::check),
    (search::FORMAT, search::VERSION, search::check),
];

/// Whether a certificate proves its claim.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// Whether the claim is proved.
    pub valid: bool,
    /// The claim in words.
    pub claim: String,
    /// Where the proof fails, if it does.
    pub flaw: Option<String>,
}

impl Verification {
    fn new(claim: String, flaw: Option<String>) -> Self {
        Self { valid: flaw.is_none(), claim, flaw }
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Claim: {}", self.claim)?;
        match &self.flaw {
            None => writeln!(f, "The certificate is valid: it proves the claim."),
            Some(flaw) => writeln!(f, "The certificate is NOT valid: {flaw}."),
        }
    }
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

/// Checks a certificate of any kind.
pub fn verify(path: &Path, budget: &Budget) -> Result<Verification> {
    let file = File::open(path).map_err(|cause| Error::io("read", path, cause))?;
    let refuse =
        |why: String| Error::input(format!("{} is not a certificate: {why}", path.display()));
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(file));
    let Header { format, version } =
        Header::deserialize(&mut json).map_err(|cause| refuse(cause.to_string()))?;
    match FORMATS.iter().find(|(name, ..)| *name == format) {
        Some(&(_, newest, check)) if (1..=newest).contains(&version) => check(path, budget),
        Some(_) => {
            Err(Error::input(format!("version {version} of {format} is unknown to this release"))
                .with_help("a newer release of sprague may read it"))
        }
        None => Err(refuse(format!("its format is {:?}", crate::text::shorten(format)))),
    }
}
