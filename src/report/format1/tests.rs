use serde_json::{Value, json};

use super::*;
use crate::model::results::{Advice, Outcome, Place};
use crate::model::{Note, Repair};

/// One result with no cases, and with `fields` on top.
fn saved(fields: &Value) -> Value {
    let mut result = json!({
        "problem": "p", "submission": "student-01", "language": null, "isolation": "full",
        "verdict": "AC", "score": null, "max_score": 10.0, "passed": 0, "total": 0,
        "hints": [], "cases": [], "counterexample": null,
    });
    for (name, value) in fields.as_object().unwrap() {
        result[name] = value.clone();
    }
    result["raw_score"] = result["score"].clone();
    result["adjustments"] = json!([]);
    json!({"format": 1, "results": [result], "problems": []})
}

/// Also asserts that nothing is lost on the way back.
fn outcome_of(fields: &Value) -> Outcome {
    let saved = saved(fields);
    let mut report = load(&saved.to_string(), "test").unwrap();
    let again: Value = serde_json::from_slice(&JSON.render(&report).unwrap()).unwrap();
    assert_eq!(again, saved);
    report.results.remove(0).grade.outcome
}

#[test]
fn each_outcome_is_recognised_by_its_fields() {
    let why = || "why".to_owned();
    for (fields, outcome) in [
        (
            json!({"verdict": "CE", "score": 0.0, "message": "why"}),
            Outcome::DoesNotCompile { errors: why() },
        ),
        (
            json!({"verdict": "MISSING", "score": 0.0, "message": "why"}),
            Outcome::Missing { reason: why() },
        ),
        (
            json!({"verdict": "SKIP", "message": "why"}),
            Outcome::Unclear { reason: why() },
        ),
        (
            json!({"verdict": "JE", "message": "why"}),
            Outcome::OurFailure { cause: Some(why()) },
        ),
        (json!({"verdict": "SKIP"}), Outcome::Interrupted),
        (
            json!({"passed": 70, "total": 70}),
            Outcome::SearchPassed { inputs: 70 },
        ),
        (
            json!({"verdict": "WA", "total": 1}),
            Outcome::SearchFailed {
                verdict: Verdict::WrongAnswer,
            },
        ),
    ] {
        assert_eq!(outcome_of(&fields), outcome);
    }
}

#[test]
fn a_score_that_staff_typed_in_survives() {
    let outcome = outcome_of(&json!({"verdict": "SKIP", "score": 7.5, "message": "two programs"}));
    assert!(matches!(outcome, Outcome::Saved(saved) if saved.score == Some(7.5)));
}

#[test]
fn each_note_is_read_back_from_its_sentence() {
    let files = || vec!["a.c".to_owned(), "b c.c".to_owned()];
    for note in [
        Note::Late,
        Note::EarlierFilesReplaced { count: 1 },
        Note::MatchedByLogin {
            member: "student-01".into(),
        },
        Note::AmbiguousOnRoster,
        Note::PassedOver {
            graded: "main.c".into(),
            files: files(),
        },
        Note::NotGraded { files: files() },
        Note::Repaired(Repair::WithoutDrafts { files: files() }),
        Note::Repaired(Repair::OtherLanguage {
            written_in: "C".into(),
            built_as: "C++".into(),
        }),
        Note::SkippedAfterTimeouts {
            cases: 2,
            timeouts: 1,
        },
        Note::Saved("not graded, for reasons of my own".into()),
    ] {
        assert_eq!(sentences::note(note.to_string()), note);
    }
}

#[test]
fn a_note_that_counts_more_files_keeps_its_kind_and_its_words() {
    let sentence = "graded main.c and passed over a.c, b.c, c.c and 4 more";
    let note = sentences::note(sentence.to_owned());
    assert!(matches!(note, Note::PassedOver { .. }));
    assert_eq!(note.to_string(), sentence);
}

#[test]
fn the_file_that_a_program_reads_is_read_back_from_its_hint() {
    for provided in [None, Some("in.txt".to_owned())] {
        let advice = Advice::ReadsFile {
            place: Place {
                file: "a.py".into(),
                line: 3,
            },
            path: "input.txt".into(),
            provided,
        };
        assert_eq!(
            sentences::advice("reads-file".into(), advice.to_string()),
            advice
        );
    }
}
