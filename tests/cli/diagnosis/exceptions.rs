//! Uncaught exceptions, at their lines.

use serde_json::Value;

use crate::support::*;

/// `p` has one sample, on which the input is `1 2`.
fn one_sum() -> Place {
    let place = Place::new();
    place.case("sample/1", "1 2\n", "3\n");
    place
}

/// The first hint is about an exception at this line, and has these words.
#[track_caller]
fn assert_raised(result: &Value, line: u32, words: &str) {
    let hint = &result["hints"][0];
    assert_eq!(hint["code"], "exception", "{result:#}");
    assert_eq!(hint["line"], line, "{result:#}");
    assert_contains(hint["text"].as_str().unwrap(), words);
}

#[track_caller]
fn assert_source_raises(tool: &str, name: &str, source: &str, line: u32, words: &str) {
    if installed(&[tool]) {
        let result = one_sum().grade_source(name, source);
        assert_raised(&result, line, words);
        assert_eq!(result["hints"][0]["file"], name);
    }
}

#[test]
fn java_names_the_cause_in_a_class_that_is_not_named_like_its_file() {
    let source = "public class Main { static int f() {\nreturn Integer.parseInt(\"x\"); }\n\
                  public static void main(String[] a) { try { f(); }\n\
                  catch (Exception e) { throw new RuntimeException(\"wrapped\", e); } } }";
    let words = "NumberFormatException at line 2 of MyMain.java: For input string: \"x\"";
    assert_source_raises("javac", "MyMain.java", source, 2, words);
}

#[test]
fn the_terminal_shows_the_end_of_a_long_message() {
    if !installed(&["javac"]) {
        return;
    }
    let place = one_sum();
    let source = "class A { public static void main(String[] a) { (new int[3])[3]++; } }";
    let shown = place.write("A.java", source).run("run p A.java").stdout;
    let (_, trace) = shown.split_once("standard error").unwrap();
    let (message, _) = trace.split_once("at A.main").unwrap();
    let words: Vec<_> = message.split_whitespace().collect();
    assert_contains(&words.join(" "), "Index 3 out of bounds for length 3");
}

#[test]
fn node_gives_its_message_in_a_script_and_in_a_module() {
    for name in ["a.js", "a.mjs"] {
        let words = "Cannot read properties of undefined (reading 'x')";
        assert_source_raises("node", name, "const a = [];\na[0].x;", 2, words);
    }
}

#[test]
fn rust_gives_the_message_of_a_panic() {
    let source = "fn main() {\n\"x\".parse::<i32>().unwrap(); }";
    assert_source_raises("rustc", "a.rs", source, 2, "InvalidDigit }.");
}

#[test]
fn csharp_names_the_inner_exception() {
    let source = "class A { static void Main() { try {\nint.Parse(\"x\"); }\n\
                  catch (System.Exception e) { throw new System.Exception(\"w\", e); } } }";
    assert_source_raises("mcs", "a.cs", source, 2, "System.FormatException at line 2");
}

#[test]
fn ruby_gives_its_message() {
    assert_source_raises("ruby", "a.rb", "a = 0\n1 / a", 2, ": divided by 0.");
}

const PAST_THE_END: &str = "def f(a):\n    i = len(a)\n    return a[i]\nf([5, 6, 7])";

#[test]
fn both_pythons_tell_the_variables_on_the_line() {
    for (tool, language) in [("python3", "python"), ("pypy3", "pypy")] {
        if installed(&[tool]) {
            let place = one_sum();
            place.write("a.py", PAST_THE_END);
            let result = place.grade(&format!("a.py --language {language}"));
            assert_raised(&result, 3, "`a` is a list of 3 ([5, 6, 7]), `i` is 3.");
            assert_eq!(hints(&result), "exception");
        }
    }
}

#[test]
fn a_row_and_a_field_count_as_variables() {
    let source = "class G:\n  def at(self, r):\n    return self.rows[r][99]\n\
                  g = G(); g.rows = [[0] * 50] * 2; g.at(1)";
    let words = "`self.rows` is a list of 2, `self.rows[r]` is a list of 50, `r` is 1.";
    assert_source_raises("python3", "a.py", source, 3, words);
}

#[test]
fn a_value_is_looked_at_without_its_own_code() {
    let source = "class Bad(Exception): pass\nclass N:\n  def __repr__(self): return 1 / 0\n\
                  n = N()\nif n: raise Bad('no')";
    let words = "Bad at line 5: no. There, on case sample/1, `n` is of type N.";
    assert_source_raises("python3", "a.py", source, 5, words);
}

#[test]
fn the_line_is_the_students_and_not_a_librarys() {
    let source = "import json\ntext = '{'\njson.loads(text)";
    assert_source_raises("python3", "a.py", source, 3, "`text` is a str of 1 ('{')");
}

#[test]
fn a_tree_that_the_course_runs_gets_its_line() {
    if !installed(&["python3"]) {
        return;
    }
    let place = one_sum();
    let settings = "[submission]\nbuild = ['true']\nrun = ['python3', 'main.py']";
    place.write_all(&[
        ("p/problem.toml", settings),
        ("s/main.py", "import lib.util"),
        ("s/lib/util.py", PAST_THE_END),
    ]);
    let result = place.grade("s");
    assert_raised(&result, 3, "list index out of range");
    assert_eq!(result["hints"][0]["file"], "lib/util.py");
}

/// What students read of a program that fails only on a secret case, whose input is `731904`.
fn told_of_secret(body: &str) -> String {
    let place = Place::new();
    place.case("secret/1", "731904\n", "1\n");
    place.write("a.py", format!("s = input()\n{body}"));
    place.run("run p a.py").says("731904");
    let told = place.run("run p a.py --gradescope -").stdout;
    assert_lacks(&told, "731904");
    told
}

#[test]
fn a_secret_case_gives_away_only_the_line_and_a_common_name() {
    if installed(&["python3"]) {
        assert_contains(&told_of_secret("{}[s]"), "uncaught KeyError at line 2.");
    }
}

#[test]
fn a_program_cannot_put_a_secret_into_its_exception() {
    if !installed(&["python3"]) {
        return;
    }
    for body in [
        "raise type(f'E{s}Error', (Exception,), {})()",
        "exec(compile('1 / 0', f'{s}/a.py', 'exec'))",
        "exit(f'Traceback (most recent call last):\\n  File \"a.py\", line {s}\\nKeyError')",
    ] {
        assert_contains(&told_of_secret(body), "uncaught");
    }
}

#[test]
fn an_overflow_names_the_line_that_recurs() {
    if !installed(&["python3"]) {
        return;
    }
    let source = "def g(n):\n  return n\ndef f(n):\n  g(n)\n  f(n + 1)\nf(0)";
    let hint = &one_sum().grade_source("a.py", source)["hints"][0];
    assert_eq!(hint["code"], "recursion");
    assert_eq!(hint["line"], 5);
}

/// The result of a folder with this `__main__.py`, beside a `util.py` that has a slip on line 2.
fn beside_broken_module(main: &str) -> Value {
    let place = one_sum();
    place.write_all(&[
        ("s/__main__.py", main),
        ("s/util.py", "a = 1\ndef f(:"),
        ("s/middle.py", "N = 1\nfrom util import f"),
        ("s/time.py", "def f(:"),
    ]);
    place.grade("s")
}

#[test]
fn a_slip_in_an_imported_module_is_one_compile_error() {
    if !installed(&["python3"]) {
        return;
    }
    for main in [
        "import sys\nimport util\nprint(3)",
        "import middle\nprint(3)",
    ] {
        let result = beside_broken_module(main);
        assert_verdict(&result, "CE");
        assert_contains(result["message"].as_str().unwrap(), "util.py\", line 2");
    }
}

#[test]
fn a_broken_module_that_is_never_loaded_costs_nothing() {
    if !installed(&["python3"]) {
        return;
    }
    for main in [
        "import time\nprint(3)",
        "def f():\n  import util\nprint(3)",
        "try:\n  import util\nexcept SyntaxError:\n  print(3)",
        "print(3)\nexit()\nimport util",
    ] {
        assert_verdict(&beside_broken_module(main), "AC");
    }
}
