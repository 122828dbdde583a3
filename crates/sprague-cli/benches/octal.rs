//! The kernel beside ogsolve 0.0.7, the fastest public solver for octal games.
//!
//! `cargo bench --bench octal` takes about two minutes. `-- long` takes about ten, and runs the
//! parts `sparse`, `dense`, `threads` and `random`, which can also be asked for one by one.
//! `-- open` takes every open game of the table in `SPRAGUE_DATA`, and over an hour; `-- sample`
//! takes twelve of them.
//!
//! Times are the processor seconds of whole processes, and wall seconds where threads are compared.
//! In the timed runs both programs compute every value and print only a summary. A second run of
//! each then lists the values, which must all agree. Where ogsolve is too slow to run twice, its
//! checksum of all values stands in for its list.

mod support;

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;

use support::{Measured, asked_for, geometric_mean, measure, peer, sprague, sprague_with_avx2};

/// Each game with the method of ogsolve that is fastest for it.
const SPARSE: [(&str, &str); 9] = [
    ("0.6", "rc"),
    ("0.16", "rc"),
    ("0.56", "rc"),
    ("0.127", "rc2"),
    ("0.376", "rc"),
    ("0.354", "rc"),
    ("0.106", "rc2"),
    ("0.014", "rc"),
    ("0.161", "rc"),
];
const DENSE: [(&str, &str); 3] = [("0.007", "rc"), ("0.06", "rc"), ("0.64", "rc")];
const SLOW: [&str; 3] = ["0.064", "0.146", "0.344"];
/// The last heap of the slow games.
const FAR: u64 = 2_000_000;
const METHODS: [&str; 5] = ["rc", "rc2", "rcs", "rc2s", "naive"];
const COLUMNS: &str = "  game      heaps  method  ogsolve s  sprague s   ratio  with AVX2  peak MB";
/// The trials of the methods: the fraction of the heaps, and how many times as long as the best a
/// method may take and still go on. One that is behind may yet win, since its cost grows more slowly.
const TRIALS: [(u64, f64); 2] = [(16, 2.0), (4, 1.3)];
/// The longest run of ogsolve that is repeated for its list of values.
const LONGEST_REPEATED: f64 = 3.0;

fn main() {
    let ogsolve = Ogsolve(peer("ogsolve", "0.0.7"));
    let wanted = |part| asked_for("long") || asked_for(part);
    if !["sparse", "dense", "threads", "random"].into_iter().any(wanted)
        && !asked_for("open")
        && !asked_for("sample")
    {
        ogsolve.table("Sparse games", SPARSE.map(|(game, method)| (game, method, 1_000_000)));
        ogsolve.table("A dense game", [("0.007", "rc", 100_000)]);
        let runs = (0..20).map(|_| sprague("solve sticks 3 5 7").wall_seconds);
        println!("solve sticks 3 5 7: {:.1} ms", 1000.0 * median(runs.collect()));
    }
    if wanted("sparse") {
        let to = |game| if game == "0.376" { 1_000_000 } else { 10_000_000 };
        ogsolve.table("Sparse games", SPARSE.map(|(game, method)| (game, method, to(game))));
    }
    if wanted("dense") {
        ogsolve.table("Dense games", DENSE.map(|(game, method)| (game, method, 300_000)));
    }
    if wanted("threads") {
        compare_threads();
    }
    if wanted("random") {
        ogsolve.random_codes();
    }
    if asked_for("open") {
        ogsolve.best_methods("Open games", &open_games(), 400_000, 0.0);
        ogsolve.best_methods("Slow open games", &SLOW.map(String::from), FAR, 0.0);
    }
    if asked_for("sample") {
        let mut games = open_games();
        fastrand::Rng::with_seed(12).shuffle(&mut games);
        ogsolve.best_methods("A sample of the open games", &games[..12], 400_000, 0.0);
    }
}

/// The published list, less Grundy's game, which ogsolve does not take.
fn open_games() -> Vec<String> {
    let data = std::env::var_os("SPRAGUE_DATA").expect("SPRAGUE_DATA names the published tables");
    let table = PathBuf::from(data).join("published/octal-open.tsv");
    let table = std::fs::read_to_string(table).expect("the table is there");
    let codes = table.lines().filter_map(|row| row.split('\t').next());
    codes.filter(|code| code.contains('.')).map(String::from).collect()
}

fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

fn summary(game: &str, to: u64, threads: usize) -> String {
    format!("values {game} --to {to} --no-shortcuts --threads {threads} --summary")
}

/// Every value, read as it is needed: a child's peak memory would include any that is held here.
fn values(game: &str, to: u64) -> impl Iterator<Item = u64> + use<> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join("values.npy");
    sprague(&format!("values {game} --to {to} --no-shortcuts -o '{}'", path.display()));
    let mut array = BufReader::new(File::open(path).expect("the array was written"));
    array.seek(SeekFrom::End(-8 * (to as i64 + 1))).expect("the array is whole");
    (0..=to).map(move |_| {
        let mut bytes = [0; 8];
        array.read_exact(&mut bytes).expect("the array is whole");
        u64::from_le_bytes(bytes)
    })
}

/// The checksum that ogsolve prints: Fletcher's, modulo 2^16.
fn checksum(values: impl Iterator<Item = u64>) -> u64 {
    let add = |(low, high), value| ((low + value) % 65536, (high + low + value) % 65536);
    let (low, high) = values.fold((0, 0), add);
    high << 16 | low
}

/// The words after `label` on its line of a program's output.
fn after<'a>(run: &'a Measured, label: &str) -> impl Iterator<Item = &'a str> {
    let output = str::from_utf8(&run.stdout).expect("the output is text");
    let rest = output.split_once(label).expect("the label is there").1;
    rest.lines().next().unwrap_or("").split_whitespace()
}

struct Race {
    ogsolve_seconds: f64,
    /// With the processor's best instructions, and with AVX2.
    ratios: [f64; 2],
}

struct Ogsolve(PathBuf);

impl Ogsolve {
    fn run(&self, game: &str, method: &str, to: u64, flags: &str) -> Measured {
        measure(&self.0, &format!("{game} -n {to} -m {method} {flags}"))
    }

    /// Times the fastest of these methods and ours, checks that they agree, and prints a row.
    fn race(&self, game: &str, methods: &[&str], to: u64) -> Race {
        let runs = methods.iter().map(|method| (self.run(game, method, to, ""), method));
        let fastest = runs.min_by(|a, b| a.0.cpu_seconds.total_cmp(&b.0.cpu_seconds));
        let ((theirs, method), command) = (fastest.expect("one is best"), summary(game, to, 1));
        let (ours, with_avx2) = (sprague(&command), sprague_with_avx2(&command));
        assert!(ours.stdout == with_avx2.stdout, "AVX2 changes the values of {game}");
        let printed = after(&theirs, "checksum:").next().map(|hex| u64::from_str_radix(hex, 16));
        assert_eq!(printed, Some(Ok(checksum(values(game, to)))), "the values of {game} differ");
        if theirs.cpu_seconds < LONGEST_REPEATED {
            let listing = self.run(game, method, to, "-p");
            let listed = after(&listing, " nimbers:").map(|word| word.parse().ok());
            assert!(listed.eq(values(game, to).map(Some)), "the values of {game} differ");
        }
        let (slow, fast, peak) = (theirs.cpu_seconds, ours.cpu_seconds, ours.peak_megabytes);
        let ratios @ [ratio, avx2] = [slow / fast, slow / with_avx2.cpu_seconds];
        print!("{game:>6} {to:>10} {method:>7} {slow:>10.3} {fast:>10.3}");
        println!(" {ratio:>7.1} {avx2:>10.1} {peak:>8.0}");
        Race { ogsolve_seconds: slow, ratios }
    }

    fn table<const GAMES: usize>(&self, title: &str, games: [(&str, &str, u64); GAMES]) {
        println!("\n{title}\n{COLUMNS}");
        print_ratios(&games.map(|(game, method, to)| self.race(game, &[method], to)));
    }

    fn random_codes(&self) {
        let mut codes: Vec<String> = (1..512).map(|digits| format!("0.{digits:03o}")).collect();
        fastrand::Rng::with_seed(60).shuffle(&mut codes);
        self.best_methods("Random codes", &codes[..60], 100_000, 0.1);
    }

    /// The methods that may be the fastest to this heap.
    fn finalists(&self, game: &str, to: u64) -> Vec<&'static str> {
        TRIALS.into_iter().fold(METHODS.to_vec(), |methods, (share, close)| {
            let time = |method| (self.run(game, method, to / share, "").cpu_seconds, method);
            let times: Vec<_> = methods.into_iter().map(time).collect();
            let best = times.iter().map(|trial| trial.0).fold(f64::INFINITY, f64::min);
            times.into_iter().filter(|trial| trial.0 <= close * best).map(|trial| trial.1).collect()
        })
    }

    /// Races each game. The mean is of the games that take ogsolve more than `least` seconds.
    fn best_methods(&self, title: &str, games: &[String], to: u64, least: f64) {
        println!("\n{title}\n{COLUMNS}");
        let races = games.iter().map(|game| self.race(game, &self.finalists(game, to), to));
        let races: Vec<_> = races.filter(|race| race.ogsolve_seconds > least).collect();
        println!("Of the {} that take ogsolve over {least} s:", races.len());
        print_ratios(&races);
    }
}

fn print_ratios(races: &[Race]) {
    for (column, name) in ["all values agree;", "with AVX2,"].into_iter().enumerate() {
        let ratios: Vec<_> = races.iter().map(|race| race.ratios[column]).collect();
        let least = ratios.iter().copied().fold(f64::INFINITY, f64::min);
        println!("{name} geometric mean {:.1}, least {least:.1}", geometric_mean(&ratios));
    }
}

fn compare_threads() {
    println!("\nThreads, the median of three runs\n  game      heaps  one, s  two, s   ratio");
    let others = [("0.6", 10_000_000), ("0.014", 10_000_000), ("0.136", 400_000)];
    let games = others.into_iter().chain(SLOW.map(|game| (game, FAR)));
    let ratios = games.map(|(game, to)| {
        let pair = |_| {
            let [one, two] = [1, 2].map(|threads| sprague(&summary(game, to, threads)));
            assert!(one.stdout == two.stdout, "threads change the values of {game}");
            (one.wall_seconds, two.wall_seconds)
        };
        let (ones, twos) = (0..3).map(pair).unzip();
        let (one, two) = (median(ones), median(twos));
        println!("{game:>6} {to:>10} {one:>7.3} {two:>7.3} {:>7.2}", one / two);
        one / two
    });
    println!("geometric mean {:.2}", geometric_mean(&ratios.collect::<Vec<_>>()));
}
