//! Graphs and posets that games are played on.
