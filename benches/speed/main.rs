//! `cargo bench [-- NAME…]` prints the table of docs/performance.md.
//!
//! `GRADEKIT_BENCH_BINARY` names another gradekit to measure, so that one harness can compare two
//! builds.

mod bench;
mod class;
mod failing;
mod peers;
mod run;
mod similar;
#[path = "../../tests/cli/small_bugs.rs"]
mod small_bugs;
mod stress;
mod table;

use bench::Bench;

/// Measures one thing, and prints its rows of the table.
type Part = fn(&Bench);

/// Each part, by the name that chooses it.
const PARTS: [(&str, Part); 14] = [
    ("start", run::start),
    ("peers", peers::peers),
    ("builtin", run::builtin),
    ("cases", run::many_cases),
    ("output", run::large_output),
    ("compile", class::mixed_languages),
    ("class", class::many_students),
    ("inputs", class::large_inputs),
    ("failing", failing::long_lines),
    ("explain", failing::explain),
    ("stress", stress::small_bugs),
    ("warm", stress::warm_runtimes),
    ("similar", similar::large_classes),
    ("overshoot", run::overshoot),
];

fn main() {
    // Cargo adds `--bench` to the arguments.
    let chosen: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let bench = Bench::new();
    table::header();
    for (name, part) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            part(&bench);
        }
    }
}
