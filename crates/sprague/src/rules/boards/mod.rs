//! Games on boards and graphs.
