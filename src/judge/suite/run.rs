//! One run of a suite's command, and what it says of each test.

use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::xml::{self, Ending, ReportedTest};
use crate::build::{Attempted, Call, Program, until_undisturbed};
use crate::error::{Context, Result};
use crate::files::Blob;
use crate::judge::Judge;
use crate::judge::ruling::Ruling;
use crate::judge::trial::WorkingFile;
use crate::judge::verdict;
use crate::language::Trace;
use crate::model::results::CaseResult;
use crate::model::{Limits, MB, Verdict};
use crate::problem::{NamePattern, Suite, TestId};
use crate::sandbox::{Execution, Status};
use crate::{files, text};

/// All the reports of one run are read up to this size together.
const MOST_REPORT_BYTES: u64 = 32 * MB;
/// The start of a tool's message says what differs, and fits a report.
const MESSAGE_LINES: usize = 6;
const MESSAGE_COLUMNS: usize = 240;

/// What a test command did.
pub struct SuiteRun {
    pub execution: Execution,
    pub limits: Limits,
    pub tests: Vec<ReportedTest>,
}

impl Attempted for SuiteRun {
    fn execution(&self) -> &Execution {
        &self.execution
    }

    fn has_failed(&self) -> bool {
        self.execution.breach.is_some()
            || self.execution.status != Status::Exited(0)
            || self.tests.is_empty()
            || self.tests.iter().any(|test| test.ending > Ending::Skipped)
    }
}

impl Judge<'_> {
    /// Runs one of a suite's commands on `program`, and again alone if the machine spoilt that.
    pub(super) fn run_tests(
        &self,
        program: &Program,
        suite: &Suite,
        command: &[String],
    ) -> Result<SuiteRun> {
        let limits = program.limits(Limits {
            time: suite.time,
            wall: None,
            ..self.problem.rules.limits
        });
        let reports = suite.report_pattern();
        let builder = &self.engine.builder;
        let placed = self.files_for_tests(
            program.in_built_folder(builder, command)?,
            &limits,
            &reports,
        )?;
        let tool = program.in_built_folder(builder, command)?;
        let run = |tool: &Program| self.run_test_tool(tool, limits, &placed, &reports);
        let first = self.engine.among_others(|| run(&tool))?;
        let again = || self.engine.alone(|| run(&tool));
        let run_instead = |other: &Program| Ok(self.engine.alone(|| run(other))?.execution);
        until_undisturbed(&tool, first, again, run_instead)
    }

    /// The program's data, and an empty file over each report that is there before `tool` runs.
    /// Such a report was handed in, or written by the hand-in's build, and must not count.
    fn files_for_tests(
        &self,
        tool: Program,
        limits: &Limits,
        reports: &NamePattern,
    ) -> Result<Vec<WorkingFile>> {
        let mut placed: Vec<_> = tool.data().cloned().collect();
        let mut cell = tool.lease(self.engine.sandbox(), limits, &placed)?;
        for name in find_reports(cell.working_folder()?, reports) {
            placed.push((name, Blob::default()));
        }
        Ok(placed)
    }

    fn run_test_tool(
        &self,
        tool: &Program,
        limits: Limits,
        placed: &[WorkingFile],
        reports: &NamePattern,
    ) -> Result<SuiteRun> {
        let call = Call {
            placed,
            replies_by_exit_code: true,
            ..Call::default()
        };
        let run = tool.run_once(&self.engine.builder, limits, &call)?;
        let tests = match run.cell {
            Some(mut cell) => read_reports(cell.working_folder()?, reports)?,
            None => Vec::new(),
        };
        Ok(SuiteRun {
            execution: run.execution,
            limits,
            tests,
        })
    }
}

/// The plain files under `folder` that `reports` matches.
fn find_reports(folder: &Path, reports: &NamePattern) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    entries
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.relative_path().to_owned())
        .filter(|name| reports.matches(&text::name_of(name)))
        .collect()
}

fn read_reports(folder: &Path, reports: &NamePattern) -> Result<Vec<ReportedTest>> {
    let mut tests = Vec::new();
    let mut bytes_left = MOST_REPORT_BYTES;
    for name in find_reports(folder, reports) {
        if let Some(file) = files::open_left_behind(folder, &name) {
            let mut bytes = Vec::new();
            file.take(bytes_left)
                .read_to_end(&mut bytes)
                .trying_to("read a test report")?;
            bytes_left -= bytes.len() as u64;
            xml::read_tests(&String::from_utf8_lossy(&bytes), &mut tests);
        }
    }
    Ok(tests)
}

impl SuiteRun {
    /// The worst that the run reports of a test. A tool may report one several times.
    pub fn find(&self, id: &TestId) -> Option<&ReportedTest> {
        let reports = self.tests.iter().rev().filter(|test| id.is(&test.id));
        reports.max_by_key(|test| test.ending)
    }

    /// The result of the case `name`, which stands for the test `id`.
    pub fn result(&self, program: &Program, name: &str, id: &TestId) -> CaseResult {
        let (ruling, trace) = match self.find(id) {
            Some(test) => (ruling_of(test, program), trace_of(test, program)),
            None => self.why_unreported(program),
        };
        ruling.into_result(name, &self.execution, &self.limits, &trace)
    }

    fn why_unreported(&self, program: &Program) -> (Ruling, Trace) {
        let is_stopped = self.execution.breach.is_some();
        // An error outside the tests, as in an import, is reported like a test of no class.
        let outside =
            |test: &&ReportedTest| test.ending == Ending::Error && test.id.class.is_empty();
        if !is_stopped && let Some(error) = self.tests.iter().find(outside) {
            let ruling = Ruling::new(Verdict::RuntimeError, "the tests could not be loaded");
            return (ruling, trace_of(error, program));
        }
        let trace = program.trace(&self.execution);
        let mut ruling = match verdict::failure(&self.execution, &self.limits, &trace) {
            Some(failure) => failure,
            None => Ruling::new(Verdict::WrongAnswer, ""),
        };
        ruling.message = Some(match ruling.message {
            Some(cause) => format!("the test was not reported: {cause}"),
            None => "the test was not reported".to_owned(),
        });
        (ruling, trace)
    }
}

fn ruling_of(test: &ReportedTest, program: &Program) -> Ruling {
    let (verdict, usual_message) = match test.ending {
        Ending::Passed => return Ruling::accepted(),
        Ending::Skipped => return Ruling::new(Verdict::WrongAnswer, "the test was skipped"),
        Ending::Failed => (Verdict::WrongAnswer, "the test failed"),
        Ending::Error => (Verdict::RuntimeError, "the test ended with an error"),
    };
    let message = text::escape_controls(test.message.trim());
    let start = message.lines().take(MESSAGE_LINES);
    let shown: Vec<_> = start
        .filter(|line| !is_staff_source(line, program))
        .map(|line| text::clip(line, MESSAGE_COLUMNS))
        .collect();
    if shown.is_empty() {
        return Ruling::new(verdict, usual_message);
    }
    Ruling::new(verdict, shown.join("\n"))
}

/// Whether a line of a message is nothing but the test's own code. One that only has a value in
/// common with that code, such as the expected one, is what the student needs to read.
fn is_staff_source(line: &str, program: &Program) -> bool {
    !program
        .hide_staff_source(line)
        .contains(char::is_alphanumeric)
}

fn trace_of(test: &ReportedTest, program: &Program) -> Trace {
    // pytest marks the line that failed, which is then not known for a quotation.
    let lines = test.trace.lines();
    let lines: Vec<_> = lines
        .map(|line| line.strip_prefix("> ").unwrap_or(line))
        .collect();
    // The text is the program's own, so it is escaped and cleared like its standard error.
    let mut trace = program.trace(&Execution {
        stderr: lines.join("\n").into_bytes(),
        ..Execution::default()
    });
    trace.shown = trace.shown.trim_start_matches('\n').to_owned();
    trace
}
