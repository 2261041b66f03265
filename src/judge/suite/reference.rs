//! What the reference's run tells of a suite: which tests exist, and that they work here.

use std::collections::HashSet;

use super::run::SuiteRun;
use super::xml::{Ending, ReportedTest};
use crate::error::Result;
use crate::judge::{Judge, Tool};
use crate::model::Verdict;
use crate::problem::{Source, Suite, TestId};
use crate::text;

/// An error names this many tests, and counts the rest.
const MOST_NAMED: usize = 6;

impl Judge<'_> {
    /// The tests of `suite` that count. It is our failure unless the reference passes them all,
    /// together and, where the suite says how, one by one.
    pub fn find_tests(&self, source: &Source, suite: &Suite) -> Result<Vec<TestId>> {
        let reference = self.reference(source)?;
        let tests = self.tests_passed_by(&reference, suite)?;
        // A command that cannot select a test would fail it for whoever crashes in another.
        self.engine.each(&tests, |id| {
            let Some(command) = super::command_for_one(suite, id) else {
                return Ok(());
            };
            let run = self.run_tests(&reference.program, suite, &command)?;
            let how = format!("with the `each` command `{}`", command.join(" "));
            require_pass(&reference, &run, id, &how)
        })?;
        Ok(tests)
    }

    /// Runs the whole suite on the reference, which has to pass.
    pub(super) fn tests_passed_by(&self, reference: &Tool, suite: &Suite) -> Result<Vec<TestId>> {
        let run = self.run_tests(&reference.program, suite, &suite.run)?;
        reference.check_limits(&run.execution)?;
        if run.tests.is_empty() {
            let what = format!(
                "has no test reported in {}: the command of suite {} {}",
                suite.report,
                suite.name,
                run.execution.status.describe()
            );
            return Err(reference.fault(&what, &reference.program.stderr(&run.execution)));
        }
        let tests = tests_that_count(reference, suite, &run.tests)?;
        for id in &tests {
            require_pass(reference, &run, id, &format!("in suite {}", suite.name))?;
        }
        Ok(tests)
    }
}

/// The listed tests, or else all that were not skipped, each once and in the report's order.
fn tests_that_count(
    reference: &Tool,
    suite: &Suite,
    reported: &[ReportedTest],
) -> Result<Vec<TestId>> {
    for listed in suite.listed.iter().flatten() {
        if !reported.iter().any(|test| listed.is(&test.id)) {
            let names = text::some_of(reported.iter().map(|it| &it.id.name), MOST_NAMED);
            let what = format!("has no test `{}` in suite {}", listed.name, suite.name);
            return Err(reference.fault(&what, &format!("its tests are {}", text::one_line(names))));
        }
    }
    let mut tests = Vec::new();
    let mut seen = HashSet::new();
    for test in reported {
        let counts = match &suite.listed {
            Some(listed) => listed.iter().any(|it| it.is(&test.id)),
            None => test.ending != Ending::Skipped,
        };
        if counts && seen.insert(&test.id) {
            tests.push(test.id.clone());
        }
    }
    if tests.is_empty() {
        return Err(reference.fault(&format!("skips every test of suite {}", suite.name), ""));
    }
    Ok(tests)
}

fn require_pass(reference: &Tool, run: &SuiteRun, id: &TestId, how: &str) -> Result<()> {
    let result = run.result(&reference.program, &id.name, id);
    if result.verdict == Verdict::Accepted {
        return Ok(());
    }
    let message = result.message.as_deref().unwrap_or_default();
    let what = text::escape_controls(format!("fails {} {how}: {message}", id.name));
    Err(reference.fault(&what, result.stderr()))
}
