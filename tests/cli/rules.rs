//! Forbidden and required names, and memory.

use serde_json::Value;

use crate::support::*;

const OWN_SORT: &str = "[[rule]]\nname = 'own sort'\nforbid = ['sorted']\npenalty = '50%'\n";
const MEMORY: &str = "[[rule]]\nname = 'memory'\nmemory = true\npenalty = 30\n";

fn sum_with(rules: &str) -> Place {
    let place = Place::new();
    place.sum_problem().write("p/problem.toml", rules);
    place
}

/// A right program in C, with `line` as its fifth.
fn sum_in_c(line: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\n\
         int a, b; if (scanf(\"%d %d\", &a, &b) != 2) return 1;\n{line}\n\
         printf(\"%d\\n\", a + b);\nreturn 0; }}\n"
    )
}

#[track_caller]
fn assert_deduction(result: &Value, score: f64, reason: &str) {
    assert_verdict(result, "AC");
    assert_eq!(result["score"], score, "{result:#}");
    assert_eq!(result["adjustments"][0]["kind"], "rule");
    assert_mentions(&result["adjustments"], reason);
}

#[test]
fn a_forbidden_name_costs_its_penalty_and_is_shown_with_its_line() {
    if !installed(&["python3"]) {
        return;
    }
    let place = sum_with(OWN_SORT);
    let source = "# not sorted\nprint(sum(sorted(map(int, input().split()))))";
    let reason = "uses `sorted` at line 2 of a.py";
    assert_deduction(&place.grade_source("a.py", source), 50.0, reason);
    place.run("run p a.py").says(reason).says("score 50/100");
    let clean = place.grade_source("b.py", source.replace("sorted(", "("));
    assert_eq!(clean["score"], 100.0);
}

#[test]
fn a_class_gets_its_deductions_under_its_own_names_before_staffs_points() {
    let place = course();
    let rule = "[[rule]]\nname = 'loop'\nrequire = ['while']\nforbid = ['echo']\npenalty = 50";
    place.write("p/problem.toml", format!("points = 60\n{rule}"));
    place
        .write("in/student-01.sh", RIGHT)
        .write("in/student-02.sh", WRONG);
    place.write("graded/adjustments.csv", "student,add\nstudent-02,35\n");
    let report = grade_class(&place, "p in").json();
    assert_eq!(each(&report["results"], "score"), "10.0 5.0");
    assert_mentions(&report["results"][0], "does not use `while`");
    let page = place.read("graded/feedback/student-02.html");
    assert_contains(&page, "at line 2 of student-02.sh");

    place.write("graded/adjustments.csv", "student\n");
    let again = place.run("report graded --out graded --json -").json();
    assert_eq!(each(&again["results"], "score"), "10.0 0.0");
}

#[test]
fn each_kind_of_memory_fault_is_a_deduction_at_its_line() {
    if !installed(&["gcc", "valgrind"]) {
        return;
    }
    let place = sum_with(MEMORY);
    for (line, reason) in [
        (
            "int *p = malloc(8); p[0] = a; p = 0;",
            "never frees the memory allocated at line 5 of a.c",
        ),
        (
            "int v[2]; v[a > 9 ? 2 : 1] = 0;",
            "invalid memory access at line 5 of a.c",
        ),
        (
            "int *p = malloc(8); free(p); p[1] = 0;",
            "invalid memory access at line 5 of a.c",
        ),
    ] {
        assert_deduction(&place.grade_source("a.c", sum_in_c(line)), 70.0, reason);
    }
    let clean = place.grade_source("a.c", sum_in_c("free(malloc(8));"));
    assert_eq!(clean["score"], 100.0, "{clean:#}");
}

#[test]
fn what_is_still_reachable_is_a_leak_only_where_the_rule_says_so() {
    if !installed(&["gcc", "valgrind"]) {
        return;
    }
    let source = sum_in_c("static void *kept; kept = malloc(8);");
    assert_eq!(
        sum_with(MEMORY).grade_source("a.c", &source)["score"],
        100.0
    );
    let strict = sum_with(&format!("{MEMORY}reachable = true"));
    assert_deduction(
        &strict.grade_source("a.c", &source),
        70.0,
        "allocated at line 5",
    );
    assert_eq!(strict.grade_source("b.c", sum_in_c(""))["score"], 100.0);
}

#[test]
fn a_courses_own_build_is_watched_too() {
    if !installed(&["gcc", "make", "valgrind"]) {
        return;
    }
    let place = sum_with(&format!(
        "[submission]\nbuild = ['make']\nrun = ['./sum']\n{MEMORY}"
    ));
    place.write(
        "work/sum.c",
        sum_in_c("int *p = malloc(8); p[0] = a; p = 0;"),
    );
    for (flags, reason) in [
        ("-g", "line 5 of sum.c"),
        ("-O0", "never frees some memory"),
    ] {
        place.write("work/Makefile", format!("CFLAGS = {flags}\nsum: sum.c\n"));
        assert_deduction(&place.grade("work"), 70.0, reason);
    }
}

#[test]
fn the_journal_knows_a_memory_check_and_without_valgrind_there_is_no_mark() {
    if !installed(&["gcc", "valgrind"]) {
        return;
    }
    let place = sum_with(MEMORY);
    place.write(
        "in/student-01.c",
        sum_in_c("int *p = malloc(8); p[0] = a; p = 0;"),
    );
    grade_class(&place, "p in").exits(0);

    std::fs::create_dir(place.path("bin")).unwrap();
    let compiler = which::which("gcc").unwrap();
    place.write(
        "p/problem.toml",
        format!(
            "{MEMORY}[language.c]\ncompile = [{compiler:?}, '-o', '{{binary}}', '{{sources}}']"
        ),
    );
    grade_class(&place, "p in").exits(0);
    let bin = place.path("bin");
    let bare_path = [("PATH", bin.to_str().unwrap())];
    let class = format!("class p in {} --json -", class_flags("graded"));
    assert_eq!(
        place.run_with_variables(&class, &bare_path).result()["score"],
        70.0
    );
    let fresh = place.run_with_variables("run p in/student-01.c --json -", &bare_path);
    assert_our_failure(&fresh.exits(3).says("`valgrind` was not found").result());
}

#[test]
fn a_right_program_passes_under_a_courses_own_sanitizers() {
    if !installed(&["gcc"]) {
        return;
    }
    let place = sum_with("[language.c]\nflags = ['-fsanitize=address,undefined']");
    assert_verdict(&place.grade_source("a.c", sum_in_c("")), "AC");
}

#[test]
fn verify_faults_a_right_solution_that_breaks_a_rule() {
    let place = course();
    place.write("p/submissions/accepted/a.sh", RIGHT);
    place.write(
        "p/problem.toml",
        "[[rule]]\nname = 'r'\nforbid = ['cat']\npenalty = 1",
    );
    place.run("verify p").exits(1).says("breaks the rule \"r\"");
}

#[test]
fn a_rule_that_makes_no_sense_is_pointed_at() {
    let place = course();
    for (keys, fault) in [
        ("penalty = 1", "add `forbid`, `require` or `memory = true`"),
        ("forbid = ['a']\npenalty = -1", "without the minus"),
        ("forbid = [' ']\npenalty = 1", "this name is empty"),
        (
            "memory = true\ncases = ['x']\npenalty = 1",
            "no case to check memory on",
        ),
    ] {
        place.write("p/problem.toml", format!("[[rule]]\nname = 'r'\n{keys}"));
        place
            .run("run p right.sh")
            .exits(2)
            .says(fault)
            .says("problem.toml:");
    }
}
