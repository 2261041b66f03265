//! A whole class, from its download to one report.
//!
//! 1. The download becomes one hand-in for each student, and the roster adds who is missing.
//! 2. Each hand-in is split into its work on each problem (`work.rs`). A lone source file gets a
//!    neutral name (`alias.rs`), so that identical programs have one fingerprint.
//! 3. Each distinct program is graded once (`grading.rs`). Results go to the journal as they come
//!    (`journal.rs`), keyed by the program and the case (`keys.rs`). What the journal already
//!    has is not run, which is all there is to resuming and to regrading only what changed.
//! 4. With `--explain`, each failing program gets a small failing input (`explain.rs`).
//! 5. Each grade is given to its student, under their own file names (`work.rs`).
//!
//! The caller then has the `--out` folder filled from the report (`out_dir.rs`).

mod alias;
mod explain;
mod grading;
mod journal;
mod keys;
mod out_dir;
mod work;

use std::path::PathBuf;

use self::journal::Journal;
use self::keys::ProblemKeys;
pub use self::out_dir::OutDir;
use super::{Event, Session, stress};
use crate::error::{Error, Result, refuse};
use crate::judge::Judge;
use crate::model::Warning;
use crate::model::results::{
    ClassInfo, ImportOptions, ProblemInfo, Report, Shard, SubmissionResult,
};
use crate::report::Mark;
use crate::report::merge::sort_class;

use crate::submission::intake::{self, Enrolment, Intake, Roster};

pub struct ClassOptions {
    /// The LMS's zip, or a folder of hand-ins.
    pub download: PathBuf,
    pub out: PathBuf,
    pub roster: Option<PathBuf>,
    /// How the download's files are named, where that is no LMS's way.
    pub pattern: Option<String>,
    pub import: ImportOptions,
    /// What tells this assignment from the others of a term.
    pub assignment: String,
    pub shard: Option<Shard>,
    /// With these, failing students get a small failing input.
    pub explain: Option<stress::Options>,
    /// The flag of an export that was asked for and can describe only one submission.
    pub export_for_one: Option<&'static str>,
}

impl ClassOptions {
    /// What no student's program may see.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        let mut paths = self.staff_paths();
        paths.push(self.download.clone());
        paths
    }

    /// What is nobody's hand-in, even where it lies among them.
    fn staff_paths(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.out.clone()];
        if let Some(roster) = &self.roster {
            paths.push(roster.clone());
        }
        paths
    }
}

pub struct GradedClass {
    pub report: Report,
    /// The folder, locked until this is dropped.
    pub out: OutDir,
    /// The marks of the last run into that folder.
    pub earlier_marks: Vec<Mark>,
    /// How many cases were run, and not recalled.
    pub cases_run: usize,
    /// The students and the stray files that need a person's decision.
    pub undecided: Vec<String>,
    /// Why `--explain` stopped early. The marks stand all the same.
    pub explain_failure: Option<Error>,
}

/// An interrupted run saves the students that it finished, and fails with [`Error::Interrupted`].
pub fn grade(session: &mut Session<'_>, options: &ClassOptions) -> Result<GradedClass> {
    let read_roster = |path| Roster::read(path, &session.problems);
    let roster = options.roster.as_deref().map(read_roster).transpose()?;
    session.engine.sandbox().require_protection()?;
    session.warn_of_weak_isolation();
    session.infer_time_limits()?;

    // Archives are unpacked here, so it must stay until all is graded.
    let scratch = session.engine.sandbox().folder()?;
    let mut ignored = options.staff_paths();
    ignored.extend(session.problems.iter().map(|it| it.root().to_owned()));
    let mut intake = intake::receive(
        &options.download,
        scratch.path(),
        &session.problems,
        &ignored,
        options.pattern.as_deref(),
    )?;
    let download_read = Event::DownloadRead {
        path: &options.download,
        layout: intake.layout.title(),
        hand_ins: intake.hand_ins.len(),
    };
    let enrolment = intake::enrol(&mut intake, roster.as_ref())?;
    if let Some(flag) = options.export_for_one
        && intake.hand_ins.len() > 1
    {
        refuse!("--{flag} describes one submission; use it with `gradekit run`");
    }
    let out = OutDir::open(&options.out)?;
    session.events.send(download_read);
    for problem in &session.problems {
        if options.explain.is_some() && !stress::is_supported(problem) {
            let problem = problem.name().to_owned();
            session.events.warn(Warning::CannotExplain { problem });
        }
    }

    let class = Class {
        judges: session.judges(),
        session,
        options,
    };
    let graded = class.grade(intake, enrolment, out)?;
    if graded.report.interrupted {
        graded.out.write_unfinished(&graded.report)?;
        session.events.warn(Warning::Unfinished);
        return Err(Error::Interrupted);
    }
    for judge in &class.judges {
        session.warn_of_inputs(judge);
    }
    Ok(graded)
}

/// What all the steps share.
struct Class<'a> {
    session: &'a Session<'a>,
    options: &'a ClassOptions,
    /// One for each problem. A problem is known by its position here.
    judges: Vec<Judge<'a>>,
}

impl Class<'_> {
    fn grade(&self, intake: Intake, enrolment: Enrolment, out: OutDir) -> Result<GradedClass> {
        let engine = &self.session.engine;
        let recalls = !self.session.options.no_cache;
        // On a second run, reading these three is most of the work.
        let ((journal, keys), earlier_marks) = engine.join(
            || engine.join(|| Journal::open(&out.journal(), recalls), || self.keys()),
            || out.earlier_marks(),
        );
        let journal = journal?;
        let keys = keys?;

        let mut unassigned = intake.unassigned;
        let works = self.read_works(&intake.hand_ins, &mut unassigned)?;
        let grading = self.grade_works(&works, &keys, &journal)?;
        let mut finished = grading.finished;
        let explain_failure = self.explain(&mut finished, &keys, &journal).err();

        let mut results = Vec::new();
        let mut undecided = Vec::new();
        for graded in finished {
            let is_passed_over = graded.work.has_files_but_no_program;
            let result = graded.into_result();
            if is_passed_over || result.grade.needs_a_decision() {
                undecided.push(result.student.to_string());
            }
            results.push(result);
        }
        undecided.dedup();
        let problems = self.describe_problems(&results, &keys);
        sort_class(&mut results, &problems);
        unassigned.sort_by(|a, b| a.path.cmp(&b.path));
        unassigned.dedup();
        undecided.extend(unassigned.iter().map(|file| file.path.clone()));
        let split_digest = match self.options.shard {
            Some(_) => keys::of_split(self.session, &intake.hand_ins).to_string(),
            None => String::new(),
        };
        let interrupted = engine.cancel().is_cancelled();
        let is_partial = self.session.new_report().is_partial;
        // What a part of the run had no use for, the whole still has.
        if !interrupted && !is_partial {
            journal.compact()?;
        }
        let report = Report {
            problems,
            results,
            class: Some(ClassInfo {
                layout: intake.layout.title().into(),
                split_digest,
                shard: self.options.shard,
                unassigned,
                worksheet: enrolment.worksheet,
                groups: self.group_names(),
                open_questions: enrolment.open_questions,
                import: self.options.import.clone(),
                assignment: self.options.assignment.clone(),
            }),
            findings: Vec::new(),
            interrupted,
            is_partial,
        };
        Ok(GradedClass {
            report,
            out,
            earlier_marks,
            cases_run: grading.cases_run,
            undecided,
            explain_failure,
        })
    }

    /// The groups that have a column in the gradebook. Several problems have a column each instead.
    fn group_names(&self) -> Vec<String> {
        match &self.session.problems[..] {
            [only] => {
                let groups = only.rules.scoring.reported_groups();
                groups.iter().map(|group| group.name.clone()).collect()
            }
            _ => Vec::new(),
        }
    }

    fn keys(&self) -> Result<Vec<ProblemKeys>> {
        self.judges.iter().map(ProblemKeys::of).collect()
    }

    fn describe_problems(
        &self,
        results: &[SubmissionResult],
        keys: &[ProblemKeys],
    ) -> Vec<ProblemInfo> {
        let mut problems = Vec::new();
        for (judge, keys) in self.judges.iter().zip(keys) {
            let own = results
                .iter()
                .filter(|it| it.problem == judge.problem.name());
            problems.push(ProblemInfo {
                version: Some(keys.version.to_string()),
                ..judge.describe(own.map(|result| &result.grade))
            });
        }
        problems
    }
}
