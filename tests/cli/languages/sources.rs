//! Single source files: their names, encodings, dialects and compile errors.

use super::{C_SUM, JAVA_SUM, PYTHON_SUM, sum_place};
use crate::support::*;

/// The source is accepted even in the C locale, and its file is left as it was.
#[track_caller]
fn assert_java_accepted(name: &str, source: impl AsRef<[u8]>) {
    let place = sum_place();
    place.write(name, &source);
    let outcome = place.run_with_variables(&format!("run p {name} --json -"), &[("LANG", "C")]);
    assert_verdict(&outcome.result(), "AC");
    assert_eq!(std::fs::read(place.path(name)).unwrap(), source.as_ref());
}

fn java_main() -> String {
    format!("public static void main(String[] args) {{ {JAVA_SUM} }}")
}

#[test]
fn java_may_be_saved_under_any_name_in_any_encoding() {
    if !installed(&["javac"]) {
        return;
    }
    let main = java_main();
    let korean = format!("// 두 수를 더한다\r\npublic class 더하기 {{ {main} }}\r\n");
    assert_java_accepted("Main.java", cp949(&korean));
    assert_java_accepted("solution.java", utf16(&korean));
}

#[test]
fn javas_main_may_be_in_a_package_or_an_inner_class() {
    if !installed(&["javac"]) {
        return;
    }
    let main = java_main();
    let packaged = format!("package a.b;\npublic class P1 {{ {main} }}");
    assert_java_accepted("p1.java", packaged);
    let inner = format!(
        "/* public class Main */ public class Helper {{ static class Inner {{ {main} }} }}"
    );
    assert_java_accepted("Two.java", inner);
}

#[test]
fn java_may_recurse_deeply() {
    if !installed(&["javac"]) {
        return;
    }
    let source = format!(
        "class A {{ static int f(int n) {{ return n == 0 ? 0 : f(n - 1) + 1; }} \
         public static void main(String... x) {{ f(1000000); {JAVA_SUM} }} }}"
    );
    assert_java_accepted("Deep.java", source);
}

#[test]
fn a_java_compile_error_names_the_students_own_file() {
    if !installed(&["javac"]) {
        return;
    }
    let result = sum_place().grade_source("미로.java", "public class Main {\n  Missing field;\n}");
    assert_verdict(&result, "CE");
    assert_eq!(hints(&result), "missing-class");
    let message = result["message"].as_str().unwrap();
    assert!(message.starts_with("미로.java:2: error"), "{result:#}");
    assert_contains(message, "class Missing");
}

#[test]
fn java_without_a_main_is_told_so() {
    if !installed(&["javac"]) {
        return;
    }
    let result = sum_place().grade_source("None.java", "class None {}");
    assert_mentions(&result["message"], "no class has a `main`");
}

#[test]
fn python_may_be_named_like_a_standard_module() {
    if !installed(&["python3"]) {
        return;
    }
    let source = format!("import queue\nqueue.Queue()\n{PYTHON_SUM}\nexit()");
    assert_verdict(&sum_place().grade_source("queue.py", source), "AC");
}

#[test]
fn python_may_declare_its_encoding() {
    if !installed(&["python3"]) {
        return;
    }
    let source = format!("# -*- coding: cp949 -*-\r\nassert len('미로') == 2\r\n{PYTHON_SUM}");
    assert_verdict(&sum_place().grade_source("-x.PY", cp949(&source)), "AC");
}

#[test]
fn spaces_from_a_web_page_are_plain_spaces() {
    let pasted = c_main(&format!("\n\u{200b}\n{C_SUM}")).replace(' ', "\u{a0}");
    assert_verdict(&sum_place().grade_source("pasted.c", pasted), "AC");
}

#[test]
fn odd_spaces_stay_in_a_program_that_compiles_with_them() {
    let meant = c_main(&format!("{C_SUM} printf(\"\u{a0}\");"));
    assert_verdict(&sum_place().grade_source("meant.c", meant), "WA");
}

/// A syntax error on line 2 is one compile error, and its message names that place.
#[track_caller]
fn assert_syntax_error(name: &str, place_of_error: &str) {
    let result = sum_place().grade_source(name, "x = 1\nx = = 2\n");
    assert_verdict(&result, "CE");
    assert_eq!(verdicts(&result), "SKIP SKIP");
    assert_eq!(result["score"], 0.0);
    let message = result["message"].as_str().unwrap();
    assert_contains(message, place_of_error);
    assert_lacks(message, "/tmp");
}

#[test]
fn a_syntax_error_in_python_is_one_compile_error() {
    if !installed(&["python3"]) {
        return;
    }
    assert_syntax_error("미로.py", "미로.py\", line 2");
}

#[test]
fn a_syntax_error_in_javascript_is_one_compile_error() {
    if !installed(&["node"]) {
        return;
    }
    assert_syntax_error("미로.js", "미로.js:2");
}

#[test]
fn c_may_be_saved_in_any_encoding() {
    let source = format!("// 합\r\n{}", c_main(C_SUM));
    let place = sum_place();
    for content in [
        utf16(&source),
        cp949(&source),
        format!("\u{feff}{source}").into_bytes(),
    ] {
        assert_verdict(&place.grade_source("a.c", content), "AC");
    }
}

#[test]
fn a_cp949_program_matches_a_cp949_answer() {
    let place = Place::new();
    place.case("1", "\n", cp949("미로\n"));
    let right = cp949(&c_main("puts(\"미로\");"));
    assert_verdict(&place.grade_source("a.c", right), "AC");
    let wrong = cp949(&c_main("puts(\"미리\");"));
    assert_verdict(&place.grade_source("b.c", wrong), "WA");
}

#[test]
fn a_c_compile_error_names_the_students_own_file() {
    let result = sum_place().grade_source("내 풀이.c", "int main() {\n  return x;\n}");
    assert_mentions(&result["message"], "내 풀이.c:2:10: error");
    assert_eq!(result["language"], "c");
}

#[test]
fn a_linker_error_is_shown() {
    let result = sum_place().grade_source("a.c", c_main("prinf(\"%ld\", a); int unused;"));
    assert_mentions(&result["message"], "prinf");
}

#[test]
fn cpp_saved_as_c_is_built_as_cpp_and_says_so() {
    if !installed(&["g++"]) {
        return;
    }
    let source = "#include <iostream>\n\
                  int main() { int a, b; std::cin >> a >> b; std::cout << a + b; }";
    let result = sum_place().grade_source("a.c", source);
    assert_verdict(&result, "AC");
    assert_eq!(result["language"], "cpp");
    assert_mentions(&result["notes"], "built as C++");
}

const VISUAL_STUDIO_SOURCE: &str = r#"#include "stdafx.h"
    #define max_size 9
    int _tmain() {
        __int64 a; int b; char w[9], c, line[11], copy[11];
        if (scanf_s("%lld %[a-z] %c %d%%%*c", &a, w, (unsigned)sizeof w, &c, 1, &b) != 4) return 1;
        sprintf_s(copy, sizeof copy, "%d", b); sscanf_s(copy, "%d", &b);
        gets_s(line, sizeof line); strcpy_s(copy, sizeof copy, line);
        printf_s("%lld %s %c %s\n", a + b, w, c, copy);
        return 0;
    }"#;

#[test]
fn visual_studio_habits_work() {
    let place = Place::new();
    place.case("1", "12 word x 30%\nrest of it\n", "42 word x rest of it\n");
    assert_verdict(&place.grade_source("a.c", VISUAL_STUDIO_SOURCE), "AC");
    if installed(&["g++"]) {
        assert_verdict(&place.grade_source("a.cpp", VISUAL_STUDIO_SOURCE), "AC");
    }
}

#[test]
fn visual_studio_habits_that_cannot_work_are_named() {
    let place = sum_place();
    let in_c = place.grade_source("b.c", "#include <conio.h>\nint main() {}");
    assert_eq!(hints(&in_c), "visual-studio");
    if installed(&["g++"]) {
        let in_cpp = place.grade_source("b.cpp", "void main() {}");
        assert_eq!(hints(&in_cpp), "visual-studio");
    }
}

#[test]
fn a_rust_error_with_a_code_is_shown() {
    if !installed(&["rustc"]) {
        return;
    }
    let result = sum_place().grade_source("a.rs", "fn main() {\n let a: i32 = \"\"; }");
    assert_mentions(&result["message"], "a.rs:2");
}

#[test]
fn rust_that_needs_the_2024_edition_gets_it() {
    if !installed(&["rustc"]) {
        return;
    }
    let chained = "fn main() { if let Some(a) = Some(1) && a > 0 {} }";
    let result = sum_place().grade_source("b.rs", chained);
    assert_eq!(result["language"], "rust2024");
}
