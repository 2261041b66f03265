//! A whole class, from its download to one report.
//!
//! 1. The download becomes one hand-in for each student, and the roster adds who is missing
//!    (`reception.rs`).
//! 2. Each hand-in is split into its work on each problem (`work.rs`). A lone source file gets a
//!    neutral name (`alias.rs`), so that identical programs have one fingerprint.
//! 3. Each distinct program is graded once (`grading.rs`). Results go to the journal as they come
//!    (`journal.rs`), keyed by the program and the case (`keys.rs`). What the journal already
//!    has is not run, which is all there is to resuming and to regrading only what changed. Only a
//!    program's first failures keep their excerpts (`excerpts.rs`).
//! 4. With `--explain`, each failing program gets a small failing input (`explain.rs`), and a
//!    second look for the line (`diagnosis.rs`).
//! 5. Each grade is given to its student, under their own file names (`work.rs`).
//! 6. Lateness and staff's adjustments make the final marks (`marking`).
//! 7. With `--similar`, the hand-ins are compared (`workflow/similar.rs`). No mark depends on that.
//!
//! The caller then has the `--out` folder filled from the report (`out_dir.rs`). `audit` takes
//! the same steps, with a search of its own as the fourth (`passing.rs`).

mod alias;
mod diagnosis;
mod excerpts;
mod explain;
mod grading;
mod journal;
mod keys;
mod out_dir;
mod passing;
mod reception;
mod work;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use self::journal::Journal;
use self::keys::ProblemKeys;
pub use self::out_dir::OutDir;
pub(super) use self::passing::{PassingProgram, examine_passing};
use self::reception::Reception;
pub use self::reception::preview;
use self::work::GradedWork;
use super::similar::{Background, SimilarOptions};
use super::{Session, stress};
use crate::error::{Error, Result, refuse};
use crate::judge::Judge;
use crate::marking;
use crate::model::Warning;
use crate::model::results::{
    ClassInfo, ImportOptions, ProblemInfo, Report, Shard, StudentId, SubmissionResult,
};
use crate::problem::Problem;
use crate::report::merge::sort_class;
use crate::report::worksheet::Import;
use crate::report::{Mark, withheld};

pub struct ClassOptions {
    /// The LMS's zip, or a folder of hand-ins.
    pub download: PathBuf,
    /// Only a preview may lack it.
    pub out: Option<PathBuf>,
    pub roster: Option<PathBuf>,
    pub adjustments: Option<PathBuf>,
    /// How the download's files are named, where that is no LMS's way.
    pub pattern: Option<String>,
    pub import: ImportOptions,
    /// What tells this assignment from the others of a term.
    pub assignment: String,
    pub shard: Option<Shard>,
    /// With these, failing students get a small failing input.
    pub explain: Option<stress::Options>,
    /// Failing programs get a second look.
    pub diagnoses: bool,
    /// With these, the hand-ins are compared.
    pub similar: Option<SimilarOptions>,
    /// The flag of an export that was asked for and can describe only one submission.
    pub export_for_one: Option<&'static str>,
}

impl ClassOptions {
    /// What no student's program may see.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        let mut paths = self.staff_paths();
        paths.push(self.download.clone());
        if let Some(similar) = &self.similar {
            paths.extend_from_slice(&similar.starter);
            paths.extend_from_slice(&similar.earlier);
        }
        paths
    }

    /// What is nobody's hand-in, even where it lies among them. What `--similar` names is not
    /// among these, as that would change a mark.
    fn staff_paths(&self) -> Vec<PathBuf> {
        let own = [&self.out, &self.roster, &self.adjustments];
        own.into_iter().flatten().cloned().collect()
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
    let Some(out) = &options.out else {
        refuse!("say with --out where the results go");
    };
    let reception = receive_to_run(session, options)?;
    let read_background = |it| Background::read(session, it, options.pattern.as_deref());
    let background = options.similar.as_ref().map(read_background).transpose()?;
    let out = OutDir::open(out)?;
    session.infer_time_limits()?;
    for problem in &session.problems {
        if options.explain.is_some() && !stress::is_supported(problem) {
            session.events.warn(why_no_search(problem));
        }
    }

    let class = Class {
        judges: Class::judges_of(session),
        session,
        options,
    };
    let mut graded = class.grade(&reception, out, |graded, keys, journal| {
        let explained = class.explain(graded, keys, journal);
        class.diagnose(graded, keys, journal).and(explained)
    })?;
    if graded.report.interrupted {
        graded.out.write_unfinished(&graded.report)?;
        session.events.warn(Warning::Unfinished);
        return Err(Error::Interrupted);
    }
    if let Some(background) = background {
        let report = &mut graded.report;
        let hand_ins = &reception.intake.hand_ins;
        report.similarity = background.compare(session, hand_ins, &report.results)?;
    }
    for judge in &class.judges {
        session.warn_of_inputs(judge);
    }
    let may_explain = |name: &str| {
        let mut problems = session.problems.iter();
        options.explain.is_none()
            && problems.any(|it| it.name() == name && stress::is_supported(it))
    };
    for warning in withheld::warnings(&graded.report, may_explain) {
        session.events.warn(warning);
    }
    Ok(graded)
}

fn why_no_search(problem: &Problem) -> Warning {
    let name = problem.name().to_owned();
    if let Some(mode) = stress::unfit_mode(problem) {
        Warning::CannotExplainInMode {
            problem: name,
            mode,
        }
    } else if problem.authoring.reference.is_none() {
        Warning::CannotExplainWithoutReference { problem: name }
    } else {
        Warning::CannotExplain { problem: name }
    }
}

/// Reads the download, and refuses where its programs cannot be run as the user asks.
fn receive_to_run(session: &Session<'_>, options: &ClassOptions) -> Result<Reception> {
    session.engine.sandbox().require_protection()?;
    session.warn_of_weak_isolation();
    let reception = reception::receive(session, options)?;
    if let Some(flag) = options.export_for_one
        && reception.intake.hand_ins.len() > 1
    {
        refuse!("--{flag} describes one submission; use it with `gradekit run`");
    }
    Ok(reception)
}

/// The students and the stray files that need a person's decision. Those who are `passed_over` have
/// files but no program.
fn undecided(report: &Report, passed_over: &HashSet<StudentId>) -> Vec<String> {
    let mut names = Vec::new();
    for result in &report.results {
        let is_passed_over =
            passed_over.contains(&result.student) && !result.marking.is_set_by_staff();
        if is_passed_over || result.needs_a_decision() {
            names.push(result.student.to_string());
        }
    }
    names.dedup();
    if let Some(class) = &report.class {
        names.extend(class.unassigned.iter().map(|file| file.path.clone()));
    }
    let is_importable =
        |import: Result<Import>| import.is_ok_and(|it| it.remarks.not_entered.is_empty());
    if !Import::of(report).is_none_or(is_importable) {
        names.push("the import file".to_owned());
    }
    names
}

/// A path as the user would type it, so that the results do not depend on where the course lies.
fn path_from_here(path: &Path) -> Option<String> {
    let here = std::env::current_dir().ok()?;
    let path = path.strip_prefix(here).unwrap_or(path);
    path.to_str().map(str::to_owned)
}

/// What all the steps share.
struct Class<'a> {
    session: &'a Session<'a>,
    options: &'a ClassOptions,
    /// One for each problem. A problem is known by its position here.
    judges: Vec<Judge<'a>>,
}

impl Class<'_> {
    fn judges_of<'s>(session: &'s Session<'_>) -> Vec<Judge<'s>> {
        let judges = session.judges().into_iter();
        judges.map(Judge::for_many_programs).collect()
    }

    /// `explain` may give the graded works their counterexamples.
    fn grade(
        &self,
        reception: &Reception,
        out: OutDir,
        explain: impl FnOnce(&mut [GradedWork<'_>], &[ProblemKeys], &Journal) -> Result<()>,
    ) -> Result<GradedClass> {
        let intake = &reception.intake;
        let engine = &self.session.engine;
        let recalls = !self.session.options.no_cache;
        // On a second run, reading these three is most of the work.
        let ((journal, keys), earlier_marks) = engine.join(
            || engine.join(|| Journal::open(&out.journal(), recalls), || self.keys()),
            || out.earlier_marks(),
        );
        let journal = journal?;
        let keys = keys?;

        let mut unassigned = intake.unassigned.clone();
        let works = self.read_works(&intake.hand_ins, &mut unassigned)?;
        let grading = self.grade_works(&works, &keys, &journal)?;
        let mut finished = grading.finished;
        let explain_failure = explain(&mut finished, &keys, &journal).err();

        let mut passed_over = HashSet::new();
        let mut results = Vec::new();
        for graded in finished {
            let is_passed_over = graded.work.has_files_but_no_program;
            let result = graded.into_result();
            if is_passed_over {
                passed_over.insert(result.student.clone());
            }
            results.push(result);
        }
        let problems = self.describe_problems(&results, &keys);
        sort_class(&mut results, &problems);
        self.warn_of_unexplained(&results);
        unassigned.sort_by(|a, b| a.path.cmp(&b.path));
        unassigned.dedup();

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
        let mut report = Report {
            problems,
            results,
            class: Some(ClassInfo {
                layout: intake.layout.title().into(),
                split_digest,
                shard: self.options.shard,
                unassigned,
                worksheet: reception.enrolment.worksheet.clone(),
                groups: self.group_names(),
                open_questions: reception.enrolment.open_questions.clone(),
                import: self.options.import.clone(),
                assignment: self.options.assignment.clone(),
                adjustments: None,
            }),
            findings: Vec::new(),
            similarity: Vec::new(),
            interrupted,
            is_partial,
        };
        marking::apply(&mut report, &reception.decisions);
        Ok(GradedClass {
            undecided: undecided(&report, &passed_over),
            report,
            out,
            earlier_marks,
            cases_run: grading.cases_run,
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
            let mut info = ProblemInfo {
                version: Some(keys.version.to_string()),
                late: judge.problem.submissions.late.clone(),
                ..judge.describe(own.map(|result| &result.grade))
            };
            for (info, case) in info.cases.iter_mut().zip(&judge.problem.cases) {
                if case.input.is_own_file() {
                    info.file = path_from_here(&case.input.path);
                }
            }
            problems.push(info);
        }
        problems
    }
}
