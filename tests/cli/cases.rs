use std::os::unix::fs::symlink;

use crate::support::*;

fn names(place: &Place) -> String {
    let result = place.grade("-- cat");
    assert_verdict(&result, "AC");
    each(&result["cases"], "name")
}

#[test]
fn cases_come_in_natural_order_with_samples_first_and_litter_ignored() {
    let place = Place::new();
    [
        "10",
        "2",
        "1",
        "z/example-1",
        "submissions/x/1",
        ".hidden/1",
    ]
    .iter()
    .for_each(|name| _ = place.case(name, "a\n", "a\n"));
    place.write_all(&[
        ("p/__MACOSX/._1.in", "x"),
        ("p/.DS_Store", "x"),
        ("p/1.in~", "x"),
        ("p/a.out", "x"),
    ]);
    symlink(".", place.path("p/z/loop")).unwrap();
    symlink("itself", place.path("p/itself")).unwrap();
    assert_eq!(names(&place), "z/example-1 1 2 10");
    place.run("run p -- cat").never_says("warning");
}

#[test]
fn every_known_layout_is_found_without_a_flag() {
    for (input, expected, name) in [
        ("1.IN", "1.OUT", "1"),
        ("1.in.txt", "1.out.txt", "1"),
        ("a.in", "a.ans", "a"),
        ("x/b.in", "x/b.expected", "x/b"),
        ("test/sample-1.in", "test/sample-1.out", "test/sample-1"),
        ("in/big_01", "out/big_01", "in/big_01"),
        ("in/01.txt", "out/01.txt", "in/01"),
        ("in/x.in", "out/x.out", "in/x"),
        ("input/input00.txt", "output/output00.txt", "input/input00"),
        ("tests/01", "tests/01.a", "tests/01"),
    ] {
        let place = Place::new();
        place
            .write(&format!("p/{input}"), "a\n")
            .write(&format!("p/{expected}"), "a\n");
        assert_eq!(names(&place), name);
        place
            .remove(&format!("p/{expected}"))
            .write("right.sh", script("cat"))
            .run("regen p --with right.sh")
            .exits(0);
        assert_eq!(names(&place), name, "after regen");
    }
}

#[test]
fn patterns_find_any_other_layout() {
    let place = Place::new();
    place.write(
        "p/problem.toml",
        "[cases]\ninput = 't/*.txt'\nexpected = 't/*.answer.txt'",
    );
    place.write_all(&[
        ("p/t/1.txt", "a\n"),
        ("p/t/1.answer.txt", "a\n"),
        ("p/t/2.txt", "b\n"),
        ("p/t/2.answer.txt", "b\n"),
    ]);
    assert_eq!(names(&place), "t/1 t/2");
    place
        .write("p/problem.toml", "[cases]\ninput = 'q*'\nexpected = 'a*'")
        .run("run p -- cat")
        .exits(2)
        .says("matches no file");
}

#[test]
fn half_a_case_is_named() {
    let place = Place::new();
    place
        .case("1", "a\n", "a\n")
        .write("p/4.out", "a\n")
        .run("run p -- cat")
        .exits(0)
        .says("warning: no input belongs to p/4.out");
    place
        .write("p/3.in", "")
        .run("run p -- cat")
        .exits(2)
        .says("p/3.in")
        .says("gradekit regen p");
}

#[test]
fn two_expected_files_must_agree() {
    let place = Place::new();
    place
        .case("5", "a\n", "a\n")
        .write("p/5.ans", "a\r\n")
        .run("run p -- cat")
        .exits(0);
    place
        .write("p/5.ans", "b\n")
        .run("run p -- cat")
        .exits(2)
        .says("p/5.ans and p/5.out differ");
}

#[test]
fn no_cases_is_never_a_pass() {
    let place = Place::new();
    place
        .write("p/notes.md", "")
        .run("run p -- cat")
        .exits(2)
        .says("has no cases");
    place
        .echo_problem()
        .run("run p --case 'nothing*' -- cat")
        .exits(2)
        .says("matches no case");
    assert_eq!(
        each(&place.grade("--case 'secret/*' -- cat")["cases"], "name"),
        "secret/1 secret/2"
    );
}

#[test]
fn what_cannot_be_read_or_run_is_named_with_its_cause() {
    let place = Place::as_ordinary_user();
    place
        .echo_problem()
        .run("run p nowhere")
        .exits(2)
        .says("nowhere: No such file");
    place
        .write("notes", "hello")
        .run("run p notes")
        .exits(2)
        .says("notes is not executable");
    place
        .run("run p -- ./notes")
        .exits(2)
        .says("not executable");
    place
        .run("run nowhere")
        .exits(2)
        .says("there is no problem nowhere");
    place
        .set_mode("p/secret/1.out", 0)
        .run("run p right.sh")
        .exits(2)
        .says("p/secret/1.out: Permission denied");
    symlink(
        "gone",
        place.remove("p/secret/1.out").path("p/secret/1.out"),
    )
    .unwrap();
    place
        .run("run p right.sh")
        .exits(2)
        .says("p/secret/1.out: No such file");
}

#[test]
fn a_problem_is_a_path_then_a_name_under_problems_then_the_bundled_one() {
    let place = Place::new();
    assert!(
        place.run("run 2178 --json -").exits(0).result()["total"]
            .as_u64()
            .unwrap()
            >= 34
    );
    place.write_all(&[
        ("problems/2178/1.in", "a\n"),
        ("problems/2178/1.out", "a\n"),
    ]);
    assert_eq!(
        place.run("run 2178 --json - -- cat").exits(0).result()["total"],
        1
    );
}

#[test]
fn a_folder_of_problems_stands_for_all_of_them() {
    let place = Place::new();
    for name in ["one", "two"] {
        place.write(
            &format!("set/{name}/problem.toml"),
            "reference = '../../right.sh'",
        );
        place
            .write(&format!("set/{name}/1.in"), name)
            .write(&format!("set/{name}/1.out"), name);
    }
    place
        .write("right.sh", script("cat"))
        .write("mine/two.sh", script("cat"));
    assert_eq!(
        each(
            &place.run("run set --json -").exits(0).json()["results"],
            "problem"
        ),
        "one two"
    );
    assert_eq!(
        each(
            &place.run("run set mine --json -").exits(1).json()["results"],
            "verdict"
        ),
        "MISSING AC"
    );
    assert_eq!(
        each(
            &place.run("run set mine/two.sh --json -").exits(0).json()["results"],
            "problem"
        ),
        "two"
    );
}

#[test]
fn the_solver_is_a_filter_that_never_answers_a_broken_maze() {
    let place = Place::new();
    assert_eq!(
        place
            .run_with_input("solve 2178", "2 3\r\n1\t1\t0\r\n\r\n0 1 1")
            .exits(0)
            .stdout,
        "4\n"
    );
    assert_eq!(
        place
            .run_with_input("solve 2178", "2 2\n1x\n11\n")
            .exits(2)
            .says("line 2, column 2")
            .stdout,
        ""
    );
}
