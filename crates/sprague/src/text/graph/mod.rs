//! Graphs as people write them.
