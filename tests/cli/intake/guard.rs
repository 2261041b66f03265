//! A 0 for nothing handed in, only where that is sure.
