//! Finding the cases in a problem's folder.

use crate::support::*;

/// The names of the cases of `p`, each of which must have its input as its answer.
#[track_caller]
fn names(place: &Place) -> String {
    let result = place.grade("-- cat");
    assert_verdict(&result, "AC");
    case_names(&result)
}

#[test]
fn cases_come_in_natural_order_with_samples_first_and_litter_ignored() {
    let place = Place::new();
    for name in [
        "10",
        "2",
        "1",
        "z/example-1",
        "submissions/x/1",
        ".hidden/1",
    ] {
        place.case(name, "a\n", "a\n");
    }
    for litter in ["p/__MACOSX/._1.in", "p/.DS_Store", "p/1.in~", "p/a.out"] {
        place.write(litter, "x");
    }
    place.link("p/z/loop", ".").link("p/itself", "itself");
    assert_eq!(names(&place), "z/example-1 1 2 10");
    place.run("run p -- cat").never_says("warning");
}

/// The two files of a case, and the name that it gets.
struct Layout {
    input: &'static str,
    expected: &'static str,
    name: &'static str,
}

const LAYOUTS: &[Layout] = &[
    Layout {
        input: "1.IN",
        expected: "1.OUT",
        name: "1",
    },
    Layout {
        input: "1.in.txt",
        expected: "1.out.txt",
        name: "1",
    },
    Layout {
        input: "a.in",
        expected: "a.ans",
        name: "a",
    },
    Layout {
        input: "x/b.in",
        expected: "x/b.expected",
        name: "x/b",
    },
    Layout {
        input: "test/sample-1.in",
        expected: "test/sample-1.out",
        name: "test/sample-1",
    },
    Layout {
        input: "in/big_01",
        expected: "out/big_01",
        name: "in/big_01",
    },
    Layout {
        input: "in/01.txt",
        expected: "out/01.txt",
        name: "in/01",
    },
    Layout {
        input: "in/x.in",
        expected: "out/x.out",
        name: "in/x",
    },
    Layout {
        input: "input/input00.txt",
        expected: "output/output00.txt",
        name: "input/input00",
    },
    Layout {
        input: "tests/01",
        expected: "tests/01.a",
        name: "tests/01",
    },
    Layout {
        input: "input1.txt",
        expected: "output1.txt",
        name: "input1",
    },
    Layout {
        input: "01/SUM.INP",
        expected: "01/SUM.OUT",
        name: "01/SUM",
    },
];

fn problem_in(layout: &Layout) -> Place {
    let place = Place::new();
    place.write(&format!("p/{}", layout.input), "a\n");
    place.write(&format!("p/{}", layout.expected), "a\n");
    place
}

#[test]
fn every_known_layout_is_found_without_a_flag() {
    for layout in LAYOUTS {
        assert_eq!(names(&problem_in(layout)), layout.name);
    }
}

#[test]
fn regen_writes_a_missing_answer_where_its_layout_finds_it() {
    for layout in LAYOUTS {
        let place = problem_in(layout);
        place.remove(&format!("p/{}", layout.expected));
        place.write("right.sh", script("cat"));
        place.run("regen p --with right.sh").exits(0);
        assert_eq!(names(&place), layout.name);
    }
}

#[test]
fn files_marked_as_input_and_output_are_no_cases_beside_others() {
    let place = Place::new();
    place.case("1", "a\n", "a\n");
    place.write_all(&[("p/input2.txt", "b\n"), ("p/output2.txt", "c\n")]);
    assert_eq!(names(&place), "1");
}

#[test]
fn add_does_not_put_a_case_where_it_would_hide_the_marked_ones() {
    let place = Place::new();
    place.write_all(&[("p/input1.txt", "a\n"), ("p/output1.txt", "a\n")]);
    place
        .run_with_input("add p --answer b", "b\n")
        .exits(2)
        .says("in its own layout");
}

fn problem_in_another_layout(settings: &str) -> Place {
    let place = Place::new();
    place.write_all(&[
        ("p/problem.toml", settings),
        ("p/t/1.txt", "a\n"),
        ("p/t/1.answer.txt", "a\n"),
        ("p/t/2.txt", "b\n"),
        ("p/t/2.answer.txt", "b\n"),
    ]);
    place
}

#[test]
fn patterns_find_any_other_layout() {
    let settings = "[cases]\ninput = 't/*.txt'\nexpected = 't/*.answer.txt'";
    assert_eq!(names(&problem_in_another_layout(settings)), "t/1 t/2");
}

#[test]
fn a_pattern_that_matches_nothing_is_refused() {
    let place = problem_in_another_layout("[cases]\ninput = 'q*'\nexpected = 'a*'");
    place.run("run p -- cat").exits(2).says("matches no file");
}

#[test]
fn an_answer_without_an_input_gets_a_warning() {
    let place = Place::new();
    place.case("1", "a\n", "a\n").write("p/4.out", "a\n");
    place
        .run("run p -- cat")
        .exits(0)
        .says("warning: no input belongs to p/4.out");
}

#[test]
fn an_input_without_an_answer_is_refused() {
    let place = Place::new();
    place.case("1", "a\n", "a\n").write("p/3.in", "");
    place
        .run("run p -- cat")
        .exits(2)
        .says("add p/3.out")
        .says("gradekit try p PROGRAM --input p/3.in");
}

#[test]
fn two_expected_files_must_agree() {
    let place = Place::new();
    place.case("5", "a\n", "a\n").write("p/5.ans", "a\r\n");
    place.run("run p -- cat").exits(0);
    place.write("p/5.ans", "b\n");
    place
        .run("run p -- cat")
        .exits(2)
        .says("p/5.ans and p/5.out differ");
}

#[test]
fn no_cases_is_never_a_pass() {
    let place = Place::new();
    place.write("p/notes.md", "");
    place
        .run("run p -- cat")
        .exits(2)
        .says("has no cases")
        .says("[cases]");
}

#[test]
fn the_case_flag_chooses_by_pattern() {
    let result = Place::new()
        .echo_problem()
        .grade("--case 'secret/*' -- cat");
    assert_eq!(case_names(&result), "secret/1 secret/2");
}

#[test]
fn choosing_no_case_is_never_a_pass() {
    Place::new()
        .echo_problem()
        .run("run p --case 'nothing*' -- cat")
        .exits(2)
        .says("matches no case");
}

#[test]
fn an_answer_that_cannot_be_read_is_named_with_its_cause() {
    let place = Place::as_ordinary_user();
    place.echo_problem().set_mode("p/secret/1.out", 0);
    place
        .run("run p right.sh")
        .exits(2)
        .says("p/secret/1.out: Permission denied");

    place
        .remove("p/secret/1.out")
        .link("p/secret/1.out", "gone");
    place
        .run("run p right.sh")
        .exits(2)
        .says("p/secret/1.out: No such file");
}
