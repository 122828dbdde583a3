//! The options of packed positions, each part as the least of its images.

use std::array::from_fn;
use std::cell::RefCell;

use sprague_core::table::Exit;
use sprague_core::{Convention, Meter};
use sprague_rules::packed::{Images, Regions, Rows};

use super::engine::Setback;
use crate::compiled::Lister;
use crate::search::Grundy;

const FIRST_ROOM: usize = 1 << 10;
const STEPS_PER_IMAGE: usize = 8;

thread_local! {
    /// Where the machine code writes.
    static ROOM: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Lists<const W: usize> {
    pub lister: Lister,
    pub images: Option<Images<W>>,
    pub regions: Option<Regions>,
    /// What is used in place of both, where it can be.
    pub rows: Option<Rows>,
    pub convention: Convention,
}

impl<const W: usize> Lists<W> {
    #[inline]
    pub fn least(&self, position: [u64; W]) -> [u64; W] {
        self.images.as_ref().map_or(position, |images| images.least(position, |image| image))
    }

    #[inline]
    fn each_region(&self, regions: &Regions, board: [u64; W], mut visit: impl FnMut([u64; W])) {
        let joined = |words: [u64; W]| {
            words.iter().take(2).rfold(0, |all, &word| all << 64 | u128::from(word))
        };
        let parted = |all: u128| from_fn(|word| all.unbounded_shr(64 * word as u32) as u64);
        let cornered = |region| parted(regions.cornered(joined(region)));
        regions.split(joined(board), |region| {
            visit(match &self.images {
                Some(images) => images.least(parted(region), cornered),
                None => cornered(parted(region)),
            });
        });
    }

    /// The value of an option that has no parts.
    pub fn nothing(&self) -> Grundy {
        (self.convention == Convention::Misere).into()
    }

    /// Gives `read` the number of options, and the words that the code wrote.
    #[inline]
    fn written<T>(
        &self,
        position: &[u64; W],
        meter: &mut Meter,
        read: impl FnOnce(usize, &[u64]) -> T,
    ) -> Result<T, Setback> {
        ROOM.with_borrow_mut(|room| {
            let listed = loop {
                match self.lister.list(position, room) {
                    Ok(listed) => break listed,
                    Err(Exit::Missing) => {
                        let words = FIRST_ROOM.max(2 * room.len());
                        // The search keeps each part several times over.
                        meter.check_room(64 * words, "the list of options")?;
                        meter.spend(words)?;
                        room.resize(words, 0);
                    }
                    Err(Exit::Poll) => return Err(Setback::TooLong),
                    Err(_) => return Err(Setback::Unfit(position.to_vec())),
                }
            };
            let images = if self.images.is_some() { listed.words } else { 0 };
            meter.spend(listed.steps + STEPS_PER_IMAGE * images)?;
            Ok(read(listed.options, &room[..listed.words]))
        })
    }

    /// Hands over each part with the number of its option, and gives the number of options.
    #[inline]
    pub fn each_part(
        &self,
        position: &[u64; W],
        meter: &mut Meter,
        mut visit: impl FnMut([u64; W], usize),
    ) -> Result<usize, Setback> {
        self.written(position, meter, |options, words| {
            let records = words.chunks_exact(W + 1);
            let parts = records.map(|record| (from_fn(|word| record[word]), record[W] as usize));
            match (&self.rows, &self.regions, &self.images) {
                (Some(rows), ..) if W == 1 => {
                    rows.split(words.as_chunks().0, |region, option| {
                        visit([region; W], option as usize)
                    });
                }
                (_, Some(regions), _) => parts.for_each(|(part, option)| {
                    self.each_region(regions, part, |region| visit(region, option));
                }),
                (.., Some(_)) => parts.for_each(|(part, option)| visit(self.least(part), option)),
                _ => parts.for_each(|(part, option)| visit(part, option)),
            }
            options
        })
    }

    pub fn count(&self, position: &[u64; W], meter: &mut Meter) -> Result<usize, Setback> {
        self.written(position, meter, |options, _| options)
    }
}
