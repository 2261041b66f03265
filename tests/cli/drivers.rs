//! Staff files that are laid over a hand-in.
