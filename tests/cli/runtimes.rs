//! Runtimes under a memory limit, and what they refuse by default.
