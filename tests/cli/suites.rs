//! Unit tests as cases.
