//! `gradekit cache`.

use std::path::Path;

use super::Exit;
use super::console::Console;
use crate::error::{Context, Result};
use crate::files::Cache;
use crate::model::Size;
use crate::report::terminal::BOLD;

/// Manage the cache of compiled programs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradekit cache clean")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Empty the cache
    #[command(after_help = "Example:\n  gradekit cache clean")]
    Clean,
}

impl Args {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        match self.action {
            Action::Clean => clean(console),
        }
    }
}

fn clean(console: &Console) -> Result<Exit> {
    let cache = Cache::open(true);
    let root = cache.root().unwrap_or(Path::new("the cache"));
    let freed = Size(cache.clean().writing(root)?);
    let mut page = console.page();
    page.prose("freed ", BOLD, &format!("{freed} in {}", root.display()));
    console.show(&page)?;
    Ok(Exit::Passed)
}
