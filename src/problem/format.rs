//! A problem's `input.format`.
