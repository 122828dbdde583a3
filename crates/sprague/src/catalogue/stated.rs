//! The moves of games that are written in Rust, as text in the rule language for the prover.

use std::fmt::Display;

use itertools::Itertools;
use sprague_core::code::{Code, Digit};

/// Longer rules are beyond the prover.
const MAX_LINES: usize = 200;

/// A game on a fixed number of heaps, stated line by line.
pub(crate) struct Stated {
    /// The names of the heaps.
    pub heaps: Vec<String>,
    lines: Vec<String>,
}

impl Stated {
    pub fn on(count: usize) -> Self {
        let heaps = match count {
            1 => vec!["n".to_owned()],
            2 | 3 => ["x", "y", "z"][..count].iter().map(|&name| name.to_owned()).collect(),
            _ => (0..count).map(|place| format!("h{place}")).collect(),
        };
        Self { heaps, lines: Vec::new() }
    }

    /// Adds a statement, unless there are too many.
    pub fn line(&mut self, line: impl Into<String>) -> Option<()> {
        self.lines.push(line.into());
        (self.lines.len() <= MAX_LINES).then_some(())
    }

    /// Adds a move that gives new sizes to the heaps at some places.
    pub fn change(
        &mut self,
        sizes: impl IntoIterator<Item = (usize, String)>,
        clauses: impl Display,
    ) -> Option<()> {
        let mut to = self.heaps.clone();
        sizes.into_iter().for_each(|(place, size)| to[place] = size);
        self.line(format!("move ({}) {clauses}", to.join(", ")))
    }

    /// Adds the moves that take at least `least` from each heap at `places`, and something in all.
    pub fn lower(&mut self, places: &[usize], least: u8) -> Option<()> {
        let loops =
            places.iter().map(|&at| format!("for t{at} in 0..{} - {least}", self.heaps[at]));
        let mut clauses = loops.format(" ").to_string();
        if least == 0 {
            let lowered = places.iter().map(|&at| format!("t{at} < {}", self.heaps[at]));
            clauses += &format!(" if {}", lowered.format(" or "));
        }
        self.change(places.iter().map(|&at| (at, format!("t{at}"))), clauses)
    }

    pub fn text(mut self) -> Option<String> {
        if self.lines.iter().all(|line| !line.starts_with("move")) {
            self.change([], "if false")?;
        }
        Some(format!("game g({}):\n    {}", self.heaps.join(", "), self.lines.join("\n    ")))
    }
}

/// The moves of a take-and-break code in one heap.
pub(crate) fn code_text(code: &Code) -> Option<String> {
    let mut rules = Stated::on(1);
    for (amount, digit) in code.places() {
        take(&mut rules, code, digit, &amount.to_string(), "")?;
    }
    let (first, length) = (code.last_place() + 1, code.cycle().len());
    for (offset, &digit) in code.cycle().iter().enumerate() {
        let amounts = match length {
            1 => format!("for k in {first}..n"),
            _ => format!("for k in {first}..n if (k - {first}) % {length} == {offset}"),
        };
        take(&mut rules, code, digit, "k", &amounts)?;
    }
    rules.text().filter(|_| code.most_heaps() <= 3)
}

fn take(rules: &mut Stated, code: &Code, digit: Digit, k: &str, amounts: &str) -> Option<()> {
    match (digit.leaves(0), digit.leaves(1)) {
        (true, true) => rules.line(format!("move n - {k} {amounts}"))?,
        (true, false) => rules.line(format!("move 0 {amounts} if n == {k}"))?,
        (false, true) => rules.line(format!("move n - {k} {amounts} if n > {k}"))?,
        (false, false) => {}
    }
    if digit.leaves(2) {
        let most = format!("(n - {k} - {}) // 2", u8::from(code.splits_unequally()));
        rules.line(format!("move g(a) + g(n - {k} - a) {amounts} for a in 1..{most}"))?;
    }
    if digit.leaves(3) {
        let sizes = format!("for a in 1..n for b in a..(n - {k} - a) // 2");
        rules.line(format!("move g(a) + g(b) + g(n - {k} - a - b) {amounts} {sizes}"))?;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use sprague_core::table::Region;

    use super::*;
    use crate::planner::tables::{naturals, parts_at};
    use crate::{AnyGame, Budget, Game, Natural, Shape};

    /// `None` for a position that the rules forbid. Empty heaps are left out of sums.
    fn options(game: &AnyGame, at: &[u64]) -> Option<BTreeSet<Vec<Vec<Natural>>>> {
        let (part, mut found) =
            (parts_at(game, &naturals(at)).unwrap()?.remove(0), BTreeSet::new());
        let listed = part.each_move(&Budget::default(), |option| {
            let parts = option.to.iter().map(|part| part.numbers().unwrap());
            found.insert(parts.filter(|numbers| *numbers != [Natural::ZERO]).sorted().collect());
            Ok(())
        });
        listed.unwrap().then_some(found)
    }

    #[test]
    fn stated_rules_have_the_moves_of_the_games() {
        let codes = ["0.137", "4.[3]", "0.3[12]", "0.0F", "0.[7]", "grundy", "S(2,5)"];
        let listed = crate::registry::entries().flat_map(|entry| entry.examples);
        let examples = listed.map(|text| crate::expression(text).unwrap());
        let examples = examples.filter_map(|sum| {
            let part = sum.parts().first()?;
            Some((part.game().clone(), part.numbers()?.len()))
        });
        let mut stated = BTreeSet::new();
        for (game, count) in
            codes.map(|code| (crate::game(code).unwrap(), 1)).into_iter().chain(examples)
        {
            let text = game.code().map_or_else(|| game.rule_text(count), code_text);
            let Some(text) = text.filter(|_| count <= 6) else { continue };
            let written = crate::game(&text).unwrap();
            assert_eq!(written.shape() == Shape::Heap, count == 1);
            let side = [30, 8, 4, 3, 2, 1][count - 1];
            let compared = Region::up_to(&vec![side; count]).each(|at| {
                let same = options(&game, at) == options(&written, at);
                if same { Ok(()) } else { Err(format!("{game:?} at {at:?}:\n{text}")) }
            });
            compared.unwrap();
            stated.extend(game.name().split(':').next().map(str::to_owned));
        }
        let wanted = "nim kayles lasker moore-nim slow-nim circular-nim yama triangular welter \
                      digraph-yama fibonacci-nim imark misere-nim serial-nim staircase-nim \
                      cyclic-nimhoff generalised-nimhoff maximum-nim minimum-nim";
        assert!(wanted.split(' ').all(|name| stated.contains(name)), "{stated:?}");
    }
}
