//! C and C++ programs under a second look.
