//! Settings that change how a program is built and run.

use super::{C_SUM, sum_place};
use crate::support::*;

/// A problem whose answer is 3, in a course that adds a language and changes C.
fn own_languages() -> Place {
    let settings = "[language.shell]\n\
                    extensions = ['bash']\n\
                    compile = ['sh', '-n', '{entry}']\n\
                    run = ['sh', '{entry}', '$HOME;']\n\
                    [language.c]\n\
                    compile = ['gcc', '-DANSWER=3', '-o', '{binary}', '{sources}']";
    let place = Place::new();
    place
        .case("1", "\n", "3\n")
        .write("gradekit.toml", settings);
    place
}

#[test]
fn users_can_add_a_language() {
    let place = own_languages();
    let gets_its_argument_unexpanded = "test \"$1\" = '$HOME;' && echo 3";
    let result = place.grade_source("a.bash", gets_its_argument_unexpanded);
    assert_verdict(&result, "AC");
    assert_verdict(&place.grade_source("b.bash", "if"), "CE");
}

#[test]
fn users_can_change_a_language() {
    let result = own_languages().grade_source("a.c", c_main("printf(\"%d\", ANSWER);"));
    assert_verdict(&result, "AC");
}

#[test]
fn an_unknown_language_is_refused() {
    let place = own_languages();
    place.write("a.c", c_main(""));
    place
        .run("run p a.c --language cobol")
        .exits(2)
        .says("there is no language `cobol`");
}

fn problem_with_named_files() -> Place {
    let place = sum_place();
    let settings = "[io]\ninput = 'data/in.txt'\noutput = 'out/answer.txt'";
    place.write("p/problem.toml", settings);
    place
}

#[test]
fn files_can_stand_in_for_the_standard_streams() {
    let redirect = "freopen(\"data/in.txt\", \"r\", stdin); puts(\"noise\"); \
                    freopen(\"out/answer.txt\", \"a\", stdout);";
    let source = c_main(&format!("{redirect} {C_SUM}"));
    let result = problem_with_named_files().grade_source("a.c", source);
    assert_verdict(&result, "AC");
}

#[test]
fn a_program_that_writes_no_output_file_is_told_so() {
    let result = problem_with_named_files().grade_source("b.c", c_main(C_SUM));
    assert_eq!(hints(&result), "no-output-file");
}
