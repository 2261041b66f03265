//! One failing case or counterexample, in full.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{BOLD, CYAN, DIM, Page, YELLOW, paint, style_of};
use crate::model::results::{CaseResult, Counterexample, InputPreview, Picture};
use crate::model::{Presentation, Size, Time, Verdict};
use crate::text;

/// A case's input is shown whole up to this many lines, and else only its first few.
const WHOLE_INPUT_LINES: usize = 10;
const CUT_INPUT_LINES: usize = 4;
const COUNTEREXAMPLE_INPUT_LINES: usize = 40;
const COUNTEREXAMPLE_OUTPUT_LINES: usize = 12;
/// Wider than any page, which clips the lines to its own width.
const ANY_WIDTH: usize = 1000;
/// What a heading or a block takes besides its texts: indents and gaps.
const FRAME_COLUMNS: usize = 8;
const NARROWEST_NAME: usize = 10;

/// The command that runs one case again, around the place for `--case NAME`.
pub struct Rerun {
    pub before_case: String,
    pub after_case: String,
}

/// "1.2 ms, 3 MB". A built-in program's memory is not measured.
pub fn usage(case: &CaseResult) -> String {
    let time = Time::from_ms(case.cpu_ms);
    match case.memory_kib {
        0 => time.to_string(),
        _ => format!("{time}, {}", case.memory()),
    }
}

/// "WA wrong answer".
fn verdict_in_full(verdict: Verdict) -> String {
    paint(style_of(verdict), format!("{verdict} {}", verdict.words()))
}

fn input_to_show(input: &InputPreview) -> String {
    let is_whole =
        input.text.lines().count() <= WHOLE_INPUT_LINES && input.text.len() as u64 >= input.bytes;
    if is_whole || input.picture.is_some() {
        return input.text.clone();
    }
    let start: Vec<_> = input.text.lines().take(CUT_INPUT_LINES).collect();
    format!("{}\n… {} in all", start.join("\n"), Size(input.bytes))
}

fn widest_line(text: &str) -> usize {
    text.lines().map(UnicodeWidthStr::width).max().unwrap_or(0)
}

impl Page {
    pub(super) fn failure(
        &mut self,
        case: &CaseResult,
        input: Option<&InputPreview>,
        presentation: &Presentation,
        rerun: Option<&Rerun>,
    ) {
        let usage = usage(case);
        let taken = case.verdict.words().len() + usage.len() + FRAME_COLUMNS;
        let room = self.width.saturating_sub(taken).max(NARROWEST_NAME);
        let name = paint(BOLD, text::clip(&text::one_line(&case.name), room));
        self.gap();
        self.line(format!(
            "{}  {name}  {}",
            verdict_in_full(case.verdict),
            paint(DIM, usage)
        ));
        if let Some(command) = case.detail.as_ref().and_then(|it| it.command.as_ref()) {
            self.prose("  command ", CYAN, command);
        }
        if let Some(input) = input {
            self.input(&input_to_show(input), input.picture.as_ref());
        }
        if let Some(message) = &case.message {
            self.prose("  ", DIM, message);
        }
        if let Some(detail) = &case.detail {
            if let Some(difference) = &detail.difference {
                self.diff(difference, presentation, ["expected", "printed"]);
            }
            for part in &detail.parts {
                self.prose("  ", DIM, &part.heading());
                if let Some(difference) = &part.difference {
                    self.diff(difference, presentation, ["expected", "written"]);
                }
            }
            for (heading, content) in [
                ("output", &detail.output),
                ("dialogue  < to the program  > from it", &detail.dialogue),
                ("for staff", &detail.staff_message),
            ] {
                if let Some(content) = content {
                    self.block(heading, content);
                }
            }
            if let Some(stderr) = &detail.stderr {
                self.standard_error(stderr);
            }
            if case.is_abridged() {
                self.prose("  ", DIM, crate::report::words::ABRIDGED);
            }
        }
        if let Some(Rerun {
            before_case,
            after_case,
        }) = rerun
        {
            // Without the `=`, such a name would pass for a flag.
            let separator = if case.name.starts_with('-') { '=' } else { ' ' };
            let name = text::shell_word(&case.name);
            self.command(
                "  again:",
                &format!("{before_case} --case{separator}{name}{after_case}"),
            );
        }
    }

    /// A message is wrapped, as its end often matters most. The indented lines of a trace are
    /// clipped, so that carets stay under their code.
    fn standard_error(&mut self, stderr: &str) {
        self.block("standard error", "");
        for line in stderr.lines() {
            if line.starts_with([' ', '\t']) {
                self.block("", line);
            } else {
                self.prose("    ", Style::new(), line);
            }
        }
    }

    /// A command is never clipped; a long one goes on after a backslash, as a shell reads it.
    pub fn command(&mut self, label: &str, command: &str) {
        let command = if label.len() + 1 + command.width() <= self.width {
            command.to_owned()
        } else {
            command.replacen(" --case", " \\\n      --case", 1)
        };
        self.line(format!("{} {command}", paint(CYAN, label)));
    }

    /// The picture stands beside the input where there is room, else under it.
    fn input(&mut self, input: &str, picture: Option<&Picture>) {
        let Some(drawing) = picture.and_then(|picture| picture.text.as_deref()) else {
            self.block("input", input);
            return;
        };
        let input_width = widest_line(input);
        if input_width + widest_line(drawing) + FRAME_COLUMNS > self.width {
            self.block("input", input);
            self.block("picture", drawing);
            return;
        }
        let left: Vec<_> = input.lines().collect();
        let right: Vec<_> = drawing.lines().collect();
        let mut both = String::new();
        for index in 0..left.len().max(right.len()) {
            let input_line = text::fit(left.get(index).unwrap_or(&""), input_width);
            both += &format!("{input_line}    {}\n", right.get(index).unwrap_or(&""));
        }
        self.block("input", &both);
    }

    pub fn counterexample(&mut self, found: &Counterexample) {
        self.gap();
        self.line(format!("{} on this input", verdict_in_full(found.verdict)));
        let input = text::first_lines(&found.input, COUNTEREXAMPLE_INPUT_LINES, ANY_WIDTH);
        self.input(&input, found.picture.as_ref());
        for (heading, output) in [("expected", &found.expected), ("printed", &found.actual)] {
            let output = if output.is_empty() {
                "(nothing)"
            } else {
                output
            };
            self.block(
                heading,
                &text::first_lines(output, COUNTEREXAMPLE_OUTPUT_LINES, ANY_WIDTH),
            );
        }
        if let Some(message) = &found.message {
            self.prose("  ", DIM, message);
        }
        if let Some(stderr) = &found.stderr {
            self.standard_error(stderr);
        }
        if let Some(basis) = found.guessed_basis() {
            self.prose("note: ", YELLOW.bold(), &basis.to_string());
        }
        if found.unstable {
            self.prose(
                "unstable: ",
                YELLOW.bold(),
                "The output changes from run to run on this input. Look for a variable that is \
                 never set, an index out of range, or randomness.",
            );
        }
    }
}
