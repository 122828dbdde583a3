//! Misère theory: genus, canonical forms and quotients.
