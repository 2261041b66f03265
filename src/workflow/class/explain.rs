//! A small failing input for each student who fails.

use super::journal::{Journal, Key};
use super::{Work, keys};
use crate::error::Result;
use crate::files::Blob;
use crate::judge::Judge;
use crate::model::Verdict;
use crate::model::results::{Counterexample, SubmissionResult};
use crate::workflow::Progress;
use crate::workflow::stress::{Options, Searcher, is_supported};

/// An input longer than this explains nothing to the next student.
const LONGEST_SHARED: usize = 4096;

/// One after the other, so that each can try the inputs found for those before.
pub fn explain(
    judge: &Judge<'_>,
    version: &str,
    options: Options,
    graded: Vec<(&Work, &mut SubmissionResult)>,
    journal: &Journal,
    progress: &dyn Progress,
) -> Result<()> {
    let problem = judge.problem;
    let failing = Vec::from_iter(graded.into_iter().filter(|(_, result)| {
        result.verdict != Verdict::JudgeError && result.failures().next().is_some()
    }));
    if failing.is_empty() || !is_supported(problem) {
        return Ok(());
    }
    let tools = [
        problem.authoring.reference.as_ref(),
        problem
            .authoring
            .stress
            .as_ref()
            .map(|generator| &generator.source),
        problem.authoring.visualizer.as_ref(),
    ];
    let tools = tools.into_iter().chain(
        problem
            .authoring
            .validators
            .iter()
            .map(|validator| Some(&validator.source)),
    );
    let setup = tools
        .map(|source| keys::program(problem, source))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let settings = format!(
        "explain {version} {options:?} {:?}",
        problem
            .authoring
            .stress
            .as_ref()
            .map(|generator| (generator.size, &generator.args))
    );

    let searcher = Searcher::new(judge, true)?;
    let mut known: Vec<String> = Vec::new();
    progress.begin("finding small inputs", failing.len());
    for (work, result) in failing {
        let Some((identity, submission)) = work.identity.zip(work.submission.as_ref().ok()) else {
            continue;
        };
        let key = Key::of(&[identity.bytes(), settings.as_bytes(), &setup]);
        result.counterexample = match journal.recall::<Option<Counterexample>>(key) {
            Some(found) => found,
            None => {
                let Ok(program) = judge.build(submission) else {
                    continue;
                };
                let inputs = Vec::from_iter(
                    known
                        .iter()
                        .map(|input| Blob::from(input.clone().into_bytes())),
                );
                let cases = Vec::from_iter(result.failures().map(|(index, _)| index));
                let found = searcher
                    .search(&program, options, &inputs, &cases)?
                    .found
                    .map(|found| found.counterexample)
                    .filter(|found| !found.secret);
                journal.record(key, &found);
                found
            }
        };
        let fresh = result
            .counterexample
            .as_ref()
            .map(|found| &found.input)
            .filter(|input| input.len() <= LONGEST_SHARED && !known.contains(input));
        known.extend(fresh.cloned());
        known.sort_by_key(String::len);
        progress.advance(1);
    }
    Ok(())
}
