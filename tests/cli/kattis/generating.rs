//! Packages whose cases BAPCtools' `generators.yaml` lists.

use serde_json::Value;

use super::{MODERN, package};
use crate::support::*;

/// A package whose generator `say.sh` prints its arguments, and whose solution copies its input.
fn generated(rules: &str) -> Place {
    let place = package(
        &format!("{MODERN}limits: {{time_limit: 1}}\nconstants: {{most: 9}}"),
        &[],
    );
    place
        .write("p/generators/generators.yaml", rules)
        .write("p/generators/say.sh", script("echo \"$@\""));
    place
}

/// The result of a program that prints exactly `text`, whatever its input.
fn printing(place: &Place, text: &str) -> Value {
    place.grade(&format!("-- echo {text}"))
}

#[test]
fn lists_number_their_cases_through_the_whole_file() {
    let place = generated(
        "data:
  secret:
    data:
      - small:
          data:
            - ~: say.sh a
            - many: {generate: 'say.sh {count}', count: 8..=15}
      - large:
          include: [small, first]
          data:
            n: {in: b, count: [3, 20]}
  sample:
    data:
      - first: {in: c}
",
    );
    let before = place.snapshot("p");
    let result = place.grade("--case sample --case '*large*' -- cat");
    assert_verdict(&result, "AC");
    let large = "01-first 02 03-many-08 04-many-09 05-many-10 06-many-11 07-many-12 08-many-13 \
                 09-many-14 10-many-15 n-20 n-3";
    let names = case_names(&result).replace("secret/2-large/", "");
    assert_eq!(names, format!("sample/01-first {large}"));
    assert_eq!(place.snapshot("p"), before);
}

#[test]
fn a_command_gets_the_seeds_and_words_that_bapctools_gives() {
    let place = generated(
        "random_salt: salt
data:
  secret:
    data:
      a: say.sh {seed} {name} {{most}} 'x  y'
      b: {generate: 'say.sh {seed:1} {count}', count: 2, random_salt: other}
",
    );
    // Each is the SHA-512 of the salt, the count and the command, modulo 2^31.
    for (text, expected) in [
        ("981165861 testcase 9 x y", "AC WA WA"),
        ("1786001031 1", "WA AC WA"),
        ("1013802230 2", "WA WA AC"),
    ] {
        assert_eq!(verdicts(&printing(&place, text)), expected);
    }
}

#[test]
fn an_answer_is_given_or_copied_or_written_or_the_named_solutions() {
    let place = generated(
        "solution: /generators/seven.sh
data:
  secret:
    data:
      a: {in: '1', ans: '7'}
      b: {copy: manual/b}
      c: writes.sh {name}
      d: say.sh 4
      e: {in: '5', solution: /submissions/accepted/cat.sh}
      f: {generate: writes.sh testcase, ans: '8'}
",
    );
    place.write_all(&[
        ("p/generators/seven.sh", &script("echo 7")),
        ("p/generators/manual/b.in", "2\n"),
        ("p/generators/manual/b.ans", "2\n"),
        (
            "p/generators/writes.sh",
            &script("echo 6 > $1.in; echo 6 > $1.ans; echo noise"),
        ),
    ]);
    assert_eq!(verdicts(&place.grade("-- cat")), "WA AC AC WA AC WA");
    assert_eq!(verdicts(&printing(&place, "7")), "AC WA WA AC WA WA");
}

#[test]
fn a_generator_may_be_a_folder_or_a_list_of_files() {
    let place = generated(
        "generators:\n  listed: [one.py, lib/word.py]\n\
         data: {secret: {data: {a: y, b: listed, c: scripted}}}",
    );
    place.write_all(&[
        ("p/generators/y/main.py", "import word; print(word.WORD)"),
        ("p/generators/y/word.py", "WORD = {{most}}"),
        ("p/generators/one.py", "import word; print(word.WORD)"),
        ("p/generators/lib/word.py", "WORD = 9"),
        ("p/generators/scripted/run", &script("echo 9")),
    ]);
    assert_eq!(verdicts(&printing(&place, "9")), "AC AC AC");
}

#[test]
fn folders_and_cases_have_their_settings() {
    let place = generated(
        "test_group.yaml: {output_validator_args: [case_sensitive]}
data:
  secret:
    data:
      a: {in: Word}
      b: {in: Word, yaml: {output_validator_args: []}}
      c: {test_group.yaml: {output_validator_args: []}, data: {d: say.sh Word}}
",
    );
    assert_eq!(verdicts(&printing(&place, "word")), "WA AC AC");
}

#[test]
fn a_legacy_package_is_scored_by_the_settings_in_its_rules() {
    let place = generated(
        "data: {secret: {testdata.yaml: {accept_score: 30}, data: [a: say.sh 1, b: say.sh 2]}}",
    );
    place.write("p/problem.yaml", "type: scoring\nlimits: {time_limit: 1}");
    assert_eq!(place.grade("-- cat")["score"], 60.0);
}

#[test]
fn stored_cases_outrank_their_rules() {
    let place = generated("data: {secret: {data: {a: say.sh 1, b: say.sh 2}}}");
    place.write_all(&[
        ("p/data/secret/a.in", "3\n"),
        ("p/data/secret/a.ans", "2\n"),
    ]);
    assert_eq!(verdicts(&printing(&place, "2")), "AC AC");

    place.write("p/generators/generators.yaml", "data: 7");
    place
        .run("run p -- echo 2")
        .exits(0)
        .says("only the cases in data/ are used");
}

#[test]
fn a_generator_that_fails_is_tried_with_the_next_seeds() {
    let rules = "data: {secret: {data: {a: 'picky.sh {seed}'}}}";
    let place = generated(rules);
    place.write(
        "p/generators/picky.sh",
        script("[ $1 = 81343274 ] && echo $1"),
    );
    place
        .run("run p -- cat")
        .exits(3)
        .says("generators/picky.sh");
    place.write(
        "p/generators/generators.yaml",
        format!("retries: 3\n{rules}"),
    );
    assert_verdict(&printing(&place, "81343274"), "AC");
}

#[test]
fn a_generator_may_describe_its_case_but_not_give_it_arguments() {
    let place = generated("data: {secret: {data: {a: {generate: \"notes.sh 'hint: easy'\"}}}}");
    place.write(
        "p/generators/notes.sh",
        script("echo \"$1\" > testcase.yaml; echo 1"),
    );
    assert_verdict(&place.grade("-- cat"), "AC");
    place.write(
        "p/generators/notes.sh",
        script("echo 'args: [a]' > testcase.yaml; echo 1"),
    );
    place
        .run("run p -- cat")
        .exits(3)
        .says("arguments to testcase.yaml");
}

#[test]
fn a_faulty_rule_is_named() {
    for (secret, named) in [
        (
            "data: {a: gone.py}",
            "data/secret/a: there is no generators/gone.py",
        ),
        ("data: {a: {in: 1.50}}", "`in` must be a string"),
        ("data: {a: {copy: gone}}", "it has no input"),
        ("data: {a: {copy: ../../x}}", "within the package"),
        ("data: {a: {in: x, anz: y}}", "the unknown key `anz`"),
        (
            "data: {a: {in: x, generate: say.sh}}",
            "both `generate` and",
        ),
        (
            "data: {a: {in: x, count: 1000000000000}}",
            "`count` must be",
        ),
        (
            "data: {a: {in: x, count: 1}, a-1: {in: y}}",
            "two cases have this name",
        ),
        ("data: {a: say.sh \"open}", "each quote closed"),
        ("data: {../a: {in: x}}", "a name must be"),
        ("data: [{a: {in: x}, b: {in: y}}]", "one key each"),
        ("include: [later]", "`include` has `later`"),
        ("solution: a.py", "`solution` must be"),
    ] {
        let place = generated(&format!("data: {{secret: {{{secret}}}}}"));
        place
            .run("list p")
            .exits(2)
            .says("generators.yaml")
            .says(named);
    }
}
