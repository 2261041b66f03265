//! A team's work is graded once, and each member gets the mark.

use crate::support::*;

/// The red team's folder has the number of a participant who is in the blue team.
const MOODLE_TEAMS: [(&str, &str); 2] = [
    ("class/Red team_12_assignsubmission_file/a.sh", RIGHT),
    ("class/Blue team_13_assignsubmission_file/a.sh", WRONG),
];

fn grade(files: &[(&str, &str)], roster: &str) -> Outcome {
    let place = course();
    place.write_all(files).write("roster.csv", roster);
    grade_class(&place, "p class --roster roster.csv")
}

fn scores(files: &[(&str, &str)], roster: &str) -> String {
    each(&grade(files, roster).json()["results"], "score")
}

#[test]
fn each_member_of_a_moodle_group_gets_its_mark() {
    let worksheet = concat!(
        "Identifier,Full name,Status,Group,Grade\n",
        "Participant 10,A,Submitted,Red team,\n",
        "Participant 11,B,Submitted,Red team,\n",
        "Participant 12,C,Submitted,Blue team,\n",
        "Participant 13,D,No submission,Green team,\n",
    );
    let report = grade(&MOODLE_TEAMS, worksheet).json();
    let expected = ["A/10:AC", "B/11:AC", "C/12:WA", "D/13:MISSING"];
    assert_eq!(marks(&report), expected);
}

#[test]
fn a_moodle_groups_number_is_no_students_id() {
    for roster in [
        "Identifier,Full name,Grade\nParticipant 12,A,\n",
        "id,name\n12,A\n",
        "id\n12\n",
    ] {
        let report = grade(&MOODLE_TEAMS[..1], roster).json();
        let results = &report["results"];
        assert_eq!(each(results, "score"), "null 100.0", "{roster}");
    }
}

#[test]
fn a_hand_in_may_be_named_for_its_team() {
    let files = [("class/team-1.sh", RIGHT), ("class/Group 2.sh", WRONG)];
    let report = grade(&files, "name,group\nA,1\nB,1\nC,2\nD,3\n").json();
    assert_eq!(marks(&report), ["A:AC", "B:AC", "C:WA", "D:MISSING"]);
}

#[test]
fn one_member_may_hand_in_for_the_team() {
    let report = grade(&[("class/B.sh", RIGHT)], "name,team\nA,red\nB,red\nC,\n").json();
    assert_eq!(marks(&report), ["A:AC", "B:AC", "C:MISSING"]);
    assert_mentions(&report["results"][0], "handed in for the team by B");
}

#[test]
fn members_who_hand_in_the_same_work_are_still_a_team() {
    let files = [("class/A.sh", RIGHT), ("class/B.sh", RIGHT)];
    let roster = "name,group\nA,red\nB,red\nC,red\n";
    assert_eq!(scores(&files, roster), "100.0 100.0 100.0");
}

#[test]
fn groups_that_may_be_sections_share_no_mark() {
    let files = [
        ("class/A.sh", RIGHT),
        ("class/B.sh", WRONG),
        ("class/D.sh", RIGHT),
    ];
    let roster = "name,group\nA,mon\nB,mon\nC,mon\nD,tue\nE,tue\n";
    let expected = ["A:AC", "B:WA", "C:SKIP", "D:AC", "E:SKIP"];
    assert_eq!(marks(&grade(&files, roster).json()), expected);
}

#[test]
fn students_without_a_team_are_no_team() {
    let roster = "name,team\nA,none\nB,none\n";
    assert_eq!(scores(&[("class/A.sh", RIGHT)], roster), "100.0 0.0");
}
