//! `verify` on a package, by each version's rules.

use super::{MODERN, THREE_CASES, package};
use crate::support::*;

/// A package with a solution in this folder that is wrong twice, and crashes on the last case.
fn with_wrong_then_crashing(yaml: &str, folder: &str) -> Place {
    let place = package(yaml, &THREE_CASES);
    let solution = script("read line; [ \"$line\" = b ] && exit 1; echo x");
    place.write(&format!("p/submissions/{folder}/a.sh"), solution);
    place
}

#[test]
fn a_legacy_solution_is_held_to_its_first_failure_only() {
    let place = with_wrong_then_crashing("", "wrong_answer");
    place.run("verify p").exits(0);
}

#[test]
fn the_legacy_grader_picks_which_failure_counts() {
    let place = with_wrong_then_crashing("", "run_time_error");
    place.write("p/data/testdata.yaml", "on_reject: continue");
    place.run("verify p").exits(0);
    place.write(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: first_error",
    );
    place.run("verify p").exits(1);
}

#[test]
fn a_modern_solution_is_held_to_every_case() {
    let place = with_wrong_then_crashing(MODERN, "wrong_answer");
    place.run("verify p").exits(1).says("got RE on secret/9");
}

#[test]
fn submissions_yaml_can_permit_more_verdicts() {
    let place = with_wrong_then_crashing(MODERN, "wrong_answer");
    let rules = "wrong_answer:\n  permitted: [AC, WA, RTE]";
    place.write("p/submissions/submissions.yaml", rules);
    place.run("verify p").exits(0);
}

#[test]
fn submissions_yaml_can_have_a_rule_for_one_group() {
    let place = with_wrong_then_crashing(MODERN, "wrong_answer");
    let rules = "wrong_answer:\n  permitted: [WA, RTE]\n\
                 '*/a.{sh,py}':\n  sample:\n    permitted: [AC]";
    place.write("p/submissions/submissions.yaml", rules);
    place.run("verify p").exits(1).says("got WA on sample/1");
}

#[test]
fn an_input_that_a_validator_rejects_is_named() {
    let place = package("", &THREE_CASES);
    place.write("p/input_validators/v.sh", script("grep -q a || exit 42"));
    place
        .run("verify p")
        .exits(1)
        .says("secret/10 is not a valid input");
}

#[test]
fn a_validator_in_an_unknown_language_is_noted_and_the_others_run() {
    let place = package("", &THREE_CASES);
    place.write("p/input_validators/v.sh", script("grep -q a || exit 42"));
    place.write("p/input_validators/other.hs", "main = return ()\n");
    place
        .run("verify p")
        .exits(1)
        .says("not checked: the input validator other")
        .says("secret/10 is not a valid input");
}

/// Only a sample, a stray answer, no solution, and an output validator that rejects everything.
fn broken_package(yaml: &str) -> Place {
    let place = package(yaml, &THREE_CASES[..1]);
    place
        .write("p/data/sample/2.ans", "")
        .write("p/output_validators/v.sh", script("exit 43"))
        .remove("p/submissions/accepted/cat.sh");
    place
}

#[test]
fn what_breaks_the_format_is_named() {
    broken_package("")
        .run("verify p --time-limit 1")
        .exits(1)
        .says("2.ans has no input")
        .says("secret has no cases")
        .says("has no solution")
        .says("is not used");
}

#[test]
fn an_answer_that_the_output_validator_rejects_is_named() {
    broken_package("validation: custom")
        .run("verify p --time-limit 1")
        .says("rejects the answer of sample/1");
}

/// Group `a` has 10 points and `b` has 90. The grader accepts a solution that passes either.
fn lenient_package() -> Place {
    let cases = [
        ("secret/a/1", "a\n"),
        ("secret/b/1", "b\n"),
        ("secret/b/2", "c\n"),
    ];
    let place = package("type: scoring", &cases);
    place.write_all(&[
        ("p/.timelimit", "0.3"),
        (
            "p/data/testdata.yaml",
            "on_reject: continue\ngrader_flags: accept_if_any_accepted",
        ),
        (
            "p/data/secret/a/testdata.yaml",
            "on_reject: break\naccept_score: 10\ngrader_flags: min",
        ),
        (
            "p/data/secret/b/testdata.yaml",
            "on_reject: break\naccept_score: 90\ngrader_flags: min",
        ),
    ]);
    place
}

#[test]
fn an_accepted_solution_must_earn_all_the_points() {
    let place = lenient_package();
    place.write("p/submissions/accepted/ten.sh", script("echo a"));
    place
        .run("verify p")
        .exits(1)
        .says("cat.sh AC ... 100/100 (a 10/10, b 90/90)")
        .says("ten.sh should get all the points, but got WA on secret/b/1; it scored 10/100 (a 10/10, b 0/90)");
    place
        .run("verify p --fail-fast")
        .exits(1)
        .says("ten.sh should get");
}

#[test]
fn an_accepted_solution_that_always_crashes_is_a_fault_whatever_the_grader_accepts() {
    let place = lenient_package();
    place.edit(
        "p/data/testdata.yaml",
        "accept_if_any_accepted",
        "always_accept",
    );
    place.write("p/submissions/accepted/crash.sh", script("exit 1"));
    place
        .run("verify p")
        .exits(1)
        .says("but got RE on secret/a/1; it scored 0/100 (a 0/10, b 0/90)");
}

#[test]
fn a_partly_accepted_solution_must_lose_points() {
    let place = lenient_package();
    place.write("p/submissions/partially_accepted/ten.sh", script("echo a"));
    place.run("verify p").exits(0).says("0 faults, 0 warnings");
    place.write("p/submissions/partially_accepted/all.sh", script("cat"));
    place
        .run("verify p")
        .exits(1)
        .says("all.sh is meant to be wrong");
}

#[test]
fn fail_fast_leaves_open_what_the_skipped_groups_would_decide() {
    let place = lenient_package();
    place.write("p/submissions/partially_accepted/b.sh", script("tr a x"));
    place
        .run("verify p --fail-fast")
        .exits(0)
        .says("do what is declared: partially_accepted/b.sh");
}

#[test]
fn a_group_that_is_lost_costs_one_timeout() {
    let place = lenient_package();
    let slow = script("read line; until [ $line = a ]; do :; done; echo a");
    place.write("p/submissions/partially_accepted/slow.sh", slow);
    place
        .run("verify p")
        .exits(0)
        .says("slow.sh TLE .T- 10/100");
}

/// `b` also has the case of `a`, by links. `counts.sh` notes each input in `runs`.
fn package_with_a_shared_case() -> Place {
    let place = lenient_package();
    place.link("p/data/secret/b/0.in", "../a/1.in");
    place.link("p/data/secret/b/0.ans", "../a/1.ans");
    let counts = script(&format!("exec tee -a '{}'", place.path("runs").display()));
    place.write("gradekit.toml", SHELL);
    place.write("counts.sh", &counts);
    place.write("class/student-01/counts.sh", &counts);
    place.write("p/submissions/accepted/cat.sh", &counts);
    place
}

#[test]
fn a_case_that_groups_share_runs_once() {
    let place = package_with_a_shared_case();
    for (command, result) in [
        ("verify p", "AC .... 100/100"),
        ("run p counts.sh", "100/100"),
        ("class p class --out marks", "100"),
    ] {
        place.write("runs", "");
        let outcome = place.run(&format!("{command} --isolation none"));
        outcome.exits(0).says(result).never_says("duplicate");
        let runs = place.read("runs");
        let mut inputs: Vec<_> = runs.lines().collect();
        inputs.sort_unstable();
        assert_eq!(inputs, ["a", "b", "c"], "{command}");
    }
}

#[test]
fn a_shared_case_counts_in_each_group_under_its_own_name() {
    let result = package_with_a_shared_case().grade("-- tr a x");
    assert_eq!(verdicts(&result), "WA WA SKIP SKIP");
    assert_eq!(result["cases"][1]["name"], "secret/b/0");
}

#[test]
fn a_shared_input_is_judged_again_by_other_rules_or_another_answer() {
    let place = package_with_a_shared_case();
    let settings = "output_validator_flags: case_sensitive\ngrader_flags: min";
    place.edit(
        "p/data/secret/b/testdata.yaml",
        "grader_flags: min",
        settings,
    );
    assert_eq!(verdicts(&place.grade("-- tr a A")), "AC WA SKIP SKIP");

    let place = package_with_a_shared_case();
    place
        .remove("p/data/secret/b/0.ans")
        .write("p/data/secret/b/0.ans", "z\n");
    assert_eq!(verdicts(&place.grade("-- cat")), "AC WA SKIP SKIP");
}

/// One case, and the accepted solution `name`.
fn with_accepted(name: &str, source: &str) -> Place {
    let place = package("", &[("secret/1", "1\n")]);
    place.write("p/.timelimit", "1");
    place.write(&format!("p/submissions/accepted/{name}"), source);
    place
}

/// Runs `verify` on a machine that has `cat`, and Python 3 as its only language.
fn verify_with_only_python_3(place: &Place) -> Outcome {
    let ask = "-c 'import sys; print(sys.executable)'";
    let python = Outcome::of(&mut place.program("python3".as_ref(), ask)).stdout;
    place.write("bin/.keep", "");
    place.link("bin/python3", python.trim());
    place.link("bin/cat", which::which("cat").unwrap());
    place.run_with_variables("verify p", &[("PATH", place.path("bin").to_str().unwrap())])
}

#[test]
fn python_2_is_passed_over_where_it_is_not_installed() {
    if !installed(&["python3"]) {
        return;
    }
    let place = with_accepted("named.py", "#!/usr/bin/env python2\nprint(3 / 2)");
    place.write("p/submissions/accepted/prints.py", "print 1");
    place.write("p/submissions/accepted/reads.py", "print(raw_input())");
    verify_with_only_python_3(&place)
        .exits(0)
        .says("named.py could not be judged: Python 2 needs `python2`")
        .says("prints.py could not be judged: Python 2")
        .says("reads.py could not be judged: Python 2")
        .says("0 faults, 3 warnings");
}

#[test]
fn solutions_in_unknown_languages_share_one_warning() {
    let place = with_accepted("a.hs", "main = print 1");
    place.write("p/submissions/accepted/b.ml", "print_int 1");
    place
        .run("verify p")
        .exits(0)
        .says("accepted/a.hs, accepted/b.ml could not be judged")
        .says("0 faults, 1 warning");
}

const NEEDS_PYPY: &str = "import sys\nwhile not hasattr(sys, 'pypy_version_info'): pass\nprint(1)";

#[test]
fn python_solutions_run_on_pypy_unless_the_user_says_otherwise() {
    if !installed(&["python3", "pypy3"]) {
        return;
    }
    let place = with_accepted("a.py", NEEDS_PYPY);
    place.run("verify p").exits(0).says("solutions ran on PyPy");
    place
        .run("verify p --language python")
        .exits(1)
        .says("a.py TLE");
}

#[test]
fn a_solution_that_crashes_on_pypy_runs_on_cpython() {
    if !installed(&["python3", "pypy3"]) {
        return;
    }
    let source = "import sys\nassert not hasattr(sys, 'pypy_version_info')\nprint(1)";
    let outcome = with_accepted("a.py", source).run("verify p --json -");
    assert_eq!(outcome.exits(0).result()["language"], "python");
}

#[test]
fn a_timeout_without_pypy_says_so() {
    if !installed(&["python3"]) {
        return;
    }
    verify_with_only_python_3(&with_accepted("a.py", NEEDS_PYPY))
        .exits(1)
        .says("got TLE on secret/1; it is meant for PyPy, which is not installed here");
}
