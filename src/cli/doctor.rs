//! `gradekit doctor` and `gradekit cache`.

use std::path::PathBuf;

use rayon::prelude::*;

use super::Exit;
use super::console::Console;
use super::list::table;
use crate::build::Builder;
use crate::error::{Context, Result};
use crate::files::Cache;
use crate::judge::{Engine, EngineOptions};
use crate::language::Language;
use crate::model::{Isolation, Size};
use crate::problem::settings::{Layer, Layers};
use crate::report::terminal::{BOLD, DIM, Page};
use crate::sandbox::Protection;

/// Show the isolation and the toolchains that this machine offers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradekit doctor")]
pub struct Args {
    /// Use this instead of the nearest gradekit.toml, for its languages
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// Manage the cache of compiled programs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradekit cache clean")]
pub struct CacheArgs {
    #[command(subcommand)]
    action: CacheAction,
}

#[derive(clap::Subcommand)]
enum CacheAction {
    /// Empty the cache
    #[command(after_help = "Example:\n  gradekit cache clean")]
    Clean,
}

impl CacheArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let CacheAction::Clean = self.action;
        let cache = Cache::open(true);
        let root = cache.root().unwrap_or("the cache".as_ref());
        let mut page = console.page();
        page.prose(
            "freed ",
            BOLD,
            &format!(
                "{} in {}",
                Size(cache.clean().writing(root)?),
                root.display()
            ),
        );
        console.show(&page).map(|()| Exit::Passed)
    }
}

impl Args {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let layers = Layers(
            Layer::of_course(self.config.as_deref(), ".".as_ref())?
                .into_iter()
                .collect(),
        );
        layers.check()?;
        let engine = Engine::new(EngineOptions::default(), &[])?;
        let mut page = console.page();
        isolation(&mut page, engine.sandbox().protection());
        page.prose("jobs       ", BOLD, &format!("{} by default", engine.jobs));
        page.prose(
            "cache      ",
            BOLD,
            &engine
                .cache()
                .root()
                .map_or("none".into(), |root| root.display().to_string()),
        );
        let languages = layers.languages();
        let rows = Vec::from_iter(languages.iter())
            .into_par_iter()
            .map(|language| toolchain(&engine.builder, language))
            .collect();
        table(&mut page, ["language", "version", "program"], rows);
        console.show(&page).map(|()| Exit::Passed)
    }
}

fn toolchain(builder: &Builder, language: &Language) -> [String; 3] {
    let name = language.name.clone();
    match builder
        .tools(language)
        .map(|(compiler, runtime)| compiler.or(runtime))
    {
        Ok(Some(tool)) => [
            name,
            tool.version().unwrap_or("unknown".into()),
            tool.path.display().to_string(),
        ],
        Ok(None) => [name, String::new(), "needs none".into()],
        Err(missing) => [
            name,
            "missing".into(),
            missing
                .to_string()
                .rsplit("; ")
                .next()
                .unwrap_or_default()
                .into(),
        ],
    }
}

fn isolation(page: &mut Page, protection: &Protection) {
    let meaning = match protection.level {
        Isolation::Full => "programs are shut off from your files, your processes and the network",
        Isolation::Partial if protection.shuts_off_files_and_network => {
            "programs are shut off from your files and the network"
        }
        Isolation::Partial => "programs are shut off from the network only",
        Isolation::None => "programs have limits, but run with your own rights",
    };
    page.prose(
        "isolation  ",
        BOLD,
        &format!("{}: {meaning}", protection.level.name()),
    );
    protection
        .gaps
        .iter()
        .for_each(|gap| page.prose("  open     ", DIM, gap));
    if let Some(obstacle) = &protection.obstacle {
        page.prose("  because  ", DIM, obstacle);
        let advice = if cfg!(target_os = "linux") {
            "`full` needs Linux 5.13 or later with unprivileged user namespaces. On Ubuntu 24.04, give gradekit an AppArmor \
             profile with `userns,` or set the sysctl kernel.apparmor_restrict_unprivileged_userns=0. In Docker, add \
             --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined. \
             Elsewhere, check that the sysctl user.max_user_namespaces is above 0."
        } else {
            "Grade strangers' programs on Linux, in a virtual machine if need be."
        };
        page.prose("  to mend  ", DIM, advice);
    }
}
