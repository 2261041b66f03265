//! Makes inputs of a format.
