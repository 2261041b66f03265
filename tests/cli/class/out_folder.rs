//! The gradebook, the feedback pages and the summary.

use super::class_of;
use crate::support::*;

/// Four students, two of whose names need care. Three of the programs differ.
fn class_with_odd_names() -> Place {
    let place = class_of(2);
    place.write("class/=1+1.sh", RIGHT);
    place.write("class/학생.sh", RIGHT);
    place
}

#[test]
fn the_gradebook_has_a_row_for_each_student() {
    let place = class_with_odd_names();
    grade_class(&place, "p class")
        .exits(0)
        .says("4 students: 3 AC, 1 WA")
        .says("ran 9 cases");
    let expected = "\u{feff}student,score,max_score,verdict,passed,total,language,notes,id\r\n\
                    '=1+1,100,100,AC,3,3,shell,,\r\n\
                    student-01,33.33,100,WA,1,3,shell,,\r\n\
                    student-02,100,100,AC,3,3,shell,,\r\n\
                    학생,100,100,AC,3,3,shell,,\r\n";
    assert_eq!(place.read("graded/gradebook.csv"), expected);
}

#[test]
fn each_student_gets_a_page_that_names_nobody_else() {
    let place = class_with_odd_names();
    grade_class(&place, "p class").exits(0);
    let pages = place.snapshot("graded/feedback");
    let names: Vec<String> = pages.into_iter().map(|(name, _)| name).collect();
    assert_eq!(
        names,
        [
            "_1_1.html",
            "student-01.html",
            "student-02.html",
            "학생.html"
        ]
    );
    assert_lacks(&place.read("graded/feedback/student-01.html"), "student-02");
}

#[test]
fn the_problem_and_the_hand_ins_are_left_as_they_were() {
    let place = class_with_odd_names();
    let problem = place.snapshot("p");
    let hand_ins = place.snapshot("class");
    grade_class(&place, "p class").exits(0);
    assert_eq!(place.snapshot("p"), problem);
    assert_eq!(place.snapshot("class"), hand_ins);
}

#[test]
fn files_that_staff_added_or_edited_are_kept() {
    let place = class_with_odd_names();
    place.write("graded/my-notes.txt", "mine");
    grade_class(&place, "p class").exits(0);
    place.write("graded/gradebook.csv", "edited");
    grade_class(&place, "p class")
        .exits(0)
        .says("edited by hand");
    assert_eq!(place.read("graded/my-notes.txt"), "mine");
    assert_eq!(place.read("graded/gradebook.csv.edited-1"), "edited");
}

#[test]
fn the_page_of_a_student_who_is_gone_is_removed() {
    let place = class_with_odd_names();
    grade_class(&place, "p class").exits(0);
    place.remove("class/학생.sh");
    grade_class(&place, "p class").exits(0);
    assert_eq!(place.snapshot("graded/feedback").len(), 3);
}

#[test]
fn a_folder_with_someone_elses_index_is_refused() {
    let place = class_of(2);
    place.write("theirs/index.html", "mine");
    place
        .run("class p class --isolation none --out theirs")
        .exits(2)
        .says("not written by gradekit");
}

/// What students are shown under some settings.
struct Reveal {
    settings: &'static str,
    shows_samples: bool,
    shows_secrets: bool,
}

const REVEALS: &[Reveal] = &[
    Reveal {
        settings: "",
        shows_samples: true,
        shows_secrets: false,
    },
    Reveal {
        settings: "compare.checker = '../check.sh'",
        shows_samples: true,
        shows_secrets: false,
    },
    Reveal {
        settings: "report.reveal = 'none'",
        shows_samples: false,
        shows_secrets: false,
    },
    Reveal {
        settings: "report.reveal = 'all'",
        shows_samples: true,
        shows_secrets: true,
    },
];

#[test]
fn nothing_of_a_secret_case_reaches_a_student() {
    // It tells of its input in its output, in the name of an exception and in its exit code.
    let leaking = "read line; echo $line; echo \"${line}Error: at x.sh:1\" >&2; \
                   test $line = SH''OWN || exit 77";
    let place = course();
    place
        .case("sample/1", "SHOWN\n", "1\n")
        .case("secret/1", "HIDDEN\n", "CONCEALED\n")
        .case("secret/2", "HIDDEN\n", "2\n")
        .write("class/student-01.sh", leaking)
        .write("check.sh", script("cat $1 $3 >&2; exit 1"))
        .write(
            "gradekit.toml",
            format!("{SHELL}exception = '(\\w+Error)'\n"),
        );

    for reveal in REVEALS {
        let settings = reveal.settings;
        place.write("p/problem.toml", settings);
        let for_staff = grade_class(&place, "p class --gradescope g.json").exits(0);
        assert_mentions(&for_staff.json(), "HIDDENError");

        for name in ["graded/feedback/student-01.html", "g.json"] {
            let page = place.read(name);
            // The page ends with the student's own source, which may hold any word.
            let page = page.split("<summary>Source: ").next().unwrap();
            let has_sample = page.contains("SHOWN");
            assert_eq!(has_sample, reveal.shows_samples, "{settings}: {page}");
            let secrets = ["HIDDEN", "CONCEALED", "code 77"];
            let has_secret = secrets.iter().any(|secret| page.contains(secret));
            assert_eq!(has_secret, reveal.shows_secrets, "{settings}: {page}");
        }
    }
}

#[test]
fn the_terminal_ends_with_what_to_act_on() {
    let place = course();
    place.case("sample/1", "1\n", "5\n");
    for number in 1..=3 {
        let body = format!("freopen(\"input.txt\", \"r\", stdin); puts(\"1\"); // {number}\n");
        place.write(&format!("class/student-{number}.c"), c_main(&body));
    }
    grade_class(&place, "p class")
        .says("3 students read input.txt; `[io] input` would judge their logic")
        .says("secret/1: 3 of 3 fail it");
}

#[test]
fn identical_programs_are_graded_once_and_keep_their_own_file_names() {
    let does_not_compile = "int main() { return x; }";
    let crashes = "#include <assert.h>\nint main() { assert(0); }";
    let place = Place::new();
    place.sum_problem().write_all(&[
        ("class/student-01.c", does_not_compile),
        ("class/student-02.c", does_not_compile),
        ("class/student-03.c", crashes),
        ("class/student-04.c", crashes),
    ]);
    grade_class(&place, "p class")
        .exits(0)
        .says("2 RE, 2 CE")
        .says("ran 2 cases");
    for (own, twin) in [("01", "02"), ("02", "01"), ("03", "04"), ("04", "03")] {
        let page = place.read(&format!("graded/feedback/student-{own}.html"));
        assert_contains(&page, &format!("student-{own}.c:"));
        assert_lacks(&page, &format!("student-{twin}"));
    }
    assert_lacks(&place.read("graded/results.json"), "hand_in_source");
}
