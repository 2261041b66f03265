use serde_json::Value;

use crate::support::*;

fn dialogue(protocol: &str, interactor: &str, submission: &str) -> Value {
    let place = Place::new();
    let settings = format!(
        "[limits]\nwall = '1s'\noutput = '1MB'\n[compare]\ninteractor = 'talk.sh'\nprotocol = '{protocol}'"
    );
    place
        .write("p/1.in", "7\n")
        .write("p/problem.toml", settings)
        .write("p/talk.sh", script(interactor));
    place.grade_source("a.sh", script(submission))
}

/// Asks for the input's number back.
const ASK: &str = "cat $1; read answer; test \"$answer\" = 7";

#[test]
fn the_verdict_goes_by_who_failed_first() {
    for (interactor, submission, verdict) in [
        (ASK, "read n; echo $n", "AC"),
        (ASK, "read n; echo 8; read more || exit 1", "WA"),
        (ASK, "read n; echo 8; exit 1", "WA"),
        (ASK, "read n; echo 8; sleep 30", "WA"),
        (ASK, "read n; exit 1", "RE"),
        (ASK, "read n; echo $n; exit 1", "RE"),
        (ASK, "read n; echo $n; sleep 30", "TLE"),
        (ASK, "exit 0", "WA"),
        ("read answer; kill -SEGV $$", "echo 1; read n", "JE"),
        (
            "head -c 3000000 /dev/zero; exit 1",
            "head -c 3000000 /dev/zero; sleep 30",
            "",
        ),
    ] {
        let result = dialogue("testlib", interactor, submission);
        let is_race = verdict.is_empty()
            && ["WA", "OLE"]
                .iter()
                .any(|either| result["verdict"] == *either);
        assert!(
            is_race || result["verdict"] == verdict,
            "{submission}: {result:#}"
        );
    }
    assert_verdict(
        &dialogue(
            "kattis",
            &format!("{ASK} && exit 42; exit 43"),
            "read n; echo $n",
        ),
        "AC",
    );
}

#[test]
fn a_failure_shows_the_end_of_the_dialogue() {
    assert_eq!(
        dialogue("testlib", ASK, "read n; echo 8")["cases"][0]["detail"]["dialogue"],
        "< 7\n> 8"
    );
}

#[test]
fn a_deadlock_ends_with_a_hint_about_flushing() {
    for submission in ["read n; read more", "read n; printf 7; read more"] {
        let result = dialogue("testlib", ASK, submission);
        assert_eq!(
            (verdicts(&result), hints(&result)),
            ("TLE".into(), "flush".into()),
            "{result:#}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_interactors_time_is_not_the_students() {
    assert_verdict(
        &dialogue(
            "testlib",
            "read question; sleep 2; echo 7; read answer",
            "echo ready; read n; echo $n",
        ),
        "AC",
    );
}

#[test]
fn a_checker_judges_what_a_testlib_interactor_wrote() {
    let place = Place::new();
    place.write_all(&[
        ("p/1.in", "7\n"),
        (
            "p/problem.toml",
            "[compare]\ninteractor = 'talk.sh'\nchecker = 'check.sh'",
        ),
        ("p/talk.sh", &script("read answer; echo $answer > $2")),
        ("p/check.sh", &script("cmp $1 $2")),
    ]);
    assert_eq!(
        [7, 8].map(|number| verdicts(&place.grade(&format!("-- echo {number}")))),
        ["AC", "WA"]
    );
}
