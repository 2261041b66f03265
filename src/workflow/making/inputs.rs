//! The inputs of the cases that have a recipe.

use super::Maker;
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::fingerprint::Fingerprint;
use crate::judge::Tool;
use crate::problem::{Case, MadeFile, Product, Source};
use crate::text;
use crate::workflow::Stage;

/// One run of a generator. It gives several cases where it writes a file for each.
struct GeneratorRun<'a> {
    /// Its position among the generators.
    generator: usize,
    args: &'a [String],
    retries: &'a [Vec<String>],
    products: Vec<Product>,
    /// Where each of the products goes.
    slots: Vec<Slot>,
}

/// A part of the case at a position.
#[derive(Clone, Copy)]
enum Slot {
    Input(usize),
    Answer(usize),
    /// What the generator says about the case, which is only checked.
    Settings(usize),
}

impl Maker<'_> {
    /// Gives each of `cases` what its recipe makes.
    pub(super) fn make_inputs(&self, cases: &mut [Case]) -> Result<()> {
        let engine = self.judge.engine;
        let (generators, runs) = plan(&self.judge.problem.cases);
        let prints = engine.map(&generators, |it| self.judge.generator_fingerprint(it))?;
        let key_of = |run: &GeneratorRun<'_>| {
            Fingerprint::of_result("generated case")
                .part(prints[run.generator])
                .value(&run.args)
                .value(&run.retries)
                .value(&run.products)
                .finish()
        };
        let stored = engine.map(&runs, |run| {
            Ok(self.store.get(&key_of(run), run.products.len()))
        })?;
        let mut waiting = Vec::new();
        for (run, files) in runs.iter().zip(stored) {
            match files {
                Some(files) => run.deliver(files, cases),
                None => waiting.push(run),
            }
        }
        if waiting.is_empty() {
            return Ok(());
        }

        self.events.begin(Stage::Generating, waiting.len());
        let tools = self.build_generators(&generators, &waiting)?;
        let made = self.in_order(&waiting, |run| {
            let built = tools.iter().find(|(index, _)| *index == run.generator);
            let (_, tool) = built.expect("each waiting run's generator is built");
            let texts = self.run_generator(tool, run);
            let texts = texts.map_err(|it| self.explain(it, run, generators[run.generator]))?;
            self.store.put(&key_of(run), &texts)
        })?;
        for (run, files) in waiting.iter().zip(made) {
            run.deliver(files, cases);
        }
        Ok(())
    }

    /// The texts of a run, in the order of its products.
    fn run_generator(&self, tool: &Tool, run: &GeneratorRun<'_>) -> Result<Vec<Blob>> {
        let texts = self
            .judge
            .products(tool, run.args, run.retries, &run.products)?;
        for ((slot, product), text) in run.slots.iter().zip(&run.products).zip(&texts) {
            if let (Slot::Settings(_), Product::FileIfAny(name)) = (slot, product)
                && text.in_memory().is_none_or(has_arguments)
            {
                let what = format!("wrote arguments to {name}, which gradekit does not support");
                return Err(tool.fault(&what, ""));
            }
        }
        Ok(texts)
    }

    /// Those that `runs` need, each with its position.
    fn build_generators(
        &self,
        generators: &[&Source],
        runs: &[&GeneratorRun<'_>],
    ) -> Result<Vec<(usize, Tool)>> {
        let mut needed: Vec<usize> = runs.iter().map(|run| run.generator).collect();
        needed.sort_unstable();
        needed.dedup();
        let mut tools = self.judge.engine.map(&needed, |&index| {
            Ok((index, self.judge.tool("generator", generators[index])?))
        })?;
        if runs.iter().any(|it| it.products.contains(&Product::Stderr)) {
            for (_, tool) in &mut tools {
                tool.program.keep_long_stderr(true);
            }
        }
        Ok(tools)
    }

    /// Adds the case and the command to a generator's failure.
    fn explain(&self, failure: Error, run: &GeneratorRun<'_>, generator: &Source) -> Error {
        let Error::Internal(cause) = failure else {
            return failure;
        };
        let (Slot::Input(case) | Slot::Answer(case) | Slot::Settings(case)) = run.slots[0];
        let problem = self.judge.problem;
        Error::internal(format!(
            "cannot make the case {} of {} with `{}`: {cause}",
            text::one_line(&problem.cases[case].name),
            problem.name(),
            problem.command_line(generator, run.args)
        ))
    }
}

/// The different generators of `cases`, and their different runs in the order of the cases.
fn plan(cases: &[Case]) -> (Vec<&Source>, Vec<GeneratorRun<'_>>) {
    let mut generators: Vec<&Source> = Vec::new();
    let mut runs: Vec<GeneratorRun<'_>> = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let Some(recipe) = &case.recipe else {
            continue;
        };
        let known = generators.iter().position(|it| **it == recipe.generator);
        let generator = known.unwrap_or_else(|| {
            generators.push(&recipe.generator);
            generators.len() - 1
        });
        let is_same = |run: &GeneratorRun<'_>| {
            run.generator == generator && run.args == recipe.args && run.retries == recipe.retries
        };
        let position = runs.iter().position(is_same).unwrap_or_else(|| {
            runs.push(GeneratorRun {
                generator,
                args: &recipe.args,
                retries: &recipe.retries,
                products: Vec::new(),
                slots: Vec::new(),
            });
            runs.len() - 1
        });
        let run = &mut runs[position];
        run.products.push(recipe.input.clone());
        run.slots.push(Slot::Input(index));
        if let Some(answer) = &recipe.answer {
            run.products.push(answer.clone());
            run.slots.push(Slot::Answer(index));
        }
        if let Some(name) = &recipe.settings_file {
            run.products.push(Product::FileIfAny(name.clone()));
            run.slots.push(Slot::Settings(index));
        }
    }
    (generators, runs)
}

/// Whether a case's settings have a key such as `args` or `output_validator_args`.
fn has_arguments(settings: &[u8]) -> bool {
    let text = text::decode(settings);
    let mut keys = text
        .split(':')
        .map(|it| it.trim_end_matches([' ', '"', '\'']));
    keys.any(|key| key.ends_with("args") || key.ends_with("_flags"))
}

impl GeneratorRun<'_> {
    fn deliver(&self, files: Vec<MadeFile>, cases: &mut [Case]) {
        for ((slot, product), file) in self.slots.iter().zip(&self.products).zip(files) {
            match *slot {
                Slot::Settings(_) => {}
                Slot::Answer(_) if matches!(product, Product::FileIfAny(_)) && file.is_empty() => {}
                Slot::Input(index) => cases[index].take_made_input(file),
                Slot::Answer(index) => cases[index].take_made_answer(file),
            }
        }
    }
}
