//! Over generated classes, downloads and rosters: each student gets their own work, their team's,
//! or no mark, and nobody who handed in gets a 0.

use std::fs;
use std::path::Path;

use fastrand::Rng;

use super::{Roster, enrol};
use crate::model::Note;
use crate::submission::intake::hand_in::HandIn;
use crate::submission::intake::receive;
use crate::text::{Decoder, folded};

/// For each pair of a download and a roster.
const SEEDS: u64 = 3;
/// The word "student" in several scripts. A letter after it makes a name.
const NAMES: [&str; 7] = [
    "Student",
    "Étudiant",
    "학생",
    "学生",
    "Студент",
    "طالب",
    "छात्र",
];
const TEAMS: [&str; 4] = ["Red team", "Équipe 2", "3조", "Team 101"];
const TIME: &str = "\"Monday, 5 October 2026, 9:26 PM\"";

struct Student {
    name: String,
    /// The LMS's own number. It is small, so that a group's number often equals somebody's.
    lms_id: usize,
    number: usize,
    team: usize,
    /// The text of their own or their team's program, if it was handed in.
    work: Option<String>,
}

impl Student {
    fn login(&self) -> String {
        format!("u{}", self.number)
    }

    fn email(&self) -> String {
        format!("{}@example.org", self.login())
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Layout {
    ByName,
    ByNumber,
    Repositories,
    Moodle,
    MoodleAnonymous,
    Canvas,
    CanvasAnonymous,
    CanvasQuiz,
    Blackboard,
    Brightspace,
    Sakai,
    Autolab,
    Gradescope,
    ByTeamName,
    ByOneMember,
    MoodleTeams,
    OldMoodleTeams,
    CanvasGroups,
    GradescopeTeams,
}

const OF_STUDENTS: [Layout; 13] = [
    Layout::ByName,
    Layout::ByNumber,
    Layout::Repositories,
    Layout::Moodle,
    Layout::MoodleAnonymous,
    Layout::Canvas,
    Layout::CanvasAnonymous,
    Layout::CanvasQuiz,
    Layout::Blackboard,
    Layout::Brightspace,
    Layout::Sakai,
    Layout::Autolab,
    Layout::Gradescope,
];
const OF_TEAMS: [Layout; 6] = [
    Layout::ByTeamName,
    Layout::ByOneMember,
    Layout::MoodleTeams,
    Layout::OldMoodleTeams,
    Layout::CanvasGroups,
    Layout::GradescopeTeams,
];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Sheet {
    Names,
    /// Its ids are small numbers of another system.
    Numbered,
    Full,
    Moodle,
    Canvas,
    Brightspace,
}

const SHEETS: [Sheet; 6] = [
    Sheet::Names,
    Sheet::Numbered,
    Sheet::Full,
    Sheet::Moodle,
    Sheet::Canvas,
    Sheet::Brightspace,
];

/// Students in the order of their roster. The first has always handed in, and so has the second.
fn class(random: &mut Rng, is_of_teams: bool) -> Vec<Student> {
    let size = random.usize(4..10);
    let mut lms_ids: Vec<usize> = (100..100 + size).collect();
    random.shuffle(&mut lms_ids);
    let idle_team = random.usize(2..=TEAMS.len());
    let mut students = Vec::new();
    for (index, lms_id) in lms_ids.into_iter().enumerate() {
        let team = index % TEAMS.len();
        let (author, has_handed_in) = if is_of_teams {
            (team, team != idle_team)
        } else {
            (index, index < 2 || random.bool())
        };
        students.push(Student {
            // Now and then two students have one name.
            name: format!(
                "{} {}",
                NAMES[random.usize(..NAMES.len())],
                random.char('A'..='F')
            ),
            lms_id,
            number: 20_260_001 + index,
            team,
            work: has_handed_in.then(|| format!("print({author})\n")),
        });
    }
    students
}

/// Where a download has the work of `student`, if it has it under this student at all.
fn path_of(layout: Layout, student: &Student, is_first_of_team: bool) -> Option<String> {
    let Student {
        name,
        lms_id: id,
        number,
        ..
    } = student;
    let (login, upload) = (student.login(), 9000 + id);
    let (team, group_id) = (TEAMS[student.team], 100 + student.team);
    Some(match layout {
        Layout::ByName => format!("{name}/a{id}.py"),
        Layout::ByNumber => format!("{number}_{name}.py"),
        Layout::Repositories => format!("lab-submissions/lab-{login}/a.py"),
        Layout::Moodle => format!("{name}_{id}_assignsubmission_file/a.py"),
        Layout::MoodleAnonymous => format!("Participant_{id}_assignsubmission_file/a.py"),
        Layout::Canvas => format!("{}_{id}_{upload}_a.py", folded(name)),
        Layout::CanvasAnonymous => format!("anon_x{id}Z_{upload}_a.py"),
        Layout::CanvasQuiz => {
            let ascii: String = name.chars().filter(char::is_ascii).collect();
            format!("{}{id}_question_77_{upload}_a.py", folded(&ascii))
        }
        Layout::Blackboard => format!("Lab_{login}_poging_2026-10-05-21-26-00_a.py"),
        Layout::Brightspace => format!("{id}-555 - {name} - Oct 5, 2026 926 PM/a.py"),
        Layout::Sakai => format!(
            "{}({login})/Submission attachment(s)/a.py",
            name.replace(' ', ", ")
        ),
        Layout::Autolab => format!("{}_1_a.py", student.email()),
        Layout::Gradescope => format!("assignment_1_export/submission_{upload}/a.py"),
        Layout::OldMoodleTeams => format!("{team}-{name}_{id}_assignsubmission_file/a.py"),
        _ if !is_first_of_team => return None,
        Layout::ByTeamName => format!("{team}.py"),
        Layout::ByOneMember => format!("{number}.py"),
        Layout::MoodleTeams => format!("{team}_{group_id}_assignsubmission_file/a.py"),
        Layout::CanvasGroups => format!("{}_{id}_{upload}_a.py", folded(team)),
        Layout::GradescopeTeams => format!("assignment_1_export/submission_{upload}/a.py"),
    })
}

fn write_download(folder: &Path, layout: Layout, students: &[Student]) {
    let mut metadata = String::new();
    for (index, student) in students.iter().enumerate() {
        let path = path_of(layout, student, index < TEAMS.len());
        let (Some(path), Some(work)) = (path, &student.work) else {
            continue;
        };
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, work).unwrap();
        metadata += &format!("submission_{}:\n  :submitters:\n", 9000 + student.lms_id);
        for author in students.iter().filter(|it| it.work == student.work) {
            let Student { name, number, .. } = author;
            let email = author.email();
            metadata += &format!("  - :name: {name}\n    :sid: '{number}'\n    :email: {email}\n");
        }
    }
    if matches!(layout, Layout::Gradescope | Layout::GradescopeTeams) {
        let path = folder.join("assignment_1_export/submission_metadata.yml");
        fs::write(path, metadata).unwrap();
    }
}

fn roster(sheet: Sheet, students: &[Student], has_teams: bool) -> String {
    let header = match sheet {
        Sheet::Names => "name[,team]",
        Sheet::Numbered => "id,name[,group]",
        Sheet::Full => "학번,이름,email[,team]",
        Sheet::Moodle => "식별자,이름,이메일 주소,상태[,모둠],성적,최대 성적,변경 가능,제출,채점",
        Sheet::Canvas => "Student,ID,SIS User ID,SIS Login ID,Section[,group]",
        Sheet::Brightspace => "OrgDefinedId,Username,First Name[,team],End-of-Line Indicator",
    };
    let mut lines = vec![header.to_owned()];
    for (index, student) in students.iter().enumerate() {
        let Student {
            name,
            lms_id: id,
            number,
            ..
        } = student;
        let (login, email, team) = (student.login(), student.email(), TEAMS[student.team]);
        let time = if student.work.is_some() { TIME } else { "-" };
        lines.push(match sheet {
            Sheet::Names => format!("{name}[,{team}]"),
            Sheet::Numbered => format!("{},{name}[,{team}]", 100 + index),
            Sheet::Full => format!("{number},{name},{email}[,{team}]"),
            Sheet::Moodle => format!("참가자{id},{name},{email},상태[,{team}],,10,예,{time},-"),
            Sheet::Canvas => format!("{name},{id},{number},{login},A[,{team}]"),
            Sheet::Brightspace => format!("#{number},#{login},{name}[,{team}],#"),
        });
    }
    // Every second part stands in brackets.
    let text = lines.join("\n");
    let parts = text.split(['[', ']']);
    parts.step_by(if has_teams { 1 } else { 2 }).collect()
}

fn work_in(hand_in: &HandIn) -> Option<String> {
    fs::read_to_string(hand_in.items.first()?.path.as_ref()?).ok()
}

fn is_placed(hand_in: &HandIn) -> bool {
    !hand_in.notes.contains(&Note::NotOnRoster) && !hand_in.notes.contains(&Note::AmbiguousOnRoster)
}

/// Checks one class, and returns how many of its students got their work.
fn check(layout: Layout, sheet: Sheet, seed: u64) -> usize {
    let mut random = Rng::with_seed(seed << 16 | (layout as u64) << 8 | sheet as u64);
    let is_of_teams = OF_TEAMS.contains(&layout);
    let mut students = class(&mut random, is_of_teams);
    // Nothing could tell namesakes apart where only names are given.
    if layout == Layout::ByName || sheet == Sheet::Names {
        for (student, letter) in students.iter_mut().zip('a'..) {
            student.name.push(letter);
        }
    }
    // Nor does anything but the roster show that one student handed in for others.
    let has_teams = is_of_teams && (layout == Layout::ByOneMember || random.bool());

    let scratch = tempfile::tempdir().unwrap();
    let download = scratch.path().join("download");
    write_download(&download, layout, &students);
    let text = roster(sheet, &students, has_teams);
    let roster = Roster::parse(text.as_bytes(), Path::new("roster"), Decoder::default()).unwrap();
    let mut intake = receive(&download, &scratch.path().join("open"), &[], &[], None).unwrap();
    let enrolment = enrol(&mut intake, Some(&roster));

    let mut marked = 0;
    for (student, member) in students.iter().zip(&roster.members) {
        let is_theirs = |hand_in: &&HandIn| match &enrolment.worksheet {
            Some(sheet) => sheet.rows[member.row].student == Some(hand_in.student_id()),
            None if member.ids.is_empty() => hand_in.student == member.name,
            // The download's own number comes first, and may equal one of the roster's.
            None if sheet == Sheet::Numbered => {
                is_placed(hand_in) && hand_in.receipt.lasting_ids.last() == member.ids.first()
            }
            None => hand_in.receipt.lasting_ids.contains(&member.ids[0]),
        };
        for hand_in in intake.hand_ins.iter().filter(is_theirs) {
            if hand_in.doubt.is_none() {
                let context = format!("{layout:?}, seed {seed}, row {}:\n{text}", member.row);
                assert_eq!(work_in(hand_in), student.work, "{context}");
                marked += usize::from(student.work.is_some());
            }
        }
    }
    marked
}

#[test]
fn each_student_gets_their_own_or_their_teams_work_or_no_mark() {
    for layout in OF_STUDENTS.into_iter().chain(OF_TEAMS) {
        let mut marked = 0;
        for sheet in SHEETS {
            marked += (0..SEEDS)
                .map(|seed| check(layout, sheet, seed))
                .sum::<usize>();
        }
        // To mark nobody would be safe too. Only Canvas's anonymous ids are on no roster.
        assert_eq!(marked == 0, layout == Layout::CanvasAnonymous, "{layout:?}");
    }
}
