//! Unit tests as cases.
//!
//! A suite's command runs once for each program, when the first of its tests is wanted (`run.rs`),
//! and each test's result is looked up in the reports that it wrote (`xml.rs`). Most tools write
//! those last, so one test that crashes or hangs takes all results with it. A test that was not
//! reported therefore runs again by itself, where the suite has a command for that.

mod reference;
mod run;
mod xml;

use std::collections::HashMap;
use std::sync::OnceLock;

use self::run::SuiteRun;
use super::Judge;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::language::missing_tool;
use crate::model::Verdict;
use crate::model::results::CaseResult;
use crate::problem::{Problem, Suite, SuiteTest, TestId};

/// Something that is worked out at most once for each of a problem's suites, even if that fails.
pub(super) struct OncePerSuite<T>(HashMap<String, OnceLock<Result<T>>>);

impl<T> OncePerSuite<T> {
    pub fn new(problem: &Problem) -> Self {
        let suites = tests_of(problem).map(|test| test.suite.name.clone());
        Self(suites.map(|name| (name, OnceLock::new())).collect())
    }

    fn get(&self, suite: &Suite, work_out: impl FnOnce() -> Result<T>) -> Result<&T> {
        let known = self.0[&suite.name].get_or_init(work_out);
        known.as_ref().map_err(Error::clone)
    }
}

/// One program's runs of whole suites.
pub(super) type SuiteRuns = OncePerSuite<SuiteRun>;

fn tests_of(problem: &Problem) -> impl Iterator<Item = &SuiteTest> {
    let cases = problem.cases.iter();
    cases.filter_map(|case| case.options.suite_test.as_ref())
}

fn command_for_one(suite: &Suite, id: &TestId) -> Option<Vec<String>> {
    let words = suite.each.as_ref()?;
    Some(words.iter().map(|word| id.fill_in(word)).collect())
}

impl Judge<'_> {
    /// The result of the case `name`. Our own failure comes back as a JE, not as an error.
    pub(super) fn judge_test(
        &self,
        program: &Program,
        name: &str,
        test: &SuiteTest,
        runs: &SuiteRuns,
    ) -> Result<CaseResult> {
        match self.result_of_test(program, name, test, runs) {
            Err(Error::Internal(cause)) => {
                let cause = Some(cause.to_string());
                Ok(CaseResult::not_run(name, Verdict::JudgeError, cause))
            }
            other => other,
        }
    }

    fn result_of_test(
        &self,
        program: &Program,
        name: &str,
        test: &SuiteTest,
        runs: &SuiteRuns,
    ) -> Result<CaseResult> {
        let SuiteTest { suite, id, fault } = test;
        if let Some(cause) = fault {
            return Err(Error::internal(cause));
        }
        let whole = runs.get(suite, || self.run_suite(program, suite))?;
        if whole.find(id).is_none()
            && let Some(command) = command_for_one(suite, id)
        {
            let alone = self.run_tests(program, suite, &command)?;
            if alone.find(id).is_none() {
                require_tool(program, &command, &alone)?;
            }
            return Ok(alone.result(program, name, id));
        }
        Ok(whole.result(program, name, id))
    }

    /// Runs all the tests. If none is reported, the machine may be to blame.
    fn run_suite(&self, program: &Program, suite: &Suite) -> Result<SuiteRun> {
        let run = self.run_tests(program, suite, &suite.run)?;
        let mut own_tests = tests_of(self.problem).filter(|it| it.suite.name == suite.name);
        if own_tests.any(|test| run.find(&test.id).is_some()) {
            return Ok(run);
        }
        require_tool(program, &suite.run, &run)?;
        if let Some(source) = &self.problem.authoring.reference {
            // Its run that told the tests may be cached from before a library was removed.
            self.suite_checks.get(suite, || {
                let reference = self.engine.among_others(|| self.reference(source))?;
                self.tests_passed_by(&reference, suite).map(drop)
            })?;
        }
        Ok(run)
    }
}

/// Fails if `run` says that the test tool itself is not installed.
fn require_tool(program: &Program, command: &[String], run: &SuiteRun) -> Result<()> {
    match missing_tool(&program.stderr(&run.execution), command) {
        Some(complaint) => Err(Error::internal(format!(
            "the test tool is missing ({complaint}); install it, or correct the suite's command"
        ))),
        None => Ok(()),
    }
}
