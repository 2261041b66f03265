//! What every grading command starts with: the problems, and an engine that Ctrl-C stops.

use std::path::{Path, PathBuf};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::Exit;
use super::console::Console;
use super::flags::Common;
use crate::builtin::Role;
use crate::cancel::Cancel;
use crate::error::{Context, Result, refuse};
use crate::files::Cache;
use crate::judge::{Engine, EngineOptions, Judge, infer_time_limit};
use crate::model::{Isolation, Presentation, Show};
use crate::problem::{self, LoadOptions, Problem, Source};
use crate::sandbox::Policy;
use crate::workflow::Progress;

pub struct Session {
    pub problems: Vec<Problem>,
    /// The user named a folder of problems.
    pub is_set: bool,
    pub engine: Engine,
}

/// How a command is going to use its problems.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Every case needs its answer.
    Grade,
    /// Answers may be missing.
    Inspect,
    /// Cases may be missing too.
    Fill,
}

pub fn load(
    argument: &Path,
    common: &Common,
    purpose: Purpose,
    console: &Console,
) -> Result<(Vec<Problem>, bool)> {
    let locations = problem::locate(argument, &Cache::open(!common.no_cache))?;
    let is_set = problem::is_set(argument, &locations);
    for folder in is_set
        .then_some(argument)
        .into_iter()
        .flat_map(problem::left_out_of)
    {
        console.warn(&format!(
            "{} is left out; to count as a problem it needs a problem.toml, even an empty one",
            folder.display()
        ));
    }
    let options = LoadOptions {
        flags: common.settings(),
        course_file: common.config.clone(),
        ignore_groups: purpose == Purpose::Fill,
    };
    let load = |location| {
        let mut problem = problem::load(location, &options)?;
        problem
            .origin
            .warnings
            .iter()
            .for_each(|warning| console.warn(warning));
        common
            .language
            .iter()
            .try_for_each(|name| problem.submissions.languages.named(name).map(drop))?;
        problem.select(&common.cases)?;
        if purpose == Purpose::Grade {
            problem.require_answers()?;
        }
        Ok(problem)
    };
    Ok((
        locations.into_iter().map(load).collect::<Result<_>>()?,
        is_set,
    ))
}

/// The first signal lets the work end tidily, and a second ends it at once.
fn cancel_on_signals() -> Result<Cancel> {
    let cancel = Cancel::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(
            signal,
            Exit::Interrupted as i32,
            cancel.flag(),
        )
        .trying_to("handle Ctrl-C")?;
        signal_hook::flag::register(signal, cancel.flag()).trying_to("handle Ctrl-C")?;
    }
    Ok(cancel)
}

impl Session {
    /// `private` is hidden from programs, like the problems themselves.
    pub fn open(
        argument: &Path,
        common: &Common,
        purpose: Purpose,
        private: Vec<PathBuf>,
        console: &Console,
    ) -> Result<Self> {
        let (problems, is_set) = load(argument, common, purpose, console)?;
        let (jobs, cancel) = (common.jobs.map(Into::into), cancel_on_signals()?);
        let engine = Engine::new(
            EngineOptions {
                jobs,
                isolation: common.isolation,
                no_cache: common.no_cache,
                private,
                cancel,
            },
            &problems,
        )?;
        Ok(Self {
            problems,
            is_set,
            engine,
        })
    }

    /// To be called before anyone's program runs.
    pub fn get_ready(
        &mut self,
        common: &Common,
        runs_programs: bool,
        console: &Console,
    ) -> Result<()> {
        let protection = (runs_programs && common.isolation == Policy::Auto)
            .then(|| self.engine.sandbox().protection());
        if let Some(protection) =
            protection.filter(|protection| protection.level != Isolation::Full)
        {
            let (level, obstacle) = (
                protection.level.name(),
                protection.obstacle.as_deref().unwrap_or_default(),
            );
            console.warn(&format!(
                "isolation is `{level}` here ({obstacle}); `gradekit doctor` says what that leaves open"
            ));
        }
        self.infer_time_limits(console)
    }

    pub fn infer_time_limits(&mut self, console: &Console) -> Result<()> {
        for problem in self
            .problems
            .iter_mut()
            .filter(|problem| problem.rules.timing.is_some())
        {
            console.begin("timing the accepted solutions", 1);
            infer_time_limit(&self.engine, problem)?
                .iter()
                .for_each(|warning| console.warn(warning));
        }
        Ok(())
    }

    pub fn judges(&self) -> Vec<Judge<'_>> {
        self.problems
            .iter()
            .map(|problem| Judge::new(&self.engine, problem))
            .collect()
    }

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
}

/// A SUBMISSION on the command line.
pub fn submission(name: &Path, common: &Common) -> Result<Source> {
    Ok(
        Source::named(name.as_os_str(), Path::new(""), Role::Solver)?
            .in_language(common.language.as_deref()),
    )
}

pub fn presentation(usual: Presentation, console: &Console) -> Presentation {
    let chosen = [
        (console.flags.quiet, Show::Summary),
        (console.flags.verbose, Show::All),
    ]
    .into_iter()
    .find(|(is_set, _)| *is_set);
    Presentation {
        show: chosen.map_or(usual.show, |(_, show)| show),
        ..usual
    }
}
