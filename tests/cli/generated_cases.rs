//! Cases that a package's generators and reference make, shown on Polygon's standard package.

use std::process::Stdio;

use rustix::process::Signal;

use crate::support::*;

/// Prints a different number whenever it runs.
const RANDOM: &str = "od -An -N8 -tu8 /dev/urandom | tr -d ' '";

/// The package `p` with one test for each of these attributes. `gen` prints its arguments, and the
/// main solution its input.
fn package(tests: &[&str]) -> Place {
    let tests: String = tests.iter().map(|it| format!("<test {it}/>")).collect();
    let xml = format!(
        r#"<problem><judging input-file="" output-file=""><testset name="tests">
        <time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests>{tests}</tests></testset></judging>
        <files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
        <assets><checker><source path="files/check.sh"/></checker>
        <solutions><solution tag="main"><source path="main.sh"/></solution></solutions></assets>
        </problem>"#
    );
    let place = Place::new();
    place
        .write("p/problem.xml", xml)
        .write("p/files/gen.sh", script("echo \"$@\""))
        .write("p/files/check.sh", script("cmp -s $2 $3"))
        .write("p/main.sh", script("cat"));
    place
}

fn two_tests() -> Place {
    package(&[r#"cmd="gen 10 5""#, r#"cmd="gen 7""#])
}

fn input_of(place: &Place, flags: &str) -> String {
    place.write("cat.sh", script("cat"));
    let arguments = format!("try p cat.sh -q --case tests/01 {flags}");
    place.run(&arguments).exits(0).stdout
}

#[test]
fn cases_are_made_and_the_package_stays_as_it_is() {
    let place = two_tests();
    let before = place.snapshot("p");
    assert_eq!(verdicts(&place.grade("-- echo 10 5")), "AC WA");
    assert_eq!(verdicts(&place.grade("--no-cache -- echo 7")), "WA AC");
    place.run("verify p").exits(0);
    place.run("regen p").exits(2).says("no answer to write");
    assert_eq!(place.snapshot("p"), before);
}

#[test]
fn a_case_is_made_once_and_again_when_its_programs_change() {
    let place = two_tests();
    place.write("p/files/gen.sh", script(RANDOM));
    let first = input_of(&place, "");
    assert_eq!(input_of(&place, ""), first);
    assert_ne!(input_of(&place, "--no-cache"), first);

    place.write("p/files/gen.sh", script("echo 3"));
    assert_eq!(verdicts(&place.grade("-- echo 3")), "AC AC");
    place.write("p/main.sh", script("echo 4"));
    assert_eq!(verdicts(&place.grade("-- echo 4")), "AC AC");
}

#[test]
fn one_run_of_a_generator_can_write_several_cases() {
    let place = package(&[r#"cmd="gen" from-file="2""#, r#"cmd="gen" from-file="1""#]);
    place.write("p/files/gen.sh", script("echo one >01; echo two >2"));
    assert_eq!(verdicts(&place.grade("-- echo two")), "AC WA");
    place.write("p/files/gen.sh", script("echo two >2"));
    place.run("run p -- cat").exits(3).says("did not write 1");
}

#[test]
fn a_generator_that_fails_is_our_failure_and_only_where_it_is_needed() {
    let place = two_tests();
    place.write(
        "p/files/gen.sh",
        script("test $1 = 7 && echo 7 && exit; echo too large >&2; exit 1"),
    );
    place
        .run("run p -- cat")
        .exits(3)
        .says("tests/01 of p with `files/gen.sh 10 5`")
        .says("too large");
    place.run("run p --case tests/02 -- cat").exits(0);
    place
        .run("list p")
        .exits(0)
        .says("files/gen.sh 10 5 generated");
}

#[test]
fn a_reference_that_fails_is_our_failure() {
    let place = two_tests();
    place.write("p/main.sh", script("grep 10"));
    place
        .run("run p -- cat")
        .exits(3)
        .says("tests/02 of p, whose input is from `files/gen.sh 7`")
        .says("main.sh got RE");
}

#[test]
fn the_reference_is_not_held_to_the_problems_limits() {
    let place = two_tests();
    place.write("p/problem.toml", "[limits]\noutput = '1KB'");
    place.write("p/main.sh", script("seq 1000"));
    assert_eq!(verdicts(&place.grade("-- cat")), "WA WA");
}

#[test]
fn the_reference_uses_the_problems_files() {
    let place = two_tests();
    place
        .edit(
            "p/problem.xml",
            r#"input-file="" output-file="""#,
            r#"input-file="a" output-file="b""#,
        )
        .write("p/main.sh", script("echo noise; cp a b"));
    assert_eq!(
        verdicts(&place.grade_source("a.sh", script("echo 7 >b"))),
        "WA AC"
    );
}

#[test]
fn an_interactive_answer_is_what_the_interactor_writes() {
    let place = two_tests();
    let interactor = r#"<interactor><source path="files/talk.sh"/></interactor><checker>"#;
    place
        .edit("p/problem.xml", "<checker>", interactor)
        .write(
            "p/files/talk.sh",
            script("cat $1; read reply; echo $reply >$2"),
        )
        .write("p/main.sh", script("read line; echo $line!"));
    let result = place.grade_source("a.sh", script("read line; echo 7!"));
    assert_eq!(verdicts(&result), "WA AC");
}

#[test]
fn a_package_that_is_larger_than_the_cache_is_graded() {
    let place = two_tests();
    place.write("p.zip", zip(place.snapshot("p")));
    for problem in ["p", "p.zip"] {
        let arguments = format!("run {problem} -- cat");
        place
            .run_with_variables(&arguments, &[("GRADEKIT_CACHE_SIZE", "1KB")])
            .exits(0);
    }
}

#[test]
fn made_cases_are_out_of_a_submissions_reach() {
    if !isolates() {
        return;
    }
    let place = two_tests();
    place.write("a.sh", script("cat"));
    place.run("run p a.sh --require-secrecy").exits(0);
    place
        .run("run p a.sh --require-secrecy --no-cache")
        .exits(0);
}

#[test]
fn an_interruption_keeps_no_half_made_case() {
    let place = two_tests();
    // Without isolation, the generator can say that it has started.
    let (started, go) = (place.path("started"), place.path("go"));
    let wait = format!(
        "test -e {} || {{ touch {}; sleep 20; }}",
        go.display(),
        started.display()
    );
    place.write(
        "p/files/gen.sh",
        script(&format!("printf 1; {wait}; echo 2")),
    );
    let mut command = place.command("run p --isolation none -- echo 12");
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    wait_until("the generator runs", || started.exists());
    send(&child, Signal::INT);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    place.write("go", "");
    place.run("run p --isolation none -- echo 12").exits(0);
}

#[test]
fn a_command_that_cannot_be_run_is_refused_by_its_place() {
    for (test, message) in [
        (r#"cmd="other 1""#, "the generator `other` is not among"),
        (r#"cmd="gen 'a b'""#, "quotes in a generator's command"),
        (r#"cmd="gen" from-file="../1""#, "leaves the package"),
    ] {
        package(&[test])
            .run("list p")
            .exits(2)
            .says("problem.xml")
            .says(message);
    }
}
