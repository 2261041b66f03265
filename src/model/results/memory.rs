//! What a look at a program's use of memory found.

pub struct MemoryCheck;
