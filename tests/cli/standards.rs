//! C and C++ as their authors built them.

use serde_json::Value;

use crate::support::*;

/// Each prints 3, and compiles only in some standards.
const NEEDS_20: &str = "#include <cstdio>\n#include <set>\n\
                        int main() { printf(\"%d\", 3 + std::set<int>().contains(1)); }\n";
const NEEDS_23: &str = "#include <cstdio>\n#include <utility>\nenum class E { A = 3 };\n\
                        int main() { printf(\"%d\", std::to_underlying(E::A)); }\n";
const NEEDS_14: &str = "#include <cstdio>\n#include <array>\nusing namespace std;\n\
                        int size = 1, data = 2;\nint main() { printf(\"%d\", size + data); }\n";
const NEEDS_11: &str = "#include <cstdio>\nint main() { char line[9]; gets(line); puts(\"3\"); }\n";
const NEEDS_98: &str = "#include <cstdio>\nint constexpr = 3;\n\
                        int main() { printf(\"%d\", constexpr); }\n";
const NEEDS_C23: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", 1'003 - 1000); }\n";
const NEEDS_C89: &str = "#include <stdio.h>\nint restrict = 3;\n\
                         int main() { int class = restrict; printf(\"%d\", class); return 0; }\n";
const C_WITH_LINE_COMMENT: &str =
    "#include <stdio.h>\n// three\nint main(void) { puts(\"3\"); return 0; }\n";

fn answer_is_3(settings: &str) -> Place {
    let place = Place::new();
    place
        .case("1", "\n", "3\n")
        .write("gradekit.toml", settings);
    place
}

#[track_caller]
fn assert_accepted_as(result: &Value, standard: &str) {
    assert_verdict(result, "AC");
    assert_mentions(&result["notes"], &format!("compiled as {standard}"));
}

#[test]
fn a_source_is_built_in_the_nearest_standard_that_takes_it() {
    let place = answer_is_3("");
    for (name, source, standard) in [
        ("a.cpp", NEEDS_20, "C++20"),
        ("a.cpp", NEEDS_23, "C++23"),
        ("a.cpp", NEEDS_14, "C++14"),
        ("a.cpp", NEEDS_11, "C++11"),
        ("a.cpp", NEEDS_98, "C++98"),
        ("a.c", &NEEDS_C23.replace("{ ", "{ int class; "), "C23"),
        ("a.c", NEEDS_C89, "C89"),
    ] {
        assert_accepted_as(&place.grade_source(name, source), standard);
    }
}

#[test]
fn the_first_standard_keeps_what_it_takes() {
    let source = "#include <cstdio>\nint main() { printf(\"%d\", 3 * (__cplusplus == 201703)); }";
    let result = answer_is_3("").grade_source("a.cpp", source);
    assert_verdict(&result, "AC");
    assert_lacks(&result.to_string(), "compiled as");
}

#[test]
fn a_c_file_is_built_as_cpp_before_it_is_as_another_c() {
    let result = answer_is_3("").grade_source("a.c", NEEDS_C23);
    assert_verdict(&result, "AC");
    assert_eq!(result["language"], "cpp");
}

#[test]
fn another_standard_adds_to_a_repair_and_to_another_language() {
    let pasted = NEEDS_20.replace("int main", "int\u{a0}main");
    assert_accepted_as(&answer_is_3("").grade_source("a.c", pasted), "C++20");
}

#[test]
fn a_standard_that_was_chosen_is_kept() {
    for (settings, flags) in [
        ("", "--language cpp20"),
        ("[language.cpp]\nflags = ['-std=c++17']", ""),
        (
            "[language.cpp]\ncompile = ['g++', '-std=gnu++17', '-o', '{binary}', '{sources}']",
            "",
        ),
    ] {
        let place = answer_is_3(settings);
        place.write("a.cpp", NEEDS_11);
        assert_verdict(&place.grade(&format!("a.cpp {flags}")), "CE");
    }
}

#[test]
fn strict_flags_are_not_sidestepped_by_another_standard_or_language() {
    let place = answer_is_3("[language.c]\nflags = ['-ansi', '-Werror']");
    assert_verdict(&place.grade_source("a.c", C_WITH_LINE_COMMENT), "CE");
    let plain = C_WITH_LINE_COMMENT.replace("// three", "");
    assert_verdict(&place.grade_source("a.c", plain), "AC");
}

#[test]
fn other_flags_hold_in_every_standard() {
    let place = answer_is_3("[language.cpp]\nflags = ['-DANSWER=\"3\"']");
    let source = NEEDS_11.replace("\"3\"", "ANSWER");
    assert_accepted_as(&place.grade_source("a.cpp", source), "C++11");
}

#[test]
fn flags_that_the_probe_offends_still_give_a_compile_error() {
    let place = answer_is_3("[language.cpp]\nflags = ['-Wconversion', '-Werror']");
    assert_verdict(&place.grade_source("a.cpp", "int main() { typo; }"), "CE");
}

#[test]
fn the_errors_are_those_of_the_standard_that_the_source_is_in() {
    let result = answer_is_3("").grade_source("a.cpp", format!("{NEEDS_20}int a = typo;"));
    assert_verdict(&result, "CE");
    let message = result["message"].as_str().unwrap();
    assert_contains(message, "typo");
    assert_contains(message, "as C++20");
    assert_lacks(message, "contains");
}

/// The standards in which `g++` got to read `source`, which none takes.
fn standards_tried_on(source: &str) -> Vec<String> {
    let place = answer_is_3("");
    let log = place.path("log").display().to_string();
    let logging = format!(
        "/usr/bin/g++ \"$@\" 2> .errors; code=$?; cat .errors >&2\n\
         grep -q a.cpp .errors && echo \"$*\" | grep -o 'gnu++..' >> {log}; exit $code"
    );
    place
        .write_executable("tools/g++", &logging)
        .write("a.cpp", source);
    let path = place.path("tools").display().to_string();
    place
        .run_with_variables("run p a.cpp --isolation none", &[("PATH", &path)])
        .says("compile error");
    place.read("log").lines().map(String::from).collect()
}

#[test]
fn a_plain_mistake_is_compiled_only_in_the_first_the_newest_and_the_oldest() {
    let tried = standards_tried_on("int main() { int a = 1 return a; }");
    assert_eq!(tried.len(), 3, "{tried:?}");
}

#[test]
fn one_that_the_oldest_does_not_get_to_costs_one_more() {
    let tried = standards_tried_on("int main() { auto a = 1; a + 1 = 2; }");
    assert_eq!(tried[2..], ["gnu++98", "gnu++11"]);
}

#[test]
fn a_missing_header_is_compiled_once() {
    assert_eq!(standards_tried_on("#include <conio.h>"), ["gnu++17"]);
}
