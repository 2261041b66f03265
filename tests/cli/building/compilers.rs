//! What a compiler may read and use, and compiling many programs together.

use crate::support::*;

/// A C program that prints the number in a file, which it includes.
fn including(path: &str) -> String {
    c_main(&format!("printf(\"%d\",\n#include \"{path}\"\n);"))
}

#[test]
fn a_compiler_cannot_read_an_answer_by_its_full_path() {
    if !isolates() {
        return;
    }
    let place = Place::new();
    place.case("1", "\n", "77\n");
    place.write(
        "cheat.c",
        including(place.path("p/1.out").to_str().unwrap()),
    );
    assert_verdict(&place.grade("cheat.c --isolation none"), "AC");
    for level in ["auto", "partial"] {
        assert_verdict(&place.grade(&format!("cheat.c --isolation {level}")), "CE");
    }
}

#[test]
fn a_compiler_cannot_read_an_answer_beside_the_source() {
    if !isolates() {
        return;
    }
    let place = Place::new();
    place.case("1", "\n", "77\n");
    assert_verdict(&place.grade_source("p/beside.c", including("1.out")), "CE");
}

#[test]
fn a_compiler_has_a_memory_limit() {
    if !isolates() {
        return;
    }
    let place = Place::new();
    // `prlimit` bounds the compiler even if gradekit fails to.
    let settings = "[language.c]\nmemory_factor = 0.2\n\
                    compile = ['prlimit', '--as=900000000', 'gcc', '{sources}']";
    place
        .case("1", "\n", "77\n")
        .write("gradekit.toml", settings);
    let result = place.grade_source("zero.c", "#include \"/dev/zero\"");
    assert_verdict(&result, "CE");
    assert_mentions(&result["message"], "more than 200 MB of memory");
}

fn java_printing(expression: &str) -> String {
    format!(
        "public class Main {{ public static void main(String[] x) {{ \
         System.out.println({expression}); }} }} "
    )
}

fn cpp_printing(expression: &str) -> String {
    format!("#include <bits/stdc++.h>\nint main() {{ std::cout << {expression}; }}")
}

#[test]
fn programs_compiled_together_get_the_verdicts_that_they_get_alone() {
    if !installed(&["javac", "g++"]) || !isolates() {
        return;
    }
    let uses_helper = java_printing("Helper.three");
    let helper = "class Helper { static int three = 3; }";
    let asserts = cpp_printing("(assert(false), 3)");
    let place = Place::new();
    place
        .case("1", "\n", "3\n")
        .write("class/1.java", format!("{uses_helper}{helper}"))
        .write("class/2.java", uses_helper)
        .write(
            "class/3.java",
            format!("package a.b; {}", java_printing("4")),
        )
        .write("class/4.java", java_printing("\"셋\".length() * 3"))
        .write("class/5.cpp", cpp_printing("3"))
        .write("class/6.cpp", format!("// four\n{}", cpp_printing("4")))
        .write("class/7.cpp", cpp_printing("std::string(3, 'x').size()"))
        .write("class/8.cpp", format!("#define NDEBUG\n{asserts}"))
        .write("class/9.cpp", "int main() { std::cout << 3; }");

    let report = grade_class(&place, "p class").exits(0).json();
    assert_eq!(
        each(&report["results"], "verdict"),
        "AC CE WA AC AC WA AC AC CE"
    );
    let cache = place.snapshot(".cache");
    let has_header = cache.iter().any(|(_, file)| file.starts_with(b"gpch"));
    assert!(has_header, "the header was precompiled");
}
