//! Finds the least position that a candidate judges wrongly.
//!
//! A candidate is right exactly when no move joins two positions that it calls P, and every
//! position that it calls N, but the empty one, has a move to one that it calls P. The first is
//! read off heap by heap. For the second, call an element `z` an *unanswered context* of a position
//! X if X + z is called N and no move in X leads to P. X fails if the identity is one.
//!
//! The search builds X from its largest heap down, depth first, so that positions come in order.
//! Once only small heaps remain to be added, only the few contexts that they generate matter, and
//! positions that those contexts cannot tell apart are searched once.

use hashbrown::HashMap;
use sprague_core::{Meter, Result};

use super::contexts::Contexts;
use super::monoid::WHAT;
use super::{Element, Monoid, Word};
use crate::misere::{Heap, Heaps};

/// A heap that a least failure may contain.
struct Suspect {
    heap: Heap,
    unanswered: Contexts,
}

/// What is known of the heaps of one candidate.
#[derive(Default)]
pub(super) struct Verifier {
    losing_contexts: HashMap<Element, Contexts>,
    suspects: Vec<Suspect>,
}

impl Verifier {
    fn bytes(&self, monoid: &Monoid) -> usize {
        let sets = self.losing_contexts.len() + self.suspects.len();
        monoid.working_bytes() + sets * (monoid.order() / 8 + 128)
    }

    /// The elements whose product with `value` is P.
    pub fn losing_contexts(monoid: &Monoid, value: Element, meter: &mut Meter) -> Result<Contexts> {
        meter.spend(2 * monoid.order())?;
        Ok(Contexts::matching(&monoid.row(value, monoid.order()), |sum| monoid.is_losing(sum)))
    }

    /// The contexts in which a move to one of `options` wins.
    pub fn winning_contexts(
        &mut self,
        monoid: &Monoid,
        options: &[Element],
        meter: &mut Meter,
    ) -> Result<Contexts> {
        let mut winning = Contexts::none(monoid.order());
        for &option in options {
            if !self.losing_contexts.contains_key(&option) {
                meter.check_room(self.bytes(monoid), WHAT)?;
                self.losing_contexts.insert(option, Self::losing_contexts(monoid, option, meter)?);
            }
            winning.add_all(&self.losing_contexts[&option]);
            meter.spend(8 + monoid.order() / 128)?;
        }
        Ok(winning)
    }

    /// Checks a whole candidate that is known to be right on the positions before `floor`, which
    /// holds the last heap.
    pub fn check_all(
        monoid: &Monoid,
        heaps: &Heaps,
        floor: &[Heap],
        meter: &mut Meter,
    ) -> Result<Result<Self, Word>> {
        let mut verifier = Self::default();
        let mut least: Option<Word> = None;
        let mut last_is_suspect = false;
        for heap in 0..monoid.heaps() {
            let options = monoid.option_values(heaps, heap, meter)?;
            if options.is_empty() {
                continue;
            }
            let winning = verifier.winning_contexts(monoid, &options, meter)?;
            let losing = verifier.winning_contexts(monoid, &[monoid.value(heap)], meter)?;
            if let Some(context) = winning.first_shared(&losing) {
                let mut failure = monoid.least_position(context);
                failure.insert(failure.partition_point(|&other| other > heap), heap);
                least = least.into_iter().chain([failure]).min();
            }
            last_is_suspect = verifier.suspect(monoid, heap, winning, &losing);
        }
        if last_is_suspect {
            least = verifier.search(monoid, floor, least.as_deref(), meter)?.or(least);
        }
        Ok(least.map_or(Ok(verifier), Err))
    }

    /// Checks the last heap, given that the rest are right and that it has no move from P to P.
    /// The heap is remembered only if nothing fails.
    pub fn check_last(
        &mut self,
        monoid: &Monoid,
        winning: &Contexts,
        losing: &Contexts,
        meter: &mut Meter,
    ) -> Result<Option<Word>> {
        meter.spend(self.suspects.len())?;
        if !self.suspect(monoid, monoid.heaps() - 1, winning.clone(), losing) {
            return Ok(None);
        }
        let failure = self.search(monoid, &[], None, meter);
        if !matches!(failure, Ok(None)) {
            self.suspects.pop();
        }
        failure
    }

    /// Lists a heap as a suspect, unless a smaller one would fail wherever it does.
    fn suspect(
        &mut self,
        monoid: &Monoid,
        heap: Heap,
        mut winning: Contexts,
        losing: &Contexts,
    ) -> bool {
        winning.add_all(losing);
        if monoid.most_weight() > 0 {
            winning.add_all(&Contexts::matching(monoid.image(heap), |sum| !monoid.covers(sum)));
        }
        let unanswered = winning.complement(monoid.order());
        let covers = |other: &Suspect| {
            monoid.value(other.heap) == monoid.value(heap)
                && unanswered.is_within(other.unanswered.words())
        };
        let needed = !unanswered.is_empty() && !self.suspects.iter().any(covers);
        if needed {
            self.suspects.push(Suspect { heap, unanswered });
        }
        needed
    }

    /// The least position from `floor` on and before `ceiling` that holds the last suspect, is
    /// called N and has no move to P.
    fn search(
        &self,
        monoid: &Monoid,
        floor: &[Heap],
        ceiling: Option<&[Heap]>,
        meter: &mut Meter,
    ) -> Result<Option<Word>> {
        let mut levels: Vec<Level> =
            self.suspects.iter().map(|suspect| Level::new(monoid, suspect)).collect();
        let (top, last) = (levels.len() - 1, &self.suspects[levels.len() - 1]);
        let (value, unanswered) = (monoid.value(last.heap), last.unanswered.clone());
        let mut stack = vec![Node { level: top, kept: 0, adds: true, value, unanswered }];
        let (mut position, mut bytes) = (Word::new(), self.bytes(monoid));
        while let Some(node) = stack.pop() {
            let level = &mut levels[node.level];
            let heap = level.suspect.heap;
            position.truncate(node.kept);
            if node.adds {
                position.push(heap);
                if ceiling.is_some_and(|ceiling| position[..] >= *ceiling) {
                    break;
                }
                if node.unanswered.contains(Monoid::IDENTITY) {
                    return Ok(Some(position));
                }
            }
            let Some(class) = level.enter(monoid, &node, &mut bytes, meter)? else { continue };
            if stays_before(&position, heap, floor) {
                continue;
            }
            let (image, kept) = (monoid.image(heap), position.len());
            let value = class.value;
            let unanswered = class.unanswered_by_heap.sent_into(image, &node.unanswered);
            meter.spend(level.size / 2)?;
            if !unanswered.is_empty() {
                let value = image[value as usize];
                stack.push(Node { level: node.level, kept, adds: true, value, unanswered });
            }
            if let Some(level) = node.level.checked_sub(1) {
                let unanswered = node.unanswered.below(levels[level].size);
                if !unanswered.is_empty() {
                    stack.push(Node { level, kept, adds: false, value, unanswered });
                }
            }
        }
        Ok(None)
    }
}

/// Whether `position` precedes `floor` however many heaps up to `heap` are added to it.
fn stays_before(position: &[Heap], heap: Heap, floor: &[Heap]) -> bool {
    match floor.strip_prefix(position) {
        Some(rest) => rest.iter().find(|&&next| next != heap).is_some_and(|&next| next > heap),
        None => position < floor,
    }
}

/// A position to which only the suspects up to `level` may still be added. It is the first `kept`
/// heaps of the position before it, and that level's heap if it `adds` one.
struct Node {
    level: usize,
    kept: usize,
    adds: bool,
    value: Element,
    unanswered: Contexts,
}

/// Elements that the contexts of a level cannot tell apart.
struct Class {
    value: Element,
    /// The contexts in which, beside this class, the level's heap has no answer.
    unanswered_by_heap: Contexts,
    /// The unanswered contexts of the nodes already met, end to end.
    met: Vec<u64>,
}

struct Level<'a> {
    suspect: &'a Suspect,
    /// How many contexts the heaps up to the suspect generate.
    size: usize,
    classes: Vec<Class>,
    class_of_value: HashMap<Element, usize>,
    class_of_outcomes: HashMap<(Contexts, u32), usize>,
}

impl<'a> Level<'a> {
    fn new(monoid: &Monoid, suspect: &'a Suspect) -> Self {
        Self {
            suspect,
            size: monoid.generated_by(suspect.heap),
            classes: Vec::new(),
            class_of_value: HashMap::new(),
            class_of_outcomes: HashMap::new(),
        }
    }

    fn classify(&mut self, monoid: &Monoid, value: Element) -> usize {
        let row = monoid.row(value, self.size);
        let outcomes = Contexts::matching(&row, |sum| monoid.is_losing(sum));
        let class =
            *self.class_of_outcomes.entry((outcomes, monoid.weight(value))).or_insert_with(|| {
                let unanswered_by_heap =
                    Contexts::matching(&row, |sum| self.suspect.unanswered.contains(sum));
                self.classes.push(Class { value, unanswered_by_heap, met: Vec::new() });
                self.classes.len() - 1
            });
        self.class_of_value.insert(value, class);
        class
    }

    /// Records a node and gives its class, unless an earlier node fails wherever this one does.
    fn enter(
        &mut self,
        monoid: &Monoid,
        node: &Node,
        bytes: &mut usize,
        meter: &mut Meter,
    ) -> Result<Option<&Class>> {
        let words = node.unanswered.words();
        let class = match self.class_of_value.get(&node.value) {
            Some(&class) => class,
            None => {
                *bytes += 2 * size_of_val(words) + 384;
                meter.spend(3 * self.size + 100)?;
                self.classify(monoid, node.value)
            }
        };
        let class = &mut self.classes[class];
        meter.spend(40 + 2 * class.met.len() / words.len())?;
        if class.met.rchunks_exact(words.len()).any(|met| node.unanswered.is_within(met)) {
            return Ok(None);
        }
        *bytes += 2 * size_of_val(words);
        meter.check_room(*bytes, WHAT)?;
        class.met.extend_from_slice(words);
        Ok(Some(class))
    }
}
