//! A term's gradebook: one report in which every student has a result on every problem.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Part;
use super::assignments::names_in;
use super::people::{Person, people};
use crate::error::{Result, refuse};
use crate::model::Verdict;
use crate::model::results::{
    CaseResult, ClassInfo, Grade, Outcome, Report, StudentId, SubmissionResult,
};
use crate::text;

/// Stands where a class's report names its kind of download. Saved results hold it.
const TERM_LAYOUT: &str = "several assignments";
const MOST_NAMESAKES: usize = 20;

/// Whether these are the results of several assignments.
pub fn is_term(report: &Report) -> bool {
    let class = report.class.as_ref();
    class.is_some_and(|class| class.layout == TERM_LAYOUT)
}

/// One student's row.
struct Row {
    student: StudentId,
    /// Who they are in each assignment that has them, by its position.
    known_as: HashMap<usize, StudentId>,
    is_in_doubt: bool,
}

/// Joins whole assignments. Nothing in the result can go back to an LMS.
pub fn gradebook(mut assignments: Vec<Part>) -> Result<Report> {
    let labels = labels(&assignments);
    name_problems_apart(&mut assignments, &labels)?;
    let rows = rows(&assignments, &labels);

    let mut term = Report::default();
    let mut class = ClassInfo {
        layout: TERM_LAYOUT.to_owned(),
        open_questions: Vec::from_iter(question_of_namesakes(&rows)),
        ..ClassInfo::default()
    };
    for (position, (part, label)) in assignments.into_iter().zip(&labels).enumerate() {
        let report = part.report;
        term.results
            .extend(results_in(position, report.results, &rows, label));
        term.problems.extend(report.problems);
        term.findings.extend(report.findings);
        term.is_partial |= report.is_partial;
        let own = report.class.unwrap_or_default();
        for question in own.open_questions {
            class.open_questions.push(format!("{label}: {question}"));
        }
        for mut file in own.unassigned {
            file.path = format!("{label}: {}", file.path);
            class.unassigned.push(file);
        }
    }
    term.class = Some(class);
    Ok(term)
}

/// A name for each assignment: from its problems' path, or else from that of its results.
fn labels(assignments: &[Part]) -> Vec<String> {
    let classes = assignments.iter().filter_map(|it| it.report.class.as_ref());
    let folders: Vec<_> = classes.map(|class| class.assignment.as_str()).collect();
    let files: Vec<_> = assignments
        .iter()
        .map(|it| it.file.trim_end_matches(".json"))
        .collect();
    distinct_parts(&folders)
        .or_else(|| distinct_parts(&files))
        .unwrap_or_else(|| files.into_iter().map(str::to_owned).collect())
}

/// Each path without the start and the end that all share. `None` unless that tells them apart.
fn distinct_parts(paths: &[&str]) -> Option<Vec<String>> {
    let mut paths: Vec<_> = paths.iter().map(|path| names_in(path)).collect();
    while paths
        .iter()
        .all(|it| it.len() > 1 && it.last() == paths[0].last())
    {
        for path in &mut paths {
            path.pop();
        }
    }
    while paths
        .iter()
        .all(|it| it.len() > 1 && it.first() == paths[0].first())
    {
        for path in &mut paths {
            path.remove(0);
        }
    }
    let labels: Vec<_> = paths.iter().map(|path| path.join("/")).collect();
    let distinct: HashSet<_> = labels.iter().filter(|it| !it.is_empty()).collect();
    (distinct.len() == labels.len()).then_some(labels)
}

/// A problem name that two assignments have.
fn repeated_name(assignments: &[Part]) -> Option<&str> {
    let mut seen = HashSet::new();
    for problem in assignments.iter().flat_map(|it| &it.report.problems) {
        if !seen.insert(&problem.name) {
            return Some(&problem.name);
        }
    }
    None
}

/// Where the problems' own names do not tell the columns apart, their assignments' names do.
fn name_problems_apart(assignments: &mut [Part], labels: &[String]) -> Result<()> {
    if repeated_name(assignments).is_none() {
        return Ok(());
    }
    for (Part { report, .. }, label) in assignments.iter_mut().zip(labels) {
        let has_several = report.problems.len() > 1;
        let of_problems = report.problems.iter_mut().map(|it| &mut it.name);
        let of_results = report.results.iter_mut().map(|it| &mut it.problem);
        for name in of_problems.chain(of_results) {
            *name = if has_several {
                format!("{label}/{name}")
            } else {
                label.clone()
            };
        }
    }
    if let Some(name) = repeated_name(assignments) {
        refuse!(
            "two assignments would both be called {}; give their results' folders different names",
            text::one_line(name)
        );
    }
    Ok(())
}

fn rows(assignments: &[Part], labels: &[String]) -> Vec<Row> {
    let reports: Vec<_> = assignments.iter().map(|it| &it.report).collect();
    let mut taken = HashSet::new();
    let mut rows = Vec::new();
    for person in people(&reports) {
        let mut student = id_for_term(&person);
        if person.is_in_doubt || taken.contains(&student) {
            // No other person has this id in this assignment.
            let first = &person.entries[0];
            let place = format!("in {}", labels[first.assignment]);
            student.lms_id = Some(match &first.student.lms_id {
                Some(id) => format!("{id} {place}"),
                None => place,
            });
        }
        taken.insert(student.clone());
        let entries = person.entries.iter();
        rows.push(Row {
            student,
            known_as: entries
                .map(|it| (it.assignment, it.student.clone()))
                .collect(),
            is_in_doubt: person.is_in_doubt,
        });
    }
    rows
}

/// The first assignment's name, with the LMS's id if that never changed, and else a lasting one.
fn id_for_term(person: &Person<'_>) -> StudentId {
    let mut student = person.entries[0].student.clone();
    if person
        .entries
        .iter()
        .any(|it| it.student.lms_id != student.lms_id)
    {
        student.lms_id = person.lasting_ids().next().map(str::to_owned);
    }
    student
}

fn question_of_namesakes(rows: &[Row]) -> Option<String> {
    let in_doubt = rows.iter().filter(|row| row.is_in_doubt);
    let names: BTreeSet<_> = in_doubt
        .map(|row| text::one_line(&row.student.name))
        .collect();
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "nothing tells which students of one name belong together, so they keep separate rows \
         with no total: {}; grade each assignment again with a --roster that has email addresses \
         or student numbers",
        text::some_of(names, MOST_NAMESAKES)
    ))
}

/// One assignment's results under the term's ids, and one with no score for each absent student.
fn results_in(
    assignment: usize,
    mut results: Vec<SubmissionResult>,
    rows: &[Row],
    label: &str,
) -> Vec<SubmissionResult> {
    let rows_by_id: HashMap<_, _> = rows
        .iter()
        .filter_map(|row| Some((row.known_as.get(&assignment)?, row)))
        .collect();
    let mut examples: HashMap<String, Grade> = HashMap::new();
    let mut present = HashSet::new();
    for result in &mut results {
        result.student = rows_by_id[&result.student].student.clone();
        result.receipt.return_path = None;
        present.insert((result.student.clone(), result.problem.clone()));
        examples
            .entry(result.problem.clone())
            .or_insert_with(|| result.grade.clone());
    }
    for (problem, example) in &examples {
        for row in rows {
            if !present.contains(&(row.student.clone(), problem.clone())) {
                let mut absent = SubmissionResult::new(problem, "", absence(example, row, label));
                absent.student = row.student.clone();
                results.push(absent);
            }
        }
    }
    results
}

/// A grade with no score, on the problem of `example`. The student may have joined late, or go by
/// another name there, so 0 would be a guess.
fn absence(example: &Grade, row: &Row, label: &str) -> Grade {
    let reason = if row.is_in_doubt {
        format!("not told apart from a namesake in the results of {label}")
    } else {
        format!("not in the results of {label}; grade it with a --roster that has this student")
    };
    let cases = example.cases.iter();
    Grade {
        outcome: Outcome::Unclear { reason },
        cases: cases
            .map(|case| CaseResult::not_run(&case.name, Verdict::Skipped, None))
            .collect(),
        language: None,
        notes: Vec::new(),
        hints: Vec::new(),
        deductions: Vec::new(),
        ..example.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_what_tells_a_path_from_the_others() {
        for (paths, expected) in [
            (["hw1/tests", "./hw2/tests/"], Some("hw1 hw2")),
            (
                ["/c/hw1/graded/results", "/c/hw2/graded/results"],
                Some("hw1 hw2"),
            ),
            (["out/a", "out/b"], Some("a b")),
            (["tests", "../tests"], None),
            (["", "hw2"], None),
        ] {
            let labels = distinct_parts(&paths).map(|labels| labels.join(" "));
            assert_eq!(labels.as_deref(), expected, "{paths:?}");
        }
    }
}
