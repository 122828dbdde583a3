//! Refuses a common flag that a command would otherwise ignore.
//!
//! Limits and `--seed` are not refused for being idle: work that stays within a limit, or draws
//! nothing at random, has honoured them. The library refuses what depends on the game.

use sprague::{Error, Result};

use super::Command;
use crate::flags::Flags;
use crate::output::Format;

impl Command {
    pub(super) fn check_flags(&self, flags: &Flags) -> Result<()> {
        use Command::*;
        let plays = !matches!(
            self,
            Process(_) | WaiterClient(_) | Verify(_) | Games(_) | Completions(_) | Serve(_)
        );
        let is_dialogue = matches!(self, Play(_) | Serve(_));
        let about_games =
            "does not apply here; it is for the commands that are given an impartial game";
        let rules = [
            ("--misere", flags.misere, plays, about_games),
            ("--plain", flags.plain, plays, about_games),
            ("--no-shortcuts", flags.no_shortcuts, plays, about_games),
            ("--conjectures", flags.conjectures, plays, about_games),
            (
                "--graph-format",
                flags.graph_format.is_some(),
                matches!(
                    self,
                    Solve(_)
                        | Moves(_)
                        | Play(_)
                        | Genus(_)
                        | Canonical(_)
                        | Quotient(_)
                        | Properties(_)
                ),
                "is for the commands that are given a position",
            ),
            (
                "--max-moves",
                flags.max_moves.is_some(),
                matches!(self, Solve(_) | Moves(_) | Play(_)),
                "is for `solve`, `moves` and `play`",
            ),
            ("--value-only", flags.value_only, matches!(self, Solve(_)), "is for `solve`"),
            (
                "--seed",
                flags.seed.is_some(),
                !matches!(self, Serve(_)),
                "does not apply here; each question of the page has its own",
            ),
            (
                "--certificate",
                flags.certificate.is_some(),
                matches!(self, Solve(_) | Period(_) | Quotient(_)),
                "is for `solve` on boards, `period` and `quotient`",
            ),
            (
                "--checkpoint",
                flags.checkpoint.is_some(),
                matches!(self, Solve(_) | Period(_) | Values(_)),
                "is for `solve` on boards, `period` and `values`; `survey` resumes from -o",
            ),
            (
                "--json",
                flags.json,
                !is_dialogue && !matches!(self, Completions(_)),
                "does not apply; this command has no result in JSON",
            ),
            (
                "--format",
                flags.format.is_some(),
                match self {
                    Completions(_) => flags.format == Some(Format::Text),
                    Survey(_) => flags.format == Some(Format::Json),
                    _ => !is_dialogue,
                },
                "does not apply; this command has no result in that format",
            ),
            (
                "-o",
                flags.output.is_some(),
                !is_dialogue,
                "does not apply; this command has no result",
            ),
        ];
        match rules.into_iter().find(|&(_, is_given, is_taken, _)| is_given && !is_taken) {
            Some((flag, .., why)) => Err(Error::input(format!("{flag} {why}"))),
            None => Ok(()),
        }
    }
}
