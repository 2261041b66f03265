//! Running the tools that make and explain cases: reference, generators, validators, visualizer.

use super::Judge;
use super::case::Judged;
use super::tools::Tool;
use super::trial::{Trial, case_files};
use crate::build::{Call, Run};
use crate::error::{Context, Result};
use crate::files::Blob;
use crate::model::Verdict;
use crate::model::results::Picture;
use crate::problem::{CaseOptions, FORMAT_FILE, Validator};
use crate::sandbox::Status;
use crate::text;

/// This much is quoted of why a validator rejects an input.
const REASON_BYTES: u64 = 1024;
const REASON_LINES: usize = 4;
const REASON_COLUMNS: usize = 240;

/// An input that is larger is not worth a picture.
const DRAWN_INPUT_LINES: usize = 24;
const DRAWN_INPUT_COLUMNS: usize = 36;
/// A picture is stored with the results, so a larger one is dropped.
const PICTURE_BYTES: u64 = 64 * 1024;
/// A picture in text is cut to about one screen.
const PICTURE_LINES: usize = 60;
const PICTURE_COLUMNS: usize = 200;

impl Judge<'_> {
    /// The output that `reference` gives, or its failure as our own.
    pub fn answer(&self, reference: &Tool, trial: &Trial<'_>) -> Result<Blob> {
        Ok(self.run_reference(reference, trial)?.output)
    }

    /// All that `reference` makes on a trial, or its failure as our own.
    pub fn run_reference(&self, reference: &Tool, trial: &Trial<'_>) -> Result<Judged> {
        let judged = self.produce(&reference.program, trial)?;
        if judged.result.verdict == Verdict::Accepted {
            let mut names = trial.options.writes.keys();
            if let Some(name) = names.find(|name| !judged.written.contains_key(*name)) {
                let what = format!("did not write {} on {}", name.display(), trial.name);
                return Err(reference.fault(&what, ""));
            }
            return Ok(judged);
        }
        let result = judged.result;
        let message = result.message.unwrap_or_default();
        let what = format!("got {} on {}: {message}", result.verdict, trial.name);
        let stderr = result
            .detail
            .as_ref()
            .and_then(|detail| detail.stderr.as_deref());
        Err(reference.fault(&what, stderr.unwrap_or_default()))
    }

    /// Runs a generator for one input.
    pub fn generate(&self, generator: &Tool, args: &[String]) -> Result<Blob> {
        let call = Call {
            args,
            ..Call::default()
        };
        let run = self.run_tool(generator, call)?;
        if generator.exit_code(&run.execution)? != 0 {
            let stderr = generator.program.stderr(&run.execution);
            return Err(generator.fault(&run.execution.status.describe(), &stderr));
        }
        Ok(run.stdout)
    }

    /// Why an input is not valid, if it is not. `raw` is the file before its line endings were mended.
    pub fn why_invalid(
        &self,
        input: &Blob,
        raw: &Blob,
        options: &CaseOptions,
    ) -> Result<Option<String>> {
        if let Some(format) = &self.problem.authoring.format {
            let bytes = input.head(input.len()).trying_to("read an input")?;
            if let Err(misfit) = format.check(&bytes) {
                return Ok(Some(format!("{FORMAT_FILE} says: {misfit}")));
            }
        }
        for (index, validator) in self.problem.authoring.validators.iter().enumerate() {
            let tool = self.validator(index)?;
            let stdin = if validator.reads_raw_input {
                raw
            } else {
                input
            };
            let call = Call {
                args: &validator_arguments(validator, options),
                stdin: stdin.clone(),
                placed: &case_files(options)?,
                ..Call::default()
            };
            let run = self.run_tool(tool, call)?;
            // A crash is no fault here: a failed assertion is how most validators say no.
            tool.check_limits(&run.execution)?;
            let is_valid = match run.execution.status {
                Status::Exited(code) => validator.valid_codes.contains(&code),
                Status::Signaled(_) => false,
            };
            if !is_valid {
                return rejection(tool, &run).map(Some);
            }
        }
        Ok(None)
    }

    /// A picture of a small input. It is only a help, so a visualizer that fails just gives none.
    pub fn picture(&self, input: &Blob) -> Option<Picture> {
        let bytes = input.in_memory()?;
        if !is_worth_drawing(bytes) {
            return None;
        }
        let Ok(Some(visualizer)) = self.visualizer() else {
            return None;
        };
        let call = Call {
            stdin: input.clone(),
            ..Call::default()
        };
        let run = self.run_tool(visualizer, call).ok()?;
        if visualizer.exit_code(&run.execution).ok()? != 0 || run.stdout.len() > PICTURE_BYTES {
            return None;
        }
        let drawn = text::escape_controls(run.stdout.in_memory()?);
        if drawn.trim_start().starts_with("<svg") {
            return Some(Picture {
                text: None,
                svg: Some(drawn),
            });
        }
        Some(Picture {
            text: Some(text::first_lines(&drawn, PICTURE_LINES, PICTURE_COLUMNS)),
            svg: visualizer.program.own_svg(bytes),
        })
    }

    pub(super) fn run_tool<'t>(&self, tool: &'t Tool, call: Call<'_>) -> Result<Run<'t>> {
        // A validator replies by its exit code, and any other tool's failure is ours anyway.
        let call = Call {
            replies_by_exit_code: true,
            ..call
        };
        self.engine
            .among_others(|| tool.program.run(&self.engine.builder, tool.limits, call))
    }
}

/// What the case has for this validator, or else for all, and then the submission's arguments.
fn validator_arguments(validator: &Validator, options: &CaseOptions) -> Vec<String> {
    let by_name = &options.validator_args;
    let own = by_name
        .get(&validator.name)
        .or(by_name.get(CaseOptions::EVERY_VALIDATOR));
    let mut arguments = own.cloned().unwrap_or_default();
    arguments.extend_from_slice(&options.args);
    arguments
}

/// What a validator said against an input, or how it ended if it said nothing.
fn rejection(validator: &Tool, run: &Run<'_>) -> Result<String> {
    let stdout = run
        .stdout
        .head(REASON_BYTES)
        .trying_to("read a validator's output")?;
    let said = text::escape_controls(stdout) + &validator.program.stderr(&run.execution);
    let reason = if said.trim().is_empty() {
        run.execution.status.describe()
    } else {
        text::last_lines(said.trim(), REASON_LINES, REASON_COLUMNS)
    };
    Ok(format!("{} says: {reason}", validator.title))
}

fn is_worth_drawing(input: &[u8]) -> bool {
    let lines = || input.split(|byte| *byte == b'\n');
    lines().count() <= DRAWN_INPUT_LINES && lines().all(|line| line.len() <= DRAWN_INPUT_COLUMNS)
}
