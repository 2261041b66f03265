use std::io::BufReader;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::Mode;

/// The rules, written the slow and obvious way.
fn plainly_equal(rules: &Comparison, expected: &str, actual: &str) -> bool {
    let expected = pieces(rules.mode, expected);
    let actual = pieces(rules.mode, actual);
    expected.len() == actual.len()
        && std::iter::zip(expected, actual).all(|(wanted, got)| pieces_agree(rules, &wanted, &got))
}

/// The tokens of `text`, and the white space between them that counts in `mode`.
fn pieces(mode: Mode, text: &str) -> Vec<String> {
    let text = match mode {
        Mode::Exact => text.to_owned(),
        Mode::Tokens => text.split_whitespace().collect::<Vec<_>>().join(" "),
        _ => {
            let lines: Vec<_> = text.split('\n').map(str::trim_end).collect();
            lines.join("\n").trim_end().to_owned()
        }
    };
    text.as_bytes()
        .chunk_by(|a, b| is_space(*a) == is_space(*b))
        .map(|piece| String::from_utf8(piece.to_vec()).unwrap())
        .collect()
}

fn pieces_agree(rules: &Comparison, wanted: &str, got: &str) -> bool {
    if wanted == got || (rules.ignore_case && wanted.eq_ignore_ascii_case(got)) {
        return true;
    }
    let (Ok(wanted), Ok(got)) = (wanted.parse::<f64>(), got.parse::<f64>()) else {
        return false;
    };
    if !wanted.is_finite() || !got.is_finite() {
        return false;
    }
    let error = (wanted - got).abs();
    rules.absolute_tolerance.is_some_and(|bound| error <= bound)
        || rules
            .relative_tolerance
            .is_some_and(|bound| error <= bound * wanted.abs())
}

fn blob(text: &str) -> Blob {
    text.as_bytes().to_vec().into()
}

fn any_rules() -> impl Strategy<Value = Comparison> {
    let mode = prop::sample::select(vec![Mode::Lines, Mode::Tokens, Mode::Exact]);
    (
        mode,
        any::<bool>(),
        prop::option::of(Just(0.1)),
        prop::option::of(Just(0.1)),
    )
        .prop_map(
            |(mode, ignore_case, absolute_tolerance, relative_tolerance)| Comparison {
                mode,
                ignore_case,
                absolute_tolerance,
                relative_tolerance,
                reads_like_c: false,
                reads_like_classroom: false,
                joins_lines: false,
                dialect: None,
            },
        )
}

/// Two texts that mostly agree, so that both outcomes are common.
fn similar_texts() -> impl Strategy<Value = (String, String)> {
    let pieces = vec![
        "", " ", " ", "\n", "\n", "\r\n", "\t", "1", "1.0", "1.05", "0", "-", "a", "A", "e", "nan",
    ];
    let piece = prop::sample::select(pieces);
    let piece_and_change = (piece.clone(), prop::option::weighted(0.12, piece));
    prop::collection::vec(piece_and_change, 0..30).prop_map(|pairs| {
        let mut expected = String::new();
        let mut actual = String::new();
        for (piece, change) in pairs {
            expected.push_str(piece);
            actual.push_str(change.unwrap_or(piece));
        }
        (expected, actual)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(2178),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn streaming_agrees_with_the_plain_rules_under_any_chunking(
        rules in any_rules(),
        (expected, actual) in similar_texts(),
        expected_chunk in 1..9usize,
        actual_chunk in 1..9usize,
    ) {
        let whole = compare_streams(&rules, expected.as_bytes(), actual.as_bytes()).unwrap();
        let chunked = compare_streams(
            &rules,
            BufReader::with_capacity(expected_chunk, expected.as_bytes()),
            BufReader::with_capacity(actual_chunk, actual.as_bytes()),
        ).unwrap();
        prop_assert_eq!(whole, chunked);
        prop_assert_eq!(whole.is_none(), plainly_equal(&rules, &expected, &actual));
        if let Some(at) = whole {
            let shown = difference(&rules, &blob(&expected), &blob(&actual), at, 3).unwrap();
            prop_assert_ne!(shown.expected.lines, shown.actual.lines);
        }
    }
}

#[test]
fn the_column_counts_characters() {
    let expected = blob("a\n미로 가\n");
    let actual = blob("a\n미로 각\n");
    let rules = Comparison::default();
    let at = compare(&rules, &expected, &actual).unwrap().unwrap();
    let shown = difference(&rules, &expected, &actual, at, 3).unwrap();
    assert_eq!((shown.line, shown.column), (2, 4));
}
