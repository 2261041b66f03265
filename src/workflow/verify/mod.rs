//! Checks a problem itself, in three steps: its inputs and answers (`cases.rs`), the verdict of
//! each of its solutions (`expectation.rs`), and the room that its time limit leaves (`time.rs`).

mod cases;
mod expectation;
mod time;

use super::Session;
use super::events::{CaseCounter, Events, Stage};
use crate::error::Result;
use crate::judge::{Judge, ScheduleOptions};
use crate::model::Verdict;
use crate::model::results::{Finding, Grade, ProblemInfo, Severity, SubmissionResult};
use crate::problem::Solution;
use crate::submission::{NoProgram, Reader, Submission};

/// What `verify` has to say of one problem.
pub struct Verification {
    pub problem: ProblemInfo,
    /// One for each solution.
    pub results: Vec<SubmissionResult>,
    pub findings: Vec<Finding>,
}

/// Verifies one problem after the other, and gives each to `done` as soon as it is finished.
pub fn verify(
    session: &mut Session<'_>,
    mut done: impl FnMut(Verification) -> Result<()>,
) -> Result<()> {
    session.warn_of_weak_isolation();
    session.infer_time_limits()?;
    for judge in session.judges() {
        let mut verifier = Verifier {
            judge: &judge,
            events: session.events,
            findings: Vec::new(),
        };
        let graded = verifier.check_all()?;
        for warning in judge.case_warnings() {
            verifier.say(Severity::Warning, warning.to_string());
        }
        let problem = judge.describe(graded.iter().map(|it| &it.grade));
        let results = graded
            .into_iter()
            .map(|it| SubmissionResult::new(&problem.name, &it.solution.name, it.grade))
            .collect();
        done(Verification {
            problem,
            results,
            findings: verifier.findings,
        })?;
    }
    Ok(())
}

struct Verifier<'a> {
    judge: &'a Judge<'a>,
    events: &'a dyn Events,
    findings: Vec<Finding>,
}

struct GradedSolution {
    solution: Solution,
    submission: Result<Submission, NoProgram>,
    grade: Grade,
}

impl Verifier<'_> {
    fn say(&mut self, severity: Severity, text: impl Into<String>) {
        self.findings.push(Finding {
            problem: self.judge.problem.name().to_owned(),
            severity,
            text: text.into(),
        });
    }

    /// Returns the solutions, unless the cases are in no state to grade them on.
    fn check_all(&mut self) -> Result<Vec<GradedSolution>> {
        let problem = self.judge.problem;
        problem.require_cases()?;
        self.events.begin(Stage::CheckingCases, problem.cases.len());
        for fault in &problem.authoring.faults {
            self.say(Severity::Fault, fault);
        }
        let is_gradable = if problem.has_suite_tests() {
            self.check_suites()? && self.check_cases_beside_suites()?
        } else {
            self.check_cases()?
        };
        if !is_gradable {
            return Ok(Vec::new());
        }

        let graded = self.grade_solutions()?;
        for solution in &graded {
            self.check_solution(solution);
        }
        if graded
            .iter()
            .all(|it| it.grade.verdict() == Verdict::Accepted)
        {
            let text = "no wrong solution under submissions/ shows that the cases catch any";
            self.say(Severity::Warning, text);
        }
        self.check_time_limit(&graded)?;
        for what in &problem.authoring.unchecked {
            self.say(Severity::Warning, format!("not checked: {what}"));
        }
        Ok(graded)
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
        let mut verifier = Verifier {
            judge: &judge,
            events: self.events,
            findings: Vec::new(),
        };
        let is_gradable = verifier.check_cases()?;
        self.findings.append(&mut verifier.findings);
        Ok(is_gradable)
    }

    /// Tells whether the reference passed the suites when the problem was loaded.
    fn check_suites(&mut self) -> Result<bool> {
        let problem = self.judge.problem;
        for suite in problem.suites()? {
            if suite.each.is_none() {
                let text = format!(
                    "suite {} has no `each` command, so one test that crashes or hangs may fail all",
                    suite.name
                );
                self.say(Severity::Warning, text);
            }
        }
        let mut is_gradable = true;
        for case in &problem.cases {
            if let Some(test) = &case.options.suite_test
                && let Some(cause) = &test.fault
            {
                self.say(Severity::Fault, cause);
                is_gradable = false;
            }
        }
        Ok(is_gradable)
    }

    fn grade_solutions(&self) -> Result<Vec<GradedSolution>> {
        let judge = self.judge;
        let solutions = judge.problem.solutions()?;
        let reader = Reader::for_solutions(judge.problem);
        let submissions: Vec<_> = solutions
            .iter()
            .map(|it| reader.read(&it.source).map_err(NoProgram::for_one_of_many))
            .map(|submission| self.unless_uninstalled(submission?))
            .collect();
        // Only for the compiling that they share, which is done before the progress is shown.
        judge.engine.each_compiling(
            &submissions,
            |submission| submission.as_ref().ok()?.sources(),
            |_| Ok(()),
        )?;
        let steps = solutions.len() * judge.problem.cases.len();
        self.events.begin(Stage::RunningSolutions, steps);
        let schedule = ScheduleOptions::every_case();
        let grades = judge.engine.map(&submissions, |submission| {
            judge.grade(submission, &schedule, &CaseCounter(self.events))
        })?;
        judge.engine.cancel().check()?;

        let mut graded = Vec::new();
        for ((solution, submission), grade) in solutions.into_iter().zip(submissions).zip(grades) {
            graded.push(GradedSolution {
                solution,
                submission,
                grade,
            });
        }
        Ok(graded)
    }

    /// A solution in a secondary language that is not installed is passed over with a warning.
    fn unless_uninstalled(&self, submission: Submission) -> Result<Submission, NoProgram> {
        if let Some(sources) = submission.sources()
            && sources.language.is_secondary()
            && let Err(missing) = self.judge.engine.builder().toolchain(&sources.language)
        {
            return Err(NoProgram::Unclear(missing.to_string()));
        }
        Ok(submission)
    }

    fn check_solution(&mut self, graded: &GradedSolution) {
        let GradedSolution {
            solution, grade, ..
        } = graded;
        let name = &solution.name;
        let verdict = grade.verdict();
        if let Some(cause) = grade.judge_error() {
            self.say(
                Severity::Fault,
                format!("{name} could not be judged: {cause}"),
            );
            return;
        }
        if let Some(reason) = grade.why_no_program() {
            self.say(
                Severity::Warning,
                format!("{name} could not be judged: {reason}"),
            );
            return;
        }
        if solution.expectations.is_empty() {
            let text =
                format!("{name} lies in a folder that declares no verdict; it got {verdict}");
            self.say(Severity::Warning, text);
            return;
        }
        let problem = self.judge.problem;
        let mut expectations = solution.expectations.iter();
        match expectations.find_map(|it| expectation::breach(problem, it, grade)) {
            Some(_) if !solution.is_right() && verdict == Verdict::Accepted => {
                let text = format!(
                    "{name} is meant to be wrong, but passes every case; \
                     `gradekit stress --save` can find one for it"
                );
                self.say(Severity::Fault, text);
            }
            Some(breach) => self.say(Severity::Fault, format!("{name} {breach}")),
            None => {
                let failures: Vec<_> = grade.failures().collect();
                if let [(_, only)] = failures[..]
                    && grade.cases.len() > 1
                {
                    let text = format!("{name} is caught only by {}", only.name);
                    self.say(Severity::Warning, text);
                }
            }
        }
    }
}
