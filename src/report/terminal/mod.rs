//! Reports for the terminal. They carry ANSI colours, which the stream strips where it must, and
//! say everything in words as well.

mod audit;
mod class;
mod diff;
mod failure;
mod folder;
mod hint;
mod preview;
mod similar;
mod submission;
mod tryout;
mod verify;

use anstyle::{AnsiColor, Style};
use textwrap::{Options, WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthStr;

pub use self::failure::Rerun;
pub use self::submission::Commands;
use crate::model::Verdict;
use crate::text;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();

/// The layouts need the first, and prose is hard to read beyond the second.
const NARROWEST_PAGE: usize = 40;
const WIDEST_PAGE: usize = 160;
/// However long its label is.
const NARROWEST_PROSE: usize = 20;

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
            width: width.clamp(NARROWEST_PAGE, WIDEST_PAGE),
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
        let options = Options::new(self.width.saturating_sub(indent.len()).max(NARROWEST_PROSE))
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation);
        let prose = text::escape_controls(prose).replace('\t', "    ");
        let mut start = paint(style, label);
        for line in textwrap::wrap(&prose, options) {
            self.line(start + &line);
            start = indent.clone();
        }
    }

    /// A list of anyone's prose under a heading. With no items, there is no heading.
    fn section(&mut self, heading: &str, items: impl IntoIterator<Item = String>) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.gap();
            self.line(paint(YELLOW.bold(), heading));
        }
        for item in items {
            self.prose("  - ", DIM, &item);
        }
    }

    /// Anyone's cells, in columns as wide as they need. With no rows, there are no headings.
    pub fn table<const N: usize>(&mut self, headings: [&str; N], rows: Vec<[String; N]>) {
        if rows.is_empty() {
            return;
        }
        let mut widths = headings.map(str::len);
        for row in &rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.width().max(*width);
            }
        }
        let line = |cells: [&str; N]| {
            let cells = cells.iter().zip(widths);
            let cells = cells.map(|(cell, width)| text::fit(&text::one_line(cell), width));
            cells.collect::<Vec<_>>().join("  ")
        };
        self.gap();
        self.line(paint(DIM, line(headings).trim_end()));
        for row in &rows {
            self.line(line(row.each_ref().map(String::as_str)));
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
