//! The positions of any number of games, numbered so that options come first.
//!
//! The heaps of a code are listed by size, and their options are made when asked for. Any other
//! part is entered with all its followers, and its options are stored.

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;
use sprague_core::{AnyGame, Error, Game, MoveKind, Natural, Part, Result, Shape};
use sprague_rules::code::Code;

use sprague_core::Meter;

/// The number of a heap in [`Heaps`], which need not be its size.
pub type Heap = usize;

/// The heaps of one code in [`Heaps`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family(usize);

const WHAT: &str = "the list of positions";
/// Covers an entry here and the few words that each engine keeps for a heap.
const BYTES_PER_HEAP: usize = 256;
const BYTES_PER_PART: usize = 192;
const BYTES_PER_OPTION: usize = 32;

enum Entry {
    Coded(Family, usize),
    Listed(Vec<SmallVec<[Heap; 2]>>),
}

#[derive(Default)]
pub struct Heaps {
    entries: Vec<Entry>,
    families: Vec<(Code, Vec<Heap>)>,
    numbers: HashMap<Part, Heap>,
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
        if let Some(heap) = self.find(root, meter)? {
            return Ok(heap);
        }
        let mut open = HashSet::new();
        let mut path = vec![Visit::new(root.clone(), &mut open, meter)?];
        while let Some(visit) = path.last_mut() {
            let Some(part) = visit.followers.get(visit.numbers.len()) else {
                let done = path.pop().expect("the path is not empty");
                open.remove(&done.part);
                meter.release(done.followers.len() * (BYTES_PER_PART - BYTES_PER_OPTION));
                let heap = self.listed(done.options());
                self.numbers.insert(done.part, heap);
                continue;
            };
            match self.find(part, meter)? {
                Some(heap) => visit.numbers.push(heap),
                None => {
                    let next = Visit::new(part.clone(), &mut open, meter)?;
                    path.push(next);
                }
            }
        }
        Ok(self.entries.len() - 1)
    }

    /// The number of a part that has been entered.
    pub fn number(&self, part: &Part) -> Option<Heap> {
        let Some(code) = code_of(part.game()) else { return self.numbers.get(part).copied() };
        let (_, members) = self.families.iter().find(|(other, _)| other == code)?;
        members.get(usize::try_from(part.heap()?).ok()?).copied()
    }

    /// The number of a part that needs no walk through its followers.
    fn find(&mut self, part: &Part, meter: &mut Meter) -> Result<Option<Heap>> {
        let Some((family, size)) = self.as_coded(part) else {
            return Ok(self.numbers.get(part).copied());
        };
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
        for (part, &heap) in &self.numbers {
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
struct Visit {
    part: Part,
    /// The parts of all its options, end to end, and the numbers found for them so far.
    followers: Vec<Part>,
    numbers: Vec<Heap>,
    lengths: Vec<usize>,
}

impl Visit {
    /// `open` holds the parts that play has come through. Every move is compared with them at once,
    /// since the walk may never come back from the first.
    fn new(part: Part, open: &mut HashSet<Part>, meter: &mut Meter) -> Result<Self> {
        open.insert(part.clone());
        let (mut followers, mut lengths) = (Vec::new(), Vec::new());
        meter.hold(BYTES_PER_HEAP + 2 * BYTES_PER_PART, WHAT)?;
        part.each_move(&meter.budget().clone(), |offered| {
            if offered.kind != MoveKind::Ordinary {
                let message = "misère theory does not cover entailing or carry-on moves";
                return Err(Error::input(format!("{message}, and {part} has one")).into());
            }
            if let Some(again) = offered.to.iter().find(|&to| open.contains(to)) {
                let message = "and misère theory needs games that end";
                return Err(Error::input(format!("play can return to {again}, {message}")).into());
            }
            meter.spend(200)?;
            meter.hold(BYTES_PER_PART * offered.to.len().max(1), WHAT)?;
            followers.extend_from_slice(offered.to);
            lengths.push(offered.to.len());
            Ok(())
        })?;
        Ok(Self { part, followers, numbers: Vec::new(), lengths })
    }

    fn options(&self) -> Vec<SmallVec<[Heap; 2]>> {
        let mut numbers = self.numbers.iter().copied();
        self.lengths.iter().map(|&length| numbers.by_ref().take(length).collect()).collect()
    }
}
