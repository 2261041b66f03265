//! The recipe for Gradescope in docs/automation.md, run from its own text.

#![cfg(target_os = "linux")]

use std::process::{Child, Command, Stdio};

use rustix::process::Signal;
use serde_json::Value;

use crate::support::*;

const RESULTS: &str = "autograder/results/results.json";
/// How the recipe gives its total time.
const TOTAL_TIME: &str = " 540 ";
/// Passes the sample and `secret/1`, and never ends on the last case.
const HANGS_AT_LAST: &str = "read n; [ $n = 3 ] && exec sleep 60; echo $n";

/// Gradescope's folders, with an echo problem and a shell script as the submission.
fn autograder(submission: &str) -> Place {
    let place = Place::new();
    for (name, text) in [
        ("sample/1", "1\n"),
        ("secret/1", "2\n"),
        ("secret/2", "3\n"),
    ] {
        place.write(&format!("autograder/source/problem/{name}.in"), text);
        place.write(&format!("autograder/source/problem/{name}.out"), text);
    }
    let settings = format!("limits.time = '60s'\n{SHELL}");
    let page = read_repository("docs/automation.md");
    let (_, rest) = page.split_once("`run_autograder` grades").unwrap();
    let recipe = rest
        .split("```")
        .nth(1)
        .unwrap()
        .strip_prefix("sh\n")
        .unwrap();
    let in_place =
        |text: &str| text.replace("/autograder", place.path("autograder").to_str().unwrap());
    place
        .write("autograder/source/problem/problem.toml", settings)
        .write("autograder/submission/main.sh", in_place(submission))
        .write("autograder/results/stdout", "")
        .write("run_autograder", in_place(recipe))
        .link("autograder/source/gradekit", GRADEKIT);
    place
}

fn run_recipe(place: &Place) -> Outcome {
    Outcome::of(&mut place.program("sh".as_ref(), "run_autograder"))
}

/// The recipe as root, with neither namespaces nor Landlock.
fn in_bare_container(place: &Place) -> Option<Command> {
    if !has_root_to("run programs as nobody") || !installed(&["cc"]) {
        return None;
    }
    place.compile("without-namespaces.c", "bare", &["-DWITHOUT_LANDLOCK"]);
    Some(place.program(&place.path("bare"), "/bin/sh run_autograder"))
}

#[track_caller]
fn assert_unscored(results: &Value, remark: &str) {
    assert_eq!(results.get("score"), None, "{results:#}");
    assert_eq!(results["tests"], serde_json::json!([]));
    assert_mentions(&results["output"], remark);
}

#[test]
fn a_compiled_program_is_graded_in_a_bare_container() {
    let place = autograder("");
    place.remove("autograder/submission/main.sh").write(
        "autograder/submission/echo.c",
        c_main(r#"scanf("%ld", &a); printf("%ld\n", a);"#),
    );
    let Some(mut recipe) = in_bare_container(&place) else {
        return;
    };
    Outcome::of(&mut recipe).exits(0).says("no Landlock");
    assert_eq!(place.json(RESULTS)["score"], 100.0);
}

#[test]
fn a_bare_container_keeps_the_answers_and_the_results_from_a_submission() {
    let place = autograder(
        "cat /autograder/source/problem/sample/1.out && exit; \
         touch /autograder/results/forged; echo denied",
    );
    place.set_mode("autograder/results", 0o777);
    let Some(mut recipe) = in_bare_container(&place) else {
        return;
    };
    Outcome::of(&mut recipe).exits(0);
    let results = place.json(RESULTS);
    assert_eq!(results["score"], 0.0);
    assert_mentions(&results["tests"][0], "+ denied");
    assert!(!place.path("autograder/results/forged").exists());
}

#[test]
fn nothing_is_graded_where_a_submission_could_cheat() {
    let checker = "compare.checker = 'check.sh'\nlimits.time";
    for (file, old, new, words) in [
        ("run_autograder", "chmod go=", "chmod go+rx", "could read"),
        (
            "run_autograder",
            "--require",
            "--isolation none --require",
            "could read",
        ),
        (
            "run_autograder",
            "/results\n",
            "/results; chmod 777 autograder/results\n",
            "could write",
        ),
        (
            "autograder/source/problem/problem.toml",
            "limits.time",
            checker,
            "could tamper",
        ),
    ] {
        let place = autograder("cat");
        place.write("autograder/source/problem/check.sh", script("exit 0"));
        place.edit(file, old, new);
        let Some(mut recipe) = in_bare_container(&place) else {
            return;
        };
        Outcome::of(&mut recipe).exits(1).says(words);
        assert_unscored(&place.json(RESULTS), "not your fault");
    }
}

#[test]
fn the_recipe_ends_with_a_remark_when_its_time_is_up() {
    if !isolates() {
        return;
    }
    let place = autograder("exec sleep 60");
    place.edit("run_autograder", TOTAL_TIME, " 3 ");
    run_recipe(&place).exits(0);
    assert_unscored(&place.json(RESULTS), "not a final mark");
}

fn start_grading(place: &Place) -> Child {
    let arguments =
        format!("run autograder/source/problem autograder/submission -j 1 --gradescope {RESULTS}");
    let mut command = place.command(&arguments);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().unwrap()
}

#[test]
fn a_run_that_is_ended_keeps_the_points_so_far() {
    for signal in [Signal::TERM, Signal::KILL] {
        let place = autograder(HANGS_AT_LAST);
        place.write(RESULTS, "{}");
        let mut grader = start_grading(&place);
        wait_until("two cases are saved", || {
            place.json(RESULTS)["score"] == 66.666667
        });
        send(&grader, signal);
        grader.wait().unwrap();

        let results = place.json(RESULTS);
        assert_eq!(results["score"], 66.666667);
        assert_eq!(each(&results["tests"], "status"), "passed passed failed");
        assert_mentions(&results["output"], "not a final mark");
    }
}

#[test]
fn the_results_so_far_show_nothing_of_a_secret_case() {
    let place = autograder("read n; [ $n = 3 ] && exec sleep 60; echo saw$n");
    place.write(RESULTS, "{}");
    let mut grader = start_grading(&place);
    wait_until("a secret case has failed", || {
        let output = &place.json(RESULTS)["tests"][1]["output"];
        output.to_string().contains("wrong answer")
    });
    send(&grader, Signal::KILL);
    grader.wait().unwrap();
    assert_contains(&place.read(RESULTS), "saw1");
    assert_lacks(&place.read(RESULTS), "saw2");
}

#[test]
fn a_kill_during_the_compile_leaves_results_with_no_score() {
    let place = autograder("cat");
    let slow = "compile = ['sh', '-c', 'sleep 60']\nrun =";
    place.edit("autograder/source/problem/problem.toml", "run =", slow);
    place.write(RESULTS, r#"{"score": 5}"#);
    let mut grader = start_grading(&place);
    wait_until("the earlier results are replaced", || {
        place.json(RESULTS)["score"] != 5
    });
    send(&grader, Signal::KILL);
    grader.wait().unwrap();
    assert_unscored(&place.json(RESULTS), "not a final mark");
}

#[test]
fn a_toolchain_that_only_root_can_reach_opens_no_way_to_the_answers() {
    let place = autograder("cat /autograder/source/problem/sample/1.out");
    let shell = place.path("private/bin/own-shell");
    place
        .write("private/bin/own-shell", std::fs::read("/bin/sh").unwrap())
        .set_mode("private/bin/own-shell", 0o755)
        .set_mode("private", 0o700)
        .edit(
            "autograder/source/problem/problem.toml",
            "run = ['sh'",
            &format!("run = ['{}'", shell.display()),
        );
    let Some(mut recipe) = in_bare_container(&place) else {
        return;
    };
    Outcome::of(&mut recipe).exits(1);
    assert_eq!(place.json(RESULTS).get("score"), None);
}
