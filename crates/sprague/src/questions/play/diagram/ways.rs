//! The spots of a diagram that a move touches.

use itertools::Itertools;
use sprague_core::game::{Choice, Sketch};

use super::{Diagram, Form, Source, links, point, point_name, token_names};
use crate::Part;
use crate::questions::drawing::marks;
use crate::questions::play::presses::{Pressable, Way};
use crate::questions::play::typed::small_sizes;

impl Pressable for Diagram {
    fn ways(&self, to: &[Part], label: &dyn Fn() -> String) -> Vec<Way> {
        let Source { sketch, is_ahead, spots, .. } = &self.source;
        let named = |name: String| self.spots.iter().position(|spot| spot.name == name);
        let mut ways = match to {
            _ if self.form == Form::Row => strokes(sketch.elements.len(), to),
            [after] if *is_ahead => {
                let tokens = after.sketch(None).map(|after| token_names(&after));
                vec![tokens.into_iter().flatten().filter_map(named).collect()]
            }
            [after] if self.form == Form::Plane => {
                vec![Vec::from_iter(point(after).map(point_name).and_then(named))]
            }
            _ if *is_ahead || self.form == Form::Plane => Vec::new(),
            [] => vec![spots.values().copied().sorted().collect()],
            _ => {
                if let Some(way) = self.entered(to) {
                    return vec![way];
                }
                let placed = |way: Way| {
                    way.iter().filter_map(|element| spots.get(element).copied()).unique().collect()
                };
                self.elements(to, label).into_iter().map(placed).collect()
            }
        };
        ways.retain(|way| !way.is_empty());
        ways
    }

    fn cuts(&self, to: &[Part], way: &[usize]) -> Vec<[usize; 2]> {
        let after = match to {
            [after] if self.form == Form::Graph => after.sketch(self.source.sketch.columns),
            _ => None,
        };
        let Some(after) = after else { return Vec::new() };
        let name = |element: usize| {
            let place = after.elements.binary_search(&element).ok()?;
            Some(&after.vertices.as_ref()?.names[place])
        };
        let mut left = links(&after).iter().map(|&(from, to)| (name(from), name(to))).counts();
        let among = self.links.iter().filter(|link| !link.gone).map(|link| [link.from, link.to]);
        let is_cut = |ends: &[usize; 2]| {
            let count = left.get_mut(&ends.map(|end| Some(&self.spots[end].name)).into());
            count.filter(|count| **count > 0).map(|count| *count -= 1).is_none()
        };
        among.filter(|ends| ends.iter().all(|end| way.contains(end))).filter(is_cut).collect()
    }

    fn left(&self) -> usize {
        self.source.spots.len()
    }

    fn open(&mut self, is_open: &dyn Fn(usize) -> bool) {
        self.spots.iter_mut().enumerate().for_each(|(at, it)| it.open = !it.gone && is_open(at));
    }
}

impl Diagram {
    /// The ways, as elements of the sketch.
    fn elements(&self, to: &[Part], label: &dyn Fn() -> String) -> Vec<Way> {
        let Source { part, sketch, spots, .. } = &self.source;
        let ways = marks(part, sketch, to);
        if sketch.choice == Choice::Removed {
            let after = to.iter().exactly_one().ok().filter(|_| is_word(sketch));
            let after = after.and_then(|after| after.sketch(None)).filter(is_word);
            let shifted = after.map(|after| splices(&sketch.labels, &after.labels));
            return [ways.concat()].into_iter().chain(shifted.into_iter().flatten()).collect();
        } else if ways.len() < 2 {
            return ways;
        }
        // Twins leave the same position, so only the words tell them apart.
        let label = label();
        let name = label.split_once(' ').map_or("", |(_, name)| name);
        let named = ways.iter().position(|way| self.spots[spots[&way[0]]].name == name);
        named.map(|at| vec![ways[at].clone()]).unwrap_or(ways)
    }
}

/// Whether the sketch is one whole row of cells.
fn is_word(sketch: &Sketch) -> bool {
    let Sketch { elements, columns, vertices, .. } = sketch;
    vertices.is_none()
        && *columns == Some(elements.len())
        && elements.is_sorted_by(|a, b| a + 1 == *b)
}

/// Each run of letters whose removal turns one word into the other, or the letter at each place
/// where an insertion does. In a word that repeats itself there are several.
fn splices(before: &[String], after: &[String]) -> Vec<Way> {
    let same_start = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let same_end = before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| a == b).count();
    let (length, kept) = (before.len(), before.len().min(after.len()));
    let starts = (kept - same_end..=same_start).filter(|_| length != after.len());
    let run = |start: usize| match length - kept {
        0 => vec![start.min(length - 1)],
        taken => (start..start + taken).collect(),
    };
    starts.map(run).collect()
}

/// The sticks of a row whose removal leaves these heaps, in either order.
fn strokes(size: usize, to: &[Part]) -> Vec<Way> {
    let (first, last) = match small_sizes(to).as_deref() {
        Some([]) => (0, 0),
        Some(&[first]) => (first, 0),
        Some(&[first, last]) => (first, last),
        _ => return Vec::new(),
    };
    let taken = size.saturating_sub(first + last);
    [first, last].into_iter().dedup().map(|start| (start..start + taken).collect()).collect()
}
