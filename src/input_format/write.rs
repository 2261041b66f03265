//! A record as an input.
