//! Comparing the output of programs that talk.
