//! Inputs beyond the stated limits, and a machine in trouble.

use std::fs::File;

use crate::intake::{RIGHT, course};
use crate::support::*;

#[test]
fn deep_nesting_and_alias_bombs_are_refused_by_file() {
    let nested = |open: &str, close: &str| open.repeat(20_000) + &close.repeat(20_000);
    let aliases = String::from_iter((1..30).map(|level| {
        format!(
            "a{level}: &a{level} [{}]\n",
            format!("*a{},", level - 1).repeat(9)
        )
    }));
    for (file, content) in [
        ("p/problem.toml", format!("title = {}", nested("[", "]"))),
        (
            "p/problem.toml",
            format!("title = {}1{}", "{a = ".repeat(20_000), "}".repeat(20_000)),
        ),
        ("p/problem.toml", format!("{}b = 1", "a.".repeat(20_000))),
        ("p/problem.yaml", format!("name: {}", nested("[", "]"))),
        ("p/problem.yaml", format!("a0: &a0 [x]\n{aliases}")),
        ("p/problem.xml", nested("<a>", "</a>")),
        ("p/problem.xml", nested("<a b='/>'>", "</a>")),
        (
            "p/problem.xml",
            "<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>".to_owned(),
        ),
    ] {
        let outcome = Place::new()
            .echo_problem()
            .write(file, content)
            .run("run p right.sh")
            .exits(2)
            .says(file);
        assert!(outcome.stderr.len() < 10_000, "{:.500}", outcome.stderr);
    }
    Place::new()
        .write(
            "r.json",
            format!("{{\"format\": 1, \"results\": {}}}", nested("[", "]")),
        )
        .run("report r.json")
        .exits(2)
        .says("r.json");
}

#[test]
fn oversized_files_are_refused_without_being_read() {
    for (file, command) in [
        ("p/problem.toml", "run p right.sh"),
        ("p/problem.yaml", "run p right.sh"),
        ("p/problem.xml", "run p right.sh"),
        ("p/secret/1.in", "run p right.sh"),
        ("a.c", "run p a.c"),
        ("r.json", "report r.json"),
        ("r.csv", "class p p --out graded --roster r.csv"),
    ] {
        let place = Place::new();
        File::create(place.echo_problem().path(file))
            .unwrap()
            .set_len(5 << 30)
            .unwrap();
        place
            .run(command)
            .exits(2)
            .says(&format!("{file} is larger than"));
    }
}

/// Runs a shell command in which `small` is a file system of 200 KB.
#[cfg(target_os = "linux")]
fn on_a_small_disk(place: &Place, command: &str) -> Outcome {
    let prepare = "mkdir -p small && mount -t tmpfs -o size=200k none small";
    let mut unshare = place.program(
        "unshare".as_ref(),
        if is_root() { "-m sh -c" } else { "-rm sh -c" },
    );
    Outcome::of(unshare.arg(format!(
        "{prepare} && {}",
        command.replace("gradekit", GRADEKIT)
    )))
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_our_failure_and_loses_nothing() {
    if !isolates() || !installed(&["unshare", "mount"]) {
        return;
    }
    let place = course();
    place
        .write("a.c", c_main("scanf(\"%ld\", &a); printf(\"%ld\", a);"))
        .write("class/student-01.sh", RIGHT)
        .write("long.sh", script("seq 30000"));
    for level in ["auto", "partial"] {
        on_a_small_disk(
            &place,
            &format!("TMPDIR=$PWD/small gradekit run p a.c --isolation {level}"),
        )
        .exits(3)
        .says("no score");
    }
    on_a_small_disk(&place, "GRADEKIT_CACHE=small gradekit run p a.c").exits(0);
    let outcome = on_a_small_disk(
        &place,
        "cp -r p small && gradekit regen small/p --with long.sh; diff -r p small/p && echo untouched",
    );
    outcome.says("No space left").says("untouched");
    let fill = "head -c 300000 /dev/zero > small/filler; gradekit class p class --out small/graded; echo code $?; rm small/filler";
    on_a_small_disk(
        &place,
        &format!("{fill}; gradekit class p class --out small/graded"),
    )
    .exits(0)
    .says("No space left")
    .never_says("code 0");
}
