use crate::support::*;

#[test]
fn flags_outrank_the_problem_which_outranks_the_course() {
    let place = Place::new();
    place.echo_problem().write(
        "gradekit.toml",
        "[limits]\ntime = '1000ms'\nmemory = '192 mb'\noutput = 1",
    );
    place.write("p/problem.toml", "[limits]\ntime = '3 s'\nmemory = 64");
    let listed = place
        .run("list p --memory-limit 100MB")
        .exits(0)
        .says("limits.time 3 s p/problem.toml");
    listed
        .says("limits.memory 100 MB the command line")
        .says("limits.output 1 MB /")
        .says("compare.mode lines default");
    place
        .write("other.toml", "points = 7")
        .run("list p --config other.toml")
        .says("points 7 other.toml")
        .says("limits.output 64 MB default");
}

#[test]
fn paths_are_relative_to_the_file_that_names_them() {
    let place = Place::new();
    place
        .echo_problem()
        .write("gradekit.toml", "reference = 'right.sh'")
        .run("run p")
        .exits(0);
    place
        .write("p/problem.toml", "reference = 'right.sh'")
        .run("run p")
        .exits(2)
        .says("p/right.sh")
        .says("p/problem.toml:1:13");
}

#[test]
fn all_errors_are_pointed_at_in_one_go() {
    let place = Place::new();
    let settings = "titel = 'x'\ntime_limit = 1\n[limits]\ntime = 'fast'\nmemory = 0\n[compare]\nmode = 'token'\n\
                    ignore_case = 'yes'\n[[group]]\nname = 'a'\ncases = ['*']\npoints = 'ten'\n[language.pyhton]\ntime_factor = 2";
    let outcome = place
        .echo_problem()
        .write("p/problem.toml", settings)
        .run("run p right.sh")
        .exits(2);
    assert_eq!(
        outcome.stderr.matches("error:").count(),
        8,
        "{}",
        outcome.stderr
    );
    let outcome = outcome
        .says("problem.toml:1:1")
        .says("did you mean `title`?")
        .says("it belongs in [limits], as `time`");
    let outcome = outcome
        .says("`fast` is not a time")
        .says("memory limit is zero")
        .says("did you mean `tokens`?");
    outcome
        .says("problem.toml:8:15")
        .says("problem.toml:12:10")
        .says("did you mean `python`?");
}

#[test]
fn syntax_errors_have_their_place() {
    let place = Place::new();
    place
        .echo_problem()
        .write("p/problem.toml", "title = \"미로\n[limits]\ntime = 1s\n");
    place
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
        [b"\xef\xbb\xbf", settings.as_bytes()].concat(),
    ] {
        Place::new()
            .echo_problem()
            .write("p/problem.toml", content)
            .run("run p right.sh")
            .exits(0)
            .says("미로 탐색")
            .says("5/5");
    }
}
