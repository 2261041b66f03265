//! What there is to say about the solutions, once they have been graded.

use super::expectation::{self, Standing};
use super::{GradedSolution, Verifier};
use crate::model::Verdict;
use crate::model::results::{Breach, Observation, Outcome, Scores, Severity};

impl Verifier<'_> {
    pub(super) fn check_solutions(&mut self) {
        let all = std::mem::take(&mut self.graded);
        let mut in_no_language = Vec::new();
        let mut undecided = Vec::new();
        for graded in &all {
            let GradedSolution { candidate, grade } = graded;
            let solution = candidate.solution.name.clone();
            if candidate.is_in_no_language {
                in_no_language.push(solution);
            } else if let Some(cause) = grade.judge_error() {
                let cause = cause.to_owned();
                self.say(Severity::Fault, Observation::NotJudged { solution, cause });
            } else if let Some(cause) = grade.why_no_program() {
                let cause = cause.to_owned();
                self.say(
                    Severity::Warning,
                    Observation::NotJudged { solution, cause },
                );
            } else if candidate.solution.expectations.is_empty() {
                let verdict = grade.verdict();
                self.say(
                    Severity::Warning,
                    Observation::Undeclared { solution, verdict },
                );
            } else {
                match expectation::standing(self.judge.problem, &candidate.solution, grade) {
                    Standing::AsDeclared => self.check_that_several_cases_catch(graded),
                    Standing::Undecided => undecided.push(solution),
                    Standing::Breached(breach) => self.report_breach(graded, breach),
                }
            }
        }
        if !in_no_language.is_empty() {
            let solutions = in_no_language;
            self.say(
                Severity::Warning,
                Observation::UnknownLanguage { solutions },
            );
        }
        if !undecided.is_empty() {
            let solutions = undecided;
            self.say(Severity::Note, Observation::Undecided { solutions });
        }
        let mut candidates = all.iter().map(|it| &it.candidate);
        if let Some(language) = candidates
            .find(|it| it.is_sped_up)
            .and_then(|it| it.language())
        {
            let title = language.title().to_owned();
            let name = language.name.clone();
            self.say(Severity::Note, Observation::FasterRuntime { title, name });
        }
        self.graded = all;
    }

    fn report_breach(&mut self, graded: &GradedSolution, breach: Breach) {
        let GradedSolution { candidate, grade } = graded;
        // Where a checker rates each output, even the best solution known may not get all points.
        let severity = match breach {
            Breach::LosesPoints { failure: None } | Breach::FailsUnscoredCase { .. } => {
                Severity::Warning
            }
            _ => Severity::Fault,
        };
        let has_timed_out = grade
            .failures()
            .any(|(_, case)| case.verdict == Verdict::TimeLimit);
        let lacked_runtime = if has_timed_out {
            candidate.lacked_runtime.clone()
        } else {
            None
        };
        let scores = match breach {
            Breach::PassesEveryCase => None,
            _ => Scores::of(grade),
        };
        let observation = Observation::Breached {
            solution: candidate.solution.name.clone(),
            breach,
            scores,
            lacked_runtime,
        };
        self.say(severity, observation);
    }

    /// A package's cases have stood a contest, and often one is made for one wrong solution.
    fn check_that_several_cases_catch(&mut self, graded: &GradedSolution) {
        let problem = self.judge.problem;
        let grade = &graded.grade;
        let has_run_all = problem.is_whole
            && grade.outcome != Outcome::Interrupted
            && grade
                .cases
                .iter()
                .all(|case| case.verdict != Verdict::Skipped);
        let failures: Vec<_> = grade.failures().collect();
        if let [(_, only)] = failures[..]
            && has_run_all
            && grade.cases.len() > 1
            && !problem.origin.is_package
        {
            let solution = graded.candidate.solution.name.clone();
            let case = only.name.clone();
            self.say(
                Severity::Warning,
                Observation::CaughtOnce { solution, case },
            );
        }
    }

    pub(super) fn check_that_some_are_wrong(&mut self) {
        let mut solutions = self.graded.iter().map(|it| &it.candidate.solution);
        if solutions.any(|it| !it.is_right() && !it.expectations.is_empty()) {
            return;
        }
        // Archives often publish the right solutions only.
        let severity = if self.judge.problem.origin.is_package {
            Severity::Note
        } else {
            Severity::Warning
        };
        self.say(severity, Observation::NoWrongSolution);
    }
}
