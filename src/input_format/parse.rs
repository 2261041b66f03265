//! From a format's text to its grammar.
