//! The games inside a compound, each on a board of its own. Their spots are numbered right through.

use itertools::Itertools;
use serde::Serialize;

use super::GameName;
use super::diagram::Diagram;
use super::presses::{Pressable, Way};
use crate::compounds::changes::{Change, changes, components_of};
use crate::{Options, Part, Result};

const MAX_MEMBERS: usize = 32;
/// A move in many components has a way for each choice of theirs, of which so many are offered.
const MAX_WAYS: usize = 64;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Members {
    members: Vec<Member>,
    #[serde(skip)]
    whole: Part,
}

/// One part of a component.
#[derive(Clone, Debug, Serialize)]
struct Member {
    /// Counted from 0, as a compound's parameter counts them.
    component: usize,
    #[serde(flatten)]
    game: GameName,
    text: String,
    diagram: Option<Diagram>,
    #[serde(skip)]
    part: Part,
}

impl Member {
    fn new(component: usize, part: &Part, options: &Options) -> Result<Self> {
        let diagram = Diagram::of(part, options)?.or_else(|| Diagram::row(part));
        let (game, text) = (GameName::of(part), part.to_string());
        Ok(Self { component, game, text, diagram, part: part.clone() })
    }
}

impl Members {
    /// `None` unless the part is a compound with something to draw, and not too much.
    pub fn of(whole: &Part, options: &Options) -> Result<Option<Self>> {
        let components = components_of(whole).unwrap_or_default();
        if components.iter().map(Vec::len).sum::<usize>() > MAX_MEMBERS {
            return Ok(None);
        }
        let mut members = Vec::new();
        for (place, parts) in components.iter().enumerate() {
            for part in parts {
                members.push(Member::new(place, part, options)?);
            }
        }
        let is_drawn = members.iter().any(|member| member.diagram.is_some());
        Ok(is_drawn.then(|| Self { members, whole: whole.clone() }))
    }

    /// Shows the move with the number `turn`, unless it leaves the compound.
    pub fn follow(&mut self, to: &[Part], turn: usize, options: &Options) -> Result<bool> {
        let Some(changes) = changes(&self.whole, to) else { return Ok(false) };
        for Change { place, gone, new, .. } in changes {
            let (mut at, mut last) =
                (self.members.partition_point(|it| it.component <= place), None);
            for part in &gone {
                let is_it = |member: &Member| member.component == place && member.part == *part;
                at = self.members.iter().position(is_it).expect("a part of the compound");
                last = self.members.remove(at).diagram;
            }
            let mut pieces = Vec::new();
            for part in &new {
                pieces.push(Member::new(place, part, options)?);
            }
            if let Some(mut diagram) = last
                && diagram.follow(&new, &String::new, turn, options)?
            {
                pieces[0].diagram = Some(diagram);
            }
            self.members.splice(at..at, pieces);
        }
        self.whole = to[0].clone();
        Ok(self.members.len() <= MAX_MEMBERS)
    }

    /// The members that are drawn, each with the number of its first spot.
    fn drawn(&self) -> impl Iterator<Item = (usize, &Member, &Diagram)> {
        let drawn = self.members.iter().filter_map(|it| Some((it, it.diagram.as_ref()?)));
        drawn.scan(0, |next, (member, diagram)| {
            *next += diagram.size();
            Some((*next - diagram.size(), member, diagram))
        })
    }

    /// The diagrams on which a change can be made, of which equal parts give several.
    fn changed<'a>(&'a self, change: &'a Change) -> impl Iterator<Item = (usize, &'a Diagram)> {
        let is_it = |it: &Member| {
            it.component == change.place && change.gone == std::slice::from_ref(&it.part)
        };
        self.drawn().filter(move |(_, member, _)| is_it(member)).map(|(first, _, it)| (first, it))
    }

    fn played(&self, to: &[Part]) -> Vec<Change> {
        changes(&self.whole, to).into_iter().flatten().filter(|change| change.is_played).collect()
    }
}

impl Pressable for Members {
    fn ways(&self, to: &[Part], _: &dyn Fn() -> String) -> Vec<Way> {
        let ways_of = |change: &Change| {
            let ways = self.changed(change).flat_map(|(first, diagram)| {
                let ways = diagram.ways(&change.new, &String::new).into_iter();
                ways.map(move |way| way.iter().map(|spot| first + spot).collect_vec())
            });
            ways.collect_vec()
        };
        let played = self.played(to);
        let joined = played.iter().map(ways_of).multi_cartesian_product().map(|ways| ways.concat());
        joined.filter(|way| !way.is_empty()).take(MAX_WAYS).collect()
    }

    fn cuts(&self, to: &[Part], way: &[usize]) -> Vec<[usize; 2]> {
        let mut cuts = Vec::new();
        for change in &self.played(to) {
            for (first, diagram) in self.changed(change) {
                let own = way.iter().filter_map(|spot| spot.checked_sub(first)).collect_vec();
                let found = diagram.cuts(&change.new, &own);
                cuts.extend(found.into_iter().map(|ends| ends.map(|end| first + end)));
            }
        }
        cuts
    }

    fn left(&self) -> usize {
        self.drawn().map(|(.., diagram)| diagram.left()).sum()
    }

    fn open(&mut self, is_open: &dyn Fn(usize) -> bool) {
        let mut first = 0;
        for diagram in self.members.iter_mut().filter_map(|member| member.diagram.as_mut()) {
            diagram.open(&|spot| is_open(first + spot));
            first += diagram.size();
        }
    }
}
