//! Finding the format of a problem's inputs.
