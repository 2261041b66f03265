//! From downloads and rosters to students.

use serde_json::Value;

use crate::support::*;

pub const RIGHT: &str = "#!/bin/sh\nexec cat\n";
pub const WRONG: &str = "#!/bin/sh\necho 1\n";
/// The tests of a class are about hand-ins, so their language needs no compiler.
pub const SHELL: &str = "[language.shell]\nextensions = ['sh']\nrun = ['sh', '{entry}']\n";

pub fn course() -> Place {
    let place = Place::new();
    place.echo_problem().write("gradekit.toml", SHELL);
    place
}

pub fn class_flags() -> &'static str {
    if isolates() {
        "--out graded"
    } else {
        "--out graded --isolation none"
    }
}

pub fn grade_class(place: &Place, arguments: &str) -> Outcome {
    place.run(&format!("class {arguments} {} --json -", class_flags()))
}

/// Each result as `name/id:verdict`.
pub fn marks(report: &Value) -> Vec<String> {
    let mark = |result: &Value| {
        let id = result["student_id"]
            .as_str()
            .map(|id| format!("/{id}"))
            .unwrap_or_default();
        format!(
            "{}{id}:{}",
            result["submission"].as_str().unwrap(),
            result["verdict"].as_str().unwrap()
        )
    };
    report["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(mark)
        .collect()
}

/// The download gives the same as a folder, a zip, and a zip of its folder.
fn assert_recognised(files: &[(&str, &[u8])], layout: &str, expected: &[&str]) -> Value {
    let place = course();
    files
        .iter()
        .for_each(|(name, content)| _ = place.write(&format!("folder/{name}"), content));
    place.write("flat.zip", zip(files.iter().copied())).write(
        "wrapped.zip",
        zip(files
            .iter()
            .map(|(name, content)| (format!("week 1/{name}"), content))),
    );
    let mut report = Value::Null;
    for download in ["folder", "flat.zip", "wrapped.zip"] {
        report = grade_class(&place, &format!("p {download}"))
            .exits(0)
            .says(layout)
            .json();
        assert_eq!(marks(&report), expected, "{download}");
    }
    report
}

#[test]
fn moodle() {
    let project = zip([
        ("project/src/a.sh", RIGHT),
        ("__MACOSX/project/._a.sh", "x"),
        ("project/.idea/x.xml", "x"),
    ]);
    let files: [(&str, &[u8]); 6] = [
        (
            "Student One_101_assignsubmission_file/a.sh",
            RIGHT.as_bytes(),
        ),
        ("Student One_101_assignsubmission_file/report.pdf", b"%PDF"),
        (
            "Student One_102_assignsubmission_file_/a.sh",
            WRONG.as_bytes(),
        ),
        (
            "\u{1112}\u{1161}\u{11a8}\u{1109}\u{1162}\u{11bc}_103_assignsubmission_file_work.zip",
            &project,
        ),
        ("Student Four_104_assignsubmission_file/report.pdf", b"%PDF"),
        ("stray.sh", RIGHT.as_bytes()),
    ];
    let report = assert_recognised(
        &files,
        "Moodle",
        &[
            "Student Four/104:MISSING",
            "Student One/101:AC",
            "Student One/102:WA",
            "학생/103:AC",
        ],
    );
    assert_eq!(each(&report["class"]["unassigned"], "path"), "stray.sh");
    assert_mentions(&report["results"][1]["notes"], "report.pdf");
}

#[test]
fn canvas() {
    let files = [
        ("onestudent_11_900_a.sh", WRONG),
        ("onestudent_LATE_11_1000_a-1.sh", RIGHT),
        ("twostudent_12_901_my_work.sh", WRONG),
    ];
    let report = assert_recognised(
        &files.map(|(name, text)| (name, text.as_bytes())),
        "Canvas",
        &["onestudent/11:AC", "twostudent/12:WA"],
    );
    assert_eq!(report["results"][0]["notes"][0], "late");
}

#[test]
fn blackboard() {
    let files = [
        (
            "Week_1_student_01_attempt_2026-03-01-10-00-00_old.sh",
            WRONG,
        ),
        (
            "Week_1_student_01_attempt_2026-03-01-10-00-00.txt",
            "Name: Student One (student_01)\n",
        ),
        (
            "Week_1_student_01_attempt_2026-03-02-09-00-00_new.sh",
            RIGHT,
        ),
        ("Week_1_student_02_attempt_2026-03-01-11-00-00_a.sh", WRONG),
    ];
    assert_recognised(
        &files.map(|(name, text)| (name, text.as_bytes())),
        "Blackboard",
        &["student_01/student_01:AC", "student_02/student_02:WA"],
    );
}

#[test]
fn classroom_repositories() {
    let place = course();
    place.write_all(&[
        ("all/maze-submissions/maze-student-01/a.sh", RIGHT),
        (
            "all/maze-submissions/maze-student-01/.git/hooks/x.sh",
            WRONG,
        ),
        ("all/maze-submissions/maze-student-02/README.md", ""),
    ]);
    for download in ["all", "all/maze-submissions"] {
        assert_eq!(
            marks(
                &grade_class(&place, &format!("p {download}"))
                    .says("repositories")
                    .json()
            ),
            ["maze-student-01:AC", "maze-student-02:MISSING"]
        );
    }
}

#[test]
fn one_file_folder_or_zip_each() {
    let nested = zip([("inner.zip", zip([("a.sh", RIGHT)]))]);
    let files: [(&str, &[u8]); 7] = [
        ("student-1.sh", RIGHT.as_bytes()),
        ("student-2/a.sh", WRONG.as_bytes()),
        ("student-10.zip", &nested),
        ("student-3/a.sh", RIGHT.as_bytes()),
        ("student-3/b.sh", WRONG.as_bytes()),
        ("student-4.rar", b"Rar!"),
        ("notes.pdf", b"%PDF"),
    ];
    let expected = [
        "student-1:AC",
        "student-2:WA",
        "student-3:SKIP",
        "student-4:SKIP",
        "student-10:AC",
    ];
    let report = assert_recognised(&files, "per student", &expected);
    assert_mentions(&report["results"][2]["message"], "a.sh, b.sh");
    assert_eq!(
        each(&report["results"], "score"),
        "100.0 33.333333 null null 100.0"
    );
}

fn replaced(mut bytes: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    for at in Vec::from_iter(memchr::memmem::find_iter(&bytes, from)) {
        bytes[at..at + to.len()].copy_from_slice(to);
    }
    bytes
}

#[test]
fn names_in_a_zip_may_be_cp949() {
    let place = course();
    place.write(
        "all.zip",
        replaced(
            zip([("QQQQ-1.sh", RIGHT), ("QQQQ-2\\a.sh", RIGHT)]),
            b"QQQQ",
            &cp949("학생"),
        ),
    );
    assert_eq!(
        marks(&grade_class(&place, "p all.zip").json()),
        ["학생-1:AC", "학생-2:AC"]
    );
}

#[test]
fn a_bad_archive_harms_nothing_and_stops_nobody() {
    let place = course();
    let mut linked = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    linked
        .add_symlink(
            "a.sh",
            place.path("right.sh").to_str().unwrap(),
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
    let escape = place.path("escaped.sh").display().to_string();
    let padding = vec![b'#'; 30 << 20];
    place
        .write("class/1-fine.sh", RIGHT)
        .write("class/2-torn.zip", &zip([("a.sh", RIGHT)])[..40]);
    place.write(
        "class/3-escapes.zip",
        zip([("../../../../escaped.sh", RIGHT), (&escape, RIGHT)]),
    );
    place.write("class/4-link.zip", linked.finish().unwrap().into_inner());
    place.write(
        "class/5-bomb.zip",
        zip((0..9).map(|index| (format!("{index}.txt"), &padding))),
    );
    place.write(
        "class/6-deep.zip",
        (0..4).fold(zip([("a.sh", RIGHT)]), |inner, _| {
            zip([("inner.zip", inner)])
        }),
    );
    std::os::unix::fs::symlink(
        place.path("right.sh"),
        place
            .write("class/7-link/x.md", "")
            .path("class/7-link/a.sh"),
    )
    .unwrap();
    let outcome = grade_class(&place, "p class")
        .exits(0)
        .says("not a readable zip")
        .says("leads out of the archive")
        .says("it is a link");
    let report = outcome
        .says("unpacks to more than 256 MB")
        .says("nested more than 3 deep")
        .json();
    assert_eq!(
        each(&report["results"], "score"),
        "100.0 null null null null null null"
    );
    assert!(!place.path("escaped.sh").exists());
}

#[test]
fn a_roster_may_be_saved_in_any_way() {
    let place = course();
    place.write_all(&[
        ("class/학생가.sh", RIGHT),
        ("class/20250002_x.sh", WRONG),
        ("class/guest.sh", RIGHT),
    ]);
    let rows = "학번,이름\r\n20250001,학생가\r\n,\r\n20250002,학생나\r\n20250003,학생다\r\n";
    let titled = format!("자료구조, 2분반\r\n\r\n{}", rows.replace(',', ";"));
    for roster in [
        format!("\u{feff}{rows}").into_bytes(),
        cp949(&titled),
        utf16(&rows.replace(',', "\t")),
    ] {
        let report = grade_class(
            place.write("roster.csv", roster),
            "p class --roster roster.csv",
        )
        .says("guest: not on the roster")
        .json();
        assert_eq!(
            marks(&report),
            [
                "20250002_x/20250002:WA",
                "guest:AC",
                "학생가/20250001:AC",
                "학생다/20250003:MISSING"
            ]
        );
    }
    grade_class(
        place.write("roster.csv", "a,b\n1,2"),
        "p class --roster roster.csv",
    )
    .exits(2)
    .says("roster.csv: no column is headed");
}

#[test]
fn namesakes_on_a_roster_are_never_guessed_between() {
    let place = course();
    place
        .write("class/student one.sh", RIGHT)
        .write("roster.csv", "name,id\nStudent One,1\nStudent One,2\n");
    let report = grade_class(&place, "p class --roster roster.csv")
        .says("does not tell which")
        .json();
    assert_eq!(each(&report["results"], "score"), "null null 100.0");
}

#[test]
fn an_lms_export_as_the_roster_comes_back_filled_in() {
    let place = course();
    place.write_all(&[
        ("canvas/onestudent_11_900_a.sh", WRONG),
        ("canvas.csv", "Student,ID,SIS User ID,SIS Login ID,Section,Other (7),P (8),Final Score\n    Points Possible,,,,,5,30,(read only)\n\"One, Student\",11,s1,l1,A,4,,80\n\"Two, Student\",12,s2,l2,A,3,,60\n"),
        ("moodle/Student One_101_assignsubmission_file/a.sh", RIGHT),
        ("moodle.csv", "Identifier,Full name,Grade,Maximum Grade,Feedback comments\nParticipant 101,Student One,,10.00,\nParticipant 102,Student One,,10.00,\n"),
    ]);
    grade_class(&place, "p canvas --roster canvas.csv").exits(0);
    let expected = "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,P (8)\r\n    Points Possible,,,,,30\r\n\"One, Student\",11,s1,l1,A,10\r\n\"Two, Student\",12,s2,l2,A,0\r\n";
    assert_eq!(place.read("graded/canvas-import.csv"), expected);
    grade_class(&place, "p moodle --roster moodle.csv").exits(0);
    let import = place.read("graded/moodle-import.csv");
    assert!(
        import.contains("Participant 101,Student One,10,10.00,")
            && import.contains("Participant 102,Student One,0,10.00,"),
        "{import}"
    );
    assert!(!place.path("graded/canvas-import.csv").exists());
}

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
    let rows = Vec::from_iter(gradebook.lines());
    assert_eq!(
        rows[..2],
        [
            "\u{feff}student,score,max_score,verdict,passed,total,language,notes,id,2178,sum",
            "student-01,10,20,WA,1,2,shell,,,10,0"
        ]
    );
    assert!(
        rows.len() == 5 && rows[3].starts_with("student-03,,20,SKIP"),
        "{gradebook}"
    );
}

#[test]
fn in_a_set_helpers_come_along_and_unreadable_work_gets_no_zero() {
    let place = set_of(["2178", "sum"]);
    let user = c_main("long echo(long); scanf(\"%ld\", &a); printf(\"%ld\", echo(a));");
    place
        .write("class/student-01/sum.c", &user)
        .write("class/student-01/2178.c", &user);
    place
        .write("class/student-01/echo.c", "long echo(long a) { return a; }")
        .write("class/student-02/work.7z", "7z");
    let outcome =
        grade_class(place.write("set/third/1.in", ""), "set class").says("student-02: work.7z");
    let report = outcome
        .says("third is left out")
        .never_says("student-01: echo.c")
        .json();
    assert_eq!(each(&report["results"], "score"), "10.0 10.0 null null");
}

#[test]
fn names_that_only_look_alike_do_not_merge_students() {
    let place = set_of(["1", "2"]);
    place
        .write("teams/team-1.zip", zip([("1.sh", RIGHT)]))
        .write("teams/team-2.zip", zip([("2.sh", RIGHT)]));
    assert_eq!(
        marks(&grade_class(&place, "set teams").json()),
        ["team-1:AC", "team-1:MISSING", "team-2:MISSING", "team-2:AC"]
    );
    place
        .write("class/HW_3_20250001_a.sh", RIGHT)
        .write("class/HW_3_20250002_a.sh", WRONG);
    assert_eq!(
        marks(&grade_class(&place, "p class").json()),
        ["HW_3_20250001_a:AC", "HW_3_20250002_a:WA"]
    );
}

#[test]
fn canvas_uploads_of_different_names_are_not_guessed_between() {
    let place = course();
    let included = format!("#include \"io-1.h\"\n{}", c_main("ECHO"));
    let files = [
        ("onestudent_11_900_p.sh", WRONG),
        ("onestudent_11_950_fixed.sh", RIGHT),
        ("threestudent_13_903_p.sh", WRONG),
        ("threestudent_LATE_13_951_fixed.sh", RIGHT),
        ("twostudent_12_901_a.c", &included),
        (
            "twostudent_12_902_io-1.h",
            "#define ECHO scanf(\"%ld\", &a); printf(\"%ld\", a);",
        ),
    ];
    place.write("downloads/all.zip", zip(files));
    assert_eq!(
        marks(&grade_class(&place, "p downloads").json()),
        [
            "onestudent/11:SKIP",
            "threestudent/13:AC",
            "twostudent/12:AC"
        ]
    );
}

#[test]
fn work_in_an_odd_place_is_found_or_named() {
    let place = course();
    place.write_all(&[
        ("class/student-01/venv/a.sh", RIGHT),
        ("class/student-01/venv/bin/activate.sh", WRONG),
        ("class/student-02/template.sh", WRONG),
        ("class/student-02/test_1.sh", RIGHT),
    ]);
    std::os::unix::fs::symlink("lib", place.path("class/student-01/venv/lib64")).unwrap();
    let outcome = grade_class(&place, "p class").never_says("lib64");
    let report = outcome
        .says("student-02: graded template.sh and passed over test_1.sh")
        .json();
    assert_eq!(marks(&report), ["student-01:AC", "student-02:WA"]);
    place.write(
        "text/Week_student_attempt_2026-03-01-10-00-00.txt",
        "Name: S (student)\nSubmission Field:\nexec cat",
    );
    assert_eq!(
        marks(&grade_class(&place, "p text").json()),
        ["student/student:SKIP"]
    );
    let upload = place
        .write("upload/a.zip", zip([("a.sh", RIGHT)]))
        .run("run p upload --gradescope -");
    assert_eq!(upload.exits(2).json().get("score"), None);
}

#[test]
fn nobody_gets_the_mark_of_someone_with_a_similar_login_or_an_equal_number() {
    let place = course();
    let graded = |download: &str, roster: &str| {
        marks(
            &grade_class(
                place.write("roster.csv", roster),
                &format!("p {download} --roster roster.csv"),
            )
            .json(),
        )
    };
    place.write("names/Student Guest.sh", RIGHT);
    assert_eq!(
        graded("names", "name,login\nOne,student"),
        ["One/student:MISSING", "Student Guest:AC"]
    );
    place
        .write("logins/maze-one.sh", RIGHT)
        .write("logins/maze-no-one.sh", WRONG);
    assert_eq!(
        graded("logins", "login\none\nno-one"),
        ["maze-no-one/no-one:WA", "maze-one/one:AC"]
    );
    place.write("moodle/Student A_2_assignsubmission_file/a.sh", RIGHT);
    assert_eq!(
        graded("moodle", "id,name\n1,Student A\n2,Student B"),
        ["Student A/2:AC", "Student B/2:MISSING"]
    );
    place.write("korean/학생가.sh", RIGHT);
    assert_eq!(
        graded("korean", "성,이름,ID 번호\n학,생가,7"),
        ["학생가/7:AC"]
    );
}

#[test]
fn an_import_file_spares_what_staff_have_entered() {
    let place = course();
    place.write_all(&[
        ("canvas/onestudent_11_900_a.sh", WRONG),
        ("canvas.csv", "Student,ID,Section,P (8)\nOne,11,A,EX\nTwo,12,A,7\n"),
        ("other.csv", "Student,ID,Section,Quiz P (8)\nOne,11,A,4\n"),
        ("moodle/One_1_assignsubmission_file/a.sh", RIGHT),
        ("moodle.csv", "Identifier,Full name,Grade,Feedback comments\nParticipant 1,One,0,\"p: wrong answer, 0 of 3 cases passed\"\nParticipant 2,Two,7.00,\"- by mail\n- \"\"ok\"\"\"\n"),
    ]);
    grade_class(&place, "p canvas --roster canvas.csv").says("for the assignment \"P (8)\"");
    assert!(
        place
            .read("graded/canvas-import.csv")
            .ends_with("One,11,A,EX\r\nTwo,12,A,7\r\n")
    );
    grade_class(&place, "p canvas --roster other.csv").says("for the assignment \"p\"");
    grade_class(&place, "p moodle --roster moodle.csv").exits(0);
    let rows = "One,100,\"p: accepted, 3 of 3 cases passed\"\r\nParticipant 2,Two,7.00,\"- by mail\n- \"\"ok\"\"\"\r\n";
    assert!(place.read("graded/moodle-import.csv").ends_with(rows));
}
