//! The built-in comparison of an output with its answer.

use serde_json::Value;

use crate::support::*;

/// The result of a program that prints `printed`, with these settings under `[compare]`.
fn judged(settings: &str, expected: impl AsRef<[u8]>, printed: impl AsRef<[u8]>) -> Value {
    Place::new()
        .case("1", "\n", expected)
        .write("p/problem.toml", format!("[compare]\n{settings}"))
        .write("printed", printed)
        .grade("-- cat printed")
}

/// Outputs that differ from `15\n` only in how they end, and how the diff shows each.
const ENDINGS: [(&str, &str); 3] = [
    ("15 \r\n", "+ 15·\\r"),
    ("15", "+ 15⟨no newline⟩"),
    ("15\n\n\n", "2 +"),
];

#[test]
fn line_ends_do_not_count_by_default() {
    for (printed, _) in ENDINGS {
        assert_verdict(&judged("", "15\n", printed), "AC");
    }
}

#[test]
fn in_exact_mode_line_ends_count_and_are_made_visible() {
    for (printed, shown) in ENDINGS {
        let place = Place::new();
        place.case("1", "\n", "15\n").write("printed", printed);
        place
            .run("run p --compare exact -- cat printed")
            .exits(1)
            .says(shown);
    }
}

struct NearMiss {
    expected: &'static str,
    printed: &'static str,
    hint: &'static str,
}

const NEAR_MISSES: &[NearMiss] = &[
    NearMiss {
        expected: "1 2\n3\n",
        printed: "1\n2 3\n",
        hint: "white-space",
    },
    NearMiss {
        expected: "15\n",
        printed: "\n15\n",
        hint: "white-space",
    },
    NearMiss {
        expected: "15\n",
        printed: "Enter N M: 15\n",
        hint: "extra-output",
    },
    NearMiss {
        expected: "15\n",
        printed: "N M:15\n",
        hint: "extra-output",
    },
    NearMiss {
        expected: "15\n",
        printed: "",
        hint: "no-output",
    },
    NearMiss {
        expected: "Yes\n",
        printed: "YES\n",
        hint: "letter-case",
    },
    NearMiss {
        expected: "15\n",
        printed: "115\n",
        hint: "",
    },
];

#[test]
fn near_misses_get_their_hint() {
    for miss in NEAR_MISSES {
        let result = judged("", miss.expected, miss.printed);
        assert_eq!(verdicts(&result), "WA", "{:?}", miss.printed);
        assert_eq!(hints(&result), miss.hint, "{:?}", miss.printed);
    }
}

#[test]
fn tokens_mode_ignores_where_lines_break() {
    assert_verdict(&judged("mode = 'tokens'", "1 2\n3\n", "1\n2 3\n"), "AC");
}

#[test]
fn letter_case_can_be_ignored() {
    assert_verdict(&judged("ignore_case = true", "Yes\n", "YES\n"), "AC");
}

#[test]
fn expected_files_may_be_saved_by_windows() {
    for expected in [b"\xef\xbb\xbf15\r\n".to_vec(), utf16("15\r\n")] {
        assert_verdict(&judged("", &expected, "15\n"), "AC");
        assert_verdict(&judged("mode = 'exact'", &expected, "15\n"), "WA");
    }
}

#[test]
fn a_printed_bom_passes_only_where_the_answer_has_one() {
    let place = Place::new();
    place.case("1", "", "\u{feff}15\n").case("2", "", "15\n");
    assert_eq!(verdicts(&place.grade("-- echo \u{feff}15")), "AC WA");
}

#[test]
fn programs_see_inputs_as_if_saved_cleanly() {
    let place = Place::new();
    let input = utf16("1\r\n2");
    place.case("1", &input, "31 0a 32 0a\n");
    place.write("p/problem.toml", "compare.mode = 'tokens'");
    assert_verdict(&place.grade("-- od -An -tx1"), "AC");
    assert_eq!(std::fs::read(place.path("p/1.in")).unwrap(), input);
}

#[test]
fn tolerances_apply_to_decimal_numbers_only() {
    for printed in ["nan", "inf", "0x1p0", "1.0abc", "1.00001"] {
        assert_verdict(&judged("float_tolerance = 1e-6", "1.0\n", printed), "WA");
    }
}

#[test]
fn a_relative_tolerance_grows_with_the_number() {
    let either = judged("float_tolerance = 1e-6", "1000000.0\n", "1000000.5");
    assert_verdict(&either, "AC");
    let relative = judged(
        "float_relative_tolerance = 1e-6",
        "1000000.0 x\n",
        "1.0000005e6 x",
    );
    assert_verdict(&relative, "AC");
}

#[test]
fn an_absolute_tolerance_does_not_grow_with_the_number() {
    let settings = "float_absolute_tolerance = 1e-6";
    assert_verdict(&judged(settings, "1000000.0\n", "1000000.5"), "WA");
}

#[test]
fn without_a_tolerance_numbers_are_not_rounded() {
    let result = judged("", "10000000000000001\n", "10000000000000000");
    assert_verdict(&result, "WA");
}

/// The numbers below a million, one to a line, in an order that `step` picks.
fn a_million_lines(step: usize) -> String {
    (0..1_000_000)
        .map(|line| format!("{}\n", line * step % 1_000_000))
        .collect()
}

#[test]
fn huge_wrong_outputs_get_a_short_diff() {
    let place = Place::new();
    place
        .case("1", "\n", a_million_lines(1))
        .write("shuffled", a_million_lines(7919))
        .write("one-line", vec![b'x'; 50 << 20]);
    for printed in ["shuffled", "one-line"] {
        let outcome = place
            .run(&format!("run p --json r.json -- cat {printed}"))
            .exits(1)
            .says("wrong answer");
        assert!(outcome.stdout.lines().count() < 40, "{}", outcome.stdout);
        assert!(place.read("r.json").len() < 8000, "{printed}");
    }
}
