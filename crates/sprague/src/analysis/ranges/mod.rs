//! Questions about ranges of positions: tables, losing positions and claims.
