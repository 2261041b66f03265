//! One program on one input.

use std::path::PathBuf;
use std::sync::Arc;

use bstr::ByteSlice;

use super::Judge;
use super::verdict::{self, Ruling};
use crate::build::{Call, Program};
use crate::compare;
use crate::error::{Context, Error, Result};
use crate::files::{self, Blob};
use crate::model::results::{CaseResult, Clue};
use crate::model::{Limits, Mode, Verdict};
use crate::problem::{Case, CaseFile, CaseOptions};
use crate::sandbox::{Breach, Execution};

/// An input, whether of a case or made up, and what goes with it.
#[derive(Clone)]
pub struct Trial<'a> {
    pub name: &'a str,
    pub input: Blob,
    pub expected: Blob,
    pub options: Arc<CaseOptions>,
}

pub struct Judged {
    pub result: CaseResult,
    pub output: Blob,
}

pub(super) struct Attempt {
    pub execution: Execution,
    pub output: Blob,
    pub ruling: Ruling,
}

impl Judge<'_> {
    fn is_exact(&self, options: &CaseOptions) -> bool {
        self.problem.comparison_for(options).mode == Mode::Exact
    }

    /// A case's file as programs see it.
    pub fn text_of(&self, file: &CaseFile, options: &CaseOptions) -> Result<Blob> {
        if self.is_exact(options) {
            file.read()
        } else {
            file.read()?.cleaned().reading(&file.path)
        }
    }

    pub fn trial<'c>(&self, case: &'c Case) -> Result<Trial<'c>> {
        let input = self.text_of(&case.input, &case.options)?;
        let is_untidy = |text: &[u8]| {
            text.ends_with(b"\n\n")
                || memchr::memchr2_iter(b' ', b'\t', text)
                    .any(|blank| text.get(blank + 1) == Some(&b'\n'))
        };
        if input.in_memory().is_some_and(is_untidy) {
            self.untidy.lock().insert(case.name.clone());
        }
        let expected = match case.expected.first() {
            None => Blob::default(),
            // Comparing passes over line endings anyway, which spares a huge file its rewriting.
            Some(file)
                if self.problem.rules.checking.compares() && !self.is_exact(&case.options) =>
            {
                file.read()?.decoded().reading(&file.path)?
            }
            Some(file) => self.text_of(file, &case.options)?,
        };
        Ok(Trial {
            name: &case.name,
            input,
            expected,
            options: case.options.clone(),
        })
    }

    pub fn judge(&self, program: &Program, trial: &Trial<'_>) -> Result<Judged> {
        self.judge_within(program, program.limits(self.problem.rules.limits), trial)
    }

    /// Our own failure comes back as a JE, not as an error.
    pub fn judge_within(
        &self,
        program: &Program,
        limits: Limits,
        trial: &Trial<'_>,
    ) -> Result<Judged> {
        self.conclude(program, &limits, trial, || {
            let mut attempt = self.all_passes(program, limits, trial)?;
            // As on judges, the output decides; the crash only explains why it is wrong.
            if attempt.ruling.verdict == Verdict::WrongAnswer
                && let Some(crash) = verdict::thread_crash(&attempt.execution, &limits, program)
            {
                match crash.verdict {
                    Verdict::MemoryLimit => attempt.ruling = crash,
                    _ => attempt.ruling.detail.clues = crash.detail.clues,
                }
            }
            Ok(attempt)
        })
    }

    /// Runs `program` for its output. Any output is accepted.
    pub fn produce(&self, program: &Program, trial: &Trial<'_>) -> Result<Judged> {
        let limits = program.limits(self.problem.rules.limits);
        self.conclude(program, &limits, trial, || {
            let mut attempt = self.execute(program, limits, trial)?;
            if attempt.ruling.verdict == Verdict::Accepted {
                attempt.ruling = verdict::thread_crash(&attempt.execution, &limits, program)
                    .unwrap_or(attempt.ruling);
            }
            Ok(attempt)
        })
    }

    /// Whether an output that is already there would pass.
    pub fn passes(&self, trial: &Trial<'_>, output: &Blob) -> Result<bool> {
        Ok(self.assess(trial, output, &mut Vec::new())?.verdict == Verdict::Accepted)
    }

    fn conclude(
        &self,
        program: &Program,
        limits: &Limits,
        trial: &Trial<'_>,
        attempt: impl Fn() -> Result<Attempt>,
    ) -> Result<Judged> {
        let judge = || -> Result<Judged> {
            let mut last = self.engine.among_others(&attempt)?;
            let narrowly_over =
                last.ruling.verdict == Verdict::TimeLimit && last.execution.breach.is_none();
            let rerun = last.execution.breach == Some(Breach::Starved)
                || (narrowly_over && self.engine.jobs > 1);
            if rerun {
                last = self.engine.alone(&attempt)?;
            }
            let Attempt {
                execution,
                output,
                ruling,
            } = last;
            if let (Verdict::RuntimeError, Some(language)) = (ruling.verdict, &program.language) {
                self.engine
                    .among_others(|| self.engine.builder.check_runtime(language))?;
            }
            let stderr = if ruling.verdict.is_failure() {
                program.stderr(&execution)
            } else {
                String::new()
            };
            Ok(Judged {
                result: CaseResult {
                    rerun,
                    ..ruling.into_result(trial.name, &execution, limits, &stderr)
                },
                output,
            })
        };
        judge().or_else(|cause| match cause {
            Error::Internal(message) => Ok(Judged {
                result: CaseResult::not_run(
                    trial.name,
                    Verdict::JudgeError,
                    Some(message.to_string()),
                ),
                output: Blob::default(),
            }),
            other => Err(other),
        })
    }

    /// The files that a case puts in the working folder, other than its input.
    pub(super) fn case_files(&self, options: &CaseOptions) -> Result<Vec<(PathBuf, Blob)>> {
        let Some(folder) = &options.files else {
            return Ok(Vec::new());
        };
        let open = |name: PathBuf| Blob::open(&folder.join(&name)).map(|content| (name, content));
        files::files_under(folder)
            .and_then(|names| names.into_iter().map(open).collect())
            .reading(folder)
    }

    /// Those, and the data that a package includes with every submission.
    pub(super) fn working_files(
        &self,
        program: &Program,
        options: &CaseOptions,
    ) -> Result<Vec<(PathBuf, Blob)>> {
        let mut placed = self.case_files(options)?;
        let included = program
            .data
            .iter()
            .filter(|(name, _)| placed.iter().all(|(own, _)| own != name));
        placed.extend(Vec::from_iter(included.cloned()));
        Ok(placed)
    }

    pub(super) fn execute(
        &self,
        program: &Program,
        limits: Limits,
        trial: &Trial<'_>,
    ) -> Result<Attempt> {
        let mut placed = self.working_files(program, &trial.options)?;
        placed.extend(
            self.problem
                .rules
                .input_file
                .clone()
                .map(|name| (name, trial.input.clone())),
        );
        // A program may write into a folder that its own project has.
        let output_folder = self
            .problem
            .rules
            .output_file
            .as_ref()
            .filter(|name| name.components().count() > 1);
        placed.extend(output_folder.map(|name| (name.with_file_name(".keep"), Blob::default())));
        let call = Call {
            args: &trial.options.args,
            stdin: trial.input.clone(),
            placed: &placed,
            ..Call::default()
        };
        let run = program.run(&self.engine.builder, limits, call)?;
        let (mut execution, mut output, mut ruling) =
            (run.execution, run.stdout, Ruling::accepted());
        if let (Some(name), Some(mut cell)) = (&self.problem.rules.output_file, run.cell) {
            match files::open_left_behind(cell.working_folder()?, name) {
                Some(file) => {
                    output = Blob::from_file(file).trying_to("read a program's output file")?
                }
                None => {
                    ruling = Ruling::new(
                        Verdict::WrongAnswer,
                        format!("it did not write {}", name.display()),
                    )
                    .with(Some(Clue::NoOutputFile))
                }
            }
            execution.output_bytes = execution.output_bytes.max(output.len());
        }
        let ruling = self.failure(program, &execution, &limits).unwrap_or(ruling);
        Ok(Attempt {
            execution,
            output,
            ruling,
        })
    }

    pub(super) fn failure(
        &self,
        program: &Program,
        execution: &Execution,
        limits: &Limits,
    ) -> Option<Ruling> {
        let stderr = if execution.status == Default::default() {
            String::new()
        } else {
            program.stderr(execution)
        };
        verdict::failure(execution, limits, program, &stderr)
    }

    /// Judges an output. `feedback` is a Kattis validator's folder, before and after.
    pub(super) fn assess(
        &self,
        trial: &Trial<'_>,
        output: &Blob,
        feedback: &mut Vec<(PathBuf, Blob)>,
    ) -> Result<Ruling> {
        if let Some(checker) = self.checker()? {
            let mut ruling = self.check(checker, trial, output, feedback)?;
            if ruling.verdict.is_failure() {
                let start = output.head(4096).trying_to("read a program's output")?;
                ruling.detail.output = Some(crate::text::first_lines(
                    &crate::text::escape_controls(&start),
                    10,
                    200,
                ));
                ruling = ruling.with(start.trim().is_empty().then_some(Clue::NoOutput));
            }
            return Ok(ruling);
        }
        let rules = self.problem.comparison_for(&trial.options);
        let compare = || -> std::io::Result<Ruling> {
            // A program may print the very BOM that its answer file starts with.
            let prints_bom = output.head(3)? == "\u{feff}".as_bytes();
            let expected = &if prints_bom {
                trial.expected.unskipped()
            } else {
                trial.expected.clone()
            };
            let Some(mismatch) = compare::compare(&rules, expected, output)? else {
                return Ok(Ruling::accepted());
            };
            // Sources are made UTF-8, so their literals no longer match an answer in their old encoding.
            let is_text = rules.mode != Mode::Exact && !rules.reads_like_c;
            if let Some(legacy) = expected
                .in_memory()
                .filter(|bytes| is_text && !bytes.is_utf8())
                && let decoded = crate::text::decode(legacy)
                && !decoded.contains(char::REPLACEMENT_CHARACTER)
                && compare::compare(&rules, &decoded.into_owned().into_bytes().into(), output)?
                    .is_none()
            {
                return Ok(Ruling::accepted());
            }
            let difference = compare::difference(
                &rules,
                expected,
                output,
                mismatch,
                self.problem.presentation.context,
            )?;
            let message = format!(
                "first difference at line {}, column {}",
                difference.line, difference.column
            );
            let mut ruling = Ruling::new(Verdict::WrongAnswer, message);
            (ruling.detail.difference, ruling.detail.clues) = (
                Some(difference),
                compare::symptoms(&rules, expected, output)?,
            );
            Ok(ruling)
        };
        compare().trying_to("compare the outputs")
    }
}
