//! Reads and validates an input.
