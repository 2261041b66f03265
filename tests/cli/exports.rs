use serde_json::{Value, json};

use crate::support::*;

#[test]
fn json_has_the_fields_of_the_contract() {
    let place = Place::new();
    let report = place
        .echo_problem()
        .run("run p wrong.sh --json -")
        .exits(1)
        .json();
    let result = &report["results"][0];
    let expected = json!({"problem": "p", "submission": "wrong.sh", "language": null, "verdict": "WA", "max_score": 100.0, "passed": 1, "total": 3, "counterexample": null});
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(field, value)| assert_eq!(result.get(field), Some(value), "{field}"));
    let case = &result["cases"][0];
    assert_eq!(
        (
            &report["format"],
            &case["name"],
            &case["exit_code"],
            case.get("signal"),
            case.get("message")
        ),
        (
            &json!(1),
            &json!("sample/1"),
            &json!(0),
            Some(&Value::Null),
            Some(&Value::Null)
        )
    );
    assert!(
        ["cpu_ms", "wall_ms", "memory_kib"]
            .iter()
            .all(|field| case[field].as_f64().unwrap() > 0.0)
    );
}

#[test]
fn hostile_output_stays_text_everywhere() {
    let place = Place::new();
    let hostile = b"\xff\xfe\x00\x1b[2J<script>alert(1)</script>]]>\n```\n<img src=x>";
    place
        .case("sample/<b>|`", "\n", "15\n")
        .write("printed", hostile);
    let exports =
        "--json a.json --junit a.xml --html a.html --csv a.csv --markdown a.md --gradescope g.json";
    let outcome = place
        .run(&format!(
            "run p --color always {exports} -- sh -c 'cat printed; cat printed >&2'"
        ))
        .exits(1)
        .says("\\xff\\xfe\\x00\\x1b[2J");
    assert!(!outcome.stdout.contains("\x1b[2J"));
    for name in ["a.json", "a.xml", "a.html", "a.csv", "a.md", "g.json"] {
        assert!(!place.read(name).contains(['\x1b', '\0']), "{name}");
    }
    let xml = place.read("a.xml");
    let junit = roxmltree::Document::parse(&xml).unwrap();
    assert!(
        junit
            .descendants()
            .any(|node| node.has_tag_name("failure")
                && node.text().unwrap().contains("</script>]]>"))
    );
    assert!(
        !["<script", "<img src=x", "<b>|"]
            .iter()
            .any(|markup| place.read("a.html").contains(markup))
    );
    assert!(
        place.read("a.md").contains("````text") && place.read("a.md").contains("&lt;b&gt;\\|\\`")
    );
    assert_eq!(
        (
            &place.json("a.json")["format"],
            &place.json("g.json")["score"]
        ),
        (&json!(1), &json!(0.0))
    );
}

#[test]
fn a_destination_that_cannot_be_written_fails_before_anything_runs() {
    let place = Place::new();
    for flags in [
        "--json no/such/folder.json",
        "--html p",
        "--json - --csv -",
        "--json a --csv a",
    ] {
        place
            .echo_problem()
            .run(&format!("run p {flags} -- touch ran"))
            .exits(2);
    }
    assert!(!place.path("ran").exists());
}

#[test]
fn gradescope_gets_a_score_or_is_told_of_our_failure() {
    let place = Place::new();
    place
        .echo_problem()
        .run("run p wrong.sh --gradescope g.json")
        .exits(1);
    assert_eq!(
        (
            each(&place.json("g.json")["tests"], "status"),
            &place.json("g.json")["score"]
        ),
        ("passed failed failed".into(), &json!(33.333333))
    );
    for (settings, code) in [("compare.checker = '../broken.c'", 3), ("nonsense = 1", 2)] {
        place
            .write("broken.c", "?")
            .write("p/problem.toml", settings)
            .run("run p right.sh --gradescope g.json")
            .exits(code);
        assert_mentions(&place.json("g.json")["output"], "not your fault");
        assert!(place.json("g.json").get("score").is_none());
    }
}
