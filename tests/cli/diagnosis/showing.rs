//! When a second look is taken, and who sees what of it.
