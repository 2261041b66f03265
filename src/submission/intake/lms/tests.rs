use super::blackboard::Blackboard;
use super::by_hand::ByHand;
use super::canvas::Canvas;
use super::moodle::Moodle;
use super::repositories::Repositories;
use super::*;

fn listed(names: &[&str]) -> Vec<Item> {
    names.iter().copied().map(Item::listed).collect()
}

fn with_download<T>(items: &[Item], look: impl FnOnce(&Download<'_>) -> T) -> T {
    look(&Download {
        folder: "download",
        items,
        problems: &ProblemNames::of(["2178", "sum", "task-1"]),
        languages: &Languages::built_in(),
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
    let table: [(&[&str], &dyn DownloadLayout); 10] = [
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
        ("S_assignsubmission_file/a.c", "nobody"),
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
    ];
    assert_claims(&Canvas, &table);
}

#[test]
fn blackboard_names() {
    let table = [
        ("HW 1_s1_attempt_2026-03-01-10-00-00_a_b.c", "s1|s1|a_b.c"),
        ("HW_1_s1_attempt_2026-03-01-10-00-00.txt", "s1|s1|"),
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

#[test]
fn a_worksheet_is_known_by_its_headings() {
    for (headings, lms) in [
        ("student id sisuserid section", Some(Lms::Canvas)),
        ("identifier fullname grade", Some(Lms::Moodle)),
        ("식별자 이름 성적", Some(Lms::Moodle)),
        ("identifier grade student id section", Some(Lms::Canvas)),
        ("student id grade", None),
    ] {
        let cells: Vec<String> = headings.split(' ').map(str::to_owned).collect();
        assert_eq!(of_worksheet(&cells), lms, "{headings}");
    }
}
