//! `gen`: the cases that `[[generate]]` describes.
//!
//! `generated.lock` lists the inputs that `gen` made, each with its digest. Only those are ever
//! replaced or removed, and only while nobody has edited them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::changes::{Change, Changes};
use super::format_generator::FormatGenerator;
use super::inputs::{Generator, GeneratorProgram, TrialMaker, ValidatorPrograms};
use super::{Events, Stage};
use crate::error::{Context, Result, refuse, refuse_all};
use crate::files::{self, Blob};
use crate::judge::{Judge, Tool};
use crate::model::{MB, Warning};
use crate::problem::{self, Case, CaseFile, Source};

const LOCK_FILE: &str = "generated.lock";
const LOCK_HEADING: &str =
    "# The cases that `gradekit gen` made, and so may replace. Keep this file with them.\n";
const LARGEST_LOCK_FILE: u64 = 64 * MB;
/// Lock files of every release have digests of this length.
const DIGEST_DIGITS: usize = 24;

/// One case that is to be made.
struct Order<'a> {
    name: &'a str,
    seed: u32,
    size: u64,
    generator: Box<dyn Generator + 'a>,
}

struct MadeCase {
    input_digest: String,
    /// Someone else's file that it would overwrite.
    in_the_way: Option<PathBuf>,
}

/// With `only_check`, returns what would change, and writes nothing.
pub fn generate(judge: &Judge<'_>, only_check: bool, events: &dyn Events) -> Result<Vec<Change>> {
    let problem = judge.problem;
    if problem.authoring.batches.is_empty() {
        refuse!(
            "{} has no [[generate]] table in its problem.toml, so there is nothing to make",
            problem.location.argument
        );
    }
    let reference = judge.reference(problem.require_reference()?)?;
    let tools = build_generators(judge)?;
    let orders = orders(judge, &tools)?;
    let lock_path = problem.root().join(LOCK_FILE);
    let old_lock = if lock_path.exists() {
        files::read_text(&lock_path, LARGEST_LOCK_FILE)?
    } else {
        String::new()
    };
    let job = Job {
        maker: TrialMaker {
            judge,
            validator: &ValidatorPrograms(judge),
            reference: &reference,
            declared: None,
        },
        existing: problem
            .cases
            .iter()
            .map(|it| (it.name.as_str(), it))
            .collect(),
        made_before: parse_lock(&old_lock),
        changes: Changes::new(judge)?,
    };

    events.begin(Stage::Generating, orders.len());
    let made = judge.engine.map(&orders, |order| {
        let made = job.make(order)?;
        events.advance(1);
        Ok(made)
    })?;
    warn_of_ignored_seeds(judge, &orders, &made, events);
    if !only_check {
        let in_the_way = made.iter().filter_map(|case| case.in_the_way.as_ref());
        let faults = in_the_way.map(|path| {
            format!(
                "{} was not made by gen, or was edited since; rename or remove it",
                path.display()
            )
        });
        refuse_all(faults.collect())?;
        let mut lock = LOCK_HEADING.to_owned();
        for (order, case) in orders.iter().zip(&made) {
            lock += &format!("{} {}\n", case.input_digest, order.name);
        }
        if lock != old_lock {
            job.changes
                .write(&lock_path, &lock.into_bytes().into(), None)?;
        }
    }
    job.remove_unordered(&orders)?;
    let mut changes = job.changes.finish(only_check)?;
    changes.retain(|change| change.path != lock_path);
    Ok(changes)
}

/// One input, for `gen --print`: from the generator of `[stress]`, or else from the first that a
/// `[[generate]]` names, or else from the format.
pub fn one_input(judge: &Judge<'_>, seed: u32, size: Option<u64>) -> Result<Blob> {
    let authoring = &judge.problem.authoring;
    let of_table = authoring
        .batches
        .iter()
        .find_map(|batch| batch.generator.as_ref());
    let Some(settings) = authoring.generator_for(seed).or(of_table) else {
        let size = size.unwrap_or(problem::Generator::USUAL_SIZE);
        return FormatGenerator::new(judge)?.generate(seed, size);
    };
    let tool = judge.tool("generator", &settings.source)?;
    judge.generate(
        &tool,
        &settings.arguments(seed, size.unwrap_or(settings.size)),
    )
}

/// Warns of each table whose generator program made one input for all its seeds.
fn warn_of_ignored_seeds(
    judge: &Judge<'_>,
    orders: &[Order<'_>],
    made: &[MadeCase],
    events: &dyn Events,
) {
    let digests: HashMap<&str, &str> = orders
        .iter()
        .zip(made)
        .map(|(order, case)| (order.name, case.input_digest.as_str()))
        .collect();
    for batch in &judge.problem.authoring.batches {
        if let Some(generator) = &batch.generator
            && let [(first, _), .., (last, _)] = &batch.cases[..]
            && batch
                .cases
                .iter()
                .all(|(name, _)| digests[name.as_str()] == digests[first.as_str()])
        {
            events.warn(Warning::AboutFiles(format!(
                "the cases {first} to {last} are all the same, so {} may ignore its seed; \
                 that is its first argument, or {{seed}} in `command`",
                generator.source.label()
            )));
        }
    }
}

/// Each generator once, however many tables name it.
fn build_generators<'a>(judge: &Judge<'a>) -> Result<Vec<(&'a Source, Tool)>> {
    let mut sources: Vec<&Source> = Vec::new();
    for batch in &judge.problem.authoring.batches {
        if let Some(generator) = &batch.generator
            && !sources.contains(&&generator.source)
        {
            sources.push(&generator.source);
        }
    }
    judge.engine.map(&sources, |&source| {
        Ok((source, judge.tool("generator", source)?))
    })
}

/// Sorted by name, as the lock file is.
fn orders<'a>(judge: &'a Judge<'a>, tools: &'a [(&Source, Tool)]) -> Result<Vec<Order<'a>>> {
    let mut orders = BTreeMap::new();
    for batch in &judge.problem.authoring.batches {
        for (name, seed) in &batch.cases {
            let generator: Box<dyn Generator> = match &batch.generator {
                Some(settings) => {
                    let built = tools.iter().find(|(source, _)| **source == settings.source);
                    let (_, tool) = built.expect("every table's generator has been built");
                    Box::new(GeneratorProgram {
                        judge,
                        tool,
                        settings,
                    })
                }
                None => Box::new(FormatGenerator::new(judge)?),
            };
            let order = Order {
                name,
                seed: *seed,
                size: batch.size,
                generator,
            };
            if orders.insert(name, order).is_some() {
                refuse!(
                    "two [[generate]] tables of {} make the case {name}; rename one",
                    judge.problem.location.argument
                );
            }
        }
    }
    Ok(orders.into_values().collect())
}

/// Each case's digest, by its name.
fn parse_lock(text: &str) -> HashMap<&str, &str> {
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.trim_end().split_once(' '))
        .map(|(digest, name)| (name, digest))
        .collect()
}

/// Line endings do not count, as git may change them.
fn digest(content: &Blob) -> Result<String> {
    let digest = content.clone().cleaned().and_then(|text| text.digest());
    Ok(digest.trying_to("read a case")?.to_hex()[..DIGEST_DIGITS].to_owned())
}

/// `None` where there is no such file.
fn digest_at(path: &Path) -> Result<Option<String>> {
    if !path.exists() {
        return Ok(None);
    }
    Ok(Some(digest(&Blob::open(path).reading(path)?)?))
}

struct Job<'a> {
    maker: TrialMaker<'a>,
    existing: HashMap<&'a str, &'a Case>,
    made_before: HashMap<&'a str, &'a str>,
    changes: Changes,
}

impl<'a> Job<'a> {
    /// Whether an earlier `gen` made the case `name` with an input of this digest.
    fn is_ours(&self, name: &str, digest: &str) -> bool {
        self.made_before.get(name) == Some(&digest)
    }

    /// Makes one case, and adds its files to the changes where they differ from those on disk.
    fn make(&self, order: &Order<'_>) -> Result<MadeCase> {
        let Order {
            name,
            seed,
            size,
            generator,
        } = order;
        let maker = TrialMaker {
            declared: self.declared(name)?,
            ..self.maker
        };
        let trial = maker.of_generator(name, generator.as_ref(), *seed, *size)?;
        let mut made = MadeCase {
            input_digest: digest(&trial.input)?,
            in_the_way: None,
        };
        let input = self.input_path(name);
        let old_input = digest_at(&input)?;
        if old_input.as_ref() != Some(&made.input_digest) {
            self.changes.write(&input, &trial.input, None)?;
            if old_input
                .as_ref()
                .is_some_and(|old| !self.is_ours(name, old))
            {
                made.in_the_way = Some(input);
            }
        }
        for path in self.answer_paths(name) {
            let old_answer = digest_at(&path)?;
            if old_answer == Some(digest(&trial.expected)?) {
                continue;
            }
            self.changes.write(&path, &trial.expected, None)?;
            // An answer goes with its input. One that has none, and that we never made, is not ours.
            if old_answer.is_some() && old_input.is_none() && !self.made_before.contains_key(name) {
                made.in_the_way.get_or_insert(path);
            }
        }
        Ok(made)
    }

    /// The case `name`, if a `[[case]]` table speaks of it.
    fn declared(&self, name: &str) -> Result<Option<&'a Case>> {
        let existing = self.existing.get(name).copied();
        let Some(case) = existing.filter(|case| case.options.is_declared) else {
            return Ok(None);
        };
        let has_own_input = case.input.is_inline() && case.input.size > 0;
        if has_own_input || case.expected.iter().any(CaseFile::is_inline) {
            refuse!(
                "gen makes {name}, so its [[case]] cannot have `input` or `expected`; remove them"
            );
        }
        Ok(Some(case))
    }

    fn input_path(&self, name: &str) -> PathBuf {
        match self.existing.get(name) {
            Some(case) if !case.input.is_inline() => case.input.path.clone(),
            _ => self.maker.judge.problem.root().join(format!("{name}.in")),
        }
    }

    fn answer_paths(&self, name: &str) -> Vec<PathBuf> {
        let problem = self.maker.judge.problem;
        if !problem.rules.checking.is_batch() {
            return Vec::new();
        }
        match self.existing.get(name) {
            Some(case) if !case.expected.is_empty() => {
                let files = case.expected.iter().filter(|file| !file.is_inline());
                files.map(|file| file.path.clone()).collect()
            }
            _ => vec![problem.root().join(format!("{name}.out"))],
        }
    }

    /// Removes the cases that an earlier `gen` made, and that no table asks for any more.
    fn remove_unordered(&self, orders: &[Order<'_>]) -> Result<()> {
        for (name, case) in &self.existing {
            let is_ordered = orders
                .binary_search_by_key(name, |order| order.name)
                .is_ok();
            if is_ordered || !self.made_before.contains_key(name) {
                continue;
            }
            if digest_at(&case.input.path)?.is_some_and(|digest| self.is_ours(name, &digest)) {
                self.changes.remove(&case.input.path);
                for answer in &case.expected {
                    self.changes.remove(&answer.path);
                }
            }
        }
        Ok(())
    }
}
