//! A family of boards or graphs with one free size, seen as a game on one heap of that size.

use sprague_core::game::{Move, visit_moves};
use sprague_core::text::shorten;
use sprague_core::{
    AnyGame, Error, Flow, Game, Moves, Natural, Part, Remedy, Result, Setting, Shape, Stop,
};

/// The sizes that are tried, to tell a mistyped family from one that starts late.
const TRIAL_SIZES: [u64; 5] = [1, 2, 3, 9, 99];

pub struct FamilyGame {
    pub base: AnyGame,
    /// The text of a member, cut at each place where the size goes.
    pub pieces: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Member {
    /// The size, until a move has been made.
    size: Option<Natural>,
    pub part: Part,
}

impl FamilyGame {
    /// Reads a family such as `spider:1,2,n` or `3xn`, in which `n` is the free size.
    pub fn new(base: &AnyGame, text: &str) -> Result<Self> {
        let text = text.trim();
        if base.shape() == Shape::Heap {
            let message =
                format!("{} is played on heaps, so it takes no `{}`", base.name(), shorten(text));
            return Err(Error::input(message)
                .with_help(Remedy::from("give the last heap with ") + Setting::To + " N"));
        }
        let (name, sizes) = text.split_at(text.find(':').map_or(0, |colon| colon + 1));
        let mut pieces: Vec<String> = sizes.split(['n', 'N']).map(str::to_owned).collect();
        let is_apart = |c: Option<char>| c.is_none_or(|c| " ,xX×".contains(c));
        let stands_alone = |pair: &[String]| {
            is_apart(pair[0].chars().next_back()) && is_apart(pair[1].chars().next())
        };
        if pieces.len() < 2 || !pieces.windows(2).all(stands_alone) {
            return Err(Error::input(format!("`{}` has no free size", shorten(text)))
                .with_help("write n for it, as in spider:1,2,n or 3xn"));
        }
        pieces[0].insert_str(0, name);
        let family = Self { base: base.clone(), pieces };
        let mut trials = TRIAL_SIZES.iter().map(|&size| family.member(&size.into()));
        if !trials.any(|member| member.is_ok()) {
            family.member(&3u8.into())?;
        }
        Ok(family)
    }

    pub fn member(&self, size: &Natural) -> Result<Part> {
        let text = self.pieces.join(&size.to_string());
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
            let member = |part: &Part| Member { size: None, part: part.clone() };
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
        format!("{} {}", self.base.name(), self.pieces.join("n"))
    }

    fn describe(&self) -> String {
        format!("{}\nheap n stands for {}", self.base.describe(), self.pieces.join("n"))
    }

    fn shape(&self) -> Shape {
        Shape::Heap
    }

    fn position(&self, numbers: &[Natural]) -> Result<Member> {
        Ok(Member { size: Some(numbers[0].clone()), part: self.member(&numbers[0])? })
    }

    fn numbers(&self, member: &Member) -> Option<Vec<Natural>> {
        member.size.clone().map(|size| vec![size])
    }

    fn foreign(&self, member: &Member) -> Option<Part> {
        member.size.is_none().then(|| member.part.clone())
    }
}
