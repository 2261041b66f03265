//! A class graded in parts, and merged.

use serde_json::Value;

use super::class_of;
use crate::support::*;

/// Removes times and sizes, which differ from run to run.
fn remove_measurements(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            for measured in ["cpu_ms", "wall_ms", "memory_kib"] {
                fields.remove(measured);
            }
            for field in fields.values_mut() {
                remove_measurements(field);
            }
        }
        Value::Array(items) => {
            for item in items {
                remove_measurements(item);
            }
        }
        _ => {}
    }
}

/// Two groups that overlap, seven students whose mistakes the seed picks, and one who is missing.
fn seeded_class(seed: usize) -> Place {
    let place = course();
    for case in 0..9 {
        let text = format!("{case}\n");
        place.case(&format!("secret/{case}"), &text, &text);
    }
    let groups = "[[group]]\nname = 'a'\ncases = ['sample', 'secret/[0-4]']\npoints = 1\n\
                  [[group]]\nname = 'b'\ncases = ['secret/[3-8]']\npoints = 2";
    place.write("p/problem.toml", groups);
    for student in 0..7 {
        let mistake = (seed * 7919 + student * 104_729) % 12;
        let exit_code = student % 2;
        let program = format!("read n; [ $n = {mistake} ] && exit {exit_code}; echo $n");
        place.write(&format!("class/student-{student}.sh"), program);
    }
    place.write("roster.csv", "name\nstudent-9\n");
    place
}

/// Grades each shard with its own job count, and merges them, last first, into `merged`.
fn grade_in_shards(place: &Place, shards: usize) {
    let mut folders = Vec::new();
    for shard in 1..=shards {
        let folder = format!("part-{shard}");
        let jobs = 3 * shard - 1;
        let flags = format!(
            "-j {jobs} --shard {shard}/{shards} {}",
            class_flags(&folder)
        );
        place
            .run(&format!("class p class --roster roster.csv {flags}"))
            .exits(0);
        folders.push(folder);
    }
    folders.reverse();
    place
        .run(&format!("report {} --out merged", folders.join(" ")))
        .exits(0);
}

#[test]
fn merged_shards_equal_the_whole() {
    for seed in [1, 2, 3] {
        let place = seeded_class(seed);
        let mut whole = grade_class(&place, "p class --roster roster.csv -j 1").json();
        grade_in_shards(&place, seed + 1);
        let mut merged = place.json("merged/results.json");

        remove_measurements(&mut whole);
        remove_measurements(&mut merged);
        assert_eq!(merged, whole);
        assert_eq!(
            place.read("merged/gradebook.csv"),
            place.read("graded/gradebook.csv")
        );
    }
}

#[test]
fn results_survive_a_save_and_a_load() {
    for seed in [1, 2, 3] {
        let place = seeded_class(seed);
        grade_class(&place, "p class --roster roster.csv").exits(0);
        let loaded = place.run("report graded/results.json --json -");
        assert_eq!(loaded.stdout, place.read("graded/results.json"));
    }
}

/// Grades one of three shards, into the folder of its number.
fn grade_shard(place: &Place, shard: usize, flags: &str) {
    let arguments = format!("class p class --isolation none --shard {shard}/3 --out {shard}");
    place.run(&format!("{arguments} {flags}")).exits(0);
}

fn two_of_three_shards() -> Place {
    let place = class_of(4);
    grade_shard(&place, 1, "");
    grade_shard(&place, 2, "");
    place
}

#[test]
fn a_missing_shard_is_named() {
    two_of_three_shards()
        .run("report 1/results.json 2/results.json")
        .exits(2)
        .says("missing: 3/3");
}

#[test]
fn a_shard_given_twice_is_refused() {
    two_of_three_shards()
        .run("report 1/results.json 1/results.json")
        .exits(2)
        .says("both shard 1/3");
}

#[test]
fn shards_graded_with_other_flags_are_refused() {
    let place = two_of_three_shards();
    grade_shard(&place, 3, "--fail-fast");
    place
        .run("report 1 2 3")
        .exits(2)
        .says("not parts of one split");
}

#[test]
fn shards_of_a_problem_that_changed_between_them_are_refused() {
    let place = two_of_three_shards();
    place.write("p/secret/1.out", "21\n");
    grade_shard(&place, 3, "");
    place
        .run("report 1 2 3")
        .exits(2)
        .says("different versions of the problem");
}

#[test]
fn shards_count_from_one() {
    class_of(4)
        .run("class p class --shard 0/3 --out x")
        .exits(2);
}
