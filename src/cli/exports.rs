//! The export flags, and the files that they name.

use std::path::{Path, PathBuf};

use super::Exit;
use super::console::Console;
use crate::error::{Context, Error, Result, refuse};
use crate::files;
use crate::model::results::Report;
use crate::report::gradebook::BOM;
use crate::report::{self, Format};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Exports (`-` is standard output)")]
pub struct Exports {
    /// All results, which `gradekit report` can render again
    #[arg(long, value_name = "FILE")]
    json: Vec<PathBuf>,
    /// JUnit XML, for CI
    #[arg(long, value_name = "FILE")]
    junit: Vec<PathBuf>,
    /// One self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Vec<PathBuf>,
    /// A gradebook
    #[arg(long, value_name = "FILE")]
    csv: Vec<PathBuf>,
    /// A summary in Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Vec<PathBuf>,
    /// Gradescope's results.json, which shows only what students may see
    #[arg(long, value_name = "FILE")]
    pub gradescope: Vec<PathBuf>,
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

fn deliver(path: &Path, content: &[u8], console: &Console) -> Result<()> {
    // The BOM is for Excel, and would only trouble the next command in a pipe.
    if is_stdout(path) {
        console.write(content.strip_prefix(BOM).unwrap_or(content))
    } else {
        files::replace(path, content).trying_to(&format!("write {}", path.display()))
    }
}

impl Exports {
    pub fn all(&self) -> Vec<(Format, &Path)> {
        let kinds = [
            (Format::Json, &self.json),
            (Format::Junit, &self.junit),
            (Format::Html, &self.html),
            (Format::Csv, &self.csv),
            (Format::Markdown, &self.markdown),
            (Format::Gradescope, &self.gradescope),
        ];
        kinds
            .into_iter()
            .flat_map(|(format, paths)| paths.iter().map(move |path| (format, path.as_path())))
            .collect()
    }

    /// Runs a command, having checked its destinations first. Gradescope gets its file whatever happens.
    pub fn around(
        &self,
        console: &mut Console,
        command: impl FnOnce(&Console) -> Result<Exit>,
    ) -> Result<Exit> {
        let all = self.all();
        for (index, (_, path)) in all.iter().enumerate() {
            if all[..index]
                .iter()
                .any(|(_, earlier)| earlier == path || (is_stdout(earlier) && is_stdout(path)))
                && *path != Path::new("/dev/null")
            {
                refuse!(
                    "two exports go to {}; give each its own file",
                    if is_stdout(path) {
                        "standard output".as_ref()
                    } else {
                        *path
                    }
                    .display()
                );
            }
            console.stdout_is_taken |= is_stdout(path);
            if !is_stdout(path) {
                files::check_writable(path)?;
            }
        }
        command(console).inspect_err(|error| {
            for path in self
                .gradescope
                .iter()
                .filter(|_| !matches!(error, Error::Interrupted))
            {
                let _ = report::gradescope_failure()
                    .and_then(|content| deliver(path, &content, console));
            }
        })
    }

    /// One export that fails does not keep the others from being written.
    pub fn write(&self, report: &Report, console: &Console) -> Result<()> {
        let outcomes = self
            .all()
            .into_iter()
            .map(|(format, path)| deliver(path, &report::render(format, report)?, console));
        Vec::from_iter(outcomes).into_iter().collect()
    }
}
