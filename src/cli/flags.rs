//! The flags that several commands share, as typed, and the plain options that they stand for.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::error::{Result, refuse};
use crate::judge::ScheduleOptions;
use crate::model::{DiffStyle, MB, Mode, Size, Time};
use crate::problem::settings::Settings;
use crate::sandbox::Policy;
use crate::workflow::run::Subject;
use crate::workflow::{Options, stress};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Grading")]
pub struct Common {
    /// How many programs run at once [default: by cores and free memory]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Use this instead of the nearest gradekit.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Only the cases that match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Skip a submission's remaining cases after its first failure
    #[arg(long)]
    fail_fast: bool,
    /// Skip a submission's remaining cases after this many TLEs
    #[arg(long, value_name = "N")]
    max_timeouts: Option<NonZeroUsize>,
    /// CPU time for each case, such as 1.5s or 500ms
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Time on the clock for each case [default: twice the time limit plus 1s]
    #[arg(long, value_name = "TIME")]
    wall_limit: Option<Time>,
    /// Peak memory, such as 256MB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Output for each case, such as 64MB
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Size>,
    /// How outputs are compared
    #[arg(long, value_name = "MODE")]
    compare: Option<Mode>,
    /// How differences are shown
    #[arg(long, value_name = "STYLE")]
    diff: Option<DiffStyle>,
    /// The submission's language, whatever its extension says
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// How far programs are shut off from the machine
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    isolation: Policy,
    /// Compile and run everything again, and keep nothing in the cache
    #[arg(long)]
    no_cache: bool,
}

impl Common {
    pub fn options(&self) -> Options {
        let mut settings = Settings::default();
        settings.limits.time = self.time_limit;
        settings.limits.wall = self.wall_limit;
        settings.limits.memory = self.memory_limit;
        settings.limits.output = self.output_limit;
        settings.compare.mode = self.compare;
        settings.report.diff = self.diff;
        Options {
            settings,
            course_file: self.config.clone(),
            cases: self.cases.clone(),
            language: self.language.clone(),
            schedule: ScheduleOptions {
                fail_fast: self.fail_fast,
                max_timeouts: self.max_timeouts.map(usize::from),
                ..ScheduleOptions::default()
            },
            jobs: self.jobs.map(usize::from),
            isolation: self.isolation,
            no_cache: self.no_cache,
        }
    }

    /// What a SUBMISSION or a `-- COMMAND` stands for. Clap allows only one of them.
    pub fn subject(&self, submission: Option<&PathBuf>, command: &[OsString]) -> Result<Subject> {
        if let Some(path) = submission {
            return Ok(Subject::Named(path.clone()));
        }
        if command.is_empty() {
            return Ok(Subject::Reference);
        }
        if self.isolation == Policy::Required {
            refuse!(
                "`-- COMMAND` is never isolated; name a file instead, or drop `--isolation required`"
            );
        }
        Ok(Subject::Command(command.to_vec()))
    }

    /// The flags that a suggested command must repeat to get the same verdict.
    pub fn verdict_flags(&self) -> Vec<String> {
        let isolation = match self.isolation {
            Policy::Auto => None,
            chosen => value_name(&chosen),
        };
        let flags = [
            (
                "--config",
                self.config.as_ref().map(|it| it.display().to_string()),
            ),
            ("--time-limit", self.time_limit.map(exact_time)),
            ("--wall-limit", self.wall_limit.map(exact_time)),
            ("--memory-limit", self.memory_limit.map(exact_size)),
            ("--output-limit", self.output_limit.map(exact_size)),
            ("--compare", self.compare.as_ref().and_then(value_name)),
            ("--language", self.language.clone()),
            ("--isolation", isolation),
        ];
        let mut words = Vec::new();
        for (flag, value) in flags {
            if let Some(value) = value {
                words.extend([flag.to_owned(), value]);
            }
        }
        words
    }
}

fn value_name(value: &impl clap::ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}

/// Reports round a time, which a command that is to be run again must not.
fn exact_time(time: Time) -> String {
    format!("{}s", time.0.as_secs_f64())
}

fn exact_size(Size(bytes): Size) -> String {
    if bytes.is_multiple_of(MB) {
        format!("{}MB", bytes / MB)
    } else {
        format!("{bytes}B")
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct Search {
    /// The same seed finds the same input
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: u64,
    /// How long to search and shrink, for one submission
    #[arg(long, value_name = "TIME", default_value = "10s")]
    pub budget: Time,
    /// Start Python or Java anew for every input, which is slower
    #[arg(long)]
    pub fresh: bool,
}

impl Search {
    pub fn options(self) -> stress::Options {
        stress::Options {
            // Generators get 32 bits, and every bit of the user's seed should count.
            seed: (self.seed ^ (self.seed >> 32)) as u32,
            budget: self.budget.0,
            starts_afresh: self.fresh,
        }
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct Diagnosis {
    /// Do not run a failing program again to find the line
    #[arg(long)]
    no_diagnosis: bool,
}

impl Diagnosis {
    pub fn is_on(self) -> bool {
        !self.no_diagnosis
    }
}
