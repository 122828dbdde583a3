//! The sprague command: solve impartial combinatorial games.
