//! What `class` leaves behind, and long runs.

use std::process::Stdio;

use rustix::process::Signal;
use serde_json::Value;

use crate::intake::{RIGHT, SHELL, WRONG, class_flags, course, grade_class, marks};
use crate::support::*;

fn class_of(students: usize) -> Place {
    let place = course();
    (1..=students).for_each(|number| {
        _ = place.write(
            &format!("class/student-{number:02}.sh"),
            format!("{}# {number}", [RIGHT, WRONG][number % 2]),
        )
    });
    place
}

/// Without what is measured.
fn settled(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => fields.retain(|name, field| {
            *field = settled(field.take());
            !["cpu_ms", "wall_ms", "memory_kib"].contains(&name.as_str())
        }),
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| *item = settled(item.take())),
        _ => {}
    }
    value
}

#[test]
fn the_folder_holds_the_gradebook_the_overview_and_feedback() {
    let place = class_of(2);
    place
        .write("graded/my-notes.txt", "mine")
        .write("class/=1+1.sh", RIGHT)
        .write("class/학생.sh", RIGHT);
    let before = (place.snapshot("p"), place.snapshot("class"));
    grade_class(&place, "p class")
        .exits(0)
        .says("4 students: 3 AC, 1 WA")
        .says("ran 9 cases");
    let rows = [
        "student,score,max_score,verdict,passed,total,language,notes,id",
        "'=1+1,100,100,AC,3,3,shell,,",
        "student-01,33.33,100,WA,1,3,shell,,",
        "student-02,100,100,AC,3,3,shell,,",
        "학생,100,100,AC,3,3,shell,,",
    ];
    assert_eq!(
        place.read("graded/gradebook.csv"),
        format!("\u{feff}{}\r\n", rows.join("\r\n"))
    );
    let pages = Vec::from_iter(
        place
            .snapshot("graded/feedback")
            .into_iter()
            .map(|file| file.0),
    );
    assert_eq!(
        pages,
        [
            "_1_1.html",
            "student-01.html",
            "student-02.html",
            "학생.html"
        ]
    );
    assert!(
        !place
            .read("graded/feedback/student-01.html")
            .contains("student-02")
    );
    assert_eq!((place.snapshot("p"), place.snapshot("class")), before);

    grade_class(
        place
            .remove("class/학생.sh")
            .write("graded/gradebook.csv", "edited"),
        "p class",
    )
    .exits(0)
    .says("edited by hand");
    assert_eq!(
        (
            place.read("graded/my-notes.txt"),
            place.read("graded/gradebook.csv.edited-1")
        ),
        ("mine".into(), "edited".into())
    );
    assert_eq!(place.snapshot("graded/feedback").len(), 3);
    place
        .write("theirs/index.html", "mine")
        .run("class p class --isolation none --out theirs")
        .exits(2)
        .says("not written by gradekit");
}

#[test]
fn nothing_of_a_secret_case_reaches_a_student() {
    let place = course();
    place
        .case("sample/1", "SHOWN\n", "1\n")
        .case("secret/1", "HIDDEN\n", "CONCEALED\n")
        .case("secret/2", "HIDDEN\n", "2\n");
    let leak = "read line; echo $line; echo \"${line}Error: at x.sh:1\" >&2; test $line = SHOWN || exit 77";
    place
        .write("class/student-01.sh", leak)
        .write("check.sh", script("cat $1 $3 >&2; exit 1"));
    let language = format!("{SHELL}exception = '(\\w+Error)'\n");
    for (settings, shown, hidden) in [
        ("", true, false),
        ("compare.checker = '../check.sh'", true, false),
        ("report.reveal = 'none'", false, false),
        ("report.reveal = 'all'", true, true),
    ] {
        place
            .write("gradekit.toml", &language)
            .write("p/problem.toml", settings);
        assert_mentions(
            &grade_class(&place, "p class --gradescope g.json")
                .exits(0)
                .json(),
            "HIDDENError",
        );
        for page in [
            place.read("graded/feedback/student-01.html"),
            place.read("g.json"),
        ] {
            let leaks = ["HIDDEN", "CONCEALED", "code 77"]
                .iter()
                .any(|secret| page.contains(secret));
            assert_eq!(
                (page.contains("SHOWN"), leaks),
                (shown, hidden),
                "{settings}: {page}"
            );
        }
    }
}

#[test]
fn only_what_depends_on_a_change_runs_again() {
    let place = class_of(4);
    grade_class(&place, "p class")
        .says("ran 12 cases")
        .never_says("moved");
    let first = place.snapshot("graded");
    grade_class(&place, "p class")
        .says("ran 0 cases")
        .never_says("moved");
    assert_eq!(place.snapshot("graded"), first);
    grade_class(place.write("class/student-01.sh", RIGHT), "p class")
        .says("ran 3 cases")
        .says("student-01: 33.33 (WA) → 100 (AC)");
    let outcome = grade_class(place.write("p/secret/1.out", "1\n"), "p class").says("ran 4 cases");
    outcome
        .says("student-03: 33.33 (WA) → 66.67 (WA)")
        .says("student-02: 100 (AC) → 66.67 (WA)");
    grade_class(place.write("p/problem.toml", "points = 30"), "p class")
        .says("ran 0 cases")
        .says("→ 20 (WA)");
    grade_class(&place, "p class --time-limit 3s").says("ran 12 cases");
    grade_class(&place, "p class --no-cache").says("ran 12 cases");
}

#[test]
fn our_failure_is_an_empty_cell_and_is_never_kept() {
    let place = class_of(1);
    place.write("class/student-02.odd", RIGHT).write(
        "gradekit.toml",
        format!("{SHELL}[language.odd]\nextensions = ['odd']\nrun = ['./odd', '{{entry}}']"),
    );
    grade_class(&place, "p class")
        .exits(3)
        .says("JE: our failure")
        .says("student-02: odd needs");
    assert!(
        place
            .read("graded/gradebook.csv")
            .contains("student-02,,100,JE,")
    );
    place
        .write("odd", script("exec sh \"$1\""))
        .set_mode("odd", 0o755);
    grade_class(&place, "p class")
        .exits(0)
        .says("student-02: no score (JE) → 100 (AC)");
}

#[test]
fn the_terminal_ends_with_what_to_act_on() {
    let place = course();
    (1..=3).for_each(|number| {
        _ = place.write(
            &format!("class/student-{number}.c"),
            c_main(&format!(
                "freopen(\"input.txt\", \"r\", stdin); puts(\"1\"); // {number}\n"
            )),
        )
    });
    place.case("sample/1", "1\n", "5\n");
    grade_class(&place, "p class")
        .says("3 students read input.txt; `[io] input` would judge their logic")
        .says("secret/1: 3 of 3 fail it");
}

#[test]
fn a_run_that_was_stopped_goes_on_and_two_runs_do_not_mix() {
    for signal in [Signal::INT, Signal::KILL] {
        let place = class_of(3);
        let waiting = format!(
            "while [ ! -e {} ] && [ $((n += 1)) -lt 600 ]; do sleep 0.1; done; cat",
            place.path("go").display()
        );
        let arguments = "class p class --out graded --isolation none -j 1 --time-limit 60s";
        let mut first = place
            .write("class/student-04.sh", waiting)
            .command(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let saved = || {
            std::fs::read_to_string(place.path("graded/.gradekit/journal"))
                .unwrap_or_default()
                .matches("\"verdict\"")
                .count()
        };
        wait_until("three students are saved", || saved() == 9);
        place
            .run(arguments)
            .exits(2)
            .says("another gradekit is writing");
        send(&first, signal);
        assert_eq!(
            first.wait().unwrap().code(),
            (signal == Signal::INT).then_some(130)
        );
        assert!(!place.path("graded/gradebook.csv").exists());
        place
            .write("go", "")
            .run(arguments)
            .exits(0)
            .says("ran 3 cases; 9 more were known")
            .says("2 AC, 2 WA");
    }
}

#[test]
fn a_problem_that_is_edited_during_a_run_stops_it() {
    let place = course();
    place
        .run("run p -j 1 --fail-fast -- sh -c 'echo 0 > p/secret/2.out; cat'")
        .exits(2)
        .says("p/secret/2.out changed while gradekit was running");
}

/// Seeded classes with groups: any job count and any split give the same results, which survive a save and a load.
#[test]
fn merged_shards_equal_the_whole() {
    for seed in [1_usize, 2, 3] {
        let place = course();
        (0..9).for_each(|case| {
            _ = place.case(
                &format!("secret/{case}"),
                format!("{case}\n"),
                format!("{case}\n"),
            )
        });
        place.write("p/problem.toml", "[[group]]\nname = 'a'\ncases = ['sample', 'secret/[0-4]']\npoints = 1\n[[group]]\nname = 'b'\ncases = ['secret/[3-8]']\npoints = 2");
        for student in 0..7 {
            let mistake = (seed * 7919 + student * 104_729) % 12;
            place.write(
                &format!("class/student-{student}.sh"),
                format!(
                    "read n; [ $n = {mistake} ] && exit {}; echo $n",
                    student % 2
                ),
            );
        }
        let whole = settled(
            grade_class(
                place.write("roster.csv", "name\nstudent-9\n"),
                "p class --roster roster.csv -j 1",
            )
            .json(),
        );
        let parts = Vec::from_iter((1..=seed + 1).map(|part| format!("part-{part}")));
        for (index, part) in parts.iter().enumerate() {
            let flags = class_flags().replace("graded", part);
            place
                .run(&format!(
                    "class p class --roster roster.csv -j {} --shard {}/{} {flags}",
                    2 + index * 3,
                    index + 1,
                    parts.len()
                ))
                .exits(0);
        }
        place
            .run(&format!(
                "report {} --out merged",
                Vec::from_iter(parts.into_iter().rev()).join(" ")
            ))
            .exits(0);
        assert_eq!(settled(place.json("merged/results.json")), whole);
        assert_eq!(
            place.read("merged/gradebook.csv"),
            place.read("graded/gradebook.csv")
        );
        assert_eq!(
            place.run("report graded/results.json --json -").stdout,
            place.read("graded/results.json")
        );
    }
}

#[test]
fn parts_that_do_not_make_a_whole_are_refused() {
    let place = class_of(4);
    let shard = |part: usize| {
        place
            .run(&format!(
                "class p class --isolation none --shard {part}/3 --out {part}"
            ))
            .exits(0)
    };
    (1..=2).for_each(|part| drop(shard(part)));
    place
        .run("report 1/results.json 2/results.json")
        .exits(2)
        .says("missing: 3/3");
    place
        .run("report 1/results.json 1/results.json")
        .exits(2)
        .says("both shard 1/3");
    place
        .run("class p class --isolation none --shard 3/3 --out 3 --fail-fast")
        .exits(0);
    place
        .run("report 1 2 3")
        .exits(2)
        .says("not parts of one split");
    place.write("p/secret/1.out", "21\n");
    shard(3);
    place
        .run("report 1 2 3")
        .exits(2)
        .says("different versions of the problem");
    place.run("class p class --shard 0/3 --out x").exits(2);
}

#[test]
fn identical_programs_are_graded_once_and_keep_their_own_file_names() {
    let place = Place::new();
    place.sum_problem();
    for (student, source) in [
        ("01", "int main() { return x; }"),
        ("02", "int main() { return x; }"),
    ] {
        place.write(&format!("class/student-{student}.c"), source);
    }
    for student in ["03", "04"] {
        place.write(
            &format!("class/student-{student}.c"),
            "#include <assert.h>\nint main() { assert(0); }",
        );
    }
    grade_class(&place, "p class")
        .exits(0)
        .says("2 RE, 2 CE")
        .says("ran 2 cases");
    for (own, twin) in [("01", "02"), ("02", "01"), ("03", "04"), ("04", "03")] {
        let page = place.read(&format!("graded/feedback/student-{own}.html"));
        assert!(
            page.contains(&format!("student-{own}.c:"))
                && !page.contains(&format!("student-{twin}")),
            "{page}"
        );
    }
    assert!(!place.read("graded/results.json").contains("hand_in_source"));
}

#[test]
fn results_saved_in_format_1_still_open() {
    let place = Place::new();
    place.copy_in("tests/fixtures/format-1", "old");
    for name in ["class.json", "verify.json"] {
        let outcome = place.run(&format!(
            "report old/{name} --json - --junit a.xml --html a.html --csv a.csv --markdown a.md"
        ));
        assert_eq!(
            outcome.exits(0).json(),
            place.json(&format!("old/{name}")),
            "nothing of {name} is lost"
        );
    }
    assert_eq!(
        marks(
            &place
                .run("report old/contract.json --json - --out graded")
                .exits(0)
                .json()
        ),
        ["student-01:WA"]
    );
    place
        .write("new.json", "{\"format\": 2, \"results\": 1}")
        .run("report new.json")
        .exits(2)
        .says("upgrade gradekit");
}
