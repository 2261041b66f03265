//! C and C++ as their authors built them.
