//! What the first release wrote, in `tests/fixtures/format-1`, opened by today's binary.

use serde_json::{Value, json};

use crate::support::*;

const CLASS: &str = "class sum download --roster worksheet.csv --isolation none --out graded";

/// Saved results with the two fields that every result has today. Nothing else may differ.
fn with_unadjusted_marks(mut saved: Value) -> Value {
    for result in saved["results"].as_array_mut().unwrap() {
        result["raw_score"] = result["score"].clone();
        result["adjustments"] = json!([]);
    }
    saved
}

/// The course, with the `--out` folder that the release filled for it.
fn graded_course() -> Place {
    let place = Place::new();
    place.copy_in("tests/fixtures/course", ".");
    place.copy_in("tests/fixtures/format-1/graded", "graded");
    place
}

#[test]
fn saved_results_are_written_again_with_nothing_lost() {
    let place = graded_course();
    place.run("report graded --out again").exits(0);
    let saved = with_unadjusted_marks(place.json("graded/results.json"));
    assert_eq!(place.json("again/results.json"), saved);
    for name in ["gradebook.csv", "moodle-import.csv"] {
        let again = place.read(&format!("again/{name}"));
        assert_eq!(again, place.read(&format!("graded/{name}")), "{name}");
    }
}

#[test]
fn saved_notes_and_hints_still_reach_the_summary() {
    graded_course()
        .run("report graded")
        .exits(0)
        .says("student-08 (108): not on the roster")
        .says("2 students got the hint")
        .never_says("not graded: report.md");
}

#[test]
fn an_out_folder_is_taken_over_and_only_an_unsure_zero_moves() {
    let place = graded_course();
    let gradebook = place.read("graded/gradebook.csv");
    place
        .run(CLASS)
        .exits(0)
        .says("student-06 (106): 0 (MISSING) → no score")
        .never_says("edited by hand");
    let others = |gradebook: &str| -> Vec<String> {
        let rows = gradebook.lines().filter(|row| !row.contains("student-06"));
        rows.map(str::to_owned).collect()
    };
    assert_eq!(
        others(&place.read("graded/gradebook.csv")),
        others(&gradebook)
    );
}

#[test]
fn an_out_folder_still_tells_its_own_files_from_edited_ones() {
    let place = graded_course();
    place.write("graded/gradebook.csv", "edited");
    place.remove("download/student-08_108_assignsubmission_file_");
    place.run(CLASS).exits(0).says("edited by hand");
    assert_eq!(place.read("graded/gradebook.csv.edited-1"), "edited");
    assert!(!place.path("graded/feedback/student-08_108.html").exists());
}

#[test]
fn an_old_journal_does_not_hide_a_changed_program() {
    let place = graded_course();
    let program = "download/student-02_102_assignsubmission_file_/mine.sh";
    place.write(program, place.read("sum/submissions/accepted/sum.sh"));
    place
        .run(CLASS)
        .exits(0)
        .says("student-02 (102): 40 (WA) → 100 (AC)");
}

#[test]
fn a_lock_file_still_tells_generated_cases_from_edited_ones() {
    let place = Place::new();
    place.copy_in("tests/fixtures/course", ".");
    place.copy_in("tests/fixtures/format-1/generated", "sum");
    let lock = place.read("sum/generated.lock");
    place.run("gen sum").exits(0).says("up to date");
    assert_eq!(place.read("sum/generated.lock"), lock);

    let settings = place.read("sum/problem.toml");
    place.write("sum/problem.toml", settings.replace("size = 9", "size = 6"));
    place.write("sum/secret/small-2.in", "8 8\n");
    place
        .run("gen sum")
        .exits(2)
        .says("small-2.in was not made by gen")
        .never_says("small-1.in");
}

#[test]
fn an_old_cache_changes_no_verdict_and_can_be_cleaned() {
    let place = Place::new();
    place.copy_in("tests/fixtures/course", ".");
    place.copy_in("tests/fixtures/format-1/cache", ".cache");
    for (name, _) in place.snapshot(".cache") {
        place.set_mode(&format!(".cache/{name}"), 0o777);
    }
    let arguments = "run sum sum/submissions/wrong_answer/one-more.sh --isolation none --json -";
    assert_eq!(verdicts(&place.run(arguments).result()), "WA WA SKIP WA WA");
    place.run("cache clean").exits(0);
    assert_eq!(place.snapshot(".cache"), []);
}

fn saved_results() -> Place {
    let place = Place::new();
    place.copy_in("tests/fixtures/format-1", "old");
    place
}

#[test]
fn saved_results_open_whole_and_give_every_export() {
    let place = saved_results();
    let exports = "--json - --junit a.xml --html a.html --csv a.csv --markdown a.md";
    for name in ["old/class.json", "old/verify.json"] {
        let outcome = place.run(&format!("report {name} {exports}")).exits(0);
        assert_eq!(
            outcome.json(),
            with_unadjusted_marks(place.json(name)),
            "nothing of {name} is lost"
        );
    }
}

#[test]
fn results_with_only_the_fields_of_the_contract_open() {
    let outcome = saved_results()
        .run("report old/contract.json --json - --out graded")
        .exits(0);
    assert_eq!(marks(&outcome.json()), ["student-01:WA"]);
}

#[test]
fn results_in_a_later_format_ask_for_an_upgrade() {
    let place = Place::new();
    place.write("new.json", "{\"format\": 2, \"results\": 1}");
    place
        .run("report new.json")
        .exits(2)
        .says("upgrade gradekit");
}
