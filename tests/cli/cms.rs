//! The tasks of CMS and task-maker.

use crate::support::*;

const STREAMS: &str = "infile: \"\"\noutfile: \"\"\n";

/// A task `p` whose right answers are its inputs.
fn task(settings: &str, inputs: &[&str]) -> Place {
    let place = Place::new();
    let yaml = format!("name: echo\ntitle: Echo\ntime_limit: 5\nmemory_limit: 256\n{settings}");
    place.write("p/task.yaml", yaml);
    for (index, input) in inputs.iter().enumerate() {
        place.write(&format!("p/input/input{index}.txt"), input);
        place.write(&format!("p/output/output{index}.txt"), input);
    }
    place
}

#[test]
fn a_task_that_names_no_files_uses_input_txt_and_output_txt() {
    let place = task("n_input: 2\ntotal_value: 50", &["1\n", "2\n"]);
    place.write_all(&[
        (
            "files.py",
            "open('output.txt', 'w').write(open('input.txt').read())",
        ),
        ("streams.py", "print(input())"),
    ]);
    assert_eq!(place.grade("files.py")["score"], 50.0);
    assert_eq!(place.grade("streams.py")["score"], 0.0);
}

#[test]
fn c_is_compiled_with_eval_defined() {
    let place = task(STREAMS, &["1\n"]);
    place.write("a.c", c_main("\n#ifdef EVAL\nputs(\"1\");\n#endif\n"));
    assert_eq!(verdicts(&place.grade("a.c")), "AC");
}

#[test]
fn blanks_do_not_count_and_line_breaks_do() {
    let place = task(STREAMS, &["1 2\n"]);
    assert_eq!(verdicts(&place.grade("-- sed 's/ /   /'")), "AC");
    assert_eq!(verdicts(&place.grade("-- xargs -n1")), "WA");
    place.write("p/problem.toml", "[compare]\nmode = \"lines\"");
    assert_eq!(verdicts(&place.grade("-- sed 's/ /   /'")), "WA");
}

#[test]
fn a_subtask_gives_the_least_of_what_the_checker_gives_its_cases() {
    let place = task(STREAMS, &["1\n", "0.5\n", "1\n"]);
    place.write_all(&[
        (
            "p/gen/GEN",
            "# sizes\r\n# ST: 40\r\n1\r\n2 # half\r\n\r\n#ST: 60\r3\r\n",
        ),
        (
            "p/cor/correttore.py",
            "import sys\nprint(open(sys.argv[3]).read())",
        ),
        ("p/cor/correttore", "for another machine"),
    ]);
    assert_eq!(place.grade("-- cat")["score"], 20.0 + 60.0);
}

#[test]
fn scores_in_the_settings_go_by_counts_or_patterns() {
    for (parameters, score) in [
        ("[[30, 1], [70, 2]]", 30.0),
        ("[[30, '000|002'], [70, '00[02]']]", 100.0),
    ] {
        let scores =
            format!("n_input: 3\nscore_type: GroupMin\nscore_type_parameters: {parameters}");
        let place = task(&format!("{STREAMS}{scores}"), &["a\n", "b\n", "a\n"]);
        assert_eq!(place.grade("-- echo a")["score"], score);
    }
}

#[test]
fn missing_cases_are_made_and_the_solutions_are_held_to_their_comments() {
    let place = Place::new();
    let plan = "#ST: 30\n#STNAME: small\n#COPY: statement/example.txt\n2\n\
                #ST: 70\n#STNAME: large\n#STDEP: small\n50\n";
    let validator = "import sys, limits\n\
                     assert int(open(sys.argv[1]).read()) <= limits.MOST[int(sys.argv[2])]";
    place.write_all(&[
        (
            "p/task.yaml.orig",
            "title: Double\ntime_limit: 5\nmemory_limit: 256",
        ),
        ("p/gen/GEN", plan),
        ("p/gen/generator.py", "import sys\nprint(sys.argv[1])"),
        ("p/gen/validator.py", validator),
        ("p/gen/limits.py", "MOST = {1: 9, 2: 99}"),
        ("p/statement/example.txt", "1\n"),
        ("p/sol/solution.py", "print(2 * int(input()))"),
        (
            "p/sol/digit.py",
            "# @check-accepted: small\n# @check-wrong-answer: large\nprint(2 * int(input()[0]))",
        ),
    ]);
    let before = place.snapshot("p");
    assert_eq!(place.grade("p/sol/digit.py")["score"], 30.0);
    assert_eq!(place.grade("-- echo 100")["score"], 0.0);
    place.run("verify p").exits(0);
    assert_eq!(place.snapshot("p"), before);
    place.edit("p/sol/digit.py", "accepted: small", "accepted: *");
    place.run("verify p").exits(1).says("digit.py");
}

#[test]
fn a_grader_calls_the_submission() {
    let place = task(STREAMS, &["7\n"]);
    let grader = "#include <stdio.h>\n#include \"echo.h\"\n\
                  int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", same(n)); }";
    place.write_all(&[
        ("p/sol/grader.c", grader),
        ("p/sol/echo.h", "int same(int);"),
        ("p/sol/solution.c", "int same(int n) { return n; }"),
        (
            "p/sol/grader.py",
            "from echo import same\nprint(same(input()))",
        ),
        (
            "wrong.c",
            "#include \"echo.h\"\nint same(int n) { return -n; }",
        ),
        ("right.py", "def same(n): return n"),
    ]);
    assert_eq!(verdicts(&place.grade("p/sol/solution.c")), "AC");
    assert_eq!(verdicts(&place.grade("wrong.c")), "WA");
    assert_eq!(verdicts(&place.grade("right.py --no-cache")), "AC");
}

#[test]
fn what_cannot_be_graded_as_cms_would_is_refused() {
    for (settings, file, content, words) in [
        ("output_only: True", "notes", "", "`output_only`"),
        ("", "check/manager.cpp", "", "a communication task"),
        ("", "check/checker.pas", "", "checker.pas is in no language"),
        ("", "sol/grader.pas", "", "grader.pas"),
        ("", "gen/cases.gen", "", "cases.gen"),
        ("", "gen/GEN", "1\n#ST: many\n", "GEN, line 2"),
        ("", "gen/GEN", "#COPY: ../secret\n", "GEN, line 1"),
        ("", "gen/GEN", "1\n2\n", "input1.txt is missing"),
        ("n_input: 3", "gen/GEN", "1\n", "`n_input` must be 1"),
        (
            "score_type: sum",
            "gen/GEN",
            "#ST: 100\n1\n",
            "`score_type`",
        ),
        (
            "n_input: 1\nscore_type: GroupThreshold\nscore_type_parameters: []",
            "notes",
            "",
            "GroupThreshold",
        ),
    ] {
        let place = task(settings, &["1\n"]);
        place.write(&format!("p/{file}"), content);
        place.run("list p").exits(2).says(words);
    }
}
