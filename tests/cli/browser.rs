//! `index.html` in real Chromium, from disk.

use serde_json::{Value, json};

use crate::support::*;

/// Chromium with no window, and none of its own traffic.
const CHROMIUM_FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --user-data-dir=profile";

/// Opens the overview with `use-overview.js` added, and returns what that script saw.
fn use_overview(place: &Place) -> Value {
    let steps = read_repository("tests/fixtures/use-overview.js");
    place.write("test.html", place.read("graded/index.html"));
    place.edit(
        "test.html",
        "</body>",
        &format!("<script>{steps}</script></body>"),
    );

    let mut chromium = place.program("chromium".as_ref(), CHROMIUM_FLAGS);
    if is_root() {
        // Chromium does not start as root otherwise.
        chromium.arg("--no-sandbox");
    }
    let output = chromium.args(["--dump-dom", "test.html"]).output().unwrap();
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
    assert_eq!(use_overview(&place), expected);
}
