use std::path::Path;
use std::time::Duration;

use super::{Layer, Layers};
use crate::model::{Comparison, MB, Mode};

/// Layers from the files `0.toml`, `1.toml` and so on, the uppermost first.
fn layers(texts: &[&str]) -> Layers {
    let layers = texts
        .iter()
        .enumerate()
        .map(|(index, text)| Layer::parse(Path::new(&format!("{index}.toml")), (*text).to_owned()));
    Layers(layers.collect())
}

fn faults_of(text: &str) -> String {
    layers(&[text]).check().unwrap_err().to_string()
}

#[test]
fn each_limit_comes_from_the_uppermost_layer_that_sets_it() {
    let limits = layers(&["limits.time = 3", "limits = { time = 5, memory = 128 }"]).limits();
    assert_eq!(limits.time, Duration::from_secs(3));
    assert_eq!(limits.memory, 128 * MB);
    assert_eq!(limits.output, 64 * MB);
}

#[test]
fn a_value_is_traced_to_its_layer() {
    let layers = layers(&["limits.time = 3", "limits = { time = 5, memory = 128 }"]);
    assert_eq!(layers.origin("limits.time"), Some("0.toml"));
    assert_eq!(layers.origin("limits.memory"), Some("1.toml"));
    assert_eq!(layers.origin("limits.output"), None);
}

#[test]
fn both_tolerances_come_from_one_layer() {
    let lower = "compare.float_tolerance = 0.5";
    for (upper, absolute, relative) in [
        ("", Some(0.5), Some(0.5)),
        ("float_tolerance = 0.1", Some(0.1), Some(0.1)),
        ("float_absolute_tolerance = 0.1", Some(0.1), None),
        ("float_relative_tolerance = 0.1", None, Some(0.1)),
        (
            "float_tolerance = 0.2\nfloat_relative_tolerance = 0.1",
            Some(0.2),
            Some(0.1),
        ),
    ] {
        let layers = layers(&[&format!("[compare]\n{upper}"), lower]);
        let rules = layers.comparison(Comparison::default());
        assert_eq!(rules.absolute_tolerance, absolute, "{upper}");
        assert_eq!(rules.relative_tolerance, relative, "{upper}");
    }
}

#[test]
fn a_comparison_keeps_what_no_layer_sets() {
    let base = Comparison {
        mode: Mode::Tokens,
        ignore_case: true,
        absolute_tolerance: Some(0.5),
        relative_tolerance: None,
        reads_like_c: true,
        reads_like_classroom: false,
        joins_lines: false,
        dialect: None,
    };
    let expected = Comparison {
        ignore_case: false,
        ..base
    };
    let layers = layers(&["compare.ignore_case = false"]);
    assert_eq!(layers.comparison(base), expected);
}

#[test]
fn a_language_is_layered_key_by_key() {
    let lower = "[language.toy]\nextensions = ['toy']\nrun = ['old']";
    let languages = layers(&["language.toy.run = ['new']", lower]).languages();
    let toy = languages.get("toy").unwrap();
    assert_eq!(toy.run(), ["new"]);
    assert_eq!(toy.extensions(), ["toy"]);
}

#[test]
fn a_fault_says_how_to_mend_it() {
    for (text, advice) in [
        ("time_limit = 2", "it belongs in [limits], as `time`"),
        ("limits.title = 'Maze'", "it belongs at the top"),
        ("limits.memroy = 2", "did you mean `memory`?"),
        ("compare.mode = 'token'", "did you mean `tokens`?"),
        ("points = 'ten'", "expected a number"),
        ("points = -1", "write one from 0 to 1000000000"),
        ("limits.time = 0", "the time limit is zero"),
        ("io.input = '../in.txt'", "without `..`"),
        ("cases.input = '*.q'", "give both `input` and `expected`"),
        ("language.c.time_factor = 0", "write one from 0.01 to 1000"),
    ] {
        let faults = faults_of(text);
        assert!(faults.contains(advice), "{text}: {faults}");
    }
}

#[test]
fn all_faults_of_a_file_are_reported_at_once() {
    let faults = faults_of("titel = 'Maze'\nlimits.time = 'soon'\nreport.context = 99");
    for place in ["0.toml:1:", "0.toml:2:", "0.toml:3:"] {
        assert!(faults.contains(place), "{faults}");
    }
}

#[test]
fn a_key_with_a_wrong_value_is_not_also_called_missing() {
    let faults = faults_of("[[group]]\nname = 'a'\ncases = ['*']\npoints = 'ten'");
    assert!(faults.contains("expected a number"), "{faults}");
    assert!(!faults.contains("missing"), "{faults}");
}
