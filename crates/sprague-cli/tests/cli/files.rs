//! No command loses what a file held, or leaves a file short without saying so.

use std::fs;
use std::path::PathBuf;

use crate::run::{Run, command, refuses, text};

/// A folder to run commands in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Insists on the status, and gives standard error.
    fn run(&self, arguments: &str, status: i32) -> String {
        let run = Run::of(command(arguments).current_dir(&self.0), "");
        assert_eq!(run.status, status, "{arguments}: {run:?}");
        run.stderr
    }

    /// Insists that the command is refused for `cause`, and leaves the file `kept` as it was.
    fn refuses(&self, arguments: &str, cause: &str, kept: &str) {
        let before = self.read(kept);
        let message = self.run(arguments, 2);
        assert!(message.contains(cause), "{arguments}: {message}");
        assert_eq!(self.read(kept), before, "{arguments}");
    }
}

#[test]
fn a_partial_result_goes_beside_the_file_that_it_would_replace() {
    for (question, extension) in [
        ("values 0.007 --to 1e9 --summary --timeout 0.3", "csv"),
        ("period 0.007 --timeout 0.1", "json"),
        ("quotient 0.77 --max-steps 1e4", "txt"),
        ("quotient 0.77 --max-steps 1e4", "dot"),
        ("quotient 0.77 --max-steps 1e4", "g"),
    ] {
        let folder = Folder::new();
        let [whole, part] = ["v", "v.partial"].map(|stem| format!("{stem}.{extension}"));
        folder.write(&whole, "a week of work");
        let message = folder.run(&format!("{question} -o {whole}"), 3);
        assert!(message.contains(&part) && !folder.read(&part).is_empty(), "{message}");
        assert_eq!(folder.read(&whole), b"a week of work");
    }
}

#[test]
fn a_partial_certificate_goes_beside_the_whole_one() {
    let folder = Folder::new();
    folder.run("quotient 0.77 --certificate q.json", 0);
    let whole = folder.read("q.json");
    let message = folder.run("quotient 0.77 --certificate q.json --max-steps 1e4", 3);
    assert!(message.contains("q.partial.json") && folder.read("q.json") == whole, "{message}");
    folder.run("verify q.partial.json", 0);
}

#[test]
fn a_whole_certificate_replaces_any_other() {
    let folder = Folder::new();
    for question in ["period 0.77", "solve cram 3x4", "quotient 0.75", "period 0.77"] {
        let before = fs::read(folder.path("p")).unwrap_or_default();
        folder.run(&format!("{question} --certificate p"), 0);
        assert_ne!(folder.read("p"), before);
    }
}

#[cfg(unix)]
#[test]
fn no_output_replaces_an_input_under_any_name() {
    let folder = Folder::new();
    folder.write("rows.txt", "3 5 7");
    folder.write("rules.txt", "game g(n): move n - 1");
    folder.write("graph.txt", "0 1\n1 2\n");
    folder.run("period 0.77 --certificate proof.txt", 0);
    for (input, question) in [
        ("rows.txt", "solve nim rows.txt -o"),
        ("rows.txt", "moves nim rows.txt -o"),
        ("rules.txt", "values rules.txt --to 5 -o"),
        ("rules.txt", "quotient rules.txt --to 3 --certificate"),
        ("rules.txt", "genus rules.txt 3 -o"),
        ("rules.txt", "properties rules.txt -o"),
        ("rules.txt", "solve 'rules.txt(3) + *1' -o"),
        ("rules.txt", "survey rules.txt --to 9 -o"),
        ("graph.txt", "solve node-kayles graph.txt --checkpoint"),
        ("graph.txt", "waiter-client graph.txt --n 5 --b 2 --edges"),
        ("graph.txt", "process subgraph:H=graph.txt --n 50 --edges"),
        ("proof.txt", "verify proof.txt -o"),
    ] {
        std::os::unix::fs::symlink(input, folder.path("soft")).unwrap();
        fs::hard_link(folder.path(input), folder.path("hard")).unwrap();
        for output in [input, "soft", "hard"] {
            folder.refuses(&format!("{question} ./{output}"), "is an input", input);
        }
        ["soft", "hard"].iter().for_each(|link| fs::remove_file(folder.path(link)).unwrap());
    }
    let mut redirected = command("solve nim - -o rows.txt");
    redirected.current_dir(&folder.0).stdin(fs::File::open(folder.path("rows.txt")).unwrap());
    assert_eq!(Run::from(redirected.output().unwrap()).status, 2);
    assert_eq!(folder.read("rows.txt"), b"3 5 7");
}

#[cfg(unix)]
#[test]
fn no_output_replaces_another() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("a", folder.path("link")).unwrap();
    std::os::unix::fs::symlink(".", folder.path("here")).unwrap();
    for question in [
        "period 0.77 --certificate a -o link",
        "period 0.77 --checkpoint a --certificate here/a",
        "period 0.77 --checkpoint link --certificate a.previous",
        "process hamilton --n 9 --edges link -o a",
    ] {
        assert!(folder.run(question, 2).contains("would both write"), "{question}");
    }
    assert!(!folder.path("a").exists());
}

#[test]
fn saved_work_is_replaced_by_nothing_of_another_kind() {
    let writers = [
        ("period 0.77 --checkpoint", "work on heaps"),
        ("solve cram 3x4 --checkpoint", "the search of a board"),
        ("survey 0.77 -o", "the file of a survey"),
    ];
    for (first, held) in writers {
        let folder = Folder::new();
        folder.run(&format!("{first} saved"), 0);
        let others = writers.iter().map(|writer| writer.0).filter(|&other| other != first);
        for second in others.chain(["period 0.77 -o", "period 0.77 --certificate", "verify"]) {
            folder.refuses(&format!("{second} saved"), held, "saved");
        }
    }
}

#[test]
fn a_file_holds_every_move_or_the_command_says_that_it_does_not() {
    let folder = Folder::new();
    let rows = || folder.read("w.csv").iter().filter(|&&byte| byte == b'\n').count() - 1;
    assert_eq!((folder.run("moves nim 500 -o w.csv", 0), rows()), (String::new(), 500));
    for (question, listed) in [
        ("moves nim 500 --max-moves 7", 7),
        ("moves nim 10^18", 10_000),
        ("solve nim 3 5 7 --max-moves 2", 2),
    ] {
        let message = folder.run(&format!("{question} -o w.csv"), 0);
        assert!(message.contains("--max-moves") && rows() == listed, "{question}: {message}");
    }
}

#[test]
fn a_b_file_holds_only_what_the_oeis_accepts() {
    let from_two = "'game g(n): move n - 1; forbid n < 2'";
    assert_eq!(text(&format!("values {from_two} --to 4 --format bfile")), "2 0\n3 1\n4 0\n");
    for (question, cause) in [
        ("values 'game g(n): move n - 1; win if n == 2' --to 4", "heap 2 has the value loony"),
        ("values 'game g(n): move n - 1; move n if n == 1' --to 4", "heap 1 has the value inf"),
        ("values 'game g(n): move n - 1; forbid n == 2' --to 4", "heap 2 is forbidden"),
        ("values nim --from 10^1000 --to 10^1000", "over 1000 digits"),
        ("losing nim --heaps 1 --from 1 --to 5", "no term"),
    ] {
        refuses(&format!("{question} --format bfile"), 2, cause);
    }
}

#[test]
fn a_checkpoint_is_written_or_refused() {
    let folder = Folder::new();
    for question in ["kayles 5", "cram 3x4 --plain", "'cram(2x3) + cram(3x3)' --misere"] {
        assert!(folder.run(&format!("solve {question} --checkpoint k"), 2).contains("be saved"));
        assert!(!folder.path("k").exists());
    }
    assert!(
        folder
            .run("solve node-kayles path:10^9 --value-only --checkpoint k", 0)
            .contains("no work")
    );
    assert_eq!(folder.run("solve cram 4x5 --checkpoint k", 0), "");
}

#[test]
fn text_that_is_not_utf8_is_refused_with_its_place() {
    let folder = Folder::new();
    folder.write("bad", b"{\n# mis\xe8re\n");
    for question in ["solve nim bad", "period bad", "solve node-kayles bad", "verify bad"] {
        let message = folder.run(question, 2);
        assert!(message.contains("line 2, column 6") && message.contains("as UTF-8"), "{message}");
    }
}
