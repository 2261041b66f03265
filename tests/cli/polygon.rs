//! Packages from Polygon.

use crate::support::*;

/// The package `p` of `tests/fixtures/problem.xml`: four tests whose answer is their input.
fn package() -> Place {
    let place = Place::new();
    place.write(
        "p/problem.xml",
        read_repository("tests/fixtures/problem.xml"),
    );
    for test in 1..=4 {
        place.write(&format!("p/tests/0{test}"), format!("{test}\r\n"));
        place.write(&format!("p/tests/0{test}.a"), format!("{test}\r\n"));
    }
    let checker = "grep -q half $2 && echo points 10 >&2 && exit 7; cmp -s $2 $3";
    place
        .write("p/files/check.sh", script(checker))
        .write("p/files/valid.sh", script("grep -q '^[0-9]$'"))
        .write("p/solutions/main.sh", script("cat"))
        .write("p/solutions/wrong.sh", script("echo 1"));
    place
}

/// The package, with some text of its XML replaced.
fn edited_package(old: &str, new: &str) -> Place {
    let place = package();
    place.edit("p/problem.xml", old, new);
    place
}

#[test]
fn the_title_limits_and_samples_come_from_the_xml() {
    package()
        .run("list p")
        .says("Echo")
        .says("limits.time 1.5 s")
        .says("limits.memory 256 MB")
        .says("1 tests/01 sample");
}

#[test]
fn groups_and_points_come_from_the_xml() {
    struct Row {
        command: &'static str,
        verdicts: &'static str,
        score: f64,
    }
    let rows = [
        Row {
            command: "cat",
            verdicts: "AC AC AC AC",
            score: 100.0,
        },
        Row {
            command: "sed s/2/x/",
            verdicts: "AC WA SKIP SKIP",
            score: 0.0,
        },
        Row {
            command: "sed s/3/x/",
            verdicts: "AC AC WA AC",
            score: 70.0,
        },
        Row {
            command: "sed s/4/half/",
            verdicts: "AC AC AC PA",
            score: 80.0,
        },
    ];
    let place = package();
    for row in rows {
        let result = place.grade(&format!("-- {}", row.command));
        assert_eq!(verdicts(&result), row.verdicts, "{}", row.command);
        assert_eq!(result["score"], row.score, "{}", row.command);
    }
}

#[test]
fn solutions_that_fit_their_tags_are_verified() {
    package()
        .run("verify p")
        .exits(0)
        .says("solutions/wrong.sh WA .WWW");
}

#[test]
fn a_solution_that_does_not_fit_its_tag_is_named() {
    edited_package("wrong-answer", "time-limit-exceeded")
        .run("verify p")
        .exits(1)
        .says("but got WA on tests/02");
}

#[test]
fn named_files_replace_the_standard_streams() {
    let place = edited_package(
        "input-file=\"\" output-file=\"\"",
        "input-file=\"e.in\" output-file=\"e.out\"",
    );
    assert_verdict(&place.grade_source("a.sh", script("cp e.in e.out")), "AC");
}

#[test]
fn what_we_lack_is_refused_by_name() {
    edited_package("run-count=\"1\"", "run-count=\"2\"")
        .run("run p")
        .exits(2)
        .says("`run-count`");
    edited_package("each-test", "best-test")
        .run("run p")
        .exits(2)
        .says("`best-test`");
}

#[test]
fn a_path_that_leaves_the_package_is_refused() {
    edited_package("tests/%02d<", "../%02d<")
        .run("run p")
        .exits(2)
        .says("leaves the package");
}

#[test]
fn broken_xml_is_refused_by_its_file() {
    edited_package("</judging>", "")
        .run("run p")
        .exits(2)
        .says("p/problem.xml");
}

#[test]
fn a_missing_test_without_a_generator_is_refused() {
    package()
        .remove("p/tests/03")
        .run("run p")
        .exits(2)
        .says("names no generator for it");
}

#[test]
fn a_missing_answer_comes_from_the_main_solution() {
    let place = package();
    place.remove("p/tests/03.a");
    assert_eq!(verdicts(&place.grade("-- cat")), "AC AC AC AC");
    assert_eq!(verdicts(&place.grade("-- sed /3/d")), "AC AC WA AC");
}

#[test]
fn points_on_a_test_that_is_worth_none_give_no_mark() {
    let place = edited_package(
        "group=\"hard\" points=\"30\"/>\n      </",
        "points=\"0.0\"/></",
    );
    place
        .run("run p -- sed s/4/half/")
        .exits(3)
        .says("gave points (10) on a test that is worth none");
}

#[test]
fn points_on_a_free_sample_accept_it() {
    assert_eq!(
        verdicts(&package().grade("-- sed s/1/half/")),
        "AC AC AC AC"
    );
}

#[test]
fn a_missing_answer_is_never_an_empty_one() {
    edited_package("tag=\"main\"", "tag=\"accepted\"")
        .remove("p/tests/03.a")
        .run("run p -- true")
        .exits(2)
        .says("tests/03 has no expected output");
}

#[test]
fn no_points_on_a_test_that_is_worth_none_loses_its_group() {
    let place = package();
    let checker = "echo reading >&2; cmp -s $2 $3 && exit; echo points 0 >&2; exit 7";
    place.write("p/files/check.sh", script(checker));
    assert_eq!(verdicts(&place.grade("-- sed s/1/x/")), "WA SKIP SKIP SKIP");
}

#[test]
fn validators_are_told_the_group() {
    let place = package();
    let validator = "test \"$*\" = '--testset tests --group easy'";
    place.write("p/files/valid.sh", script(validator));
    place
        .run("verify p")
        .exits(1)
        .says("tests/03 is not a valid")
        .never_says("tests/02 is not a valid");
}

#[test]
fn a_checker_that_asks_is_told_the_group() {
    let place = package();
    let checker = "# checker.group()\ntest $7 = easy";
    place.write("p/files/check.sh", script(checker));
    assert_eq!(verdicts(&place.grade("-- cat")), "AC AC WA WA");
}

#[test]
fn a_contest_stands_for_its_problems() {
    let place = package();
    let mut entries = Vec::new();
    for problem in ["a", "b"] {
        for (name, content) in place.snapshot("p") {
            entries.push((format!("round/problems/{problem}/{name}"), content));
        }
    }
    entries.push(("round/contest.xml".to_owned(), b"<contest/>".to_vec()));
    place.write("round.zip", zip(entries));
    let report = place.run("run round.zip --json -").exits(0).json();
    assert_eq!(each(&report["results"], "problem"), "a b");
}
