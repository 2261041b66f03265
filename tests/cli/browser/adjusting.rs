//! Adjustments that are typed into the overview.

use serde_json::{Value, json};

use super::{SCORES_NOTHING, small_class};
use crate::support::*;

/// Types `entries` in a browser that has kept what `earlier` left, and downloads the file.
#[track_caller]
fn adjust(place: &Place, earlier: &Value, entries: &[Value]) -> Value {
    let visit = json!({ "entries": entries, "storage": earlier["storage"] });
    place.browse(
        "graded/index.html",
        "browse-adjustments.js",
        "adjust",
        visit,
    )
}

fn for_student(name: &str, fields: Value) -> Value {
    json!({ "student": name, "fields": fields })
}

fn for_group(fields: Value) -> Value {
    json!({ "fields": fields })
}

/// Saves a visit's download where `class` looks for it, and returns the scores of a new run.
fn apply(place: &Place, problems: &str, seen: &Value) -> Value {
    assert_eq!(seen["fileName"], "adjustments.csv");
    place.write("graded/adjustments.csv", seen["file"].as_str().unwrap());
    let report = grade_class(place, &format!("{problems} class"))
        .exits(0)
        .json();
    let results = report["results"].as_array().unwrap();
    results.iter().map(|it| it["score"].clone()).collect()
}

#[test]
fn what_is_typed_survives_a_reload_reaches_the_marks_and_is_added_once() {
    if !has_browser() {
        return;
    }
    let place = small_class();
    let entries = [
        for_group(json!({ "add": "10", "comment": "=1/2, \"half\"\n잘했어요" })),
        for_student("student-03", json!({ "add": "2,5" })),
    ];
    let typed = adjust(&place, &Value::Null, &entries);
    let reloaded = adjust(&place, &typed, &[]);
    assert_eq!(reloaded["waiting"], 2);
    assert_eq!(reloaded["warns"], false);

    apply(&place, "p", &reloaded);
    let feedback = place.read("graded/feedback/student-03.html");
    assert_contains(&feedback, "</b> =1/2, &#34;half&#34;\n잘했어요");
    assert_contains(&feedback, "<li>cases: 0/100</li>");
    assert_contains(&feedback, ">12.5/100</b>");

    let applied = adjust(&place, &reloaded, &[]);
    assert_eq!(applied["marks"], json!(["100", "10", "12.5"]));
    assert_eq!(applied["waiting"], 0);
    assert_eq!(applied["file"], reloaded["file"]);
}

#[test]
fn the_download_keeps_the_present_rows_and_gives_nobody_two_scores() {
    if !has_browser() {
        return;
    }
    let place = small_class();
    let present = "Why;Student;Score\n\"asked, twice\";student-01;90\nill;student-02;30\n";
    place.write("graded/adjustments.csv", present);
    grade_class(&place, "p class").exits(0);

    let entries = [
        for_student("student-03", json!({ "score": "60" })),
        for_group(json!({ "score": "50" })),
    ];
    let seen = adjust(&place, &Value::Null, &entries);
    let file = seen["file"].as_str().unwrap();
    assert_contains(file, "\u{feff}Why,Student,Score,");
    assert_contains(file, "\r\n\"asked, twice\",student-01,90,");
    assert_contains(file, "\r\nill,student-02,,");
    assert_eq!(apply(&place, "p", &seen), json!([90.0, 50.0, 60.0]));
}

#[test]
fn an_edit_after_a_download_replaces_that_downloads_row() {
    if !has_browser() {
        return;
    }
    let place = small_class();
    let add = |points: &str| [for_student("student-02", json!({ "add": points }))];
    let first = adjust(&place, &Value::Null, &add("2"));
    let second = adjust(&place, &first, &add("3"));
    apply(&place, "p", &first);
    assert_eq!(apply(&place, "p", &adjust(&place, &second, &[]))[1], 3.0);
}

#[test]
fn points_go_to_the_problem_whose_grid_they_were_typed_in() {
    if !has_browser() {
        return;
    }
    let place = Place::new();
    place.write_all(&[
        ("gradekit.toml", SHELL),
        ("set/first/problem.toml", ""),
        ("set/second/problem.toml", ""),
        ("set/first/1.in", "7\n"),
        ("set/first/1.out", "7\n"),
        ("set/second/1.in", "8\n"),
        ("set/second/1.out", "8\n"),
        ("class/student-01/first.sh", SCORES_NOTHING),
        ("class/student-01/second.sh", SCORES_NOTHING),
    ]);
    grade_class(&place, "set class").exits(0);
    let entry = json!({ "student": "student-01", "problem": 1, "fields": { "add": "5" } });
    let seen = adjust(&place, &Value::Null, &[entry]);
    assert_eq!(apply(&place, "set", &seen), json!([0.0, 5.0]));
}

#[test]
fn two_classes_do_not_share_what_was_typed() {
    if !has_browser() {
        return;
    }
    let place = small_class();
    place.run("report graded --out other").exits(0);
    let typed = adjust(&place, &Value::Null, &[for_group(json!({ "add": "1" }))]);
    assert_eq!(typed["waiting"], 1);
    let visit = json!({ "entries": [], "storage": typed["storage"] });
    let other = place.browse("other/index.html", "browse-adjustments.js", "adjust", visit);
    assert_eq!(other["waiting"], 0);
}

#[test]
fn a_browser_that_cannot_store_says_so_and_still_downloads() {
    if !has_browser() {
        return;
    }
    let entry = for_student("student-02", json!({ "add": "4" }));
    let visit = json!({ "entries": [entry], "isFull": true });
    let seen = small_class().browse(
        "graded/index.html",
        "browse-adjustments.js",
        "adjust",
        visit,
    );
    assert_eq!(seen["warns"], true);
    assert_contains(seen["file"].as_str().unwrap(), "student-02,,,4,");
}
