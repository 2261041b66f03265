//! Uncaught exceptions, at their lines.
