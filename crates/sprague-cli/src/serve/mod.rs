//! The server behind `sprague serve`: the page's files, and the library's reports as JSON.
//!
//! It keeps nothing between requests. One thread moves the bytes, and each question is answered on
//! a thread of its own, so the system shares the cores between light questions and heavy ones.

mod assets;
mod failure;
mod guard;
mod limits;
mod process;
mod question;
mod readings;
mod routes;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::json;
use sprague::{Error, ErrorKind};

use failure::Failure;
pub use limits::Limits;
use limits::{LARGEST_ANSWER, LARGEST_QUESTION, MAX_AT_ONCE};
use question::Question;

/// The time after its deadline in which an engine may still hand in a partial result.
const GRACE: Duration = Duration::from_secs(3);
/// What the main thread of the command has, so that both answer the same questions.
const STACK_BYTES: usize = 8 << 20;

struct Server {
    limits: Limits,
    running: AtomicUsize,
}

/// Answers requests until the process ends.
pub fn serve(listener: TcpListener, limits: Limits) -> io::Result<()> {
    let app = Router::new()
        .route("/api/status", get(status))
        .route("/api/{route}", post(answer))
        .fallback(get(assets::file))
        .layer(from_fn_with_state(listener.local_addr()?.ip(), guard::admit))
        .with_state(Arc::new(Server { limits, running: AtomicUsize::new(0) }));
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(MAX_AT_ONCE)
        .thread_stack_size(STACK_BYTES)
        .enable_all()
        .build()?
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, app).await })
}

async fn status(State(server): State<Arc<Server>>) -> Response {
    let status = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "running": server.running.load(Ordering::Relaxed),
        "timeout": server.limits.time.as_secs_f64(),
        "memory": server.limits.memory,
        "largest_question": LARGEST_QUESTION,
        "largest_answer": LARGEST_ANSWER,
    });
    json_response(StatusCode::OK, status.to_string().into_bytes())
}

async fn answer(
    State(server): State<Arc<Server>>,
    Path(name): Path<String>,
    body: Body,
) -> Result<Response, Failure> {
    let route = routes::find(&name).ok_or_else(|| Failure::not_found(&name))?;
    // The connection's end drops this future, and the flag with it.
    let cancel = CancelOnDrop::default();
    let (arrival, patience) = (Instant::now(), server.limits.time.saturating_add(GRACE));
    let work = async {
        let text = to_bytes(body, LARGEST_QUESTION).await.map_err(|_| Failure::too_long())?;
        let cancelled = Arc::clone(&cancel.0);
        let answer = tokio::task::spawn_blocking(move || {
            let _running = Counted::new(&server.running);
            let question = Question::read(&text)?;
            let options = question.options(&server.limits, cancelled)?;
            let _scope = options.budget.enter();
            options.budget.check()?;
            route(&question, &options)
        });
        Ok(json_response(StatusCode::OK, answer.await.map_err(Failure::crash)??))
    };
    tokio::time::timeout(patience, work).await.unwrap_or_else(|_| {
        let message = format!("no answer came in {} s", arrival.elapsed().as_secs());
        Err(Error::new(ErrorKind::Time, message).with_help("allow more with --timeout").into())
    })
}

fn json_response(status: StatusCode, json: Vec<u8>) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], json).into_response()
}

#[derive(Default)]
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Adds one to a count for as long as it lives.
struct Counted<'a>(&'a AtomicUsize);

impl<'a> Counted<'a> {
    fn new(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, Ordering::Relaxed);
        Self(count)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}
