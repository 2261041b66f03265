//! Grades each distinct program once, and runs only what the journal does not know.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::Class;
use super::excerpts::{Allowance, SharedDetails, abridged};
use super::journal::Journal;
use super::keys::ProblemKeys;
use super::work::{GradedWork, Work};
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::judge::{BuildResult, Observer};
use crate::model::Verdict;
use crate::model::results::{CaseResult, Grade, MemoryCheck};
use crate::problem::Problem;
use crate::submission::Sources;
use crate::workflow::{Events, Stage};

pub struct Grading<'a> {
    /// In the order of the works. After an interruption, some are lacking.
    pub finished: Vec<GradedWork<'a>>,
    pub cases_run: usize,
}

/// One program to be graded, for all the works that are identical to it.
struct Job<'a> {
    /// The first of those works.
    work: &'a Work<'a>,
    /// The positions of all of them.
    owners: Vec<usize>,
    observer: JournalObserver<'a>,
    /// How many cases the journal lacks, which is at most how many will run.
    unknown_cases: usize,
    grade: OnceLock<Grade>,
}

impl Job<'_> {
    /// The languages that are allowed the most time tend to take it.
    fn time_allowed(&self) -> Option<Duration> {
        let language = self.work.submission.as_ref().ok()?.language()?;
        Some(language.limits(self.work.problem.rules.limits).time)
    }

    /// Its sources, where they are going to be compiled for the first time.
    fn unbuilt_sources(&self) -> Option<&Sources> {
        if self.observer.journal.has(self.work.fingerprint?) {
            return None;
        }
        self.work.sources()
    }
}

impl Class<'_> {
    pub(super) fn grade_works<'w>(
        &self,
        works: &'w [Work<'w>],
        keys: &[ProblemKeys],
        journal: &Journal,
    ) -> Result<Grading<'w>> {
        let events = self.session.events;
        let details = SharedDetails::default();
        let mut jobs = distinct_jobs(works, keys, journal, &details, events);
        // The slowest start first, so that no core ends up waiting for one.
        jobs.sort_by_key(|job| Reverse(job.time_allowed()));
        let steps = jobs.iter().map(|job| job.unknown_cases).sum();
        events.begin(Stage::GradingClass, steps);

        let engine = &self.session.engine;
        match engine.each_compiling(&jobs, Job::unbuilt_sources, |job| self.run_job(job)) {
            Ok(()) | Err(Error::Interrupted) => {}
            Err(failure) => return Err(failure),
        }

        let mut grades = vec![None; works.len()];
        let mut cases_run = 0;
        for job in jobs {
            cases_run += job.observer.cases_run.into_inner();
            let copies = std::iter::repeat_n(job.grade.into_inner(), job.owners.len());
            for (owner, grade) in job.owners.into_iter().zip(copies) {
                grades[owner] = grade;
            }
        }
        let mut finished = Vec::new();
        for (work, grade) in works.iter().zip(grades) {
            if let Some(grade) = grade {
                finished.push(GradedWork {
                    work,
                    grade,
                    counterexample: None,
                    unexplained: None,
                    small_input: None,
                });
            }
        }
        Ok(Grading {
            finished,
            cases_run,
        })
    }

    fn run_job(&self, job: &Job<'_>) -> Result<()> {
        let session = self.session;
        let judge = &self.judges[job.work.problem_index];
        let grade = judge.grade(
            &job.work.submission,
            &session.options.schedule,
            &job.observer,
        )?;
        // Half a grade is not kept.
        session.engine.cancel().check()?;
        job.grade.get_or_init(|| grade);
        let cases_run = job.observer.cases_run.load(Ordering::Relaxed);
        let skipped = job.unknown_cases.saturating_sub(cases_run);
        session.events.advance(skipped);
        job.observer.journal.check()
    }
}

fn distinct_jobs<'a>(
    works: &'a [Work<'a>],
    keys: &'a [ProblemKeys],
    journal: &'a Journal,
    details: &'a SharedDetails,
    events: &'a dyn Events,
) -> Vec<Job<'a>> {
    let mut jobs: Vec<Job<'_>> = Vec::new();
    let mut job_of_program: HashMap<_, usize> = HashMap::new();
    for (position, work) in works.iter().enumerate() {
        if let Some(fingerprint) = work.fingerprint {
            let program = (work.problem_index, fingerprint);
            if let Some(&job) = job_of_program.get(&program) {
                jobs[job].owners.push(position);
                continue;
            }
            job_of_program.insert(program, jobs.len());
        }
        let observer = JournalObserver {
            journal,
            program_key: work.fingerprint,
            keys: &keys[work.problem_index],
            problem: work.problem,
            allowance: Allowance::new(work.problem),
            details,
            events,
            cases_run: AtomicUsize::new(0),
        };
        jobs.push(Job {
            work,
            owners: vec![position],
            unknown_cases: observer.unknown_cases(),
            observer,
            grade: OnceLock::new(),
        });
    }
    jobs
}

/// Lets the judge recall one program's results from the journal, and records its new ones there.
struct JournalObserver<'a> {
    journal: &'a Journal,
    /// Also the key of its build. Without one, nothing is recalled or recorded.
    program_key: Option<Fingerprint>,
    keys: &'a ProblemKeys,
    problem: &'a Problem,
    allowance: Allowance<'a>,
    details: &'a SharedDetails,
    events: &'a dyn Events,
    cases_run: AtomicUsize,
}

impl JournalObserver<'_> {
    fn case_key(&self, index: usize) -> Option<Fingerprint> {
        let key = Fingerprint::of("result").part(self.program_key?);
        Some(key.part(self.keys.cases[index]).finish())
    }

    fn memory_key(&self, index: usize) -> Option<Fingerprint> {
        Some(
            Fingerprint::of("memory")
                .part(self.case_key(index)?)
                .finish(),
        )
    }

    fn unknown_cases(&self) -> usize {
        let keys = (0..self.keys.cases.len()).filter_map(|index| self.case_key(index));
        keys.filter(|key| !self.journal.has(*key)).count()
    }
}

impl Observer for JournalObserver<'_> {
    fn recall_build(&self) -> Option<BuildResult> {
        self.journal.recall(self.program_key?)
    }

    fn recall_case(&self, index: usize) -> Option<CaseResult> {
        let result: CaseResult = self.journal.recall(self.case_key(index)?)?;
        let keeps_excerpts = self.allowance.admits(index, &result);
        // The failures before it are gone, so it is run again for its own excerpts.
        if keeps_excerpts && result.is_abridged() {
            return None;
        }
        Some(result)
    }

    fn recall_memory_check(&self, index: usize) -> Option<MemoryCheck> {
        self.journal.recall(self.memory_key(index)?)
    }

    fn memory_checked(&self, index: usize, check: &MemoryCheck) {
        if let Some(key) = self.memory_key(index) {
            self.journal.record(key, check);
        }
    }

    fn build_done(&self, result: &BuildResult) {
        if let Some(key) = self.program_key {
            self.journal.record(key, result);
        }
    }

    fn case_done(&self, index: usize, result: &CaseResult) {
        // Our own failure is tried again next time.
        if result.verdict != Verdict::JudgeError
            && let Some(key) = self.case_key(index)
        {
            if self.allowance.admits(index, result) {
                self.journal.record(key, result);
            } else {
                self.journal.record(key, &abridged(result));
            }
        }
        self.cases_run.fetch_add(1, Ordering::Relaxed);
        self.events.advance(1);
    }

    fn abridge(&self, cases: &mut [CaseResult]) {
        // A new one, since a case that was run may count as skipped by now.
        let allowance = Allowance::new(self.problem);
        for (index, case) in cases.iter_mut().enumerate() {
            if !allowance.admits(index, case) {
                *case = abridged(case);
            }
            if let Some(detail) = &mut case.detail {
                self.details.share(detail);
            }
        }
    }
}
