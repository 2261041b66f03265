//! The page that a student is handed, and the line that a hint is about.

use serde_json::{Value, json};

use crate::support::*;

const PAGE: &str = "graded/feedback/student-01.html";
const HOSTILE: &str = "</pre><img src=x onerror=alert(1)><script>alert(1)</script>";

fn browse(place: &Place, page: &str, visit: &str, argument: Value) -> Value {
    place.browse(page, "browse-feedback.js", visit, argument)
}

/// Grades `p` for a class of one.
fn grade_one(place: &Place, program: &str) -> Outcome {
    place.write("class/student-01.sh", program);
    grade_class(place, "p class").exits(0)
}

/// Changes each saved result, and writes them all with these flags of `report`.
fn rewrite(place: &Place, flags: &str, change: impl Fn(&mut Value)) {
    let mut report = place.json("graded/results.json");
    for result in report["results"].as_array_mut().unwrap() {
        change(result);
    }
    place.write("changed.json", report.to_string());
    place.run(&format!("report changed.json {flags}")).exits(0);
}

/// Gives a result one hint, about the `1` of `echo 1` on this line.
fn hint_at(result: &mut Value, line: usize) {
    result["hints"] = json!([{
        "code": "constant",
        "text": "This is always the same.",
        "file": result["sources"][0]["name"],
        "line": line,
        "source": "  echo 1 # <b>",
        "marked": [7, 8],
    }]);
}

/// Two problems, each failed by a program of 200 lines with a hint about its line 100.
fn two_problems_with_hints() -> Place {
    let place = Place::new();
    let program = format!("{}  echo 1 # <b>\n{}", "#\n".repeat(99), "#\n".repeat(100));
    place.write("gradekit.toml", SHELL);
    for problem in ["one", "two"] {
        place.write_all(&[
            (&format!("set/{problem}/problem.toml"), ""),
            (&format!("set/{problem}/sample-1.in"), "2\n"),
            (&format!("set/{problem}/sample-1.out"), "2\n"),
            (&format!("class/student-01/{problem}.sh"), &program),
        ]);
    }
    grade_class(&place, "set class").exits(0);
    let flags = "--out again --gradescope g.json";
    rewrite(&place, flags, |result| hint_at(result, 100));
    place
}

#[test]
fn a_hint_leads_to_its_line_in_its_own_problem() {
    if !has_browser() {
        return;
    }
    let place = two_problems_with_hints();
    let page = "again/feedback/student-01.html";
    for by in ["mouse", "keyboard"] {
        let expected = json!({
            "problem": "two", "number": 100, "marked": "1", "isInView": true, "hasFocus": true,
        });
        assert_eq!(browse(&place, page, "followHint", json!(by)), expected);
    }
}

#[test]
fn gradescope_shows_the_line_under_its_hint() {
    let results = two_problems_with_hints().json("g.json");
    assert_contains(
        results["output"].as_str().unwrap(),
        "Hint: This is always the same.\none.sh, line 100:\n    echo 1 # <b>\n         ^\n",
    );
}

#[test]
fn markdown_shows_the_line_under_its_hint() {
    let place = course();
    let mut report = place.run("run p wrong.sh --json -").json();
    hint_at(&mut report["results"][0], 2);
    report["results"][0]["hints"][0]["file"] = json!("wrong.sh");
    place.write("r.json", report.to_string());
    place.run("report r.json --markdown r.md");
    assert_contains(
        &place.read("r.md"),
        "same.\n\n```text\nwrong.sh, line 2:\n    echo 1 # <b>\n         ^\n```",
    );
}

#[test]
fn a_line_that_is_not_in_the_listing_is_shown_without_a_link() {
    let place = course();
    grade_one(&place, WRONG);
    rewrite(&place, "--out again", |result| hint_at(result, 900));
    let page = place.read("again/feedback/student-01.html");
    assert_contains(&page, "student-01.sh, line 900");
    assert_contains(&page, "echo <mark>1</mark>");
    assert_lacks(&page, "<a ");
}

#[test]
fn the_source_is_copied_without_its_line_numbers() {
    if !has_browser() {
        return;
    }
    let place = course();
    let program = "#!/bin/sh\n\nif true; then\n\techo 1 # <b>&amp;\nfi";
    grade_one(&place, program);
    let pasted = browse(&place, PAGE, "copySource", Value::Null);
    assert_eq!(pasted.as_str().unwrap().trim_end(), program);
}

#[test]
fn the_source_of_a_driver_is_not_shown() {
    let place = Place::new();
    place.case("sample/1", "", "42\n").write_all(&[
        (
            "p/problem.toml",
            "[submission]\ninclude = 'driver'\nname = 'solution'\n",
        ),
        (
            "p/driver/main.c",
            "int twice(int);\nint main() { int hush = 21; return !twice(hush); }\n",
        ),
        ("class/student-01.c", "int twice(int own) { return own; }\n"),
    ]);
    grade_class(&place, "p class").exits(0).says("1 WA");
    assert_contains(&place.read(PAGE), "return own;");
    assert_lacks(&place.read(PAGE), "hush");
}

#[test]
fn withheld_failures_are_named_as_such_and_come_first() {
    if !has_browser() {
        return;
    }
    let place = course();
    for number in 10..70 {
        place.case(&format!("sample/{number}"), "1\n", "1\n");
    }
    grade_one(&place, WRONG);
    assert_contains(&place.read(PAGE), "These 2 cases are secret: the input");
    let parts = json!([".lead b", ".withheld", "text=secret/2"]);
    let seen = browse(&place, PAGE, "firstScreen", parts);
    assert_eq!(seen, json!([true, true, true]));
}

#[test]
fn the_ta_is_told_how_many_students_see_no_input() {
    let place = course();
    place.write_all(&[
        ("class/student-02.sh", "echo 0"),
        ("class/student-03.sh", RIGHT),
    ]);
    grade_one(&place, WRONG)
        .says("no failing input to 1 of 2 failing students on p")
        .says("add a sample that they fail");
}

#[test]
fn a_problem_without_samples_says_so_to_both() {
    let place = course();
    place.remove("p/sample");
    grade_one(&place, WRONG).says("it has no samples");
    assert_contains(&place.read(PAGE), "This problem has no samples");
}

#[test]
fn a_problem_that_reveals_nothing_says_so_to_both() {
    let place = course();
    place.write("p/problem.toml", "[report]\nreveal = 'none'\n");
    grade_one(&place, WRONG).says("no case is revealed");
    assert_contains(&place.read(PAGE), "All cases of this problem are secret");
}

#[test]
fn nothing_is_called_withheld_where_all_is_revealed() {
    let place = course();
    place.write("p/problem.toml", "[report]\nreveal = 'all'\n");
    grade_one(&place, WRONG).never_says("no failing input");
    assert_lacks(&place.read(PAGE), "are withheld");
}

/// Gives a result a small input, on which the program printed nothing.
fn small_input(result: &mut Value, input: &str) {
    result["counterexample"] = json!({
        "input": input, "expected": "13\n", "actual": "", "verdict": "WA",
    });
}

#[test]
fn the_answer_is_not_pushed_below_a_tall_input() {
    if !has_browser() {
        return;
    }
    let place = course();
    grade_one(&place, WRONG);
    let maze = "10101010101010\n".repeat(82);
    rewrite(&place, "--out again", |result| small_input(result, &maze));
    let parts = json!(["text='13'", "text=The program printed nothing."]);
    let page = "again/feedback/student-01.html";
    let seen = browse(&place, page, "firstScreen", parts);
    assert_eq!(seen, json!([true, true]));
}

#[test]
fn what_is_folded_is_printed_too() {
    if !has_browser() {
        return;
    }
    let place = course();
    grade_one(&place, WRONG);
    let seen = browse(&place, PAGE, "foldedText", Value::Null);
    assert_eq!(seen, json!({"onScreen": false, "onPaper": true}));
}

#[test]
fn every_kind_of_page_reads_on_a_phone_and_on_a_desktop() {
    if !has_browser() {
        return;
    }
    let place = course();
    let long = "x".repeat(150);
    let groups =
        format!("[[group]]\nname = '{long}'\ncases = ['*']\npoints = 100\nscoring = 'each'\n");
    let roster = "name\nstudent-01\nstudent-02\nstudent-03\nstudent-04\nstudent-05\nstudent-06\n";
    place.case(&format!("sample/{long}"), &long, &long);
    place.write_all(&[
        ("p/problem.toml", &groups),
        ("roster.csv", roster),
        ("class/student-01.sh", RIGHT),
        ("class/student-02.sh", &format!("echo '{HOSTILE}{long}'")),
        ("class/student-03.sh", &format!("echo {long} >&2; exit 1")),
        ("class/student-04.sh", "true"),
        ("class/student-05.c", &c_main(&format!("return {long};"))),
    ]);
    grade_class(&place, "p class --roster roster.csv")
        .exits(0)
        .says("1 AC, 2 WA, 1 RE, 1 CE, 1 MISSING");
    rewrite(&place, "--out again", |result| {
        if result["submission"] == "student-02" {
            small_input(result, HOSTILE);
            result["hints"] = json!([{
                "code": "x", "text": HOSTILE, "file": HOSTILE, "line": 1, "source": HOSTILE,
            }]);
        }
    });
    let with_failing_checker = course();
    with_failing_checker.write_all(&[
        ("p/problem.toml", "[compare]\nchecker = 'checker.sh'\n"),
        ("p/checker.sh", "echo FAIL no answer >&2; exit 3"),
        ("class/student-01.sh", RIGHT),
    ]);
    grade_class(&with_failing_checker, "p class").says("1 JE");
    place.write("again/feedback/je.html", with_failing_checker.read(PAGE));

    let pages = place.snapshot("again/feedback").into_iter();
    let names: Vec<_> = pages.map(|(name, _)| name).collect();
    assert_eq!(names.len(), 7);
    let faults = browse(&place, "again/feedback/je.html", "faults", json!(names));
    assert_eq!(faults, json!([]));
}

#[test]
fn a_failure_without_output_says_so_in_words() {
    let place = course();
    grade_one(&place, "true");
    assert_contains(&place.read(PAGE), r#"<i class="nothing">nothing</i>"#);
}
