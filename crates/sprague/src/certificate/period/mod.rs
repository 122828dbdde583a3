//! Certificates of periods.
