//! What is generated from the code: completions, the man page and JSON Schemas.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;

use super::Exit;
use super::console::Console;
use crate::error::{Context, Result};
use crate::problem::settings::Settings;
use crate::report;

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
    pub fn run(&self, mut gradekit: Command, console: &Console) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut gradekit, "gradekit", &mut script);
        console.write(&script)?;
        Ok(Exit::Passed)
    }
}

impl ManArgs {
    pub fn run(&self, gradekit: Command, console: &Console) -> Result<Exit> {
        let page = man_page(gradekit).trying_to("render the man page")?;
        console.write(page.as_bytes())?;
        Ok(Exit::Passed)
    }
}

/// One page for all the commands, each of which is a section of it.
fn man_page(gradekit: Command) -> io::Result<String> {
    let mut gradekit = gradekit.disable_help_subcommand(true);
    gradekit.build();
    let mut page = Vec::new();
    let whole = Man::new(gradekit.clone());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    render_usage(&whole, &mut page)?;
    for command in gradekit.get_subcommands() {
        let mut sections = Vec::new();
        let part = Man::new(command.clone());
        part.render_description_section(&mut sections)?;
        render_usage(&part, &mut sections)?;
        let name = command.get_name().to_uppercase();
        let subsections = String::from_utf8_lossy(&sections).replace(".SH ", ".SS ");
        write!(page, ".SH \"GRADEKIT {name}\"\n{subsections}")?;
    }
    // What clap calls the extra text is always examples here.
    Ok(String::from_utf8_lossy(&page).replace(" EXTRA\n", " EXAMPLES\n"))
}

fn render_usage(man: &Man, page: &mut Vec<u8>) -> io::Result<()> {
    man.render_synopsis_section(page)?;
    man.render_options_section(page)?;
    man.render_extra_section(page)
}

impl SchemaArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let schema = match self.of {
            Document::Problem => schemars::schema_for!(Settings).to_value(),
            Document::Results => report::results_schema(),
        };
        console.write(format!("{schema:#}\n").as_bytes())?;
        Ok(Exit::Passed)
    }
}
