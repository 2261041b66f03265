//! The pieces that both kinds of page are made of: one result, and one input.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::diagnostic::Diagnostic;
use super::source::{self, Listing};
use crate::model::results::{
    CaseResult, Counterexample, Difference, InputPreview, Picture, ProblemInfo, SourceLine,
    SubmissionResult,
};
use crate::model::{Size, Time, Verdict};
use crate::report::diff::{self, Line, Side};
use crate::report::withheld::{Withheld, has_explanation};
use crate::text;

/// A page opens this many failures, and leaves the rest folded.
const OPEN_FAILURES: usize = 2;
/// An input of more lines comes after the answer, which it would push out of view.
const SHORT_INPUT_LINES: usize = 6;

/// One result in full.
#[derive(Template)]
#[template(config = "src/report/html/askama.toml", path = "result.html")]
pub struct ResultPart<'a> {
    pub result: &'a SubmissionResult,
    pub problem: Option<&'a ProblemInfo>,
    /// In the overview, inputs are shared between students, and the grid lists the passing cases.
    pub is_standalone: bool,
    /// How many failures it has room for.
    pub most_failures: usize,
}

impl ResultPart<'_> {
    pub fn id(&self) -> String {
        source::problem_id(&self.result.problem)
    }

    pub fn title(&self) -> &str {
        let title = self.problem.and_then(|problem| problem.title.as_deref());
        title.unwrap_or_default()
    }

    /// They do not where nothing was run, or where we failed.
    fn cases_decide(&self) -> bool {
        self.result.grade.message().is_none()
    }

    /// What stands under the mark.
    fn facts(&self) -> String {
        let grade = &self.result.grade;
        let mut facts = Vec::new();
        if self.cases_decide() {
            facts.push(format!(
                "{} of {} cases passed",
                grade.passed(),
                grade.total()
            ));
        }
        if let Some(language) = &grade.language {
            facts.push(format!("language: {language}"));
        }
        if let Some(team) = &self.result.receipt.team {
            facts.push(format!("team {team}"));
        }
        facts.join(" · ")
    }

    fn lists_cases(&self) -> bool {
        self.is_standalone && self.cases_decide()
    }

    /// The failures that have something to show, with their positions.
    fn explained(&self) -> Vec<(usize, &CaseResult)> {
        let failures = self.result.grade.failures();
        let explained = failures.filter(|(_, case)| has_explanation(case));
        explained.take(self.most_failures).collect()
    }

    /// How many more it would show if it had the room.
    fn left_out(&self) -> usize {
        let failures = self.result.grade.failures();
        let explained = failures.filter(|(_, case)| has_explanation(case));
        explained.skip(self.most_failures).count()
    }

    /// The failures that have only a name and a verdict.
    fn bare_failures(&self) -> Vec<&CaseResult> {
        if !self.lists_cases() {
            return Vec::new();
        }
        let failures = self.result.grade.failures().map(|(_, case)| case);
        failures.filter(|case| !has_explanation(case)).collect()
    }

    fn withheld(&self) -> Option<Withheld> {
        Withheld::of(&self.result.grade, self.problem)
    }

    /// The cases that did not fail, in lists with a heading each.
    fn other_cases(&self) -> Vec<(&'static str, Vec<&CaseResult>)> {
        if !self.lists_cases() {
            return Vec::new();
        }
        let cases = self.result.grade.cases.iter();
        let (passed, not_run) = cases
            .filter(|case| !case.verdict.is_failure())
            .partition(|case| case.verdict == Verdict::Accepted);
        let mut lists: Vec<(_, Vec<_>)> = vec![("Passed", passed), ("Not run", not_run)];
        lists.retain(|(_, cases)| !cases.is_empty());
        lists
    }

    fn input(&self, index: &usize) -> Option<InputPart<'_>> {
        if !self.is_standalone {
            return None;
        }
        Some(InputPart::of_case(self.problem?.input_of(*index)?))
    }

    /// A student who passed has nothing to look up in their source.
    fn is_source_open(&self) -> bool {
        !self.is_standalone || self.result.grade.verdict() != Verdict::Accepted
    }
}

fn place(finding: &SourceLine) -> String {
    let place = &finding.place;
    format!("{}, line {}", text::one_line(&place.file), place.line)
}

/// A box of text, or words where the box would be empty.
#[derive(Template)]
#[template(config = "src/report/html/askama.toml", path = "text.html")]
struct TextPart<'a> {
    text: &'a str,
    if_empty: &'static str,
}

impl<'a> TextPart<'a> {
    fn expected(text: &'a str) -> Self {
        let if_empty = "No output.";
        Self { text, if_empty }
    }

    fn printed(text: &'a str) -> Self {
        let if_empty = "The program printed nothing.";
        Self { text, if_empty }
    }
}

/// A browser drops a line break that comes straight after `<pre>`.
fn keeping_first_line(text: &str) -> String {
    if text.starts_with('\n') {
        format!("\n{text}")
    } else {
        text.to_owned()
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

    fn is_short(&self) -> bool {
        self.picture.is_none() && self.text.lines().count() <= SHORT_INPUT_LINES
    }

    /// How much there is, where its box may not show it all.
    fn extent(&self) -> Option<String> {
        let lines = self.text.lines().count();
        match self.size {
            Some(size) => Some(format!("the start of {size}")),
            None => (lines > SHORT_INPUT_LINES).then(|| text::count(lines, "line")),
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
    is_nothing_printed: bool,
}

impl DiffPart {
    fn of(heading: Option<String>, difference: Option<&Difference>) -> Self {
        let printed = difference.map(|it| &it.actual);
        Self {
            heading,
            lines: diff_lines(difference),
            is_nothing_printed: printed.is_some_and(|it| it.first_line <= 1 && it.lines.is_empty()),
        }
    }
}

fn is_empty(line: &Line) -> bool {
    line.before.is_empty() && line.stressed.is_empty() && line.after.is_empty()
}

/// The output's diff, which may be empty, and then those of the other parts.
fn diffs(case: &CaseResult) -> Vec<DiffPart> {
    let detail = case.detail.as_deref();
    let of_output = detail.and_then(|it| it.difference.as_ref());
    let mut diffs = vec![DiffPart::of(None, of_output)];
    for part in detail.map_or(&[][..], |it| &it.parts) {
        diffs.push(DiffPart::of(Some(part.heading()), part.difference.as_ref()));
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

/// Each text that a case has besides its standard error, with its heading.
fn texts(case: &CaseResult) -> Vec<(&'static str, &str)> {
    let Some(detail) = &case.detail else {
        return Vec::new();
    };
    let all = [
        ("Output", &detail.output),
        ("Dialogue: < to the program, > from it", &detail.dialogue),
        ("For staff", &detail.staff_message),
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
