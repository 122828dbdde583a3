//! Questions about misère play.
