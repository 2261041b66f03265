//! C and C++ programs under a second look.

use serde_json::Value;

use crate::support::*;

/// A C program that reads `a` and `b`. The lines of `body` start at line 5.
fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\n\
         int a, b; if (scanf(\"%d %d\", &a, &b) != 2) return 1;\n{body}\nreturn 0;\n}}\n"
    )
}

/// The same in C++, with a `vector` of three at hand.
fn cpp(body: &str) -> String {
    c(body)
        .replace("<stdlib.h>", "<vector>")
        .replace("int a, b;", "std::vector<int> v(3); int a, b;")
}

fn graded(name: &str, source: &str) -> Value {
    Place::new().sum_problem().grade_source(name, source)
}

#[track_caller]
fn assert_first_hint(result: &Value, code: &str, words: &str) {
    let hint = &result["hints"][0];
    assert_eq!(hint["code"], code, "{:#}", result["hints"]);
    assert_contains(&hint.to_string(), words);
}

#[track_caller]
fn assert_no_finding(result: &Value) {
    assert_verdict(result, "WA");
    for code in [
        "compiler-warning",
        "memory-error",
        "overflow",
        "uninitialised",
        "other-build",
    ] {
        assert_lacks(&hints(result), code);
    }
}

const UNSET_SUM: &str =
    "int sum;\nfor (int i = 0; i < a + b; i++) sum += 2;\nprintf(\"%d\\n\", sum);";

#[test]
fn a_missing_return_is_named_where_the_function_ends() {
    let source = "#include <cstdio>\nint sum;\nint dfs(int n) {\n  if (n > 0) { sum++; dfs(n - 1); }\n}\n\
        int main() { int a, b; scanf(\"%d %d\", &a, &b); dfs(a + b); printf(\"%d\\n\", sum); }\n";
    assert_first_hint(
        &graded("a.cpp", source),
        "compiler-warning",
        "`dfs` can end on line 5",
    );
}

#[test]
fn an_uninitialised_variable_is_named_with_its_declaration() {
    if installed(&["valgrind"]) {
        let result = graded("a.cpp", &cpp(UNSET_SUM));
        assert_first_hint(&result, "uninitialised", "Line 6 uses `sum`");
        assert_first_hint(&result, "uninitialised", "declared, on line 5");
    }
}

#[test]
fn without_valgrind_an_uninitialised_variable_is_still_found() {
    let place = Place::new();
    place.sum_problem().write("a.c", c(UNSET_SUM));
    place.write("bin/.keep", "");
    let path = std::env::var_os("PATH").unwrap();
    for tool in ["gcc", "as", "ld"] {
        let mut candidates = std::env::split_paths(&path).map(|folder| folder.join(tool));
        place.link(
            &format!("bin/{tool}"),
            candidates.find(|it| it.exists()).unwrap(),
        );
    }
    let bin = place.path("bin");
    let outcome =
        place.run_with_variables("run p a.c --json -", &[("PATH", bin.to_str().unwrap())]);
    assert_first_hint(&outcome.result(), "uninitialised", "`sum`");
}

#[test]
fn a_string_without_its_end_gets_a_hint_about_memory() {
    let body = "char *s = malloc(1); s[0] = '0' + a;\nputs(s);";
    assert_first_hint(
        &graded("a.c", &c(body)),
        "memory-error",
        "Line 6 reads past the end of a string",
    );
}

#[test]
fn an_index_outside_an_array_is_named() {
    let body = "static int t[3];\nt[a + b] = a;\nprintf(\"%d\\n\", t[b]);";
    assert_first_hint(
        &graded("a.c", &c(body)),
        "memory-error",
        "Line 6 uses index 3 of an array of length 3",
    );
}

#[test]
fn an_index_outside_a_vector_is_at_the_students_line() {
    let result = graded("a.cpp", &cpp("printf(\"%d\\n\", v[a + b]);"));
    assert_first_hint(&result, "memory-error", "Line 5 reads or writes outside");
}

#[test]
fn an_uncaught_exception_is_at_the_students_line() {
    let result = graded("a.cpp", &cpp("printf(\"%d\\n\", v.at(a + b));"));
    assert_first_hint(
        &result,
        "exception",
        "Line 5 ended the program with an uncaught std::out_of_range: vector",
    );
}

#[test]
fn an_overflow_shows_its_operands() {
    let result = graded(
        "a.c",
        &c("int big = b * 2000000000;\nprintf(\"%d\\n\", big);"),
    );
    assert_first_hint(&result, "overflow", "Line 5 computes 2 * 2000000000");
}

#[test]
fn a_division_by_zero_is_named() {
    let result = graded("a.c", &c("printf(\"%d\\n\", b / (a - 1));"));
    assert_first_hint(&result, "overflow", "Line 5 divides by zero");
}

#[test]
fn an_endless_recursion_is_at_its_call() {
    let source = "#include <stdio.h>\nint down(int n) {\n  volatile int here[99] = {n};\n  if (n == 0) return 0;\n  \
        return down(n + 1) + here[0];\n}\nint main(void) { printf(\"%d\\n\", down(1)); }\n";
    let place = Place::new();
    place.sum_problem().write("a.c", source);
    assert_first_hint(
        &place.grade("a.c --memory-limit 32MB"),
        "recursion",
        "recursion on line 5",
    );
}

#[test]
fn a_wrong_format_is_the_compilers_warning() {
    let result = graded("a.c", &c("printf(\"%.0f\\n\", a + b);"));
    assert_first_hint(&result, "compiler-warning", "line 5: format");
}

#[test]
fn warnings_that_cannot_explain_the_failure_are_left_out() {
    let body = "int unused; long long product = a * b;\nprintf(\"%d\\n\", product);";
    assert_no_finding(&graded("a.c", &c(body)));
}

#[test]
fn a_harmless_read_of_an_unset_value_is_not_blamed() {
    let body = "volatile int last; if (last != 'q') last = 0;\nprintf(\"%d\\n\", a * b);";
    assert_no_finding(&graded("a.c", &c(body)));
}

#[test]
fn a_program_that_passes_without_optimisation_is_told_so() {
    let body = "#ifdef __OPTIMIZE__\na = 0;\n#endif\nprintf(\"%d\\n\", a + b);";
    assert_first_hint(&graded("a.c", &c(body)), "other-build", "-O0");
}

/// A problem whose driver has the name of the student's file.
fn with_driver(driver_body: &str, function: &str) -> Value {
    let place = Place::new();
    place
        .sum_problem()
        .write(
            "p/problem.toml",
            "[submission]\ninclude = 'staff'\nname = 'solution'\n",
        )
        .write(
            "p/staff/main.c",
            c(&format!("int add(int, int); {driver_body}")),
        )
        .grade_source(
            "main.c",
            format!("int add(int a, int b) {{\n{function}\n}}\n\n\n\n\n"),
        )
}

#[test]
fn under_a_driver_the_line_is_the_students() {
    let result = with_driver("printf(\"%d\\n\", add(a, b));", "return b / (a - 1);");
    assert_first_hint(&result, "overflow", "Line 2 divides");
}

#[test]
fn a_fault_in_the_driver_is_not_the_students() {
    assert_no_finding(&with_driver(
        "printf(\"%f\\n\", add(a, b) * 2000000000);",
        "return a * b;",
    ));
}

#[test]
fn a_project_is_watched_by_valgrind() {
    if !installed(&["valgrind", "make"]) {
        return;
    }
    let place = Place::new();
    place
        .sum_problem()
        .write(
            "p/problem.toml",
            "[submission]\nbuild = ['make']\nrun = ['./sum']\n",
        )
        .write("s/Makefile", "sum: sum.c\n\tgcc -g -o sum sum.c\n")
        .write("s/sum.c", c("int *t = malloc(12);\nt[a + b] = 1;"));
    assert_first_hint(
        &place.grade("s"),
        "memory-error",
        "Line 6 reads or writes outside",
    );
}
