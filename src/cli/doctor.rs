//! `gradekit doctor`.

use std::path::{Path, PathBuf};

use super::Exit;
use super::console::Console;
use crate::build::Builder;
use crate::error::Result;
use crate::judge::{Engine, EngineOptions};
use crate::language::Language;
use crate::model::Isolation;
use crate::problem::settings::{Layer, Layers};
use crate::report::terminal::{BOLD, DIM, Page};
use crate::sandbox::{self, Protection};

/// Show the isolation and the toolchains that this machine offers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradekit doctor")]
pub struct Args {
    /// Use this instead of the nearest gradekit.toml, for its languages
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

const HOW_TO_GET_FULL: &str = if cfg!(target_os = "linux") {
    "`full` needs Linux 5.13 or later with unprivileged user namespaces. On Ubuntu 24.04, give \
     gradekit an AppArmor profile with `userns,` or set the sysctl \
     kernel.apparmor_restrict_unprivileged_userns=0. In Docker, add --security-opt \
     seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined. \
     Elsewhere, check that the sysctl user.max_user_namespaces is above 0."
} else {
    "Grade strangers' programs on Linux, in a virtual machine if need be."
};

impl Args {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let course = Layer::of_course(self.config.as_deref(), Path::new("."))?;
        let layers = Layers(course.into_iter().collect());
        layers.check()?;
        let engine = Engine::new(EngineOptions::default(), &[])?;

        let mut page = console.page();
        describe_isolation(&mut page, engine.sandbox().protection());
        for ceiling in sandbox::ceilings_below(&layers.limits()) {
            let effect = format!("{ceiling}; a failure that this could cause gets no mark");
            page.prose("limit      ", BOLD, &effect);
        }
        page.prose("jobs        ", BOLD, &format!("{} by default", engine.jobs));
        let cache = engine.cache().root().unwrap_or(Path::new("none"));
        page.prose("cache      ", BOLD, &cache.to_string_lossy());
        let languages = layers.languages();
        let languages: Vec<&Language> = languages.iter().collect();
        let rows = engine.map(&languages, |it| Ok(toolchain_row(engine.builder(), it)))?;
        page.table(["language", "version", "program"], rows);
        console.show(&page)?;
        Ok(Exit::Passed)
    }
}

fn toolchain_row(builder: &Builder, language: &Language) -> [String; 3] {
    let name = language.name.clone();
    match builder
        .toolchain(language)
        .map(|it| it.compiler.or(it.runtime))
    {
        Ok(Some(tool)) => {
            let version = tool.version().unwrap_or("unknown".into());
            [name, version, tool.path.display().to_string()]
        }
        Ok(None) => [name, String::new(), "needs none".into()],
        Err(missing) => [name, "missing".into(), missing.advice()],
    }
}

fn describe_isolation(page: &mut Page, protection: &Protection) {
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
    for gap in &protection.gaps {
        page.prose("  open     ", DIM, gap);
    }
    if let Some(obstacle) = &protection.obstacle {
        page.prose("  because  ", DIM, obstacle);
        page.prose("  to mend  ", DIM, HOW_TO_GET_FULL);
    }
}
