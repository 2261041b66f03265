//! The overview's card of students who fail alike.

use std::collections::HashMap;
use std::ptr;

use super::parts::InputPart;
use crate::model::Verdict;
use crate::model::results::{CaseResult, Excerpt, ProblemInfo, SubmissionResult};
use crate::report::alike::{FailsOn, Likeness, alike};
use crate::text;

/// Smaller groups show only their members, which keeps the page of a large class small.
const MOST_WITH_EVIDENCE: usize = 40;
/// More names are folded, or they would bury the next group.
const MOST_NAMES_IN_VIEW: usize = 12;
/// The dialog has more of each text.
const SHOWN_LINES: usize = 8;
const SHOWN_COLUMNS: usize = 80;

#[derive(Default)]
pub struct Groups<'a> {
    pub shared: Vec<Group<'a>>,
    /// Those who fail like nobody else, each with how they do.
    pub alone: Vec<(Member, String)>,
}

pub struct Group<'a> {
    pub heading: String,
    pub input: Option<InputPart<'a>>,
    pub texts: Vec<Shown>,
    pub members: Vec<Member>,
}

pub struct Member {
    /// Its position in the grid's data.
    pub row: usize,
    pub name: String,
}

pub struct Shown {
    pub heading: String,
    pub text: String,
}

impl<'a> Groups<'a> {
    pub fn of(problem: Option<&'a ProblemInfo>, results: &[&'a SubmissionResult]) -> Self {
        let numbered = results.iter().enumerate();
        let rows: HashMap<_, _> = numbered
            .map(|(row, it)| (ptr::from_ref(*it), row))
            .collect();
        let member = |result: &&SubmissionResult| Member {
            row: rows[&ptr::from_ref(*result)],
            name: result.student.to_string(),
        };
        let mut groups = Self::default();
        for (likeness, members) in alike(results) {
            let way = likeness.describe();
            if let [only] = &members[..] {
                groups.alone.push((member(only), way));
                continue;
            }
            let mut group = Group {
                heading: format!("{}: {way}", text::count(members.len(), "student")),
                input: None,
                texts: Vec::new(),
                members: members.iter().map(member).collect(),
            };
            if groups.shared.len() < MOST_WITH_EVIDENCE {
                group.add_evidence(problem, &likeness, members[0]);
            }
            groups.shared.push(group);
        }
        groups.alone.sort_by_key(|(member, _)| member.row);
        groups
    }
}

impl<'a> Group<'a> {
    pub fn is_large(&self) -> bool {
        self.members.len() > MOST_NAMES_IN_VIEW
    }

    /// Adds the input, and what the `first` member made of it.
    fn add_evidence(
        &mut self,
        problem: Option<&'a ProblemInfo>,
        likeness: &Likeness<'_>,
        first: &'a SubmissionResult,
    ) {
        let whose = if likeness.has_one_output() {
            String::new()
        } else {
            format!(" ({})", first.student)
        };
        if let Some(found) = &first.counterexample {
            self.input = Some(InputPart::of_counterexample(found));
            self.show("Expected".into(), &found.expected);
            match &found.stderr {
                Some(stderr) if found.verdict == Verdict::RuntimeError => {
                    self.show_stderr(stderr, &whose);
                }
                _ => self.show(format!("Printed{whose}"), &found.actual),
            }
        } else if let FailsOn::Case { index, .. } = likeness.place {
            let input = problem.and_then(|problem| problem.input_of(index));
            self.input = input.map(InputPart::of_case);
            self.show_case(&first.grade.cases[index], &whose);
        } else if let Some(errors) = first.grade.message() {
            self.show(format!("The compiler{whose}"), errors);
        }
        // One input can have a group for each wrong output, and their headings should differ.
        if likeness.has_one_output()
            && let Some(printed) = self.texts.iter().find(|it| it.heading == "Printed")
            && printed.text.lines().count() == 1
        {
            self.heading += &format!("; printed {}", printed.text.trim());
        }
    }

    fn show_case(&mut self, case: &CaseResult, whose: &str) {
        let detail = case.detail.as_deref();
        if let Some(difference) = detail.and_then(|it| it.difference.as_ref()) {
            self.show_excerpt("Expected", &difference.expected);
            self.show_excerpt(&format!("Printed{whose}"), &difference.actual);
            return;
        }
        if let Some(output) = detail.and_then(|it| it.output.as_ref().or(it.dialogue.as_ref())) {
            self.show(format!("Printed{whose}"), output);
        }
        if !case.stderr().is_empty() {
            self.show_stderr(case.stderr(), whose);
        } else if let Some(message) = &case.message {
            self.show(format!("Why{whose}"), message);
        }
    }

    fn show_excerpt(&mut self, heading: &str, excerpt: &Excerpt) {
        let heading = match excerpt.first_line {
            0 | 1 => heading.to_owned(),
            line => format!("{heading}, from line {line}"),
        };
        self.show(heading, &excerpt.lines.join("\n"));
    }

    fn show_stderr(&mut self, stderr: &str, whose: &str) {
        self.texts.push(Shown {
            heading: format!("Standard error{whose}"),
            text: text::last_lines(stderr, SHOWN_LINES, SHOWN_COLUMNS),
        });
    }

    fn show(&mut self, heading: String, whole: &str) {
        let text = match whole {
            "" => "(nothing)".to_owned(),
            _ => text::first_lines(whole, SHOWN_LINES, SHOWN_COLUMNS),
        };
        self.texts.push(Shown { heading, text });
    }
}
