//! Problems from Library Checker, and the headers that a problem's own programs share.

use crate::support::*;

const INFO: &str = r#"title = "Twice"
timelimit = 2.5
[[tests]]
name = "example.in"
number = 1
[[tests]]
name = "near_max.cpp"
number = 2
[[solutions]]
name = "same.cpp"
expect = "WA"
[[solutions]]
name = "function.cpp"
function = true
[params]
N_MAX = 5_000_000_000
"#;

const P: &str = "math/twice";

/// A program that has read `n` when it comes to `body`.
fn reading(includes: &str, body: &str) -> String {
    format!(
        "#include <cstdio>\n{includes}\nint main() {{ long long n; \
         if (scanf(\"%lld\", &n) != 1) return 1; {body} }}"
    )
}

fn archive() -> Place {
    let generator = "#include \"numbers.h\"\n#include \"../lib/limit.hpp\"\n\
        int main(int, char **argv) { printf(\"%lld\\n\", limit - atoi(argv[1])); }";
    let checker = "#include \"numbers.h\"\nint main(int, char **argv) { long long a = 0, b = 1; \
        fscanf(fopen(argv[2], \"r\"), \"%lld\", &a); fscanf(fopen(argv[3], \"r\"), \"%lld\", &b); \
        return a != b; }";
    let params = "#include \"params.h\"";
    let grader = reading("#include \"solve.hpp\"", "printf(\"%lld\", solve(n));");
    let place = Place::new();
    place.write(
        "common/numbers.h",
        "#include <cstdio>\n#include <cstdlib>\n",
    );
    for (name, text) in [
        ("info.toml", INFO),
        ("gen/example_00.in", "0\n"),
        ("gen/near_max.cpp", generator),
        (
            "lib/limit.hpp",
            "#include \"../params.h\"\nconst auto limit = N_MAX;",
        ),
        // An old one, which the archive's own script left.
        ("params.h", "#define N_MAX 1LL"),
        ("checker.cpp", checker),
        ("verifier.cpp", &reading(params, "return n > N_MAX;")),
        ("sol/correct.cpp", &reading("", "printf(\"%lld\", 2 * n);")),
        ("sol/same.cpp", &reading("", "printf(\"%lld\", n);")),
        (
            "sol/function.cpp",
            "#include \"solve.hpp\"\nlong long solve(long long n) { return n + n; }",
        ),
        ("grader/solve.hpp", "long long solve(long long n);"),
        ("grader/grader.cpp", &grader),
    ] {
        place.write(&format!("{P}/{name}"), text);
    }
    place
}

#[test]
fn a_problem_is_graded_and_its_solutions_are_held_to_their_tables() {
    let place = archive();
    let result = place
        .run(&format!("run {P} --json - -- echo 9999999998"))
        .result();
    assert_eq!(case_names(&result), "example_00 near_max_00 near_max_01");
    assert_eq!(verdicts(&result), "WA WA AC");

    let verify = format!("verify {P}");
    place.run(&verify).exits(0).says("sol/function.cpp AC");
    let info = format!("{P}/info.toml");
    place.write(&info, INFO.replace("expect = \"WA\"", "allow_wa = true"));
    place.run(&verify).exits(0);
    place.write(&info, INFO.replace("expect = \"WA\"", "allow_tle = true"));
    place.run(&verify).exits(1).says("WA on near_max_00");

    place.write(&info, INFO.replace("5_000_000_000", "4"));
    let result = place.run(&format!("run {P} --json - -- echo 8")).result();
    assert_eq!(verdicts(&result), "WA AC WA");
}

#[test]
fn the_title_limits_and_samples_come_from_the_settings() {
    archive()
        .run(&format!("list {P}"))
        .says("Twice")
        .says("limits.time 2.5 s")
        .says("example_00 sample")
        .says("near_max_01 secret gen/near_max.cpp 1 generated");
}

#[test]
fn a_fault_in_the_settings_is_shown_in_its_place() {
    for (old, new, message) in [
        ("2.5", "-1", "`timelimit` must be seconds"),
        ("2.5", "nan", "`timelimit` must be seconds"),
        ("title", "interactor", "`interactor`"),
        ("near_max.cpp", "absent.cpp", "absent.cpp is missing"),
        ("near_max.cpp", "../../a.cpp", "leaves the package"),
        ("near_max.cpp", "near_max.txt", "must end in"),
        ("number = 2", "number = 99999999", "at most"),
        ("5_000_000_000", "[1]", "`N_MAX` must be a number"),
    ] {
        let place = archive();
        place.write(&format!("{P}/info.toml"), INFO.replace(old, new));
        place
            .run(&format!("list {P}"))
            .exits(2)
            .says("info.toml:")
            .says(message);
    }
}

#[test]
fn a_header_above_is_for_a_problems_own_programs_only() {
    let place = Place::new();
    let source = "#include \"../params.h\"\nint main() { return CODE; }";
    place
        .case("1", "", "")
        .write("p/params.h", "#define CODE 0")
        .write("p/tools/check.c", source)
        .write("p/handed/a.c", source)
        .write("p/problem.toml", "[compare]\nchecker = 'tools/check.c'");
    assert_verdict(&place.grade("-- echo anything"), "AC");
    assert_verdict(&place.grade("p/handed/a.c"), "CE");
}

#[test]
fn a_precompiled_testlib_is_used_and_follows_its_header() {
    if !isolates() {
        return;
    }
    let place = Place::new();
    place
        .case("1", "", "")
        .write("p/problem.toml", "[compare]\nchecker = 'check.cpp'");
    let header = |code| {
        format!(
            "#ifndef _TESTLIB_H_\n#define _TESTLIB_H_\nint code() {{ return {code}; }}\n#endif\n"
        )
    };
    // A header's `__BASE_FILE__` is its own name only where it was compiled by itself.
    place.write("p/testlib.h", header("__BASE_FILE__[2] == 't'"));
    let mut seen = Vec::new();
    for version in 1..=5 {
        place.write(
            "p/check.cpp",
            format!("#include \"testlib.h\"\nint main() {{ return code(); }} // {version}"),
        );
        seen.push(verdicts(&place.grade("-- true")));
    }
    assert_eq!(seen.join(" "), "AC AC AC WA WA");
    place.write("p/testlib.h", header("0"));
    assert_verdict(&place.grade("-- true"), "AC");
}
