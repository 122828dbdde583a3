//! The work on heaps that a checkpoint can save, which is that of the kernel, and the work that none can.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sprague_core::code::Code;
use sprague_core::value::Known;
use sprague_sequence::kernel::Kernel;
use sprague_sequence::{METHOD, checkpoint};

use super::{Planner, keep_limit};
use crate::{AnyGame, Convention, Error, Game, Methods, Natural, Options, Remedy, Result, Setting};

/// Whether any checkpoint is left to the searches of the members of a family.
pub(crate) fn is_saved_by_searches(game: &AnyGame, options: &Options) -> bool {
    game.positions_grow() && options.methods != Methods::Plain
}

/// The code of a game whose work can be saved, or the reason why it cannot.
pub(super) fn saveable<'a>(game: &'a AnyGame, options: &Options) -> Result<&'a Code> {
    let usual = options.convention == Convention::Normal && options.methods != Methods::Plain;
    game.code().filter(|code| usual && Kernel::takes(code)).ok_or_else(|| {
        let covers = " covers Grundy's game and the finite octal codes that split heaps, without ";
        let help = Remedy::from("")
            + Setting::Checkpoint
            + covers
            + Setting::Misere
            + " or "
            + Setting::Plain;
        Error::input(format!("this work on {} cannot be saved in a checkpoint", game.name()))
            .with_help(help)
    })
}

impl Planner {
    /// Retrograde analysis has no result until its graph is whole, and so nothing to save.
    pub(super) fn refuse_to_save_cycles(&self) -> Result<()> {
        if self.options.checkpoint.is_none() {
            return Ok(());
        }
        let message = "play may go on for ever, and such work cannot be saved in a checkpoint";
        Err(Error::input(message).with_help(Remedy::from("leave out ") + Setting::Checkpoint))
    }
}

/// What the values are folded into.
pub(crate) trait Folded: Default + Serialize + DeserializeOwned {
    /// Whether this could be what so many values give.
    fn holds(&self, values: u64) -> bool;
}

impl Folded for Vec<u32> {
    fn holds(&self, values: u64) -> bool {
        self.len() as u64 == values
    }
}

/// Folds the values of `count` heaps into a state that is saved at `path` along with the kernel.
/// `what` names the state. The answer has the limit that cut the work short, if one did.
///
/// A save from a longer run gives a state that covers more heaps than were asked for.
pub(crate) fn fold_values<State: Folded>(
    game: &AnyGame,
    (from, count): (&Natural, u64),
    (path, what): (&Path, &str),
    options: &Options,
    mut fold: impl FnMut(&mut State, &[u32]) -> Result<()>,
) -> Result<(State, Known<Option<Error>>)> {
    let code = saveable(game, options)?;
    let from = u64::try_from(from).ok().filter(|&from| from <= 1 << 48).ok_or_else(|| {
        Error::too_large("a checkpoint computes every heap, and is limited to 2^48 of them")
    })?;
    let (end, task) = (from + count, format!("the {what} of {code} from heap {from}"));
    let mut work = (Kernel::new(code), State::default());
    let mut is_checked = false;
    let done = checkpoint::run(Some(path), &task, &mut work, |(kernel, state)| {
        if !std::mem::replace(&mut is_checked, true)
            && !state.holds(kernel.len().saturating_sub(from))
        {
            let fault = "is damaged: its parts contradict each other";
            return Err(Error::input(format!("the checkpoint {} {fault}", path.display())));
        }
        let mut unwanted = from.saturating_sub(kernel.len());
        kernel.report(&options.budget, Some(end), "");
        kernel.step(end, &options.budget, &mut |run| {
            let skipped = unwanted.min(run.len() as u64);
            unwanted -= skipped;
            fold(state, &run[skipped as usize..])
        })?;
        Ok((kernel.len() >= end).then_some(()))
    });
    match keep_limit(done)? {
        (_, Some(limit)) if work.0.len() <= from => Err(limit),
        (_, stopped) => Ok((work.1, Known::computed(stopped, METHOD))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_whose_values_do_not_match_its_heaps_is_refused() {
        let (folder, game) = (tempfile::tempdir().unwrap(), crate::game("0.77").unwrap());
        let (path, options) = (folder.path().join("saved"), Options::default());
        let forget = |_: &mut Vec<u32>, _: &[u32]| Ok(());
        let run = || fold_values(&game, (&Natural::ZERO, 9), (&path, "values"), &options, forget);
        assert!(run().is_ok());
        assert!(run().is_err_and(|error| error.message().contains("contradict")));
    }
}
