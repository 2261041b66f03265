use crate::support::*;

fn package(changes: &[(&str, &str)]) -> Place {
    let place = Place::new();
    let xml = std::fs::read_to_string(repository("tests/fixtures/problem.xml")).unwrap();
    place.write(
        "p/problem.xml",
        changes
            .iter()
            .fold(xml, |xml, (old, new)| xml.replace(old, new)),
    );
    (1..=4).for_each(|test| {
        _ = place
            .write(&format!("p/tests/0{test}"), format!("{test}\r\n"))
            .write(&format!("p/tests/0{test}.a"), format!("{test}\r\n"))
    });
    place.write_all(&[
        (
            "p/files/check.sh",
            &script("grep -q half $2 && echo points 10 >&2 && exit 7; cmp -s $2 $3"),
        ),
        ("p/files/valid.sh", &script("grep -q '^[0-9]$'")),
        ("p/solutions/main.sh", &script("cat")),
        ("p/solutions/wrong.sh", &script("echo 1")),
    ]);
    place
}

#[test]
fn limits_groups_and_points_come_from_the_xml() {
    let place = package(&[]);
    place
        .run("list p")
        .says("Echo")
        .says("limits.time 1.5 s")
        .says("limits.memory 256 MB")
        .says("1 tests/01 sample");
    for (command, expected, score) in [
        ("cat", "AC AC AC AC", 100.0),
        ("sed s/2/x/", "AC WA SKIP SKIP", 0.0),
        ("sed s/3/x/", "AC AC WA AC", 70.0),
        ("sed s/4/half/", "AC AC AC PA", 80.0),
    ] {
        let result = place.grade(&format!("-- {command}"));
        assert_eq!(
            (verdicts(&result), &result["score"]),
            (expected.into(), &score.into()),
            "{command}"
        );
    }
}

#[test]
fn tagged_solutions_are_verified() {
    package(&[])
        .run("verify p")
        .exits(0)
        .says("solutions/wrong.sh WA .WWW");
    package(&[("wrong-answer", "time-limit-exceeded")])
        .run("verify p")
        .exits(1)
        .says("but got WA on tests/02");
}

#[test]
fn named_files_replace_the_standard_streams() {
    let place = package(&[(
        "input-file=\"\" output-file=\"\"",
        "input-file=\"e.in\" output-file=\"e.out\"",
    )]);
    assert_verdict(&place.grade_source("a.sh", script("cp e.in e.out")), "AC");
}

#[test]
fn what_we_lack_or_the_package_lacks_is_named() {
    package(&[("run-count=\"1\"", "run-count=\"2\"")])
        .run("run p")
        .exits(2)
        .says("`run-count`");
    package(&[("each-test", "best-test")])
        .run("run p")
        .exits(2)
        .says("`best-test`");
    package(&[("tests/%02d<", "../%02d<")])
        .run("run p")
        .exits(2)
        .says("leaves the package");
    package(&[("</judging>", "")])
        .run("run p")
        .exits(2)
        .says("p/problem.xml");
    package(&[])
        .remove("p/tests/03")
        .run("run p")
        .exits(2)
        .says("download the full");
}

#[test]
fn a_missing_answer_is_never_an_empty_one() {
    package(&[])
        .remove("p/tests/03.a")
        .run("run p -- true")
        .exits(2)
        .says("tests/03 has no expected output");
}

#[test]
fn no_points_on_a_test_that_is_worth_none_loses_its_group() {
    let place = package(&[]);
    place.write(
        "p/files/check.sh",
        script("echo reading >&2; cmp -s $2 $3 && exit; echo points 0 >&2; exit 7"),
    );
    assert_eq!(verdicts(&place.grade("-- sed s/1/x/")), "WA SKIP SKIP SKIP");
}

#[test]
fn validators_and_checkers_are_told_the_group() {
    let place = package(&[]);
    place.write(
        "p/files/valid.sh",
        script("test \"$*\" = '--testset tests --group easy'"),
    );
    place
        .run("verify p")
        .exits(1)
        .says("tests/03 is not a valid")
        .never_says("tests/02 is not a valid");
    place.write(
        "p/files/check.sh",
        script("# checker.group()\ntest $7 = easy"),
    );
    assert_eq!(verdicts(&place.grade("-- cat")), "AC AC WA WA");
}

#[test]
fn a_contest_stands_for_its_problems() {
    let place = package(&[]);
    let files = ["a", "b"].into_iter().flat_map(|name| {
        place
            .snapshot("p")
            .into_iter()
            .map(move |(file, content)| (format!("round/problems/{name}/{file}"), content))
    });
    place.write(
        "round.zip",
        zip(files.chain([("round/contest.xml".into(), b"<contest/>".to_vec())])),
    );
    assert_eq!(
        each(
            &place.run("run round.zip --json -").exits(0).json()["results"],
            "problem"
        ),
        "a b"
    );
}
