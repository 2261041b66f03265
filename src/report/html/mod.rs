//! Self-contained web pages: the class's overview, and one submission's report.

mod adjusting;
mod diagnostic;
mod groups;
mod overview;
mod parts;
mod similar;
mod source;

use askama::Template;

pub use self::overview::render as overview;
use self::parts::ResultPart;
use self::similar::SimilarPart;
use super::Export;
use super::analysis::{Student, students};
use super::redact::for_student;
use crate::error::{Context, Result};
use crate::model::results::{Report, SubmissionResult};

pub const HTML: Export = Export::new("html", "One self-contained web page", |report| {
    Ok(render(report)?.into_bytes())
});

const STYLE: &str = include_str!("style.css");

/// JSON for a `script` element. Without `<`, nothing in it can end the element.
fn script_data(value: &serde_json::Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

fn render(report: &Report) -> Result<String> {
    if report.is_only_similarity()
        && let Some(part) = SimilarPart::of(report)
    {
        return similar::page(part);
    }
    match &students(report)[..] {
        [only] if report.class.is_none() => page(report, &only.results),
        _ => overview(report, None),
    }
}

/// One student's page, which is safe to hand out.
pub fn feedback(report: &Report, student: &Student<'_>) -> Result<String> {
    let redact = |result: &&SubmissionResult| for_student(result, report.problem(&result.problem));
    let redacted: Vec<_> = student.results.iter().map(redact).collect();
    page(report, &redacted.iter().collect::<Vec<_>>())
}

#[derive(Template)]
#[template(config = "src/report/html/askama.toml", path = "page.html")]
struct Page<'a> {
    style: &'a str,
    name: String,
    partial_notice: Option<&'static str>,
    parts: Vec<ResultPart<'a>>,
}

fn page(report: &Report, results: &[&SubmissionResult]) -> Result<String> {
    let parts = results.iter().map(|result| ResultPart {
        result,
        problem: report.problem(&result.problem),
        is_standalone: true,
        most_failures: usize::MAX,
    });
    let page = Page {
        style: STYLE,
        name: results[0].student.to_string(),
        partial_notice: report.partial_notice(),
        parts: parts.collect(),
    };
    page.render().trying_to("write HTML")
}
