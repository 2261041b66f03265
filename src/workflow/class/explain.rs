//! A small failing input for each student who fails, or the reason why there is none.

use crate::workflow::diagnose::SmallInput;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Class;
use super::journal::Journal;
use super::keys::{self, ProblemKeys};
use super::work::{GradedWork, Work};
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::judge::Judge;
use crate::model::results::{Basis, Counterexample, InputOrigin, SubmissionResult, Unexplained};
use crate::model::{Verdict, Warning};
use crate::problem::Problem;
use crate::workflow::Stage;
use crate::workflow::stress::{self, Audience, Candidate, SearchResult, Searcher, Target};

/// An input longer than this explains nothing to the next student.
const LONGEST_SHARED: usize = 4096;
/// This many passing programs vote on a guessed input. More would seldom change the outcome.
const MOST_PEERS: usize = 7;

/// What one search came to. It has both parts where only staff may see the input.
#[derive(Serialize, Deserialize)]
struct Explanation {
    counterexample: Option<Counterexample>,
    unexplained: Option<Unexplained>,
    /// The counterexample byte for byte, where the student may see it.
    small_input: Option<SmallInput>,
}

impl Explanation {
    fn none(reason: Unexplained) -> Self {
        Self {
            counterexample: None,
            unexplained: Some(reason),
            small_input: None,
        }
    }

    fn of(search: &SearchResult) -> Self {
        let Some(found) = &search.found else {
            return Self::none(if search.ran_out_of_time {
                Unexplained::OutOfTime
            } else {
                Unexplained::NotFound
            });
        };
        if found.counterexample.secret {
            return Self::none(Unexplained::Secret);
        }
        let counterexample = Some(found.counterexample.clone());
        if found.counterexample.basis == Some(Basis::Beyond) {
            return Self {
                counterexample,
                ..Self::none(Unexplained::Beyond)
            };
        }
        Self {
            counterexample,
            unexplained: None,
            small_input: SmallInput::of(found),
        }
    }
}

/// The searches on one problem.
struct Explainer<'a> {
    judge: &'a Judge<'a>,
    searcher: Searcher<'a>,
    options: stress::Options,
    journal: &'a Journal,
    /// Covers all that a search depends on, but the program.
    setup: Fingerprint,
    /// The inputs found so far, the shortest first.
    shared: Vec<(String, Basis)>,
    /// The first failure of one of the problem's programs.
    failure: Option<Error>,
}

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
            let mut passing = Vec::new();
            let mut failing = Vec::new();
            for it in graded
                .iter_mut()
                .filter(|it| it.work.problem_index == index)
            {
                if it.grade.verdict() == Verdict::Accepted {
                    passing.push(it.work);
                } else if !can_be_explained(it) {
                    it.unexplained = Some(Unexplained::NoFailingRun);
                } else if !stress::is_supported(judge.problem) {
                    it.unexplained = Some(Unexplained::Unsupported);
                } else {
                    // It stays so unless this student's search comes to an end.
                    it.unexplained = Some(Unexplained::SearchFailed);
                    failing.push(it);
                }
            }
            if !failing.is_empty() {
                let explained = Explainer::new(judge, &passing, options, &keys[index], journal)
                    .and_then(|explainer| self.explain_problem(explainer, failing));
                outcome = outcome.and(explained);
            }
        }
        outcome
    }

    /// One student after the other, so that each can try the inputs found for those before. That
    /// is quick, and it groups the students who have one bug.
    fn explain_problem(
        &self,
        mut explainer: Explainer<'_>,
        failing: Vec<&mut GradedWork<'_>>,
    ) -> Result<()> {
        let events = self.session.events;
        let source = &explainer.searcher.source;
        for warning in source.seed_warnings() {
            events.warn(warning);
        }
        if source.is_guessing() {
            events.warn(Warning::GuessedInputs {
                problem: explainer.judge.problem.name().to_owned(),
                has_format: source.origin_of_inputs() == Basis::Inferred,
            });
        }
        events.begin(Stage::Explaining, failing.len());
        for graded in failing {
            let explanation = explainer.explain(graded)?;
            explainer.share(&explanation);
            graded.counterexample = explanation.counterexample;
            graded.unexplained = explanation.unexplained;
            graded.small_input = explanation.small_input;
            explainer.journal.check()?;
            events.advance(1);
        }
        explainer.failure.map_or(Ok(()), Err)
    }

    /// Tells the TA who was searched for in vain, and why.
    pub(super) fn warn_of_unexplained(&self, results: &[SubmissionResult]) {
        let mut students: BTreeMap<(&str, Unexplained), Vec<String>> = BTreeMap::new();
        for result in results {
            // The verdict, or a warning about the whole problem, has said these already.
            if let Some(reason) = result.unexplained
                && !matches!(reason, Unexplained::NoFailingRun | Unexplained::Unsupported)
            {
                let alike = students.entry((&result.problem, reason)).or_default();
                alike.push(result.student.to_string());
            }
        }
        for ((problem, reason), students) in students {
            self.session.events.warn(Warning::Unexplained {
                problem: problem.to_owned(),
                students,
                reason,
            });
        }
    }
}

impl<'a> Explainer<'a> {
    fn new(
        judge: &'a Judge<'a>,
        passing: &[&Work<'_>],
        options: stress::Options,
        keys: &ProblemKeys,
        journal: &'a Journal,
    ) -> Result<Self> {
        let mut searcher = Searcher::new(judge, Audience::Students)?;
        // Copies of one program have one vote.
        let mut voters = Vec::new();
        for work in passing {
            if searcher.source.is_checked() || voters.len() == MOST_PEERS {
                break;
            }
            if let (Some(key), Ok(submission)) = (work.fingerprint, &work.submission)
                && !voters.contains(&key)
                && let Ok(program) = judge.build(submission)
            {
                voters.push(key);
                searcher.peers.push(program);
            }
        }
        Ok(Self {
            judge,
            searcher,
            options,
            journal,
            setup: setup_fingerprint(judge.problem, keys, options, &voters),
            shared: Vec::new(),
            failure: None,
        })
    }

    fn explain(&mut self, graded: &GradedWork<'_>) -> Result<Explanation> {
        let (Some(program_key), Ok(submission)) =
            (graded.work.fingerprint, &graded.work.submission)
        else {
            return Ok(Explanation::none(Unexplained::NoFailingRun));
        };
        let verdict = verdict_to_show(graded);
        let key = Fingerprint::of("explanation")
            .part(program_key)
            .value(&verdict)
            .part(self.setup)
            .finish();
        if let Some(known) = self.journal.recall(key) {
            return Ok(known);
        }
        let Ok(program) = self.judge.build(submission) else {
            return Ok(Explanation::none(Unexplained::SearchFailed));
        };
        let failures = graded.grade.failures();
        let alike = failures.filter(|(_, case)| Some(case.verdict) == verdict);
        let target = Target {
            program: &program,
            verdict,
            cases: &alike.map(|(index, _)| index).collect::<Vec<_>>(),
        };
        let search = self.searcher.search(&target, self.options, &self.known())?;
        let explanation = Explanation::of(&search);
        // With more time or a sound tool, the next run may do better.
        let was_cut_short = search.ran_out_of_time && explanation.unexplained.is_some();
        if let Some(failure) = search.late_failure {
            self.failure.get_or_insert(failure);
        } else if !was_cut_short {
            self.journal.record(key, &explanation);
        }
        Ok(explanation)
    }

    fn known(&self) -> Vec<Candidate> {
        let candidate = |(input, basis): &(String, Basis)| Candidate {
            input: input.clone().into_bytes().into(),
            basis: *basis,
            origin: InputOrigin::OtherSubmission,
        };
        self.shared.iter().map(candidate).collect()
    }

    /// Keeps an input that a student is shown for those who come after.
    fn share(&mut self, explanation: &Explanation) {
        if let Some(Counterexample {
            input,
            basis: Some(basis),
            ..
        }) = &explanation.counterexample
            && explanation.unexplained.is_none()
            && input.len() <= LONGEST_SHARED
            && !self.shared.iter().any(|(known, _)| known == input)
        {
            self.shared.push((input.clone(), *basis));
            self.shared.sort_by_key(|(input, _)| input.len());
        }
    }
}

fn can_be_explained(graded: &GradedWork<'_>) -> bool {
    let grade = &graded.grade;
    grade.verdict() != Verdict::JudgeError && grade.failures().next().is_some()
}

/// That of the first failure, which is the student's own. A timeout that came first gives way to
/// a verdict that more cases have, since a small input explains that one better.
fn verdict_to_show(graded: &GradedWork<'_>) -> Option<Verdict> {
    let verdicts = || graded.grade.failures().map(|(_, case)| case.verdict);
    let count = |verdict| verdicts().filter(|it| *it == verdict).count();
    let own = verdicts().next()?;
    if own != Verdict::TimeLimit {
        return Some(own);
    }
    let timeouts = count(own);
    Some(verdicts().find(|it| count(*it) > timeouts).unwrap_or(own))
}

/// Covers the problem, its tools, its format, the options and the programs that vote. An inferred
/// format follows from the cases. The inputs that other students lend are left out, as any
/// counterexample stays true without them.
fn setup_fingerprint(
    problem: &Problem,
    keys: &ProblemKeys,
    options: stress::Options,
    voters: &[Fingerprint],
) -> Fingerprint {
    let authoring = &problem.authoring;
    let samples: Vec<bool> = problem.cases.iter().map(|case| case.sample).collect();
    let mut setup = Fingerprint::of("search")
        .part(keys.version)
        .value(&(options.seed, options.budget))
        .value(&(problem.reveal, samples))
        .value(&authoring.format.as_ref().map(ToString::to_string))
        .part(keys::of_tool(problem, authoring.reference.as_ref()))
        .part(keys::of_tool(problem, authoring.visualizer.as_ref()));
    for generator in &authoring.stress {
        setup = setup
            .value(&(generator.size, &generator.args, &generator.command))
            .part(keys::of_tool(problem, Some(&generator.source)));
    }
    for validator in &authoring.validators {
        setup = setup.part(keys::of_tool(problem, Some(&validator.source)));
    }
    for voter in voters {
        setup = setup.part(*voter);
    }
    setup.finish()
}
