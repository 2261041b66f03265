//! Points, groups, and the cases that are skipped.

use crate::support::*;

/// `p`, whose cases are right for `cat` unless their name has `bad` in it.
fn problem(names: &[&str], settings: &str) -> Place {
    let place = Place::new();
    for name in names {
        let expected = if name.contains("bad") { "b\n" } else { "a\n" };
        place.case(name, "a\n", expected);
    }
    place.write("p/problem.toml", settings);
    place
}

const GROUPS: &str = "[[group]]\nname = 'a'\ncases = ['a/*']\npoints = 30\n\
                      [[group]]\nname = 'b'\ncases = ['b']\npoints = 60\nscoring = 'each'\n\
                      [[group]]\nname = 'c'\ncases = ['c', 'a/1']\npoints = 10\n";

#[test]
fn cases_share_the_points_evenly() {
    let result = problem(&["1", "2", "3-bad", "4"], "points = 10").grade("-- cat");
    assert_eq!(result["score"], 7.5);
    assert_eq!(result["max_score"], 10.0);
    assert_eq!(result["passed"], 3);
}

#[test]
fn thirds_add_up_to_full_marks() {
    let result = problem(&["1", "2", "3"], "").grade("-- cat");
    assert_eq!(result["score"], 100.0);
}

#[test]
fn the_rest_of_a_lost_group_is_skipped_at_any_job_count() {
    let names = [
        "a/1", "a/2-bad", "a/3", "a/4-bad", "b/1", "b/2-bad", "b/3", "c",
    ];
    let place = problem(&names, GROUPS);
    for jobs in [1, 2, 8] {
        let result = place.grade(&format!("-j {jobs} -- cat"));
        assert_eq!(verdicts(&result), "AC WA SKIP SKIP AC WA AC AC");
        assert_eq!(result["score"], 50.0);
        assert_eq!(each(&result["groups"], "score"), "0.0 40.0 10.0");
    }
}

#[test]
fn groups_must_cover_the_cases_and_add_up() {
    let place = problem(&["a/1", "b/1", "d"], &format!("points = 90\n{GROUPS}"));
    place
        .run("run p -- cat")
        .exits(2)
        .says("`c` matches no case")
        .says("in no group: d")
        .says("add up to 100, not 90");
}

#[test]
fn fail_fast_skips_the_same_cases_at_any_job_count() {
    let place = problem(&["1", "2-bad", "3", "4-bad"], "");
    for jobs in [1, 4] {
        let result = place.grade(&format!("-j {jobs} --fail-fast -- cat"));
        assert_eq!(verdicts(&result), "AC WA SKIP SKIP");
    }
}

#[test]
fn max_timeouts_skips_the_same_cases_at_any_job_count() {
    let place = problem(&["1", "2-bad", "3", "4-bad"], "");
    for jobs in [1, 4] {
        let arguments = format!("-j {jobs} --max-timeouts 2 --wall-limit 0.2s -- sleep 30");
        let result = place.grade(&arguments);
        assert_eq!(verdicts(&result), "TLE TLE SKIP SKIP");
        assert_mentions(&result["notes"], "2 cases skipped after 2 timeouts");
    }
}

#[test]
fn max_timeouts_is_mentioned_only_where_it_would_have_saved_most_of_the_time() {
    let place = Place::new();
    for name in 'a'..='x' {
        place.case(&name.to_string(), "a\n", "a\n");
    }
    place
        .run("run p -j 24 --wall-limit 0.5s -- sleep 30")
        .says("--max-timeouts 3 would have saved");
    place.run("run p -- echo").never_says("--max-timeouts");
}
