//! Every command with every kind of game: each either works, or says why not.

use crate::run::{Run, command};

/// `G` stands for the game and `P` for its position.
const COMMANDS: [&str; 16] = [
    "solve G P",
    "solve G P --misere",
    "moves G P",
    "play G P",
    "values G --to 5",
    "values G --to 5 --misere",
    "period G --to 5",
    "table G --to 3",
    "losing G --to 3",
    "check G --to 3 --claim 'P or N or D'",
    "guess G --to 6",
    "properties G --to 3",
    "genus G P",
    "genus G --to 3",
    "canonical G P",
    "quotient G --to 2",
];

/// What each letter of [`GAMES`] must say. `+` works.
const CAUSES: [(char, &str); 11] = [
    ('h', "is not a single heap"),
    ('k', "has any number of heaps"),
    ('n', "are not lists of numbers"),
    ('b', "has no box of positions"),
    ('s', "have no order by size"),
    ('e', "entailing or carry-on moves"),
    ('l', "has the value loony"),
    ('c', "misère theory needs games that end"),
    ('d', "can be drawn"),
    ('p', "position"),
    // A sample that `guess` can use would make this test slow; its own tests go further.
    ('g', "too few positions"),
];

/// A game, a position, and a letter for each command.
const GAMES: [(&str, &str, &str); 22] = [
    ("0.77", "5 7", "++++++++++g+++++"),
    ("0.3F", "6", "++++++++++g+++++"),
    ("0.[7]", "5", "++++++++++g+++++"),
    ("'S(1,3,4)'", "9", "++++++++++g+++++"),
    ("grundy", "9", "++++++++++g+++++"),
    ("imark:S=1:D=2,3", "12", "++++++++++g+++++"),
    ("wythoff", "3 4", "++++hhh+++g+++++"),
    ("fibonacci-nim", "9 3", "++++hhh+++g+++++"),
    ("slow-nim:k=2", "1 2 3", "++++hhhkkkk++s+s"),
    ("top-entails", "4", "+++++e++++gleeee"),
    ("nimstring", "1x2", "++++hhhnnnnbeses"),
    ("examples/halves.game", "6", "++++++++++g+++++"),
    ("examples/yama.game", "3 5", "++++hhh+++g+++++"),
    ("examples/turtles.game", "HTTH", "++++++++++g+++++"),
    ("examples/add-or-divide.game", "12", "+++++d++++g+cccc"),
    ("cram", "3x3", "++++hhhnnnnb+s+s"),
    ("chomp", "3x3", "++++hhhkkkk++s+s"),
    ("poset", "0-1,0-2", "++++hhhnnnnb+s+s"),
    ("hackenbush", "0-1,1-2", "++++hhhnnnnb+s+s"),
    ("examples/boards/vertex-or-edge.game", "cycle:4", "++++hhhnnnnb+s+s"),
    ("'pass(nim(3) + nim(5))'", "", "++++pppppppp+p+p"),
    ("'kayles(4) + wythoff(1,2)'", "", "++++pppppppp+p+p"),
];

fn fault(arguments: &str, letter: char) -> Option<String> {
    let run = Run::of(&mut command(arguments), "hint\nquit\n");
    let is_right = match CAUSES.iter().find(|(known, _)| *known == letter) {
        Some((_, cause)) => run.status == 2 && run.stderr.contains(cause),
        None => run.status == 0 && !run.stdout.is_empty(),
    };
    (!is_right).then(|| format!("{arguments}: not `{letter}`, but {}: {}", run.status, run.stderr))
}

#[test]
fn every_command_takes_every_kind_of_game_or_says_why_not() {
    let cells = GAMES.iter().flat_map(|(game, position, letters)| {
        assert_eq!(letters.len(), COMMANDS.len());
        let fill = move |line: &str| line.replacen(" G P", &format!(" G {position}"), 1);
        let name = move |line: String| line.replacen(" G", &format!(" {game}"), 1);
        COMMANDS.into_iter().map(fill).map(name).zip(letters.chars())
    });
    let faults: Vec<_> = cells.filter_map(|(line, letter)| fault(&line, letter)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_command_with_a_range_takes_a_family() {
    let lines =
        COMMANDS.iter().filter(|line| line.contains("--to") && !line.contains("properties"));
    for (line, family) in itertools::iproduct!(lines, ["node-kayles path:n", "cram 2xn"]) {
        let letter = if line.starts_with("guess") { 'g' } else { '+' };
        assert_eq!(fault(&line.replacen('G', family, 1), letter), None);
    }
}
