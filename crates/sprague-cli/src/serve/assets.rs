//! The page's files, which are inside the binary.

use axum::http::{Uri, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use super::Failure;

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web/page");

pub async fn file(uri: Uri) -> Result<Response, Failure> {
    let path = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let (file, media_type) =
        PAGE.get_file(path).zip(media_type(path)).ok_or_else(|| Failure::not_found(path))?;
    Ok(([(header::CONTENT_TYPE, media_type)], file.contents()).into_response())
}

fn media_type(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1 {
        "html" => Some("text/html; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}
