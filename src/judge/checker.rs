//! Calling a checker, and collecting its reply or an interactor's. What a reply means is for
//! `crate::protocol` to say. One that lies outside its protocol is an internal error, and so a JE.

use std::collections::BTreeMap;
use std::path::Path;

use super::Judge;
use super::ruling::Ruling;
use super::tools::Tool;
use super::trial::{Trial, WorkingFile, read_folder};
use crate::build::{Call, Run};
use crate::compare::trim_line_ends;
use crate::error::{Context, Result};
use crate::files::Blob;
use crate::protocol::{Argument, Convention, Fault, Reply, Stakes};
use crate::text;

/// No message or score needs more of a checker's output, or of a file that it left.
const REPLY_BYTES: u64 = 8192;

const INPUT_PATH: &str = "/dev/fd/3";
const ANSWER_PATH: &str = "/dev/fd/4";
const OUTPUT_PATH: &str = "/dev/fd/5";

/// What was made of an output.
pub(super) struct Assessment {
    pub ruling: Ruling,
    /// The pass that the checker or interactor asks for after this one.
    pub next_pass: Option<NextPass>,
}

/// All that goes from one pass to the next.
pub(super) struct NextPass {
    /// It takes the place of the case's input.
    pub input: Blob,
    /// The other files that the checker or interactor left. It gets them back.
    pub checker_files: Vec<WorkingFile>,
}

impl NextPass {
    /// The pass whose input is the one of the files `left` that is named `input`.
    fn from_files(mut left: Vec<WorkingFile>, input: &Path) -> Option<Self> {
        let index = left.iter().position(|(name, _)| name == input)?;
        let (_, input) = left.remove(index);
        Some(Self {
            input,
            checker_files: left,
        })
    }
}

impl Judge<'_> {
    fn convention(&self) -> &'static dyn Convention {
        self.problem.rules.checking.protocol.convention()
    }

    /// The arguments of a checker or interactor that has input, answer and output attached, in
    /// that order.
    pub(super) fn checker_arguments(&self, tool: &Tool, trial: &Trial<'_>) -> Result<Vec<String>> {
        let convention = self.convention();
        let mut words = Vec::new();
        for argument in convention.arguments() {
            let path = match argument {
                Argument::Input => INPUT_PATH,
                Argument::Answer => ANSWER_PATH,
                Argument::Output => OUTPUT_PATH,
                Argument::Folder => "./",
            };
            words.push(match convention.file_name(*argument) {
                Some(name) => tool.program.link_to(path, name)?,
                None => path.to_owned(),
            });
        }
        words.extend_from_slice(&trial.options.checker_args);
        Ok(words)
    }

    /// Runs the checker on `output`, in a folder that holds `checker_files`.
    pub(super) fn ask_checker(
        &self,
        checker: &Tool,
        trial: &Trial<'_>,
        output: &Blob,
        checker_files: &[WorkingFile],
    ) -> Result<Assessment> {
        let output = &self.for_checker(output)?;
        let empty = Blob::default();
        let (output_file, stdin) = if self.convention().arguments().contains(&Argument::Output) {
            (output, &empty)
        } else {
            (&empty, output)
        };
        let sandbox = self.engine.sandbox();
        let input = sandbox.lend_input(&trial.input)?;
        let answer = sandbox.input_file(&self.for_checker(&trial.expected)?)?;
        let output = sandbox.input_file(output_file)?;
        let call = Call {
            awaited: &[],
            args: &self.checker_arguments(checker, trial)?,
            stdin: stdin.clone(),
            attached: &[&input, &answer, &output],
            placed: checker_files,
            replies_by_exit_code: true,
        };
        let run = checker
            .program
            .run(&self.engine.builder, checker.limits, call)?;
        self.read_reply(checker, run, trial)
    }

    /// An output or an answer, in the form that the checker was written for.
    fn for_checker(&self, text: &Blob) -> Result<Blob> {
        if !self.problem.rules.checking.trims_texts {
            return Ok(text.clone());
        }
        trim_line_ends(text, b'\n').trying_to("prepare a text for the checker")
    }

    /// What a checker or interactor that has ended makes of the trial.
    pub(super) fn read_reply(
        &self,
        tool: &Tool,
        mut run: Run<'_>,
        trial: &Trial<'_>,
    ) -> Result<Assessment> {
        let convention = self.convention();
        let mut reply = Reply {
            exit_code: tool.exit_code(&run.execution)?,
            stdout: start_of(&run.stdout)?,
            stderr: tool.program.stderr(&run.execution),
            files: BTreeMap::new(),
        };
        let left = if convention.arguments().contains(&Argument::Folder) {
            files_left(&mut run)?
        } else {
            Vec::new()
        };
        for (name, content) in &left {
            reply.files.insert(name.clone(), start_of(content)?);
        }

        let stakes = Stakes {
            unit: self.problem.rules.checking.score_unit,
            max_points: trial.options.max_points,
            is_pass_fail: trial.options.is_pass_fail,
        };
        let decision = convention
            .interpret(&reply, &stakes)
            .map_err(|fault| tool.fault(&fault.to_string(), &reply.stderr))?;
        // Its acceptance is of one pass only, and says nothing of the whole.
        if decision.next_input.is_some() && self.problem.rules.checking.passes.is_none() {
            return Err(tool.fault(&Fault::PassInSinglePass.to_string(), &reply.stderr));
        }
        let next_pass = decision
            .next_input
            .and_then(|input| NextPass::from_files(left, input));
        Ok(Assessment {
            ruling: decision.into(),
            next_pass,
        })
    }
}

fn start_of(content: &Blob) -> Result<String> {
    let start = content
        .head(REPLY_BYTES)
        .trying_to("read a checker's message")?;
    Ok(text::escape_controls(start))
}

/// What is in the program's working folder after its run.
fn files_left(run: &mut Run<'_>) -> Result<Vec<WorkingFile>> {
    match &mut run.cell {
        Some(cell) if !cell.is_clean() => {
            read_folder(cell.working_folder()?).trying_to("read a validator's feedback")
        }
        _ => Ok(Vec::new()),
    }
}
