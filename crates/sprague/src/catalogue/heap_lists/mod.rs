//! What the games on lists of heaps share: their moves, and the solver of a closed form.

pub(crate) mod formulas;
pub(crate) mod moves;
