//! A family of boards, graphs or words with free sizes, seen as a game on those sizes.

use itertools::Itertools;
use sprague_core::game::{Move, visit_moves};
use sprague_core::text::shorten;
use sprague_core::{
    AnyGame, Budget, Error, Flow, Game, Moves, Natural, Part, Remedy, Result, Setting, Shape, Stop,
};

/// The sizes that are tried, to tell a mistyped family from one that starts late.
const TRIAL_SIZES: [u64; 5] = [1, 2, 3, 9, 99];
/// What reading a member may take for each byte of its text.
const BYTES_PER_BYTE: u128 = 64;

/// Reads a position of a compound, whose components name games that this crate does not know.
pub type ReadCompound = fn(&AnyGame, &str) -> Result<Part>;

pub struct FamilyGame {
    base: AnyGame,
    read_compound: ReadCompound,
    text: String,
    pieces: Vec<Piece>,
    /// The letters of the free sizes, ascending.
    sizes: Vec<char>,
}

/// A piece of the text of a member.
enum Piece {
    Fixed(String),
    Size(char),
    Repeated(String, char),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Member {
    /// The sizes, until a move has been made.
    sizes: Option<Vec<Natural>>,
    pub part: Part,
}

/// The pieces of `spider:1,2,n`, `mxn` or `nim(n)`. A size stands alone, and before any `at` or
/// `without`. After `with` it is the number on a vertex.
fn with_sizes(text: &str) -> Vec<Piece> {
    let start = text.find([':', '(']).map_or(0, |name_end| name_end + 1);
    let end = [" at ", " with"].iter().filter_map(|word| text.find(word)).min();
    let labels = text.find(" with ").map_or(0..0, |at| at..text.find(" at ").unwrap_or(text.len()));
    let is_apart = |c: Option<char>| c.is_none_or(|c| " ,xX×:.()".contains(c));
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (at, letter) in text.char_indices().filter(|(_, c)| "mnMN".contains(*c)) {
        let (before, after) = (text[..at].chars().next_back(), text[at + 1..].chars().next());
        let is_label = labels.contains(&at)
            && letter.is_lowercase()
            && matches!((before, after), (Some(' ' | ',' | '='), None | Some(' ' | ',')));
        let is_inside = (start..end.unwrap_or(text.len())).contains(&at);
        if is_label || is_inside && is_apart(before) && is_apart(after) {
            pieces.push(Piece::Fixed(text[done..at].to_owned()));
            pieces.push(Piece::Size(letter.to_ascii_lowercase()));
            done = at + 1;
        }
    }
    pieces.push(Piece::Fixed(text[done..].to_owned()));
    pieces
}

/// The pieces of `a^n` or `X(OX)^mO^n`, if every power in the text is free. A word with signs, as in
/// `+^n` or `"+-"^n`, is put in quotes.
fn with_repeats(whole: &str) -> Option<Vec<Piece>> {
    let (mut text, mut pieces) = (whole, Vec::new());
    while let Some((before, after)) = text.split_once('^') {
        let size = after.chars().next().filter(|size| "mn".contains(*size))?;
        let (fixed, repeated) = match before.strip_suffix(')') {
            Some(inside) => inside.rsplit_once('(')?,
            None if let Some(inside) = before.strip_suffix('"') => inside.rsplit_once('"')?,
            None => before.split_at(before.char_indices().next_back()?.0),
        };
        pieces.extend([Piece::Fixed(fixed.to_owned()), Piece::Repeated(repeated.to_owned(), size)]);
        text = &after[1..];
    }
    let is_sign = |c: char| !c.is_alphanumeric() && !".#_-/|".contains(c);
    let has_signs =
        pieces.iter().any(|it| matches!(it, Piece::Repeated(run, _) if run.contains(is_sign)));
    if whole.contains("\"^") || has_signs && !whole.contains('"') {
        let (last, others) = text.split_at(text.find(' ').unwrap_or(text.len()));
        pieces.insert(0, Piece::Fixed("\"".to_owned()));
        pieces.push(Piece::Fixed(format!("{last}\"{others}")));
    } else {
        pieces.push(Piece::Fixed(text.to_owned()));
    }
    (pieces.len() > 1).then_some(pieces)
}

impl FamilyGame {
    /// Reads a family such as `spider:1,2,n`, `mxn` or `(ab)^n`, whose free sizes are `m` and `n`.
    pub fn new(base: &AnyGame, text: &str, read_compound: ReadCompound) -> Result<Self> {
        let text = text.trim();
        if base.shape() == Shape::Heap {
            let message =
                format!("{} is played on heaps, so it takes no `{}`", base.name(), shorten(text));
            return Err(Error::input(message)
                .with_help(Remedy::from("give the last heap with ") + Setting::To + " N"));
        }
        // In `path:2^n` and `3x2^n` a power of a number is meant, which is no word.
        let is_board = text.split_once('x').is_some_and(|(rows, _)| rows.parse::<u64>().is_ok());
        let is_word = base.shape() == Shape::Other && !text.contains(':') && !is_board;
        let pieces = with_repeats(text).filter(|_| is_word).unwrap_or_else(|| with_sizes(text));
        let sizes = pieces.iter().filter_map(|piece| match piece {
            Piece::Fixed(_) => None,
            Piece::Size(size) | Piece::Repeated(_, size) => Some(*size),
        });
        let sizes = sizes.sorted().dedup().collect_vec();
        if sizes.is_empty() || !is_word && text.contains("^n") {
            return Err(Error::input(format!("`{}` has no free size", shorten(text))).with_help(
                "write n for it, with no arithmetic, as in spider:1,2,n, 3xn or (ab)^n",
            ));
        }
        let family =
            Self { base: base.clone(), read_compound, text: text.to_owned(), pieces, sizes };
        let trials = family.sizes.iter().map(|_| TRIAL_SIZES.map(Natural::from));
        if !trials.multi_cartesian_product().any(|sizes| family.member(&sizes).is_ok()) {
            family.member(&vec![3u8.into(); family.sizes.len()])?;
        }
        Ok(family)
    }

    /// The game that the members are positions of.
    pub fn base(&self) -> &AnyGame {
        &self.base
    }

    /// The family as it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The member with these sizes, in the order of their letters.
    pub fn member(&self, sizes: &[Natural]) -> Result<Part> {
        let size = |letter| &sizes[self.sizes.partition_point(|other| other < letter)];
        let mut text = String::new();
        for piece in &self.pieces {
            match piece {
                Piece::Fixed(fixed) => text += fixed,
                Piece::Size(letter) => text += &size(letter).to_string(),
                Piece::Repeated(word, letter) => {
                    let times = usize::try_from(size(letter)).unwrap_or(usize::MAX);
                    let bytes = (times as u128).saturating_mul(BYTES_PER_BYTE * word.len() as u128);
                    Budget::current().check_room(bytes, "the word")?;
                    text += &word.repeat(times);
                }
            }
        }
        if self.base.is_compound() {
            return (self.read_compound)(&self.base, &text);
        }
        if text.is_empty() || text.starts_with(' ') {
            text.insert_str(0, "\"\"");
        }
        match self.base.read(&text)? {
            Some(part) => Ok(part),
            None => self.base.position(&sprague_core::text::read_list("the family", &text)?),
        }
    }
}

impl Game for FamilyGame {
    type Position = Member;

    fn moves(&self, from: &Member, moves: &mut Moves<'_, Member>) -> Flow {
        let budget = moves.budget();
        let pass_on = |option: Move<'_, Part>| {
            let member = |part: &Part| Member { sizes: None, part: part.clone() };
            moves.offer(
                option.kind,
                &option.to.iter().map(member).collect::<Vec<_>>(),
                option.label,
            )
        };
        let finished = visit_moves(budget, |inner| from.part.moves(inner), pass_on)?;
        if finished { Ok(()) } else { Err(Stop::Enough) }
    }

    fn name(&self) -> String {
        format!("{} {}", self.base.name(), self.text)
    }

    fn describe(&self) -> String {
        let sizes = match self.sizes[..] {
            [size] => format!("heap {size}"),
            _ => format!("({})", self.sizes.iter().format(", ")),
        };
        format!("{}\n{sizes} stands for {}", self.base.describe(), self.text)
    }

    fn shape(&self) -> Shape {
        match self.sizes.len() {
            1 => Shape::Heap,
            count => Shape::Coordinates(count),
        }
    }

    fn coordinate_names(&self) -> Option<Vec<String>> {
        Some(self.sizes.iter().map(char::to_string).collect())
    }

    fn position(&self, numbers: &[Natural]) -> Result<Member> {
        Ok(Member { sizes: Some(numbers.to_vec()), part: self.member(numbers)? })
    }

    fn numbers(&self, member: &Member) -> Option<Vec<Natural>> {
        member.sizes.clone()
    }

    fn foreign(&self, member: &Member) -> Option<Part> {
        member.sizes.is_none().then(|| member.part.clone())
    }
}
