//! What the results of a class say, taken together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use crate::model::Verdict;
use crate::model::results::{Clue, Grade, LooserRule, Report, StudentId, SubmissionResult};

/// One student's results: one for each problem, and at least one.
pub struct Student<'a> {
    pub results: Vec<&'a SubmissionResult>,
}

/// In the order of the report. A second result for one problem is taken for another submission.
pub fn students(report: &Report) -> Vec<Student<'_>> {
    let mut students: Vec<Student<'_>> = Vec::new();
    let mut positions: HashMap<&StudentId, usize> = HashMap::new();
    for result in &report.results {
        if let Some(&position) = positions.get(&result.student)
            && students[position].result_on(&result.problem).is_none()
        {
            students[position].results.push(result);
            continue;
        }
        positions.insert(&result.student, students.len());
        students.push(Student {
            results: vec![result],
        });
    }
    students
}

impl<'a> Student<'a> {
    pub fn id(&self) -> &'a StudentId {
        &self.results[0].student
    }

    pub fn grades(&self) -> impl Iterator<Item = &'a Grade> {
        self.results.iter().map(|result| &result.grade)
    }

    pub fn result_on(&self, problem: &str) -> Option<&'a SubmissionResult> {
        self.results
            .iter()
            .copied()
            .find(|it| it.problem == problem)
    }

    /// `None` if any part has no score: a total that left it out would cost marks.
    pub fn score(&self) -> Option<f64> {
        self.results.iter().map(|result| result.mark()).sum()
    }

    /// What staff wrote for the student, on any of the problems.
    pub fn comments(&self) -> impl Iterator<Item = &'a str> {
        self.results
            .iter()
            .filter_map(|it| it.marking.comment.as_deref())
    }

    pub fn max_score(&self) -> f64 {
        self.grades().map(|grade| grade.max_score).sum()
    }

    /// What leaves the total open comes first, and then the first problem that is not accepted.
    pub fn verdict(&self) -> Verdict {
        let verdicts: Vec<Verdict> = self.grades().map(Grade::verdict).collect();
        for unscored in [Verdict::JudgeError, Verdict::Skipped] {
            if verdicts.contains(&unscored) {
                return unscored;
            }
        }
        let first_failure = verdicts.into_iter().find(|it| *it != Verdict::Accepted);
        first_failure.unwrap_or(Verdict::Accepted)
    }

    /// Everything that a gradebook should say besides the score. What holds for only some of the
    /// problems is said with the problem's name.
    pub fn notes(&self) -> String {
        let by_problem: Vec<Vec<String>> = self.results.iter().map(|it| remarks(it)).collect();
        let mut notes = Vec::new();
        for (result, own) in self.results.iter().zip(&by_problem) {
            for remark in own {
                let note = if by_problem.iter().all(|other| other.contains(remark)) {
                    remark.clone()
                } else {
                    format!("{}: {remark}", result.problem)
                };
                if !notes.contains(&note) {
                    notes.push(note);
                }
            }
        }
        notes.join("; ")
    }
}

/// Why nothing was judged, if so, the notes, and the way to the mark.
fn remarks(result: &SubmissionResult) -> Vec<String> {
    let grade = &result.grade;
    let mut remarks = Vec::new();
    if let Some(reason) = grade.judge_error().or(grade.why_no_program()) {
        remarks.push(reason.to_owned());
    }
    remarks.extend(grade.notes.iter().map(ToString::to_string));
    if let Some(doubt) = result.marking.lateness_doubt {
        remarks.push(doubt.to_string());
    }
    if !result.marking.steps.is_empty() {
        remarks.push(result.way_to_mark().join(", "));
    }
    if let Some(comment) = &result.marking.comment {
        remarks.push(format!("comment: {comment}"));
    }
    remarks
}

/// Everyone's results on one problem.
pub struct ProblemResults<'a> {
    pub name: &'a str,
    pub results: Vec<&'a SubmissionResult>,
}

/// In the order in which the problems first appear.
pub fn by_problem(report: &Report) -> Vec<ProblemResults<'_>> {
    let mut problems: Vec<ProblemResults<'_>> = Vec::new();
    for result in &report.results {
        match problems.iter_mut().find(|it| it.name == result.problem) {
            Some(problem) => problem.results.push(result),
            None => problems.push(ProblemResults {
                name: &result.problem,
                results: vec![result],
            }),
        }
    }
    problems
}

/// Puts results with the same key together, the largest group first.
pub fn grouped<'a, K: Ord>(
    results: impl IntoIterator<Item = (K, &'a SubmissionResult)>,
) -> Vec<(K, Vec<&'a SubmissionResult>)> {
    let mut groups: BTreeMap<K, Vec<_>> = BTreeMap::new();
    for (key, result) in results {
        groups.entry(key).or_default().push(result);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, members)| Reverse(members.len()));
    groups
}

/// "12 AC, 3 WA".
pub fn verdict_counts(verdicts: impl IntoIterator<Item = Verdict>) -> String {
    let mut counts = BTreeMap::new();
    for verdict in verdicts {
        *counts.entry(verdict).or_insert(0) += 1;
    }
    let parts = counts
        .iter()
        .map(|(verdict, count)| format!("{count} {verdict}"));
    parts.collect::<Vec<_>>().join(", ")
}

/// How many of those who ran a case failed it.
pub struct Difficulty<'a> {
    /// The case's position in the problem.
    pub index: usize,
    pub name: &'a str,
    pub failed: usize,
    pub tried: usize,
}

/// The cases that anyone fails, the hardest first.
pub fn hardest<'a>(results: &[&'a SubmissionResult]) -> Vec<Difficulty<'a>> {
    let mut cases: Vec<Difficulty<'_>> = Vec::new();
    for result in results {
        for (index, case) in result.grade.cases.iter().enumerate() {
            if index == cases.len() {
                cases.push(Difficulty {
                    index,
                    name: &case.name,
                    failed: 0,
                    tried: 0,
                });
            }
            if matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError) {
                continue;
            }
            cases[index].tried += 1;
            if case.verdict.is_failure() {
                cases[index].failed += 1;
            }
        }
    }
    cases.retain(|case| case.failed > 0);
    cases.sort_by_key(|case| Reverse(case.failed));
    cases
}

/// The students who fail, and whose every failing output `rule` would accept.
pub fn passing_with<'a>(
    rule: LooserRule,
    results: &[&'a SubmissionResult],
) -> Vec<&'a SubmissionResult> {
    let clue = Clue::PassesWith(rule);
    let mut passing = results.to_vec();
    passing.retain(|result| {
        let mut failures = result.grade.failures();
        result.grade.verdict() == Verdict::WrongAnswer
            && failures.all(|(_, case)| case.clues().contains(&clue))
    });
    passing
}

/// How many scores lie in each tenth of the range, and last how many are full.
pub fn distribution(results: &[&SubmissionResult]) -> [usize; 11] {
    /// Keeps 0.7, which is a little less as a float, in its own tenth.
    const ROUNDING: f64 = 1e-9;
    let mut counts = [0; 11];
    for result in results {
        if let Some(score) = result.mark() {
            let tenth = (score / result.grade.max_score * 10.0 + ROUNDING) as usize;
            counts[tenth.min(10)] += 1;
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Note;
    use crate::model::results::Outcome;
    use crate::report::samples::{report, result, scored};

    fn on_two_problems(first: Outcome, second: Outcome) -> Report {
        let mut results = vec![
            result("student-01", first, vec![]),
            result("student-01", second, vec![]),
        ];
        results[1].problem = "q".into();
        report(results)
    }

    #[test]
    fn a_part_without_a_score_leaves_the_total_open() {
        let report = on_two_problems(scored(40.0), Outcome::OurFailure { cause: None });
        let student = &students(&report)[0];
        assert_eq!(student.score(), None);
        assert_eq!(student.verdict(), Verdict::JudgeError);
    }

    #[test]
    fn a_note_names_its_problem_unless_it_holds_for_all() {
        let mut report = on_two_problems(scored(40.0), scored(50.0));
        report.results[0].grade.notes = vec![Note::Late];
        report.results[1].grade.notes = vec![Note::Late, Note::NotOnRoster];
        assert_eq!(students(&report)[0].notes(), "late; q: not on the roster");
    }
}
