//! What a TA must act on.

use std::collections::BTreeSet;

use super::{BOLD, Page, YELLOW, paint, style_of};
use crate::model::results::{Advice, CaseResult, LooserRule, Report, SubmissionResult, Unassigned};
use crate::model::{Time, Verdict};
use crate::report::analysis::{
    Difficulty, by_problem, grouped, hardest, passing_with, students, verdict_counts,
};
use crate::text;

/// A line about a hint names this many students and files, and counts the rest.
const MOST_NAMES: usize = 8;
const MOST_FILES: usize = 3;
const MOST_SUSPECT_CASES: usize = 5;
/// What the verdict and the score take of a student's line.
const MARK_COLUMNS: usize = 22;

type Results<'a> = [&'a SubmissionResult];

impl Page {
    pub fn class(&mut self, report: &Report, lists_everyone: bool) {
        let problems = by_problem(report);
        for problem in &problems {
            self.gap();
            if problems.len() > 1 {
                self.line(paint(BOLD, text::one_line(problem.name)));
            }
            let results = &problem.results;
            if lists_everyone {
                self.everyone(results);
            }
            self.section(
                "JE: our failure, so no score yet. Mend it and run the same command again",
                by_reason(results, Verdict::JudgeError),
            );
            self.section(
                "Unclear hand-ins, with no score: decide by hand",
                by_reason(results, Verdict::Skipped),
            );
            self.section("MISSING", by_reason(results, Verdict::Missing));
            self.section(
                "Nothing was taken off for lateness",
                lateness_doubts(results),
            );
            self.section("Adjusted marks", adjusted(results));
            self.section("Notes", notes(results));
            self.section(
                "Close to a limit",
                results.iter().filter_map(|it| close_call(it)),
            );
            self.section(
                "Nearly everyone fails these; check the cases",
                suspect_cases(results),
            );
            self.section(
                "A looser rule in [compare] would accept more",
                looser_rules(results),
            );
            self.section("Shared hints", shared_hints(results));
        }
        if let Some(class) = &report.class {
            self.unassigned(&class.unassigned);
        }
        self.timeouts(&report.results);
        self.gap();
        self.class_summary(report);
    }

    /// Says why absent students have no score. It comes before all else.
    pub fn questions_of(&mut self, report: &Report) {
        if let Some(class) = &report.class {
            self.open_questions(&class.open_questions);
        }
    }

    pub(super) fn open_questions(&mut self, questions: &[String]) {
        self.section(
            "Students without a hand-in get no score, rather than 0, because",
            questions.to_vec(),
        );
        if !questions.is_empty() {
            self.gap();
        }
    }

    pub(super) fn unassigned(&mut self, files: &[Unassigned]) {
        let lines = files
            .iter()
            .map(|file| format!("{}: {}", file.path, file.reason));
        self.section("Files that were not graded", lines);
    }

    /// One line for each problem.
    pub fn class_summary(&mut self, report: &Report) {
        let problems = by_problem(report);
        for problem in &problems {
            let label = match problems.len() {
                1 => text::count(students(report).len(), "student"),
                _ => text::one_line(problem.name),
            };
            let results = &problem.results;
            let mut line = verdict_counts(results.iter().map(|it| it.grade.verdict()));
            let scores: Vec<f64> = results.iter().filter_map(|it| it.mark()).collect();
            if !scores.is_empty() {
                let mean = scores.iter().sum::<f64>() / scores.len() as f64;
                line += &format!("; mean score {}", text::points(mean));
            }
            self.prose(&format!("{label}: "), BOLD, &line);
        }
        self.partial_notice(report);
    }

    /// Warns where `--case` left cases out.
    pub fn partial_notice(&mut self, report: &Report) {
        if let Some(notice) = report.partial_notice() {
            self.prose("warning: ", YELLOW.bold(), notice);
        }
    }

    /// Names the students and files that make `--strict` fail.
    pub fn undecided(&mut self, names: &[String]) {
        let line = format!(
            "your decision is needed on {}",
            text::some_of(names, MOST_NAMES)
        );
        self.prose("--strict: ", YELLOW.bold(), &line);
    }

    fn everyone(&mut self, results: &Results<'_>) {
        for result in results {
            let verdict = result.grade.verdict();
            self.line(format!(
                "{} {:>12}  {}",
                paint(style_of(verdict), format!("{verdict:<7}")),
                result.mark_text(),
                text::clip(&result.student.to_string(), self.width - MARK_COLUMNS)
            ));
        }
    }
}

fn names(results: &Results<'_>, most: usize) -> String {
    text::some_of(results.iter().map(|it| it.student.to_string()), most)
}

/// A line for each remark, with all the students that it is made of.
fn by_remark(remarks: Vec<(String, &SubmissionResult)>) -> Vec<String> {
    let groups = grouped(remarks).into_iter();
    groups
        .map(|(remark, results)| format!("{}: {remark}", names(&results, usize::MAX)))
        .collect()
}

/// The students with a verdict under which nothing was judged, and why.
fn by_reason(results: &Results<'_>, verdict: Verdict) -> Vec<String> {
    let mut reasons = Vec::new();
    for result in results.iter().filter(|it| it.grade.verdict() == verdict) {
        if result.marking.is_set_by_staff() {
            continue;
        }
        let reason = match verdict {
            Verdict::JudgeError => result.grade.judge_error().unwrap_or("judge error"),
            _ => result.grade.message().unwrap_or("nothing handed in"),
        };
        reasons.push((reason.to_owned(), *result));
    }
    by_remark(reasons)
}

fn notes(results: &Results<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    for result in results {
        for note in result.open_notes() {
            notes.push((note.to_string(), *result));
        }
    }
    by_remark(notes)
}

fn lateness_doubts(results: &Results<'_>) -> Vec<String> {
    let doubts = results
        .iter()
        .filter_map(|it| Some((it.marking.lateness_doubt?, *it)));
    let groups = grouped(doubts.map(|(doubt, result)| (doubt.to_string(), result)));
    groups
        .iter()
        .map(|(doubt, results)| format!("{}: {doubt}", names(results, MOST_NAMES)))
        .collect()
}

fn adjusted(results: &Results<'_>) -> Vec<String> {
    let adjusted = results.iter().filter(|it| !it.marking.steps.is_empty());
    by_remark(
        adjusted
            .map(|it| (it.way_to_mark().join("; "), *it))
            .collect(),
    )
}

/// The slowest case on which a slightly other limit would have changed the verdict.
fn close_call(result: &SubmissionResult) -> Option<String> {
    // A program that was far too slow was killed by a signal.
    let is_narrow_miss =
        |case: &CaseResult| case.verdict == Verdict::TimeLimit && case.signal.is_none();
    let cases = result.grade.cases.iter();
    let case = cases
        .filter(|case| case.close || is_narrow_miss(case))
        .max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))?;
    Some(format!(
        "{}: {} on {} with {} and {}",
        result.student,
        case.verdict,
        case.name,
        Time::from_ms(case.cpu_ms),
        case.memory()
    ))
}

/// Where four in five of at least three students fail a case, the case itself may be wrong.
fn is_suspect(case: &Difficulty<'_>) -> bool {
    case.tried >= 3 && case.failed * 5 >= case.tried * 4
}

fn suspect_cases(results: &Results<'_>) -> Vec<String> {
    let mut suspects = hardest(results);
    suspects.retain(is_suspect);
    let mut lines = Vec::new();
    for case in suspects.iter().take(MOST_SUSPECT_CASES) {
        lines.push(format!(
            "{}: {} of {} fail it",
            case.name, case.failed, case.tried
        ));
    }
    if suspects.len() > MOST_SUSPECT_CASES {
        lines.push(format!("and {} more", suspects.len() - MOST_SUSPECT_CASES));
    }
    lines
}

/// At least three students, and a tenth of the class.
fn is_many(students: usize, class: usize) -> bool {
    students >= 3 && students * 10 >= class
}

/// A rule is named only if it helps more students than each stricter one does.
fn looser_rules(results: &Results<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    let mut most_helped = 0;
    for rule in LooserRule::ALL {
        let helped = passing_with(rule, results);
        if helped.len() <= most_helped || !is_many(helped.len(), results.len()) {
            continue;
        }
        most_helped = helped.len();
        let setting = match rule {
            LooserRule::Tokens => "mode = \"tokens\"",
            LooserRule::IgnoreCase => "ignore_case = true",
            LooserRule::Contains => "mode = \"contains\"",
            LooserRule::Numbers => "mode = \"numbers\"",
        };
        lines.push(format!(
            "`{setting}` accepts every failing output of {}: {}",
            text::count(helped.len(), "student"),
            names(&helped, MOST_NAMES)
        ));
    }
    lines
}

fn shared_hints(results: &Results<'_>) -> Vec<String> {
    let mut by_code = Vec::new();
    for result in results {
        for hint in &result.grade.hints {
            by_code.push((hint.advice.code(), *result));
        }
    }
    let mut lines = Vec::new();
    for (code, students) in grouped(by_code) {
        let hints = students.iter().flat_map(|result| &result.grade.hints);
        let advice: Vec<&Advice> = hints
            .map(|it| &it.advice)
            .filter(|it| it.code() == code)
            .collect();
        let files: BTreeSet<&String> = advice.iter().filter_map(|it| file_read(it)).collect();
        // One student who reads a file is enough, as the TA can do something about that.
        let what = if !files.is_empty() {
            let files = text::some_of(files, MOST_FILES);
            format!("read {files}; `[io] input` would judge their logic")
        } else if students.len() == 1 {
            continue;
        } else if code == "exception" {
            "ended with an uncaught exception".to_owned()
        } else {
            format!(
                "got the hint \"{}\"",
                first_sentence(&advice[0].to_string())
            )
        };
        let count = text::count(students.len(), "student");
        lines.push(format!("{count} {what}: {}", names(&students, MOST_NAMES)));
    }
    lines
}

fn file_read(advice: &Advice) -> Option<&String> {
    match advice {
        Advice::ReadsFile { path, .. } => Some(path),
        _ => None,
    }
}

fn first_sentence(text: &str) -> &str {
    let (first, _) = text.split_once(". ").unwrap_or((text, ""));
    first.trim_end_matches('.')
}
