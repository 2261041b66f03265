//! `index.html` in real Chromium, from disk.

mod adjusting;

use serde_json::{Value, json};

use crate::support::*;

const SCORES_NOTHING: &str = "echo no\n";

/// One student with 100, and two who fail alike with 0.
fn small_class() -> Place {
    let place = course();
    place.write_all(&[
        ("class/student-01.sh", RIGHT),
        ("class/student-02.sh", SCORES_NOTHING),
        ("class/student-03.sh", SCORES_NOTHING),
    ]);
    grade_class(&place, "p class").exits(0);
    place
}

#[track_caller]
fn visit(place: &Place, name: &str, argument: Value) -> Value {
    place.browse("graded/index.html", "browse-overview.js", name, argument)
}

#[test]
fn the_overview_of_a_thousand_students_can_be_searched_sorted_and_used_by_keyboard() {
    if !has_browser() {
        return;
    }
    let place = course();
    for number in 0..1000 {
        let program = if number % 100 == 99 { WRONG } else { RIGHT };
        place.write(&format!("class/student-{number:04}.sh"), program);
    }
    grade_class(&place, "p class").exits(0);
    let expected = json!({
        "drawnAtFirst": 60,
        "bestFirst": "100",
        "found": 10,
        "opened": "student-0199",
        "expected": "20",
    });
    assert_eq!(visit(&place, "large", Value::Null), expected);
}

#[test]
fn markup_in_a_name_or_an_output_stays_text() {
    if !has_browser() {
        return;
    }
    let (name, printed) = ("<img src=x onerror=f()>", "</script><img src=x>");
    let place = course();
    for student in [name, "student-01"] {
        place.write(&format!("class/{student}.sh"), format!("echo '{printed}'"));
    }
    grade_class(&place, "p class").exits(0);
    let expected = json!({ "images": 0, "name": name, "printed": printed });
    assert_eq!(visit(&place, "markup", Value::Null), expected);
}

#[test]
fn a_group_has_one_input_and_one_behaviour_and_more_than_one_member() {
    if !has_browser() {
        return;
    }
    let place = small_class();
    place.write_all(&[
        ("class/student-04.sh", "echo yes\n"),
        ("class/student-05.sh", "echo no; exit 1\n"),
    ]);
    grade_class(&place, "p class").exits(0);
    let expected = json!({
        "headings": [
            "2 students: wrong answer on sample/1, and 2 other cases failed; printed no",
            "Like nobody else: 2",
        ],
        "evidence": ["1\n", "1", "no"],
        "alone": ["student-04", "student-05"],
        "member": "student-03",
    });
    assert_eq!(visit(&place, "groups", Value::Null), expected);
}

#[test]
fn a_failing_cell_opens_on_its_case_with_the_whole_input_and_a_command_that_works() {
    if !has_browser() {
        return;
    }
    let large = "12345\n".repeat(5000);
    let place = course();
    place.case("secret/large #1", &large, &large);
    place.write("class/student 01.sh", SCORES_NOTHING);
    grade_class(&place, "p class --time-limit 3s").exits(0);

    let at = json!({ "student": "student 01", "title": "secret/large #1" });
    let seen = visit(&place, "openCell", at);
    assert_contains(seen["summary"].as_str().unwrap(), "WA secret/large #1");
    assert_eq!(seen["isCaseInView"], true);
    assert_eq!(seen["isTopInView"], true);
    assert_eq!(seen["wholeInput"], large);

    let command = seen["command"].as_str().unwrap();
    assert_contains(command, "--time-limit 3");
    let line = command.replacen("gradekit", "\"$0\"", 1) + " --json -";
    let mut shell = place.program("sh".as_ref(), "-c");
    let output = shell.arg(line).arg(place.binary()).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let cases = report["results"][0]["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 1);
    assert_eq!(cases[0]["name"], "secret/large #1");
    assert_eq!(cases[0]["verdict"], "WA");
}

#[test]
fn a_passing_cell_opens_on_its_case_too() {
    if !has_browser() {
        return;
    }
    let at = json!({ "student": "student-01", "title": "secret/2" });
    let seen = visit(&small_class(), "openCell", at);
    assert_eq!(seen["summary"], "AC secret/2: accepted");
    assert_eq!(seen["wholeInput"], "300\n");
}

#[test]
fn a_hints_link_leads_to_its_line_and_the_dialog_stays_open() {
    if !has_browser() {
        return;
    }
    let place = course();
    let source = "# a comment\n".repeat(80) + SCORES_NOTHING;
    place.write("class/student-01.sh", source);
    let mut saved = grade_class(&place, "p class").exits(0).json();
    saved["results"][0]["hints"] = json!([{
        "code": "constant",
        "text": "This is always the same.",
        "file": "student-01.sh",
        "line": 81,
        "source": "echo no",
    }]);
    place.write("saved.json", saved.to_string());
    place.run("report saved.json --out graded").exits(0);
    let expected = json!({ "line": "echo no", "isInView": true });
    assert_eq!(visit(&place, "followHint", Value::Null), expected);
}

#[test]
fn however_the_dialog_is_closed_its_cell_is_marked_and_focused() {
    if !has_browser() {
        return;
    }
    let places = [1, 2, 1, 2].map(|case| format!("student-02 secret/{case}: wrong answer"));
    assert_eq!(visit(&small_class(), "close", Value::Null), json!(places));
}

#[test]
fn a_reload_keeps_the_sort_the_search_and_the_dialog() {
    if !has_browser() {
        return;
    }
    let expected = json!({
        "comment": "see me",
        "place": "student-02 secret/2: wrong answer",
        "names": ["student-03", "student-02"],
        "query": "wrong",
    });
    assert_eq!(visit(&small_class(), "reload", Value::Null), expected);
}

#[test]
fn the_search_finds_verdicts_in_words_and_names_however_they_are_typed() {
    if !has_browser() {
        return;
    }
    let place = course();
    place.write_all(&[
        ("class/Élève 01.sh", RIGHT),
        ("class/student-02.sh", WRONG),
        ("class/student-03.c", "int main( {"),
        ("class/repeater-04.sh", RIGHT),
        ("class/student-05.sh", "exit 1"),
        ("class/student-06/notes.pdf", ""),
    ]);
    grade_class(&place, "p class").exits(0);
    let expected = json!({
        "eleve01": ["Élève 01"],
        "wrong answer": ["student-02"],
        "compile": ["student-03"],
        "RE": ["student-05"],
        "missing": ["student-06"],
        "nobody": [],
    });
    let queries: Vec<_> = expected.as_object().unwrap().keys().collect();
    assert_eq!(visit(&place, "search", json!(queries)), expected);
}

#[test]
fn on_a_phone_the_focus_is_always_in_view_and_long_headings_differ() {
    if !has_browser() {
        return;
    }
    let place = course();
    for number in 0..12 {
        let name = format!("secret/a-long-start-{number}-and-an-even-longer-end");
        place.case(&name, format!("{number}\n"), format!("{number}\n"));
    }
    for number in 0..30 {
        place.write(
            &format!("class/student-{number:02}-with-a-long-name.sh"),
            WRONG,
        );
    }
    grade_class(&place, "p class").exits(0);
    let expected = json!({ "hidden": [], "isCornerPinned": true, "width": 320, "headings": 15 });
    assert_eq!(visit(&place, "walk", Value::Null), expected);
}

#[test]
fn a_hard_case_leads_to_those_who_fail_it() {
    if !has_browser() {
        return;
    }
    let expected = json!({
        "place": "student-02 sample/1: wrong answer",
        "names": ["student-02", "student-03", "student-01"],
        "legend": ["✓ passed", "WA wrong answer", "– not run"],
    });
    assert_eq!(visit(&small_class(), "hardest", Value::Null), expected);
}

#[test]
fn the_pages_name_the_team_and_only_the_overview_has_the_open_questions() {
    let place = small_class();
    let mut results = place.json("graded/results.json");
    results["class"]["open_questions"] = json!(["whose is <notes>?"]);
    results["results"][0]["hand_in"] = json!({ "team": "<Red>" });
    place.write("saved.json", results.to_string());
    place.run("report saved.json --out again").exits(0);

    let feedback = place.read("again/feedback/student-01.html");
    assert_contains(&feedback, "team &#60;Red&#62;");
    assert_lacks(&feedback, "whose is");
    let overview = place.read("again/index.html");
    assert_contains(&overview, "team &#60;Red&#62;");
    assert_contains(&overview, "whose is &#60;notes&#62;?");
}
