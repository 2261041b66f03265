//! Forbidden and required names, and memory.
