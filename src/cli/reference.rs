//! What is generated from the code: completions, the man page and JSON Schemas.

use std::io::Write;

use clap::CommandFactory;
use clap_mangen::Man;

use super::console::Console;
use super::{Cli, Exit};
use crate::error::{Context, Result};
use crate::model::results::Report;
use crate::problem::settings::Settings;

/// Print shell completions
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gradekit completions bash > ~/.local/share/bash-completion/completions/gradekit"
)]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradekit man > gradekit.1 && man ./gradekit.1")]
pub struct ManArgs {}

/// Print a JSON Schema
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradekit schema problem > problem.schema.json")]
pub struct SchemaArgs {
    of: Document,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Document {
    /// problem.toml and gradekit.toml
    Problem,
    /// What --json writes
    Results,
}

impl CompletionsArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "gradekit", &mut script);
        console.write(&script).map(|()| Exit::Passed)
    }
}

impl ManArgs {
    /// One page for all the commands.
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let render = || -> std::io::Result<Vec<u8>> {
            let mut top = Cli::command().disable_help_subcommand(true);
            top.build();
            let (whole, mut page) = (Man::new(top.clone()), Vec::new());
            for section in [
                Man::render_title,
                Man::render_name_section,
                Man::render_synopsis_section,
                Man::render_options_section,
                Man::render_extra_section,
            ] {
                section(&whole, &mut page)?;
            }
            for command in top.get_subcommands() {
                let (part, mut text) = (Man::new(command.clone()), Vec::new());
                for section in [
                    Man::render_description_section,
                    Man::render_synopsis_section,
                    Man::render_options_section,
                    Man::render_extra_section,
                ] {
                    section(&part, &mut text)?;
                }
                write!(
                    page,
                    ".SH \"GRADEKIT {}\"\n{}",
                    command.get_name().to_uppercase(),
                    String::from_utf8_lossy(&text).replace(".SH ", ".SS ")
                )?;
            }
            Ok(String::from_utf8_lossy(&page)
                .replace(" EXTRA\n", " EXAMPLES\n")
                .into_bytes())
        };
        console
            .write(&render().trying_to("render the man page")?)
            .map(|()| Exit::Passed)
    }
}

impl SchemaArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let schema = match self.of {
            Document::Problem => schemars::schema_for!(Settings),
            Document::Results => schemars::schema_for!(Report),
        };
        console
            .write(format!("{:#}\n", schema.as_value()).as_bytes())
            .map(|()| Exit::Passed)
    }
}
