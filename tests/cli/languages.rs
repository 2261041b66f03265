//! Every built-in language, and source files as people really write them.

use crate::support::*;

/// `crash` is what the hint says of the uncaught exception.
fn check_language(language: &str, extension: &str, tools: &[&str], crash: &str) {
    if !installed(tools) {
        return;
    }
    let place = Place::new();
    (0..5).for_each(|mode| _ = place.case(&mode.to_string(), format!("{mode} 20 22"), "42\n"));
    place.write(
        "p/problem.toml",
        format!(
            "[limits]\nmemory = '64MB'\n[language.{language}]\ntime_factor = 1\ntime_bonus = 0"
        ),
    );
    let name = format!("-미로 탐색\u{2005}(1) '$(x).{extension}");
    place.write(
        &name,
        std::fs::read(repository(&format!(
            "tests/fixtures/languages/modes.{extension}"
        )))
        .unwrap(),
    );
    let file = format!(
        "{} --language {language}",
        shlex::try_quote(&format!("./{name}")).unwrap()
    );
    let result = place.grade(&file);
    assert_eq!(
        (verdicts(&result), &result["language"]),
        ("AC WA TLE MLE RE".into(), &language.into()),
        "{result:#}"
    );
    assert_mentions(&result["hints"], crash);
    if isolates() {
        assert_verdict(
            &place.grade(&format!("{file} --case 0 --isolation partial")),
            "AC",
        );
    }
}

macro_rules! languages {
    ($($language:ident: $extension:literal, $tools:expr, $crash:literal;)*) => {
        $(#[test]
        fn $language() {
            check_language(stringify!($language), $extension, &$tools, $crash);
        })*
    };
}

languages! {
    c: "c", ["gcc"], "";
    cpp: "cpp", ["g++"], "std::out_of_range";
    java: "java", ["javac"], "ArrayIndexOutOfBoundsException at line 7 of -미로";
    kotlin: "kt", ["kotlinc", "java"], "ArrayIndexOutOfBoundsException at line 8 of -미로";
    python: "py", ["python3"], "IndexError at line 7 of -미로";
    pypy: "py", ["pypy3"], "IndexError at line 7 of -미로";
    javascript: "js", ["node"], "TypeError at line 4 of -미로";
    rust: "rs", ["rustc"], "panic at line 7 of -미로";
    go: "go", ["go"], "panic at line 17 of -미로";
}

const JAVA_SUM: &str = "java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt());";
const PYTHON_SUM: &str = "print(sum(map(int, input().split())))";
const C_SUM: &str = "scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a + b);";

#[test]
fn java_needs_no_particular_name_package_or_encoding() {
    if !installed(&["javac"]) {
        return;
    }
    let main = format!("public static void main(String[] args) {{ {JAVA_SUM} }}");
    let korean = format!("// 두 수를 더한다\r\npublic class 더하기 {{ {main} }}\r\n");
    let deep = format!(
        "class A {{ static int f(int n) {{ return n == 0 ? 0 : f(n - 1) + 1; }} public static void main(String... x) {{ f(1000000); {JAVA_SUM} }} }}"
    );
    let place = Place::new();
    place.sum_problem();
    for (name, source) in [
        ("Main.java", cp949(&korean)),
        ("solution.java", utf16(&korean)),
        (
            "p1.java",
            format!("package a.b;\npublic class P1 {{ {main} }}").into_bytes(),
        ),
        (
            "Two.java",
            format!(
                "/* public class Main */ public class Helper {{ static class Inner {{ {main} }} }}"
            )
            .into_bytes(),
        ),
        ("Deep.java", deep.into_bytes()),
    ] {
        place.write(name, &source);
        assert_verdict(
            &Outcome::of(
                place
                    .command(&format!("run p {name} --json -"))
                    .env("LANG", "C"),
            )
            .result(),
            "AC",
        );
        assert_eq!(std::fs::read(place.path(name)).unwrap(), source);
    }
    let result = place.grade_source("미로.java", "public class Main {\n  Missing field;\n}");
    assert_eq!(
        (&result["verdict"], hints(&result)),
        (&"CE".into(), "missing-class".into())
    );
    assert!(
        result["message"]
            .as_str()
            .unwrap()
            .starts_with("미로.java:2: error"),
        "{result:#}"
    );
    assert_mentions(&result["message"], "class Missing");
    assert_mentions(
        &place.grade_source("None.java", "class None {}")["message"],
        "no class has a `main`",
    );
}

#[test]
fn python_may_be_named_like_a_standard_module_and_declare_its_encoding() {
    if !installed(&["python3"]) {
        return;
    }
    let place = Place::new();
    assert_verdict(
        &place.sum_problem().grade_source(
            "queue.py",
            format!("import queue\nqueue.Queue()\n{PYTHON_SUM}\nexit()"),
        ),
        "AC",
    );
    assert_verdict(
        &place.grade_source(
            "-x.PY",
            cp949(&format!(
                "# -*- coding: cp949 -*-\r\nassert len('미로') == 2\r\n{PYTHON_SUM}"
            )),
        ),
        "AC",
    );
}

#[test]
fn spaces_from_a_web_page_are_plain_spaces_unless_the_program_compiles_with_them() {
    let place = Place::new();
    let pasted = c_main(&format!("\n\u{200b}\n{C_SUM}")).replace(' ', "\u{a0}");
    assert_verdict(&place.sum_problem().grade_source("pasted.c", pasted), "AC");
    let meant = c_main(&format!("{C_SUM} printf(\"\u{a0}\");"));
    assert_verdict(&place.grade_source("meant.c", meant), "WA");
}

#[test]
fn a_syntax_error_in_a_script_is_one_compile_error() {
    let place = Place::new();
    place.sum_problem();
    for (tool, name, place_of_error) in [
        ("python3", "미로.py", "미로.py\\\", line 2"),
        ("node", "미로.js", "미로.js:2"),
    ] {
        if installed(&[tool]) {
            let result = place.grade_source(name, "x = 1\nx = = 2\n");
            assert_eq!(
                (&result["verdict"], verdicts(&result), &result["score"]),
                (&"CE".into(), "SKIP SKIP".into(), &0.0.into())
            );
            assert_mentions(&result["message"], place_of_error);
            assert!(
                !result["message"].to_string().contains("/tmp"),
                "{result:#}"
            );
        }
    }
}

#[test]
fn node_loses_no_output_when_it_exits_at_once() {
    if installed(&["node"]) {
        let place = Place::new();
        place.case("1", "\n", "x".repeat(1 << 20));
        assert_verdict(
            &place.grade_source("a.js", "console.log('x'.repeat(1 << 20)); process.exit()"),
            "AC",
        );
    }
}

#[test]
fn c_may_be_saved_in_any_encoding() {
    let source = format!("// 합\r\n{}", c_main(C_SUM));
    let place = Place::new();
    for content in [
        utf16(&source),
        cp949(&source),
        format!("\u{feff}{source}").into_bytes(),
    ] {
        assert_verdict(&place.sum_problem().grade_source("a.c", content), "AC");
    }
    let result = place.grade_source("내 풀이.c", "int main() {\n  return x;\n}");
    assert_mentions(&result["message"], "내 풀이.c:2:10: error");
    assert_eq!(result["language"], "c");
}

#[test]
fn cpp_saved_as_c_is_built_as_cpp_and_says_so() {
    if installed(&["g++"]) {
        let result = Place::new().sum_problem().grade_source(
            "a.c",
            "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }",
        );
        assert_eq!(
            (&result["verdict"], &result["language"]),
            (&"AC".into(), &"cpp".into())
        );
        assert_mentions(&result["notes"], "built as C++");
    }
}

#[test]
fn visual_studio_habits_work_or_are_named() {
    let place = Place::new();
    place.case("1", "12 word x 30%\nrest of it\n", "42 word x rest of it\n");
    let source = r#"#include "stdafx.h"
        #define max_size 9
        int _tmain() { __int64 a; int b; char w[9], c, line[11], copy[11];
            if (scanf_s("%lld %[a-z] %c %d%%%*c", &a, w, (unsigned)sizeof w, &c, 1, &b) != 4) return 1;
            sprintf_s(copy, sizeof copy, "%d", b); sscanf_s(copy, "%d", &b);
            gets_s(line, sizeof line); strcpy_s(copy, sizeof copy, line); printf_s("%lld %s %c %s\n", a + b, w, c, copy); return 0; }"#;
    assert_verdict(&place.grade_source("a.c", source), "AC");
    assert_eq!(
        hints(&place.grade_source("b.c", "#include <conio.h>\nint main() {}")),
        "visual-studio"
    );
    if installed(&["g++"]) {
        assert_verdict(&place.grade_source("a.cpp", source), "AC");
        assert_eq!(
            hints(&place.grade_source("b.cpp", "void main() {}")),
            "visual-studio"
        );
    }
}

#[test]
fn a_project_folder_is_built_without_its_litter() {
    let place = Place::new();
    place.sum_problem().write_all(&[
        ("c/src/main.c", &format!("#include \"add.h\"\n{}", c_main("scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", add(a, b));"))),
        ("c/src/add.c", "long add(long a, long b) { return a + b; } // int main() {}"),
        ("c/include/add.h", "long add(long, long);"),
        ("c/cmake-build-debug/CMakeFiles/id.c", "int main() {}"),
        ("c/tests/check.c", "int main() {}"),
        ("c/.vscode/settings.json", "{}"),
        ("py/solve.py", "import helper\nhelper.main()"),
        ("py/helper.py", &format!("def main():\n  {PYTHON_SUM}")),
        ("py/venv/lib/site.py", "print(1)"),
        ("java/src/app/App.java", "package app; import lib.Adder; public class App { public static void main(String[] x) { Adder.add(); } }"),
        ("java/src/lib/Adder.java", &format!("package lib; public class Adder {{ public static void add() {{ {JAVA_SUM} }} public static void main(String[] x) {{}} }}")),
        ("java/src/module-info.java", "module app {}"),
        ("java/src/test/AppTest.java", "import org.junit.Test; class AppTest {}"),
    ]);
    for (folder, tool) in [("c", "gcc"), ("py", "python3"), ("java", "javac")] {
        if installed(&[tool]) {
            assert_verdict(&place.grade(folder), "AC");
        }
    }
    place
        .write("c/src/old.c", c_main(""))
        .run("run p c")
        .exits(2)
        .says("src/main.c, src/old.c");
}

#[test]
fn users_can_add_a_language_and_change_one() {
    let place = Place::new();
    let settings = "[language.shell]\nextensions = ['bash']\ncompile = ['sh', '-n', '{entry}']\nrun = ['sh', '{entry}', '$HOME;']\n\
                    [language.c]\ncompile = ['gcc', '-DANSWER=3', '-o', '{binary}', '{sources}']";
    place
        .case("1", "\n", "3\n")
        .write("gradekit.toml", settings);
    assert_verdict(
        &place.grade_source("a.bash", "test \"$1\" = '$HOME;' && echo 3"),
        "AC",
    );
    assert_verdict(&place.grade_source("b.bash", "if"), "CE");
    assert_verdict(
        &place.grade_source("a.c", c_main("printf(\"%d\", ANSWER);")),
        "AC",
    );
    place
        .run("run p a.c --language cobol")
        .exits(2)
        .says("there is no language `cobol`");
}

#[test]
fn files_can_stand_in_for_the_standard_streams() {
    let place = Place::new();
    place.sum_problem().write(
        "p/problem.toml",
        "[io]\ninput = 'data/in.txt'\noutput = 'out/answer.txt'",
    );
    let redirect = "freopen(\"data/in.txt\", \"r\", stdin); puts(\"noise\"); freopen(\"out/answer.txt\", \"a\", stdout);";
    assert_verdict(
        &place.grade_source("a.c", c_main(&format!("{redirect} {C_SUM}"))),
        "AC",
    );
    assert_eq!(
        hints(&place.grade_source("b.c", c_main(C_SUM))),
        "no-output-file"
    );
}

#[test]
fn a_script_that_tests_the_solution_is_not_taken_for_it() {
    if installed(&["python3"]) {
        let place = Place::new();
        let solution = format!("def f(): pass\nif __name__ == '__main__': {PYTHON_SUM}");
        place
            .sum_problem()
            .write("py/solution.py", solution)
            .write("py/test.py", "from solution import f\nprint('ok')");
        assert_verdict(
            &place
                .write("py/env/Scripts/activate_this.py", "import os")
                .grade("py"),
            "AC",
        );
        place
            .write("py/brute.py", "import solution\nprint(1)")
            .run("run p py")
            .exits(2)
            .says("brute.py, solution.py");
    }
}

#[test]
fn linker_errors_and_coded_errors_are_shown() {
    let place = Place::new();
    let result = place
        .sum_problem()
        .grade_source("a.c", c_main("prinf(\"%ld\", a); int unused;"));
    assert_mentions(&result["message"], "prinf");
    if installed(&["rustc"]) {
        assert_mentions(
            &place.grade_source("a.rs", "fn main() {\n let a: i32 = \"\"; }")["message"],
            "a.rs:2",
        );
        let chained = "fn main() { if let Some(a) = Some(1) && a > 0 {} }";
        assert_eq!(place.grade_source("b.rs", chained)["language"], "rust2024");
    }
}

#[test]
fn managed_languages_may_use_most_of_their_limit_and_make_garbage() {
    let place = Place::new();
    place
        .case("1", "\n", "1\n")
        .write("p/problem.toml", "limits.memory = '128MB'");
    if installed(&["javac"]) {
        let source = "class A { public static void main(String[] x) { int[] a = new int[38000000]; System.out.println(++a[5]); } }";
        assert_verdict(&place.grade_source("A.java", source), "AC");
    }
    if installed(&["node"]) {
        let source = "const kept = []; for (let i = 0; i < 60; i++) kept[i % 4] = new Array(2e6).fill(1.5); console.log(1)";
        assert_verdict(&place.grade_source("a.js", source), "AC");
    }
}

#[test]
fn a_cp949_program_matches_a_cp949_answer() {
    let place = Place::new();
    place.case("1", "\n", cp949("미로\n"));
    assert_verdict(
        &place.grade_source("a.c", cp949(&c_main("puts(\"미로\");"))),
        "AC",
    );
    assert_verdict(
        &place.grade_source("b.c", cp949(&c_main("puts(\"미리\");"))),
        "WA",
    );
}

#[test]
fn a_broken_draft_or_a_header_in_other_letter_case_does_not_sink_a_project() {
    let place = Place::new();
    let main = c_main("scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", plus(a, b));");
    place.sum_problem().write_all(&[
        ("c/main.c", &format!("#include \"Add.h\"\n{main}")),
        ("c/add.h", "long plus(long, long);"),
        ("c/add.c", "long plus(long a, long b) { return a + b; }"),
        ("c/draft.c", "int broken("),
    ]);
    assert_verdict(&place.grade("c"), "AC");
    assert_mentions(
        &place.write("c/add.c", "long plus(").grade("c")["message"],
        "add.c:1",
    );
}
