use serde_json::Value;

use crate::support::*;

/// The case's input is `I`, its answer `A`, and the program prints `O`.
fn checked(protocol: &str, checker: &str) -> Value {
    let place = Place::new();
    place
        .case("sample/1", "I\n", "A\n")
        .write("p/check.sh", script(checker));
    place
        .write(
            "p/problem.toml",
            format!("limits.tool_time = '0.5s'\n[compare]\nchecker = 'check.sh'\nprotocol = '{protocol}'"),
        )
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

#[test]
fn answers_within_a_protocol_give_verdicts_scores_and_messages() {
    for (protocol, checker, verdict, score) in [
        ("testlib", "echo why >&2; exit 1", "WA", 0.0),
        ("testlib", "echo why >&2; exit 2", "WA", 0.0),
        ("testlib", "echo points 0.25 why >&2; exit 7", "PA", 25.0),
        (
            "testlib",
            "echo 'partially correct (3) why' >&2; exit 3",
            "PA",
            3.0,
        ),
        ("boj", "echo why; exit 9", "WA", 0.0),
        ("cms", "echo 0.5; echo why >&2", "PA", 50.0),
        ("cms", "echo 0; echo why >&2", "WA", 0.0),
        (
            "kattis",
            "echo why > $3/teammessage.txt; exit 43",
            "WA",
            0.0,
        ),
        (
            "kattis",
            "echo why > $3/teammessage.txt; echo 0.75 > $3/score.txt; exit 42",
            "PA",
            75.0,
        ),
    ] {
        let result = checked(protocol, checker);
        assert_eq!(
            (&result["verdict"], &result["score"]),
            (&verdict.into(), &score.into()),
            "{checker}"
        );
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
        assert_eq!(
            (&result["verdict"], &result["score"]),
            (&"JE".into(), &Value::Null),
            "{checker}"
        );
    }
}

#[test]
fn a_checker_that_does_not_compile_or_raises_is_our_failure() {
    let place = Place::new();
    place
        .echo_problem()
        .write("p/problem.toml", "compare.checker = 'check.c'")
        .write("p/check.c", "int main() { oops }");
    place
        .run("run p right.sh")
        .exits(3)
        .says("the checker p/check.c does not compile")
        .says("check.c:1:");
    if installed(&["python3"]) {
        place
            .write("p/problem.toml", "compare.checker = 'check.py'")
            .write("p/check.py", "int('x')")
            .run("run p right.sh")
            .exits(3)
            .says("ValueError");
        place
            .write("p/check.py", "import sys\nsys.exit('Error: too short')")
            .run("run p right.sh")
            .exits(1);
    }
}

#[test]
fn a_checker_finds_its_headers_and_may_be_a_folder() {
    let place = Place::new();
    place
        .write("p/1.in", "no answer file\n")
        .write("p/lib.h", "#define CODE 0")
        .write(
            "p/tools/check.c",
            "#include <lib.h>\nint main() { return CODE; }",
        );
    place
        .write("p/problem.toml", "compare.checker = 'tools/check.c'")
        .run("run p -- echo")
        .exits(0);
    place
        .write("p/tools/lib.h", "#define CODE 1")
        .write("p/problem.toml", "compare.checker = 'tools'")
        .run("run p -- echo")
        .exits(1);
}

#[test]
fn staff_messages_stay_out_of_what_students_see() {
    let place = Place::new();
    place.case("sample/1", "1\n", "1\n").write(
        "p/problem.toml",
        "[compare]\nchecker = 'check.sh'\nprotocol = 'kattis'",
    );
    place.write(
        "p/check.sh",
        script("echo STAFF > $3judgemessage.txt; echo TEAM > $3teammessage.txt; exit 43"),
    );
    place
        .run("run p --gradescope g.json -- cat")
        .exits(1)
        .says("STAFF")
        .says("TEAM");
    assert!(place.read("g.json").contains("TEAM") && !place.read("g.json").contains("STAFF"));
}

#[test]
fn regen_check_accepts_any_answer_that_the_checker_accepts() {
    let place = Place::new();
    let other = if place
        .copy_in("problems/maze-path", "p")
        .read("p/sample/1.out")
        == "DDRR\n"
    {
        "RRDD\n"
    } else {
        "DDRR\n"
    };
    place
        .write("p/sample/1.out", other)
        .run("regen p --check")
        .exits(0);
    place
        .write("p/sample/1.out", "DRDR\n")
        .run("regen p --check")
        .exits(1)
        .says("stale sample/1.out");
}
