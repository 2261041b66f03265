//! How long `gradekit stress` takes to find and shrink a failing input, and how many it tries.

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

/// How many inputs a right solution gets in the usual budget.
pub fn warm_runtimes(bench: &Bench) {
    for (language, file) in [("Python", "bfs.py"), ("Java", "Main.java")] {
        let source = solution(&format!("accepted/{file}"));
        let inputs = |flags: &str| {
            let said = bench.output(&format!("./gradekit stress 2178 {source} {flags}"));
            inputs_tried(&said)
        };
        let (fresh, warm) = (inputs("--fresh"), inputs(""));
        row(
            &format!(
                "inputs that `stress` tries on a right {language} solution, against `--fresh`"
            ),
            &format!("{:.1}× ({warm:.0} against {fresh:.0})", warm / fresh),
        );
    }
}

/// The number before "generated inputs".
fn inputs_tried(said: &str) -> f64 {
    let (before, _) = said.split_once(" generated inputs").expect(said);
    let number = before.split_whitespace().last().expect(said);
    number.replace(',', "").parse().expect(said)
}
