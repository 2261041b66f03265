//! Building a problem's own programs. Their failure is ours, never a student's.

use std::sync::OnceLock;

use super::Judge;
use super::verdict::broken_limit;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::model::Limits;
use crate::problem::{Problem, Source};
use crate::sandbox::{Execution, Status};
use crate::submission::{NoProgram, Reader};
use crate::text;

/// The end of a failed tool's standard error that its error quotes.
const QUOTED_LINES: usize = 10;
const QUOTED_COLUMNS: usize = 240;

/// A checker, interactor, validator, generator, visualizer or reference solution, ready to run.
pub struct Tool {
    pub program: Program,
    pub limits: Limits,
    /// Such as "the checker check.cpp".
    pub(super) title: String,
}

impl Tool {
    /// Its failure as our own. `what` continues its title, as "crashed" does.
    pub fn fault(&self, what: &str, stderr: &str) -> Error {
        let quoted = text::last_lines(stderr.trim(), QUOTED_LINES, QUOTED_COLUMNS);
        let message = format!("{} {what}\n{quoted}", self.title);
        Error::internal(message.trim_end())
    }

    /// Fails if the run broke one of the tool's limits.
    pub(super) fn check_limits(&self, execution: &Execution) -> Result<()> {
        let Some(ruling) = broken_limit(execution, &self.limits) else {
            return Ok(());
        };
        let what = format!("broke its limits: {}", ruling.message.unwrap_or_default());
        Err(self.fault(&what, &self.program.stderr(execution)))
    }

    /// Fails unless the tool ended by itself, within its limits.
    pub(super) fn exit_code(&self, execution: &Execution) -> Result<i32> {
        self.check_limits(execution)?;
        if execution.status == Status::Exited(0) {
            return Ok(0);
        }
        let trace = self.program.trace(execution);
        match execution.status {
            // An uncaught exception exits with a code that most protocols read as "wrong answer".
            Status::Exited(code) if !trace.has_crashed => Ok(code),
            status => Err(self.fault(&format!("crashed: {}", status.describe()), &trace.text)),
        }
    }
}

/// The tools that a judge builds when it first needs them.
pub(super) struct Toolbox {
    checker: Slot,
    interactor: Slot,
    visualizer: Slot,
    /// In the order of the problem's validators.
    validators: Vec<Slot>,
}

/// A tool is built only once, even if that fails.
type Slot = OnceLock<Result<Tool>>;

impl Toolbox {
    pub fn new(problem: &Problem) -> Self {
        let validators = problem.authoring.validators.iter();
        Self {
            checker: Slot::new(),
            interactor: Slot::new(),
            visualizer: Slot::new(),
            validators: validators.map(|_| Slot::new()).collect(),
        }
    }
}

impl Judge<'_> {
    /// Builds a tool. `role` is what errors call it, such as "generator".
    pub fn tool(&self, role: &str, source: &Source) -> Result<Tool> {
        self.build_tool(role, source, Reader::for_tools(self.problem))
    }

    /// Builds a solution that is trusted to be right.
    pub fn reference(&self, source: &Source) -> Result<Tool> {
        self.build_tool("solution", source, Reader::for_solutions(self.problem))
    }

    pub(super) fn checker(&self) -> Result<Option<&Tool>> {
        let Some(source) = &self.problem.rules.checking.checker else {
            return Ok(None);
        };
        self.build_once(&self.tools.checker, "checker", source)
            .map(Some)
    }

    pub(super) fn interactor(&self) -> Result<Option<&Tool>> {
        let Some(source) = &self.problem.rules.checking.interactor else {
            return Ok(None);
        };
        self.build_once(&self.tools.interactor, "interactor", source)
            .map(Some)
    }

    pub(super) fn visualizer(&self) -> Result<Option<&Tool>> {
        let Some(source) = &self.problem.authoring.visualizer else {
            return Ok(None);
        };
        self.build_once(&self.tools.visualizer, "visualizer", source)
            .map(Some)
    }

    /// The problem's validator with this index.
    pub(super) fn validator(&self, index: usize) -> Result<&Tool> {
        let source = &self.problem.authoring.validators[index].source;
        self.build_once(&self.tools.validators[index], "validator", source)
    }

    fn build_once<'s>(&self, slot: &'s Slot, role: &str, source: &Source) -> Result<&'s Tool> {
        let built = slot.get_or_init(|| self.tool(role, source));
        built.as_ref().map_err(Error::clone)
    }

    /// Changes with anything in a tool or its toolchain. It builds nothing.
    pub(super) fn fingerprint_of(
        &self,
        role: &str,
        source: &Source,
        reader: Reader<'_>,
    ) -> Result<Fingerprint> {
        let languages = &self.problem.submissions.languages;
        reader
            .read(source)
            .and_then(|submission| Ok(self.engine.builder.fingerprint(&submission, languages)?))
            .map_err(|failure| build_error(&format!("the {role} {}", source.label()), failure))
    }

    fn build_tool(&self, role: &str, source: &Source, reader: Reader<'_>) -> Result<Tool> {
        let title = format!("the {role} {}", source.label());
        let languages = &self.problem.submissions.languages;
        let program = reader
            .read(source)
            .and_then(|submission| self.engine.builder.build(&submission, languages))
            .map_err(|failure| build_error(&title, failure))?;
        Ok(Tool {
            limits: program.limits(self.problem.rules.tool_limits),
            program,
            title,
        })
    }
}

fn build_error(title: &str, failure: NoProgram) -> Error {
    match failure {
        NoProgram::Failed(Error::Internal(cause)) => {
            Error::internal(format!("{title} cannot be built: {cause}"))
        }
        NoProgram::Failed(error) => error,
        NoProgram::DoesNotCompile(errors) => {
            Error::internal(format!("{title} does not compile\n{errors}"))
        }
        other => Error::usage(format!("{title} cannot be used: {other}")),
    }
}
