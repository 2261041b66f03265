use std::path::Path;

use super::enrol::enrol_hand_ins;
use super::guard::Guard;
use super::*;
use crate::error::Result;
use crate::submission::intake::hand_in::{HandIn, Item};
use crate::text::Decoder;

fn parse(text: &str) -> Result<Roster> {
    Roster::parse(text.as_bytes(), Path::new("roster.csv"), Decoder::default())
}

/// A hand-in with one file, from `name` or `name/id`.
fn hand_in(label: &str) -> HandIn {
    let mut parts = label.split('/').map(str::to_owned);
    HandIn {
        student: parts.next().unwrap(),
        id: parts.next(),
        items: vec![Item::listed("a.c")],
        ..HandIn::default()
    }
}

fn applied(roster: &str, labels: &[&str]) -> Vec<HandIn> {
    let mut hand_ins = labels.iter().copied().map(hand_in).collect();
    enrol_hand_ins(
        &mut hand_ins,
        None,
        Some(&parse(roster).unwrap()),
        Guard::default(),
    );
    hand_ins
}

#[test]
fn names_and_ids_are_read_as_spreadsheets_save_them() {
    for (text, expected) in [
        ("name,id\nOne,1\n,\nTwo,2\n", "One/1 Two/2"),
        ("Class list, spring\nid;name\n1;One, S\n", "One, S/1"),
        ("Email\tID\nu1@example.org\t7.0\n", "7/7+u1@example.org"),
        ("name|id\nOne|=\"007\"\n", "One/007"),
        ("id, name\n1, \"One\"\n", "One/1"),
        ("Last name,First name\nOne,S\nTwo,\n", "S One/ Two/"),
        ("성,이름,학번\n학,생가,7\n", "학생가/7"),
        ("Identifier,Full name\nParticipant 9,One\n", "One/9"),
        ("Student,ID\n  Points Possible,\nTest Student,3\nA,1", "A/1"),
        ("name,id\nOne,1\nName,ID\nTwo,2\n", "One/1 Two/2"),
        ("name\nS\u{a0}One\u{200b}\n", "S One/"),
        ("Class list, spring\nOne\nTwo\n", "One/ Two/"),
        ("CS 101\n\nOne\nTwo\n", "One/ Two/"),
        ("One\n\nTwo\n\nThree\n", "One/ Two/ Three/"),
        ("```csv\nname,id\nOne,1\n```\nThat is all.", "One/1"),
        ("```\nOne\nTwo\n```\n", "One/ Two/"),
        ("name,note\nOne,\"\n```\nx\n```\"\nTwo,", "One/ Two/"),
        ("|name|id|\n|---|---|\n|One|1|\n", "One/1"),
        (
            "OrgDefinedId,Username,End-of-Line Indicator\n#7,#u7,#",
            "7/7+u7",
        ),
        (
            "Α,Β,Γ,Δ,Ε,Ζ,Η,Θ\nΣυμμετέχων5,One,Καμία,,10,Ναι,-,-",
            "One/5",
        ),
        ("name,id\nOne,1\nTotal,\n", "One/1"),
        ("student-01\nstudent-02\n", "student-01/ student-02/"),
    ] {
        let describe = |member: &Member| format!("{}/{}", member.name, member.ids.join("+"));
        let members: Vec<String> = parse(text).unwrap().members.iter().map(describe).collect();
        assert_eq!(members.join(" "), expected, "{text:?}");
    }
}

#[test]
fn what_is_no_roster_is_refused_by_name() {
    for (text, message) in [
        ("a,b\n1,2\n", "roster.csv: no column is headed"),
        ("name,id\n", "roster.csv lists no students"),
        ("", "roster.csv lists no students"),
    ] {
        let error = parse(text).err().unwrap().to_string();
        assert!(error.starts_with(message), "{text:?}: {error}");
    }
}

#[test]
fn a_hand_in_is_matched_by_an_id_or_a_name_in_its_own() {
    let roster = "name,id,email\nStudént One,20250001,first@example.org\nOther,1,\n";
    for (name, id) in [
        ("20250001", Some("20250001")),
        ("first", Some("20250001")),
        ("student one", Some("20250001")),
        ("onestudent", Some("20250001")),
        ("hw_20250001_final", Some("20250001")),
        ("Other_20250001", Some("20250001")),
        ("hw-Student One", Some("20250001")),
        ("team-1", None),
        ("First Guest", None),
    ] {
        let hand_ins = applied(roster, &[name]);
        let own = hand_ins.iter().find(|it| !it.items.is_empty()).unwrap();
        assert_eq!(own.id.as_deref(), id, "{name}");
    }
}

#[test]
fn a_match_that_is_not_sure_is_noted() {
    let roster = "name,login\nOne,first\nTwo,second\nTwin,a1\nTwin,a2\n";
    let by_login = Note::MatchedByLogin {
        member: "One".to_owned(),
    };
    let table: [(&[&str], Vec<Note>); 5] = [
        (&["maze-first", "maze-second"], vec![]),
        (&["maze-first"], vec![by_login]),
        (&["guest"], vec![Note::NotOnRoster]),
        (&["twin"], vec![Note::AmbiguousOnRoster]),
        (&["one", "first"], vec![Note::AmbiguousOnRoster; 2]),
    ];
    for (names, expected) in table {
        let hand_ins = applied(roster, names).into_iter();
        let notes: Vec<Note> = hand_ins.flat_map(|it| it.notes).collect();
        assert_eq!(notes, expected, "{names:?}");
    }
}

#[test]
fn members_without_a_hand_in_are_added_and_namesakes_are_in_doubt() {
    let twins = "name,id\nTwin,1\nTwin,2\n";
    let table: [(&str, &[&str], &[&str]); 5] = [
        ("name,id\nOne,1\nTwo,2\n", &["one"], &["Two"]),
        ("name,id\nOne,1\nOne,1\n", &[], &["One"]),
        (twins, &["twin"], &["Twin?", "Twin?"]),
        (twins, &["twin/77", "twin/78"], &[]),
        ("id,name\n1,A\n2,B\n", &["A/2"], &["B"]),
    ];
    for (roster, labels, expected) in table {
        let added: Vec<String> = applied(roster, labels)
            .into_iter()
            .filter(|it| it.items.is_empty())
            .map(|it| it.student + if it.doubt.is_some() { "?" } else { "" })
            .collect();
        assert_eq!(added, expected, "{roster:?} with {labels:?}");
    }
}

#[test]
fn only_the_downloads_own_worksheet_is_matched_by_id_alone() {
    let roster = parse("Identifier,Full name,Grade\nParticipant 1,One,\n").unwrap();
    for (download, id_in_row) in [(Lms::Moodle, "1"), (Lms::Canvas, "2")] {
        let worksheet = enrol_hand_ins(
            &mut vec![hand_in("One/2")],
            Some(download),
            Some(&roster),
            Guard::default(),
        )
        .worksheet;
        let expected = crate::model::results::StudentId {
            name: "One".to_owned(),
            lms_id: Some(id_in_row.to_owned()),
        };
        assert_eq!(worksheet.unwrap().rows[0].student, Some(expected));
    }
}

#[test]
fn each_cause_of_a_withheld_zero_is_told_once() {
    let table: [(&str, &[&str], &[&str]); 5] = [
        ("name\nOne\nTwo", &["one"], &[]),
        ("name\nOne", &["one", "guest"], &[]),
        (
            "name\nOne\nTwo",
            &["guest", "other"],
            &["on the roster (guest, other)"],
        ),
        (
            "name,login\nOne,first\nTwo,x",
            &["maze-first"],
            &["only a word of its name"],
        ),
        (
            "name,lab\nOne,Needs Grading",
            &["guest"],
            &["on the roster (guest)", "download (One)"],
        ),
    ];
    for (roster, labels, expected) in table {
        let mut hand_ins = labels.iter().copied().map(hand_in).collect();
        let roster = parse(roster).unwrap();
        let questions =
            enrol_hand_ins(&mut hand_ins, None, Some(&roster), Guard::default()).open_questions;
        assert_eq!(questions.len(), expected.len(), "{questions:?}");
        for (question, part) in questions.iter().zip(expected) {
            assert!(question.contains(part), "{question}");
        }
    }
}

#[test]
fn a_member_keeps_only_a_return_path_that_leads_to_them() {
    let roster = parse("name,id,team\nA,11,red\nB,12,red").unwrap();
    for (download, label, expected) in [
        (Lms::Moodle, "red/7", [true, true]),
        (Lms::Canvas, "red/12", [false, true]),
        (Lms::Moodle, "A/7", [true, false]),
    ] {
        let mut hand_ins = vec![hand_in(label)];
        hand_ins[0].receipt.return_path = Some("path".to_owned());
        enrol_hand_ins(
            &mut hand_ins,
            Some(download),
            Some(&roster),
            Guard::default(),
        );
        let kept: Vec<bool> = hand_ins
            .iter()
            .map(|it| it.receipt.return_path.is_some())
            .collect();
        assert_eq!(kept, expected, "{label}");
    }
}

#[test]
fn a_participant_id_is_not_among_the_lasting_ones() {
    let worksheet = "Identifier,Full name,Email address,Grade\nParticipant 9,One,u1@example.org,";
    let hand_ins = applied(worksheet, &["One"]);
    assert_eq!(hand_ins[0].receipt.lasting_ids, ["u1@example.org"]);
}
