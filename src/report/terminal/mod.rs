//! Reports for the terminal. They carry ANSI colours, which the stream strips where it must, and
//! say everything in words as well.

mod class;
mod diff;
mod submission;
mod verify;

use anstyle::{AnsiColor, Style};
use textwrap::{Options, WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthStr;

pub use self::submission::Commands;
use crate::model::Verdict;
use crate::text;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GREEN,
        Verdict::Partial | Verdict::Missing => YELLOW,
        Verdict::JudgeError => AnsiColor::Magenta.on_default(),
        Verdict::Skipped => DIM,
        _ => RED,
    }
    .bold()
}

/// Text being put together for a terminal of some width.
pub struct Page {
    pub text: String,
    width: usize,
}

impl Page {
    pub fn new(width: usize) -> Self {
        Self {
            text: String::new(),
            width: width.clamp(40, 160),
        }
    }

    /// Our own text, as it is.
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.push_str(line.as_ref().trim_end());
        self.text.push('\n');
    }

    /// One empty line, never two.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Anyone's prose, wrapped, with `label` before its first line.
    pub fn prose(&mut self, label: &str, style: Style, prose: &str) {
        let indent = " ".repeat(label.width());
        let options = Options::new(self.width.saturating_sub(indent.len()).max(20));
        let options = options
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation);
        for (index, line) in
            textwrap::wrap(&text::escape_controls(prose).replace('\t', "    "), options)
                .into_iter()
                .enumerate()
        {
            self.line(format!(
                "{}{line}",
                if index == 0 {
                    paint(style, label)
                } else {
                    indent.clone()
                }
            ));
        }
    }

    /// Anyone's lines, clipped, under a heading.
    pub fn block(&mut self, heading: &str, content: &str) {
        if !heading.is_empty() {
            self.line(format!("  {}", paint(CYAN, heading)));
        }
        for line in text::escape_controls(content).replace('\t', "    ").lines() {
            self.line(format!("    {}", text::clip(line, self.width - 4)));
        }
    }
}
