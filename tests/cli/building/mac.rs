//! What a Mac lacks: GCC, static linking, `<bits/stdc++.h>`, and a JDK behind its `javac`.

use std::process::Command;

use crate::support::*;

const C_THREE: &str = "#include <stdio.h>\nint main(void) { puts(\"3\"); }";
const EVERYTHING: &str = "#include <bits/stdc++.h>\nusing namespace std;\n\
                          int main() { unordered_map<int, string> m{{1, \"3\"}}; cout << m[1]; }";
const REFUSE_STATIC: &str =
    "case \" $* \" in *' -static '*) echo 'ld: library not found for -lcrt0.o' >&2; exit 1;; esac";

/// A problem whose answer is 3, and the folder `tools`.
fn place_with_tools() -> Place {
    let place = Place::new();
    place.case("1", "\n", "3\n").write("tools/.keep", "");
    place
}

/// Runs a command with nothing on `PATH` but `tools`.
fn run_with_tools(place: &Place, arguments: &str) -> Outcome {
    let path = place.path("tools").display().to_string();
    place.run_with_variables(arguments, &[("PATH", &path)])
}

fn grade(place: &Place, name: &str, source: &str) -> serde_json::Value {
    place.write(name, source);
    run_with_tools(place, &format!("run p {name} --json -")).result()
}

fn without_static_linking() -> Place {
    let place = place_with_tools();
    let gcc = format!("{REFUSE_STATIC}\nexec /usr/bin/gcc \"$@\"");
    place.write_executable("tools/gcc", &gcc);
    place
}

#[test]
fn a_compiler_that_cannot_link_statically_gives_the_usual_verdicts() {
    for (source, verdict) in [
        (C_THREE, "AC"),
        ("int main(void) { return 1; }", "RE"),
        ("int main(void) { return typo; }", "CE"),
    ] {
        let result = grade(&without_static_linking(), "a.c", source);
        assert_verdict(&result, verdict);
        assert_lacks(&result.to_string(), "crt0");
    }
}

#[test]
fn a_course_that_demands_static_linking_is_told_that_it_fails() {
    let place = without_static_linking();
    place.write("gradekit.toml", "[language.c]\nstatic = true");
    let result = grade(&place, "a.c", C_THREE);
    assert_our_failure(&result);
    assert_mentions(&result, "crt0");
}

#[test]
fn a_library_that_cannot_be_loaded_costs_no_marks() {
    let place = place_with_tools();
    let with_lost_library = format!(
        "{REFUSE_STATIC}\n/usr/bin/gcc -shared -o liblost.so -x c /dev/null\n\
         exec /usr/bin/gcc \"$@\" -L. -Wl,--no-as-needed -llost"
    );
    place.write_executable("tools/gcc", &with_lost_library);
    let result = grade(&place, "a.c", C_THREE);
    assert_our_failure(&result);
    assert_mentions(&result, "liblost.so");
}

#[test]
fn clang_serves_where_there_is_no_gcc() {
    if !installed(&["clang", "clang++"]) {
        return;
    }
    let place = place_with_tools();
    for name in ["clang", "clang++"] {
        place.link(&format!("tools/{name}"), which::which(name).unwrap());
    }
    assert_verdict(&grade(&place, "a.c", C_THREE), "AC");
    let concept = "#include <cstdio>\ntemplate <class T> concept C = true;\n\
                   int main() { puts(\"3\"); }";
    let result = grade(&place, "b.cpp", concept);
    assert_verdict(&result, "AC");
    assert_mentions(&result["notes"], "C++20");
    assert_verdict(&grade(&place, "c.cpp", "int main() { typo; }"), "CE");
    run_with_tools(&place, "doctor").says("clang++");
}

fn has_clangs_library() -> bool {
    let arguments = "-stdlib=libc++ -E -include cstddef -x c++ /dev/null";
    let output = Command::new("clang++").args(arguments.split(' ')).output();
    available(output.is_ok_and(|it| it.status.success()), "libc++")
}

#[test]
fn a_library_without_the_header_of_everything_gets_ours() {
    if !has_clangs_library() {
        return;
    }
    let place = place_with_tools();
    let clang = which::which("clang++").unwrap().display().to_string();
    let apples = format!("{REFUSE_STATIC}\nexec {clang} -stdlib=libc++ \"$@\"");
    place.write_executable("tools/g++", &apples);
    assert_verdict(&grade(&place, "a.cpp", EVERYTHING), "AC");
}

#[test]
fn a_library_with_that_header_keeps_its_own() {
    let source = "#include \"bits/stdc++.h\"\n\
                  #ifndef _GLIBCXX_CSTDBOOL\n#error only the real one has that\n#endif\n\
                  int main() { puts(\"3\"); }";
    assert_verdict(&place_with_tools().grade_source("a.cpp", source), "AC");
}

/// `javac` and `java` are native programs that only say that there is no Java.
fn with_jdk_stubs() -> Place {
    let place = place_with_tools();
    let complaint = "fputs(\"Unable to locate a Java Runtime.\", stderr); return 1;";
    place.write("stub.c", c_main(complaint));
    Outcome::of(&mut place.program("cc".as_ref(), "stub.c -o tools/javac")).exits(0);
    place.link("tools/java", "javac");
    place
}

#[test]
fn a_jdk_stub_is_a_missing_toolchain() {
    let result = grade(&with_jdk_stubs(), "A.java", "class A {}");
    assert_our_failure(&result);
    assert_mentions(&result, "install a JDK");
}

#[test]
fn doctor_does_not_take_a_stub_for_a_jdk() {
    run_with_tools(&with_jdk_stubs(), "doctor").says("java missing");
}
