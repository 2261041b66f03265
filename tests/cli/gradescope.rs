//! The Gradescope recipe and its results file.
