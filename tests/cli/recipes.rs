//! Each recipe of docs/recipes.md, with a right and a wrong program.

use crate::support::*;

/// A place whose problem `p` has the settings under this heading.
fn recipe(heading: &str) -> Place {
    let page = read_repository("docs/recipes.md");
    let (_, section) = page.split_once(&format!("## {heading}\n")).unwrap();
    let (_, block) = section.split_once("```toml\n").unwrap();
    let place = Place::new();
    place.write("gradekit.toml", SHELL);
    place.write("p/problem.toml", block.split("```").next().unwrap());
    place
}

/// `slip` is a change that makes the right `source` earn `score`.
#[track_caller]
fn assert_marks(place: &Place, name: &str, source: &str, slip: [&str; 2], score: f64) {
    let right = place.grade_source(name, source);
    assert_eq!(right["score"], 100.0, "{right:#}");
    let wrong = place.grade_source(name, source.replace(slip[0], slip[1]));
    assert_eq!(wrong["score"], score, "{wrong:#}");
}

const DOUBLE_IN_C: &str = "#include <stdio.h>\n#include <stdlib.h>
int main(void) { int *n = malloc(4); scanf(\"%d\", n); printf(\"%d\\n\", 2 * *n); free(n); }\n";
const DOUBLE_IN_PYTHON: &str = "def double(n):\n    return n + n\n";

#[test]
fn arguments_exit_codes_and_files() {
    let place = recipe("Arguments, exit codes and files");
    place
        .write("p/data/quiet.txt", "hi\n")
        .write("p/data/loud.txt", "HI\n");
    let source = "[ $# = 2 ] || { echo 'usage: shout IN OUT' >&2; exit 1; }\ntr a-z A-Z < $1 > $2";
    assert_marks(&place, "a.sh", source, ["exit 1", "exit 0"], 50.0);
}

#[test]
fn any_prompt_is_fine() {
    let source = "n=0; while [ $n -lt 1 ]; do printf 'Side: '; read n; done; echo $((n * n))";
    let place = recipe("Any prompt is fine");
    assert_marks(&place, "a.sh", source, ["$n -lt 1", "$n = 0"], 0.0);
}

#[test]
fn implement_this_function() {
    if !installed(&["python3"]) {
        return;
    }
    let place = recipe("Implement this function");
    place.case("1", "2\n", "4\n").case("2", "3\n", "6\n");
    place.write(
        "p/staff/main.py",
        "from solution import double\nprint(double(int(input())))",
    );
    assert_marks(&place, "a.py", DOUBLE_IN_PYTHON, ["+", "*"], 50.0);
}

#[test]
fn build_with_make() {
    if !installed(&["make", "cc"]) {
        return;
    }
    let place = recipe("Build with make");
    place.write("p/staff/Makefile", "double: double.c\n");
    assert_marks(&place, "double.c", DOUBLE_IN_C, ["2 *", "3 *"], 0.0);
}

#[test]
fn unit_tests() {
    if !installed(&["pytest"]) {
        return;
    }
    let place = recipe("Unit tests");
    place.write("p/reference.py", DOUBLE_IN_PYTHON).write(
        "p/staff/test_calc.py",
        "from calc import double\ndef test_2(): assert double(2) == 4\ndef test_3(): assert double(3) == 6",
    );
    assert_marks(&place, "a.py", DOUBLE_IN_PYTHON, ["+", "*"], 50.0);
}

#[test]
fn no_library_sort_and_no_leaks() {
    if !installed(&["gcc", "valgrind"]) {
        return;
    }
    let place = recipe("No library sort, and no leaks");
    place.case("1", "2\n", "4\n");
    assert_marks(
        &place,
        "a.c",
        DOUBLE_IN_C,
        ["free(n);", "qsort(n, 1, 4, 0); n = 0;"],
        40.0,
    );
}
