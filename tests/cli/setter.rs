//! A problem setter's commands: init, add, regen, gen and verify.

use std::os::unix::fs::MetadataExt;

use crate::support::*;

#[test]
fn init_makes_a_problem_that_works_at_once_and_never_overwrites() {
    let place = Place::new();
    for command in ["init p", "run p", "verify p", "regen p --check"] {
        place.run(command).exits(0).never_says("warning:");
    }
    place
        .run("stress p p/submissions/wrong_answer/starts-at-zero.c --budget 120s")
        .exits(1)
        .says("input 1 -1 expected -1 printed 0");
    place
        .write("q/validator.c", "mine")
        .run("init q")
        .exits(2)
        .says("q/validator.c");
    assert_eq!(
        place.snapshot("q"),
        [("validator.c".into(), b"mine".to_vec())]
    );
}

#[test]
fn add_saves_a_valid_case_with_its_answer() {
    let place = Place::new();
    place.run("init p");
    place.run_with_input("add p", "2\r\n5 8").exits(0);
    place
        .run_with_input("add p sample/2 --answer -4", "1\n-4\n")
        .exits(0);
    assert_eq!(
        ["secret/1.in", "secret/1.out", "sample/2.out"]
            .map(|name| place.read(&format!("p/{name}"))),
        ["2\n5 8\n", "8\n", "-4\n"]
    );
    place
        .run_with_input("add p sample/", "1\n6\n")
        .exits(0)
        .says("sample/3.in");
    let before = place.snapshot("p");
    place
        .run_with_input("add p", "3\n1\n")
        .exits(2)
        .says("line 2 must hold N numbers");
    place
        .run_with_input("add p sample/1", "1\n1\n")
        .exits(2)
        .says("exists already");
    place.run_with_input("add p ../x", "1\n1\n").exits(2);
    place
        .run_with_input("add 2178", "2 2\n11\n11\n")
        .exits(2)
        .says("bundled");
    assert_eq!(place.snapshot("p"), before);
}

#[test]
fn regen_writes_only_what_changed_and_keeps_extensions() {
    let place = Place::new();
    place.write_all(&[
        ("right.sh", &script("cat")),
        ("p/1.in", "1\n"),
        ("p/1.out", "1\r\n"),
        ("p/2.in", "2\n"),
        ("p/2.ans", "old\n"),
        ("p/3.in", "3\n"),
    ]);
    let (before, identity) = (
        place.snapshot("p"),
        place.path("p/1.out").metadata().unwrap().ino(),
    );
    place.run("regen p").exits(2).says("no reference");
    place
        .write("silent.sh", script("cat > output.txt"))
        .run("regen p --with silent.sh")
        .exits(3)
        .says("printed nothing");
    place
        .run("regen p --with right.sh --check")
        .exits(1)
        .says("stale 2.ans")
        .says("missing 3.out");
    assert_eq!(place.snapshot("p"), before);
    place
        .run("regen p --with right.sh")
        .exits(0)
        .says("changed 2.ans")
        .says("1 - old 1 + 2")
        .says("new 3.out")
        .never_says("1.out");
    assert_eq!(
        ["1.out", "2.ans", "3.out"].map(|name| place.read(&format!("p/{name}"))),
        ["1\r\n", "2\n", "3\n"]
    );
    assert_eq!(
        (
            place.snapshot("p").len(),
            place.path("p/1.out").metadata().unwrap().ino()
        ),
        (6, identity)
    );
    place.run("regen p --with right.sh --check").exits(0);
}

#[test]
fn regen_changes_nothing_when_one_case_crashes() {
    let place = Place::new();
    let before = place
        .echo_problem()
        .write(
            "crash.sh",
            script("read n; [ $n = 20 ] && echo broke >&2 && exit 1; echo new"),
        )
        .snapshot("p");
    place
        .run("regen p --with crash.sh")
        .exits(3)
        .says("on secret/1")
        .says("broke")
        .says("no file was changed");
    assert_eq!(place.snapshot("p"), before);
}

fn generated() -> Place {
    let place = Place::new();
    let settings = "reference = 'r.sh'\nvalidator = 'v.sh'\n[[generate]]\nname = 'secret/g'\ngenerator = 'g.sh'\ncount = 3\nsize = 9\nseed = 10\nargs = ['a b']";
    place.write_all(&[
        ("p/problem.toml", settings),
        ("p/r.sh", &script("wc -w | tr -d ' '")),
        ("p/v.sh", &script("! grep 13")),
        ("p/g.sh", &script("echo $1 $2 $3")),
    ]);
    place
}

#[test]
fn gen_makes_validates_and_tidies_its_own_cases() {
    let place = generated();
    place
        .run("gen p --check")
        .exits(1)
        .says("missing secret/g-1.in");
    place.run("gen p").exits(0);
    assert_eq!(
        [
            place.read("p/secret/g-3.in"),
            place.read("p/secret/g-3.out")
        ],
        ["12 9 a b\n", "4\n"]
    );
    place.run("gen p --check").exits(0);
    let (settings, before) = (place.read("p/problem.toml"), place.snapshot("p/secret"));
    place
        .write("p/problem.toml", settings.replace("seed = 10", "seed = 11"))
        .run("gen p")
        .exits(3)
        .says("invalid input")
        .says("p/g.sh 13 9 'a b'");
    assert_eq!(place.snapshot("p/secret"), before);
    place
        .write(
            "p/problem.toml",
            settings
                .replace("count = 3", "count = 2")
                .replace("size = 9", "size = 8"),
        )
        .run("gen p")
        .exits(0)
        .says("removed secret/g-3.in");
    assert_eq!(
        (
            place.snapshot("p/secret").len(),
            place.read("p/secret/g-1.in")
        ),
        (4, "10 8 a b\n".into())
    );
}

#[test]
fn gen_never_overwrites_a_case_that_it_did_not_make() {
    let place = generated();
    let before = place.case("secret/g-2", "by hand\n", "2\n").snapshot("p");
    place
        .run("gen p")
        .exits(2)
        .says("g-2.in was not made by gen");
    assert_eq!(place.snapshot("p"), before);
}

#[test]
fn the_shipped_cases_are_what_gen_makes() {
    Place::new()
        .run(&format!("gen {} --check", repository("problems").display()))
        .exits(0)
        .says("2178: every file is up to date");
}

#[test]
fn verify_names_each_weakness() {
    let place = Place::new();
    place.echo_problem().write_all(&[
        (
            "p/problem.toml",
            "reference = '../right.sh'\nvalidator = 'v.sh'\nlimits.time = '0.2s'",
        ),
        ("p/v.sh", &script("! grep x")),
        ("p/submissions/accepted/a.sh", &script("cat")),
        (
            "p/submissions/wrong_answer/barely.sh",
            &script("sed s/300/301/"),
        ),
        (
            "p/submissions/time_limit_exceeded/slow.c",
            &c_main("for (;;) {}"),
        ),
    ]);
    let outcome = place
        .case("secret/3", "20\n", "20\n")
        .run("verify p")
        .exits(0)
        .says("wrong_answer/barely.sh WA ..W.");
    outcome
        .says("barely.sh is caught only by secret/2")
        .says("same input: secret/1, secret/3")
        .says("slow.c, needs more than 300%");

    place
        .remove("p/submissions/time_limit_exceeded")
        .case("secret/3", "x\n", "y\n");
    place
        .write("p/submissions/wrong_answer/passes.sh", script("tr x y"))
        .write("p/submissions/run_time_error/calm.sh", script("echo 1"));
    let outcome = place
        .run("verify p --json -")
        .exits(1)
        .says("secret/3 is not a valid input")
        .says("the reference does not pass secret/3");
    let outcome = outcome
        .says("passes.sh is meant to be wrong")
        .says("calm.sh should get RE or MLE, but got WA")
        .says("a.sh should get AC");
    assert_eq!(outcome.json()["results"].as_array().unwrap().len(), 4);
}
