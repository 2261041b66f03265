use serde_json::Value;

use crate::support::*;

fn judged(settings: &str, expected: impl AsRef<[u8]>, printed: impl AsRef<[u8]>) -> Value {
    let place = Place::new();
    place
        .case("1", "\n", expected)
        .write("p/problem.toml", format!("[compare]\n{settings}"))
        .write("printed", printed);
    place.grade("-- cat printed")
}

#[test]
fn line_ends_count_only_in_exact_mode_where_they_are_made_visible() {
    for (printed, shown) in [
        ("15 \r\n", "+ 15·\\r"),
        ("15", "+ 15⟨no newline⟩"),
        ("15\n\n\n", "2 +"),
    ] {
        assert_verdict(&judged("", "15\n", printed), "AC");
        let place = Place::new();
        place
            .case("1", "\n", "15\n")
            .write("printed", printed)
            .run("run p --compare exact -- cat printed")
            .exits(1)
            .says(shown);
    }
}

#[test]
fn near_misses_get_their_hint() {
    for (expected, printed, hint) in [
        ("1 2\n3\n", "1\n2 3\n", "white-space"),
        ("15\n", "\n15\n", "white-space"),
        ("15\n", "Enter N M: 15\n", "extra-output"),
        ("15\n", "N M:15\n", "extra-output"),
        ("15\n", "", "no-output"),
        ("Yes\n", "YES\n", "letter-case"),
        ("15\n", "115\n", ""),
    ] {
        let result = judged("", expected, printed);
        assert_eq!(
            (verdicts(&result), hints(&result)),
            ("WA".into(), hint.into()),
            "{printed:?}"
        );
    }
}

#[test]
fn settings_widen_what_passes() {
    assert_verdict(&judged("mode = 'tokens'", "1 2\n3\n", "1\n2 3\n"), "AC");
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
    place
        .case("1", utf16("1\r\n2"), "31 0a 32 0a\n")
        .write("p/problem.toml", "compare.mode = 'tokens'");
    assert_verdict(&place.grade("-- od -An -tx1"), "AC");
    assert_eq!(place.snapshot("p")[0].1, utf16("1\r\n2"));
}

#[test]
fn tolerances_apply_to_decimal_numbers_only() {
    for printed in ["nan", "inf", "0x1p0", "1.0abc", "1.00001"] {
        assert_verdict(&judged("float_tolerance = 1e-6", "1.0\n", printed), "WA");
    }
    assert_verdict(
        &judged("float_tolerance = 1e-6", "1000000.0\n", "1000000.5"),
        "AC",
    );
    assert_verdict(
        &judged(
            "float_relative_tolerance = 1e-6",
            "1000000.0 x\n",
            "1.0000005e6 x",
        ),
        "AC",
    );
    assert_verdict(
        &judged(
            "float_absolute_tolerance = 1e-6",
            "1000000.0\n",
            "1000000.5",
        ),
        "WA",
    );
    assert_verdict(
        &judged("", "10000000000000001\n", "10000000000000000"),
        "WA",
    );
}

#[test]
fn huge_wrong_outputs_get_a_short_diff() {
    let lines = |step: usize| {
        String::from_iter((0..1_000_000).map(|line| format!("{}\n", line * step % 1_000_000)))
    };
    let place = Place::new();
    place
        .case("1", "\n", lines(1))
        .write("shuffled", lines(7919))
        .write("one-line", vec![b'x'; 50 << 20]);
    for printed in ["shuffled", "one-line"] {
        let outcome = place
            .run(&format!("run p --json r.json -- cat {printed}"))
            .exits(1)
            .says("wrong answer");
        assert!(
            outcome.stdout.lines().count() < 40 && place.read("r.json").len() < 8000,
            "{}",
            outcome.stdout
        );
    }
}
