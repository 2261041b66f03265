//! Each built-in language gets each verdict, and has room for its runtime.

use crate::support::*;

struct Language {
    name: &'static str,
    extension: &'static str,
    /// The programs without which the test is skipped.
    tools: &'static [&'static str],
    /// What the hint says of the uncaught exception, in a language that has exceptions.
    crash_hint: Option<&'static str>,
}

/// Grades the language's program in `tests/fixtures/languages`, under an awkward file name. The
/// first number of its input tells it which verdict to earn.
fn assert_gets_each_verdict(language: &Language) {
    if !installed(language.tools) {
        return;
    }
    let Language {
        name, extension, ..
    } = *language;
    let place = Place::new();
    for mode in 0..5 {
        place.case(&mode.to_string(), format!("{mode} 20 22"), "42\n");
    }
    let settings =
        format!("[limits]\nmemory = '64MB'\n[language.{name}]\ntime_factor = 1\ntime_bonus = 0");
    place.write("p/problem.toml", settings);
    let file = format!("./-미로 탐색\u{2005}(1) '$(x).{extension}");
    let fixture = repository(&format!("tests/fixtures/languages/modes.{extension}"));
    place.write(&file, std::fs::read(fixture).unwrap());

    let arguments = format!("{} --language {name}", shlex::try_quote(&file).unwrap());
    let result = place.grade(&arguments);
    assert_eq!(verdicts(&result), "AC WA TLE MLE RE", "{result:#}");
    assert_eq!(result["language"], name);
    if let Some(hint) = language.crash_hint {
        assert_mentions(&result["hints"], hint);
    }
    if isolates() {
        let partial = place.grade(&format!("{arguments} --case 0 --isolation partial"));
        assert_verdict(&partial, "AC");
    }
}

#[test]
fn c_gets_each_verdict() {
    assert_gets_each_verdict(&Language {
        name: "c",
        extension: "c",
        tools: &["gcc"],
        crash_hint: None,
    });
}

#[test]
fn cpp_gets_each_verdict() {
    assert_gets_each_verdict(&Language {
        name: "cpp",
        extension: "cpp",
        tools: &["g++"],
        crash_hint: Some("std::out_of_range"),
    });
}

#[test]
fn java_gets_each_verdict() {
    assert_gets_each_verdict(&Language {
        name: "java",
        extension: "java",
        tools: &["javac"],
        crash_hint: Some("ArrayIndexOutOfBoundsException at line 7 of -미로"),
    });
}

#[test]
fn kotlin_gets_each_verdict() {
    assert_gets_each_verdict(&Language {
        name: "kotlin",
        extension: "kt",
        tools: &["kotlinc", "java"],
        crash_hint: Some("ArrayIndexOutOfBoundsException at line 8 of -미로"),
    });
}

#[test]
fn python_gets_each_verdict() {
    assert_gets_each_verdict(&Language {
        name: "python",
        extension: "py",
        tools: &["python3"],
        crash_hint: Some("IndexError at line 7"),
    });
}

#[test]
fn pypy_gets_each_verdict() {
    assert_gets_each_verdict(&Language {
        name: "pypy",
        extension: "py",
        tools: &["pypy3"],
        crash_hint: Some("IndexError at line 7"),
    });
}

#[test]
fn javascript_gets_each_verdict() {
    assert_gets_each_verdict(&Language {
        name: "javascript",
        extension: "js",
        tools: &["node"],
        crash_hint: Some("TypeError at line 4 of -미로"),
    });
}

#[test]
fn rust_gets_each_verdict() {
    assert_gets_each_verdict(&Language {
        name: "rust",
        extension: "rs",
        tools: &["rustc"],
        crash_hint: Some("panic at line 7 of -미로"),
    });
}

#[test]
fn go_gets_each_verdict() {
    assert_gets_each_verdict(&Language {
        name: "go",
        extension: "go",
        tools: &["go"],
        crash_hint: Some("panic at line 17 of -미로"),
    });
}

#[test]
fn typescript_gets_each_verdict() {
    assert_gets_each_verdict(&Language {
        name: "typescript",
        extension: "ts",
        tools: &["tsc", "node"],
        crash_hint: Some("TypeError at line 7 of -미로"),
    });
}

#[test]
fn csharp_gets_each_verdict() {
    assert_gets_each_verdict(&Language {
        name: "csharp",
        extension: "cs",
        tools: &["mcs", "mono"],
        crash_hint: Some("IndexOutOfRangeException at line 11 of -미로"),
    });
}

#[test]
fn ruby_gets_each_verdict() {
    assert_gets_each_verdict(&Language {
        name: "ruby",
        extension: "rb",
        tools: &["ruby"],
        crash_hint: Some("NoMethodError at line 4 of -미로"),
    });
}

/// A place with `p`, whose answer is 1 and whose memory limit is 128 MB.
fn limited_memory() -> Place {
    let place = Place::new();
    place.case("1", "\n", "1\n");
    place.write("p/problem.toml", "limits.memory = '128MB'");
    place
}

#[test]
fn java_may_use_most_of_its_limit() {
    if !installed(&["javac"]) {
        return;
    }
    let source = "class A { public static void main(String[] x) { \
                  int[] a = new int[38000000]; System.out.println(++a[5]); } }";
    assert_verdict(&limited_memory().grade_source("A.java", source), "AC");
}

#[test]
fn node_may_make_more_garbage_than_its_limit() {
    if !installed(&["node"]) {
        return;
    }
    let source = "const kept = []; \
                  for (let i = 0; i < 60; i++) kept[i % 4] = new Array(2e6).fill(1.5); \
                  console.log(1)";
    assert_verdict(&limited_memory().grade_source("a.js", source), "AC");
}

#[test]
fn node_loses_no_output_when_it_exits_at_once() {
    if !installed(&["node"]) {
        return;
    }
    let place = Place::new();
    place.case("1", "\n", "x".repeat(1 << 20));
    let source = "console.log('x'.repeat(1 << 20)); process.exit()";
    assert_verdict(&place.grade_source("a.js", source), "AC");
}
