//! New inputs: where they come from, whether they are valid, and their answers. `gen`, `add` and
//! `stress` all make their trials here.

use super::regen::checked_answer;
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::judge::{Judge, Tool, Trial};
use crate::problem;
use crate::text;

/// Makes inputs. One seed and size give one input, on every machine and on any thread. A larger
/// size should mean a larger input. Its inputs should be valid: one that is not is its failure.
pub trait Generator: Sync {
    fn generate(&self, seed: u32, size: u64) -> Result<Blob>;

    /// The error for an input of its own that the validator refused.
    fn made_invalid_input(&self, reason: &str) -> Error;

    /// A command with which a person can get the same input.
    fn command(&self, seed: u32, size: u64) -> String;
}

/// Tells valid inputs from others. It gives the same reply on every call and on any thread.
pub trait Validator: Sync {
    /// `None` for a valid input. An `Err` is the validator's own failure.
    fn why_invalid(&self, input: &Blob) -> Result<Option<String>>;
}

/// One of a problem's generator programs, called as `generator SEED SIZE ARGS…`.
pub struct GeneratorProgram<'a> {
    pub judge: &'a Judge<'a>,
    pub tool: &'a Tool,
    pub settings: &'a problem::Generator,
}

impl Generator for GeneratorProgram<'_> {
    fn generate(&self, seed: u32, size: u64) -> Result<Blob> {
        self.judge
            .generate(self.tool, &self.settings.arguments(seed, size))
    }

    fn made_invalid_input(&self, reason: &str) -> Error {
        self.tool
            .fault(&format!("made an invalid input: {reason}"), "")
    }

    fn command(&self, seed: u32, size: u64) -> String {
        let mut command = text::shell_word(&self.settings.source.label());
        for argument in self.settings.arguments(seed, size) {
            command += &format!(" {}", text::shell_word(&argument));
        }
        command
    }
}

/// All of a problem's validator programs. With none, every input is valid.
pub struct ValidatorPrograms<'a>(pub &'a Judge<'a>);

impl Validator for ValidatorPrograms<'_> {
    fn why_invalid(&self, input: &Blob) -> Result<Option<String>> {
        let options = self.0.problem.usual_options();
        self.0.why_invalid(input, input, &options)
    }
}

pub enum NewInput<'n> {
    /// With the reference's answer.
    Valid(Trial<'n>),
    Invalid {
        reason: String,
    },
}

/// Turns new inputs into trials.
#[derive(Clone, Copy)]
pub struct TrialMaker<'a> {
    pub judge: &'a Judge<'a>,
    pub validator: &'a dyn Validator,
    pub reference: &'a Tool,
    /// The case that the input is for, where a table gives that options of its own.
    pub declared: Option<&'a problem::Case>,
}

impl TrialMaker<'_> {
    /// Validates `input`, and has the reference answer it. Errors call it `name`.
    pub fn of_input<'n>(&self, name: &'n str, input: Blob) -> Result<NewInput<'n>> {
        if let Some(reason) = self.validator.why_invalid(&input)? {
            return Ok(NewInput::Invalid { reason });
        }
        let problem = self.judge.problem;
        let mut trial = Trial {
            name,
            input,
            expected: Blob::default(),
            options: match self.declared {
                Some(case) => case.options.clone(),
                None => problem.usual_options(),
            },
        };
        // A dialogue has no answer that could be written down beforehand.
        if problem.rules.checking.is_batch() {
            trial.expected = checked_answer(self.judge, self.reference, &trial)?;
        }
        Ok(NewInput::Valid(trial))
    }

    /// The trial for a generator's input. A failure on the way says how to get that input again.
    pub fn of_generator<'n>(
        &self,
        name: &'n str,
        generator: &dyn Generator,
        seed: u32,
        size: u64,
    ) -> Result<Trial<'n>> {
        let input = generator.generate(seed, size);
        let failure = match input.and_then(|input| self.of_input(name, input)) {
            Ok(NewInput::Valid(trial)) => return Ok(trial),
            Ok(NewInput::Invalid { reason }) => generator.made_invalid_input(&reason),
            Err(failure @ Error::Internal(_)) => failure,
            Err(other) => return Err(other),
        };
        let command = generator.command(seed, size);
        Err(Error::internal(format!(
            "{failure}\nthe input comes from: {command}"
        )))
    }
}
