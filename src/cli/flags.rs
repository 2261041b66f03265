//! The flags that several commands share, as typed. [`Session`](super::session::Session) resolves them.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::error::{Result, refuse};
use crate::judge::ScheduleOptions;
use crate::model::{DiffStyle, MB, Mode, Size, Time};
use crate::problem::settings::Settings;
use crate::sandbox::Policy;
use crate::workflow::stress;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Grading")]
pub struct Common {
    /// How many programs run at once [default: by cores and free memory]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Use this instead of the nearest gradekit.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Only the cases that match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<String>,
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
    pub language: Option<String>,
    /// How far programs are shut off from the machine
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    pub isolation: Policy,
    /// Compile and run everything again, and keep nothing in the cache
    #[arg(long)]
    pub no_cache: bool,
}

fn name_of(value: impl clap::ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}

impl Common {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        let limits = &mut settings.limits;
        (limits.time, limits.wall, limits.memory, limits.output) = (
            self.time_limit,
            self.wall_limit,
            self.memory_limit,
            self.output_limit,
        );
        (settings.compare.mode, settings.report.diff) = (self.compare, self.diff);
        settings
    }

    /// The flags that a suggested command must repeat to get the same verdict.
    pub fn verdict_flags(&self) -> Vec<String> {
        let time = |time: Time| format!("{}s", time.0.as_secs_f64());
        let size = |size: Size| {
            if size.0.is_multiple_of(MB) {
                format!("{}MB", size.0 / MB)
            } else {
                format!("{}B", size.0)
            }
        };
        let flags = [
            (
                "config",
                self.config.as_ref().map(|path| path.display().to_string()),
            ),
            ("time-limit", self.time_limit.map(time)),
            ("wall-limit", self.wall_limit.map(time)),
            ("memory-limit", self.memory_limit.map(size)),
            ("output-limit", self.output_limit.map(size)),
            ("compare", self.compare.and_then(name_of)),
            ("language", self.language.clone()),
            (
                "isolation",
                Some(self.isolation)
                    .filter(|policy| *policy != Policy::Auto)
                    .and_then(name_of),
            ),
        ];
        flags
            .into_iter()
            .filter_map(|(flag, value)| Some([format!("--{flag}"), value?]))
            .flatten()
            .collect()
    }

    /// Fails where a command of the user's own would have to be isolated.
    pub fn allow_command(&self, command: &[OsString]) -> Result<()> {
        if !command.is_empty() && self.isolation == Policy::Required {
            refuse!(
                "`-- COMMAND` is never isolated; name a file instead, or drop `--isolation required`"
            );
        }
        Ok(())
    }

    pub fn plan(&self) -> ScheduleOptions {
        ScheduleOptions {
            fail_fast: self.fail_fast,
            max_timeouts: self.max_timeouts.map(Into::into),
            ..ScheduleOptions::default()
        }
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct Search {
    /// The same seed finds the same input
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// How long to search and shrink, for one submission
    #[arg(long, value_name = "TIME", default_value = "10s")]
    budget: Time,
}

impl Search {
    pub fn options(self) -> stress::Options {
        stress::Options {
            seed: (self.seed ^ (self.seed >> 32)) as u32,
            budget: self.budget.0,
        }
    }
}
