//! Every common flag with every command: each is either honoured or refused.

use crate::run::{Run, command, refuses};

const FLAGS: [&str; 13] = [
    "--misere",
    "--plain",
    "--no-shortcuts",
    "--conjectures",
    "--max-moves 3",
    "--value-only",
    "--seed 1",
    "--certificate proof",
    "--checkpoint saved",
    "--json",
    "--format text",
    "-o result",
    "--graph-format dot",
];
/// These go by the format, and not by the command.
const STYLES: &str = "--title --size --greyscale --numbers --standalone";
const LIMITS: &str = "--threads 1 --memory 1GB --timeout 600";

/// A question, and for each flag whether it is taken (`+`), refused (`-`), or refused for a reason
/// that the question gives (`?`).
const QUESTIONS: [(&str, &str); 23] = [
    ("solve cram 2x3", "++++++++++++?"),
    ("moves nim 3", "+++++-+--+++?"),
    ("explain nim 3", "+++++-+--+++?"),
    ("play nim 3", "+++++-+-----?"),
    ("serve --port 0 --no-open", "-------------"),
    ("values kayles --to 5", "++++--+-++++-"),
    ("period kayles --to 200", "?+++--++++++-"),
    ("table wythoff --to 2", "++++--+-?+++-"),
    ("losing wythoff --to 2", "++++--+--+++-"),
    ("check wythoff --to 2 --claim 'P or N'", "++++--+--+++-"),
    ("eval nim 'grundy(3)'", "++++--+--+++-"),
    ("guess 'S(1,2)' --to 200", "++++--+--+++-"),
    ("prove nim --claim 'N or n < 2'", "+-----++-+++-"),
    ("properties wythoff --to 2", "?+++--+--+++?"),
    ("survey 0.33 --to 9", "++++--+--+-+-"),
    ("verify given.json", "------+--+++-"),
    ("genus kayles 3", "++++--+--+++?"),
    ("canonical kayles 3", "++++--+--+++?"),
    ("quotient 0.75 --to 3", "++++--++-+++?"),
    ("process matching --n 10", "------+--+++-"),
    ("waiter-client complete:3 --n 5 --b 2", "------+--+++-"),
    ("games nim", "------+--+++-"),
    ("completions bash", "------+---++-"),
];

#[test]
fn the_table_has_every_command_and_every_common_flag() {
    let root = sprague_cli::command();
    let asked = QUESTIONS.map(|(question, _)| question.split(' ').next().unwrap());
    assert!(root.get_subcommands().map(clap::Command::get_name).eq(asked));
    let tried = format!("{} {LIMITS} {STYLES} --output", FLAGS.join(" "));
    for flag in root.get_arguments().filter_map(clap::Arg::get_long) {
        assert!(tried.split(' ').any(|word| word == format!("--{flag}")), "{flag}");
    }
}

#[test]
fn every_flag_is_honoured_or_refused() {
    let proof = tempfile::NamedTempFile::new().unwrap();
    crate::run::text(&format!("period 0.33 --certificate {:?}", proof.path()));
    for (question, marks) in QUESTIONS {
        for (flag, mark) in itertools::zip_eq(FLAGS, marks.chars()) {
            let folder = tempfile::tempdir().unwrap();
            std::fs::copy(&proof, folder.path().join("given.json")).unwrap();
            let arguments = format!("{question} {flag} {LIMITS}");
            let run = Run::of(command(&arguments).current_dir(&folder), "");
            let (name, value) = flag.split_once(' ').unwrap_or((flag, ""));
            let is_right = match (mark, name) {
                ('-', _) => run.status == 2 && run.stderr.starts_with(&format!("error: {name} ")),
                ('?', _) => run.status == 2,
                _ if run.status != 0 => false,
                (_, "--certificate" | "--checkpoint" | "-o") => folder.path().join(value).exists(),
                (_, "--json") => run.stdout.starts_with('{'),
                _ => true,
            };
            assert!(is_right, "{arguments}: not `{mark}`, but {run:?}");
        }
    }
}

#[test]
fn a_flag_that_the_format_cannot_show_is_refused() {
    refuses("solve nim 3 --remoteness --format csv", 2, "--remoteness");
    refuses("solve nim 3 --value-only --format csv", 2, "--value-only");
    refuses("process matching --n 10 --trials 5 --format csv", 2, "--trials");
}
