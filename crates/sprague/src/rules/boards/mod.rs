//! The rules of games on boards, graphs and posets.

mod chomp;
mod cram;
mod family;
mod graph_games;
mod locality;
mod picture;
mod remainder;
mod ruled;
mod strand;

pub(crate) use chomp::Chomp;
pub(crate) use cram::{Cells, Cram};
pub(crate) use family::{FamilyGame, Member};
pub(crate) use graph_games::{ArcKayles, KaylesPosition, NodeKayles, Poset};
pub(crate) use remainder::{MOST_VERTICES, Remainder};
pub(crate) use ruled::{RuledGraph, Subgraph};
pub(crate) use strand::{LongGraph, Strand};
