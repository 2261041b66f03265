//! Finds the format that some inputs follow.
