//! A problem's own programs. Their failure is ours, never a student's.

use super::verdict::{broken_limit, exception};
use super::{Judge, Trial};
use crate::build::{Call, Program};
use crate::error::{Context, Error, Result};
use crate::files::Blob;
use crate::model::results::{Clue, Picture};
use crate::model::{Limits, Verdict};
use crate::problem::{CaseOptions, Source};
use crate::sandbox::{Execution, Status};
use crate::submission::{NoProgram, Reader};
use crate::{builtin, text};

/// An input that is larger is not worth a picture.
const PICTURE_LINES: usize = 24;
const PICTURE_COLUMNS: usize = 36;

pub struct Tool {
    pub program: Program,
    pub limits: Limits,
    /// Such as "the checker check.cpp".
    title: String,
}

impl Tool {
    pub fn fault(&self, what: &str, stderr: &str) -> Error {
        Error::internal(
            format!(
                "{} {what}\n{}",
                self.title,
                text::last_lines(stderr.trim(), 10, 240)
            )
            .trim_end()
            .to_owned(),
        )
    }

    /// Fails unless the tool ended by itself, within its limits.
    pub fn exit_code(&self, execution: &Execution) -> Result<i32> {
        let stderr = || self.program.stderr(execution);
        if let Some(ruling) = broken_limit(execution, &self.limits) {
            return Err(self.fault(
                &format!("broke its limits: {}", ruling.message.unwrap_or_default()),
                &stderr(),
            ));
        }
        match execution.status {
            Status::Exited(code) if code == 0 || !self.has_crashed(&stderr()) => Ok(code),
            status => Err(self.fault(&format!("crashed: {}", status.describe()), &stderr())),
        }
    }

    /// An uncaught exception exits with a code that most protocols read as "wrong answer".
    fn has_crashed(&self, stderr: &str) -> bool {
        stderr
            .lines()
            .any(|line| line == "Traceback (most recent call last):")
            || matches!(
                exception(&self.program, stderr),
                Some(Clue::Exception(_, Some(_)))
            )
    }
}

impl Judge<'_> {
    pub fn tool(&self, role: &str, source: &Source) -> Result<Tool> {
        self.built(role, source, Reader::for_tools(self.problem))
    }

    /// A solution that is trusted to be right.
    pub fn reference(&self, source: &Source) -> Result<Tool> {
        self.built("solution", source, Reader::for_solutions(self.problem))
    }

    fn built(&self, role: &str, source: &Source, reader: Reader<'_>) -> Result<Tool> {
        let title = format!("the {role} {}", source.label());
        match reader.read(source).and_then(|submission| {
            self.engine
                .builder
                .build(&submission, &self.problem.submissions.languages)
        }) {
            Ok(program) => Ok(Tool {
                limits: program.limits(self.problem.rules.tool_limits),
                program,
                title,
            }),
            Err(NoProgram::Failed(Error::Internal(cause))) => {
                Err(Error::internal(format!("{title} cannot be built: {cause}")))
            }
            Err(NoProgram::Failed(cause)) => Err(cause),
            Err(NoProgram::DoesNotCompile(errors)) => Err(Error::internal(format!(
                "{title} does not compile\n{errors}"
            ))),
            Err(other) => Err(Error::usage(format!("{title} cannot be used: {other}"))),
        }
    }

    /// The output that `reference` gives, or its failure as our own.
    pub fn answer(&self, reference: &Tool, trial: &Trial<'_>) -> Result<Blob> {
        let judged = self.produce(&reference.program, trial)?;
        let result = judged.result;
        if result.verdict == Verdict::Accepted {
            return Ok(judged.output);
        }
        let stderr = result
            .detail
            .as_ref()
            .and_then(|detail| detail.stderr.as_deref())
            .unwrap_or_default();
        Err(reference.fault(
            &format!(
                "got {} on {}: {}",
                result.verdict,
                trial.name,
                result.message.unwrap_or_default()
            ),
            stderr,
        ))
    }

    /// Runs a generator for one input.
    pub fn generate(&self, generator: &Tool, args: &[String]) -> Result<Blob> {
        let (execution, input) = self.run_tool(
            generator,
            Call {
                args,
                ..Call::default()
            },
        )?;
        match generator.exit_code(&execution)? {
            0 => Ok(input),
            _ => Err(generator.fault(
                &execution.status.describe(),
                &generator.program.stderr(&execution),
            )),
        }
    }

    fn run_tool(&self, tool: &Tool, call: Call<'_>) -> Result<(Execution, Blob)> {
        let run = self
            .engine
            .among_others(|| tool.program.run(&self.engine.builder, tool.limits, call))?;
        Ok((run.execution, run.stdout))
    }

    /// Why an input is not valid, if it is not. `raw` is the file before its line endings were mended.
    pub fn why_invalid(
        &self,
        input: &Blob,
        raw: &Blob,
        options: &CaseOptions,
    ) -> Result<Option<String>> {
        for (validator, slot) in self
            .problem
            .authoring
            .validators
            .iter()
            .zip(&self.validators)
        {
            let Some(tool) = self.lazy(slot, "validator", Some(&validator.source))? else {
                continue;
            };
            let own = options
                .validator_args
                .get(&validator.name)
                .or(options.validator_args.get(""));
            let args = [own.map_or(&[][..], Vec::as_slice), &options.args].concat();
            let stdin = if validator.reads_raw_input {
                raw
            } else {
                input
            }
            .clone();
            let (execution, stdout) = self.run_tool(
                tool,
                Call {
                    args: &args,
                    stdin,
                    placed: &self.case_files(options)?,
                    ..Call::default()
                },
            )?;
            // A failed assertion is how most validators say no.
            if broken_limit(&execution, &tool.limits).is_some() {
                tool.exit_code(&execution)?;
            }
            if !matches!(execution.status, Status::Exited(code) if validator.valid_codes.contains(&code))
            {
                let said = text::escape_controls(
                    stdout.head(1024).trying_to("read a validator's output")?,
                ) + &tool.program.stderr(&execution);
                let said = if said.trim().is_empty() {
                    execution.status.describe()
                } else {
                    text::last_lines(said.trim(), 4, 240)
                };
                return Ok(Some(format!("{} says: {said}", tool.title)));
            }
        }
        Ok(None)
    }

    /// A picture is only a help, so a visualizer that fails just gives none.
    pub fn picture(&self, input: &Blob) -> Option<Picture> {
        let bytes = input.in_memory()?;
        let mut lines = bytes.split(|byte| *byte == b'\n');
        if lines.clone().count() > PICTURE_LINES || lines.any(|line| line.len() > PICTURE_COLUMNS) {
            return None;
        }
        let tool = self
            .lazy(
                &self.visualizer,
                "visualizer",
                self.problem.authoring.visualizer.as_ref(),
            )
            .ok()??;
        let (execution, stdout) = self
            .run_tool(
                tool,
                Call {
                    stdin: input.clone(),
                    ..Call::default()
                },
            )
            .ok()?;
        tool.exit_code(&execution)
            .ok()
            .filter(|code| *code == 0 && stdout.len() <= 64 * 1024)?;
        let drawn = text::escape_controls(stdout.in_memory()?);
        Some(match drawn.trim_start().starts_with("<svg") {
            true => Picture {
                text: None,
                svg: Some(drawn),
            },
            false => Picture {
                text: Some(text::first_lines(&drawn, 60, 200)),
                svg: builtin::draw_svg(bytes).filter(|_| tool.program.is_builtin()),
            },
        })
    }
}
