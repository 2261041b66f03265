//! Shared by the tests of `stress` and by the benchmark.

/// The wrong solutions in C, in `problems/2178/submissions/wrong_answer`, that a small maze breaks.
pub const SMALL_BUGS: [&str; 9] = [
    "never-up.c",
    "never-left.c",
    "right-and-down.c",
    "diagonal-steps.c",
    "counts-steps.c",
    "rows-for-columns.c",
    "wraps-rows.c",
    "strict-bounds.c",
    "stack-for-queue.c",
];
