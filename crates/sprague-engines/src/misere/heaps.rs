//! The positions of any number of games, numbered so that options come first.
//!
//! The heaps of a code are listed by size, and their options are made when asked for. Any other
//! part is entered with all its followers, and its options are stored.

use hashbrown::HashMap;
use smallvec::SmallVec;
use sprague_core::code::Code;
use sprague_core::{AnyGame, Error, Game, Meter, MoveKind, Natural, Part, Result, Shape};

use crate::explore::{Number, Numbering, discard};

/// The number of a heap in [`Heaps`], which need not be its size.
pub type Heap = usize;

/// The heaps of one code in [`Heaps`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family(usize);

const WHAT: &str = "the list of positions";
/// Covers an entry here and the few words that each engine keeps for a heap.
const BYTES_PER_HEAP: usize = 256;
/// What it costs to make a move of a part, beside numbering what it leaves.
const STEPS_PER_MOVE: usize = 100;

enum Entry {
    Coded(Family, usize),
    Listed(Vec<SmallVec<[Heap; 2]>>),
}

/// How far a part that is no heap of a code has come.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Status {
    #[default]
    Met,
    /// Play has come through it.
    OnPath,
    Entered(Heap),
}

#[derive(Default)]
pub struct Heaps {
    entries: Vec<Entry>,
    families: Vec<(Code, Vec<Heap>)>,
    parts: Numbering<Part, Status>,
    /// The game through which each family came, which names its heaps.
    games: HashMap<usize, AnyGame>,
}

/// The code that a game of one heap amounts to.
pub fn code_of(game: &AnyGame) -> Option<&Code> {
    game.code().filter(|_| game.shape() == Shape::Heap)
}

impl Heaps {
    #[expect(
        clippy::len_without_is_empty,
        reason = "a count of heaps, which is never tested for none"
    )]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn family(&mut self, code: &Code) -> Family {
        let known = self.families.iter().position(|(other, _)| other == code);
        Family(known.unwrap_or_else(|| {
            self.families.push((code.clone(), Vec::new()));
            self.families.len() - 1
        }))
    }

    pub fn families(&self) -> impl Iterator<Item = Family> {
        (0..self.families.len()).map(Family)
    }

    pub fn family_of(&self, heap: Heap) -> Option<Family> {
        match self.entries[heap] {
            Entry::Coded(family, _) => Some(family),
            Entry::Listed(_) => None,
        }
    }

    pub fn code(&self, family: Family) -> &Code {
        &self.families[family.0].0
    }

    /// The family of every heap, if there is just one.
    pub fn only_family(&self) -> Option<Family> {
        self.families.iter().position(|(_, members)| members.len() == self.len()).map(Family)
    }

    /// The heaps of a family that have been entered, by size.
    pub fn members(&self, family: Family) -> &[Heap] {
        &self.families[family.0].1
    }

    /// The family and the size of a part that is a heap of a code.
    pub fn as_coded(&mut self, part: &Part) -> Option<(Family, Natural)> {
        let code = code_of(part.game())?;
        let family = self.family(code);
        self.games.entry(family.0).or_insert_with(|| part.game().clone());
        Some((family, part.heap()?))
    }

    /// Enters the heaps of a family up to `size`, and gives the last.
    pub fn coded(&mut self, family: Family, size: usize, meter: &mut Meter) -> Result<Heap> {
        let members = &mut self.families[family.0].1;
        let missing = size.saturating_add(1).saturating_sub(members.len());
        meter.hold(missing.saturating_mul(BYTES_PER_HEAP), WHAT)?;
        meter.budget().reserve(members, missing, WHAT)?;
        meter.budget().reserve(&mut self.entries, missing, WHAT)?;
        for size in members.len()..=size {
            members.push(self.entries.len());
            self.entries.push(Entry::Coded(family, size));
        }
        Ok(members[size])
    }

    /// Enters a heap with these options, which are lists of heaps already entered.
    pub fn listed(&mut self, mut options: Vec<SmallVec<[Heap; 2]>>) -> Heap {
        options.iter_mut().for_each(|option| option.sort_unstable());
        options.sort_unstable();
        options.dedup();
        self.entries.push(Entry::Listed(options));
        self.entries.len() - 1
    }

    /// Enters a part after all its followers.
    pub fn insert(&mut self, root: &Part, meter: &mut Meter) -> Result<Heap> {
        if let Some(heap) = self.enter_coded(root, meter)? {
            return Ok(heap);
        }
        let (root, _) = self.parts.enter(root, meter)?;
        let mut path = Vec::new();
        let walked = self.walk(root, &mut path, meter);
        for unfinished in &path {
            self.parts[unfinished.part] = Status::Met;
        }
        discard(path);
        walked
    }

    fn walk(&mut self, root: Number, path: &mut Vec<Visit>, meter: &mut Meter) -> Result<Heap> {
        loop {
            let Some(visit) = path.last_mut() else {
                match self.parts[root] {
                    Status::Entered(heap) => return Ok(heap),
                    _ => self.visit(root, path, meter)?,
                }
                continue;
            };
            let Some(&follower) = visit.followers.get(visit.heaps.len()) else {
                meter.budget().reserve(&mut self.entries, 1, WHAT)?;
                self.parts[visit.part] = Status::Entered(self.listed(visit.options()));
                path.pop();
                continue;
            };
            let heap = match self.parts[follower] {
                Status::Entered(heap) => Some(heap),
                _ => self.enter_coded(&self.parts.position(follower).clone(), meter)?,
            };
            match heap {
                Some(heap) => visit.heaps.push(heap),
                None => self.visit(follower, path, meter)?,
            }
        }
    }

    /// Lists the followers of a part and puts it on the path. Every move is compared with the path
    /// at once, since the walk may never come back from the first.
    fn visit(&mut self, number: Number, path: &mut Vec<Visit>, meter: &mut Meter) -> Result<()> {
        let (part, budget) = (self.parts.position(number).clone(), meter.budget().clone());
        meter.hold(BYTES_PER_HEAP, WHAT)?;
        budget.reserve(path, 1, WHAT)?;
        let mut visit = Visit { part: number, ..Visit::default() };
        part.each_move(&budget, |offered| {
            if offered.kind != MoveKind::Ordinary {
                let message = "misère theory does not cover entailing or carry-on moves";
                return Err(Error::input(format!("{message}, and {part} has one")).into());
            }
            meter.spend(STEPS_PER_MOVE)?;
            meter.hold(
                size_of::<SmallVec<[Heap; 2]>>() + size_of::<Heap>() * offered.to.len(),
                WHAT,
            )?;
            budget.reserve(&mut visit.followers, offered.to.len(), WHAT)?;
            budget.reserve(&mut visit.lengths, 1, WHAT)?;
            for to in offered.to {
                let (follower, _) = self.parts.enter(to, meter)?;
                if follower == number || self.parts[follower] == Status::OnPath {
                    let message = "and misère theory needs games that end";
                    return Err(Error::input(format!("play can return to {to}, {message}")).into());
                }
                visit.followers.push(follower);
            }
            visit.lengths.push(offered.to.len());
            Ok(())
        })?;
        budget.reserve(&mut visit.heaps, visit.followers.len(), WHAT)?;
        self.parts[number] = Status::OnPath;
        path.push(visit);
        Ok(())
    }

    /// The number of a part that has been entered.
    pub fn number(&self, part: &Part) -> Option<Heap> {
        let Some(code) = code_of(part.game()) else {
            let Status::Entered(heap) = self.parts[self.parts.find(part)?] else { return None };
            return Some(heap);
        };
        let (_, members) = self.families.iter().find(|(other, _)| other == code)?;
        members.get(usize::try_from(part.heap()?).ok()?).copied()
    }

    /// Enters a part if it is a heap of a code, which needs no walk through its followers.
    fn enter_coded(&mut self, part: &Part, meter: &mut Meter) -> Result<Option<Heap>> {
        let Some((family, size)) = self.as_coded(part) else { return Ok(None) };
        self.coded(family, usize::try_from(size).unwrap_or(usize::MAX), meter).map(Some)
    }

    /// Every heap as text: the position alone if it belongs to `game`, and with its game otherwise.
    pub fn names(&self, game: Option<&AnyGame>) -> Vec<String> {
        let own = game.and_then(code_of);
        let name = |entry: &Entry| match *entry {
            Entry::Coded(family, size) if own == Some(self.code(family)) => size.to_string(),
            Entry::Coded(family, size) => {
                let part =
                    self.games.get(&family.0).and_then(|game| game.at_numbers(&[size as u64]).ok());
                part.map_or_else(
                    || format!("{}({size})", self.code(family)),
                    |part| part.to_string(),
                )
            }
            Entry::Listed(_) => String::new(),
        };
        let mut names: Vec<String> = self.entries.iter().map(name).collect();
        for (part, status) in self.parts.iter() {
            let Status::Entered(heap) = *status else { continue };
            let own = game.filter(|&game| game == part.game());
            names[heap] = own.map_or_else(|| part.to_string(), |game| game.write(part));
        }
        names
    }

    /// Hands each option of a heap to `visit`.
    pub fn each_option(
        &self,
        heap: Heap,
        meter: &mut Meter,
        mut visit: impl FnMut(&[Heap], &mut Meter) -> Result<()>,
    ) -> Result<()> {
        let mut counted = |option: &[Heap], meter: &mut Meter| {
            meter.spend(4 + 2 * option.len())?;
            visit(option, meter)
        };
        let (family, size) = match &self.entries[heap] {
            Entry::Listed(options) => {
                return options.iter().try_for_each(|option| counted(option, meter));
            }
            &Entry::Coded(family, size) => (family, size),
        };
        let (code, members) = &self.families[family.0];
        let recurring = (code.last_place() + 1..).zip(code.cycle().iter().copied().cycle());
        let mut splitter =
            Splitter { members, gap: usize::from(code.splits_unequally()), parts: SmallVec::new() };
        for (amount, digit) in code.places().chain(recurring) {
            let Some(rest) = size.checked_sub(amount as usize) else { break };
            meter.spend(4)?;
            for count in (0..u8::BITS - digit.0.leading_zeros()).filter(|&n| digit.leaves(n)) {
                let mut visit = |option: &[Heap]| counted(option, meter);
                splitter.split(rest, count as usize, 1, &mut visit)?;
            }
        }
        Ok(())
    }
}

impl Drop for Heaps {
    fn drop(&mut self) {
        discard(std::mem::take(&mut self.entries));
    }
}

/// Lists the ways to share counters among heaps, in ascending order of size.
struct Splitter<'a> {
    members: &'a [Heap],
    /// The least difference between two sizes.
    gap: usize,
    parts: SmallVec<[Heap; 4]>,
}

impl Splitter<'_> {
    fn split(
        &mut self,
        total: usize,
        count: usize,
        least: usize,
        visit: &mut impl FnMut(&[Heap]) -> Result<()>,
    ) -> Result<()> {
        if count == 0 {
            return if total == 0 { visit(&self.parts) } else { Ok(()) };
        }
        let least = if count == 1 { least.max(total) } else { least };
        for size in least..=total / count {
            self.parts.push(self.members[size]);
            self.split(total - size, count - 1, size + self.gap, visit)?;
            self.parts.pop();
        }
        Ok(())
    }
}

/// A part whose followers are being numbered.
#[derive(Default)]
struct Visit {
    part: Number,
    /// The parts of all its options, end to end, and the heaps found for them so far.
    followers: Vec<Number>,
    heaps: Vec<Heap>,
    lengths: Vec<usize>,
}

impl Visit {
    fn options(&self) -> Vec<SmallVec<[Heap; 2]>> {
        let mut heaps = self.heaps.iter().copied();
        self.lengths.iter().map(|&length| heaps.by_ref().take(length).collect()).collect()
    }
}
