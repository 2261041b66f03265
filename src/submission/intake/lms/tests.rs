use super::autolab::Autolab;
use super::blackboard::Blackboard;
use super::brightspace::Brightspace;
use super::by_hand::ByHand;
use super::canvas::Canvas;
use super::gradescope::Gradescope;
use super::moodle::Moodle;
use super::repositories::Repositories;
use super::sakai::Sakai;
use super::*;

pub fn listed(names: &[&str]) -> Vec<Item> {
    names.iter().copied().map(Item::listed).collect()
}

fn with_download<T>(items: &[Item], look: impl FnOnce(&Download<'_>) -> T) -> T {
    look(&Download {
        folder: "download",
        items,
        problems: &ProblemNames::of(["2178", "sum", "task-1"]),
        languages: &Languages::built_in(),
        pattern: None,
    })
}

/// Each claim as `student|id|file`, or as `nobody`.
fn claimed(layout: &dyn DownloadLayout, items: &[Item]) -> Vec<String> {
    let describe = |claim: Option<Claim>| match claim {
        Some(claim) => {
            let id = claim.id.unwrap_or_default();
            let file = claim.file.unwrap_or_default();
            format!("{}|{id}|{file}", claim.student)
        }
        None => "nobody".to_owned(),
    };
    let claims = with_download(items, |download| layout.claims(download));
    claims.into_iter().map(describe).collect()
}

fn assert_claims(layout: &dyn DownloadLayout, table: &[(&str, &str)]) {
    for (name, expected) in table {
        assert_eq!(claimed(layout, &listed(&[name])), [*expected], "{name}");
    }
}

#[test]
fn a_download_is_recognised_by_its_names() {
    let table: [(&[&str], &dyn DownloadLayout); 22] = [
        (&["HW_s1_poging_2026-03-01-10-00-00.txt"], &Blackboard),
        (
            &[
                "HW_s1_시도_2026-03-01-10-00-00_a.c",
                "HW_s2_시도_2026-03-01-10-00-00_a.c",
            ],
            &Blackboard,
        ),
        (
            &[
                "hw_s_one_2026-03-01-10-00-00_a.c",
                "hw_s_two_2026-03-01-10-00-00_a.c",
            ],
            &ByHand,
        ),
        (
            &[
                "one_cs_hw_2026-03-01-10-00-00_a.c",
                "two_cs_hw_2026-03-01-10-00-00_a.c",
            ],
            &ByHand,
        ),
        (&["11-7 - S - Oct 5, 2026 926 PM/a.c"], &Brightspace),
        (&["2025-0001 - S - homework/a.c"], &ByHand),
        (&["One, S(s1)/Submission attachment(s)/a.c"], &Sakai),
        (&["One, S(s1)/a.c"], &ByHand),
        (&["s_1@example.org_2_a.c"], &Autolab),
        (&["s@example.org_2178_a.c", "t@example.org.c"], &ByHand),
        (
            &["submission_1/a.c", "submission_metadata.yml"],
            &Gradescope,
        ),
        (&["submission_1/a.c", "submission_2/a.c"], &ByHand),
        (&["One_1_assignsubmission_file/a.c", "b.c", "c.c"], &Moodle),
        (&["One_1_assignsubmission_file_2_3_a.c"], &Moodle),
        (&["HW_1_2_one_attempt_2026-03-01-10-00-00.txt"], &Blackboard),
        (&["one_11_900_a.c", "two.c", "marks.csv"], &Canvas),
        (&["one_11_900_a.c", "one_11_901_b.c"], &Canvas),
        (&["one_11_900_a.c", "two.c", "three.c"], &ByHand),
        (&["HW_3_20250001_a.c", "HW_3_20250002_a.c"], &ByHand),
        (&["one_20250001_2178_maze.c"], &ByHand),
        (&["hw-one/.git/", "hw-one/a.c"], &Repositories),
        (&["one/a.c", "two.zip"], &ByHand),
    ];
    for (names, expected) in table {
        let layout = with_download(&listed(names), recognise);
        assert_eq!(layout.title(), expected.title(), "{names:?}");
    }
}

#[test]
fn moodle_names() {
    let table = [
        ("S One_101_assignsubmission_file/a.c", "S One|101|a.c"),
        ("S_1_101_assignsubmission_file_/src/a.c", "S_1|101|src/a.c"),
        ("학생_7_assignsubmission_file_work.zip", "학생|7|work.zip"),
        ("S_7_assignsubmission_onlinetext/", "S|7|"),
        ("S_7_assignsubmission_file/src/", "S|7|"),
        (
            "Default group_assignsubmission_file/a.c",
            "Default group||a.c",
        ),
        ("Red-S One_7_assignsubmission_file_/a.c", "Red-S One|7|a.c"),
        ("S_7_file/a.c", "nobody"),
    ];
    assert_claims(&Moodle, &table);
}

#[test]
fn canvas_names() {
    let table = [
        ("one_11_900_my_work.c", "one|11|my_work.c"),
        ("one_LATE_11_900_a.c", "one|11|a.c"),
        ("one_11_900_a-1-2.c", "one|11|a.c"),
        ("one_11_900_work-1.zip/a-1.c", "one|11|work.zip/a-1.c"),
        ("one_11_900_task-1.c", "one|11|task-1.c"),
        ("one_11_900_boj-1000.c", "one|11|boj-1000.c"),
        ("one_11_text.html", "one|11|text.html"),
        ("one_20250001_2178_maze.c", "nobody"),
        ("one_11_a.c", "nobody"),
        (
            "one_11_900_a-12345678-2178-4bcd-8bcd-123456789abc.c",
            "one|11|a.c",
        ),
        ("one_11_900_work-1.tar.gz", "one|11|work.tar.gz"),
        ("one_11_900_2178_maze.c", "one|11|2178_maze.c"),
        ("one_1234_56789_20250001_a.c", "one|1234|20250001_a.c"),
        ("one_5_900_1_a.c", "one|5|1_a.c"),
        ("lab_1_11_900_a.c", "lab_1|11|a.c"),
        ("lab_12_1234_56789_a.c", "lab_12|1234|a.c"),
        ("lab_1_11_text.html", "lab_1|11|text.html"),
        ("LATE_anon_aB3xZ_900_a.c", "anon_aB3xZ|anon_aB3xZ|a.c"),
        ("anon_12345_900_a.c", "anon_12345|anon_12345|a.c"),
        ("one_student11_question_5_900_a.c", "one_student|11|a.c"),
        ("_11_question_5_900_a.c", "11|11|a.c"),
        ("student0111_question_5_900_a.c", "student0111||a.c"),
    ];
    assert_claims(&Canvas, &table);
}

#[test]
fn a_number_that_two_canvas_names_share_is_no_users_id() {
    let items = listed(&["lab_101_11_900_a.c", "tut_101_12_901_a.c"]);
    assert_eq!(
        claimed(&Canvas, &items),
        ["lab_101|11|a.c", "tut_101|12|a.c"]
    );
}

#[test]
fn moodles_default_group_is_a_team() {
    let items = listed(&["Default group_assignsubmission_file/a.c"]);
    let claim = with_download(&items, |it| Moodle.claims(it))
        .remove(0)
        .unwrap();
    assert!(matches!(claim.handed_in_by, HandedInBy::Team { .. }));
}

#[test]
fn brightspace_names() {
    let table = [
        (
            "11-7 - S One - Oct 5, 2026 926 PM/src/a.c",
            "S One|11|src/a.c",
        ),
        (
            "11-7 - S-One - Oct 5, 2026 926 PM - a - b.c",
            "S-One|11|a - b.c",
        ),
        (
            "11-7 - Red - S One - Oct 5, 2026 926 PM/",
            "Red - S One|11|",
        ),
        ("index.html", "nobody"),
    ];
    assert_claims(&Brightspace, &table);
}

fn time_of(layout: &dyn DownloadLayout, item: Item) -> Option<Moment> {
    with_download(&[item], |it| layout.claims(it))
        .remove(0)
        .unwrap()
        .time
}

#[test]
fn brightspace_times() {
    let table = [
        ("Oct 5, 2026 926 PM", Some("2026-10-05T21:26")),
        ("Oct 5, 2026 9:26 AM", Some("2026-10-05T09:26")),
        ("Oct 15, 2026 1205 AM", Some("2026-10-15T00:05")),
        ("Oct 15, 2026 12_05 PM", Some("2026-10-15T12:05")),
        ("05 October, 2026 2126", Some("2026-10-05T21:26")),
        ("2026-10-05 2126", Some("2026-10-05T21:26")),
        ("05-10-2026 2126", None),
        ("Oct 5, 2026 2926", None),
    ];
    for (written, expected) in table {
        let item = Item::listed(format!("11-7 - S - {written}/a.c"));
        let expected = expected.map(|time| Moment::Local(time.parse().unwrap()));
        assert_eq!(time_of(&Brightspace, item), expected, "{written}");
    }
}

#[test]
fn sakai_names() {
    let table = [
        (
            "One, S(s1)/Submission attachment(s)/a(1).c",
            "One, S|s1|a(1).c",
        ),
        (
            "One, S (T)(s1)_Submission attachment(s)__a.c",
            "One, S (T)|s1|_a.c",
        ),
        ("One, S(s1)/Feedback Attachment(s)/model.c", "One, S|s1|"),
        ("One, S(s1)/comments.txt", "One, S|s1|"),
        (
            "One, S(s1)/One, S(s1)_submissionText.html",
            "One, S|s1|submissionText.html",
        ),
        ("grades.csv", "nobody"),
    ];
    assert_claims(&Sakai, &table);
}

#[test]
fn sakai_times_are_in_utc() {
    let expected = Moment::Exact("2026-10-05T12:26:00Z".parse().unwrap());
    for written in ["2026-10-05T12:26:00Z", "20261005122600000"] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, written).unwrap();
        let item = Item::on_disk("S(s1)/timestamp.txt".to_owned(), file.path().to_owned());
        assert_eq!(time_of(&Sakai, item), Some(expected), "{written}");
    }
}

#[test]
fn gradescopes_metadata_gives_students_teams_and_times() {
    let metadata = "\
---
submission_1:
  :submitters:
  - :name: 'Student: One'
    :sid: 0123
    :email: s1@example.org
  :created_at: 2026-10-05 21:26:00.000000000 +09:00
  :results:
    output: 'a quote that ends at the margin

'
  :history:
  - :created_at: 2026-10-01 10:00:00.000000000 Z
    :submitters:
    - :name: Former Partner
submission_2:
  :submitters:
  - :name: Two
    :sid: '0'
    :email: s2@example.org
  - :name: Three
    :sid: '0'
    :email: s3@example.org
";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, metadata).unwrap();
    let mut items = listed(&["submission_1/a.c", "submission_2/a.c", "submission_3/a.c"]);
    items.push(Item::on_disk(
        gradescope::METADATA.to_owned(),
        file.path().to_owned(),
    ));
    let claims = with_download(&items, |it| Gradescope.claims(it));
    let [Some(single), Some(team), Some(unlisted), None] = &claims[..] else {
        panic!("{claims:?}");
    };

    assert_eq!(single.student, "Student: One");
    assert_eq!(single.lasting_ids, ["0123", "s1@example.org"]);
    let time = Moment::Exact("2026-10-05T12:26:00Z".parse().unwrap());
    assert_eq!(single.time, Some(time));
    let HandedInBy::Team { members } = &team.handed_in_by else {
        panic!("{team:?}");
    };
    let ids: Vec<_> = members.iter().map(|it| it.lms_id.as_deref()).collect();
    assert_eq!(ids, [Some("s2@example.org"), Some("s3@example.org")]);
    assert!(unlisted.doubt.is_some());
}

#[test]
fn blackboard_names() {
    let table = [
        ("HW 1_s1_attempt_2026-03-01-10-00-00_a_b.c", "s1|s1|a_b.c"),
        ("HW_1_s1_attempt_2026-03-01-10-00-00.txt", "s1|s1|"),
        (
            "HW_s1_poging_2026-03-01-10-00-00_a_at_2026-03-01-09-00-00_b.c",
            "s1|s1|a_at_2026-03-01-09-00-00_b.c",
        ),
        ("HW_s1_attempt_2026-03-01_a.c", "nobody"),
    ];
    assert_claims(&Blackboard, &table);
}

#[test]
fn a_blackboard_user_follows_what_all_names_start_with() {
    let items = listed(&[
        "HW_1_a_01_attempt_2026-03-01-10-00-00_a.c",
        "HW_1_b_01_attempt_2026-03-01-10-00-00_a.c",
    ]);
    assert_eq!(
        claimed(&Blackboard, &items),
        ["a_01|a_01|a.c", "b_01|b_01|a.c"]
    );
}

#[test]
fn one_blackboard_receipt_shows_where_every_user_starts() {
    let receipt = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&receipt, "Name: Student One (s_01)\n").unwrap();
    let items = [
        Item::on_disk(
            "HW_s_01_attempt_2026-03-01-10-00-00.txt".to_owned(),
            receipt.path().to_owned(),
        ),
        Item::listed("HW_s_02_attempt_2026-03-01-10-00-00_a.c"),
    ];
    assert_eq!(
        claimed(&Blackboard, &items),
        ["s_01|s_01|", "s_02|s_02|a.c"]
    );
}

#[test]
fn repository_names() {
    let table = [
        ("hw-one/src/a.c", "hw-one||src/a.c"),
        ("hw-one/.git/", "hw-one||"),
        ("a.c", "nobody"),
    ];
    assert_claims(&Repositories, &table);
}

#[test]
fn names_made_by_hand() {
    let table = [
        ("student-01.c", "student-01||student-01.c"),
        ("student-01_sum.c", "student-01||student-01_sum.c"),
        ("student-01.tar.gz", "student-01||student-01.tar.gz"),
        ("student-01/sum/a.c", "student-01||sum/a.c"),
        ("../a.c", "nobody"),
        ("/a.c", "nobody"),
    ];
    assert_claims(&ByHand, &table);
}
