//! The vector kernel for finite octal codes and Grundy's game.
