//! The programs and facts that only a problem's setter needs.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::settings::GenerateTable;
use super::{Case, Problem, Solution, Source, solution};
use crate::error::{Result, refuse};
use crate::input_format::Format;
use crate::score::Group;

/// It declares the input, and lies beside `problem.toml`.
pub const FORMAT_FILE: &str = "input.format";

/// What a setter makes and checks the cases with. No mark depends on it.
#[derive(Debug, Clone, Default)]
pub struct Authoring {
    pub reference: Option<Source>,
    /// The package leaves it to the reference to give the answers that its cases lack.
    pub makes_answers: bool,
    /// The solutions that give those answers in its place, by the names of their cases.
    pub answered_by: BTreeMap<String, Source>,
    /// A valid input fits it, and passes the validators too.
    pub format: Option<Arc<Format>>,
    pub validators: Vec<Validator>,
    pub visualizer: Option<Source>,
    pub batches: Vec<Batch>,
    /// The generators that a search takes turns with.
    pub stress: Vec<Generator>,
    /// `None` where they are found by the names of their folders.
    pub solutions: Option<Vec<Solution>>,
    /// Inputs that the validators must reject.
    pub invalid_inputs: Vec<Case>,
    /// What `verify` cannot check, though no verdict depends on it.
    pub unchecked: Vec<String>,
    /// What breaks the format's rules, though it can be graded.
    pub faults: Vec<String>,
    /// The checker must accept a sample's answer as an output.
    pub samples_show_output: bool,
    /// The groups that decide a solution's one verdict, where the format has such.
    pub grading: Option<Group>,
}

impl Authoring {
    /// The one of the search's generators whose turn it is at this seed.
    pub fn generator_for(&self, seed: u32) -> Option<&Generator> {
        self.stress.get(self.turn_at(seed)?)
    }

    /// Its position in `stress`.
    pub fn turn_at(&self, seed: u32) -> Option<usize> {
        (seed as usize).checked_rem(self.stress.len())
    }
}

impl Problem {
    /// The solutions that come with the problem.
    pub fn solutions(&self) -> Result<Vec<Solution>> {
        match &self.authoring.solutions {
            Some(declared) => Ok(declared.clone()),
            None => solution::by_folder(self.root()),
        }
    }

    /// Whether the program at `path` is the reference, or a solution that comes with the problem.
    pub fn has_solution_at(&self, path: &Path) -> bool {
        let Ok(real) = path.canonicalize() else {
            return false;
        };
        let solutions = self.solutions().unwrap_or_default();
        let sources = solutions.iter().map(|solution| &solution.source);
        sources
            .chain(&self.authoring.reference)
            .filter_map(|source| source.path()?.canonicalize().ok())
            .any(|theirs| theirs == real)
    }

    /// The reference solution, or an error that says how to name one.
    pub fn require_reference(&self) -> Result<&Source> {
        match &self.authoring.reference {
            Some(reference) => Ok(reference),
            None => refuse!(
                "{} has no reference solution; name one in its problem.toml: reference = \"FILE\"",
                self.location.argument
            ),
        }
    }
}

/// A program that says whether an input keeps to the problem's constraints.
#[derive(Debug, Clone)]
pub struct Validator {
    pub name: String,
    pub source: Source,
    /// It reads a file as it was saved, and not with its line endings mended.
    pub reads_raw_input: bool,
    /// The exit codes by which it calls an input valid.
    pub valid_codes: &'static [i32],
}

impl Validator {
    /// testlib calls an input valid with 0, and a validator written for Kattis with 42.
    const USUAL_VALID_CODES: &[i32] = &[0, 42];

    /// A validator of which no format asks anything special.
    pub(super) fn new(source: Source) -> Self {
        Self {
            name: source.label(),
            source,
            reads_raw_input: false,
            valid_codes: Self::USUAL_VALID_CODES,
        }
    }
}

/// A program that prints an input, called as `generator SEED SIZE ARGS…`.
#[derive(Debug, Clone)]
pub struct Generator {
    pub source: Source,
    pub size: u64,
    pub args: Vec<String>,
    /// All its arguments, with `{seed}` and `{size}`, where it is not called in the usual way.
    pub command: Option<Vec<String>>,
}

impl Generator {
    /// The size where the settings give none.
    pub const USUAL_SIZE: u64 = 100;

    /// One that is called as `generator SEED`.
    pub(super) fn of_seed_alone(source: Source) -> Self {
        Self {
            source,
            size: Self::USUAL_SIZE,
            args: Vec::new(),
            command: Some(vec!["{seed}".to_owned()]),
        }
    }

    /// Whether it is told a size at all.
    pub fn takes_size(&self) -> bool {
        let has_size = |words: &Vec<String>| words.iter().any(|word| word.contains("{size}"));
        self.command.as_ref().is_none_or(has_size)
    }

    /// What it is called with for one input.
    pub fn arguments(&self, seed: u32, size: u64) -> Vec<String> {
        let (seed, size) = (seed.to_string(), size.to_string());
        match &self.command {
            Some(words) => words
                .iter()
                .map(|word| word.replace("{seed}", &seed).replace("{size}", &size))
                .collect(),
            None => [&[seed, size], &self.args[..]].concat(),
        }
    }
}

/// The cases that one `[[generate]]` asks for.
#[derive(Debug, Clone)]
pub struct Batch {
    /// `None` where the inputs come from the format.
    pub generator: Option<Generator>,
    pub size: u64,
    /// Each case's name and seed.
    pub cases: Vec<(String, u32)>,
}

impl Batch {
    /// `source` is the generator that `table` names.
    pub(super) fn new(table: &GenerateTable, source: Option<Source>) -> Self {
        let first_seed = table.seed.unwrap_or_else(|| seed_for(&table.name));
        let cases = match table.count {
            None => vec![(table.name.clone(), first_seed)],
            Some(count) => (0..count)
                .map(|index| {
                    let name = format!("{}-{}", table.name, index + 1);
                    (name, first_seed.wrapping_add(index as u32))
                })
                .collect(),
        };
        let size = table.size.unwrap_or(Generator::USUAL_SIZE);
        let generator = source.map(|source| Generator {
            source,
            size,
            args: table.args.clone(),
            command: table
                .command
                .as_ref()
                .map(|words| words.iter().skip(1).cloned().collect()),
        });
        Self {
            generator,
            size,
            cases,
        }
    }
}

/// A seed that depends on the table's name alone, so that adding or moving a table changes no other
/// table's cases. Stored cases depend on this never changing.
fn seed_for(name: &str) -> u32 {
    let [a, b, c, d, ..] = *blake3::hash(name.as_bytes()).as_bytes();
    // The seeds that count up from it stay below 2^31, which any language reads as an int.
    u32::from_le_bytes([a, b, c, d]) >> 2
}
