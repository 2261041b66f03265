//! How checkers and interactors are called, and what their answers mean.
