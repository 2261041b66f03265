//! What every job starts with: the user's options, the problems, and an engine.

use std::path::{Path, PathBuf};

use super::changes::{self, Recovery};
use super::events::{Events, Stage};
use super::timing::infer_time_limit;
use super::{making, suites};
use crate::builtin::Role;
use crate::cancel::Cancel;
use crate::error::{Result, refuse};
use crate::files::Cache;
use crate::judge::{Engine, EngineOptions, Judge, ScheduleOptions};
use crate::model::results::{Outcome, Report, SubmissionResult};
use crate::model::{Isolation, Warning};
use crate::problem::settings::Settings;
use crate::problem::{self, Case, LoadOptions, Problem, Source};
use crate::sandbox::Policy;

/// How the user wants things graded, whether by flags or through the library.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// These outrank every settings file.
    pub settings: Settings,
    /// Instead of the nearest `gradekit.toml`.
    pub course_file: Option<PathBuf>,
    /// Patterns of the cases to keep. With none, all are kept.
    pub cases: Vec<String>,
    /// The submission's language, whatever its extension says.
    pub language: Option<String>,
    pub schedule: ScheduleOptions,
    pub jobs: Option<usize>,
    pub isolation: Policy,
    pub no_cache: bool,
}

impl Options {
    /// The program that the user calls `name`: a path, or a built-in's name.
    pub fn source(&self, name: &Path) -> Result<Source> {
        let source = Source::named(name.as_os_str(), Path::new(""), Role::Solver)?;
        Ok(source.in_language(self.language.as_deref()))
    }

    fn for_engine(&self, private: Vec<PathBuf>, cancel: Cancel) -> EngineOptions {
        EngineOptions {
            jobs: self.jobs,
            isolation: self.isolation,
            no_cache: self.no_cache,
            private,
            cancel,
        }
    }
}

/// How a job is going to use its problems.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Every case needs its answer.
    Grade,
    /// Answers may be missing.
    Inspect,
    /// So may the files of generated cases, as the job reads none.
    List,
    /// Unit tests are left out too, as the job works on inputs and answers.
    Author,
    /// So are the cases whose answers are no files of the problem, as the job writes those.
    Rewrite,
    /// Cases may be missing too, and only those that the user names are read.
    Fill,
}

/// The problems that one argument names. There is at least one.
pub struct ProblemSet {
    pub problems: Vec<Problem>,
    /// The user named a folder of problems, so files must be matched to problems by name.
    pub is_set: bool,
}

impl ProblemSet {
    pub fn load(
        argument: &Path,
        options: &Options,
        purpose: Purpose,
        events: &dyn Events,
    ) -> Result<Self> {
        Self::load_until(argument, options, purpose, &Cancel::default(), events)
    }

    /// `cancel` stops the programs that loading may have to run.
    pub fn load_until(
        argument: &Path,
        options: &Options,
        purpose: Purpose,
        cancel: &Cancel,
        events: &dyn Events,
    ) -> Result<Self> {
        let locations = problem::locate(
            argument,
            options.course_file.as_deref(),
            &Cache::open(!options.no_cache),
        )?;
        let is_set = problem::is_set(argument, &locations);
        if is_set {
            for folder in problem::left_out_of(argument) {
                events.warn(Warning::FolderLeftOut(folder));
            }
        }
        let load_options = LoadOptions {
            flags: options.settings.clone(),
            course_file: options.course_file.clone(),
            ignore_groups: purpose == Purpose::Fill,
            no_cache: options.no_cache,
        };
        let mut problems = Vec::new();
        for location in locations {
            if let Some(recovery) = changes::recover(&location.root)? {
                events.warn(recovery_warning(&location.argument, &recovery));
            }
            let mut problem = problem::load(location, &load_options)?;
            for warning in &problem.origin.warnings {
                events.warn(Warning::AboutFiles(warning.clone()));
            }
            if let Some(name) = &options.language {
                problem.submissions.languages.named(name)?;
            }
            let engine_options = options.for_engine(Vec::new(), cancel.clone());
            if matches!(purpose, Purpose::Grade | Purpose::Inspect | Purpose::List) {
                suites::add_tests(&mut problem, engine_options.clone(), events)?;
            }
            problem.select(&options.cases)?;
            if purpose == Purpose::Rewrite {
                keep_stored_answers(&mut problem)?;
            }
            let reads_cases = match purpose {
                Purpose::List => false,
                Purpose::Fill => !options.cases.is_empty(),
                _ => true,
            };
            if reads_cases {
                making::make_cases(&mut problem, engine_options, events)?;
            }
            if purpose == Purpose::Grade {
                problem.require_answers()?;
            }
            problems.push(problem);
        }
        Ok(Self { problems, is_set })
    }
}

/// Leaves out the cases whose answers are made when they are needed, and so are never stale.
fn keep_stored_answers(problem: &mut Problem) -> Result<()> {
    let is_stored = |case: &Case| case.recipe.is_none() || !case.expected.is_empty();
    if !problem.cases.is_empty() && !problem.cases.iter().any(is_stored) {
        refuse!(
            "these cases of {} are generated when they are needed, so there is no answer to write",
            problem.name()
        );
    }
    problem.keep_cases(is_stored);
    problem.authoring.makes_answers = false;
    Ok(())
}

fn recovery_warning(problem: &str, recovery: &Recovery) -> Warning {
    let fate = match recovery {
        Recovery::Finished => "finished",
        Recovery::Undone => "undone",
    };
    Warning::AboutFiles(format!(
        "a command was killed while it changed the files of {problem}; that change has been {fate}"
    ))
}

/// Problems that are ready to be worked on.
pub struct Session<'a> {
    pub problems: Vec<Problem>,
    /// As in [`ProblemSet`].
    pub is_set: bool,
    pub engine: Engine,
    pub options: &'a Options,
    pub events: &'a dyn Events,
}

impl<'a> Session<'a> {
    /// `private` is hidden from programs, like the problems themselves. `cancel` stops the work.
    pub fn start(
        set: ProblemSet,
        options: &'a Options,
        private: Vec<PathBuf>,
        cancel: Cancel,
        events: &'a dyn Events,
    ) -> Result<Self> {
        Ok(Self {
            engine: Engine::new(options.for_engine(private, cancel), &set.problems)?,
            problems: set.problems,
            is_set: set.is_set,
            options,
            events,
        })
    }

    /// To be called before a stranger's program runs. A user who chose a level needs no warning.
    pub fn warn_of_weak_isolation(&self) {
        if self.options.isolation != Policy::Auto {
            return;
        }
        let protection = self.engine.sandbox().protection();
        if protection.level != Isolation::Full {
            self.events.warn(Warning::WeakIsolation {
                level: protection.level,
                obstacle: protection.obstacle.clone().unwrap_or_default(),
            });
        }
    }

    /// To be called before anything is judged, as some packages name no time limit.
    pub(super) fn infer_time_limits(&mut self) -> Result<()> {
        for problem in &mut self.problems {
            if problem.rules.timing.is_none() {
                continue;
            }
            self.events.begin(Stage::TimingSolutions, 1);
            if let Some(warning) = infer_time_limit(&self.engine, problem)? {
                self.events.warn(warning);
            }
        }
        Ok(())
    }

    /// A judge for each problem, in their order.
    pub fn judges(&self) -> Vec<Judge<'_>> {
        let problems = self.problems.iter();
        problems.map(|it| Judge::new(&self.engine, it)).collect()
    }

    /// A report with no results yet.
    pub fn new_report(&self) -> Report {
        Report {
            is_partial: self.problems.iter().any(|problem| !problem.is_whole),
            ..Report::default()
        }
    }

    /// Completes the report of a job that failed: `label` gets a JE on each problem that it lacks.
    pub fn add_failure(&self, report: &mut Report, label: &str, cause: &str) {
        for judge in self.judges() {
            let name = judge.problem.name();
            if report.problem(name).is_none() {
                let cause = Some(cause.to_owned());
                let grade = judge.grade_without_cases(None, Outcome::OurFailure { cause });
                report.problems.push(judge.problem.info());
                report
                    .results
                    .push(SubmissionResult::new(name, label, grade));
            }
        }
    }

    /// For the jobs that take one problem only.
    pub fn only_judge(&self) -> Result<Judge<'_>> {
        match &self.problems[..] {
            [problem] => Ok(Judge::new(&self.engine, problem)),
            several => refuse!(
                "this command takes one problem, and here are {}; name one, such as {}",
                several.len(),
                several[0].location.argument
            ),
        }
    }

    /// Passes on what a judge has noticed about the inputs that it read.
    pub fn warn_of_inputs(&self, judge: &Judge<'_>) {
        for warning in judge.case_warnings() {
            self.events.warn(warning);
        }
    }
}
