//! Sharing out a student's files among several problems.

use crate::support::*;

/// A course with `set`, which holds two echo problems of 10 points each.
fn set_of(names: [&str; 2]) -> Place {
    let place = course();
    for name in names {
        place
            .write(&format!("set/{name}/problem.toml"), "points = 10")
            .write(&format!("set/{name}/1.in"), "7\n")
            .write(&format!("set/{name}/1.out"), "7\n");
    }
    place
}

#[test]
fn files_are_matched_to_problems_by_name_and_never_guessed() {
    let place = set_of(["2178", "sum"]);
    place.write_all(&[
        ("class/student-01/boj_2178_maze.sh", RIGHT),
        ("class/student-01/sum/main.sh", WRONG),
        ("class/student-02/P2178.sh", RIGHT),
        ("class/student-03/2178.sh", RIGHT),
        ("class/student-03/homework.sh", RIGHT),
        ("class/student-04_2178.sh", RIGHT),
        ("class/student-04_sum.sh", RIGHT),
    ]);
    let report = grade_class(&place, "set class")
        .exits(0)
        .says("student-03: homework.sh")
        .json();
    assert_eq!(
        each(&report["results"], "verdict"),
        "AC WA AC MISSING AC SKIP AC AC"
    );

    let gradebook = place.read("graded/gradebook.csv");
    let rows: Vec<&str> = gradebook.lines().collect();
    assert_eq!(rows.len(), 5, "{gradebook}");
    assert_eq!(
        rows[0],
        "\u{feff}student,score,max_score,verdict,passed,total,language,notes,id,2178,sum"
    );
    assert_eq!(rows[1], "student-01,10,20,WA,1,2,shell,,,10,0");
    assert!(rows[3].starts_with("student-03,,20,SKIP"), "{gradebook}");
}

#[test]
fn a_helper_file_comes_along_to_each_problem() {
    let main = c_main("long echo(long); scanf(\"%ld\", &a); printf(\"%ld\", echo(a));");
    let place = set_of(["2178", "sum"]);
    place.write_all(&[
        ("class/student-01/sum.c", &main),
        ("class/student-01/2178.c", &main),
        ("class/student-01/echo.c", "long echo(long a) { return a; }"),
    ]);
    let report = grade_class(&place, "set class")
        .never_says("student-01: echo.c")
        .json();
    assert_eq!(each(&report["results"], "score"), "10.0 10.0");
}

#[test]
fn unreadable_work_gets_no_zero_on_any_problem() {
    let place = set_of(["2178", "sum"]);
    place
        .write("class/student-01/sum.sh", RIGHT)
        .write("class/student-01/2178.sh", RIGHT)
        .write("class/student-02/work.7z", "7z");
    let report = grade_class(&place, "set class")
        .says("student-02: work.7z")
        .json();
    assert_eq!(each(&report["results"], "score"), "10.0 10.0 null null");
}

#[test]
fn a_folder_that_is_left_out_of_the_set_is_named() {
    let place = set_of(["2178", "sum"]);
    place.write("set/third/1.in", "");
    place.write("class/student-01/sum.sh", RIGHT);
    let report = grade_class(&place, "set class")
        .says("third is left out")
        .json();
    assert_eq!(each(&report["results"], "problem"), "2178 sum");
}

#[test]
fn names_that_end_like_problems_do_not_merge_students() {
    let place = set_of(["1", "2"]);
    place.write("teams/team-1.zip", zip([("1.sh", RIGHT)]));
    place.write("teams/team-2.zip", zip([("2.sh", RIGHT)]));
    let report = grade_class(&place, "set teams").json();
    assert_eq!(
        marks(&report),
        ["team-1:AC", "team-1:MISSING", "team-2:MISSING", "team-2:AC"]
    );
}
