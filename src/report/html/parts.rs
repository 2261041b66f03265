//! The pieces that both kinds of page are made of: one result, and one input.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::model::results::{
    CaseResult, Counterexample, Difference, InputPreview, Picture, ProblemInfo, SubmissionResult,
};
use crate::model::{Size, Time, Verdict};
use crate::report::diff::{self, Line, Side};

/// A page opens this many failures, and leaves the rest folded.
const OPEN_FAILURES: usize = 2;

/// One result in full.
#[derive(Template)]
#[template(config = "src/report/html/askama.toml", path = "result.html")]
pub struct ResultPart<'a> {
    pub result: &'a SubmissionResult,
    pub problem: Option<&'a ProblemInfo>,
    /// In the overview, inputs are shared between students, and the grid lists the passing cases.
    pub is_standalone: bool,
}

impl ResultPart<'_> {
    fn title(&self) -> &str {
        let title = self.problem.and_then(|problem| problem.title.as_deref());
        title.unwrap_or_default()
    }

    /// The failures that have something to show, with their positions.
    fn explained(&self) -> Vec<(usize, &CaseResult)> {
        let failures = self.result.grade.failures();
        failures
            .filter(|(_, case)| case.message.is_some() || case.detail.is_some())
            .collect()
    }

    fn input(&self, index: &usize) -> Option<InputPart<'_>> {
        Some(InputPart::of_case(self.problem?.input_of(*index)?))
    }
}

#[derive(Template)]
#[template(config = "src/report/html/askama.toml", path = "input.html")]
pub struct InputPart<'a> {
    text: &'a str,
    /// The whole input's size, where `text` is only its start.
    size: Option<Size>,
    picture: Option<&'a Picture>,
}

impl<'a> InputPart<'a> {
    pub fn of_case(preview: &'a InputPreview) -> Self {
        let is_cut = preview.text.contains('…') || (preview.text.len() as u64) < preview.bytes;
        Self {
            text: &preview.text,
            size: is_cut.then_some(Size(preview.bytes)),
            picture: preview.picture.as_ref(),
        }
    }

    pub fn of_counterexample(found: &'a Counterexample) -> Self {
        Self {
            text: &found.input,
            size: None,
            picture: found.picture.as_ref(),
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

fn command(case: &CaseResult) -> Option<&str> {
    case.detail.as_ref()?.command.as_deref()
}

/// How one part of a case differs.
struct DiffPart {
    /// The output needs none, since the case's message is about it.
    heading: Option<String>,
    lines: Vec<(&'static str, Line)>,
}

/// The output's diff, which may be empty, and then those of the other parts.
fn diffs(case: &CaseResult) -> Vec<DiffPart> {
    let detail = case.detail.as_deref();
    let mut diffs = vec![DiffPart {
        heading: None,
        lines: diff_lines(detail.and_then(|it| it.difference.as_ref())),
    }];
    for part in detail.map_or(&[][..], |it| &it.parts) {
        diffs.push(DiffPart {
            heading: Some(part.heading()),
            lines: diff_lines(part.difference.as_ref()),
        });
    }
    diffs
}

/// Each line of a diff, with the word that is both its label and its class.
fn diff_lines(difference: Option<&Difference>) -> Vec<(&'static str, Line)> {
    let Some(difference) = difference else {
        return Vec::new();
    };
    let rows = diff::rows(difference, diff::USUAL_CONTEXT);
    let gap = Line {
        before: "…".into(),
        ..Line::default()
    };
    let lines = diff::unified(&rows).into_iter().map(|entry| match entry {
        Some((Side::Expected, line)) => ("expected", line.clone()),
        Some((Side::Printed, line)) => ("printed", line.clone()),
        Some((Side::Both, line)) => ("", line.clone()),
        None => ("", gap.clone()),
    });
    lines.collect()
}

/// Each text that a case has, with its heading.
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

/// Nothing for a case that was not run, or whose figures are withheld.
fn usage(case: &CaseResult) -> String {
    if case.wall_ms <= 0.0 || case.verdict == Verdict::Skipped {
        return String::new();
    }
    format!("{}, {}", Time::from_ms(case.cpu_ms), case.memory())
}
