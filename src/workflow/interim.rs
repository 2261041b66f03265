//! The marks of a run that is still going, for a reader who must have some if it never ends.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use crate::error::{Context, Result};
use crate::judge::{Judge, Observer};
use crate::model::Verdict;
use crate::model::results::{CaseResult, Outcome, Report, SubmissionResult};

/// Cases that end within this time share one report, so that many quick ones stay quick.
const PAUSE: Duration = Duration::from_millis(100);

/// Is given the marks so far, in a report that is `interrupted`.
pub type Save<'a> = &'a (dyn Fn(&Report) + Sync);

/// One submission's results on one problem, as far as they are known.
pub(super) struct Interim<'a> {
    pub judge: &'a Judge<'a>,
    pub label: &'a str,
    /// The problems before this one.
    pub finished: &'a Report,
    pub save: Save<'a>,
}

struct FinishedCase {
    index: usize,
    result: CaseResult,
}

/// Passes each finished case on to another observer, and to the thread that saves.
struct Forwarder<'a> {
    next: &'a dyn Observer,
    cases: Sender<FinishedCase>,
}

impl Observer for Forwarder<'_> {
    fn case_done(&self, index: usize, result: &CaseResult) {
        self.next.case_done(index, result);
        let result = result.clone();
        // The receiver lives for as long as this does.
        let _ = self.cases.send(FinishedCase { index, result });
    }
}

impl Interim<'_> {
    /// Saves the marks while `grade` runs. When this returns, every finished case is saved.
    pub fn follow<T>(
        &self,
        next: &dyn Observer,
        grade: impl FnOnce(&dyn Observer) -> Result<T>,
    ) -> Result<T> {
        let (cases, received) = mpsc::channel();
        std::thread::scope(|scope| {
            std::thread::Builder::new()
                .spawn_scoped(scope, move || self.keep_saving(&received))
                .trying_to("start a thread")?;
            grade(&Forwarder { next, cases })
        })
    }

    fn keep_saving(&self, received: &Receiver<FinishedCase>) {
        let mut cases = Vec::new();
        for case in &self.judge.problem.cases {
            let not_run = CaseResult::not_run(&case.name, Verdict::Skipped, None);
            cases.push(Some(not_run));
        }
        (self.save)(&self.report(&cases));
        while let Ok(first) = received.recv() {
            for case in std::iter::once(first).chain(received.try_iter()) {
                cases[case.index] = Some(case.result);
            }
            (self.save)(&self.report(&cases));
            std::thread::sleep(PAUSE);
        }
    }

    fn report(&self, cases: &[Option<CaseResult>]) -> Report {
        let problem = self.judge.problem;
        let mut grade = self.judge.grade_without_cases(None, self.outcome(cases));
        grade.cases = cases.iter().flatten().cloned().collect();
        let mut report = self.finished.clone();
        report.problems.push(problem.info());
        let result = SubmissionResult::new(problem.name(), self.label, grade);
        report.results.push(result);
        report.interrupted = true;
        report
    }

    /// The points that are safe, whatever becomes of the cases that have not run.
    fn outcome(&self, cases: &[Option<CaseResult>]) -> Outcome {
        let mut verdicts = cases.iter().flatten().map(|case| case.verdict);
        if verdicts.clone().any(|it| it == Verdict::JudgeError) {
            return Outcome::OurFailure { cause: None };
        }
        let first_failure = verdicts.find(|verdict| verdict.is_failure());
        let marks = self.judge.problem.rules.scoring.marks(cases);
        Outcome::Graded {
            verdict: first_failure.unwrap_or(Verdict::Skipped),
            score: marks.score,
            groups: marks.groups,
        }
    }
}
