use super::*;
use crate::model::results::{ClassInfo, Worksheet, WorksheetRow};
use crate::report::analysis::students;
use crate::report::samples::{report, result, scored};

/// A Moodle class, from each participant's id, team and the start of their folder's name.
fn class(members: &[(&str, Option<&str>, &str)]) -> Report {
    let mut results = Vec::new();
    let mut rows = Vec::new();
    for &(id, team, folder) in members {
        let mut result = result(&format!("student-{id}"), scored(50.0), Vec::new());
        result.receipt.team = team.map(str::to_owned);
        result.receipt.return_path = Some(format!("{folder}_assignsubmission_file"));
        rows.push(WorksheetRow {
            cells: vec![format!("Participant {id}")],
            student: Some(result.student.clone()),
        });
        results.push(result);
    }
    let worksheet = Worksheet {
        lms: Lms::Moodle,
        header: Vec::new(),
        rows,
    };
    Report {
        class: Some(ClassInfo {
            worksheet: Some(worksheet),
            ..ClassInfo::default()
        }),
        ..report(results)
    }
}

/// For each student, whose page the zip has at their position: `own`, a team's, or `-`.
fn pages(report: &Report) -> String {
    let students = students(report);
    let zip = FeedbackZip::of(report, &students);
    let whose = |position| match zip.entries.get(&position) {
        Some(entry) => match &entry.audience {
            Audience::Student => "own",
            Audience::Team(team) => team.name,
        },
        None => "-",
    };
    let pages: Vec<_> = (0..students.len()).map(whose).collect();
    format!("{}, {} left out", pages.join(" "), zip.left_out.len())
}

#[test]
fn a_page_is_sent_only_where_it_cannot_reach_an_outsider() {
    let red = Some("red");
    let blue = Some("blue");
    for (members, expected) in [
        ([("1", None, "a_1"), ("2", None, "b_2")], "own own, 0"),
        ([("1", red, "red_9"), ("2", red, "red_9")], "red -, 0"),
        ([("1", red, "red-a_1"), ("2", red, "red-b_2")], "own own, 0"),
        ([("1", red, "red_2"), ("2", blue, "blue_9")], "- blue, 1"),
        ([("1", None, "a_1"), ("2", None, "a_1")], "- -, 2"),
        ([("1", red, "a_9"), ("2", blue, "a_9")], "- -, 2"),
    ] {
        let expected = format!("{expected} left out");
        assert_eq!(pages(&class(&members)), expected, "{members:?}");
    }
}

#[test]
fn a_team_does_not_read_what_staff_wrote_to_one_member() {
    let mut report = class(&[("1", Some("red"), "red_9"), ("2", Some("red"), "red_9")]);
    report.results[0].marking.comment = Some("private".to_owned());
    // As in Canvas, where only one member's name is on the team's work.
    report.results[1].receipt.return_path = None;
    let students = students(&report);
    let zip = FeedbackZip::of(&report, &students);
    let Audience::Team(team) = &zip.entries[&0].audience else {
        panic!("the page is one member's");
    };
    let page = team.page(&report).unwrap();
    assert!(page.contains("<h1>red</h1>"), "{page}");
    assert!(!page.contains("private"), "{page}");
}
