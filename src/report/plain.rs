//! A failure as plain text, for the exports that have no markup for it.

use unicode_width::UnicodeWidthStr;

use super::diff::{self, Line};
use crate::model::results::{
    CaseResult, Counterexample, Detail, InputPreview, SourceLine, WrongPart,
};
use crate::text;

/// All that is known about one case.
pub fn explanation(case: &CaseResult, input: Option<&InputPreview>) -> String {
    let no_detail = Detail::default();
    let detail = case.detail.as_deref().unwrap_or(&no_detail);
    let difference = detail.difference.as_ref().map(diff::plain);
    let parts: Vec<_> = detail.parts.iter().map(wrong_part).collect();
    let parts = (!parts.is_empty()).then(|| parts.join("\n"));
    paragraphs(&[
        ("", case.explanation()),
        ("command:\n", detail.command.as_deref()),
        ("input:\n", input.map(|input| input.text.as_str())),
        (
            "difference (- expected, + printed):\n",
            difference.as_deref(),
        ),
        ("", parts.as_deref()),
        ("output:\n", detail.output.as_deref()),
        (
            "dialogue (< to the program, > from it):\n",
            detail.dialogue.as_deref(),
        ),
        ("for staff:\n", detail.staff_message.as_deref()),
        ("standard error:\n", detail.stderr.as_deref()),
    ])
}

fn wrong_part(part: &WrongPart) -> String {
    match &part.difference {
        Some(difference) => format!(
            "{} (- expected, + written):\n{}\n",
            part.heading(),
            diff::plain(difference).trim_end()
        ),
        None => format!("{}\n", part.heading()),
    }
}

pub fn counterexample(found: &Counterexample) -> String {
    let heading = format!("{} on this input:\n", found.verdict.words());
    let picture = found.picture.as_ref().and_then(|it| it.text.as_deref());
    let basis = found.guessed_basis().map(|it| it.to_string());
    paragraphs(&[
        (&heading, Some(&found.input)),
        ("", picture),
        ("expected:\n", Some(&found.expected)),
        ("printed:\n", Some(&found.actual)),
        ("", basis.as_deref()),
    ])
}

/// The text before a line's mark, under it and after it, each safe to show.
pub fn marked_line(line: &SourceLine) -> Line {
    let shown = |part: Option<&str>| text::escape_controls(part.unwrap_or("")).replace('\n', " ");
    Line {
        number: line.place.line.into(),
        before: shown(line.text.get(..line.marked.start)),
        stressed: shown(line.text.get(line.marked.clone())),
        after: shown(line.text.get(line.marked.end..)),
    }
}

/// A hint's place, then its line, and carets under the marked part.
pub fn source_line(line: &SourceLine) -> String {
    let place = format!(
        "{}, line {}",
        text::one_line(&line.place.file),
        line.place.line
    );
    if line.text.is_empty() {
        return place;
    }
    let line = marked_line(line);
    // A tab has no one width, so the carets could not follow it.
    let before = text::one_line(line.before.trim_start());
    let marked = text::one_line(&line.stressed);
    format!(
        "{place}:\n    {before}{marked}{}\n    {}{}",
        line.after,
        " ".repeat(before.width()),
        "^".repeat(marked.width())
    )
}

/// Each text that is there, under its heading.
fn paragraphs(parts: &[(&str, Option<&str>)]) -> String {
    let mut paragraphs = Vec::new();
    for (heading, content) in parts {
        if let Some(content) = content {
            let content = text::escape_controls(content);
            paragraphs.push(format!("{heading}{}\n", content.trim_end()));
        }
    }
    paragraphs.join("\n")
}
