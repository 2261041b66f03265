//! A small failing input for each student who fails.

use super::Class;
use super::journal::Journal;
use super::keys::{self, ProblemKeys};
use super::work::GradedWork;
use crate::error::Result;
use crate::files::Blob;
use crate::fingerprint::Fingerprint;
use crate::judge::Judge;
use crate::model::Verdict;
use crate::model::results::Counterexample;
use crate::problem::Problem;
use crate::workflow::Stage;
use crate::workflow::stress::{self, Audience, Searcher};

/// An input longer than this explains nothing to the next student.
const LONGEST_SHARED: usize = 4096;

impl Class<'_> {
    /// Gives failing works their counterexamples, where the user asked for them. A failure on one
    /// problem does not stop the others; the first is returned.
    pub(super) fn explain(
        &self,
        graded: &mut [GradedWork<'_>],
        keys: &[ProblemKeys],
        journal: &Journal,
    ) -> Result<()> {
        let Some(options) = self.options.explain else {
            return Ok(());
        };
        let mut outcome = Ok(());
        for (index, judge) in self.judges.iter().enumerate() {
            let failing: Vec<_> = graded
                .iter_mut()
                .filter(|it| it.work.problem_index == index && can_be_explained(it))
                .collect();
            if !failing.is_empty() && stress::is_supported(judge.problem) {
                let explained =
                    self.explain_problem(judge, failing, options, &keys[index], journal);
                outcome = outcome.and(explained);
            }
        }
        outcome
    }

    /// One student after the other, so that each can try the inputs found for those before. That
    /// is quick, and it groups the students who have one bug.
    fn explain_problem(
        &self,
        judge: &Judge<'_>,
        failing: Vec<&mut GradedWork<'_>>,
        options: stress::Options,
        keys: &ProblemKeys,
        journal: &Journal,
    ) -> Result<()> {
        let setup = setup_fingerprint(judge.problem, keys, options);
        let searcher = Searcher::new(judge, Audience::Students)?;
        let mut shared_inputs: Vec<String> = Vec::new();
        self.session.events.begin(Stage::Explaining, failing.len());
        for graded in failing {
            let (Some(program_key), Ok(submission)) =
                (graded.work.fingerprint, &graded.work.submission)
            else {
                continue;
            };
            let key = Fingerprint::of("counterexample")
                .part(program_key)
                .part(setup);
            let key = key.finish();
            if let Some(known) = journal.recall::<Option<Counterexample>>(key) {
                graded.counterexample = known;
            } else if let Ok(program) = judge.build(submission) {
                let inputs = shared_inputs
                    .iter()
                    .map(|it| Blob::from(it.clone().into_bytes()));
                let inputs: Vec<Blob> = inputs.collect();
                let cases: Vec<usize> = graded.grade.failures().map(|(index, _)| index).collect();
                let search = searcher.search(&program, options, &inputs, &cases)?;
                let counterexample = search.found.map(|found| found.counterexample);
                graded.counterexample = counterexample.filter(|found| !found.secret);
                journal.record(key, &graded.counterexample);
                journal.check()?;
            }
            if let Some(Counterexample { input, .. }) = &graded.counterexample
                && input.len() <= LONGEST_SHARED
                && !shared_inputs.contains(input)
            {
                shared_inputs.push(input.clone());
                shared_inputs.sort_by_key(String::len);
            }
            self.session.events.advance(1);
        }
        Ok(())
    }
}

fn can_be_explained(graded: &GradedWork<'_>) -> bool {
    let grade = &graded.grade;
    grade.verdict() != Verdict::JudgeError && grade.failures().next().is_some()
}

/// Covers the problem, its tools and the options. The inputs that other students lend are left
/// out, as any counterexample stays true without them.
fn setup_fingerprint(
    problem: &Problem,
    keys: &ProblemKeys,
    options: stress::Options,
) -> Fingerprint {
    let authoring = &problem.authoring;
    let generator = authoring.stress.as_ref();
    let mut setup = Fingerprint::of("search")
        .part(keys.version)
        .value(&(options.seed, options.budget))
        .value(&generator.map(|it| (it.size, &it.args)))
        .part(keys::of_tool(problem, generator.map(|it| &it.source)))
        .part(keys::of_tool(problem, authoring.reference.as_ref()))
        .part(keys::of_tool(problem, authoring.visualizer.as_ref()));
    for validator in &authoring.validators {
        setup = setup.part(keys::of_tool(problem, Some(&validator.source)));
    }
    setup.finish()
}
