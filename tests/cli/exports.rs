//! The files that a run writes beside its report in the terminal.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn json_has_the_fields_of_the_contract() {
    let report = Place::new()
        .echo_problem()
        .run("run p wrong.sh --json -")
        .exits(1)
        .json();
    assert_eq!(report["format"], 1);

    let result = &report["results"][0];
    let expected = json!({
        "problem": "p",
        "submission": "wrong.sh",
        "language": null,
        "verdict": "WA",
        "max_score": 100.0,
        "passed": 1,
        "total": 3,
        "counterexample": null,
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(result.get(field), Some(value), "{field}");
    }

    let case = &result["cases"][0];
    assert_eq!(case["name"], "sample/1");
    assert_eq!(case["exit_code"], 0);
    assert_eq!(case.get("signal"), Some(&Value::Null));
    assert_eq!(case.get("message"), Some(&Value::Null));
    for field in ["cpu_ms", "wall_ms", "memory_kib"] {
        assert!(case[field].as_f64().unwrap() > 0.0, "{field}");
    }
}

/// Runs a program that prints control codes and markup, on a case with markup in its name, and
/// writes every export.
fn export_hostile_output(place: &Place) -> Outcome {
    let hostile = b"\xff\xfe\x00\x1b[2J<script>alert(1)</script>]]>\n```\n<img src=x>";
    place.case("sample/<b>|`", "\n", "15\n");
    place.write("printed", hostile);
    let exports =
        "--json a.json --junit a.xml --html a.html --csv a.csv --markdown a.md --gradescope g.json";
    let program = "sh -c 'cat printed; cat printed >&2'";
    place
        .run(&format!("run p --color always {exports} -- {program}"))
        .exits(1)
}

fn hostile_exports() -> Place {
    let place = Place::new();
    export_hostile_output(&place);
    place
}

#[test]
fn hostile_output_stays_text_in_the_terminal() {
    let outcome = export_hostile_output(&Place::new()).says("\\xff\\xfe\\x00\\x1b[2J");
    assert_lacks(&outcome.stdout, "\x1b[2J");
}

#[test]
fn no_export_holds_a_control_code() {
    let place = hostile_exports();
    for name in ["a.json", "a.xml", "a.html", "a.csv", "a.md", "g.json"] {
        assert!(!place.read(name).contains(['\x1b', '\0']), "{name}");
    }
}

#[test]
fn hostile_output_stays_text_in_junit() {
    let xml = hostile_exports().read("a.xml");
    let junit = roxmltree::Document::parse(&xml).unwrap();
    let failure = junit
        .descendants()
        .find(|node| node.has_tag_name("failure"))
        .unwrap();
    assert_contains(failure.text().unwrap(), "</script>]]>");
}

#[test]
fn hostile_output_stays_text_in_html() {
    let html = hostile_exports().read("a.html");
    for markup in ["<script", "<img src=x", "<b>|"] {
        assert_lacks(&html, markup);
    }
}

#[test]
fn hostile_output_stays_text_in_markdown() {
    let markdown = hostile_exports().read("a.md");
    assert_contains(&markdown, "````text");
    assert_contains(&markdown, "&lt;b&gt;\\|\\`");
}

#[test]
fn hostile_output_leaves_json_readable() {
    let place = hostile_exports();
    assert_eq!(place.json("a.json")["format"], 1);
    assert_eq!(place.json("g.json")["score"], 0.0);
}

#[test]
fn a_destination_that_cannot_be_written_fails_before_anything_runs() {
    let place = Place::new();
    place.echo_problem();
    for flags in [
        "--json no/such/folder.json",
        "--html p",
        "--json - --csv -",
        "--json a --csv a",
    ] {
        place.run(&format!("run p {flags} -- touch ran")).exits(2);
    }
    assert!(!place.path("ran").exists());
}

#[test]
fn gradescope_gets_a_score_and_a_status_for_each_case() {
    let place = Place::new();
    place.echo_problem();
    place.run("run p wrong.sh --gradescope g.json").exits(1);
    let export = place.json("g.json");
    assert_eq!(each(&export["tests"], "status"), "passed failed failed");
    assert_eq!(export["score"], 33.333333);
}

#[test]
fn gradescope_is_told_of_our_failure_in_place_of_an_earlier_score() {
    for (settings, code) in [("compare.checker = '../broken.c'", 3), ("nonsense = 1", 2)] {
        let place = Place::new();
        place.echo_problem();
        place.run("run p wrong.sh --gradescope g.json").exits(1);

        place
            .write("broken.c", "?")
            .write("p/problem.toml", settings);
        place.run("run p right.sh --gradescope g.json").exits(code);
        let export = place.json("g.json");
        assert_mentions(&export["output"], "not your fault");
        assert_eq!(export.get("score"), None);
    }
}

/// An echo problem whose tools work, but for the one in the file `broken`.
fn problem_with_broken(broken: &str) -> Place {
    let settings = "reference = 'reference.sh'\nstress.generator = 'generator.sh'";
    let place = Place::new();
    place.echo_problem().write_all(&[
        ("p/problem.toml", settings),
        ("p/reference.sh", &script("cat")),
        ("p/generator.sh", &script("echo $1")),
    ]);
    place.write(broken, script("echo no way >&2; exit 4"));
    place
}

#[test]
fn stress_exports_the_failure_of_a_generator_or_reference() {
    for broken in ["p/generator.sh", "p/reference.sh"] {
        let outcome = problem_with_broken(broken).run("stress p right.sh --json -");
        let result = outcome.exits(3).result();
        assert_our_failure(&result);
        assert_eq!(result["submission"], "right.sh");
        assert_mentions(&result["message"], "no way");
    }
}

#[test]
fn verify_exports_the_failure_of_a_reference() {
    let place = problem_with_broken("p/reference.sh");
    let others = "--json a.json --html a.html --csv a.csv --markdown a.md";
    place
        .run(&format!("verify p --junit a.xml {others}"))
        .exits(3);
    let xml = place.read("a.xml");
    let junit = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(junit.root_element().attribute("errors"), Some("1"));
    for name in ["a.xml", "a.json", "a.html", "a.csv", "a.md"] {
        assert_contains(&place.read(name), "reference");
    }
}
