//! Markdown, for a pull request or a CI job's summary.

use std::fmt::Write;

use super::{diff, score_text, student_text};
use crate::model::Time;
use crate::model::results::{CaseResult, Counterexample, InputPreview, Report, SubmissionResult};
use crate::text;

const FAILURES_IN_FULL: usize = 3;
const MOST_LISTED: usize = 100;

fn labelled<'a>(parts: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) -> String {
    let part = |(label, text): (&str, Option<&str>)| {
        Some(format!(
            "{label}{}\n",
            text::escape_controls(text?).trim_end()
        ))
    };
    parts
        .into_iter()
        .filter_map(part)
        .collect::<Vec<_>>()
        .join("\n")
}

/// All that is known about one case, as plain text.
pub fn explanation(case: &CaseResult, input: Option<&InputPreview>) -> String {
    let detail = case.detail.as_deref();
    let difference = detail
        .and_then(|it| it.difference.as_ref())
        .map(diff::plain);
    labelled([
        ("", case.message.as_deref()),
        ("input:\n", input.map(|input| input.text.as_str())),
        (
            "difference (- expected, + printed):\n",
            difference.as_deref(),
        ),
        ("output:\n", detail.and_then(|it| it.output.as_deref())),
        (
            "dialogue (< to the program, > from it):\n",
            detail.and_then(|it| it.dialogue.as_deref()),
        ),
        (
            "for staff:\n",
            detail.and_then(|it| it.staff_message.as_deref()),
        ),
        (
            "standard error:\n",
            detail.and_then(|it| it.stderr.as_deref()),
        ),
    ])
}

pub fn counterexample(found: &Counterexample) -> String {
    let picture = found
        .picture
        .as_ref()
        .and_then(|picture| picture.text.as_deref());
    let heading = format!("{} on this input:\n", found.verdict.words());
    labelled([
        (&*heading, Some(&*found.input)),
        ("", picture),
        ("expected:\n", Some(&found.expected)),
        ("printed:\n", Some(&found.actual)),
    ])
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        _ if "\\`*_[]|#~!@$".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    text::one_line(text).chars().map(escape).collect()
}

/// A code block that nothing in `text` can end.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest + 1).max(3));
    format!(
        "{fence}text\n{}\n{fence}\n\n",
        text::escape_controls(text).trim_end()
    )
}

pub fn render(report: &Report) -> String {
    let mut page = String::from(
        "| submission | problem | verdict | score | passed |\n|---|---|---|--:|--:|\n",
    );
    for result in &report.results {
        let (name, problem) = (escaped(&student_text(result)), escaped(&result.problem));
        let _ = writeln!(
            page,
            "| {name} | {problem} | {} | {} | {}/{} |",
            result.verdict,
            score_text(result),
            result.passed,
            result.total
        );
    }
    page.push('\n');
    for finding in &report.findings {
        let _ = writeln!(page, "- {}", escaped(&finding.text));
    }
    if report.class.is_none() {
        report
            .results
            .iter()
            .filter(|result| result.verdict.is_failure())
            .for_each(|result| page += &details(report, result));
    }
    page.trim_end().to_owned() + "\n"
}

fn details(report: &Report, result: &SubmissionResult) -> String {
    let mut page = format!(
        "## {}: {}\n\n",
        escaped(&student_text(result)),
        result.verdict.words()
    );
    page.extend(
        result
            .hints
            .iter()
            .map(|hint| format!("> {}\n\n", escaped(&hint.text))),
    );
    page.extend(result.message.as_deref().map(fenced));
    page.extend(
        result
            .counterexample
            .as_ref()
            .map(|found| fenced(&counterexample(found))),
    );
    for (index, case) in result.failures().take(FAILURES_IN_FULL) {
        let input = report
            .problem(&result.problem)
            .and_then(|problem| problem.cases.get(index)?.input.as_ref());
        let _ = write!(
            page,
            "### {}: {}\n\n{}",
            escaped(&case.name),
            case.verdict.words(),
            fenced(&explanation(case, input))
        );
    }
    let others = result.failures().skip(FAILURES_IN_FULL).take(MOST_LISTED);
    page.extend(others.map(|(_, case)| {
        format!(
            "- {}: {}, {}\n",
            escaped(&case.name),
            case.verdict.words(),
            Time::from_ms(case.cpu_ms)
        )
    }));
    page + "\n"
}
