//! The inputs of the cases that have a recipe.

use super::Maker;
use crate::error::{Error, Result};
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
    products: Vec<Product>,
    /// Where each of the products goes.
    slots: Vec<Slot>,
}

/// The input or the answer of the case at a position.
#[derive(Clone, Copy)]
enum Slot {
    Input(usize),
    Answer(usize),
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
            let texts = self.judge.products(tool, run.args, &run.products);
            let texts = texts.map_err(|it| self.explain(it, run, generators[run.generator]))?;
            self.store.put(&key_of(run), &texts)
        })?;
        for (run, files) in waiting.iter().zip(made) {
            run.deliver(files, cases);
        }
        Ok(())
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
        let (Slot::Input(case) | Slot::Answer(case)) = run.slots[0];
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
        let is_same =
            |run: &GeneratorRun<'_>| run.generator == generator && run.args == recipe.args;
        let position = runs.iter().position(is_same).unwrap_or_else(|| {
            runs.push(GeneratorRun {
                generator,
                args: &recipe.args,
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
    }
    (generators, runs)
}

impl GeneratorRun<'_> {
    fn deliver(&self, files: Vec<MadeFile>, cases: &mut [Case]) {
        for (slot, file) in self.slots.iter().zip(files) {
            match *slot {
                Slot::Input(index) => cases[index].take_made_input(file),
                Slot::Answer(index) => cases[index].take_made_answer(file),
            }
        }
    }
}
