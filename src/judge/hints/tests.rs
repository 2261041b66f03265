use std::sync::Arc;

use super::*;
use crate::model::results::{Detail, Exception};

fn failure(verdict: Verdict, clues: Vec<Clue>, stderr: &str) -> CaseResult {
    let detail = Detail {
        clues,
        stderr: Some(stderr.to_owned()),
        ..Detail::default()
    };
    CaseResult {
        detail: Some(Arc::new(detail)),
        ..CaseResult::not_run("secret/1", verdict, None)
    }
}

fn wrong_answer(expected: i64, actual: i64) -> CaseResult {
    let digests = Clue::Digests {
        expected: expected.to_string(),
        actual: actual.to_string(),
    };
    failure(
        Verdict::WrongAnswer,
        vec![digests, Clue::OffBy(actual - expected)],
        "",
    )
}

fn crash(name: &str, clues: &[Clue]) -> CaseResult {
    let exception = Clue::Exception(Exception {
        name: name.to_owned(),
        ..Exception::default()
    });
    failure(Verdict::RuntimeError, [clues, &[exception]].concat(), name)
}

fn passed() -> CaseResult {
    CaseResult::not_run("sample/1", Verdict::Accepted, None)
}

fn hints_for(cases: &[CaseResult]) -> Vec<Hint> {
    hints(IoFiles::default(), None, &Outcome::Interrupted, cases)
}

fn advice_for(cases: &[CaseResult]) -> Vec<Advice> {
    hints_for(cases)
        .into_iter()
        .map(|hint| hint.advice)
        .collect()
}

fn codes(hints: &[Hint]) -> Vec<&str> {
    hints.iter().map(|hint| hint.advice.code()).collect()
}

#[test]
fn a_compile_error_gets_the_first_hint_that_fits() {
    for (errors, expected) in [
        ("error: ‘::main’ must return ‘int’", vec!["visual-studio"]),
        ("fatal error: conio.h: No such file", vec!["visual-studio"]),
        ("fatal error: mine.h: No such file", vec!["missing-file"]),
        ("error: 'strtok_s' was not declared", vec!["visual-studio"]),
        ("error: 'my_s' was not declared", vec![]),
    ] {
        let outcome = Outcome::DoesNotCompile {
            errors: errors.to_owned(),
        };
        let given = hints(IoFiles::default(), None, &outcome, &[]);
        assert_eq!(codes(&given), expected, "{errors}");
    }
}

#[test]
fn our_own_failure_is_no_evidence() {
    let ours = failure(Verdict::JudgeError, vec![Clue::NoOutput], "");
    assert_eq!(advice_for(&[passed(), ours]), []);
}

#[test]
fn an_offset_needs_different_answers_that_are_all_off_alike() {
    let off_by_one = [wrong_answer(3, 4), wrong_answer(7, 8)];
    assert_eq!(advice_for(&off_by_one), [Advice::OffBy(1)]);
    assert_eq!(advice_for(&[wrong_answer(3, 4), wrong_answer(3, 4)]), []);
    assert_eq!(advice_for(&[wrong_answer(3, 4), wrong_answer(7, 9)]), []);
}

#[test]
fn a_large_offset_is_no_miscount() {
    let cases = [wrong_answer(3, 4_974_323), wrong_answer(7, 4_974_327)];
    assert_eq!(advice_for(&cases), []);
}

#[test]
fn a_program_that_prints_on_other_cases_is_not_told_to_flush() {
    let silent = || failure(Verdict::WrongAnswer, vec![Clue::NoOutput], "");
    assert_eq!(advice_for(&[silent()]), [Advice::NoOutput]);
    assert_eq!(
        advice_for(&[passed(), silent()]),
        [Advice::SometimesNoOutput]
    );
}

#[test]
fn one_wrong_output_means_ignored_input_only_where_few_cases_pass() {
    let mut cases = vec![wrong_answer(3, 0), wrong_answer(7, 0)];
    assert_eq!(advice_for(&cases), [Advice::OutputNeverChanges]);
    cases.push(passed());
    assert_eq!(advice_for(&cases), [Advice::SameWrongOutput]);
}

#[test]
fn extra_output_must_show_in_most_failures() {
    let extra = || failure(Verdict::WrongAnswer, vec![Clue::ExtraOutput], "");
    let other = || failure(Verdict::WrongAnswer, Vec::new(), "");
    assert_eq!(advice_for(&[extra(), other()]), []);
    assert_eq!(
        advice_for(&[extra(), extra(), other()]),
        [Advice::ExtraOutput]
    );
}

#[test]
fn an_exception_is_tied_to_the_case_that_it_was_seen_on() {
    let given = hints_for(&[crash("IndexError", &[])]);
    assert_eq!(codes(&given), ["exception"]);
    assert_eq!(given[0].quotes_case.as_deref(), Some("secret/1"));
}

#[test]
fn a_known_symptom_replaces_the_general_hint_with_its_code() {
    let given = advice_for(&[crash("RecursionError", &[Clue::DeepStack])]);
    assert_eq!(given.len(), 1);
    assert!(given[0].to_string().contains("setrecursionlimit"));
    let general = advice_for(&[crash("StackOverflowError", &[Clue::DeepStack])]);
    assert_eq!(general, [Advice::Recursion]);
}

#[test]
fn a_missing_module_is_the_cause_only_where_every_failure_says_so() {
    let missing = || crash("ModuleNotFoundError", &[]);
    assert_eq!(codes(&hints_for(&[missing(), missing()])), ["missing-file"]);
    assert_eq!(
        codes(&hints_for(&[missing(), wrong_answer(1, 2)])),
        ["exception"]
    );
}
