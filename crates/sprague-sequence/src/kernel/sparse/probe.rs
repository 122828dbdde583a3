//! Finds, for each heap of a group, the least holes that no split into known heaps has.
//!
//! Only the taps of rare heaps can fill a hole of the common class. The probe passes over them,
//! round and round, with one heap to a lane, watching each heap's least such holes. One that is
//! found gives its place to the next, and one that lasts a whole round is lacking. The holes of the
//! rare class below it are then searched for one by one.

use std::hint::black_box;
use std::ops::Range;

use smallvec::SmallVec;

use crate::kernel::amounts::Amounts;
use crate::kernel::classes::Classes;
use crate::kernel::history::History;
use crate::kernel::lanes::Lanes;
use crate::kernel::marks::{Behind, GROUP, Lesson, Partners, Rows, Tap};
use crate::kernel::search::{held_split, next_hole};

/// The holes of a heap that are watched at once.
const PLACES: usize = 2;

/// The taps that are tested between two looks at the result.
const STRETCH: usize = 128;

/// Roughly the cycles that a hole costs when it is found, and those of a stretch for the group.
const FIND_CYCLES: u64 = 200;
const STRETCH_CYCLES: u64 = 350;

pub(super) struct Probe<'a> {
    pub history: &'a History,
    pub amounts: &'a Amounts,
    pub classes: Classes,
    pub partners: &'a Partners,
    /// Those of every rare heap in the history.
    pub taps: &'a [Tap],
    /// At most a group.
    pub heaps: Range<u64>,
}

#[derive(Default)]
pub(super) struct Findings {
    /// For each heap, values that no split into heaps of the history has.
    pub lacking: [SmallVec<[usize; PLACES + 1]>; GROUP],
    /// For each heap, the least value that is not marked in its row.
    pub first_holes: [usize; GROUP],
    pub lesson: Lesson,
    /// The holes that the taps filled: the lane, the value and the stretch.
    filled: Vec<(usize, u16, usize)>,
}

/// The holes that are being watched.
struct Watch {
    /// The bound of the values stands where a heap has no more holes.
    holes: [[u16; GROUP]; PLACES],
    /// When each will have been compared with every tap, counted in stretches.
    deadlines: [[usize; GROUP]; PLACES],
    /// Every common hole below this value is watched, or is filled.
    next: [usize; GROUP],
}

impl Probe<'_> {
    /// Marks the holes that are found in `rows`.
    #[inline(always)]
    pub fn run<L: Lanes>(&self, rows: &mut Rows, findings: &mut Findings) {
        self.watch_common_holes::<L>(rows, findings);
        let bound = self.history.bound() as usize;
        let values = &mut findings.first_holes;
        for (lane, heap) in self.heaps.clone().enumerate() {
            let least = findings.lacking[lane].iter().copied().min().unwrap_or(bound);
            let row = &mut rows.row_mut(lane)[..least];
            values[lane] = self.search_rare_holes::<L>(heap, row, &mut findings.lesson);
            if values[lane] < least && self.history.is_whole() {
                findings.lacking[lane].push(values[lane]);
            }
        }
        let behind = self.partners.behind(self.heaps.start);
        for &(lane, value, stretch) in &findings.filled {
            if usize::from(value) < values[lane] {
                let mut taps = self.taps[stretch * STRETCH..].iter();
                let witness = taps.find(|&&tap| behind.option(tap, lane) == value);
                findings.lesson.witnesses.extend(witness.map(|tap| tap.undelayed()));
                findings.lesson.cycles += FIND_CYCLES;
            }
        }
    }

    #[inline(always)]
    fn watch_common_holes<L: Lanes>(&self, rows: &mut Rows, findings: &mut Findings) {
        let (bound, behind) = (self.history.bound() as u16, self.partners.behind(self.heaps.start));
        let (round, lanes) = (self.taps.len().div_ceil(STRETCH), self.heaps.clone().count());
        let mut watch = Watch {
            holes: [[bound; GROUP]; PLACES],
            deadlines: [[round; GROUP]; PLACES],
            next: [0; GROUP],
        };
        for lane in 0..lanes {
            for place in 0..PLACES {
                self.refill::<L>(&mut watch, (place, lane), rows.row(lane));
            }
        }
        findings.filled.clear();
        // Each group begins elsewhere, so that the witnesses which are learnt come from all over.
        let mut stretch = (self.heaps.start.wrapping_mul(0x9e37_79b9) >> 8) as usize % round.max(1);
        let (mut time, mut end) = (0, round);
        while time < end {
            let taps = &self.taps[stretch * STRETCH..];
            let hits = hits(behind, &taps[..taps.len().min(STRETCH)], &watch.holes);
            time += 1;
            if hits.as_flattened().iter().fold(0, |any, hit| any | hit) != 0 {
                for (place, hits) in hits.iter().enumerate() {
                    for lane in (0..lanes).filter(|&lane| hits[lane] != 0) {
                        let value = watch.holes[place][lane];
                        if value < bound {
                            rows.row_mut(lane)[usize::from(value)] = true;
                            findings.filled.push((lane, value, stretch));
                            self.refill::<L>(&mut watch, (place, lane), rows.row(lane));
                            watch.deadlines[place][lane] = time + round;
                        }
                    }
                }
                // Holes get their places in order, so the least has the earliest deadline.
                let earliest = |lane: usize| watch.deadlines.iter().map(|all| all[lane]).min();
                end = (0..lanes).filter_map(earliest).max().unwrap_or(0);
            }
            stretch = if stretch + 1 == round { 0 } else { stretch + 1 };
        }
        findings.lesson.cycles += (time - round) as u64 * STRETCH_CYCLES;
        for (lane, lacking) in findings.lacking.iter_mut().enumerate() {
            let lasted = (0..PLACES).filter(|&place| watch.deadlines[place][lane] <= time);
            *lacking = lasted.map(|place| watch.holes[place][lane].into()).collect();
        }
    }

    /// Gives a place to a heap's next hole of the common class.
    #[inline(always)]
    fn refill<L: Lanes>(&self, watch: &mut Watch, (place, lane): (usize, usize), row: &[bool]) {
        let (row, heap) = (&row[..self.history.bound() as usize], self.heaps.start + lane as u64);
        let mut hole = next_hole::<L>(row, watch.next[lane]);
        while hole < row.len() && !self.needs_rare_heap(heap, hole) {
            hole = next_hole::<L>(row, hole + 1);
        }
        watch.holes[place][lane] = hole as u16;
        watch.next[lane] = row.len().min(hole + 1);
    }

    #[inline(always)]
    fn needs_rare_heap(&self, heap: u64, value: usize) -> bool {
        self.classes.is_common(heap, value as u32) && !self.amounts.has_forbidden_split(value)
    }

    /// The first hole of `row` that no split in memory has, or else the end of the row.
    #[inline(always)]
    fn search_rare_holes<L: Lanes>(
        &self,
        heap: u64,
        row: &mut [bool],
        lesson: &mut Lesson,
    ) -> usize {
        let mut hole = next_hole::<L>(row, 0);
        while hole < row.len() {
            let Some(split) = held_split::<L>(self.history, self.amounts, heap, hole as u32) else {
                break;
            };
            row[hole] = true;
            lesson.witnesses.extend(self.partners.tap_of(heap, split));
            lesson.cycles += FIND_CYCLES + split.parts[0] * self.amounts.splitting.len() as u64 / 8;
            hole = next_hole::<L>(row, hole + 1);
        }
        hole
    }
}

/// For each of `holes`, how many options through `taps` fill it.
#[inline(always)]
fn hits(behind: Behind, taps: &[Tap], holes: &[[u16; GROUP]; PLACES]) -> [[u16; GROUP]; PLACES] {
    // Unless both arrays pass through memory whole, the compiler shuffles their lanes at every tap.
    let (holes, mut hits) = (*black_box(holes), [[0u16; GROUP]; PLACES]);
    for &tap in taps {
        let mut options = *behind.partners(tap);
        options.iter_mut().for_each(|option| *option ^= tap.value);
        for place in 0..PLACES {
            for lane in 0..GROUP {
                hits[place][lane] += u16::from(options[lane] == holes[place][lane]);
            }
        }
    }
    black_box(hits)
}
