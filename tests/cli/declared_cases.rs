//! Cases with arguments, files and exit codes.

use crate::support::*;

/// Copies its first argument to its second, in capitals.
const SHOUT: &str = r#"[ $# = 2 ] || { echo "usage: shout IN OUT" >&2; exit 1; }
tr a-z A-Z < "$1" > "$2"; echo done"#;

/// The manual's recipe.
const SHOUT_CASES: &str = r#"reference = "shout"

[[case]]
name = "sample/usage"
exit = 1
stderr = "usage: shout IN OUT\n"

[[case]]
name = "secret/copy"
args = ["in.txt", "out.txt"]
expected = "done\n"
files = { "in.txt" = "data/a.in" }
writes = { "out.txt" = "data/a.out" }
"#;

fn shout_problem() -> Place {
    let place = Place::new();
    place.write("p/shout", script(SHOUT)).write_all(&[
        ("p/problem.toml", SHOUT_CASES),
        ("p/data/a.in", "quiet\n"),
        ("p/data/a.out", "QUIET\n"),
    ]);
    place
}

/// A problem with the one case `c`.
fn one_case(keys: &str) -> Place {
    let place = Place::new();
    place.write(
        "p/problem.toml",
        format!("[[case]]\nname = \"c\"\n{keys}\n"),
    );
    place
}

fn grade_script(place: &Place, body: &str) -> serde_json::Value {
    place.grade_source("program", script(body))
}

#[test]
fn a_right_program_passes_and_data_files_are_no_cases() {
    let result = grade_script(&shout_problem(), SHOUT);
    assert_eq!(case_names(&result), "sample/usage secret/copy");
    assert_verdict(&result, "AC");
}

#[test]
fn each_wrong_part_is_shown_in_every_report() {
    let place = shout_problem();
    place.write(
        "bad",
        script("echo oops >&2; echo dome; echo LOUD > out.txt"),
    );
    place
        .run("run p ./bad --json r.json --html r.html --junit r.xml --markdown r.md")
        .exits(1)
        .says("command ./program in.txt out.txt")
        .says("exited with code 0 instead of 1")
        .says("usage: shout IN OUT")
        .says("QUIET")
        .says("dome");
    place.run("report r.json --markdown saved.md");
    for file in ["r.json", "r.html", "r.xml", "r.md", "saved.md"] {
        for text in ["./program in.txt out.txt", "LOUD", "oops"] {
            assert_contains(&place.read(file), text);
        }
    }
}

#[test]
fn nothing_of_a_secret_case_reaches_the_student() {
    let place = shout_problem();
    place.write("bad", script("echo LOUD > out.txt"));
    place.run("run p ./bad --gradescope g.json").exits(1);
    let feedback = place.read("g.json");
    assert_contains(&feedback, "usage: shout IN OUT");
    for secret in ["QUIET", "in.txt", "out.txt"] {
        assert_lacks(&feedback, secret);
    }
}

#[test]
fn an_exit_code_is_judged_and_a_crash_never_passes() {
    for (exit, body, verdict) in [
        ("1", "exit 1", "AC"),
        ("1", "exit 2", "WA"),
        ("0", "exit 2", "RE"),
        ("'nonzero'", "exit 255", "AC"),
        ("'nonzero'", "exit 0", "WA"),
        ("'any'", "exit 3", "AC"),
        ("'any'", "kill -SEGV $$", "RE"),
        ("'nonzero'", "sh -c 'kill -SEGV $$'; exit $?", "RE"),
        ("137", "exit 137", "AC"),
    ] {
        let result = grade_script(&one_case(&format!("exit = {exit}")), body);
        assert_eq!(verdicts(&result), verdict, "{exit}: {body}");
    }
}

#[test]
fn an_uncaught_exception_is_no_exit_code() {
    if !installed(&["python3"]) {
        return;
    }
    let place = one_case("exit = 1");
    assert_verdict(&place.grade_source("a.py", "int('x')"), "RE");
    assert_verdict(&place.grade_source("a.py", "exit('ValueError: x')"), "AC");
}

#[test]
fn a_command_runs_in_the_built_folder_and_hides_no_crash() {
    let place = one_case("run = ['sh', '-c', './hello | sort']\nexpected = \"a\\nb\\n\"");
    let prints = r#"puts("b\na"); fflush(stdout);"#;
    assert_verdict(&place.grade_source("hello.c", c_main(prints)), "AC");
    assert_verdict(&place.grade_source("hello.c", c_main("")), "WA");
    let crashes = c_main(&format!("{prints} abort();"));
    assert_verdict(&place.grade_source("hello.c", crashes), "RE");
}

#[test]
fn a_tool_that_a_command_lacks_is_our_failure() {
    let place = one_case("run = ['sh', '-c', './hello | no-such-tool']\nexpected = ''");
    assert_verdict(&place.grade_source("hello.c", c_main("")), "JE");
}

#[test]
fn the_default_exit_code_holds_for_plain_pairs() {
    let place = Place::new();
    place.echo_problem();
    place.write("p/problem.toml", "[compare]\nexit = 'any'");
    assert_verdict(&grade_script(&place, "cat; exit 7"), "AC");
}

#[test]
fn a_file_that_is_not_text_is_compared_byte_for_byte() {
    let place = one_case("writes = { 'out/a.bin' = 'a.bin' }");
    place.write("p/a.bin", b"\0\xff \n");
    for (body, message) in [
        (
            r"printf '\0\377\n' > out/a.bin",
            "offset 2 is 0x0a instead of 0x20",
        ),
        (r"printf '\0\377 ' > out/a.bin", "3 bytes instead of 4"),
        ("true", "it did not write out/a.bin"),
    ] {
        assert_mentions(&grade_script(&place, body)["cases"][0], message);
    }
    assert_verdict(
        &grade_script(&place, r"printf '\0\377 \n' > out/a.bin"),
        "AC",
    );
}

#[test]
fn a_placed_file_can_be_changed_in_place_and_is_fresh_on_each_case() {
    let keys = "files = { f = 'old' }\nwrites = { f = 'new' }";
    let place = one_case(&format!("{keys}\n[[case]]\nname = 'd'\n{keys}"));
    place.write("p/old", "1\n").write("p/new", "1\n2\n");
    assert_eq!(verdicts(&grade_script(&place, "echo 2 >> f")), "AC AC");
}

#[test]
fn standard_error_beyond_what_is_kept_gets_a_verdict_only_where_that_is_certain() {
    let place = one_case("stderr = 'no'");
    assert_verdict(&grade_script(&place, "seq 20000 >&2"), "WA");
    let blank = "echo no >&2; yes '' | head -n 40000 >&2";
    assert_verdict(&grade_script(&place, blank), "JE");
}

#[test]
fn a_table_says_more_about_a_pair() {
    let place = one_case("args = ['!']");
    place.case("c", "hi\n", "hi\n!\n");
    assert_verdict(&grade_script(&place, "cat; echo $1"), "AC");
    assert_verdict(&grade_script(&place, "cat"), "WA");
}

#[test]
fn a_wrong_table_is_pointed_at_before_anything_runs() {
    for (keys, fault) in [
        ("files = { a = 'gone' }", "gone"),
        ("writes = { a = 'gone' }", "gradekit regen p"),
        ("files = { '../a' = 'problem.toml' }", "leaves its folder"),
        ("run = []", "this command is empty"),
        ("exit = 256", "not an exit code"),
        ("[[case]]\nname = 'c'", "an earlier [[case]]"),
    ] {
        let outcome = one_case(keys).run("run p -- true");
        outcome.exits(2).says(fault).says("problem.toml:");
    }
}

#[test]
fn a_users_own_command_is_refused_where_a_case_needs_a_folder() {
    let outcome = shout_problem().run("run p -- true");
    outcome.exits(2).says("needs a working folder");
}

#[test]
fn regen_writes_a_missing_file() {
    let place = shout_problem();
    place.remove("p/data/a.out");
    place
        .run("regen p --check")
        .exits(1)
        .says("missing data/a.out");
    place.run("regen p").exits(0);
    assert_eq!(place.read("p/data/a.out"), "QUIET\n");
    place.run("regen p --check").exits(0);
}

#[test]
fn regen_names_a_stale_text_in_the_settings_and_leaves_it() {
    let place = shout_problem();
    place.edit("p/problem.toml", "IN OUT", "FILE");
    let before = place.snapshot("p");
    for command in ["regen p --check", "regen p"] {
        let outcome = place.run(command).exits(1);
        outcome.says("standard error of sample/usage, in problem.toml");
    }
    assert_eq!(place.snapshot("p"), before);
}

#[test]
fn regen_never_overwrites_a_pattern() {
    let place = one_case("mode = 'contains'");
    place.write("p/c.out", "42\n");
    place.write("right", script("echo sum; echo 42"));
    place.write("other", script("echo 41"));
    place.run("regen p --with ./right").exits(0);
    place.run("regen p --with ./other").exits(1).says("by hand");
    assert_eq!(place.read("p/c.out"), "42\n");
}

#[test]
fn a_case_that_expects_nothing_is_warned_of_until_regen_answers_it() {
    let place = one_case("args = ['hi']");
    place.run("list p").says("nothing is expected of c");
    place.write("echo", script("echo $1"));
    place.run("regen p --with ./echo").exits(0);
    assert_eq!(place.read("p/c.out"), "hi\n");
    place.run("list p").never_says("nothing is expected");
}

#[test]
fn gen_answers_a_case_with_its_own_arguments() {
    let place = one_case("args = ['!']\n[[generate]]\nname = 'c'\ngenerator = 'make'");
    place.edit(
        "p/problem.toml",
        "[[case]]",
        "reference = 'right'\n[[case]]",
    );
    place.write("p/make", script("echo hi"));
    place.write("p/right", script("cat; echo $1"));
    place.run("gen p").exits(0);
    assert_eq!(place.read("p/c.in"), "hi\n");
    assert_eq!(place.read("p/c.out"), "hi\n!\n");
}

#[test]
fn add_records_a_case_and_keeps_the_settings() {
    let place = shout_problem();
    place.write("words", "new\n");
    let flags = "--arg 'a \"b' --arg o --file 'a \"b=words' --writes o";
    place.run(&format!("add p secret/new {flags}")).exits(0);
    place
        .run("add p sample/one --arg -x --exit 1 --stderr")
        .exits(0);
    assert!(place.read("p/problem.toml").starts_with(SHOUT_CASES));
    assert_eq!(place.read("p/secret/new.writes/o"), "NEW\n");
    assert_eq!(verdicts(&grade_script(&place, SHOUT)), "AC AC AC AC");
    assert_eq!(verdicts(&grade_script(&place, "echo done")), "WA WA WA WA");
}

#[test]
fn verify_tells_cases_apart_by_all_that_they_give() {
    let place = shout_problem();
    let other = SHOUT_CASES.split("[[case]]").last().unwrap();
    let other = other.replace("copy", "other").replace("data/a", "data/b");
    place.write("p/problem.toml", format!("{SHOUT_CASES}[[case]]{other}"));
    place
        .write("p/data/b.in", "b\n")
        .write("p/data/b.out", "B\n");
    place.run("verify p").exits(0).never_says("duplicate");
    place.write("p/data/b.out", "stale\n");
    place
        .run("verify p")
        .exits(1)
        .says("does not pass secret/other");
}

#[test]
fn list_shows_what_a_case_has() {
    shout_problem()
        .run("list p")
        .says("runs ./program in.txt out.txt")
        .says("writes out.txt (data/a.out)")
        .says("exit 1");
}

#[test]
fn a_class_is_graded_again_when_any_part_changes() {
    let place = shout_problem();
    place.write("gradekit.toml", SHELL);
    place.write("class/student-01.sh", SHOUT);
    let verdicts_now = || verdicts(&grade_class(&place, "p class").result());
    assert_eq!(verdicts_now(), "AC AC");
    place.write("p/data/a.out", "OTHER\n");
    assert_eq!(verdicts_now(), "AC WA");
    place.write("p/data/a.in", "other\n");
    place.edit("p/problem.toml", "IN OUT", "FILE");
    assert_eq!(verdicts_now(), "WA AC");
}

#[test]
fn no_input_is_searched_for_where_the_references_output_is_no_expected_text() {
    for mode in ["regex", "contains"] {
        let place = course();
        let settings = format!(
            "reference = '../right.sh'\n[stress]\ngenerator = '../wrong.sh'\n[compare]\nmode = '{mode}'"
        );
        place.write("p/problem.toml", settings).write_all(&[
            ("right.sh", RIGHT),
            ("wrong.sh", WRONG),
            ("class/student-01.sh", WRONG),
        ]);
        let named = format!("mode = \"{mode}\"");
        place.run("stress p right.sh").exits(2).says(&named);
        grade_class(&place, "p class --explain").says(&named);
    }
}
