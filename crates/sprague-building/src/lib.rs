//! Graph-building games: semi-random processes and Waiter–Client.
