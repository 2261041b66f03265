//! The command line. Each command has a file, which turns its flags into plain options, calls a
//! job in `workflow`, prints what comes back and chooses the exit code.

mod audit;
mod cache;
mod class;
mod console;
mod doctor;
mod exit;
mod exports;
mod flags;
mod help;
mod infer;
mod list;
mod listen;
mod paste;
mod reference;
mod regen;
mod report;
mod run;
mod scaffold;
mod similar;
mod solve;
mod start;
mod stress;
mod tryout;
mod verify;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::console::Console;
use self::exit::Exit;
use crate::error::Result;

/// Grade judge-style submissions: in parallel, isolated without root, with diffs and hints.
#[derive(Parser)]
#[command(
    name = "gradekit",
    version,
    max_term_width = help::WIDEST,
    after_help = "\
Examples:
  gradekit run 2178 Main.java
  gradekit stress 2178 Main.java
  gradekit class problems/2178 download.zip --out graded

Exit codes: 0 passed, 1 failed, 2 wrong call or problem, 3 our own failure, 130 interrupted"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: console::Flags,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Try(tryout::Args),
    Stress(stress::Args),
    Add(scaffold::AddArgs),
    Listen(listen::Args),
    Class(class::Args),
    Similar(similar::Args),
    Audit(audit::Args),
    Report(report::Args),
    Init(scaffold::InitArgs),
    List(list::Args),
    Gen(regen::GenArgs),
    Regen(regen::RegenArgs),
    Infer(infer::Args),
    Verify(verify::Args),
    Solve(solve::Args),
    Doctor(doctor::Args),
    Cache(cache::Args),
    Completions(reference::CompletionsArgs),
    Man(reference::ManArgs),
    Schema(reference::SchemaArgs),
}

impl Command {
    fn run(self, console: &mut Console) -> Result<Exit> {
        match self {
            Self::Run(args) => args.run(console),
            Self::Try(args) => args.run(console),
            Self::Stress(args) => args.run(console),
            Self::Audit(args) => args.run(console),
            Self::Class(args) => args.run(console),
            Self::Similar(args) => args.run(console),
            Self::Report(args) => args.run(console),
            Self::Init(args) => args.run(console),
            Self::Add(args) => args.run(console),
            Self::Listen(args) => args.run(console),
            Self::List(args) => args.run(console),
            Self::Regen(args) => args.run(console),
            Self::Gen(args) => args.run(console),
            Self::Infer(args) => args.run(console),
            Self::Verify(args) => args.run(console),
            Self::Solve(args) => args.run(console),
            Self::Doctor(args) => args.run(console),
            Self::Cache(args) => args.run(console),
            Self::Completions(args) => args.run(Cli::command(), console),
            Self::Man(args) => args.run(Cli::command(), console),
            Self::Schema(args) => args.run(console),
        }
    }
}

/// The binary's `main`. It is not part of the library's API.
pub fn command_line() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|stop| {
        // Grouping the commands takes time, which only a call that ends in help should pay.
        let again = help::with_groups(Cli::command()).try_get_matches();
        again.err().unwrap_or(stop).exit()
    });
    let mut console = Console::new(cli.output);
    let exit = match cli.command.run(&mut console) {
        Ok(exit) => exit,
        Err(error) => {
            console.error(&error);
            Exit::of_error(&error)
        }
    };
    ExitCode::from(exit as u8)
}
