//! Search on boards and graphs.
