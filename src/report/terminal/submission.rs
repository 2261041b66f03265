//! One submission's report: a heading, a few failures in full, a list of the rest, the hints, and
//! a summary on the last line.

use unicode_width::UnicodeWidthStr;

use super::failure::{Rerun, usage};
use super::{BOLD, DIM, Page, YELLOW, paint, style_of};
use crate::model::results::{CaseResult, Grade, ProblemInfo, SubmissionResult};
use crate::model::{Presentation, Show, Time, Verdict};
use crate::report::analysis::verdict_counts;
use crate::report::words::out_of;
use crate::text;

/// Unless every case is asked for, a report is about one screen.
const FAILURES_IN_FULL: usize = 3;
const MOST_LISTED: usize = 12;
/// What a listed case and a group's line take besides their names.
const CASE_COLUMNS: usize = 30;
const GROUP_COLUMNS: usize = 24;

/// Commands that the report can suggest.
#[derive(Default)]
pub struct Commands {
    pub rerun: Option<Rerun>,
    pub stress: Option<String>,
}

/// The positions of the few failures that teach most: small inputs, and each kind of failure once
/// before any kind twice.
fn best_failures(grade: &Grade, problem: Option<&ProblemInfo>) -> Vec<usize> {
    let mut by_size: Vec<_> = grade.failures().collect();
    by_size.sort_by_key(|(index, _)| {
        let input = problem.and_then(|problem| problem.input_of(*index));
        input.map_or(u64::MAX, |input| input.bytes)
    });
    let mut kinds = Vec::new();
    let mut chosen = Vec::new();
    let mut repeats = Vec::new();
    for (index, case) in by_size {
        if kinds.contains(&case.verdict) {
            repeats.push(index);
        } else {
            kinds.push(case.verdict);
            chosen.push(index);
        }
    }
    chosen.extend(repeats);
    chosen.truncate(FAILURES_IN_FULL);
    chosen.sort_unstable();
    chosen
}

impl Page {
    pub fn submission(
        &mut self,
        result: &SubmissionResult,
        problem: Option<&ProblemInfo>,
        presentation: &Presentation,
        commands: &Commands,
    ) {
        let grade = &result.grade;
        if presentation.show == Show::Summary {
            self.summary(result);
            return;
        }
        self.heading(result, problem);
        if let Some(message) = grade.message() {
            self.gap();
            self.line(paint(style_of(grade.verdict()), grade.verdict().words()));
            for line in message.lines() {
                self.prose("  ", DIM, line);
            }
        }
        self.cases(grade, problem, presentation, commands.rerun.as_ref());
        self.groups(grade);
        self.section("Rules that were broken", result.way_to_mark());
        if let Some(counterexample) = &result.counterexample {
            self.counterexample(counterexample);
        }
        self.timeouts(std::slice::from_ref(result));
        self.advice(grade, commands.stress.as_deref());
        // A report with nothing to say is its heading and its summary, on two lines.
        if self.text.lines().count() > 1 {
            self.gap();
        }
        self.summary(result);
    }

    fn heading(&mut self, result: &SubmissionResult, problem: Option<&ProblemInfo>) {
        let mut heading = String::new();
        if let Some(title) = problem.and_then(|problem| problem.title.as_ref()) {
            heading += &format!(" {title}");
        }
        heading += &format!(": {}", result.student);
        if let Some(language) = &result.grade.language {
            heading += &format!(" ({language})");
        }
        self.gap();
        self.prose(&text::one_line(&result.problem), BOLD, &heading);
    }

    fn cases(
        &mut self,
        grade: &Grade,
        problem: Option<&ProblemInfo>,
        presentation: &Presentation,
        rerun: Option<&Rerun>,
    ) {
        let shows_all = presentation.show == Show::All;
        let in_full = if shows_all {
            grade.failures().map(|(index, _)| index).collect()
        } else {
            best_failures(grade, problem)
        };
        for &index in &in_full {
            let input = problem.and_then(|problem| problem.input_of(index));
            self.failure(&grade.cases[index], input, presentation, rerun);
        }
        let mut listed = Vec::new();
        for (index, case) in grade.cases.iter().enumerate() {
            if shows_all || case.close || (case.verdict.is_failure() && !in_full.contains(&index)) {
                listed.push(case);
            }
        }
        self.list(&listed, if shows_all { usize::MAX } else { MOST_LISTED });
    }

    /// A line for each of the first `most` cases, and one for the rest.
    fn list(&mut self, cases: &[&CaseResult], most: usize) {
        let (shown, rest) = cases.split_at(cases.len().min(most));
        let Some(widest) = shown.iter().map(|case| case.name.width()).max() else {
            return;
        };
        let columns = widest.min(self.width - CASE_COLUMNS);
        self.gap();
        for case in shown {
            let remark = match case.verdict {
                Verdict::Skipped => text::one_line(case.explanation().unwrap_or_default()),
                _ => usage(case),
            };
            let mut line = format!(
                "{} {}  {}",
                paint(style_of(case.verdict), format!("{:<4}", case.verdict)),
                text::fit(&text::one_line(&case.name), columns),
                paint(DIM, remark)
            );
            if case.close {
                line += &paint(YELLOW, "  close to a limit");
            }
            self.line(line);
        }
        if !rest.is_empty() {
            let counts = verdict_counts(rest.iter().map(|case| case.verdict));
            self.line(format!(
                "… and {} more ({counts}); -v shows every case",
                rest.len()
            ));
        }
    }

    fn groups(&mut self, grade: &Grade) {
        let Some(widest) = grade.groups().iter().map(|it| it.name.width()).max() else {
            return;
        };
        let columns = widest.min(self.width - GROUP_COLUMNS);
        self.gap();
        for group in grade.groups() {
            let name = text::fit(&text::one_line(&group.name), columns);
            self.line(format!(
                "group {name}  {}",
                out_of(group.score, group.max_score)
            ));
        }
    }

    /// Mentions `--max-timeouts` where it would have saved most of a long run.
    pub(super) fn timeouts(&mut self, results: &[SubmissionResult]) {
        const SUGGESTED: usize = 3;
        const LONG_RUN_MS: f64 = 10_000.0;
        let mut total_ms = 0.0;
        let mut avoidable_ms = 0.0;
        for result in results {
            let cases = &result.grade.cases;
            let timeouts = cases
                .iter()
                .filter(|case| case.verdict == Verdict::TimeLimit);
            total_ms += cases.iter().map(|case| case.wall_ms).sum::<f64>();
            avoidable_ms += timeouts
                .skip(SUGGESTED)
                .map(|case| case.wall_ms)
                .sum::<f64>();
        }
        if total_ms > LONG_RUN_MS && avoidable_ms > total_ms / 2.0 {
            let percent = avoidable_ms / total_ms * 100.0;
            let note = format!(
                "--max-timeouts {SUGGESTED} would have saved {percent:.0}% of the time; the cases \
                 that it skips earn no points"
            );
            self.gap();
            self.prose("note: ", BOLD, &note);
        }
    }

    pub fn advice(&mut self, grade: &Grade, stress: Option<&str>) {
        let has_own_failure = grade
            .failures()
            .any(|(_, it)| it.verdict != Verdict::JudgeError);
        let stress = if has_own_failure { stress } else { None };
        if !grade.hints.is_empty() || stress.is_some() {
            self.gap();
        }
        self.hints(&grade.hints);
        for note in &grade.notes {
            self.prose("note: ", BOLD, &note.to_string());
        }
        if !grade.isolation_gaps.is_empty() {
            let gaps = grade.isolation_gaps.join("; ");
            self.prose("note: ", BOLD, &format!("isolation was partial: {gaps}"));
        }
        if let Some(command) = stress {
            self.command("find a small failing input:", command);
        }
    }

    fn summary(&mut self, result: &SubmissionResult) {
        let grade = &result.grade;
        let mut line = format!("{}/{} passed", grade.passed(), grade.total());
        let skipped = grade
            .cases
            .iter()
            .filter(|it| it.verdict == Verdict::Skipped)
            .count();
        if skipped > 0 {
            line += &format!(", {skipped} not run");
        }
        line += if grade.score().is_some() {
            ", score "
        } else {
            ", "
        };
        line += &result.mark_text();
        if let Some(case) = grade.slowest() {
            let time = Time::from_ms(case.cpu_ms);
            line += &format!(", slowest {time} on {}", text::one_line(&case.name));
        }
        let verdict = grade.verdict().to_string();
        let line = text::clip(&line, self.width - verdict.len() - 2);
        self.line(format!(
            "{}  {line}",
            paint(style_of(grade.verdict()), verdict)
        ));
    }
}
