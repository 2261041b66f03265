//! Makes an input smaller within its format.
