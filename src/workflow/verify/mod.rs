//! Checks a problem itself: its inputs and answers (`cases.rs`), what each of its solutions earns
//! (`grading.rs`) against what is declared for it (`solutions.rs`, `expectation.rs`), and the room
//! that its time limit leaves (`time.rs`).

mod cases;
mod expectation;
mod grading;
mod solutions;
mod time;

use std::collections::HashSet;

use super::events::{Events, Stage};
use super::solutions::{Candidate, Runtimes};
use super::timing::infer_time_limit_on;
use super::{Options, Session};
use crate::error::{Error, Result};
use crate::judge::Judge;
use crate::model::Warning;
use crate::model::results::{Finding, Grade, Observation, ProblemInfo, Severity, SubmissionResult};
use crate::problem::Problem;

/// What `verify` has to say of one problem.
pub struct Verification {
    pub problem: ProblemInfo,
    /// One for each solution that was started.
    pub results: Vec<SubmissionResult>,
    pub findings: Vec<Finding>,
    /// It was stopped, and this is what was known by then.
    pub is_interrupted: bool,
}

/// Is told of each result as soon as it and those before it are known, from any one thread at a time.
pub trait Listener: Sync {
    /// The solutions of these names are about to be judged.
    fn solutions_began(&self, problem: &Problem, names: &[&str]);

    /// The one that is called `name` has been judged, or was interrupted.
    fn solution_done(&self, names: &[&str], name: &str, grade: &Grade);
}

/// Verifies one problem after the other, and gives each to `done` as soon as it is finished or
/// interrupted.
pub fn verify(
    session: &mut Session<'_>,
    listener: &dyn Listener,
    mut done: impl FnMut(&Problem, Verification) -> Result<()>,
) -> Result<()> {
    session.warn_of_weak_isolation();
    for problem in &mut session.problems {
        cases::set_unknown_validators_aside(problem);
        let mut checked = Ok(());
        if problem.rules.timing.is_some() {
            session.events.begin(Stage::TimingSolutions, 1);
            // A solution that cannot be timed gets a finding of its own.
            checked =
                infer_time_limit_on(&session.engine, problem, runtimes(session.options)).map(drop);
        }
        let judge = Judge::new(&session.engine, problem).for_many_programs();
        let mut verifier = Verifier::new(&judge, session.options, session.events);
        let is_interrupted = match checked.and_then(|()| verifier.check_all(listener)) {
            Ok(()) => false,
            Err(Error::Interrupted) => true,
            Err(failure) => return Err(failure),
        };
        done(problem, verifier.finish(is_interrupted))?;
        if is_interrupted {
            break;
        }
    }
    Ok(())
}

fn runtimes(options: &Options) -> Runtimes<'_> {
    Runtimes {
        as_on_their_judge: true,
        language: options.language.as_deref(),
    }
}

struct Verifier<'a> {
    judge: &'a Judge<'a>,
    options: &'a Options,
    events: &'a dyn Events,
    graded: Vec<GradedSolution>,
    findings: Vec<Finding>,
}

struct GradedSolution {
    candidate: Candidate,
    grade: Grade,
}

impl<'a> Verifier<'a> {
    fn new(judge: &'a Judge<'a>, options: &'a Options, events: &'a dyn Events) -> Self {
        Self {
            judge,
            options,
            events,
            graded: Vec::new(),
            findings: Vec::new(),
        }
    }

    fn say(&mut self, severity: Severity, observation: Observation) {
        self.findings.push(Finding {
            problem: self.judge.problem.name().to_owned(),
            severity,
            observation,
        });
    }

    fn check_all(&mut self, listener: &dyn Listener) -> Result<()> {
        let problem = self.judge.problem;
        problem.require_cases()?;
        self.events.begin(Stage::CheckingCases, problem.cases.len());
        for fault in &problem.authoring.faults {
            self.say(Severity::Fault, Observation::Quoted(fault.clone()));
        }
        let is_gradable = if problem.has_suite_tests() {
            self.check_suites()? && self.check_cases_beside_suites()?
        } else {
            self.check_cases()?
        };
        if !is_gradable {
            return Ok(());
        }

        let ran = self.grade_solutions(listener);
        self.check_solutions();
        ran?;
        self.check_that_some_are_wrong();
        self.check_time_limit()?;
        for what in &problem.authoring.unchecked {
            self.say(Severity::Note, Observation::Unchecked(what.clone()));
        }
        Ok(())
    }

    fn finish(mut self, is_interrupted: bool) -> Verification {
        let judge = self.judge;
        for mut warning in judge.case_warnings() {
            if let Warning::UntidyInputs { cases, .. } = &mut warning {
                // What a package's generator prints lies in no file that could be tidied.
                let made = judge.problem.cases.iter().filter(|it| it.recipe.is_some());
                let made: HashSet<_> = made.map(|case| &case.name).collect();
                cases.retain(|name| !made.contains(name));
                if cases.is_empty() {
                    continue;
                }
            }
            self.say(Severity::Warning, Observation::AboutCases(warning));
        }
        let problem = judge.describe(self.graded.iter().map(|it| &it.grade));
        let results = self
            .graded
            .into_iter()
            .map(|it| SubmissionResult::new(&problem.name, &it.candidate.solution.name, it.grade))
            .collect();
        Verification {
            problem,
            results,
            findings: self.findings,
            is_interrupted,
        }
    }

    /// Tells whether every case can be graded.
    fn check_cases(&mut self) -> Result<bool> {
        self.check_inputs()?;
        self.check_bounds()?;
        if !self.check_answers_exist() {
            return Ok(false);
        }
        self.check_sample_answers()?;
        self.check_reference()?;
        Ok(true)
    }

    /// [`Self::check_cases`] without the unit tests, which have no inputs or answers.
    fn check_cases_beside_suites(&mut self) -> Result<bool> {
        let mut rest = self.judge.problem.clone();
        rest.keep_cases(|case| !case.is_suite_test());
        if rest.cases.is_empty() {
            return Ok(true);
        }
        let judge = Judge::new(self.judge.engine, &rest);
        let mut verifier = Verifier::new(&judge, self.options, self.events);
        let is_gradable = verifier.check_cases()?;
        self.findings.append(&mut verifier.findings);
        Ok(is_gradable)
    }

    /// Tells whether the reference passed the suites when the problem was loaded.
    fn check_suites(&mut self) -> Result<bool> {
        let problem = self.judge.problem;
        for suite in problem.suites()? {
            if suite.each.is_none() {
                let suite = suite.name.clone();
                self.say(Severity::Warning, Observation::SuiteWithoutEach { suite });
            }
        }
        let mut is_gradable = true;
        for case in &problem.cases {
            if let Some(test) = &case.options.suite_test
                && let Some(cause) = &test.fault
            {
                self.say(Severity::Fault, Observation::Quoted(cause.clone()));
                is_gradable = false;
            }
        }
        Ok(is_gradable)
    }
}
