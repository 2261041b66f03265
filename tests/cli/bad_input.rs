//! Inputs beyond the stated limits, and a machine in trouble.

use std::fs::File;

use crate::support::*;

/// Deep enough to overflow the stack of a parser that has no limit.
const DEPTH: usize = 20_000;

fn nested(open: &str, close: &str) -> String {
    open.repeat(DEPTH) + &close.repeat(DEPTH)
}

/// The problem is refused by the name of this file, in a message that does not repeat the file.
#[track_caller]
fn assert_refused(file: &str, content: &str) {
    let place = Place::new();
    place.echo_problem().write(file, content);
    let outcome = place.run("run p right.sh").exits(2).says(file);
    assert!(outcome.stderr.len() < 10_000, "{:.500}", outcome.stderr);
}

#[test]
fn deeply_nested_toml_is_refused() {
    let arrays = format!("title = {}", nested("[", "]"));
    let tables = format!("title = {}1{}", "{a = ".repeat(DEPTH), "}".repeat(DEPTH));
    let dotted_key = format!("{}b = 1", "a.".repeat(DEPTH));
    for content in [arrays, tables, dotted_key] {
        assert_refused("p/problem.toml", &content);
    }
}

#[test]
fn deeply_nested_yaml_is_refused() {
    assert_refused("p/problem.yaml", &format!("name: {}", nested("[", "]")));
}

#[test]
fn a_yaml_alias_bomb_is_refused() {
    let mut yaml = "a0: &a0 [x]\n".to_owned();
    for level in 1..30 {
        let aliases = format!("*a{},", level - 1).repeat(9);
        yaml += &format!("a{level}: &a{level} [{aliases}]\n");
    }
    assert_refused("p/problem.yaml", &yaml);
}

#[test]
fn deeply_nested_xml_is_refused() {
    assert_refused("p/problem.xml", &nested("<a>", "</a>"));
    assert_refused("p/problem.xml", &nested("<a b='/>'>", "</a>"));
}

#[test]
fn xml_that_defines_entities_is_refused() {
    assert_refused("p/problem.xml", "<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>");
}

#[test]
fn deeply_nested_results_are_refused() {
    let place = Place::new();
    let results = format!("{{\"format\": 1, \"results\": {}}}", nested("[", "]"));
    place.write("r.json", results);
    place.run("report r.json").exits(2).says("r.json");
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
        place.echo_problem();
        let sparse = File::create(place.path(file)).unwrap();
        sparse.set_len(5 << 30).unwrap();
        place
            .run(command)
            .exits(2)
            .says(&format!("{file} is larger than"));
    }
}

#[cfg(target_os = "linux")]
mod full_disk {
    use crate::support::*;

    fn can_mount() -> bool {
        isolates() && installed(&["unshare", "mount"])
    }

    /// Runs a shell command in which `small` is a file system of 200 KB.
    fn on_a_small_disk(place: &Place, command: &str) -> Outcome {
        let mount = "mkdir -p small && mount -t tmpfs -o size=200k none small";
        let command = command.replace("gradekit", GRADEKIT);
        let arguments = if is_root() { "-m sh -c" } else { "-rm sh -c" };
        let mut unshare = place.program("unshare".as_ref(), arguments);
        Outcome::of(unshare.arg(format!("{mount} && {command}")))
    }

    fn course_with_a_program() -> Place {
        let place = course();
        place.write("a.c", c_main("scanf(\"%ld\", &a); printf(\"%ld\", a);"));
        place
    }

    #[test]
    fn no_room_for_scratch_files_is_our_failure() {
        if !can_mount() {
            return;
        }
        let place = course_with_a_program();
        for level in ["auto", "partial"] {
            let command = format!("TMPDIR=$PWD/small gradekit run p a.c --isolation {level}");
            on_a_small_disk(&place, &command).exits(3).says("no score");
        }
    }

    #[test]
    fn no_room_for_the_cache_changes_no_verdict() {
        if !can_mount() {
            return;
        }
        let place = course_with_a_program();
        on_a_small_disk(&place, "GRADEKIT_CACHE=small gradekit run p a.c").exits(0);
    }

    #[test]
    fn regen_leaves_the_answers_untouched() {
        if !can_mount() {
            return;
        }
        let place = course();
        place.write("long.sh", script("seq 30000"));
        let command = "cp -r p small && gradekit regen small/p --with long.sh; \
                       diff -r p small/p && echo untouched";
        on_a_small_disk(&place, command)
            .says("No space left")
            .says("untouched");
    }

    #[test]
    fn class_fails_and_succeeds_once_there_is_room() {
        if !can_mount() {
            return;
        }
        let place = course();
        place.write("class/student-01.sh", RIGHT);
        let command = "head -c 300000 /dev/zero > small/filler; \
                       gradekit class p class --out small/graded; echo code $?; \
                       rm small/filler; \
                       gradekit class p class --out small/graded";
        on_a_small_disk(&place, command)
            .exits(0)
            .says("No space left")
            .never_says("code 0");
    }
}
