//! What the results of a class say, taken together.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::Verdict;
use crate::model::results::{Report, SubmissionResult};
use crate::text;

/// One student's results: one for each problem.
pub struct Student<'a>(pub Vec<&'a SubmissionResult>);

/// In the order of the report.
pub fn students(report: &Report) -> Vec<Student<'_>> {
    let mut students: Vec<Student<'_>> = Vec::new();
    let mut places = BTreeMap::new();
    for result in &report.results {
        let is_same = |place: &&usize| {
            students[**place]
                .0
                .iter()
                .all(|earlier| earlier.problem != result.problem)
        };
        match places.get(&result.student()).filter(is_same) {
            Some(&place) => students[place].0.push(result),
            None => {
                places.insert(result.student(), students.len());
                students.push(Student(vec![result]));
            }
        }
    }
    students
}

impl Student<'_> {
    /// `None` if any part has no score: a total that left it out would cost marks.
    pub fn score(&self) -> Option<f64> {
        self.0.iter().map(|result| result.score).sum()
    }

    pub fn max_score(&self) -> f64 {
        self.0.iter().map(|result| result.max_score).sum()
    }

    pub fn verdict(&self) -> Verdict {
        let verdicts = || self.0.iter().map(|result| result.verdict);
        let unscored = [Verdict::JudgeError, Verdict::Skipped]
            .into_iter()
            .find(|verdict| verdicts().any(|own| own == *verdict));
        unscored
            .or_else(|| verdicts().find(|verdict| *verdict != Verdict::Accepted))
            .unwrap_or(Verdict::Accepted)
    }

    /// Everything that a gradebook should say besides the score.
    pub fn notes(&self) -> String {
        let mut notes = Vec::new();
        for result in &self.0 {
            let reason = result.judge_error().or(result.unusable());
            for note in reason
                .into_iter()
                .chain(result.notes.iter().map(String::as_str))
            {
                let is_shared = self.0.iter().all(|other| {
                    other.notes.iter().any(|theirs| theirs == note)
                        || other.message.as_deref() == Some(note)
                });
                let note = if is_shared || self.0.len() == 1 {
                    note.to_owned()
                } else {
                    format!("{}: {note}", result.problem)
                };
                if !notes.contains(&note) {
                    notes.push(note);
                }
            }
        }
        notes.join("; ")
    }
}

/// The results for each problem, in the order in which the problems first appear.
pub fn by_problem(report: &Report) -> Vec<(&str, Vec<&SubmissionResult>)> {
    let mut problems: Vec<(&str, Vec<_>)> = Vec::new();
    for result in &report.results {
        match problems
            .iter_mut()
            .find(|(name, _)| *name == result.problem)
        {
            Some((_, results)) => results.push(result),
            None => problems.push((&result.problem, vec![result])),
        }
    }
    problems
}

/// Puts results with the same key together, the largest group first.
pub fn grouped<'a, K: Ord>(
    results: impl IntoIterator<Item = (K, &'a SubmissionResult)>,
) -> Vec<(K, Vec<&'a SubmissionResult>)> {
    let mut groups: BTreeMap<K, Vec<_>> = BTreeMap::new();
    results
        .into_iter()
        .for_each(|(key, result)| groups.entry(key).or_default().push(result));
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, members)| Reverse(members.len()));
    groups
}

/// "12 AC, 3 WA".
pub fn verdict_counts(verdicts: impl IntoIterator<Item = Verdict>) -> String {
    let mut counts = BTreeMap::new();
    verdicts
        .into_iter()
        .for_each(|verdict| *counts.entry(verdict).or_insert(0) += 1);
    counts
        .iter()
        .map(|(verdict, count)| format!("{count} {verdict}"))
        .collect::<Vec<_>>()
        .join(", ")
}

pub struct Difficulty<'a> {
    pub name: &'a str,
    pub failed: usize,
    pub tried: usize,
}

/// The cases that anyone fails, the hardest first.
pub fn hardest<'a>(results: &[&'a SubmissionResult]) -> Vec<Difficulty<'a>> {
    let mut cases: Vec<Difficulty<'_>> = Vec::new();
    for (index, case) in results
        .iter()
        .flat_map(|result| result.cases.iter().enumerate())
    {
        if index == cases.len() {
            cases.push(Difficulty {
                name: &case.name,
                failed: 0,
                tried: 0,
            });
        }
        if !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError) {
            cases[index].tried += 1;
            cases[index].failed += usize::from(case.verdict.is_failure());
        }
    }
    cases.retain(|case| case.failed > 0);
    cases.sort_by_key(|case| Reverse(case.failed));
    cases
}

/// What one comment could cover: students who fail in the same way.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness<'a> {
    Input(&'a str),
    Cases(Vec<(&'a str, Verdict)>),
    DoesNotCompile,
}

impl Likeness<'_> {
    pub fn describe(&self) -> String {
        match self {
            Self::Input(_) => "broken by this input".into(),
            Self::DoesNotCompile => "compile error".into(),
            Self::Cases(cases) => {
                let (counts, names) = (
                    verdict_counts(cases.iter().map(|case| case.1)),
                    cases.iter().map(|case| case.0),
                );
                format!("{counts} on {}", text::some_of(names, 4))
            }
        }
    }
}

pub fn alike<'a>(
    results: &[&'a SubmissionResult],
) -> Vec<(Likeness<'a>, Vec<&'a SubmissionResult>)> {
    let likeness = |result: &'a SubmissionResult| match (&result.counterexample, result.verdict) {
        (Some(found), _) => Some(Likeness::Input(&found.input)),
        (_, Verdict::CompileError) => Some(Likeness::DoesNotCompile),
        (_, Verdict::JudgeError) => None,
        (_, verdict) => verdict.is_failure().then(|| {
            Likeness::Cases(
                result
                    .failures()
                    .map(|(_, case)| (case.name.as_str(), case.verdict))
                    .collect(),
            )
        }),
    };
    grouped(
        results
            .iter()
            .filter_map(|result| Some((likeness(result)?, *result))),
    )
}

/// How many scores lie in each tenth of the range, and how many are full.
pub fn distribution(results: &[&SubmissionResult]) -> [usize; 11] {
    let mut counts = [0; 11];
    for share in results
        .iter()
        .filter_map(|result| Some(result.score? / result.max_score))
    {
        counts[((share * 10.0 + 1e-9) as usize).min(10)] += 1;
    }
    counts
}
