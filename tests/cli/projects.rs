//! Hand-ins that are built by a course's own command.

use crate::support::*;

const MAKE: &str = "build = ['make']\nrun = ['./sum']";
const STAFFS_MAKE: &str = "include = 'staff'\nbuild = ['make']\nrun = ['./sum']";
const MAKEFILE: &str = "sum: sum.c\n\t$(CC) -o sum sum.c\n";
const SUM: &str = "#include <stdio.h>\nint main(void) { long a, b; \
    return scanf(\"%ld %ld\", &a, &b) != 2 || printf(\"%ld\\n\", a + b) < 0; }\n";
const ZERO: &str = "#include <stdio.h>\nint main(void) { return puts(\"-7\") < 0; }\n";
const SUM_IN_SHELL: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";

/// The problem `p`, which adds two numbers, with these keys under `[submission]`. `None` where the
/// machine lacks one of `tools`.
fn course_with(keys: &str, tools: &[&str]) -> Option<Place> {
    if !installed(tools) {
        return None;
    }
    let place = Place::new();
    place
        .case("1", "1 2\n", "3\n")
        .write("p/problem.toml", format!("[submission]\n{keys}\n"));
    Some(place)
}

fn make_course(keys: &str) -> Option<Place> {
    course_with(keys, &["make", "cc"])
}

#[test]
fn make_builds_the_whole_tree_inside_a_wrapper_folder() {
    let Some(place) = make_course(MAKE) else {
        return;
    };
    let makefile = "sum:\n\t./check\n\t$(CC) -c -o obj/sum.o src/sum.c\n\t$(CC) -o sum obj/sum.o\n";
    place
        .write("s/report.pdf", "")
        .write("s/hw1/Makefile", makefile)
        .write("s/hw1/src/sum.c", SUM)
        .write("s/hw1/obj/.gitkeep", "")
        .write("s/hw1/.bytes", b"\xff\r\n")
        .write_executable("s/hw1/check", r"printf '\377\r\n' | cmp - .bytes");
    assert_verdict(&place.grade("s"), "AC");
}

#[test]
fn a_build_is_cached_until_any_file_changes() {
    let build = "build = ['sh', '-c', 'od -An -N8 -tx8 /dev/urandom >&2; exit 1']";
    let Some(place) = course_with(build, &["od"]) else {
        return;
    };
    place.write("s/sum.c", SUM).write("s/table.dat", "1");
    let errors = || place.grade("s")["message"].clone();
    let first = errors();
    assert!(first.is_string());
    assert_eq!(errors(), first);
    place.write("s/table.dat", "2");
    assert_ne!(errors(), first);
}

#[test]
fn old_products_are_not_graded_in_place_of_the_source() {
    let Some(place) = make_course(MAKE) else {
        return;
    };
    place
        .write("s/Makefile", "sum: sum.o\n-include sum.d\n")
        .write("s/sum.c", ZERO)
        .write("s/sum.o", b"\xcf\xfa\xed\xfe of another machine")
        .write("s/sum.d", "sum.o: sum.c /Library/stdio.h\n")
        .write("s/sum", SUM_IN_SHELL);
    assert_verdict(&place.grade("s"), "WA");
}

#[test]
fn cmake_builds_beside_another_machines_build_folder() {
    let keys = "build = ['sh', '-c', 'mkdir build && cmake -B build && cmake --build build']";
    let Some(place) = course_with(keys, &["cmake", "make", "cc"]) else {
        return;
    };
    let lists = "cmake_minimum_required(VERSION 3.10)\nproject(sum C)\nadd_executable(sum sum.c)\n";
    place.write_all(&[
        ("s/CMakeLists.txt", lists),
        ("s/sum.c", SUM),
        (
            "s/build/CMakeCache.txt",
            "CMAKE_HOME_DIRECTORY:INTERNAL=/Users/student-01\n",
        ),
        ("s/build/Makefile", "all:\n"),
    ]);
    assert_verdict(&place.grade("s"), "AC");
}

#[test]
fn cargo_builds_a_library_and_its_binary_offline() {
    let keys = "build = ['cargo', 'build']\nrun = ['target/debug/sum']";
    let Some(place) = course_with(keys, &["cargo", "cc"]) else {
        return;
    };
    let main = "fn main() { println!(\"{}\", sum::of(&std::io::read_to_string(std::io::stdin()).unwrap())) }";
    let library = "pub fn of(text: &str) -> i64 { text.split_whitespace().flat_map(str::parse::<i64>).sum() }";
    place.write_all(&[
        (
            "s/Cargo.toml",
            "[package]\nname = 'sum'\nversion = '0.1.0'\nedition = '2021'\n",
        ),
        ("s/src/main.rs", main),
        ("s/src/lib.rs", library),
        ("s/target/debug/sum", "#!/bin/sh\necho stale\n"),
    ]);
    assert_verdict(&place.grade("s"), "AC");
}

#[test]
fn a_failing_build_is_ce_and_quotes_no_staff_source() {
    let Some(place) = make_course(STAFFS_MAKE) else {
        return;
    };
    let driver = "long add(long, long);\nint main(void) { return add(31337, 2, own_secret); }\n";
    place
        .write("p/staff/Makefile", "sum:\n\t$(CC) -o sum main.c add.c\n")
        .write("p/staff/main.c", driver);
    let result = place.grade_source("add.c", "long add(long a, long b) { return a + c; }\n");
    assert_verdict(&result, "CE");
    assert_mentions(&result, "add.c:1");
    assert_lacks(&result.to_string(), "31337");
}

#[test]
fn a_build_that_makes_another_program_is_ce() {
    let Some(place) = make_course(MAKE) else {
        return;
    };
    place
        .write("s/Makefile", "other: other.c\n")
        .write("s/other.c", SUM);
    let result = place.grade("s");
    assert_verdict(&result, "CE");
    assert_mentions(&result, "the build made no ./sum");
}

#[test]
fn a_build_command_that_is_not_installed_is_our_failure() {
    let Some(place) = course_with("build = ['absent-tool']", &[]) else {
        return;
    };
    let result = place.grade_source("sum.c", SUM);
    assert_our_failure(&result);
    assert_mentions(&result, "needs `absent-tool`");
}

#[test]
fn a_tool_that_the_staffs_makefile_lacks_is_our_failure() {
    let Some(place) = make_course(STAFFS_MAKE) else {
        return;
    };
    place.write("p/staff/Makefile", "sum:\n\tabsent-tool sum.c\n");
    assert_our_failure(&place.grade_source("sum.c", SUM));
}

#[test]
fn of_a_students_commands_only_a_known_compiler_can_be_missing() {
    let Some(place) = make_course(MAKE) else {
        return;
    };
    place.write("s/sum.c", SUM);
    for (compiler, verdict) in [("gcc-99", "JE"), ("gccc", "CE")] {
        place.write("s/Makefile", format!("sum:\n\t{compiler} -o sum sum.c\n"));
        assert_verdict(&place.grade("s"), verdict);
    }
}

#[test]
fn a_class_is_built_with_the_staffs_makefile_in_whatever_form_it_comes() {
    let Some(place) = make_course(STAFFS_MAKE) else {
        return;
    };
    let including = "#include \".parts/all.def\"\n";
    let project = zip([
        ("hw/sum.c", including.as_bytes()),
        ("hw/.parts/all.def", SUM.as_bytes()),
        ("hw/sum", b"\x7fELF old"),
    ]);
    let own_makefile = zip([
        ("sum.c", ZERO),
        ("GNUmakefile", "sum:\n\tcp sum.sh sum\n"),
        ("sum.sh", SUM_IN_SHELL),
    ]);
    let folder = |number| format!("student-0{number}_{number}_assignsubmission_file");
    let download = zip([
        (folder(1) + "/my answer.c", SUM.into()),
        (folder(2) + "/hw.zip", project),
        (folder(3) + "/hw.zip", own_makefile),
        (folder(4) + "/sum.c", "int main(".into()),
        (folder(5) + "/report.pdf", Vec::new()),
    ]);
    place
        .write("p/staff/Makefile", MAKEFILE)
        .write("all.zip", download);
    let report = grade_class(&place, "p all.zip").json();
    assert_eq!(each(&report["results"], "verdict"), "AC AC WA CE MISSING");
}

#[test]
fn an_archives_empty_folder_is_there_for_the_build() {
    let Some(place) = make_course(MAKE) else {
        return;
    };
    let makefile = "sum:\n\t$(CC) -o bin/sum sum.c\n\tln -s bin/sum sum\n";
    place.write(
        "s.zip",
        zip([("Makefile", makefile), ("sum.c", SUM), ("bin/", "")]),
    );
    assert_verdict(&place.grade("s.zip"), "AC");
}

#[test]
fn run_without_build_starts_what_the_language_compiles() {
    let Some(place) = course_with("run = ['sh', '-c', './sum | tr - 0']", &["gcc"]) else {
        return;
    };
    place.case("1", "", "07\n");
    assert_verdict(&place.grade_source("student-01.c", ZERO), "AC");
}

#[test]
fn run_without_build_takes_scripts_as_they_are() {
    let Some(place) = course_with("run = ['python3', '-m', 'adder']", &["python3"]) else {
        return;
    };
    place.write("s/adder/__init__.py", "").write(
        "s/adder/__main__.py",
        "print(sum(map(int, input().split())))",
    );
    assert_verdict(&place.grade("s"), "AC");
}

#[test]
fn build_without_run_starts_a_script_as_its_language_does() {
    let keys = "build = ['sh', '-c', 'echo ONE = 1 > made.py']";
    let Some(place) = course_with(keys, &["python3"]) else {
        return;
    };
    let source = "import made\nprint(made.ONE * sum(map(int, input().split())))";
    assert_verdict(&place.grade_source("sum.py", source), "AC");
}

#[test]
fn build_without_run_is_refused_where_it_makes_several_programs() {
    let Some(place) = make_course("build = ['make', 'one', 'two']") else {
        return;
    };
    place.write("s/one.c", SUM).write("s/two.c", SUM);
    place
        .run("run p s")
        .exits(2)
        .says("one, two")
        .says("`run` under [submission]");
}

#[test]
fn each_case_gets_a_fresh_copy_of_the_built_folder() {
    let keys = "run = ['sh', '-c', 'echo more >> log.dat; cat log.dat']";
    let Some(place) = course_with(keys, &[]) else {
        return;
    };
    place
        .case("1", "", "first\nmore\n")
        .case("2", "", "first\nmore\n");
    place.write("s/log.dat", "first\n");
    assert_verdict(&place.grade("s --jobs 1"), "AC");
}

#[test]
fn read_only_folders_and_variables_reach_both_kinds_of_build() {
    for commands in ["", "build = ['make', 'sum']\nrun = ['./sum']"] {
        let Some(place) = make_course("") else { return };
        let libraries = place.path("libraries").display().to_string();
        let keys = format!("read_only = ['../libraries']\nenv = {{ CPATH = '{libraries}' }}");
        place.write(
            "p/problem.toml",
            format!("[submission]\n{commands}\n{keys}\n"),
        );
        for (library, verdict) in [(SUM, "AC"), (ZERO, "WA")] {
            place.write("libraries/course/all.h", library);
            let result = place.grade_source("sum.c", "#include <course/all.h>\n");
            assert_verdict(&result, verdict);
        }
    }
}

#[test]
fn a_wrong_key_is_pointed_at_before_anything_runs() {
    for (keys, says) in [
        ("read_only = ['.']", "has the answers"),
        ("read_only = ['..']", "has the answers"),
        ("read_only = ['../link']", "has the answers"),
        ("read_only = ['absent']", "cannot be read"),
        ("build = ['make all']", "each word by itself"),
        ("run = []", "is empty"),
        ("env = { 'A=B' = '1' }", "no variable"),
    ] {
        let Some(place) = course_with(keys, &[]) else {
            return;
        };
        place.link("link", "p").write("sum.c", SUM);
        place
            .run("run p sum.c")
            .exits(2)
            .says("problem.toml:2")
            .says(says);
    }
}

#[test]
fn read_only_may_not_name_a_part_of_the_download() {
    let keys = "read_only = ['../all/student-01']\nrun = ['sh', 'sum.sh']";
    let Some(place) = course_with(keys, &[]) else {
        return;
    };
    place
        .write("all/student-01/sum.sh", SUM_IN_SHELL)
        .write("all/student-02/sum.sh", SUM_IN_SHELL);
    grade_class(&place, "p all")
        .says("programs must not see")
        .never_says("\"AC\"");
}

#[test]
fn a_download_inside_a_read_only_folder_stays_out_of_sight() {
    let keys = "read_only = ['../course']\nrun = ['sh', 'sum.sh']";
    let Some(place) = course_with(keys, &[]) else {
        return;
    };
    if !isolates() {
        return;
    }
    let calling = |name| format!("exec sh {}\n", place.path(name).display());
    place
        .write("course/library.sh", SUM_IN_SHELL)
        .write("course/all/student-01/sum.sh", calling("course/library.sh"))
        .write(
            "course/all/student-02/sum.sh",
            calling("course/all/student-01/sum.sh"),
        );
    let report = grade_class(&place, "p course/all").json();
    assert_eq!(marks(&report), ["student-01:AC", "student-02:RE"]);
}

#[test]
fn a_checker_is_built_as_its_language_says() {
    let Some(place) = make_course(&format!("{STAFFS_MAKE}\n[compare]\nchecker = 'check.c'")) else {
        return;
    };
    place
        .write("p/staff/Makefile", MAKEFILE)
        .write("p/check.c", "int main(void) { return 0; }\n");
    assert_verdict(&place.grade_source("sum.c", ZERO), "AC");
}

#[test]
fn a_cases_command_finds_a_lone_source_and_its_program_in_a_class() {
    let case = "[[case]]\nname = '1'\nrun = ['sh', '-c', 'test -f sum.c && ./sum']";
    let Some(place) = course_with(case, &["gcc"]) else {
        return;
    };
    place
        .write("all/student-01/sum.c", SUM)
        .write("all/student-02/sum.c", ZERO);
    let report = grade_class(&place, "p all").json();
    assert_eq!(marks(&report), ["student-01:AC", "student-02:WA"]);
}

#[test]
fn a_handed_in_file_does_not_count_as_written() {
    let keys = "build = []\nrun = ['sh', 'a.sh']\n\
        [[case]]\nname = 'plain'\nwrites = { 'out.txt' = 'data/want' }\n\
        [[case]]\nname = 'own'\nrun = ['sh', 'a.sh']\nwrites = { 'out.txt' = 'data/want' }\n";
    let place = Place::new();
    place
        .write("p/problem.toml", format!("[submission]\n{keys}"))
        .write_all(&[
            ("p/data/want", "3\n"),
            ("s/out.txt", "3\n"),
            ("s/a.sh", ":"),
        ]);
    assert_eq!(verdicts(&place.grade("s")), "WA WA");
    place.write("s/a.sh", "echo 3 >> out.txt");
    assert_eq!(verdicts(&place.grade("s")), "AC AC");
}

#[test]
fn a_shell_finds_npm_and_not_the_script_of_that_name_beside_it() {
    let keys = "build = ['sh', '-c', 'npm --version']\nrun = ['sh', 'sum.sh']";
    let Some(place) = course_with(keys, &["node"]) else {
        return;
    };
    // Some systems package it apart from Node.js, and no other test needs it.
    if which::which("npm").is_err() {
        eprintln!("skipped: npm is not installed");
        return;
    }
    place.write("s/sum.sh", SUM_IN_SHELL);
    assert_verdict(&place.grade("s"), "AC");
}

#[test]
fn a_class_of_trees_runs_again_only_when_a_file_changes() {
    let keys = "include = 'staff'\nbuild = ['cp', 'main.sh', 'built.sh']\nrun = ['sh', 'built.sh']";
    let Some(place) = course_with(keys, &["od"]) else {
        return;
    };
    place.write_all(&[
        ("p/staff/main.sh", ". ./own.sh"),
        ("class/student-01/own.sh", "od -An -N8 -tx8 /dev/urandom"),
    ]);
    let cases = || grade_class(&place, "p class").result()["cases"].clone();
    let first = cases();
    assert_eq!(first[0]["verdict"], "WA");
    assert_eq!(cases(), first);
    place.write("p/staff/main.sh", ". ./own.sh >&2; echo 3");
    assert_eq!(cases()[0]["verdict"], "AC");
    place.write("class/student-01/own.sh", "exit 1");
    assert_eq!(cases()[0]["verdict"], "RE");
}
