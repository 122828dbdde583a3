//! Tables of games with several coordinates.
