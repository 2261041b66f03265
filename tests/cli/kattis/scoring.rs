//! Groups and scores, by each version's rules.

use super::{MODERN, THREE_CASES, package};
use crate::support::*;

#[test]
fn legacy_groups_are_scored_by_the_default_grader() {
    let cases = [
        ("sample/1", "s\n"),
        ("secret/a/1", "a\n"),
        ("secret/a/2", "a\n"),
        ("secret/b/1", "b\n"),
        ("secret/b/2", "c\n"),
    ];
    let place = package("type: scoring", &cases);
    place.write_all(&[
        (
            "p/data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample",
        ),
        ("p/data/sample/testdata.yaml", "grader_flags: first_error"),
        (
            "p/data/secret/testdata.yaml",
            "grader_flags: first_error accept_if_any_accepted",
        ),
        (
            "p/data/secret/a/testdata.yaml",
            "on_reject: break\naccept_score: 30\ngrader_flags: min",
        ),
        (
            "p/data/secret/b/testdata.yaml",
            "on_reject: break\naccept_score: 70\ngrader_flags: min",
        ),
        ("p/submissions/partially_accepted/a.sh", &script("echo a")),
        ("p/submissions/wrong_answer/x.sh", &script("echo x")),
    ]);
    let result = place.grade("-- echo a");
    assert_eq!(verdicts(&result), "WA AC AC WA SKIP");
    assert_eq!(result["score"], 30.0);
    assert_eq!(result["max_score"], 100.0);
    place.run("verify p").exits(0);
}

/// Three groups, of which `b` needs `a`. A right answer below 1 is also the score's multiplier.
fn modern_groups() -> Place {
    let cases = [
        ("secret/a/1", "1\n"),
        ("secret/b/1", "0.5\n"),
        ("secret/b/2", "1\n"),
        ("secret/c/1", "0.25\n"),
    ];
    let validator = "read out; [ $out = $(cat $2) ] || exit 43; \
                     [ $out = 1 ] || echo $out > $3score_multiplier.txt; exit 42";
    let place = package(&format!("{MODERN}type: scoring"), &cases);
    place.write_all(&[
        ("p/data/secret/a/test_group.yaml", "max_score: 20"),
        (
            "p/data/secret/b/test_group.yaml",
            "max_score: 40\nscore_aggregation: sum\nrequire_pass: secret/a",
        ),
        (
            "p/data/secret/c/test_group.yaml",
            "max_score: 40\nscore_aggregation: min",
        ),
        ("p/output_validator/run", &script(validator)),
    ]);
    place
}

#[test]
fn modern_groups_have_scores_and_multipliers() {
    assert_eq!(modern_groups().grade("-- cat")["score"], 20.0 + 30.0 + 10.0);
}

#[test]
fn a_modern_group_is_skipped_when_one_that_it_requires_fails() {
    let result = modern_groups().grade("-- sed s/^1/2/");
    assert_eq!(verdicts(&result), "WA SKIP SKIP PA");
    assert_eq!(result["score"], 10.0);
}

/// The groups `a`, worth 60, and `b`.
fn two_groups(settings_of_b: &str) -> Place {
    let yaml = format!("{MODERN}type: scoring\nlimits: {{time_limit: 1}}");
    let place = package(&yaml, &[("secret/a/1", "1\n"), ("secret/b/1", "1\n")]);
    place.write("p/data/secret/a/test_group.yaml", "max_score: 60");
    place.write("p/data/secret/b/test_group.yaml", settings_of_b);
    place
}

#[test]
fn scores_that_add_up_beyond_the_maximum_are_named() {
    let result = two_groups("max_score: 70").grade("-- cat");
    assert_mentions(&result["message"], "add up to 130");
}

#[test]
fn a_multiplier_in_a_pass_fail_group_is_our_failure() {
    let place = two_groups("max_score: 40");
    let validator = script("echo 0 > $3score_multiplier.txt; exit 42");
    place.write("p/output_validator/run", validator);
    assert_verdict(&place.grade("-- cat"), "JE");
}

#[test]
fn a_draft_may_be_scored_by_legacy_keys() {
    let yaml = "problem_format_version: 2023-07-draft\ntype: pass-fail\ntype: scoring";
    let place = package(yaml, &THREE_CASES);
    place.write(
        "p/data/testdata.yaml",
        "on_reject: continue\naccept_score: 5",
    );
    assert_eq!(place.grade("-- cat")["score"], 15.0);
}

#[test]
fn a_folder_without_settings_is_no_group() {
    let yaml = format!("{MODERN}type: scoring\nlimits: {{time_limit: 1}}");
    let cases = [
        ("secret/1", "1\n"),
        ("secret/a/1", "2\n"),
        ("secret/a/2", "3\n"),
        ("secret/b/1", "4\n"),
    ];
    let place = package(&yaml, &cases);
    assert_eq!(place.grade("-- sed s/2/0/")["score"], 75.0);
    place.write("p/data/secret/a/test_group.yaml", "max_score: 60");
    place.run("list p").exits(2).says("both cases and groups");
}

#[test]
fn a_drafts_scoring_map_is_read_where_its_meaning_is_clear() {
    let place = two_groups("scoring: {score: 40, aggregation: min}");
    assert_eq!(place.grade("-- cat")["score"], 100.0);
    let place = two_groups("scoring: {score: 40, aggregation: sum}");
    place.run("list p").exits(2).says("`scoring.score`");
}
