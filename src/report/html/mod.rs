//! Self-contained web pages: the class's overview, and one submission's report.

mod overview;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::analysis::{Student, students};
use super::diff::{self, Line};
use super::redact::for_student;
use super::{score_text, student_text};
use crate::error::{Context, Result};
use crate::model::results::{
    CaseResult, InputPreview, Picture, ProblemInfo, Report, SubmissionResult,
};
use crate::model::{Size, Time, Verdict};

const STYLE: &str = include_str!("style.css");
/// A page opens this many failures, and leaves the rest folded.
const OPEN_FAILURES: usize = 2;

pub fn render(report: &Report) -> Result<String> {
    match &students(report)[..] {
        [only] if report.class.is_none() => page(report, &only.0),
        _ => overview::render(report),
    }
}

/// One student's page, which is safe to hand out.
pub fn feedback(report: &Report, student: &Student<'_>) -> Result<String> {
    let redacted = Vec::from_iter(
        student
            .0
            .iter()
            .map(|result| for_student(result, report.problem(&result.problem))),
    );
    page(report, &Vec::from_iter(&redacted))
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    style: &'a str,
    name: String,
    parts: Vec<Part<'a>>,
}

fn page(report: &Report, results: &[&SubmissionResult]) -> Result<String> {
    let parts = results
        .iter()
        .map(|result| Part {
            result,
            problem: report.problem(&result.problem),
            is_standalone: true,
        })
        .collect();
    Page {
        style: STYLE,
        name: student_text(results[0]),
        parts,
    }
    .render()
    .trying_to("write HTML")
}

/// One result in full.
#[derive(Template)]
#[template(path = "result.html")]
struct Part<'a> {
    result: &'a SubmissionResult,
    problem: Option<&'a ProblemInfo>,
    /// In the overview, inputs are shared between students, and the grid lists the passing cases.
    is_standalone: bool,
}

impl Part<'_> {
    fn score(&self) -> String {
        score_text(self.result)
    }

    fn title(&self) -> &str {
        self.problem
            .and_then(|problem| problem.title.as_deref())
            .unwrap_or_default()
    }

    /// The failures that have something to show, with their positions.
    fn explained(&self) -> Vec<(usize, &CaseResult)> {
        self.result
            .failures()
            .filter(|(_, case)| case.message.is_some() || case.detail.is_some())
            .collect()
    }

    fn input(&self, index: &usize) -> Option<Input<'_>> {
        Some(Input::of(self.problem?.cases.get(*index)?.input.as_ref()?))
    }
}

#[derive(Template)]
#[template(path = "input.html")]
struct Input<'a> {
    text: &'a str,
    /// The whole input's size, where `text` is only its start.
    size: Option<Size>,
    picture: Option<&'a Picture>,
}

impl<'a> Input<'a> {
    fn of(preview: &'a InputPreview) -> Self {
        let is_cut = preview.text.contains('…') || (preview.text.len() as u64) < preview.bytes;
        Self {
            text: &preview.text,
            size: is_cut.then_some(Size(preview.bytes)),
            picture: preview.picture.as_ref(),
        }
    }

    fn whole(text: &'a str, picture: &'a Option<Picture>) -> Self {
        Self {
            text,
            size: None,
            picture: picture.as_ref(),
        }
    }

    /// As an image, an SVG can run no script, whoever wrote it.
    fn svg(&self) -> Option<String> {
        Some(BASE64_STANDARD.encode(self.picture?.svg.as_ref()?))
    }

    fn drawing(&self) -> Option<&str> {
        self.picture?.text.as_deref()
    }
}

/// Each line with its sign; a gap has none.
fn diff_lines(case: &CaseResult) -> Vec<(&'static str, Line)> {
    let rows = case
        .detail
        .as_ref()
        .and_then(|detail| detail.difference.as_ref())
        .map(|difference| diff::rows(difference, 3))
        .unwrap_or_default();
    let owned = |entry: Option<(char, &Line)>| match entry {
        Some(('-', line)) => ("expected", line.clone()),
        Some(('+', line)) => ("printed", line.clone()),
        Some((_, line)) => ("", line.clone()),
        None => (
            "",
            Line {
                before: "…".into(),
                ..Line::default()
            },
        ),
    };
    diff::unified(&rows).into_iter().map(owned).collect()
}

fn texts(case: &CaseResult) -> Vec<(&'static str, &str)> {
    let Some(detail) = &case.detail else {
        return Vec::new();
    };
    let all = [
        ("Output", &detail.output),
        ("Dialogue: < to the program, > from it", &detail.dialogue),
        ("For staff", &detail.staff_message),
        ("Standard error", &detail.stderr),
    ];
    all.into_iter()
        .filter_map(|(heading, text)| Some((heading, text.as_deref()?)))
        .collect()
}

fn usage(case: &CaseResult) -> String {
    let is_known = case.wall_ms > 0.0 && case.verdict != Verdict::Skipped;
    if is_known {
        format!(
            "{}, {}",
            Time::from_ms(case.cpu_ms),
            Size(case.memory_kib.saturating_mul(1024))
        )
    } else {
        String::new()
    }
}
