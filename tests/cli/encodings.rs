//! Sources, rosters and cases that are not Unicode.

use serde_json::{Value, json};

use crate::support::*;

const USE_GBK: &str = "encoding = 'gbk'";

fn gbk(text: &str) -> Vec<u8> {
    encoding_rs::GBK.encode(text).0.into_owned()
}

/// A course whose problem `p` has one case.
fn asking(input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Place {
    let place = Place::new();
    place.case("1", input, answer).write("gradekit.toml", SHELL);
    place
}

fn impossible() -> Vec<u8> {
    gbk(&c_main("puts(\"不可能\");"))
}

#[test]
fn a_source_is_read_in_the_encoding_that_the_key_names() {
    for answer in [gbk("不可能\n"), "不可能\n".into()] {
        let place = asking("\n", answer);
        place.write("p/problem.toml", USE_GBK);
        let result = place.grade_source("a.c", impossible());
        assert_verdict(&result, "AC");
        assert_lacks(&result.to_string(), "encoding");
    }
}

#[test]
fn a_guess_at_a_literal_is_in_the_notes_with_the_key() {
    let result = asking("\n", "不可能\n").grade_source("a.c", impossible());
    let note = "line 4 of a.c is not UTF-8, so the file was read as EUC-KR; \
                if that guess is wrong, set `encoding` in the settings";
    assert_eq!(result["notes"], json!([note]));
}

#[test]
fn a_guess_at_a_comment_gets_no_note() {
    let source = cp949(&c_main("puts(\"1\"); /* 합 */"));
    let result = asking("\n", "1\n").grade_source("a.c", source);
    assert_verdict(&result, "AC");
    assert_lacks(&result.to_string(), "encoding");
}

#[test]
fn a_stray_byte_in_utf_8_has_its_line_named_and_the_key_settles_it() {
    let place = asking("\n", "café\n");
    let source = [c_main("puts(\"café\");").as_bytes(), b"// na\xefve\n"].concat();
    let guessed = place.grade_source("a.c", source);
    assert_mentions(&guessed["notes"], "line 5 of a.c is not UTF-8");
    place.write("p/problem.toml", "encoding = 'utf-8'");
    assert_verdict(&place.grade("a.c"), "AC");
}

#[test]
fn a_literal_that_does_not_fit_the_key_is_in_the_notes() {
    let place = asking("\n", "café\n");
    place.write("p/problem.toml", USE_GBK);
    let result = place.grade_source("a.sh", b"\necho 'caf\xe9'\n");
    assert_mentions(
        &result["notes"],
        "line 2 of a.sh has bytes that are not GBK",
    );
}

#[test]
fn short_korean_is_read_in_any_locale() {
    let place = asking("\n", "합\n");
    place.write("a.sh", cp949("echo 합"));
    for locale in ["C", "de_DE.ISO-8859-1", "zh_CN.UTF-8", "zh_CN.GBK"] {
        let variables = [("LC_ALL", locale)];
        place.run_with_variables("run p a.sh", &variables).exits(0);
    }
}

#[test]
fn a_legacy_locale_is_the_hint_and_is_in_the_journals_key() {
    let place = asking("\n", gbk("无\n"));
    place.write("class/student-01.sh", "echo 无");
    let command = format!("class p class {} --json -", class_flags("graded"));
    for (locale, verdict) in [("C", "WA"), ("zh_CN.GBK", "AC")] {
        let outcome = place.run_with_variables(&command, &[("LC_ALL", locale)]);
        assert_verdict(&outcome.result(), verdict);
    }
}

#[test]
fn without_the_key_a_program_gets_a_cases_bytes_and_may_print_them() {
    let place = asking(cp949("미로\n"), cp949("미로 5\n"));
    let source = "read word; echo $word $(echo $word | wc -c)";
    assert_verdict(&place.grade_source("a.sh", source), "AC");
}

#[test]
fn with_the_key_a_program_gets_its_input_in_utf_8() {
    let place = asking(gbk("李明\n"), gbk("李明\n"));
    place.write("p/problem.toml", USE_GBK);
    assert_verdict(&place.grade_source("a.sh", "grep 李明"), "AC");
}

#[test]
fn a_guess_at_an_answer_is_reported_until_the_key_settles_it_and_regrades() {
    let place = asking("\n", gbk("不可能\n"));
    place.write("class/student-01.sh", "echo 不可能");
    for _ in 0..2 {
        let guessed = grade_class(&place, "p class").says("read 1 as EUC-KR; if that guess");
        assert_verdict(&guessed.result(), "WA");
    }
    place.write("p/problem.toml", USE_GBK);
    let settled = grade_class(&place, "p class").never_says("guess");
    assert_verdict(&settled.result(), "AC");
}

fn with_chinese_roster(place: &Place) -> Value {
    place
        .write("class/李明.sh", RIGHT)
        .write("roster.csv", gbk("name\n李明\n"));
    grade_class(place, "p class --roster roster.csv").json()
}

#[test]
fn a_roster_is_read_in_the_encoding_that_the_key_names() {
    let place = course();
    place.write("p/problem.toml", USE_GBK);
    assert_eq!(marks(&with_chinese_roster(&place)), ["李明:AC"]);
}

#[test]
fn a_guess_at_a_roster_name_is_in_the_notes_with_the_key() {
    let note = "the name in roster.csv was read as EUC-KR; if that guess is wrong, set `encoding`";
    assert_mentions(&with_chinese_roster(&course())["results"], note);
}

#[test]
fn the_names_in_a_download_are_guessed_with_a_note_or_read_by_the_key() {
    // The zip crate writes only UTF-8 names, so this one is put in afterwards.
    let mut download = zip([("QQQQ.sh", RIGHT)]);
    let starts: Vec<_> = memchr::memmem::find_iter(&download, "QQQQ").collect();
    for start in starts {
        download[start..start + 4].copy_from_slice(&gbk("李明"));
    }
    let place = course();
    place.write("all.zip", download);
    grade_class(&place, "p all.zip").says("the name in all.zip was read as EUC-KR");
    place.write("p/problem.toml", USE_GBK);
    assert_eq!(marks(&grade_class(&place, "p all.zip").json()), ["李明:AC"]);
}

#[test]
fn an_unknown_encoding_is_refused_at_its_line() {
    let place = course();
    place.write("p/problem.toml", "encoding = 'chinese-ish'");
    place
        .run("run p right.sh")
        .exits(2)
        .says("there is no such encoding")
        .says("problem.toml:1:");
}
