//! What programs may rely on, against the lists in `interface/`.
//!
//! The lists hold what the user docs show, and no more. A line that is no longer true is a break,
//! and always fails. `UPDATE_DOCS=1` adds the lines that the docs have come to show.

mod rust_names;

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::run::{command, repository, sprague};

type Lines = BTreeSet<String>;

/// The words that the manual, but for its internals, and the README set as code.
fn shown_words() -> Lines {
    fn pages(path: &Path) -> Vec<String> {
        match std::fs::read_dir(path) {
            Ok(_) if path.ends_with("internals") => Vec::new(),
            Ok(entries) => entries.flat_map(|entry| pages(&entry.unwrap().path())).collect(),
            Err(_) if path.extension().is_some_and(|end| end == "md") => {
                vec![std::fs::read_to_string(path).unwrap()]
            }
            Err(_) => Vec::new(),
        }
    }
    let pages = ["README.md", "docs"].map(|name| pages(&repository().join(name))).concat();
    let code = pages.iter().flat_map(|page| page.split('`').skip(1).step_by(2));
    let words = code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.map(str::to_owned).collect()
}

/// Compares lines that [`add_fields`] made. A field is shown if each name on its path is.
fn compare_fields(name: &str, found: &Lines) {
    let words = shown_words();
    compare(name, found, |line| {
        let path = line.rsplit_once(':').unwrap().0;
        path.split('.').skip(1).all(|field| words.contains(field.trim_end_matches(['[', ']'])))
    });
}

fn compare(name: &str, found: &Lines, is_shown: impl Fn(&str) -> bool) {
    let path = repository().join("interface").join(name);
    let listed = std::fs::read_to_string(&path).unwrap();
    let listed: Lines = listed.lines().map(str::to_owned).collect();
    assert!(!listed.is_empty(), "interface/{name} guards nothing");
    let lost = listed.difference(found).join("\n");
    assert!(lost.is_empty(), "these were released, and must stay:\n{lost}");
    let mut guarded = found.iter().filter(|line| listed.contains(*line) || is_shown(line));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, guarded.join("\n") + "\n").unwrap();
    }
    let new = guarded.filter(|line| !listed.contains(*line)).join("\n");
    assert!(new.is_empty(), "UPDATE_DOCS=1 adds these to interface/{name}:\n{new}");
}

#[test]
fn commands_and_flags() {
    let (root, mut lines) = (sprague_cli::command(), Lines::new());
    for command in root.get_subcommands().chain([&root]) {
        let name = command.get_name();
        lines.insert(name.to_owned());
        for argument in command.get_arguments().filter(|argument| !argument.is_hide_set()) {
            let takes = if argument.get_action().takes_values() { " VALUE" } else { "" };
            let flags = argument.get_long_and_visible_aliases().into_iter().flatten();
            let flags = flags.map(|long| format!("--{long}"));
            let flags = flags.chain(argument.get_short().map(|short| format!("-{short}")));
            lines.extend(flags.map(|flag| format!("{name} {flag}{takes}")));
            let choices = argument.get_possible_values().into_iter().filter(|_| !takes.is_empty());
            let id = argument.get_id();
            lines.extend(choices.map(|choice| format!("{name} {id} = {}", choice.get_name())));
        }
    }
    for game in sprague::games() {
        lines.extend(game.aliases.iter().chain([&game.name]).map(|name| format!("game {name}")));
        lines.extend(game.parameters.iter().map(|it| format!("game {}:{}=", game.name, it.key)));
    }
    // The man page and the catalogue's page show all of these.
    compare("commands.txt", &lines, |_| true);
}

/// Adds the path and the type of every field that is not null.
fn add_fields(path: &str, value: &Value, lines: &mut Lines) {
    let kind = match value {
        Value::Object(fields) => {
            let add = |(name, field)| add_fields(&format!("{path}.{name}"), field, lines);
            return fields.iter().for_each(add);
        }
        Value::Array(items) => {
            return items.iter().for_each(|item| add_fields(&format!("{path}[]"), item, lines));
        }
        Value::Null => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    lines.insert(format!("{path}: {kind}"));
}

#[test]
fn json_fields() {
    let (folder, mut lines) = (tempfile::tempdir().unwrap(), Lines::new());
    let (proof, wrong) = (folder.path().join("proof"), folder.path().join("wrong"));
    sprague(&format!("period kayles --certificate '{}'", proof.display()));
    std::fs::write(&wrong, std::fs::read_to_string(&proof).unwrap().replace("71", "70")).unwrap();
    for question in [
        "solve kayles 5 7 --remoteness",
        "solve nim 10^30",
        "solve top-entails entailed 4",
        "moves wythoff 1 2",
        "values kayles --to 5",
        "values officers --to 3000 --summary",
        "period kayles",
        "period 0.007 --timeout 0.1",
        "table wythoff --to 2",
        "losing wythoff --to 5",
        "losing kayles --to 5",
        "check wythoff --to 5 --claim 'grundy == 0'",
        "guess 'S(1,2)' --to 200",
        "properties moore-nim:k=2 --heaps 3 --to 3",
        "genus kayles 5",
        "genus wythoff --to 1",
        "canonical 'kayles(12) = *2'",
        "quotient 0.75",
        "quotient wythoff --to 1",
        &format!("verify '{}'", wrong.display()),
        "process min-degree:k=1 --n 50 --trials 3",
        "process matching --n 4 --exact",
        "waiter-client complete:3 --n 9 --b 1",
        "waiter-client complete:3 --n 5 --b 1 --exact",
        "survey 0.77 --to 200",
        "survey 0.75 --misere",
        "games",
        "games slow-nim",
    ] {
        let run = sprague(&format!("{question} --json"));
        let report =
            serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{question}: {run:?}"));
        add_fields(question.split(' ').next().unwrap(), &report, &mut lines);
    }
    compare_fields("json.txt", &lines);
}

fn request(address: &str, start: &str, body: &str) -> Value {
    let mut stream = TcpStream::connect(address).unwrap();
    let head = format!("{start} HTTP/1.0\r\nHost: {address}\r\nContent-Length: {}", body.len());
    write!(stream, "{head}\r\n\r\n{body}").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
}

#[test]
fn routes() {
    let mut server = command("serve --port 0 --no-open --timeout 100").spawn().unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let announcement = output.find(|line| line.contains("http://")).unwrap();
    let address = announcement.split("http://").nth(1).unwrap().split(['/', ' ']).next().unwrap();
    let flags = json!({"game": "nim", "position": "2", "misere": false, "conjectures": false,
        "value_only": false, "max_moves": 5, "seed": 1, "timeout": 60});
    let process =
        json!({"property": "matching", "n": 20, "r": 1, "s": 2, "strategy": "simple", "trials": 2});
    let questions = [
        ("solve", flags.clone()),
        ("moves", flags.clone()),
        ("position", flags),
        ("values", json!({"game": "cram", "family": "2xn", "from": 1, "to": 3})),
        ("period", json!({"game": "kayles", "to": 200})),
        ("table", json!({"game": "nim", "to": 2, "heaps": 3, "sorted": true, "slice": {"z": 2}})),
        ("losing", json!({"game": "wythoff", "to": 3})),
        ("check", json!({"game": "nim", "to": 3, "claim": "P"})),
        ("guess", json!({"game": "S(1,2)", "to": 200})),
        ("quotient", json!({"game": "0.75"})),
        ("process", process.clone()),
        ("run", process),
        ("games", json!({})),
        ("game", json!({"game": "wythoff"})),
        ("graph", json!({"graph": "a-b"})),
        ("move", json!({"game": "nim", "position": "2", "after": "1"})),
    ];
    let ask = |(route, body): &(&str, Value)| {
        request(address, &format!("POST /api/{route}"), &body.to_string())
    };
    let (answers, status) =
        (questions.each_ref().map(ask), request(address, "GET /api/status", ""));
    let failure = ask(&("game", json!({"game": "game g(n): move m"})));
    server.kill().unwrap();
    server.wait().unwrap();

    let mut lines = Lines::new();
    for ((route, question), answer) in questions.iter().zip(&answers) {
        assert!(answer.get("error").is_none(), "{route}: {answer}");
        add_fields(&format!("/api/{route} takes "), question, &mut lines);
        add_fields(&format!("/api/{route} gives "), answer, &mut lines);
    }
    add_fields("/api/status gives ", &status, &mut lines);
    add_fields("a failure gives ", &failure, &mut lines);
    compare_fields("routes.txt", &lines);
}
