//! `gradekit solve`.

use std::io::Read;

use super::Exit;
use super::console::Console;
use crate::builtin::{self, Role};
use crate::error::{Context, Error, Result, refuse};
use crate::model::{MB, Size};

const LARGEST_INPUT: u64 = 16 * MB;

/// The built-in solver as a filter, from standard input to standard output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradekit solve 2178 < maze.txt")]
pub struct Args {
    /// The problem to solve
    #[arg(value_parser = [builtin::NAME])]
    problem: String,
}

impl Args {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let mut input = Vec::new();
        std::io::stdin()
            .take(LARGEST_INPUT + 1)
            .read_to_end(&mut input)
            .reading("standard input".as_ref())?;
        if input.len() as u64 > LARGEST_INPUT {
            refuse!(
                "standard input has more than {}, which is no input of {}",
                Size(LARGEST_INPUT),
                self.problem
            );
        }
        let answer = builtin::run(Role::Solver, &[], &input)
            .map_err(|fault| Error::usage(format!("standard input, {fault}")))?;
        console.write(answer.as_bytes())?;
        Ok(Exit::Passed)
    }
}
