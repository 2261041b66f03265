//! Cases from `[[generate]]`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::Progress;
use super::changes::{Change, Changes};
use super::regen::checked_answer;
use crate::error::{Context, Error, Result, refuse, refuse_all};
use crate::files::{self, Blob};
use crate::judge::{Judge, Tool, Trial};
use crate::model::MB;
use crate::problem::{Case, Generator, Source};

/// Lists the inputs that `gen` made, so that it never takes another for its own.
const LEDGER: &str = "generated.lock";
const LEDGER_HEADING: &str =
    "# The cases that `gradekit gen` made, and so may replace. Keep this file with them.\n";

struct Order<'a> {
    name: &'a str,
    seed: u32,
    generator: &'a Generator,
    tool: &'a Tool,
}

/// A generator's input, which must be valid, with the reference's answer to it.
pub fn make<'a>(
    judge: &Judge<'_>,
    tools: [&Tool; 2],
    generator: &Generator,
    seed: u32,
    name: &'a str,
) -> Result<Trial<'a>> {
    let [tool, reference] = tools;
    let args = [
        &[seed.to_string(), generator.size.to_string()],
        &generator.args[..],
    ]
    .concat();
    let make = || {
        let input = judge.generate(tool, &args)?;
        complete(judge, reference, name, input)?
            .map_err(|reason| tool.fault(&format!("made an invalid input: {reason}"), ""))
    };
    make().map_err(|cause| match cause {
        Error::Internal(fault) => Error::internal(format!(
            "{fault}\nthe input comes from: {}",
            call_of(&generator.source, &args)
        )),
        other => other,
    })
}

/// The trial for a new input, or what a validator has against it.
pub fn complete<'a>(
    judge: &Judge<'_>,
    reference: &Tool,
    name: &'a str,
    input: Blob,
) -> Result<Result<Trial<'a>, String>> {
    let options = judge.problem.usual_options();
    if let Some(reason) = judge.why_invalid(&input, &input, &options)? {
        return Ok(Err(reason));
    }
    let trial = Trial {
        name,
        input,
        expected: Blob::default(),
        options,
    };
    let expected = if judge.problem.rules.checking.is_batch() {
        checked_answer(judge, reference, &trial)?
    } else {
        Blob::default()
    };
    Ok(Ok(Trial { expected, ..trial }))
}

fn call_of(source: &Source, args: &[String]) -> String {
    [source.label()]
        .iter()
        .chain(args)
        .map(|word| crate::text::shell_word(word))
        .collect::<Vec<_>>()
        .join(" ")
}

fn digest(content: &Blob) -> Result<String> {
    Ok(content
        .clone()
        .cleaned()
        .and_then(|text| text.digest())
        .trying_to("read a case")?
        .to_hex()[..24]
        .to_owned())
}

fn digest_at(path: &Path) -> Result<Option<String>> {
    path.exists()
        .then(|| digest(&Blob::open(path).reading(path)?))
        .transpose()
}

/// With `only_check`, returns what would change, and writes nothing.
pub fn generate(
    judge: &Judge<'_>,
    only_check: bool,
    progress: &dyn Progress,
) -> Result<Vec<Change>> {
    let problem = judge.problem;
    if problem.authoring.batches.is_empty() {
        refuse!(
            "{} has no [[generate]] table in its problem.toml, so there is nothing to make",
            problem.location.argument
        );
    }
    let reference = judge.reference(problem.require_reference()?)?;
    let mut sources: Vec<&Source> = Vec::new();
    problem.authoring.batches.iter().for_each(|batch| {
        sources.extend(Some(&batch.generator.source).filter(|source| !sources.contains(source)))
    });
    let tools = judge
        .engine
        .map(&sources, |source| judge.tool("generator", source))?;
    let mut orders = BTreeMap::new();
    for batch in &problem.authoring.batches {
        let tool = &tools[sources
            .iter()
            .position(|source| **source == batch.generator.source)
            .unwrap_or(0)];
        for (name, seed) in &batch.cases {
            if orders
                .insert(
                    name,
                    Order {
                        name,
                        seed: *seed,
                        generator: &batch.generator,
                        tool,
                    },
                )
                .is_some()
            {
                refuse!(
                    "two [[generate]] tables of {} make the case {name}; rename one",
                    problem.location.argument
                );
            }
        }
    }
    let ledger_path = problem.root().join(LEDGER);
    let old_ledger = if ledger_path.exists() {
        files::read_text(&ledger_path, 64 * MB)?
    } else {
        String::new()
    };
    let made_before = old_ledger
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.trim_end().split_once(' '));
    let job = Job {
        judge,
        reference: &reference,
        existing: problem
            .cases
            .iter()
            .map(|case| (case.name.as_str(), case))
            .collect(),
        made_before: made_before.map(|(digest, name)| (name, digest)).collect(),
        changes: Changes::new(judge.engine)?,
    };

    progress.begin("generating", orders.len());
    let outcomes = judge
        .engine
        .map(&Vec::from_iter(orders.values()), |order| {
            job.fill(order).inspect(|_| progress.advance(1))
        })?;
    let (mut ledger, mut strangers) = (LEDGER_HEADING.to_owned(), Vec::new());
    for (name, (digest, stranger)) in orders.keys().zip(outcomes) {
        ledger += &format!("{digest} {name}\n");
        strangers.extend(stranger.map(|path| {
            format!(
                "{} was not made by gen, or was edited since; rename or remove it",
                path.display()
            )
        }));
    }
    if !only_check {
        refuse_all(strangers)?;
        if ledger != old_ledger {
            job.changes
                .write(&ledger_path, &ledger.into_bytes().into(), None)?;
        }
    }
    for case in problem
        .cases
        .iter()
        .filter(|case| !orders.contains_key(&case.name))
    {
        if job.made_before.contains_key(case.name.as_str())
            && job.is_ours(&case.name, &digest_at(&case.input.path)?)
        {
            [&case.input]
                .into_iter()
                .chain(&case.expected)
                .try_for_each(|file| job.changes.remove(&file.path))?;
        }
    }
    let mut changes = job.changes.finish(only_check)?;
    changes.retain(|change| change.path != ledger_path);
    Ok(changes)
}

struct Job<'a> {
    judge: &'a Judge<'a>,
    reference: &'a Tool,
    existing: HashMap<&'a str, &'a Case>,
    made_before: HashMap<&'a str, &'a str>,
    changes: Changes,
}

impl Job<'_> {
    fn is_ours(&self, name: &str, present: &Option<String>) -> bool {
        self.made_before.get(name).copied() == present.as_deref()
    }

    /// Returns the input's digest, and the file that is in its way, if one is.
    fn fill(&self, order: &Order<'_>) -> Result<(String, Option<PathBuf>)> {
        let trial = make(
            self.judge,
            [order.tool, self.reference],
            order.generator,
            order.seed,
            order.name,
        )?;
        let (case, root) = (self.existing.get(order.name), self.judge.problem.root());
        let input = case.map_or_else(
            || root.join(format!("{}.in", order.name)),
            |case| case.input.path.clone(),
        );
        let (fresh, present) = (digest(&trial.input)?, digest_at(&input)?);
        let mut stranger = None;
        if present.as_ref() != Some(&fresh) {
            stranger = Some(input.clone())
                .filter(|_| present.is_some() && !self.is_ours(order.name, &present));
            self.changes.write(&input, &trial.input, None)?;
        }
        let answers = Vec::from_iter(
            case.iter()
                .flat_map(|case| &case.expected)
                .map(|file| file.path.clone()),
        );
        let answers = if answers.is_empty() {
            vec![root.join(format!("{}.out", order.name))]
        } else {
            answers
        };
        for path in answers
            .iter()
            .filter(|_| self.judge.problem.rules.checking.is_batch())
        {
            let old = digest_at(path)?;
            if old != Some(digest(&trial.expected)?) {
                let is_unknown = old.is_some()
                    && present.is_none()
                    && !self.made_before.contains_key(order.name);
                stranger = stranger.or(is_unknown.then(|| path.clone()));
                self.changes.write(path, &trial.expected, None)?;
            }
        }
        Ok((fresh, stranger))
    }
}
