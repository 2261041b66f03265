//! A problem's own checker, in each protocol.

use serde_json::Value;

use crate::support::*;

/// The result of a checker script on a case whose input is `I` and whose answer is `A`, where the
/// program prints `O`.
fn checked(protocol: &str, checker: &str) -> Value {
    let settings = format!(
        "limits.tool_time = '0.5s'\n\
         [compare]\nchecker = 'check.sh'\nprotocol = '{protocol}'"
    );
    Place::new()
        .case("sample/1", "I\n", "A\n")
        .write("p/check.sh", script(checker))
        .write("p/problem.toml", settings)
        .grade("-- echo O")
}

#[test]
fn each_protocol_gets_its_files_in_its_order() {
    for (protocol, checker) in [
        ("testlib", "test $(cat $1)$(cat $2)$(cat $3) = IOA"),
        ("boj", "test $(cat $1)$(cat $2)$(cat $3) = IAO"),
        ("cms", "test $(cat $1)$(cat $2)$(cat $3) = IAO && echo 1.0"),
        (
            "kattis",
            "test $(cat $1)$(cat $2)$(cat) = IAO && touch $3judgemessage.txt && exit 42",
        ),
    ] {
        assert_verdict(&checked(protocol, checker), "AC");
    }
}

/// A checker that gives `why` as its reason, and the mark that follows.
struct Answer {
    protocol: &'static str,
    checker: &'static str,
    verdict: &'static str,
    score: f64,
}

const ANSWERS: &[Answer] = &[
    Answer {
        protocol: "testlib",
        checker: "echo why >&2; exit 1",
        verdict: "WA",
        score: 0.0,
    },
    Answer {
        protocol: "testlib",
        checker: "echo why >&2; exit 2",
        verdict: "WA",
        score: 0.0,
    },
    Answer {
        protocol: "testlib",
        checker: "echo points 0.25 why >&2; exit 7",
        verdict: "PA",
        score: 25.0,
    },
    Answer {
        protocol: "testlib",
        checker: "echo 'partially correct (3) why' >&2; exit 3",
        verdict: "PA",
        score: 3.0,
    },
    Answer {
        protocol: "boj",
        checker: "echo why; exit 9",
        verdict: "WA",
        score: 0.0,
    },
    Answer {
        protocol: "cms",
        checker: "echo 0.5; echo why >&2",
        verdict: "PA",
        score: 50.0,
    },
    Answer {
        protocol: "cms",
        checker: "echo 0; echo why >&2",
        verdict: "WA",
        score: 0.0,
    },
    Answer {
        protocol: "kattis",
        checker: "echo why > $3/teammessage.txt; exit 43",
        verdict: "WA",
        score: 0.0,
    },
    Answer {
        protocol: "kattis",
        checker: "echo why > $3/teammessage.txt; echo 0.75 > $3/score.txt; exit 42",
        verdict: "PA",
        score: 75.0,
    },
];

#[test]
fn answers_within_a_protocol_give_verdicts_scores_and_messages() {
    for answer in ANSWERS {
        let result = checked(answer.protocol, answer.checker);
        assert_eq!(result["verdict"], answer.verdict, "{}", answer.checker);
        assert_eq!(result["score"], answer.score, "{}", answer.checker);
        assert_mentions(&result["cases"][0]["message"], "why");
    }
}

#[test]
fn anything_outside_a_protocol_is_our_failure() {
    for (protocol, checker) in [
        ("testlib", "exit 3"),
        ("testlib", "exit 42"),
        ("testlib", "echo points 2 >&2; exit 7"),
        ("testlib", "sleep 30"),
        ("boj", "kill -ABRT $$"),
        ("cms", "echo nan"),
        ("cms", "echo 1; exit 1"),
        ("kattis", "exit 0"),
    ] {
        let result = checked(protocol, checker);
        assert_eq!(result["verdict"], "JE", "{checker}");
        assert_eq!(result["score"], Value::Null, "{checker}");
    }
}

/// Runs a right program on the echo problem, with this file as the checker.
fn run_with_checker(name: &str, source: &str) -> Outcome {
    Place::new()
        .echo_problem()
        .write("p/problem.toml", format!("compare.checker = '{name}'"))
        .write(&format!("p/{name}"), source)
        .run("run p right.sh")
}

#[test]
fn a_checker_that_does_not_compile_is_our_failure() {
    run_with_checker("check.c", "int main() { oops }")
        .exits(3)
        .says("the checker p/check.c does not compile")
        .says("check.c:1:");
}

#[test]
fn a_checker_that_raises_is_our_failure() {
    if !installed(&["python3"]) {
        return;
    }
    run_with_checker("check.py", "int('x')")
        .exits(3)
        .says("ValueError");
}

#[test]
fn a_checker_that_exits_with_a_message_rejects_the_output() {
    if !installed(&["python3"]) {
        return;
    }
    run_with_checker("check.py", "import sys\nsys.exit('Error: too short')").exits(1);
}

/// A checker that exits with the macro CODE, which the problem's `lib.h` sets to 0.
fn checker_with_a_header() -> Place {
    let place = Place::new();
    place.write_all(&[
        ("p/1.in", "no answer file\n"),
        ("p/lib.h", "#define CODE 0"),
        (
            "p/tools/check.c",
            "#include <lib.h>\nint main() { return CODE; }",
        ),
    ]);
    place
}

#[test]
fn a_checker_finds_the_problems_headers() {
    let place = checker_with_a_header();
    place.write("p/problem.toml", "compare.checker = 'tools/check.c'");
    place.run("run p -- echo").exits(0);
}

#[test]
fn a_checker_may_be_a_folder_whose_own_headers_come_first() {
    let place = checker_with_a_header();
    place.write("p/tools/lib.h", "#define CODE 1");
    place.write("p/problem.toml", "compare.checker = 'tools'");
    place.run("run p -- echo").exits(1);
}

#[test]
fn staff_messages_stay_out_of_what_students_see() {
    let settings = "[compare]\nchecker = 'check.sh'\nprotocol = 'kattis'";
    let checker = "echo STAFF > $3judgemessage.txt; echo TEAM > $3teammessage.txt; exit 43";
    let place = Place::new();
    place
        .case("sample/1", "1\n", "1\n")
        .write("p/problem.toml", settings)
        .write("p/check.sh", script(checker));
    place
        .run("run p --gradescope g.json -- cat")
        .exits(1)
        .says("STAFF")
        .says("TEAM");
    let for_students = place.read("g.json");
    assert_contains(&for_students, "TEAM");
    assert_lacks(&for_students, "STAFF");
}

#[test]
fn regen_check_accepts_any_answer_that_the_checker_accepts() {
    let place = Place::new();
    place.copy_in("problems/maze-path", "p");
    let other_path = match place.read("p/sample/1.out").as_str() {
        "DDRR\n" => "RRDD\n",
        _ => "DDRR\n",
    };
    place.write("p/sample/1.out", other_path);
    place.run("regen p --check").exits(0);

    place.write("p/sample/1.out", "DRDR\n");
    place
        .run("regen p --check")
        .exits(1)
        .says("stale sample/1.out");
}
