//! How small the inputs get that a format shrinks.
