//! Errors as HTTP responses.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use bytesize::ByteSize;
use serde_json::json;
use sprague::{Error, ErrorKind};
use tokio::task::JoinError;

use super::{LARGEST_QUESTION, Terms, json_response};

pub struct Failure {
    status: StatusCode,
    kind: &'static str,
    error: Error,
    terms: Terms,
}

impl Failure {
    pub fn worded(error: Error, terms: Terms) -> Self {
        Self { terms, ..error.into() }
    }

    pub fn not_found(name: &str) -> Self {
        let error = Error::input(format!("there is no route or file `{name}`"));
        Self { status: StatusCode::NOT_FOUND, ..error.into() }
    }

    pub fn forbidden(error: Error) -> Self {
        Self { status: StatusCode::FORBIDDEN, kind: "forbidden", ..error.into() }
    }

    pub fn too_long() -> Self {
        let limit = ByteSize(LARGEST_QUESTION as u64);
        let error = Error::too_large(format!("the question is over the server's limit of {limit}"));
        Self { status: StatusCode::PAYLOAD_TOO_LARGE, ..error.into() }
    }

    pub fn crash(cause: JoinError) -> Self {
        let error = Error::new(ErrorKind::Io, format!("a fault in sprague: {cause}"));
        Self { status: StatusCode::INTERNAL_SERVER_ERROR, kind: "internal", ..error.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Time | ErrorKind::Cancelled => "time",
            ErrorKind::Memory => "memory",
            ErrorKind::Size => "size",
            _ => "input",
        };
        let status = match error.is_limit() {
            true => StatusCode::UNPROCESSABLE_ENTITY,
            false => StatusCode::BAD_REQUEST,
        };
        Self { status, kind, error, terms: Terms::default() }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let Self { status, kind, error, terms } = self;
        let place = error.place().map(|place| {
            json!({
                "origin": place.origin,
                "text": *place.text,
                "line": place.line(),
                "column": place.column(),
                "length": place.text[place.span.clone()].chars().count(),
            })
        });
        let message = error.message();
        let help = error.remedy().and_then(|remedy| remedy.words(&terms));
        let body =
            json!({ "error": { "kind": kind, "message": message, "help": help, "place": place } });
        json_response(status, body.to_string().into_bytes())
    }
}
