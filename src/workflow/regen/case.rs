//! Renewing all that one case expects: its output, its standard error and its written files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::{is_current, require_accepted};
use crate::compare;
use crate::error::{Context, Result, refuse};
use crate::files::Blob;
use crate::judge::{Judge, Tool, Trial, is_text, whole_stderr};
use crate::model::results::Difference;
use crate::model::{Comparison, Mode};
use crate::problem::{Case, CaseFile, Source};
use crate::workflow::changes::Changes;

/// Equal lines around a changed answer.
const DIFF_CONTEXT: usize = 1;

/// An expected text that the solution does not meet, and that `regen` never overwrites: a pattern,
/// a text in the settings, or a file that is also given to programs.
pub struct Stale {
    pub case: String,
    /// "the output", "standard error" or the name of a written file.
    pub part: String,
    /// Where the text stands.
    pub path: PathBuf,
    pub difference: Option<Difference>,
}

/// What came of one case, besides the changes to its files.
#[derive(Default)]
pub struct Renewed {
    /// How much the solution printed and wrote.
    pub bytes: u64,
    pub stale: Vec<Stale>,
}

/// One expected text, with what the solution made in its place.
struct Part<'a> {
    name: String,
    file: &'a CaseFile,
    new: &'a Blob,
    /// The solution passes as it is.
    is_met: bool,
}

impl<'a> Part<'a> {
    fn output(file: &'a CaseFile, new: &'a Blob, is_met: bool) -> Self {
        Self {
            name: "the output".to_owned(),
            file,
            new,
            is_met,
        }
    }
}

pub struct Job<'a> {
    judge: &'a Judge<'a>,
    pub solution: Tool,
    only_check: bool,
    pub changes: Changes,
    /// The digest of what each file in `writes` is to hold, since cases may share one.
    shared: Mutex<HashMap<PathBuf, blake3::Hash>>,
}

impl<'a> Job<'a> {
    pub fn new(judge: &'a Judge<'a>, solution: &Source, only_check: bool) -> Result<Self> {
        Ok(Self {
            judge,
            solution: judge.reference(solution)?,
            only_check,
            changes: Changes::new(judge)?,
            shared: Mutex::default(),
        })
    }

    /// Runs the solution on one case, and notes the changes, if any.
    pub fn renew(&self, case: &Case) -> Result<Renewed> {
        let judge = self.judge;
        let options = &case.options;
        if options.suite_test.is_some() {
            return Ok(Renewed::default());
        }
        let trial = judge.trial(case)?;
        let made = judge.run_reference(&self.solution, &trial)?;
        let mut renewed = Renewed {
            bytes: made.output.len() + made.written.values().map(Blob::len).sum::<u64>(),
            stale: Vec::new(),
        };
        if !options.ignores_output || options.awaits_answer() {
            let stale = self.renew_output(case, &trial, &made.output)?;
            renewed.stale.extend(stale);
        }
        if let Some(file) = &options.stderr {
            let stderr = whole_stderr(&made.stderr)?;
            let part = Part {
                name: "standard error".to_owned(),
                file,
                new: &stderr.to_vec().into(),
                is_met: judge.compare_stderr(options, file, stderr)?.is_none(),
            };
            renewed.stale.extend(self.renew_part(case, part)?);
        }
        for (name, new) in &made.written {
            let file = &options.writes[name];
            if !self.is_first_to_write(&file.path, new)? {
                continue;
            }
            let part = Part {
                name: name.display().to_string(),
                file,
                new,
                is_met: !file.is_missing()
                    && judge.compare_file(options, name, file, new)?.is_none(),
            };
            renewed.stale.extend(self.renew_part(case, part)?);
        }
        Ok(renewed)
    }

    fn renew_output(&self, case: &Case, trial: &Trial<'_>, new: &Blob) -> Result<Option<Stale>> {
        let judge = self.judge;
        require_accepted(judge, &self.solution, trial, new)?;
        let Some(first) = case.expected.first() else {
            // A checker may do without an answer, which a check then does not miss.
            if self.only_check
                && !judge.problem.rules.needs_answers()
                && let Ok(true) = judge.accepts(trial, new)
            {
                return Ok(None);
            }
            let slot = CaseFile::find_or_await(case.expected_slot.clone())?;
            return self.renew_part(case, Part::output(&slot, new, false));
        };
        // Asking a checker takes time, and a file that is overwritten anyway needs no verdict.
        let needs_verdict = self.only_check || self.is_kept(case, first);
        let is_met = needs_verdict && is_current(judge, trial, new)?;
        let mut stale = None;
        for file in &case.expected {
            stale = self.renew_part(case, Part::output(file, new, is_met))?;
        }
        Ok(stale)
    }

    /// A file that differs only in how it was saved is left alone.
    fn renew_part(&self, case: &Case, part: Part<'_>) -> Result<Option<Stale>> {
        let Part { file, new, .. } = part;
        let is_kept = self.is_kept(case, file);
        if part.is_met && (is_kept || self.only_check) {
            return Ok(None);
        }
        let mut difference = None;
        if !file.is_missing() {
            let Comparing::Differs(shown) = self.compare(case, file, new)? else {
                return Ok(is_kept.then(|| stale(case, part, None)));
            };
            difference = shown;
        }
        if is_kept {
            return Ok(Some(stale(case, part, difference)));
        }
        self.changes.write(&file.path, new, difference)?;
        Ok(None)
    }

    /// Whether only a person may write this expected text.
    fn is_kept(&self, case: &Case, file: &CaseFile) -> bool {
        let problem = self.judge.problem;
        if file.is_missing() {
            return problem.rules.comparison_for(&case.options).mode == Mode::Regex;
        }
        let is_pattern =
            problem.rules.checking.compares() && self.judge.expects_pattern(&case.options);
        let mut placed = case.options.placed.values();
        file.is_inline() || is_pattern || placed.any(|given| given.path == file.path)
    }

    fn compare(&self, case: &Case, file: &CaseFile, new: &Blob) -> Result<Comparing> {
        let task = "compare the outputs";
        let bytes = file.read()?;
        let mut writes = case.options.writes.values();
        if writes.any(|it| it.path == file.path) && !is_text(&bytes).trying_to(task)? {
            if bytes.digest().trying_to(task)? == new.digest().trying_to(task)? {
                return Ok(Comparing::Same);
            }
            return Ok(Comparing::Differs(None));
        }
        let mode = match self.judge.problem.rules.comparison_for(&case.options).mode {
            Mode::Exact => Mode::Exact,
            _ => Mode::Lines,
        };
        let old = match mode {
            Mode::Exact => bytes,
            _ if self.judge.problem.rules.checking.compares() => bytes.decoded().trying_to(task)?,
            _ => self.judge.text_of(file, &case.options)?,
        };
        let rules = Comparison {
            mode,
            ..Comparison::default()
        };
        let Some(mismatch) = compare::compare(&rules, &old, new).trying_to(task)? else {
            return Ok(Comparing::Same);
        };
        let difference = compare::difference(&rules, &old, new, mismatch, DIFF_CONTEXT);
        Ok(Comparing::Differs(Some(difference.trying_to(task)?)))
    }

    /// Whether no other case has dealt with the file at `path`. Those that share one must agree.
    fn is_first_to_write(&self, path: &Path, content: &Blob) -> Result<bool> {
        let digest = content.digest().trying_to("read a written file")?;
        match self.shared.lock().insert(path.to_owned(), digest) {
            None => Ok(true),
            Some(earlier) if earlier == digest => Ok(false),
            Some(_) => refuse!(
                "{} is in `writes` twice, and the solution writes different files for it; give \
                 each its own",
                path.display()
            ),
        }
    }
}

enum Comparing {
    Same,
    /// With a diff, where the file is text.
    Differs(Option<Difference>),
}

fn stale(case: &Case, part: Part<'_>, difference: Option<Difference>) -> Stale {
    Stale {
        case: case.name.clone(),
        part: part.name,
        path: part.file.path.clone(),
        difference,
    }
}
