//! `problem.toml`, `gradekit.toml` and the flags that outrank them.

use crate::support::*;

/// The echo problem, with this as its `problem.toml`.
fn problem_with(settings: impl AsRef<[u8]>) -> Place {
    let place = Place::new();
    place.echo_problem().write("p/problem.toml", settings);
    place
}

fn problem_and_course_with_limits() -> Place {
    let place = problem_with("[limits]\ntime = '3 s'\nmemory = 64");
    let course = "[limits]\ntime = '1000ms'\nmemory = '192 mb'\noutput = 1";
    place.write("gradekit.toml", course);
    place
}

#[test]
fn flags_outrank_the_problem_which_outranks_the_course() {
    problem_and_course_with_limits()
        .run("list p --memory-limit 100MB")
        .exits(0)
        .says("limits.time 3 s p/problem.toml")
        .says("limits.memory 100 MB the command line")
        .says("limits.output 1 MB /")
        .says("compare.mode lines default");
}

#[test]
fn the_config_flag_replaces_the_courses_file() {
    let place = problem_and_course_with_limits();
    place.write("other.toml", "points = 7");
    place
        .run("list p --config other.toml")
        .says("points 7 other.toml")
        .says("limits.output 64 MB default");
}

#[test]
fn paths_are_relative_to_the_file_that_names_them() {
    let place = Place::new();
    place.echo_problem();
    place.write("gradekit.toml", "reference = 'right.sh'");
    place.run("run p").exits(0);
    place.write("p/problem.toml", "reference = 'right.sh'");
    place
        .run("run p")
        .exits(2)
        .says("p/right.sh")
        .says("p/problem.toml:1:13");
}

const EIGHT_MISTAKES: &str = "\
titel = 'x'
time_limit = 1
[limits]
time = 'fast'
memory = 0
[compare]
mode = 'token'
ignore_case = 'yes'
[[group]]
name = 'a'
cases = ['*']
points = 'ten'
[language.pyhton]
time_factor = 2";

#[test]
fn all_errors_are_pointed_at_in_one_go() {
    let outcome = problem_with(EIGHT_MISTAKES)
        .run("run p right.sh")
        .exits(2)
        .says("problem.toml:1:1")
        .says("did you mean `title`?")
        .says("it belongs in [limits], as `time`")
        .says("`fast` is not a time")
        .says("memory limit is zero")
        .says("did you mean `tokens`?")
        .says("problem.toml:8:15")
        .says("problem.toml:12:10")
        .says("did you mean `python`?");
    let errors = outcome.stderr.matches("error:").count();
    assert_eq!(errors, 8, "{}", outcome.stderr);
}

#[test]
fn syntax_errors_have_their_place() {
    problem_with("title = \"미로\n[limits]\ntime = 1s\n")
        .run("run p right.sh")
        .exits(2)
        .says("problem.toml:1:")
        .says("problem.toml:3:8");
}

#[test]
fn settings_may_be_saved_by_windows() {
    let settings = "title = \"미로 탐색\"\r\npoints = 5\r\n";
    for content in [
        utf16(settings),
        cp949(settings),
        format!("\u{feff}{settings}").into_bytes(),
    ] {
        problem_with(content)
            .run("run p right.sh")
            .exits(0)
            .says("미로 탐색")
            .says("5/5");
    }
}
