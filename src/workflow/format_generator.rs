//! A problem's `input.format` as its generator, with its validator programs as a filter.

use super::inputs::{Generator, Validator, ValidatorPrograms};
use crate::error::{Error, Result, refuse};
use crate::files::Blob;
use crate::input_format::Format;
use crate::judge::Judge;
use crate::problem::FORMAT_FILE;
use crate::text;

/// A validator that refuses so many inputs in a row asks for something that the format must say.
const MOST_REFUSED: u32 = 200;
/// Cases have neighbouring seeds, so the seeds that replace a refused one lie far from it. Stored
/// cases depend on this never changing.
const SEED_STRIDE: u32 = 0x9E37_79B9;

pub struct FormatGenerator<'a> {
    judge: &'a Judge<'a>,
    format: &'a Format,
}

impl<'a> FormatGenerator<'a> {
    /// For where the settings name no generator. It is an error that there is no format either.
    pub fn new(judge: &'a Judge<'a>) -> Result<Self> {
        let Some(format) = &judge.problem.authoring.format else {
            refuse!(
                "{} has nothing to make inputs with; name a `generator` in its problem.toml, or write {FORMAT_FILE}",
                judge.problem.location.argument
            );
        };
        Ok(Self { judge, format })
    }
}

impl Generator for FormatGenerator<'_> {
    fn generate(&self, seed: u32, size: u64) -> Result<Blob> {
        let path = self.judge.problem.root().join(FORMAT_FILE);
        let mut reason = String::new();
        for refused in 0..MOST_REFUSED {
            let seed = seed.wrapping_add(refused.wrapping_mul(SEED_STRIDE));
            let input = match self.format.generate(seed, size) {
                Ok(input) => Blob::from(input),
                Err(cause) => refuse!(
                    "cannot make an input from {}: {cause}; loosen it, or name a `generator`",
                    path.display()
                ),
            };
            match ValidatorPrograms(self.judge).why_invalid(&input)? {
                Some(why) => reason = why,
                None => return Ok(input),
            }
        }
        refuse!(
            "the validator refused {MOST_REFUSED} inputs in a row from {}: {reason}\ntighten the format, or name a `generator`",
            path.display()
        )
    }

    fn made_invalid_input(&self, reason: &str) -> Error {
        Error::internal(format!("{FORMAT_FILE} gave an invalid input: {reason}"))
    }

    fn command(&self, seed: u32, size: u64) -> String {
        let authoring = &self.judge.problem.authoring;
        // `--print` would run that program.
        if !authoring.stress.is_empty() || authoring.batches.iter().any(|it| it.generator.is_some())
        {
            return format!("{FORMAT_FILE}, with seed {seed} and size {size}");
        }
        let problem = text::shell_word(&self.judge.problem.location.argument);
        format!("gradekit gen {problem} --print --seed {seed} --size {size}")
    }
}
