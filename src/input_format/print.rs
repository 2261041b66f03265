//! A format as its text.
