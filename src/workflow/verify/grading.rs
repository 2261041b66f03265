//! Runs all solutions side by side, and tells of each in their order.

use parking_lot::Mutex;

use super::{GradedSolution, Listener, Verifier, runtimes};
use crate::error::Result;
use crate::judge::{Observer, ScheduleOptions};
use crate::model::results::CaseResult;
use crate::problem::{Problem, Solution};
use crate::workflow::events::{Events, Stage};
use crate::workflow::solutions::Candidate;

/// The solutions that are done, and how far the listener has been told.
struct Progress {
    graded: Vec<Option<GradedSolution>>,
    told: usize,
    /// For each solution, how many of its cases have yet to run.
    cases_left: Vec<usize>,
}

/// Counts the cases of one solution as steps.
struct Counter<'a> {
    progress: &'a Mutex<Progress>,
    position: usize,
    events: &'a dyn Events,
}

impl Observer for Counter<'_> {
    fn case_done(&self, _: usize, _: &CaseResult) {
        let cases_left = &mut self.progress.lock().cases_left[self.position];
        // A solution that is tried on a second runtime has no steps left for that.
        if *cases_left > 0 {
            *cases_left -= 1;
            self.events.advance(1);
        }
    }
}

impl Verifier<'_> {
    /// Fills `graded`, even if it is interrupted.
    pub(super) fn grade_solutions(&mut self, listener: &dyn Listener) -> Result<()> {
        let judge = self.judge;
        let problem = judge.problem;
        let read =
            |solution| Candidate::read(judge.engine, problem, solution, runtimes(self.options));
        let candidates: Vec<_> = problem
            .solutions()?
            .into_iter()
            .map(read)
            .enumerate()
            .collect();
        if candidates.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = candidates
            .iter()
            .map(|(_, it)| it.solution.name.as_str())
            .collect();
        listener.solutions_began(problem, &names);
        self.events
            .begin(Stage::RunningSolutions, names.len() * problem.cases.len());

        let progress = Mutex::new(Progress {
            graded: names.iter().map(|_| None).collect(),
            told: 0,
            cases_left: vec![problem.cases.len(); names.len()],
        });
        let tell = |graded: &GradedSolution| {
            listener.solution_done(&names, &graded.candidate.solution.name, &graded.grade);
        };
        let ran = judge.engine.each_compiling(
            &candidates,
            |(_, candidate)| candidate.submission.as_ref().ok()?.sources(),
            |(position, candidate)| {
                let mut candidate = candidate.clone();
                let counter = Counter {
                    progress: &progress,
                    position: *position,
                    events: self.events,
                };
                let schedule = schedule(&self.options.schedule, problem, &candidate.solution);
                let grade = candidate.grade(judge, &schedule, &counter)?;

                let mut progress = progress.lock();
                progress.graded[*position] = Some(GradedSolution { candidate, grade });
                progress.cases_left[*position] = 0;
                while let Some(Some(next)) = progress.graded.get(progress.told) {
                    tell(next);
                    progress.told += 1;
                }
                self.events
                    .begin(Stage::RunningSolutions, progress.cases_left.iter().sum());
                Ok(())
            },
        );

        let Progress { graded, told, .. } = progress.into_inner();
        for late in graded[told..].iter().flatten() {
            tell(late);
        }
        self.graded = graded.into_iter().flatten().collect();
        ran?;
        judge.engine.cancel().check()
    }
}

/// A setter wants to see every case, but not to wait for timeouts that can decide nothing.
fn schedule(flags: &ScheduleOptions, problem: &Problem, solution: &Solution) -> ScheduleOptions {
    ScheduleOptions {
        every_case: true,
        until_timeout: problem.is_whole && !solution.is_held_to_every_case(),
        ..flags.clone()
    }
}
