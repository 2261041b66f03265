//! A small course, for the tests of `gradekit class`.

use serde_json::Value;

use super::{Outcome, Place, isolates};

/// A hand-in that passes every case of the course's problem.
pub const RIGHT: &str = "#!/bin/sh\nexec cat\n";
/// A hand-in that passes only the sample.
pub const WRONG: &str = "#!/bin/sh\necho 1\n";
/// The tests of a class are about hand-ins, so their language needs no compiler.
pub const SHELL: &str = "[language.shell]\nextensions = ['sh']\nrun = ['sh', '{entry}']\n";

/// The echo problem `p`, in a course that takes shell scripts.
pub fn course() -> Place {
    let place = Place::new();
    place.echo_problem().write("gradekit.toml", SHELL);
    place
}

/// The flags that let `class` write to a folder on this machine.
pub fn class_flags(out: &str) -> String {
    if isolates() {
        format!("--out {out}")
    } else {
        format!("--out {out} --isolation none")
    }
}

/// Runs `gradekit class ARGUMENTS` into `graded`, with the results as JSON on standard output.
pub fn grade_class(place: &Place, arguments: &str) -> Outcome {
    let flags = class_flags("graded");
    place.run(&format!("class {arguments} {flags} --json -"))
}

/// Each result of a report as `name/id:verdict`, or as `name:verdict` where there is no id.
pub fn marks(report: &Value) -> Vec<String> {
    let results = report["results"].as_array().unwrap();
    results.iter().map(mark).collect()
}

fn mark(result: &Value) -> String {
    let name = result["submission"].as_str().unwrap();
    let verdict = result["verdict"].as_str().unwrap();
    match result["student_id"].as_str() {
        Some(id) => format!("{name}/{id}:{verdict}"),
        None => format!("{name}:{verdict}"),
    }
}
