use std::io::BufReader;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// The rules, written the slow and obvious way.
fn plainly_equal(rules: &Comparison, expected: &str, actual: &str) -> bool {
    let pieces = |text: &str| -> Vec<String> {
        let text = match rules.mode {
            Mode::Exact => text.to_owned(),
            Mode::Tokens => text.split_whitespace().collect::<Vec<_>>().join(" "),
            Mode::Lines => text
                .split('\n')
                .map(str::trim_end)
                .collect::<Vec<_>>()
                .join("\n")
                .trim_end()
                .to_owned(),
        };
        let runs = text
            .as_bytes()
            .chunk_by(|a, b| is_space(*a) == is_space(*b));
        runs.map(|run| String::from_utf8(run.to_vec()).unwrap())
            .collect()
    };
    let same = |a: &String, b: &String| {
        let close = match (a.parse::<f64>(), b.parse::<f64>()) {
            (Ok(a), Ok(b)) if a.is_finite() && b.is_finite() => {
                rules
                    .absolute_tolerance
                    .is_some_and(|bound| (a - b).abs() <= bound)
                    || rules
                        .relative_tolerance
                        .is_some_and(|bound| (a - b).abs() <= bound * a.abs())
            }
            _ => false,
        };
        close || a == b || (rules.ignore_case && a.eq_ignore_ascii_case(b))
    };
    let (expected, actual) = (pieces(expected), pieces(actual));
    expected.len() == actual.len() && expected.iter().zip(&actual).all(|(a, b)| same(a, b))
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
            },
        )
}

/// Two texts that mostly agree, so that both outcomes are common.
fn similar_texts() -> impl Strategy<Value = (String, String)> {
    let pieces = vec![
        "", " ", " ", "\n", "\n", "\r\n", "\t", "1", "1.0", "1.05", "0", "-", "a", "A", "e", "nan",
    ];
    let piece = prop::sample::select(pieces);
    prop::collection::vec((piece.clone(), prop::option::weighted(0.12, piece)), 0..30).prop_map(
        |pairs| {
            (
                pairs.iter().map(|pair| pair.0).collect(),
                pairs.iter().map(|pair| pair.1.unwrap_or(pair.0)).collect(),
            )
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(2178), failure_persistence: None, ..Default::default() })]

    #[test]
    fn streaming_agrees_with_the_plain_rules_under_any_chunking(
        rules in any_rules(), (expected, actual) in similar_texts(), left in 1..9usize, right in 1..9usize,
    ) {
        let whole = compare_streams(&rules, expected.as_bytes(), actual.as_bytes()).unwrap();
        let chunked = compare_streams(
            &rules,
            BufReader::with_capacity(left, expected.as_bytes()),
            BufReader::with_capacity(right, actual.as_bytes()),
        ).unwrap();
        prop_assert_eq!(whole, chunked);
        prop_assert_eq!(whole.is_none(), plainly_equal(&rules, &expected, &actual));
        if let Some(at) = whole {
            let shown = difference(&rules, &expected.into_bytes().into(), &actual.into_bytes().into(), at, 3).unwrap();
            prop_assert_ne!(shown.expected.lines, shown.actual.lines);
        }
    }
}

#[test]
fn the_column_counts_characters() {
    let (expected, actual) = (
        Blob::from("a\n미로 가\n".as_bytes().to_vec()),
        Blob::from("a\n미로 각\n".as_bytes().to_vec()),
    );
    let rules = Comparison::default();
    let at = compare(&rules, &expected, &actual).unwrap().unwrap();
    let shown = difference(&rules, &expected, &actual, at, 3).unwrap();
    assert_eq!((shown.line, shown.column), (2, 4));
}
