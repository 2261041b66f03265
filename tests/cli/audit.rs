//! Wrong programs that pass every case.

use crate::support::*;

const LARGER: &str = "read a b; if [ $a -gt $b ]; then echo $a; else echo $b; fi";
const ZERO_ON_A_TIE: &str =
    "read a b; if [ $a -gt $b ]; then echo $a; elif [ $b -gt $a ]; then echo $b; else echo 0; fi";
const NEVER_BELOW_ONE: &str =
    "read a b; m=1; [ $a -gt $m ] && m=$a; [ $b -gt $m ] && m=$b; echo $m";

/// The larger of two numbers, with no tie and nothing below 1 among the cases.
fn class_of(reference: Option<&str>, programs: &[&str]) -> Place {
    let place = Place::new();
    place
        .write("gradekit.toml", SHELL)
        .case("sample/1", "1 2\n", "2\n")
        .case("secret/1", "3 1\n", "3\n")
        .case("secret/2", "2 3\n", "3\n");
    if let Some(reference) = reference {
        place
            .write("p/problem.toml", "reference = 'reference.sh'\n")
            .write("p/reference.sh", script(reference));
    }
    for (index, body) in programs.iter().enumerate() {
        let distinct = script(&format!("{body} # {index}"));
        place.write(&format!("class/student-{}.sh", index + 1), distinct);
    }
    place
}

fn audit(place: &Place, flags: &str) -> Outcome {
    let isolation = if isolates() { "" } else { "--isolation none" };
    place.run(&format!("audit p class --budget 3s {isolation} {flags}"))
}

fn accused(outcome: &Outcome) -> Vec<String> {
    let report = outcome.json();
    let results = report["results"].as_array().unwrap().iter();
    let wrong = results.filter(|it| it["counterexample"].is_object());
    wrong
        .map(|it| it["submission"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_wrong_program_that_passes_gets_a_counterexample_and_keeps_its_mark() {
    let place = class_of(Some(LARGER), &[LARGER, LARGER, ZERO_ON_A_TIE, "echo 2"]);
    let before = place.snapshot("p");
    let outcome = audit(&place, "--json -").exits(1).says("inferred");
    assert_eq!(accused(&outcome), ["student-3"]);
    assert_eq!(each(&outcome.json()["results"], "verdict"), "AC AC AC WA");
    assert_eq!(place.snapshot("p"), before);
}

#[test]
fn identical_programs_are_all_named_and_have_one_vote() {
    let place = class_of(Some(LARGER), &[LARGER, LARGER]);
    for name in ["student-3", "student-4", "student-5"] {
        place.write(&format!("class/{name}.sh"), script(ZERO_ON_A_TIE));
    }
    let outcome = audit(&place, "--json -").exits(1);
    assert_eq!(accused(&outcome), ["student-3", "student-4", "student-5"]);
}

#[test]
fn saved_cases_make_class_fail_the_wrong_program_and_overwrite_nothing() {
    let place = class_of(Some(LARGER), &[LARGER, LARGER, ZERO_ON_A_TIE]);
    place.case("secret/audit-1", "1 3\n", "3\n");
    audit(&place, "--save secret").exits(1).says("audit-2.in");
    assert_eq!(place.read("p/secret/audit-1.in"), "1 3\n");
    assert_eq!(
        marks(&grade_class(&place, "p class").json()),
        ["student-1:AC", "student-2:AC", "student-3:WA"]
    );
}

#[test]
fn a_folder_outside_the_problem_is_refused() {
    let place = class_of(Some(LARGER), &[LARGER, LARGER]);
    audit(&place, "--save ../elsewhere")
        .exits(2)
        .says("cannot name a case");
}

#[test]
fn a_majority_against_the_reference_accuses_nobody() {
    let place = class_of(Some(ZERO_ON_A_TIE), &[LARGER, LARGER, LARGER]);
    let outcome = audit(&place, "--json -")
        .exits(0)
        .says("contradict the reference");
    assert!(accused(&outcome).is_empty());
}

#[test]
fn an_input_that_the_reference_fails_on_does_not_count() {
    let refuses_ties = "read a b; [ $a = $b ] && exit 1; echo $((a > b ? a : b))";
    let place = class_of(Some(refuses_ties), &[LARGER, LARGER, ZERO_ON_A_TIE]);
    audit(&place, "").exits(0).says("does not end cleanly");
}

#[test]
fn without_a_reference_a_clear_majority_gives_the_answer() {
    let place = class_of(None, &[LARGER, ZERO_ON_A_TIE, LARGER, LARGER]);
    let outcome = audit(&place, "--json -").exits(1).says("no reference");
    assert_eq!(accused(&outcome), ["student-2"]);
}

#[test]
fn an_even_split_decides_nothing() {
    let place = class_of(None, &[LARGER, ZERO_ON_A_TIE, LARGER, ZERO_ON_A_TIE]);
    audit(&place, "").exits(0);
}

#[test]
fn too_few_programs_for_a_majority_are_refused() {
    let place = class_of(None, &[LARGER, LARGER, ZERO_ON_A_TIE]);
    audit(&place, "").exits(2).says("too few");
}

#[test]
fn findings_beyond_the_cases_are_saved_only_on_request() {
    let place = class_of(Some(LARGER), &[LARGER, LARGER, NEVER_BELOW_ONE]);
    let before = place.snapshot("p");
    audit(&place, "--save secret")
        .exits(1)
        .says("Beyond what the cases show");
    assert_eq!(place.snapshot("p"), before);
    audit(&place, "--save secret --save-beyond")
        .exits(1)
        .says("audit-1.in");
}
