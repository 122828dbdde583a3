//! Certificates of nimbers found by search.
