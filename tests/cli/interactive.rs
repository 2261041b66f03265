//! Problems in which the submission talks with an interactor.

use serde_json::Value;

use crate::support::*;

/// The result of two scripts that talk, on a case whose input is 7.
fn dialogue(protocol: &str, interactor: &str, submission: &str) -> Value {
    let settings = format!(
        "[limits]\nwall = '1s'\noutput = '1MB'\n\
         [compare]\ninteractor = 'talk.sh'\nprotocol = '{protocol}'"
    );
    Place::new()
        .write("p/1.in", "7\n")
        .write("p/problem.toml", settings)
        .write("p/talk.sh", script(interactor))
        .grade_source("a.sh", script(submission))
}

/// An interactor that asks for the input's number back.
const ASK: &str = "cat $1; read answer; test \"$answer\" = 7";

#[test]
fn the_verdict_goes_by_who_failed_first() {
    for (submission, verdict) in [
        ("read n; echo $n", "AC"),
        ("read n; echo 8; read more || exit 1", "WA"),
        ("read n; echo 8; exit 1", "WA"),
        ("read n; echo 8; sleep 30", "WA"),
        ("read n; exit 1", "RE"),
        ("read n; echo $n; exit 1", "RE"),
        ("read n; echo $n; sleep 30", "TLE"),
        ("exit 0", "WA"),
    ] {
        let result = dialogue("testlib", ASK, submission);
        assert_eq!(result["verdict"], verdict, "{submission}: {result:#}");
    }
}

#[test]
fn an_interactor_that_crashes_is_our_failure() {
    let result = dialogue("testlib", "read answer; kill -SEGV $$", "echo 1; read n");
    assert_verdict(&result, "JE");
}

#[test]
fn two_sides_that_only_write_do_not_block_each_other() {
    let result = dialogue(
        "testlib",
        "head -c 3000000 /dev/zero; exit 1",
        "head -c 3000000 /dev/zero; sleep 30",
    );
    // The rejection and the output limit race, and either may come first.
    let verdict = result["verdict"].as_str().unwrap();
    assert!(["WA", "OLE"].contains(&verdict), "{result:#}");
}

#[test]
fn a_kattis_interactor_accepts_by_its_own_exit_code() {
    let interactor = format!("{ASK} && exit 42; exit 43");
    assert_verdict(&dialogue("kattis", &interactor, "read n; echo $n"), "AC");
}

#[test]
fn a_side_that_closes_its_output_lets_the_other_read_to_the_end() {
    let closes = "cat $1; exec >&-; read answer; test \"$answer\" = 7";
    for (submission, verdict) in [
        ("n=$(cat); echo $n", "AC"),
        ("n=$(cat); echo 8", "WA"),
        ("n=$(cat); exit 1", "RE"),
    ] {
        assert_verdict(&dialogue("testlib", closes, submission), verdict);
    }
    let reads_all = "test \"$(cat)\" = 7 && echo bye";
    assert_verdict(
        &dialogue("testlib", reads_all, "echo 7; exec >&-; read bye"),
        "AC",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn an_interactor_that_crashes_after_closing_its_output_is_still_our_failure() {
    let interactor = "exec >&-; sleep 0.3; kill -SEGV $$";
    assert_verdict(&dialogue("testlib", interactor, "read n || exit 1"), "JE");
}

#[test]
fn a_failure_shows_the_end_of_the_dialogue() {
    let result = dialogue("testlib", ASK, "read n; echo 8");
    assert_eq!(result["cases"][0]["detail"]["dialogue"], "< 7\n> 8");
}

#[test]
fn a_deadlock_ends_with_a_hint_about_flushing() {
    for submission in ["read n; read more", "read n; printf 7; read more"] {
        let result = dialogue("testlib", ASK, submission);
        assert_eq!(verdicts(&result), "TLE", "{result:#}");
        assert_eq!(hints(&result), "flush", "{result:#}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_interactors_time_is_not_the_students() {
    let slow = "read question; sleep 2; echo 7; read answer";
    let result = dialogue("testlib", slow, "echo ready; read n; echo $n");
    assert_verdict(&result, "AC");
}

#[test]
fn a_checker_judges_what_a_testlib_interactor_wrote() {
    let settings = "[compare]\ninteractor = 'talk.sh'\nchecker = 'check.sh'";
    let place = Place::new();
    place
        .write("p/1.in", "7\n")
        .write("p/problem.toml", settings)
        .write("p/talk.sh", script("read answer; echo $answer > $2"))
        .write("p/check.sh", script("cmp $1 $2"));
    assert_eq!(verdicts(&place.grade("-- echo 7")), "AC");
    assert_eq!(verdicts(&place.grade("-- echo 8")), "WA");
}
