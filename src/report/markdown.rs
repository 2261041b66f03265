//! Markdown, for a pull request or a CI job's summary.

use super::{Export, plain};
use crate::model::Time;
use crate::model::results::{Report, SubmissionResult};
use crate::text;

pub const MARKDOWN: Export = Export::new("markdown", "A summary in Markdown", |report| {
    Ok(render(report).into_bytes())
});

/// A comment on a pull request has to stay short.
const FAILURES_IN_FULL: usize = 3;
const MOST_LISTED: usize = 100;

fn render(report: &Report) -> String {
    let mut page = String::new();
    if let Some(notice) = report.partial_notice() {
        page += &format!("**{notice}**\n\n");
    }
    page += "| submission | problem | verdict | score | passed |\n";
    page += "|---|---|---|--:|--:|\n";
    for result in &report.results {
        page += &format!(
            "| {} | {} | {} | {} | {}/{} |\n",
            escaped(&result.student),
            escaped(&result.problem),
            result.grade.verdict(),
            result.mark_text(),
            result.grade.passed(),
            result.grade.total()
        );
    }
    page.push('\n');
    for result in &report.results {
        let mut lines = result.way_to_mark();
        if let Some(comment) = &result.marking.comment {
            lines.push(comment.clone());
        }
        if !lines.is_empty() {
            let line = format!(
                "{} on {}: {}",
                result.student,
                result.problem,
                lines.join("; ")
            );
            page += &format!("- {}\n", escaped(&line));
        }
    }
    for finding in &report.findings {
        page += &format!("- {}\n", escaped(&finding.observation.to_string()));
    }
    for result in &report.results {
        if report.class.is_none() && result.grade.verdict().is_failure() {
            page += &details(report, result);
        }
    }
    page.trim_end().to_owned() + "\n"
}

fn details(report: &Report, result: &SubmissionResult) -> String {
    let grade = &result.grade;
    let mut page = format!(
        "## {}: {}\n\n",
        escaped(&result.student),
        grade.verdict().words()
    );
    for hint in &grade.hints {
        page += &format!("> {}\n\n", escaped(&hint.advice));
        if let Some(line) = &hint.line {
            page += &fenced(&plain::source_line(line));
        }
    }
    if let Some(message) = grade.message() {
        page += &fenced(message);
    }
    if let Some(counterexample) = &result.counterexample {
        page += &fenced(&plain::counterexample(counterexample));
    }
    let problem = report.problem(&result.problem);
    for (index, case) in grade.failures().take(FAILURES_IN_FULL) {
        let input = problem.and_then(|problem| problem.input_of(index));
        page += &format!("### {}: {}\n\n", escaped(&case.name), case.verdict.words());
        page += &fenced(&plain::explanation(case, input));
    }
    for (_, case) in grade.failures().skip(FAILURES_IN_FULL).take(MOST_LISTED) {
        let time = Time::from_ms(case.cpu_ms);
        page += &format!(
            "- {}: {}, {time}\n",
            escaped(&case.name),
            case.verdict.words()
        );
    }
    page + "\n"
}

/// One line in which nothing is markup, a mention or a formula.
fn escaped(content: &impl ToString) -> String {
    let mut escaped = String::new();
    for character in text::one_line(content.to_string()).chars() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            _ if "\\`*_[]|#~!@$".contains(character) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A code block that nothing in `content` can end.
fn fenced(content: &str) -> String {
    let longest_run = content.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest_run + 1).max(3));
    let content = text::escape_controls(content);
    format!("{fence}text\n{}\n{fence}\n\n", content.trim_end())
}
