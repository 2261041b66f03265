//! Staff files that are laid over a hand-in.

use serde_json::Value;

use crate::support::*;

/// It stands in each driver's call, so that any quoted line shows.
const SECRET: &str = "hush";

/// A driver that prints `twice(21)`, and what a student writes for it.
struct Kit {
    tool: &'static str,
    driver_name: &'static str,
    driver: &'static str,
    /// With a test `main` of its own.
    right: &'static str,
}

const C: Kit = Kit {
    tool: "gcc",
    driver_name: "main.c",
    driver: "#include <stdio.h>\n#include \"solution.c\"\n#define CALL(hush) twice(hush)\nint main() {\n  int hush = 21; printf(\"%d\", CALL(hush));\n}\n",
    right: "int twice(int n) { return 2 * n; }\nint main() { return twice(1); }\n",
};
const CPP: Kit = Kit {
    tool: "g++",
    driver_name: "main.cpp",
    driver: "#include <cstdio>\nint twice(int);\nint main() {\n  int hush = 21; printf(\"%d\", twice(hush));\n}\n",
    right: C.right,
};
const PYTHON: Kit = Kit {
    tool: "python3",
    driver_name: "main.py",
    driver: "import solution\nhush = 21\nprint(solution.twice(hush))\n",
    right: "def twice(n):\n    return 2 * n\nif __name__ == '__main__':\n    print(twice(1))\n",
};
const JAVA: Kit = Kit {
    tool: "javac",
    driver_name: "Main.java",
    driver: "public class Main { public static void main(String[] x) {\n  int hush = 21; System.out.println(Solution.twice(hush));\n} }\n",
    right: "class Solution { static int twice(int n) { return 2 * n; } }\npublic class Main { public static void main(String[] x) {} }\n",
};
const KOTLIN: Kit = Kit {
    tool: "kotlinc",
    driver_name: "main.kt",
    driver: "fun main() {\n  val hush = 21; println(twice(hush))\n}\n",
    right: "fun twice(n: Int) = 2 * n\nfun main() {}\n",
};
const JAVASCRIPT: Kit = Kit {
    tool: "node",
    driver_name: "main.js",
    driver: "const solution = require('./solution');\nconst hush = 21; console.log(solution.twice(hush));\n",
    right: "function twice(n) { return 2 * n; }\nmodule.exports = { twice };\nif (require.main === module) console.log(1);\n",
};
const TYPESCRIPT: Kit = Kit {
    tool: "tsc",
    driver_name: "main.ts",
    driver: "import { twice } from './solution';\nconst hush = 21; console.log(twice(hush));\n",
    right: "export function twice(n: number) { return 2 * n; }\n",
};
const RUST: Kit = Kit {
    tool: "rustc",
    driver_name: "main.rs",
    driver: "mod solution;\nfn main() {\n  let hush = 21; println!(\"{}\", solution::twice(hush));\n}\n",
    right: "pub fn twice(n: i32) -> i32 { 2 * n }\nfn main() {}\n",
};
const GO: Kit = Kit {
    tool: "go",
    driver_name: "main.go",
    driver: "package main\nimport \"os\"\nfunc main() {\n  hush := 21; os.Stdout.Write([]byte{byte(48 + twice(hush)/10), 50})\n}\n",
    right: "package main\nfunc twice(n int) int { return 2 * n }\nfunc main() {}\n",
};
const CSHARP: Kit = Kit {
    tool: "mcs",
    driver_name: "main.cs",
    driver: "class Program { static void Main() {\n  int hush = 21; System.Console.Write(Solution.twice(hush));\n} }\n",
    right: "class Solution { public static int twice(int n) { return 2 * n; } }\nclass Program { static void Main() {} }\n",
};
const RUBY: Kit = Kit {
    tool: "ruby",
    driver_name: "main.rb",
    driver: "require_relative 'solution'\nhush = 21; puts twice(hush)\n",
    right: "def twice(n)\n  2 * n\nend\nputs 1 if __FILE__ == $0\n",
};

fn problem(kits: &[Kit]) -> Place {
    let place = Place::new();
    place.write_all(&[
        ("p/sample/1.in", ""),
        ("p/sample/1.out", "42\n"),
        (
            "p/problem.toml",
            "[submission]\ninclude = 'staff'\nname = 'solution'\n",
        ),
    ]);
    for kit in kits {
        place.write(&format!("p/staff/{}", kit.driver_name), kit.driver);
    }
    place
}

fn assert_secret_kept(result: &Value) {
    assert_lacks(&result.to_string(), SECRET);
}

/// The student's file has the driver's name, and all languages' drivers lie in one folder.
fn calls_the_function_or_names_it(kit: &Kit) {
    if !installed(&[kit.tool]) {
        return;
    }
    let place = problem(&[
        C, CPP, PYTHON, JAVA, KOTLIN, JAVASCRIPT, TYPESCRIPT, RUST, GO, CSHARP, RUBY,
    ]);
    assert_verdict(&place.grade_source(kit.driver_name, kit.right), "AC");

    let misnamed = place.grade_source(kit.driver_name, kit.right.replace("twice", "twise"));
    assert_contains(&misnamed.to_string(), "The tests use `twice`");
    assert_contains(&misnamed.to_string(), "has `twise`");
    assert_secret_kept(&misnamed);
}

macro_rules! in_each_language {
    ($($test:ident: $kit:ident),*) => {$(
        #[test]
        fn $test() {
            calls_the_function_or_names_it(&$kit);
        }
    )*};
}

in_each_language!(in_c: C, in_cpp: CPP, in_python: PYTHON, in_java: JAVA, in_kotlin: KOTLIN,
    in_javascript: JAVASCRIPT, in_typescript: TYPESCRIPT, in_rust: RUST, in_go: GO,
    in_csharp: CSHARP, in_ruby: RUBY);

#[test]
fn a_wrong_signature_is_explained_without_the_drivers_lines() {
    for (kit, own, complaint) in [
        (
            C,
            "int twice(int a, int b) { return a; }",
            "too few arguments",
        ),
        (
            RUST,
            "pub fn twice(a: &str) -> i32 { 1 }",
            "expected `&str`",
        ),
    ] {
        if installed(&[kit.tool]) {
            let name = kit.driver_name;
            let result = problem(&[kit]).grade_source(name, own);
            assert_verdict(&result, "CE");
            assert_mentions(&result["message"], complaint);
            assert_secret_kept(&result);
        }
    }
}

#[test]
fn a_trace_keeps_the_students_lines_and_loses_the_drivers() {
    let result = problem(&[PYTHON]).grade_source("hw.py", "def twice(n):\n    return n // 0\n");
    assert_contains(&result.to_string(), "return n // 0");
    assert_contains(&result.to_string(), "ZeroDivisionError at line 2");
    assert_secret_kept(&result);
}

#[test]
fn a_slip_in_the_students_script_is_a_compile_error() {
    assert_verdict(
        &problem(&[PYTHON]).grade_source("hw.py", "def twice(n:\n"),
        "CE",
    );
}

#[test]
fn a_helper_comes_along_and_a_test_script_does_not_count() {
    let place = problem(&[PYTHON]);
    place.write_all(&[
        (
            "s/week/hw.py",
            "import util\ndef twice(n):\n    return util.add(n, n)\n",
        ),
        ("s/week/util.py", "def add(a, b):\n    return a + b\n"),
        ("s/week/main.py", "import hw\nprint(hw.twice(1))\n"),
    ]);
    assert_verdict(&place.grade("s"), "AC");
}

#[test]
fn two_files_that_the_name_could_mean_get_no_mark() {
    let place = problem(&[PYTHON]);
    place.write_all(&[
        ("s/a.py", PYTHON.right),
        ("s/b.py", "def twice(n): return n"),
    ]);
    place
        .run("run p s")
        .exits(2)
        .says("could be solution.py: a.py, b.py");
}

#[test]
fn the_staffs_header_wins_over_the_students() {
    let place = problem(&[C]);
    place.write_all(&[
        ("p/staff/factor.h", "#define FACTOR 2"),
        ("s/src/factor.h", "#define FACTOR 3"),
        (
            "s/src/hw.c",
            "#include \"factor.h\"\nint twice(int n) { return FACTOR * n; }",
        ),
    ]);
    assert_verdict(&place.grade("s"), "AC");
}

#[test]
fn a_language_may_have_its_own_folder_and_name() {
    let place = problem(&[C]);
    place.write_all(&[
        ("p/problem.toml", "[submission]\ninclude = 'staff'\n[submission.language.python]\ninclude = 'py'\nname = 'work.py'"),
        ("p/py/driver.py", "import work\nprint(work.twice(int(open('n.dat').read())))"),
        ("p/py/n.dat", "21"),
    ]);
    assert_verdict(&place.grade_source("hw.py", PYTHON.right), "AC");
}

#[test]
fn a_language_without_a_driver_gets_no_mark() {
    let place = problem(&[C]);
    place.write("hw.py", PYTHON.right);
    place.run("run p hw.py").exits(2).says("a driver only in C");
}

#[test]
fn bad_syntax_in_the_driver_is_our_failure() {
    for (kit, old, new) in [(C, "21;", "21"), (PYTHON, "= 21", "= = 21")] {
        let (name, right) = (kit.driver_name, kit.right);
        let place = problem(&[kit]);
        place.edit(&format!("p/staff/{name}"), old, new);
        let result = place.grade_source(name, right);
        assert_our_failure(&result);
        assert_secret_kept(&result);
    }
}

#[test]
fn an_error_that_the_reference_gets_too_is_our_failure() {
    let place = problem(&[C]);
    place.edit("p/staff/main.c", "= 21", "= unknown");
    place.edit(
        "p/problem.toml",
        "[submission]",
        "reference = 'right.c'\n[submission]",
    );
    place.write("p/right.c", C.right);
    assert_our_failure(&place.grade_source("hw.c", C.right));
}

#[test]
fn a_class_gets_its_own_file_names_and_none_of_the_staffs_source() {
    let place = problem(&[PYTHON]);
    let crashes = "def twice(n):\n    return n // 0\n";
    place.write_all(&[
        ("in/student-01/first.py", crashes),
        ("in/student-02/second.py", crashes),
    ]);
    let report = grade_class(&place, "p in").json();
    assert_contains(&report["results"][1].to_string(), "second.py");
    assert_lacks(&report["results"][1].to_string(), "first.py");
    for (_, content) in place.snapshot("graded") {
        assert_lacks(&String::from_utf8_lossy(&content), SECRET);
    }
}

#[test]
fn a_changed_driver_is_not_answered_from_the_journal() {
    let place = problem(&[PYTHON]);
    place.write("in/student-01/hw.py", PYTHON.right);
    assert_eq!(
        marks(&grade_class(&place, "p in").json()),
        ["student-01:AC"]
    );
    place.edit("p/staff/main.py", "21", "20");
    assert_eq!(
        marks(&grade_class(&place, "p in").json()),
        ["student-01:WA"]
    );
}

#[test]
fn wrong_keys_are_pointed_at() {
    for (keys, fault) in [
        ("include = 'absent'", "there is no such folder"),
        ("include = '.'", "a folder of their own"),
        ("name = '../a.py'", "no name for a file"),
        (
            "include = 'staff'\nname = 'main.py'",
            "has a file of this name",
        ),
        ("language.cobol.name = 'a'", "there is no such language"),
    ] {
        let place = problem(&[PYTHON]);
        place.write("p/problem.toml", format!("[submission]\n{keys}"));
        place.write("hw.py", PYTHON.right);
        place
            .run("run p hw.py")
            .exits(2)
            .says(fault)
            .says("problem.toml");
    }
}

#[test]
fn a_compiled_program_does_not_find_the_drivers_source_beside_it() {
    let own = "int twice(int n) { return fopen(\"../program/main.c\", \"r\") ? 0 : 2 * n; }";
    assert_verdict(&problem(&[C]).grade_source("hw.c", own), "AC");
}

#[test]
fn a_diff_of_standard_error_does_not_quote_the_driver() {
    let place = problem(&[PYTHON]);
    place.edit(
        "p/problem.toml",
        "[submission]",
        "[[case]]\nname = 'quiet'\nstderr = ''\n[submission]",
    );
    let own = "import traceback\ndef twice(n):\n    traceback.print_stack()\n    return 2 * n\n";
    let result = place.grade_source("hw.py", own);
    assert_verdict(&result, "WA");
    assert_secret_kept(&result);
}
