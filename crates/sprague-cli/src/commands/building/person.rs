//! The user as Waiter or as Client. The dialogue is on standard error, which leaves standard output
//! to the report.

use std::error::Error as _;
use std::io::{self, BufRead, Write};

use itertools::Itertools;
use sprague::{Error, ErrorKind, Result};
use sprague_building::waiter_client::{Board, Client, Edge, Waiter};

use crate::session::Session;

const HELP: &str = "Write an edge as 0-1. Type board to see the edges, or quit to stop.";

/// The most edges shown in one list.
const MAX_SHOWN: usize = 200;

pub struct Person<'a> {
    session: &'a Session<'a>,
}

/// The cause of the error with which a game ends when the user leaves it.
#[derive(Debug)]
struct Departure;

impl std::fmt::Display for Departure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the game was left unfinished")
    }
}

impl std::error::Error for Departure {}

pub fn is_departure(error: &Error) -> bool {
    error.source().is_some_and(|source| source.is::<Departure>())
}

fn tell(text: &str) {
    // With standard error closed there is nobody to tell.
    let _ = io::stderr().write_all(text.as_bytes());
}

fn list(edges: impl Iterator<Item = Edge>) -> String {
    let mut edges = edges.map(|(a, b)| format!("{a}-{b}"));
    match (edges.by_ref().take(MAX_SHOWN).join(" "), edges.next()) {
        (shown, None) if shown.is_empty() => "none".to_owned(),
        (shown, None) => shown,
        (shown, Some(_)) => format!("{shown} ..."),
    }
}

/// Reads whole numbers in pairs, whatever punctuation stands between them.
fn read_edges(line: &str) -> Result<Vec<Edge>> {
    let words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let vertex =
        |word: &str| word.parse().map_err(|_| Error::input(format!("`{word}` is not a vertex")));
    let ends: Vec<_> = words.map(vertex).try_collect()?;
    if ends.len() % 2 == 1 {
        return Err(Error::input("an edge has two ends, as in 0-1"));
    }
    Ok(ends.into_iter().tuples().collect())
}

impl<'a> Person<'a> {
    pub fn new(session: &'a Session<'a>) -> Self {
        Self { session }
    }

    /// Asks until `accept` takes the edges typed.
    fn ask<T>(
        &self,
        board: &Board,
        prompt: &str,
        accept: impl Fn(Vec<Edge>) -> Result<T>,
    ) -> Result<T> {
        let kept = || board.rounds().map(|round| round[0]);
        match kept().last() {
            None => tell(&format!("The vertices are 0 to {}. {HELP}\n", board.game().n() - 1)),
            Some((a, b)) => {
                tell(&format!("Client kept {a}-{b}. Copies so far: {}.\n", board.copies()))
            }
        }
        loop {
            let line = self.session.waiting(|| {
                tell(&format!("Round {}. {prompt}: ", board.rounds().len() + 1));
                io::stdin().lock().split(b'\n').next()
            });
            let line = line.and_then(Result::ok).unwrap_or_else(|| b"quit".to_vec());
            match String::from_utf8_lossy(&line).trim().to_lowercase().as_str() {
                "" => {}
                "quit" | "q" | "exit" => {
                    tell(&format!(
                        "\nThe game is unfinished. Copies so far: {}.\n",
                        board.copies()
                    ));
                    return Err(Error::new(ErrorKind::Cancelled, Departure.to_string())
                        .caused_by(Departure));
                }
                "help" | "?" => tell(&format!("{HELP}\n")),
                "board" | "b" => {
                    tell(&format!("Kept: {}\nFree: {}\n", list(kept()), list(board.free_edges())))
                }
                line => match read_edges(line).and_then(&accept) {
                    Ok(answer) => return Ok(answer),
                    Err(fault) => tell(&format!("That cannot be played: {fault}\n")),
                },
            }
        }
    }
}

impl Waiter for Person<'_> {
    fn name(&self) -> &str {
        "human"
    }

    fn offer(&mut self, board: &Board) -> Result<Vec<Edge>> {
        let prompt = format!("Offer b = {} edges", board.game().b());
        self.ask(board, &prompt, |offer| board.check_offer(&offer).map(|()| offer))
    }
}

impl Client for Person<'_> {
    fn name(&self) -> &str {
        "human"
    }

    fn keep(&mut self, board: &Board, offer: &[Edge]) -> Result<Edge> {
        let prompt = format!("Keep one of {}", list(offer.iter().copied()));
        self.ask(board, &prompt, |edges| match edges[..] {
            [(a, b)] if offer.contains(&(a, b)) || offer.contains(&(b, a)) => Ok((a, b)),
            _ => Err(Error::input("name one edge of the offer")),
        })
    }
}
