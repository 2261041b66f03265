//! `index.html` in real Chromium, from disk.

use serde_json::{Value, json};

use crate::support::*;

/// Chromium with no window, and none of its own traffic.
const CHROMIUM_FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --user-data-dir=profile";

/// Opens a copy of the overview in `out` with `steps` added, and returns what they saw. The
/// browser's profile lasts from one visit to the next.
fn visit(place: &Place, out: &str, steps: &str) -> Value {
    let copy = format!("{out}/test.html");
    place.write(&copy, place.read(&format!("{out}/index.html")));
    place.edit(
        &copy,
        "</body>",
        &format!("<script>{steps}</script></body>"),
    );

    let mut chromium = place.program("chromium".as_ref(), CHROMIUM_FLAGS);
    if is_root() {
        // Chromium does not start as root otherwise.
        chromium.arg("--no-sandbox");
    }
    let output = chromium.args(["--dump-dom", &copy]).output().unwrap();
    let page = String::from_utf8_lossy(&output.stdout);
    let Some((_, rest)) = page.split_once("<output>") else {
        panic!("the script wrote nothing:\n{page:.2000}");
    };
    let (seen, _) = rest.split_once("</output>").unwrap();
    serde_json::from_str(seen).unwrap()
}

#[test]
fn the_overview_of_a_thousand_students_can_be_searched_sorted_and_used_by_keyboard() {
    if !installed(&["chromium"]) {
        return;
    }
    let place = course();
    for number in 0..1000 {
        let program = if number % 100 == 99 { WRONG } else { RIGHT };
        place.write(&format!("class/student-{number:04}.sh"), program);
    }
    place.write(
        "class/<img src=x onerror=alert(1)>.sh",
        "echo '</script><img src=x onerror=alert(1)>' # <b>",
    );
    grade_class(&place, "p class").exits(0);

    let expected = json!({
        "drawnAtFirst": 60,
        "images": 0,
        "hostileName": true,
        "hostileOutput": true,
        "bestFirst": "100",
        "found": 10,
        "opened": "student-0099",
        "shownCase": "secret/1",
        "hasInput": true,
        "hasDiff": true,
        "hasHint": true,
        "hasSource": true,
        "groups": [
            "10 students: 2 WA on secret/1, secret/2",
            "1 student: 3 WA on sample/1, secret/1, secret/2",
        ],
        "member": "student-0199",
    });
    let steps = read_repository("tests/fixtures/use-overview.js");
    assert_eq!(visit(&place, "graded", &steps), expected);
}

const SCORES_NOTHING: &str = "echo no\n";

/// Runs `steps` with the functions of `type-adjustments.js`, and then downloads the file.
fn adjust(place: &Place, out: &str, steps: &str) -> Value {
    let functions = read_repository("tests/fixtures/type-adjustments.js");
    visit(place, out, &format!("{functions}\n{steps};\nfinish();"))
}

/// Saves a visit's download where `class` looks for it, and grades again.
fn apply(place: &Place, problems: &str, seen: &Value) {
    assert_eq!(seen["fileName"], "adjustments.csv");
    place.write("graded/adjustments.csv", seen["file"].as_str().unwrap());
    grade_class(place, &format!("{problems} class")).exits(0);
}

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

#[test]
fn what_is_typed_survives_a_reload_reaches_the_marks_and_is_added_once() {
    if !installed(&["chromium"]) {
        return;
    }
    let place = small_class();
    let steps = r#"typeForGroup({ add: "10", comment: "=1/2, \"half\"\n잘했어요" });
        typeForStudent("student-03", { add: "2,5" })"#;
    adjust(&place, "graded", steps);
    let reloaded = adjust(&place, "graded", "");
    assert_eq!(reloaded["waiting"], 2);
    assert_eq!(reloaded["warns"], false);

    apply(&place, "p", &reloaded);
    let feedback = place.read("graded/feedback/student-03.html");
    assert_contains(&feedback, "</b> =1/2, &#34;half&#34;\n잘했어요");
    assert_contains(&feedback, "<li>cases: 0/100</li>");
    assert_contains(&feedback, "<b>12.5/100</b>");

    let applied = adjust(&place, "graded", "");
    assert_eq!(applied["marks"], json!(["100", "10", "12.5"]));
    assert_eq!(applied["waiting"], 0);
    assert_eq!(applied["file"], reloaded["file"]);
}

#[test]
fn the_download_keeps_the_present_rows_and_gives_nobody_two_scores() {
    if !installed(&["chromium"]) {
        return;
    }
    let place = small_class();
    let present = "Why;Student;Score\n\"asked, twice\";student-01;90\nill;student-02;30\n";
    place.write("graded/adjustments.csv", present);
    grade_class(&place, "p class").exits(0);

    let steps = r#"typeForStudent("student-03", { score: "60" }); typeForGroup({ score: "50" })"#;
    let seen = adjust(&place, "graded", steps);
    let file = seen["file"].as_str().unwrap();
    assert_contains(file, "\u{feff}Why,Student,Score,");
    assert_contains(file, "\r\n\"asked, twice\",student-01,90,");
    assert_contains(file, "\r\nill,student-02,,");
    apply(&place, "p", &seen);
    assert_eq!(
        adjust(&place, "graded", "")["marks"],
        json!(["90", "50", "60"])
    );
}

#[test]
fn an_edit_after_a_download_replaces_that_downloads_row() {
    if !installed(&["chromium"]) {
        return;
    }
    let place = small_class();
    let first = adjust(
        &place,
        "graded",
        r#"typeForStudent("student-02", { add: "2" })"#,
    );
    adjust(
        &place,
        "graded",
        r#"typeForStudent("student-02", { add: "3" })"#,
    );
    apply(&place, "p", &first);
    apply(&place, "p", &adjust(&place, "graded", ""));
    assert_eq!(
        place.json("graded/results.json")["results"][1]["score"],
        3.0
    );
}

#[test]
fn points_go_to_the_problem_whose_grid_they_were_typed_in() {
    if !installed(&["chromium"]) {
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
    let seen = adjust(
        &place,
        "graded",
        r#"typeForStudent("student-01", { add: "5" }, 1)"#,
    );
    apply(&place, "set", &seen);
    assert_eq!(adjust(&place, "graded", "")["marks"], json!(["0", "5"]));
}

#[test]
fn two_classes_do_not_share_what_was_typed() {
    if !installed(&["chromium"]) {
        return;
    }
    let place = small_class();
    place.run("report graded --out other").exits(0);
    let typed = adjust(&place, "graded", r#"typeForGroup({ add: "1" })"#);
    assert_eq!(typed["waiting"], 1);
    assert_eq!(adjust(&place, "other", "")["waiting"], 0);
}

#[test]
fn a_browser_that_cannot_store_says_so_and_still_downloads() {
    if !installed(&["chromium"]) {
        return;
    }
    let place = small_class();
    let steps = r#"Storage.prototype.setItem = () => { throw new DOMException("full"); };
        typeForStudent("student-02", { add: "4" })"#;
    let seen = adjust(&place, "graded", steps);
    assert_eq!(seen["warns"], true);
    assert_contains(seen["file"].as_str().unwrap(), "student-02,,,4,");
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
