//! Certificates of misère quotients.
