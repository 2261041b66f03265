//! Lateness, and the adjustments that staff make.

use serde_json::Value;

use crate::support::*;

const PER_DAY: &str = "[late]
due = 2026-10-05T23:59:00+09:00
grace = '15m'
per_day = '10%'
most = '50%'
";

/// A Blackboard download with right work that is on time, a day late and a month late.
fn late_class() -> Place {
    let place = course();
    place.write("p/problem.toml", PER_DAY);
    for (student, time) in [
        ("student-01", "10-06-00-10"),
        ("student-02", "10-06-09-00"),
        ("student-03", "11-06-09-00"),
    ] {
        place.write(
            &format!("in/HW_{student}_attempt_2026-{time}-00_a.sh"),
            RIGHT,
        );
    }
    place
}

/// `student-01` is right, `student-02` passes one case of three, and `student-03` is unclear.
fn plain_class() -> Place {
    let place = course();
    place.write("p/problem.toml", "points = 30");
    place
        .write("in/student-01.sh", RIGHT)
        .write("in/student-02.sh", WRONG);
    place
        .write("in/student-03/a.sh", RIGHT)
        .write("in/student-03/b.sh", WRONG);
    place
}

fn scores(report: &Value) -> String {
    each(&report["results"], "score")
}

fn grade_with(place: &Place, adjustments: impl AsRef<[u8]>) -> Outcome {
    place.write("graded/adjustments.csv", adjustments);
    grade_class(place, "p in")
}

#[test]
fn late_work_loses_points_for_each_day_begun() {
    let report = grade_class(&late_class(), "p in").exits(0).json();
    assert_eq!(scores(&report), "100.0 90.0 50.0");
    assert_eq!(each(&report["results"], "raw_score"), "100.0 100.0 100.0");
    let step = &report["results"][1]["adjustments"][0];
    assert_eq!(
        (&step["kind"], &step["points"]),
        (&"late".into(), &(-10.0).into())
    );
}

#[test]
fn every_output_shows_the_way_to_the_mark() {
    let place = late_class();
    let flags = class_flags("graded");
    let way = "1 day late (handed in 2026-10-06 09:00:00, due 2026-10-05 23:59:00): -10";
    let exports = "--markdown graded.md --junit graded.xml";
    place
        .run(&format!("class p in {flags} {exports}"))
        .says(way);
    for file in [
        "graded.md",
        "graded.xml",
        "graded/gradebook.csv",
        "graded/index.html",
        "graded/feedback/student-02.html",
    ] {
        assert_contains(&place.read(file), way);
    }
}

#[test]
fn a_changed_rule_or_an_extension_runs_no_program() {
    let place = late_class();
    grade_class(&place, "p in").exits(0);
    place.edit("p/problem.toml", "50%", "40%");
    let outcome = grade_with(&place, "student,due\nstudent-02,2026-10-06 09:00\n");
    let report = outcome.says("ran 0 cases").json();
    assert_eq!(scores(&report), "100.0 100.0 60.0");
}

#[test]
fn canvas_s_late_serves_a_flat_penalty_and_no_other() {
    let place = course();
    place
        .write("in/one_11_900_a.sh", RIGHT)
        .write("in/two_LATE_12_901_a.sh", RIGHT);
    place.write("p/problem.toml", "[late]\nflat = '20%'");
    let flat = grade_class(&place, "p in --strict").exits(0).json();
    assert_eq!(scores(&flat), "100.0 80.0");

    place.write("p/problem.toml", PER_DAY);
    let per_day = grade_class(&place, "p in --strict").exits(1);
    assert_eq!(
        scores(&per_day.says("late but not how late").json()),
        "100.0 100.0"
    );
}

#[test]
fn a_files_own_date_counts_only_where_the_course_asks() {
    let place = course();
    place.write("in/student-01.sh", RIGHT);
    let rule = "[late]\ndue = 2020-01-01T00:00:00+01:00\nflat = 5\n";
    place.write("p/problem.toml", rule);
    let unasked = grade_class(&place, "p in").says("the time of the hand-in is not known");
    assert_eq!(scores(&unasked.json()), "100.0");
    place.write("p/problem.toml", format!("{rule}time = 'files'"));
    assert_eq!(scores(&grade_class(&place, "p in").json()), "95.0");
}

#[test]
fn a_faulty_rule_is_pointed_at() {
    let place = plain_class();
    for (keys, fault) in [
        ("due = 2026-10-05", "add `per_day` or `flat`"),
        ("per_day = '10%'", "add `due`"),
        ("flat = -5", "without the minus"),
        ("flat = 5\nper_day = 1", "keep one of the two"),
        ("flat = 5\nzone = 'KST'", "such as Asia/Seoul"),
        ("flat = 5\ngrace = 15", "such as 15m"),
    ] {
        place.write("p/problem.toml", format!("[late]\n{keys}"));
        grade_class(&place, "p in")
            .exits(2)
            .says(fault)
            .says("problem.toml:");
    }
}

#[test]
fn add_stays_within_the_bounds_and_only_score_marks_what_has_no_score() {
    let place = plain_class();
    let add = "student,add\nstudent-01,5\nstudent-02,-4\nstudent-02,-50%\nstudent-03,5\n";
    assert_eq!(scores(&grade_with(&place, add).json()), "30.0 0.0 null");
    place.write("graded/adjustments.csv", "student,score\nstudent-03,25\n");
    let report = grade_class(&place, "p in --strict").exits(0).json();
    assert_eq!(scores(&report), "30.0 10.0 25.0");
}

#[test]
fn a_score_by_staff_bears_no_penalty() {
    let report = grade_with(&late_class(), "student,score,add\nstudent-03,70,-5\n").json();
    assert_eq!(scores(&report), "100.0 90.0 70.0");
}

#[test]
fn the_file_is_read_as_spreadsheets_save_it_and_is_never_changed() {
    let place = plain_class();
    let tabs = "\u{feff}student\tadd\tcomment\r\nstudent-02\t2.5\t-좋아요\r\n";
    let utf16: Vec<u8> = tabs.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        &utf16[..],
        "sep=;\r\n Student ;ADD;Comment\r\nSTUDENT-02;2,5;'-좋아요\r\n;;\r\n".as_bytes(),
        b"student,add,comment\rstudent-02,'+2.5,-\xc1\xc1\xbe\xc6\xbf\xe4",
    ] {
        let report = grade_with(&place, saved).exits(0).json();
        assert_eq!(scores(&report), "30.0 12.5 null");
        assert_eq!(report["results"][1]["comment"], "-좋아요");
        assert_eq!(
            std::fs::read(place.path("graded/adjustments.csv")).unwrap(),
            saved
        );
    }
}

#[test]
fn a_row_that_cannot_be_placed_stops_the_run_before_it_starts() {
    let place = plain_class();
    for (row, fault) in [
        (
            "studnet-02,,1",
            "line 4: `studnet-02` is nobody's name or id; did you mean `student-02`?",
        ),
        ("student-02,q,1", "line 4: there is no problem `q`"),
        (
            "student-02,,1,5",
            "line 4: it has more cells than the header",
        ),
        (
            "student-02,,ten",
            "line 4: in the column `score`, `ten` is not a number",
        ),
        (
            "student-01,p,2",
            "line 4: an earlier row gives this student another `score`",
        ),
        (",,2", "line 4: it names no student"),
    ] {
        let file = format!("student,problem,score\r\nstudent-01,,1\r\n\r\n{row}\r\n");
        grade_with(&place, file).exits(2).says(fault);
        assert!(!place.path("graded/results.json").exists());
    }
}

#[test]
fn a_quote_that_swallows_the_next_row_is_refused() {
    let file = "student,add,comment\nstudent-01,,\"said hi\nstudent-02,5,ok\n";
    grade_with(&plain_class(), file)
        .exits(2)
        .says("line 2: the comment runs on into the row of student-02");
}

#[test]
fn a_workbook_is_refused_as_a_roster_and_as_adjustments() {
    let place = plain_class();
    place.write("a.xlsx", b"PK\x03\x04");
    for flag in ["--roster", "--adjust"] {
        grade_class(&place, &format!("p in {flag} a.xlsx"))
            .exits(2)
            .says("a.xlsx is a spreadsheet; save it as CSV");
    }
}

#[test]
fn a_column_that_counts_for_nothing_is_named() {
    grade_with(&plain_class(), "student,points\nstudent-02,5\n").says("and not points");
}

#[test]
fn what_is_said_of_a_total_is_shared_among_the_problems() {
    let place = course();
    for problem in ["first", "second"] {
        place.write(&format!("set/{problem}/problem.toml"), "points = 10");
        place.write(&format!("set/{problem}/1.in"), "2\n");
        place.write(&format!("set/{problem}/1.out"), "2\n");
        for student in ["student-01", "student-02", "student-03"] {
            place.write(&format!("in/{student}/{problem}.sh"), WRONG);
        }
    }
    let rows = "student-01,,,15\nstudent-02,,22,\nstudent-03,first,4,\nstudent-03,,,12\n";
    place.write("own.csv", format!("student,problem,score,add\n{rows}"));
    let report = grade_class(&place, "set in --adjust own.csv").json();
    assert_eq!(scores(&report), "10.0 5.0 10.0 12.0 6.0 10.0");
}

#[test]
fn report_keeps_the_saved_marks_unless_it_is_given_other_adjustments() {
    let place = late_class();
    grade_with(&place, "student,add\nstudent-02,3\n").exits(0);
    let again = place.run("report graded --json -");
    assert_eq!(again.stdout, place.read("graded/results.json"));
    place.write("other.csv", "student,due\nstudent-03,2026-11-05\n");
    let other = place
        .run("report graded --adjust other.csv --json -")
        .json();
    assert_eq!(scores(&other), "100.0 90.0 90.0");
}

#[test]
fn a_shard_takes_rows_that_are_for_the_other_shards() {
    let place = plain_class();
    place.write("own.csv", "student,add\nstudent-02,1\n");
    let report = grade_class(&place, "p in --shard 1/2 --adjust own.csv")
        .exits(0)
        .json();
    assert_eq!(scores(&report), "30.0 null");
}

#[test]
fn a_dry_run_shows_the_matches_and_writes_nothing() {
    let place = late_class();
    let outcome = place.run("class p in --dry-run --out graded").exits(0);
    outcome.says("student-02: a.sh; handed in 2026-10-06T09:00:00");
    assert!(!place.path("graded").exists());
}
