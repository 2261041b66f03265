//! Packages in the Kattis problem format, both legacy and 2025-09.

mod generating;
mod judging;
mod opening;
mod scoring;
mod verifying;

use crate::support::*;

/// The start of `problem.yaml` in the 2025-09 format. Without it a package is legacy.
const MODERN: &str = "problem_format_version: 2025-09\nname: {en: Echo}\n";

const THREE_CASES: [(&str, &str); 3] = [
    ("sample/1", "Yes 1.0\n"),
    ("secret/10", "a\n"),
    ("secret/9", "b\n"),
];

/// The package `p`, with an accepted solution. Each case is a name and a text, which is both its
/// input and its answer.
fn package(yaml: &str, cases: &[(&str, &str)]) -> Place {
    let place = Place::new();
    place.write("p/problem.yaml", yaml);
    place.write("p/submissions/accepted/cat.sh", script("cat"));
    for (name, text) in cases {
        place.write(&format!("p/data/{name}.in"), text);
        place.write(&format!("p/data/{name}.ans"), text);
    }
    place
}
