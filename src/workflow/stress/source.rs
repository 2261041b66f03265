//! Where a problem's new inputs come from, and what makes them valid.
//!
//! They come from the first of these that the problem has: a generator program, `input.format`, a
//! format inferred from the cases, and edits of the cases. The validator programs and
//! `input.format` have the last word on each.

use std::sync::{Arc, OnceLock};

use super::Audience;
use super::remix::Remixer;
use super::secrets::Secrets;
use crate::error::{Context, Error, Result};
use crate::files::Blob;
use crate::input_format::{self, Format, Inferred};
use crate::judge::{Judge, Tool};
use crate::model::results::{Basis, InputOrigin};
use crate::model::{MB, Reveal, Warning};
use crate::problem;
use crate::workflow::infer;
use crate::workflow::inputs::{Generator, GeneratorProgram, Validator, ValidatorPrograms};

/// Keeps the inputs of neighbouring seeds apart.
const SEED_STRIDE: u32 = 1_000_003;
/// Any language reads a seed below 2^31 as an int.
const SEED_MASK: u32 = 0x7fff_ffff;
/// The largest size that a format is asked for, and that a generator is sampled at.
const USUAL_SIZE: u64 = 100;
/// A generator's format is inferred from this many of its inputs.
const SAMPLES: usize = 32;
/// A generator that prints one input for this many seeds is taken to ignore them.
const SEEDS_COMPARED: u32 = 5;
/// One that takes no size may have only a few inputs to choose from, and so repeat itself by chance.
const SEEDS_COMPARED_WITHOUT_SIZE: u32 = 100;
/// A larger case is not edited, as nobody could read the result.
const LARGEST_REMIXED: u64 = 4096;
/// A larger input is not read into memory.
pub const LARGEST_INPUT: u64 = 16 * MB;

/// How far an input may be from the cases.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Within,
    /// It may have a zero, a negative number or a shorter list where no case has.
    Beyond,
}

/// An input that is valid as far as we can tell.
#[derive(Clone)]
pub struct Candidate {
    pub input: Blob,
    pub basis: Basis,
    pub origin: InputOrigin,
}

enum Maker {
    /// In the order of the problem's generators.
    Program(Vec<Tool>),
    Declared(Arc<Format>),
    Inferred(Box<Inferred>),
    Remix(Remixer),
    /// Only the cases themselves can be tried.
    Nothing,
}

/// One problem's ways to make, check and shrink inputs.
pub struct InputSource<'a> {
    pub(super) judge: &'a Judge<'a>,
    pub(super) audience: Audience,
    pub(super) secrets: Secrets,
    maker: Maker,
    sizes: Vec<u64>,
    /// Inputs of the generator program, made when a format is first wanted for it.
    samples: OnceLock<Vec<Vec<u8>>>,
}

impl<'a> InputSource<'a> {
    pub fn new(judge: &'a Judge<'a>, audience: Audience) -> Result<Self> {
        let authoring = &judge.problem.authoring;
        let maker = if !authoring.stress.is_empty() {
            let build = |it: &problem::Generator| judge.tool("generator", &it.source);
            Maker::Program(judge.engine.map(&authoring.stress, build)?)
        } else if let Some(format) = &authoring.format {
            Maker::Declared(Arc::clone(format))
        } else if let Some(inferred) = infer::of_problem(judge)? {
            Maker::Inferred(Box::new(inferred))
        } else {
            remixer(judge, audience)?.map_or(Maker::Nothing, Maker::Remix)
        };
        let follows_cases = matches!(maker, Maker::Inferred(_) | Maker::Remix(_));
        Ok(Self {
            judge,
            audience,
            secrets: Secrets::of(judge, follows_cases)?,
            maker,
            sizes: sizes_up_to(authoring.stress.first().map_or(USUAL_SIZE, |it| it.size)),
            samples: OnceLock::new(),
        })
    }

    /// The sizes that inputs are made at, from small to large.
    pub fn sizes(&self) -> &[u64] {
        &self.sizes
    }

    /// Whether `draw` can give anything at this reach.
    pub fn makes(&self, reach: Reach) -> bool {
        match self.maker {
            Maker::Inferred(_) => true,
            Maker::Nothing => false,
            _ => reach == Reach::Within,
        }
    }

    /// Whether the inputs are made by our own guess, and not as the setter said.
    pub fn is_guessing(&self) -> bool {
        matches!(self.maker, Maker::Inferred(_) | Maker::Remix(_))
    }

    /// Whether the setter has said what a valid input is.
    pub fn is_checked(&self) -> bool {
        self.checked_basis().is_some()
    }

    fn checked_basis(&self) -> Option<Basis> {
        let authoring = &self.judge.problem.authoring;
        if authoring.format.is_some() {
            Some(Basis::Format)
        } else if authoring.validators.is_empty() {
            None
        } else {
            Some(Basis::Validator)
        }
    }

    /// What the inputs within reach rest on.
    pub fn basis(&self) -> Basis {
        self.checked_basis().unwrap_or(self.origin_of_inputs())
    }

    /// What makes the inputs, whatever checks them afterwards.
    pub fn origin_of_inputs(&self) -> Basis {
        match self.maker {
            Maker::Program(_) => Basis::Generator,
            Maker::Declared(_) => Basis::Format,
            Maker::Inferred(_) => Basis::Inferred,
            Maker::Remix(_) => Basis::Edited,
            Maker::Nothing => Basis::Case,
        }
    }

    /// The input of this number, going round the sizes. `None` where it is not valid.
    pub fn draw(&self, reach: Reach, seed: u32, number: usize) -> Result<Option<Candidate>> {
        self.draw_sized(reach, seed, number, self.sizes[number % self.sizes.len()])
    }

    /// As `draw`, at any size. An invalid input of a generator program is that program's failure.
    pub fn draw_sized(
        &self,
        reach: Reach,
        seed: u32,
        number: usize,
        size: u64,
    ) -> Result<Option<Candidate>> {
        let seed = seed.wrapping_mul(SEED_STRIDE).wrapping_add(number as u32) & SEED_MASK;
        let (input, origin) = match &self.maker {
            Maker::Program(_) => return self.of_program(seed, size),
            Maker::Declared(format) => (format.generate(seed, size).ok(), InputOrigin::Format),
            Maker::Inferred(inferred) => {
                let format = match reach {
                    Reach::Within => &inferred.format,
                    Reach::Beyond => &inferred.wider,
                };
                let input = format.generate(seed, size).ok();
                (input, InputOrigin::InferredFormat)
            }
            Maker::Remix(remixer) => (Some(remixer.remix(seed)), InputOrigin::EditedCase),
            Maker::Nothing => return Ok(None),
        };
        match input {
            Some(input) => self.admit(input, origin),
            None => Ok(None),
        }
    }

    /// An input that we made or shrank, unless a validator or the format refuses it.
    pub(super) fn admit(&self, input: Vec<u8>, origin: InputOrigin) -> Result<Option<Candidate>> {
        let basis = self.checked_basis().unwrap_or_else(|| match &self.maker {
            Maker::Inferred(inferred) if inferred.format.read(&inferred.tidy(&input)).is_err() => {
                Basis::Beyond
            }
            Maker::Remix(_) => Basis::Edited,
            _ => Basis::Inferred,
        });
        let input = Blob::from(input);
        if ValidatorPrograms(self.judge).why_invalid(&input)?.is_some() {
            return Ok(None);
        }
        Ok(Some(Candidate {
            input,
            basis,
            origin,
        }))
    }

    /// The generator program whose turn it is at this seed.
    pub(super) fn program(&self, seed: u32) -> Option<GeneratorProgram<'_>> {
        let Maker::Program(tools) = &self.maker else {
            return None;
        };
        let authoring = &self.judge.problem.authoring;
        let turn = authoring.turn_at(seed)?;
        Some(GeneratorProgram {
            judge: self.judge,
            tool: &tools[turn],
            settings: &authoring.stress[turn],
        })
    }

    fn of_program(&self, seed: u32, size: u64) -> Result<Option<Candidate>> {
        let Some(generator) = self.program(seed) else {
            return Ok(None);
        };
        let command = (!generator.settings.takes_size()).then(|| generator.command(seed, size));
        let origin = InputOrigin::Generator {
            seed,
            size,
            command,
        };
        let valid_input =
            generator.generate(seed, size).and_then(|input| {
                match ValidatorPrograms(self.judge).why_invalid(&input)? {
                    Some(reason) => Err(generator.made_invalid_input(&reason)),
                    None => Ok(input),
                }
            });
        Ok(Some(Candidate {
            input: valid_input.map_err(|failure| self.traced(failure, &origin))?,
            basis: self.basis(),
            origin,
        }))
    }

    /// Adds to a tool's failure how to get the input again, if the generator program made it.
    pub(super) fn traced(&self, failure: Error, origin: &InputOrigin) -> Error {
        if let (Error::Internal(_), InputOrigin::Generator { seed, size, .. }) = (&failure, origin)
            && let Some(generator) = self.program(*seed)
        {
            let command = generator.command(*seed, *size);
            return Error::internal(format!("{failure}\nthe input comes from: {command}"));
        }
        failure
    }

    /// The format that `input` is shrunk by. It goes beyond what was seen only where a validator
    /// checks the results, or `basis` says that the input is beyond it already.
    pub(super) fn format_for(&self, input: &Blob, basis: Basis) -> Result<Option<Arc<Format>>> {
        if let Some(format) = &self.judge.problem.authoring.format {
            return Ok(Some(Arc::clone(format)));
        }
        if input.len() > LARGEST_INPUT {
            return Ok(None);
        }
        let input = input.head(LARGEST_INPUT).trying_to("read an input")?;
        let of_generator;
        let inferred = match &self.maker {
            Maker::Inferred(inferred) => Some(inferred.as_ref()),
            Maker::Program(_) => {
                let mut inputs: Vec<&[u8]> = self.samples().iter().map(Vec::as_slice).collect();
                inputs.push(&input);
                of_generator = input_format::infer(&inputs);
                of_generator.as_ref()
            }
            _ => None,
        };
        let Some(Inferred { format, wider, .. }) = inferred else {
            return Ok(None);
        };
        let may_go_beyond = self.is_checked() || basis == Basis::Beyond;
        let chosen = if may_go_beyond { wider } else { format };
        // The shrinker would guess at an input that does not fit.
        if chosen.check(&input).is_err() {
            return Ok(None);
        }
        Ok(Some(Arc::new(chosen.clone())))
    }

    /// A generator's failure is left for the search to report.
    fn samples(&self) -> &[Vec<u8>] {
        self.samples.get_or_init(|| {
            let sizes = self.sizes.iter().filter(|size| **size <= USUAL_SIZE);
            let calls = (0..).zip(sizes.cycle().take(SAMPLES));
            calls
                .filter_map(|(seed, size)| self.program(seed)?.generate(seed, *size).ok())
                .filter(|input| input.len() <= MB)
                .filter_map(|input| input.head(MB).ok())
                .collect()
        })
    }

    /// What is wrong with how the generator programs use their seeds.
    pub fn seed_warnings(&self) -> Vec<Warning> {
        let turns = 0..self.judge.problem.authoring.stress.len() as u32;
        turns
            .filter_map(|turn| seed_warning(&self.program(turn)?))
            .collect()
    }
}

fn seed_warning(program: &GeneratorProgram<'_>) -> Option<Warning> {
    let size = program.settings.size.min(USUAL_SIZE);
    let digest = |seed| program.generate(seed, size).ok()?.digest().ok();
    let generator = program.settings.source.label();
    let first = digest(0)?;
    if digest(0)? != first {
        return Some(Warning::GeneratorNotRepeatable { generator });
    }
    let seeds = if program.settings.takes_size() {
        SEEDS_COMPARED
    } else {
        SEEDS_COMPARED_WITHOUT_SIZE
    };
    if (1..seeds).all(|seed| digest(seed) == Some(first)) {
        return Some(Warning::GeneratorIgnoresSeed { generator });
    }
    None
}

/// An edit leaves most of a case as it is, so students get edits only of what they may see.
fn remixer(judge: &Judge<'_>, audience: Audience) -> Result<Option<Remixer>> {
    let problem = judge.problem;
    let may_see_all = audience == Audience::Staff || problem.reveal == Reveal::All;
    let mut inputs = Vec::new();
    for case in &problem.cases {
        let is_usable = case.options.suit_any_input() && (case.sample || may_see_all);
        if !is_usable {
            continue;
        }
        let input = judge.text_of(&case.input, &case.options)?;
        if input.len() <= LARGEST_REMIXED
            && let Ok(text) =
                String::from_utf8(input.head(LARGEST_REMIXED).reading(&case.input.path)?)
        {
            inputs.push(text);
        }
    }
    Ok(Remixer::new(&inputs))
}

/// From 1 to `largest`: in steps of a quarter while inputs are small, and then by doubling.
fn sizes_up_to(largest: u64) -> Vec<u64> {
    const LAST_SMALL_SIZE: u64 = 99;
    let mut size = 1;
    let mut sizes = vec![size];
    while size < largest {
        let step = if size <= LAST_SMALL_SIZE {
            size / 4
        } else {
            size
        };
        size = size.saturating_add(step.max(1)).min(largest);
        sizes.push(size);
    }
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_start_at_one_and_end_at_the_largest() {
        assert_eq!(sizes_up_to(1), [1]);
        assert_eq!(sizes_up_to(14), [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14]);
        assert_eq!(sizes_up_to(u64::MAX).last(), Some(&u64::MAX));
    }
}
