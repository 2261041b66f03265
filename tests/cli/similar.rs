//! `gradekit similar` and `class --similar`. The programs count the islands on a map.

use serde_json::{Value, json};

use crate::support::*;

fn program(name: &str) -> String {
    read_repository(&format!("tests/fixtures/similar/{name}.c"))
}

/// Three students who worked apart.
fn honest_class() -> Place {
    let place = Place::new();
    place
        .write("class/student-01.c", program("queue"))
        .write("class/student-02.c", program("recursive"))
        .write("class/student-03.c", program("sets"));
    place
}

fn class_with_a_copy() -> Place {
    let place = honest_class();
    place.write("class/student-04.c", program("queue-disguised"));
    place
}

fn compare(place: &Place, arguments: &str) -> Value {
    let outcome = place.run(&format!("similar class {arguments} --json -"));
    outcome.exits(0).json()
}

/// Each pair as `a+b`.
fn pairs(report: &Value) -> Vec<String> {
    let pairs = report["similar"].as_array().unwrap().iter();
    let name = |it: &Value| it.as_str().unwrap().replace("student-", "");
    pairs
        .map(|it| format!("{}+{}", name(&it["a"]), name(&it["b"])))
        .collect()
}

#[test]
fn honest_programs_are_not_listed() {
    let place = honest_class();
    assert_eq!(compare(&place, "")["similar"], json!([]));
    let all = compare(&place, "--all");
    assert!(all["similar"][0]["score"].as_f64().unwrap() < 0.1, "{all}");
    place
        .run("similar class")
        .exits(0)
        .says("no pair stands out among 3 hand-ins");
}

#[test]
fn a_disguised_copy_is_found_with_its_evidence() {
    let place = class_with_a_copy();
    let report = compare(&place, "");
    assert_eq!(pairs(&report), ["01+04"]);
    assert!(
        report["similar"][0]["score"].as_f64().unwrap() > 0.8,
        "{report}"
    );
    place
        .run("similar class")
        .says("both have the comment \"the floding eats the whole iland\"")
        .says("both have the number 48611")
        .never_says("%d")
        .says("evidence, not a verdict");
}

#[test]
fn identical_files_are_one_group_even_where_they_are_the_whole_class() {
    let place = Place::new();
    for student in 1..=3 {
        place.write(&format!("class/student-0{student}.c"), program("sets"));
    }
    let report = compare(&place, "");
    assert_eq!(pairs(&report), ["01+02", "01+03", "02+03"]);
    assert_eq!(each(&report["similar"], "score"), "1.0 1.0 1.0");
    assert_eq!(each(&report["similar"], "group"), "1 1 1");
}

#[test]
fn a_copy_is_found_across_files_archives_and_encodings() {
    let place = honest_class();
    let whole = program("sets");
    let (helpers, main) = whole.split_at(whole.find("int main").unwrap());
    let files = [
        ("src/sets.h", helpers.replace('\n', "\r\n").into_bytes()),
        ("src/main.c.txt", utf16(main)),
        ("README.md", program("queue").into_bytes()),
    ];
    place.write("class/student-04.zip", zip(files));
    assert_eq!(pairs(&compare(&place, "")), ["03+04"]);
}

#[test]
fn broken_code_and_unknown_languages_are_compared() {
    let place = honest_class();
    let broken = program("sets")
        .replace("find(a);", "find(a")
        .replace("return a;\n}", "return a;");
    place
        .write("class/student-04.c", broken)
        .write(
            "class/student-05/a.zig",
            program("recursive").replace("for", "loop"),
        )
        .write(
            "class/student-06/b.zig",
            program("recursive").replace("for", "loop"),
        );
    let found = pairs(&compare(&place, ""));
    for pair in ["03+04", "05+06"] {
        assert!(found.contains(&pair.to_owned()), "{found:?}");
    }
}

/// The students call the same long function, which they were given.
fn class_with_starter() -> Place {
    let place = Place::new();
    let given = program("queue").replace("int main(void)", "int given(void)");
    for (student, own) in [("01", "recursive"), ("02", "sets")] {
        let own = program(own).replace("int main(void) {", "int main(void) { given();");
        place.write(
            &format!("class/student-{student}.c"),
            format!("{given}{own}"),
        );
    }
    place.write("given/given.c", &given);
    place.write("given.zip", zip([("given.c", given)]));
    place
}

#[test]
fn starter_code_counts_for_nothing() {
    let place = class_with_starter();
    assert_eq!(pairs(&compare(&place, "")), ["01+02"]);
    for starter in ["given/given.c", "given", "given.zip"] {
        let report = compare(&place, &format!("--starter {starter}"));
        assert_eq!(report["similar"], json!([]), "{starter}");
    }
}

#[test]
fn naming_a_hand_in_as_the_starter_changes_no_mark() {
    let place = course();
    place
        .write("class/student-01.sh", RIGHT)
        .write("class/student-02.sh", WRONG);
    let report = grade_class(&place, "p class --similar --starter class/student-01.sh").json();
    assert_eq!(marks(&report), ["student-01:AC", "student-02:WA"]);
}

#[test]
fn a_starter_without_code_is_refused() {
    let place = honest_class();
    place.write("notes/task.pdf", "%PDF");
    place
        .run("similar class --starter notes")
        .exits(2)
        .says("--starter notes holds no code");
    place
        .run("similar class --starter nowhere")
        .exits(2)
        .says("nowhere");
}

#[test]
fn a_template_that_is_never_called_counts_for_nothing() {
    let place = Place::new();
    let template = program("queue").replace("int main(void)", "int unused(void)");
    place
        .write(
            "class/student-01.c",
            template.clone() + &program("recursive"),
        )
        .write("class/student-02.c", template + &program("sets"));
    assert_eq!(compare(&place, "")["similar"], json!([]));
}

#[test]
fn a_short_task_is_said_to_be_too_short() {
    let place = Place::new();
    for student in 0..12 {
        let sum = [
            "a, b = map(int, input().split())\nprint(a + b)",
            "print(sum(map(int, input().split())))",
        ];
        place.write(&format!("class/student-{student}.py"), sum[student % 2]);
    }
    place
        .run("similar class")
        .exits(0)
        .says("no pair stands out")
        .says("This task is too short");
}

#[test]
fn a_team_is_not_compared_with_itself_and_counts_once() {
    let place = class_with_a_copy();
    let roster = |teams: [&str; 5]| {
        let rows = (1..)
            .zip(teams)
            .map(|(number, team)| format!("student-0{number},{team}\n"));
        place.write(
            "roster.csv",
            format!("name,team\n{}", rows.collect::<String>()),
        );
        pairs(&compare(&place, "--roster roster.csv"))
    };
    assert!(roster(["red", "", "", "red", ""]).is_empty());
    assert_eq!(roster(["red", "", "", "", "red"]), ["01+04"]);
}

#[test]
fn earlier_years_are_compared_with_the_class_and_not_with_each_other() {
    let place = honest_class();
    let (copy, other) = (
        program("queue-disguised"),
        program("recursive").replace('<', "!="),
    );
    let other = other.replace("[", "[1 + ").replace('(', "(0, ");
    place.write(
        "old.zip",
        zip([
            ("student-11.c", &copy),
            ("student-12.c", &other),
            ("student-13.c", &other),
        ]),
    );
    assert_eq!(
        pairs(&compare(&place, "--earlier old.zip")),
        ["01+old.zip/11"]
    );
}

#[test]
fn a_huge_or_repetitive_file_does_not_stop_the_others() {
    let place = class_with_a_copy();
    let repeated = "f(a, b);\n".repeat(40_000);
    place
        .write(
            "class/student-05.c",
            format!("{}{repeated}", program("sets")),
        )
        .write("class/student-06.c", "x".repeat(9 << 20));
    let report = compare(&place, "");
    assert!(pairs(&report).contains(&"01+04".to_owned()), "{report}");
    let left_out = each(&report["comparisons"][0]["left_out"], "path");
    assert_eq!(left_out, "student-05 student-06: student-06.c");
}

#[test]
fn names_stay_text_in_the_table() {
    let place = honest_class();
    place.write("class/=1+1.c", program("sets"));
    let table = place.run("similar class --csv pairs.csv").exits(0);
    table.says("=1+1 and student-03");
    assert_contains(&place.read("pairs.csv"), "\r\n'=1+1,student-03,1,,1,");
}

#[test]
fn saved_pairs_render_again() {
    let place = class_with_a_copy();
    place
        .run("similar class --json a.json --html a.html --csv a.csv")
        .exits(0);
    place
        .run("report a.json --json b.json --html b.html --csv b.csv")
        .exits(0)
        .says("student-01 and student-04");
    for kind in ["json", "html", "csv"] {
        assert_eq!(
            place.read(&format!("a.{kind}")),
            place.read(&format!("b.{kind}"))
        );
    }
}

/// The copy and its source are wrong in one way.
fn graded_class() -> Place {
    let place = class_with_a_copy();
    place.case("p/sample/1", "2 3\n##.\n..#\n", "2 2\n");
    place.edit(
        "class/student-01.c",
        "islands, largest",
        "islands + 77, largest",
    );
    place.edit(
        "class/student-04.c",
        "total = total + area > 0",
        "total += area > 0",
    );
    place.edit("class/student-04.c", "total, best", "total + 77, best");
    place
}

#[test]
fn a_class_gets_the_pairs_in_its_overview_and_nowhere_that_students_see() {
    let place = graded_class();
    let plain = grade_class(&place, "p class").exits(0).json();
    assert_eq!(plain["similar"], Value::Null);
    let (feedback, gradebook) = (
        place.snapshot("graded/feedback"),
        place.read("graded/gradebook.csv"),
    );

    let report = grade_class(&place, "p class --similar").exits(0).json();
    assert_eq!(pairs(&report), ["01+04"]);
    assert_contains(
        &each(&report["similar"][0]["evidence"], "kind"),
        "wrong-output",
    );
    assert_contains(
        &place.read("graded/index.html"),
        "student-01 and student-04",
    );
    assert_eq!(report["results"], plain["results"]);
    assert_eq!(place.snapshot("graded/feedback"), feedback);
    assert_eq!(place.read("graded/gradebook.csv"), gradebook);
}

#[test]
fn a_problems_own_files_are_starter_code() {
    let place = class_with_starter();
    place
        .case("p/1", "1 1\n#\n", "1 1\n")
        .write("p/problem.toml", "[submission]\ninclude = 'staff'");
    place.write("p/staff/given.h", place.read("given/given.c"));
    assert_eq!(
        grade_class(&place, "p class --similar").json()["similar"],
        json!([])
    );
}

#[test]
fn a_pair_is_read_side_by_side_by_keyboard() {
    if !has_browser() {
        return;
    }
    let place = graded_class();
    for student in ["01", "04"] {
        let markup = "#include <stdio.h>\n// </script><img src=x onerror=alert(1)>";
        place.edit(
            &format!("class/student-{student}.c"),
            "#include <stdio.h>",
            markup,
        );
    }
    place.run("similar class --html similar.html").exits(0);
    grade_class(&place, "p class --similar").exits(0);
    for page in ["similar.html", "graded/index.html"] {
        let seen = place.browse(page, "browse-similar.js", "readPair", Value::Null);
        assert_eq!(seen["images"], 0, "{page}");
        assert_eq!(seen["focusAfterClosing"], "student-01 and student-04");
        // The first part is in `visit`, which the copy has at its end.
        let [first, second, back] = &seen["steps"].as_array().unwrap()[..] else {
            panic!("{seen}");
        };
        assert_mentions(&first["lines"][0], "map[r][c] = '.'");
        assert_mentions(&first["lines"][1], "sea[a][b] = '.'");
        assert_eq!(first["isInView"], true);
        assert_mentions(&second["place"], "Matching part 2 of");
        assert_ne!(second["lines"], first["lines"]);
        assert_eq!(back, first);
    }
}
