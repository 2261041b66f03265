//! Completes a loaded problem with the tests of its suites.

use std::sync::Arc;

use super::Events;
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::judge::{Engine, EngineOptions, Judge};
use crate::model::Warning;
use crate::problem::{FoundTests, Problem, Source, Suite, TestId};
use crate::submission::Reader;

/// Makes a case of each unit test. A problem without suites costs nothing, and the reference runs
/// once for each version of it and of the tests on this machine.
pub fn add_tests(problem: &mut Problem, options: EngineOptions, events: &dyn Events) -> Result<()> {
    let suites = problem.suites()?;
    if suites.is_empty() {
        return Ok(());
    }
    let found = match &problem.authoring.reference {
        Some(reference) => {
            let engine = Engine::new(options, std::slice::from_ref(problem))?;
            ask_reference(&Judge::new(&engine, problem), reference, suites)?
        }
        None => suites.into_iter().map(as_listed).collect(),
    };
    for FoundTests { suite, tests } in &found {
        if let Err(cause) = tests {
            events.warn(Warning::SuiteFails {
                suite: suite.name.clone(),
                cause: cause.clone(),
            });
        }
    }
    problem.add_tests(&found)
}

fn as_listed(suite: Arc<Suite>) -> FoundTests {
    FoundTests {
        tests: Ok(suite.listed.clone().unwrap_or_default()),
        suite,
    }
}

fn ask_reference(
    judge: &Judge<'_>,
    reference: &Source,
    suites: Vec<Arc<Suite>>,
) -> Result<Vec<FoundTests>> {
    let mut found = Vec::new();
    for suite in suites {
        // Our failure has to reach the reports and exports as a JE, so it does not end the command.
        let tests = match tests_of(judge, reference, &suite) {
            Ok(tests) => Ok(tests),
            Err(Error::Internal(cause)) => Err(cause.to_string()),
            Err(other) => return Err(other),
        };
        found.push(FoundTests { suite, tests });
    }
    Ok(found)
}

fn tests_of(judge: &Judge<'_>, reference: &Source, suite: &Suite) -> Result<Vec<TestId>> {
    let Some(key) = cache_key(judge, reference, suite) else {
        return judge.find_tests(reference, suite);
    };
    let cache = judge.engine.cache();
    if let Some(known) = cache.get_value(&key) {
        return Ok(known);
    }
    let tests = judge.find_tests(reference, suite)?;
    cache.put_value(&key, &tests);
    Ok(tests)
}

/// `None` for a reference that cannot be read or built. Running it tells why.
fn cache_key(judge: &Judge<'_>, reference: &Source, suite: &Suite) -> Option<Fingerprint> {
    let problem = judge.problem;
    // Staff's files are laid over the reference, so its fingerprint covers the tests.
    let submission = Reader::for_solutions(problem).read(reference).ok()?;
    let languages = &problem.submissions.languages;
    let program = judge.engine.builder().fingerprint(&submission, languages);
    let key = Fingerprint::of_result("tests of a suite")
        .part(program.ok()?)
        .value(suite)
        .value(&suite.listed)
        .value(&problem.rules.limits);
    Some(key.finish())
}
