//! How long `gradekit stress` takes to find and shrink a failing input.

use crate::bench::{Bench, solution};
use crate::small_bugs::SMALL_BUGS;
use crate::table::row;

/// The slowest search among the solutions that a small maze breaks.
pub fn small_bugs(bench: &Bench) {
    let mut slowest: f64 = 0.0;
    for name in SMALL_BUGS {
        let source = solution(&format!("wrong_answer/{name}"));
        // Exit code 1 says that an input was found.
        let search = format!("sh -c './gradekit stress 2178 {source}; test $? = 1'");
        slowest = slowest.max(bench.time(&search));
    }
    row(
        "`stress` on the wrong solutions in C that fail on a small maze, the slowest",
        &format!("{slowest:.1} s"),
    );
}
