//! Judging the parts of a case besides its output: exit code, standard error and written files.

use std::io::{self, Read};
use std::path::Path;

use bstr::ByteSlice;

use super::Judge;
use super::attempt::Attempt;
use super::ending::wrong_code;
use super::ruling::Ruling;
use crate::build::Program;
use crate::error::{Context, Error, Result};
use crate::files::Blob;
use crate::model::results::WrongPart;
use crate::model::{Mode, Size, Verdict};
use crate::problem::{CaseFile, CaseOptions};
use crate::text;

/// The sandbox keeps standard error whole up to this size, and else half as much of either end.
const WHOLE_STDERR: usize = 32 * 1024;
/// A file with a NUL this near its start is no text.
const SNIFFED_BYTES: u64 = 8192;

impl Judge<'_> {
    /// Adds each other part that is wrong to the ruling on the output of a run that did not crash.
    pub(super) fn assess_parts(
        &self,
        program: &Program,
        options: &CaseOptions,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let exit = self.problem.rules.exit_for(options);
        let wrong_code = wrong_code(exit, attempt.execution.status);
        let mut unwritten = Vec::new();
        let mut parts = Vec::new();
        for (name, expected) in &options.writes {
            match attempt.written.get(name) {
                Some(written) => parts.extend(self.compare_file(options, name, expected, written)?),
                None => unwritten.push(format!("it did not write {}", name.display())),
            }
        }
        if let Some(expected) = &options.stderr {
            let has_failed = attempt.ruling.verdict == Verdict::WrongAnswer
                || wrong_code.is_some()
                || !unwritten.is_empty()
                || !parts.is_empty();
            match self.compare_stderr(options, expected, &attempt.execution.stderr) {
                // What cannot be judged does not matter to a case that is lost anyway.
                Err(Error::Internal(_)) if has_failed => {}
                part => parts.extend(part?),
            }
            // Then it is shown as a crash's is, with the staff's lines left out.
            if quotes_staff(program, &attempt.execution.stderr) {
                for part in parts.iter_mut().filter(|part| part.file.is_none()) {
                    part.difference = None;
                }
            }
        }
        if wrong_code.is_none() && unwritten.is_empty() && parts.is_empty() {
            return Ok(());
        }

        let ruling = &mut attempt.ruling;
        let mut faults = Vec::from_iter(wrong_code);
        faults.extend(unwritten);
        faults.extend(parts.iter().map(|part| format!("{} differs", part.name())));
        // The output comes last, as its diff follows the message.
        if ruling.verdict != Verdict::Accepted
            && let Some(message) = &ruling.message
        {
            faults.push(format!("output: {message}"));
        }
        ruling.verdict = Verdict::WrongAnswer;
        ruling.credit = None;
        ruling.message = Some(faults.join("; "));
        ruling.detail.parts = parts;
        Ok(())
    }

    /// How the file that a program wrote as `name` differs from the expected one, if it does.
    pub fn compare_file(
        &self,
        options: &CaseOptions,
        name: &Path,
        expected: &CaseFile,
        written: &Blob,
    ) -> Result<Option<WrongPart>> {
        let task = "compare a written file";
        let file = Some(text::one_line(text::name_of(name)));
        let bytes = expected.read()?;
        if !is_text(&bytes).reading(&expected.path)? {
            let message = byte_difference(&bytes, written).trying_to(task)?;
            return Ok(message.map(|message| WrongPart {
                file,
                message,
                difference: None,
            }));
        }
        // A copy is right, even of a text that has a BOM.
        if bytes.digest().trying_to(task)? == written.digest().trying_to(task)?
            && !self.expects_pattern(options)
        {
            return Ok(None);
        }
        let expected = self.text_of(expected, options)?;
        let ruling = self.compare_texts(options, &expected, written);
        Ok(wrong_part(file, ruling.trying_to(task)?))
    }

    /// How standard error differs, if it does. It is our failure where too little of it was kept.
    pub fn compare_stderr(
        &self,
        options: &CaseOptions,
        expected: &CaseFile,
        stderr: &[u8],
    ) -> Result<Option<WrongPart>> {
        let expected = self.text_of(expected, options)?;
        let is_cut = stderr.len() > WHOLE_STDERR;
        let known = if is_cut { kept_start(stderr) } else { stderr };
        let ruling = self
            .compare_texts(options, &expected, &known.to_vec().into())
            .trying_to("compare standard error")?;
        if is_cut && !self.holds_whatever_follows(options, &ruling, known) {
            return Err(too_much_stderr());
        }
        Ok(wrong_part(None, ruling))
    }

    /// Whether a ruling on the `start` of a text is also that on all of it.
    fn holds_whatever_follows(&self, options: &CaseOptions, ruling: &Ruling, start: &[u8]) -> bool {
        let rules = &self.problem.rules;
        if !rules.ignored.is_empty() {
            return false;
        }
        match (
            rules.comparison_for(options).mode,
            &ruling.detail.difference,
        ) {
            (Mode::Contains, _) => ruling.verdict == Verdict::Accepted,
            // With text after it, the difference is not just that the start ends.
            (Mode::Lines | Mode::Tokens | Mode::Exact, Some(difference)) => {
                let mut later_lines = start.lines().skip(difference.line as usize);
                later_lines.any(|line| !line.trim().is_empty())
            }
            _ => false,
        }
    }

    /// Whether the expected texts of a case say less than a program prints, so that they are
    /// written by hand.
    pub fn expects_pattern(&self, options: &CaseOptions) -> bool {
        let rules = &self.problem.rules;
        let mode = rules.comparison_for(options).mode;
        mode.is_search() || !rules.ignored.is_empty()
    }
}

/// The whole lines before the gap in a standard error that was too long.
fn kept_start(stderr: &[u8]) -> &[u8] {
    let start = &stderr[..WHOLE_STDERR / 2];
    &start[..start.rfind_byte(b'\n').map_or(0, |end| end + 1)]
}

fn quotes_staff(program: &Program, stderr: &[u8]) -> bool {
    let text = text::escape_controls(stderr);
    !program.hide_staff_source(&text).lines().eq(text.lines())
}

/// What a program wrote to standard error, where all of it was kept.
pub fn whole_stderr(stderr: &[u8]) -> Result<&[u8]> {
    if stderr.len() > WHOLE_STDERR {
        return Err(too_much_stderr());
    }
    Ok(stderr)
}

fn too_much_stderr() -> Error {
    Error::internal(format!(
        "standard error is judged only up to {}, and the program wrote more; judge it by hand, or \
         have the case's `run` send it to a file in `writes`",
        Size(WHOLE_STDERR as u64)
    ))
}

/// The clues are left out, since hints speak of the output.
fn wrong_part(file: Option<String>, ruling: Ruling) -> Option<WrongPart> {
    if ruling.verdict == Verdict::Accepted {
        return None;
    }
    Some(WrongPart {
        file,
        message: ruling.message.unwrap_or_default(),
        difference: ruling.detail.difference,
    })
}

/// Whether a file is compared and shown as text.
pub fn is_text(content: &Blob) -> io::Result<bool> {
    Ok(!content.head(SNIFFED_BYTES)?.contains(&0) && content.is_utf8()?)
}

/// Where two files first differ, in words.
fn byte_difference(expected: &Blob, written: &Blob) -> io::Result<Option<String>> {
    let pairs = expected.buffered().bytes().zip(written.buffered().bytes());
    for (offset, (wanted, found)) in pairs.enumerate() {
        let (wanted, found) = (wanted?, found?);
        if wanted != found {
            return Ok(Some(format!(
                "the byte at offset {offset} is {found:#04x} instead of {wanted:#04x}"
            )));
        }
    }
    if expected.len() == written.len() {
        return Ok(None);
    }
    let size = text::count(written.len() as usize, "byte");
    Ok(Some(format!("it has {size} instead of {}", expected.len())))
}
