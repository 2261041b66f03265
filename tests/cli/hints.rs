//! Hints: the likely cause of a failure, in words.

use serde_json::Value;

use crate::support::*;

/// `p`, which adds two numbers, with enough cases to show a pattern.
fn three_sums() -> Place {
    let place = Place::new();
    place
        .sum_problem()
        .case("secret/2", "100 200\n", "300\n")
        .write("p/problem.toml", "limits.memory = '64MB'");
    place
}

fn graded(name: &str, source: &str) -> Value {
    three_sums().grade_source(name, source)
}

/// The result of a C program with this as the body of `main`.
fn graded_c(body: &str) -> Value {
    graded("a.c", &c_main(body))
}

/// The result has one hint, with this code and these words.
#[track_caller]
fn assert_hint(result: &Value, code: &str, words: &str) {
    assert_eq!(hints(result), code, "{result:#}");
    assert_mentions(&result["hints"], words);
}

#[track_caller]
fn assert_no_hint(result: &Value) {
    assert_eq!(hints(result), "", "{result:#}");
}

/// C that reads `a` and `b`, and prints an expression.
fn printing(expression: &str) -> String {
    format!("scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", {expression});")
}

#[test]
fn answers_that_are_all_off_by_the_same_amount_are_named() {
    let result = graded_c(&printing("a + b - 1"));
    assert_hint(&result, "off-by", "too small by exactly 1");
}

#[test]
fn an_output_that_never_changes_is_named() {
    assert_hint(&graded_c(&printing("7L")), "same-output", "never changes");
}

#[test]
fn wrong_answers_with_no_pattern_get_no_hint() {
    assert_no_hint(&graded_c(&printing("a * b")));
    assert_no_hint(&graded_c(&printing("a + b + (a == 1)")));
}

const REDIRECT: &str = "freopen(\"input.txt\", \"r\", stdin);";

#[test]
fn an_input_file_in_c_is_named_with_its_line() {
    let result = graded_c(&format!("\n{REDIRECT}\n{}", printing("a + b")));
    assert_hint(&result, "reads-file", "Line 5 of a.c");
}

#[test]
fn an_input_file_that_is_compiled_out_is_not_blamed() {
    let result = graded_c(&format!(
        "\n#ifndef ONLINE_JUDGE\n{REDIRECT}\n#endif\nputs(\"7\");"
    ));
    assert_eq!(hints(&result), "same-output", "{result:#}");
    assert_no_hint(&graded_c(&format!(
        "\n#ifdef _MSC_VER\n{REDIRECT}\n#endif\nabort();"
    )));
}

#[test]
fn a_comment_that_looks_like_a_guard_hides_no_input_file() {
    let result = graded_c(&format!("// BOJ 1000, DEBUG\n{REDIRECT} puts(\"7\");"));
    assert_hint(&result, "reads-file", "input.txt");
}

#[test]
fn an_input_file_in_python_is_named_with_its_line() {
    if !installed(&["python3"]) {
        return;
    }
    let source = "import sys\n# open('old.txt')\nsys.stdin = open('input.txt')";
    assert_hint(&graded("a.py", source), "reads-file", "Line 3 of a.py");
}

#[test]
fn an_input_file_in_java_is_named_and_the_setting_for_it_mends_the_verdict() {
    if !installed(&["javac"]) {
        return;
    }
    let source = "class A { public static void main(String[] x) throws Exception {\n\
                  var in = new java.util.Scanner(new java.io.File(\"src/a/b/input.txt\"));\n\
                  System.out.println(in.nextInt() + in.nextInt()); } }";
    let place = three_sums();
    let result = place.grade_source("A.java", source);
    assert_hint(&result, "reads-file", "Line 2 of A.java");
    assert_verdict(&result, "RE");

    place.write("p/problem.toml", "io.input = 'src/a/b/input.txt'");
    assert_verdict(&place.grade("A.java"), "AC");
}

#[test]
fn the_file_that_a_secret_input_picks_is_not_told() {
    if !installed(&["python3"]) {
        return;
    }
    let place = Place::new();
    place.case("secret/1", "2\n", "0\n");
    place.write("a.py", "open(['n0.t',\n'n1.t',\n'n2.t'][int(input())])");
    place.run("run p a.py").says("opens the file \"n2.t\"");
    assert_lacks(&place.run("run p a.py --gradescope -").stdout, "n2.t");
}

#[test]
fn python_2_is_recognised() {
    if !installed(&["python3"]) {
        return;
    }
    assert_hint(&graded("a.py", "print 3"), "python2", "parentheses");
    assert_hint(
        &graded("a.py", "print(raw_input())"),
        "python2",
        "raw_input",
    );
}

#[test]
fn a_module_that_was_not_handed_in_is_named() {
    if !installed(&["python3"]) {
        return;
    }
    assert_hint(&graded("a.py", "import helper"), "missing-file", "folder");
}

#[test]
fn deep_recursion_in_c_is_recognised() {
    let source = "long f(long n) { volatile char pad[500] = {1}; \
                  return n ? f(n - 1) + pad[0] : 0; }\n\
                  int main() { return f(1000000); }";
    assert_hint(&graded("a.c", source), "recursion", "stack");
}

#[test]
fn deep_recursion_in_python_is_recognised() {
    if !installed(&["python3"]) {
        return;
    }
    let result = graded("a.py", "def f():\n  f()\nf()");
    assert_hint(&result, "recursion", "setrecursionlimit");
}

#[cfg(target_os = "linux")]
#[test]
fn deep_recursion_in_java_is_recognised() {
    if !installed(&["javac"]) {
        return;
    }
    let source = "class A { static int f(int n) { return f(n + 1) + 1; } \
                  public static void main(String[] x) { f(0); } }";
    let result = graded("A.java", source);
    assert_hint(&result, "recursion", "stack");
    assert_eq!(result["hints"][0]["line"], 1);
}

/// Python that runs this as the body of `f`, on line 3, in a second thread.
fn threaded(body: &str) -> String {
    format!("import threading\ndef f():\n  {body}\nthreading.Thread(target=f).start()")
}

#[test]
fn a_crash_in_a_second_thread_is_named() {
    if !installed(&["python3"]) {
        return;
    }
    let raises = graded("a.py", &threaded("[][1]"));
    assert_hint(&raises, "exception", "IndexError at line 3 of a.py");
    let recurses = graded("a.py", &threaded("f()"));
    assert_hint(&recurses, "recursion", "setrecursionlimit");
}

#[test]
fn a_crash_in_a_second_thread_never_becomes_an_answer() {
    if !installed(&["python3"]) {
        return;
    }
    let place = three_sums();
    let before = place.snapshot("p");
    place.write("a.py", threaded("print(1); [][1]"));
    place.run("regen p --with a.py").exits(3).says("IndexError");
    assert_eq!(place.snapshot("p"), before);
}

#[test]
fn a_second_java_thread_that_runs_out_of_memory_exceeds_the_limit() {
    if !installed(&["javac"]) {
        return;
    }
    let source = "class A { static long[] all; public static void main(String[] x) { \
                  new Thread(() -> all = new long[1 << 27]).start(); } }";
    assert_verdict(&graded("A.java", source), "MLE");
}

#[test]
fn a_format_of_visual_studio_is_named() {
    assert_hint(&graded_c("printf(\"%I64d\", a);"), "visual-studio", "%lld");
}

#[test]
fn a_name_that_only_looks_like_visual_studios_gets_no_hint() {
    assert_no_hint(&graded_c("a = max_s;"));
}

/// The result has a hint with this code, at this line.
#[track_caller]
fn assert_hint_at(result: &Value, code: &str, line: u32) {
    let mut all = result["hints"].as_array().into_iter().flatten();
    let is_there = all.any(|hint| hint["code"] == code && hint["line"] == line);
    assert!(is_there, "{result:#}");
}

#[test]
fn an_input_file_in_node_is_named_however_its_path_is_made() {
    if !installed(&["node"]) {
        return;
    }
    for (path, words) in [
        ("'input.txt'", "[io] input"),
        (
            "process.platform === 'Linux' ? '/dev/stdin' : './input.txt'",
            "[io] input",
        ),
        (
            "require('path').join(__dirname, 'input.txt')",
            "…/input.txt",
        ),
        ("__dirname + '/input.txt'", "…/input.txt"),
        ("`${__dirname}/input.txt`", "…/input.txt"),
    ] {
        let source = format!("const fs = require('fs');\nconst p = {path};\nfs.readFileSync(p);");
        let result = graded("a.js", &source);
        assert_hint(&result, "reads-file", words);
        assert_hint_at(&result, "reads-file", 2);
    }
}

#[test]
fn a_solution_that_nothing_calls_is_named() {
    if !installed(&["python3"]) {
        return;
    }
    let result = graded("a.py", "import sys\ndef solution(a, b):\n    return a + b");
    assert_hint(&result, "never-called", "`solution`");
    assert_hint_at(&result, "never-called", 2);
}

#[test]
fn a_second_scanner_is_named() {
    if !installed(&["javac"]) {
        return;
    }
    let source = "import java.util.*; class A { public static void main(String[] x) {\n\
                  int a = new Scanner(System.in).nextInt();\n\
                  Scanner again = new Scanner(System.in);\n\
                  System.out.println(a + again.nextInt()); } }";
    assert_hint_at(&graded("A.java", source), "second-reader", 3);
}

#[test]
fn a_main_outside_a_class_is_named_where_java_is_too_old_for_it() {
    if !installed(&["javac"]) {
        return;
    }
    let result = graded("A.java", "\nvoid main() {\n}");
    if available(result["verdict"] == "CE", "a JDK before 25") {
        assert_hint_at(&result, "no-class", 2);
    }
}

#[test]
fn a_zero_with_a_minus_sign_is_named() {
    let place = Place::new();
    place.case("1", "\n", "1.50 0.00\n");
    let result = place.grade_source("a.c", c_main("printf(\"1.50 %.2f\", -0.001);"));
    assert_hint(&result, "negative-zero", "minus");
}

#[test]
fn the_atcoder_library_is_named() {
    let result = graded("a.cpp", "\n#include <atcoder/modint>\nint main() {}");
    assert_hint_at(&result, "missing-library", 2);
}

#[test]
fn endless_recursion_under_a_high_limit_is_not_told_to_raise_it() {
    if !installed(&["python3"]) {
        return;
    }
    for limit in ["10**5", "10**9"] {
        let source = format!("import sys\nsys.setrecursionlimit({limit})\ndef f():\n  f()\nf()");
        let result = graded("a.py", &source);
        assert_hint(&result, "recursion", "high");
        assert_hint_at(&result, "recursion", 4);
    }
}

#[test]
fn a_prompt_that_is_ignored_does_not_pass_for_no_output() {
    let place = Place::new();
    place.case("1", "\n", "3\n");
    place.write("p/problem.toml", "compare.ignore = ['Enter: ']");
    let result = place.grade_source("a.c", c_main("printf(\"Enter: \");"));
    assert_no_hint(&result);
    assert_mentions(&result["cases"], "only text that is ignored");
}
