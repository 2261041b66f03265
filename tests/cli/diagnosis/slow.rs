//! Where the time goes.

use serde_json::Value;

use crate::support::*;

/// A problem whose one input, 1000000, is too much for the programs here.
fn problem() -> Place {
    let place = Place::new();
    place.case("1", "1000000\n", "0\n");
    place
}

fn hint<'r>(result: &'r Value, code: &str) -> Option<&'r Value> {
    assert_verdict(result, "TLE");
    let hints = result["hints"].as_array()?;
    hints.iter().find(|hint| hint["code"] == code)
}

fn graded(place: &Place, name: &str, source: &str) -> Value {
    place.write(name, source);
    place.grade(&format!("./{name} --time-limit 0.1s"))
}

#[track_caller]
fn assert_slow(result: &Value, file: &str, line: u32, words: &str) {
    let hint = hint(result, "slow-line").unwrap_or_else(|| panic!("{result:#}"));
    assert_eq!((&hint["file"], &hint["line"]), (&file.into(), &line.into()));
    assert_contains(&hint.to_string(), &format!("goes to {words} {line}."));
}

#[test]
fn time_in_the_c_library_is_charged_to_the_line_that_calls_it() {
    if !installed(&["gcc", "addr2line"]) {
        return;
    }
    let source = "#include <string.h>\nchar text[1000000];\nint main(void) {\n  \
                  memset(text, 'a', 999999);\n  for (int i = 0;; i = (i + 1) % 9) {\n    \
                  text[i] = 'a' + strlen(text) % 2;\n  }\n}\n";
    assert_slow(&graded(&problem(), "a.c", source), "a.c", 6, "line");
}

#[test]
fn inlined_templates_are_charged_to_the_line_that_uses_them() {
    if !installed(&["g++", "addr2line"]) {
        return;
    }
    let source = "#include <algorithm>\nint v[1000000];\nint main() {\n  for (;;) {\n    \
                  if (std::find(v, v + 1000000, 7) < v + 9) return 0;\n    v[5] ^= 1;\n  }\n}\n";
    assert_slow(&graded(&problem(), "a.cpp", source), "a.cpp", 5, "line");
}

#[test]
fn a_slow_operator_in_python_is_charged_to_its_own_line() {
    let source = "seen = list(range(int(input())))\nwhile True:\n    found = -1 in seen\n    \
                  other = 1\n";
    assert_slow(&graded(&problem(), "풀이.py", source), "풀이.py", 3, "line");
}

#[test]
fn runaway_recursion_is_named_by_its_calls() {
    let source = "def fib(n):\n    if n < 2:\n        return n\n    \
                  return fib(n - 1) + fib(n - 2)\nprint(fib(50))\n";
    let result = graded(&problem(), "a.py", source);
    assert_slow(&result, "a.py", 4, "the recursive calls on line");
}

#[test]
fn an_endless_loop_is_found_in_a_java_file_that_was_renamed() {
    if !installed(&["javac"]) {
        return;
    }
    let source = "public class Main {\n  public static void main(String[] args) {\n    \
                  int n = 1;\n    while (n != 0) {\n      n += 2;\n      n ^= 4;\n    }\n  }\n}\n";
    let result = graded(&problem(), "1.java", source);
    assert_slow(&result, "1.java", 4, "the loop at line");
}

#[test]
fn an_endless_loop_is_found_in_a_callback_of_node() {
    if !installed(&["node"]) {
        return;
    }
    let source = "process.stdin.on('data', () => {\n  let n = 1;\n  while (n !== 0) {\n    \
                  n = (n + 2) % 1000;\n  }\n});\n";
    let result = graded(&problem(), "a.js", source);
    assert_slow(&result, "a.js", 3, "the loop at line");
}

#[test]
fn a_line_of_the_staffs_driver_is_never_named() {
    let place = problem();
    place.write_all(&[
        ("p/problem.toml", "[submission]\ninclude = 'staff'\n"),
        (
            "p/staff/main.py",
            "import solution\nsolution.f()\nwhile True:\n    pass\n",
        ),
    ]);
    let result = graded(&place, "solution.py", "def f():\n    pass\n");
    assert_eq!(hint(&result, "slow-line"), None);
}

/// Its inputs are lists of just the size that is asked for.
fn problem_with_generator() -> Place {
    let place = Place::new();
    place.case("1", "1 ".repeat(200_000), "0\n");
    let generator = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) {\n\
                     for (int i = atoi(words[2]); i > 0; i--) puts(\"1\");\n}\n";
    place.write_all(&[
        ("p/problem.toml", "[stress]\ngenerator = 'gen.c'\n"),
        ("p/gen.c", generator),
    ]);
    place
}

#[test]
fn quadratic_time_is_measured_on_the_generators_inputs() {
    // It spins until its own CPU clock says so, which a busy machine does not change.
    let source = "#include <stdio.h>\n#include <time.h>\nint main(void) {\n  double n = 0;\n  \
                  while (scanf(\"%*d\") != EOF) n++;\n  \
                  while (clock() < n * n * CLOCKS_PER_SEC / 1e6) {}\n}\n";
    let result = graded(&problem_with_generator(), "a.c", source);
    let hint = hint(&result, "growth").unwrap_or_else(|| panic!("{result:#}"));
    assert_contains(&hint.to_string(), "as N², where N is the number of values");
}

#[test]
fn an_endless_loop_has_no_growth() {
    let result = graded(&problem_with_generator(), "a.c", &c_main("for (;;) {}"));
    assert_eq!(hint(&result, "growth"), None);
}
