//! What a TA must act on.

use super::{BOLD, DIM, Page, YELLOW, paint, style_of};
use crate::model::results::{Report, SubmissionResult};
use crate::model::{Time, Verdict};
use crate::report::analysis::{by_problem, grouped, hardest, students, verdict_counts};
use crate::report::{score_text, student_text};
use crate::text;

const MOST_NAMES: usize = 8;

fn names(results: &[&SubmissionResult], most: usize) -> String {
    text::some_of(results.iter().map(|result| student_text(result)), most)
}

impl Page {
    pub fn class(&mut self, report: &Report, lists_everyone: bool) {
        let problems = by_problem(report);
        for (name, results) in &problems {
            self.gap();
            if problems.len() > 1 {
                self.line(paint(BOLD, text::one_line(name)));
            }
            for result in results.iter().filter(|_| lists_everyone) {
                let verdict = paint(style_of(result.verdict), format!("{:<7}", result.verdict));
                self.line(format!(
                    "{verdict} {:>12}  {}",
                    score_text(result),
                    text::clip(&student_text(result), self.width - 22)
                ));
            }
            self.hand_ins(results);
            self.patterns(results);
        }
        let unassigned = report.class.iter().flat_map(|class| &class.unassigned);
        self.section(
            "Files that were not graded",
            unassigned.map(|file| format!("{}: {}", file.path, file.reason)),
        );
        self.timeouts(&Vec::from_iter(&report.results));
        self.gap();
        self.class_summary(report);
    }

    pub fn class_summary(&mut self, report: &Report) {
        let problems = by_problem(report);
        for (name, results) in &problems {
            let scores = Vec::from_iter(results.iter().filter_map(|result| result.score));
            let mean = (!scores.is_empty()).then(|| {
                format!(
                    "; mean score {}",
                    text::points(scores.iter().sum::<f64>() / scores.len() as f64)
                )
            });
            let label = if problems.len() > 1 {
                text::one_line(name)
            } else {
                text::count(students(report).len(), "student")
            };
            self.prose(
                &format!("{label}: "),
                BOLD,
                &(verdict_counts(results.iter().map(|result| result.verdict))
                    + &mean.unwrap_or_default()),
            );
        }
    }

    /// Mentions `--max-timeouts` where it would have saved most of a long run.
    pub fn timeouts(&mut self, results: &[&SubmissionResult]) {
        const KEPT: usize = 3;
        const LONG_RUN_MS: f64 = 10_000.0;
        let total: f64 = results
            .iter()
            .flat_map(|result| &result.cases)
            .map(|case| case.wall_ms)
            .sum();
        let timeouts = results.iter().flat_map(|result| {
            result
                .cases
                .iter()
                .filter(|case| case.verdict == Verdict::TimeLimit)
                .skip(KEPT)
        });
        let avoidable: f64 = timeouts.map(|case| case.wall_ms).sum();
        if total > LONG_RUN_MS && avoidable > total / 2.0 {
            let share = avoidable / total * 100.0;
            self.gap();
            self.prose("note: ", BOLD, &format!("--max-timeouts {KEPT} would have saved {share:.0}% of the time; the cases that it skips earn no points"));
        }
    }

    pub fn section(&mut self, heading: &str, items: impl IntoIterator<Item = String>) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 {
                self.gap();
                self.line(paint(YELLOW.bold(), heading));
            }
            self.prose("  - ", DIM, &item);
        }
    }

    fn hand_ins(&mut self, results: &[&SubmissionResult]) {
        let with = |verdict| {
            results
                .iter()
                .copied()
                .filter(move |result| result.verdict == verdict)
        };
        let by_reason = |groups: Vec<(&str, Vec<&SubmissionResult>)>| {
            Vec::from_iter(
                groups
                    .into_iter()
                    .map(|(reason, results)| format!("{}: {reason}", names(&results, usize::MAX))),
            )
        };
        let errors = grouped(
            with(Verdict::JudgeError)
                .map(|result| (result.judge_error().unwrap_or("judge error"), result)),
        );
        self.section(
            "JE: our failure, so no score yet. Mend it and run the same command again",
            by_reason(errors),
        );
        let messages = |verdict| {
            grouped(with(verdict).map(|result| {
                (
                    result.message.as_deref().unwrap_or("nothing handed in"),
                    result,
                )
            }))
        };
        self.section(
            "Unclear hand-ins, with no score: decide by hand",
            by_reason(messages(Verdict::Skipped)),
        );
        self.section("MISSING", by_reason(messages(Verdict::Missing)));
        let notes = results
            .iter()
            .flat_map(|result| result.notes.iter().map(|note| (note.as_str(), *result)));
        let needs_eyes = |(note, result): &(&str, &SubmissionResult)| {
            ["roster", "late", "timeout"]
                .iter()
                .any(|word| note.split([' ', ':']).any(|own| own.starts_with(word)))
                || (note.contains("passed over") && result.verdict != Verdict::Accepted)
        };
        self.section("Notes", by_reason(grouped(notes.filter(needs_eyes))));
    }

    fn patterns(&mut self, results: &[&SubmissionResult]) {
        let close_calls = results.iter().filter_map(|result| {
            let is_narrow_miss = |case: &&crate::model::results::CaseResult| {
                case.verdict == Verdict::TimeLimit && case.signal.is_none()
            };
            let case = result
                .cases
                .iter()
                .filter(|case| case.close || is_narrow_miss(case))
                .max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))?;
            let memory = crate::model::Size(case.memory_kib.saturating_mul(1024));
            Some(format!(
                "{}: {} on {} with {} and {memory}",
                student_text(result),
                case.verdict,
                case.name,
                Time::from_ms(case.cpu_ms)
            ))
        });
        self.section("Close to a limit", close_calls);

        let suspects = Vec::from_iter(
            hardest(results)
                .into_iter()
                .filter(|case| case.tried >= 3 && case.failed * 5 >= case.tried * 4),
        );
        let lines = suspects
            .iter()
            .take(5)
            .map(|case| format!("{}: {} of {} fail it", case.name, case.failed, case.tried));
        self.section(
            "Nearly everyone fails these; check the cases",
            lines.chain((suspects.len() > 5).then(|| format!("and {} more", suspects.len() - 5))),
        );

        let hints = grouped(results.iter().flat_map(|result| {
            result
                .hints
                .iter()
                .map(|hint| (hint.code.as_str(), *result))
        }));
        let shared = hints
            .into_iter()
            .filter(|(code, results)| results.len() > 1 || *code == "reads-file")
            .map(|(code, results)| {
                let texts = || {
                    results
                        .iter()
                        .flat_map(|result| &result.hints)
                        .filter(|hint| hint.code == code)
                        .map(|hint| hint.text.as_str())
                };
                let what = match code {
                    "reads-file" => {
                        let files: std::collections::BTreeSet<_> =
                            texts().filter_map(|text| text.rsplit('"').nth(1)).collect();
                        format!(
                            "read {}; `[io] input` would judge their logic",
                            text::some_of(files, 3)
                        )
                    }
                    "exception" => "ended with an uncaught exception".to_owned(),
                    _ => format!(
                        "got the hint \"{}\"",
                        texts()
                            .next()
                            .and_then(|text| text.split(". ").next())
                            .unwrap_or(code)
                            .trim_end_matches('.')
                    ),
                };
                format!(
                    "{} {what}: {}",
                    text::count(results.len(), "student"),
                    names(&results, MOST_NAMES)
                )
            });
        self.section("Shared hints", shared);
    }
}
