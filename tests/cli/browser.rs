//! `index.html` in real Chromium, from disk.

use serde_json::json;

use crate::intake::{RIGHT, WRONG, course, grade_class};
use crate::support::*;

#[test]
fn the_overview_of_a_thousand_students_can_be_searched_sorted_and_used_by_keyboard() {
    if !installed(&["chromium"]) {
        return;
    }
    let place = course();
    (0..1000).for_each(|number| {
        _ = place.write(
            &format!("class/student-{number:04}.sh"),
            if number % 100 == 99 { WRONG } else { RIGHT },
        )
    });
    place.write(
        "class/<img src=x onerror=alert(1)>.sh",
        "echo '</script><img src=x onerror=alert(1)>' # <b>",
    );
    grade_class(&place, "p class").exits(0);
    let steps = std::fs::read_to_string(repository("tests/fixtures/use-overview.js")).unwrap();
    place.write(
        "test.html",
        place
            .read("graded/index.html")
            .replace("</body>", &format!("<script>{steps}</script></body>")),
    );

    let quiet = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
    let arguments = format!(
        "--headless {quiet} {} --user-data-dir=profile --dump-dom test.html",
        if is_root() { "--no-sandbox" } else { "" }
    );
    let page = place
        .program("chromium".as_ref(), &arguments)
        .output()
        .unwrap()
        .stdout;
    let page = String::from_utf8_lossy(&page);
    let seen = page
        .split_once("<output>")
        .and_then(|(_, rest)| rest.split_once("</output>"))
        .unwrap_or_else(|| panic!("{page:.2000}"))
        .0;
    let expected = json!({
        "drawnAtFirst": 60, "images": 0, "hostileName": true, "hostileOutput": true, "bestFirst": "100", "found": 10,
        "opened": "student-0099", "shownCase": "secret/1", "hasInput": true, "hasDiff": true, "hasHint": true, "hasSource": true,
        "groups": ["10 students: 2 WA on secret/1, secret/2", "1 student: 3 WA on sample/1, secret/1, secret/2"], "member": "student-0199",
    });
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(seen).unwrap(),
        expected
    );
}
