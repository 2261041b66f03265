//! Lateness, and the adjustments that staff make.
