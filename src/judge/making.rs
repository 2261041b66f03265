//! Making the inputs and answers that a package leaves to its programs.

use std::fs::File;
use std::path::Path;

use super::Judge;
use super::tools::Tool;
use super::trial::case_files;
use crate::build::{Call, Run, until_undisturbed};
use crate::error::{Context, Result};
use crate::files::{self, Blob};
use crate::fingerprint::Fingerprint;
use crate::model::{Size, Verdict};
use crate::problem::{Case, Product, Source};
use crate::sandbox::{LONG_STDERR, Status};
use crate::submission::Reader;

impl Judge<'_> {
    /// Runs a generator for the texts at `products` in their order. It gets each of `retries` in turn
    /// while it fails within its limits, since that alone is the same on every machine.
    pub fn products(
        &self,
        generator: &Tool,
        args: &[String],
        retries: &[Vec<String>],
        products: &[Product],
    ) -> Result<Vec<Blob>> {
        let call = |args| Call {
            args,
            ..Call::default()
        };
        let mut run = self.run_tool(generator, call(args))?;
        for args in retries {
            generator.check_limits(&run.execution)?;
            if run.execution.status == Status::Exited(0) {
                break;
            }
            run = self.run_tool(generator, call(args))?;
        }
        if generator.exit_code(&run.execution)? != 0 {
            let stderr = generator.program.stderr(&run.execution);
            return Err(generator.fault(&run.execution.status.describe(), &stderr));
        }
        let take = |product| take_product(generator, &mut run, product);
        products.iter().map(take).collect()
    }

    /// Whether the reference has a part in an answer. An interactor with no checker after it, and
    /// a checker that asks for further passes, get an empty one.
    pub fn answers_come_from_reference(&self) -> bool {
        let checking = &self.problem.rules.checking;
        checking.is_batch() || (checking.passes.is_none() && checking.checker.is_some())
    }

    /// What `reference` prints on `case`, or what the interactor writes of its dialogue with it.
    pub fn make_answer(&self, reference: &Tool, case: &Case) -> Result<Blob> {
        let trial = self.trial(case)?;
        let Some(interactor) = self.interactor()? else {
            return self.answer(reference, &trial);
        };
        let limits = reference.program.limits(self.problem.rules.limits);
        let files = case_files(&case.options)?;
        let converse = |program| {
            Ok(self
                .converse(program, limits, interactor, &trial, &files)?
                .0)
        };
        let program = &reference.program;
        let attempt = until_undisturbed(
            program,
            self.engine.among_others(|| converse(program))?,
            || self.engine.alone(|| converse(program)),
            |other| {
                let dialogue = || self.converse(other, limits, interactor, &trial, &files);
                Ok(self.engine.alone(dialogue)?.0.execution)
            },
        )?;
        if attempt.ruling.verdict == Verdict::Accepted {
            return Ok(attempt.output);
        }
        let message = attempt.ruling.message.unwrap_or_default();
        let what = format!("got {} on {}: {message}", attempt.ruling.verdict, case.name);
        Err(reference.fault(&what, &program.stderr(&attempt.execution)))
    }

    /// Covers all that a generator prints by, apart from its arguments.
    pub fn generator_fingerprint(&self, source: &Source) -> Result<Fingerprint> {
        self.fingerprint_of("generator", source, Reader::for_tools(self.problem))
    }

    /// Covers all that the answers of [`Judge::make_answer`] depend on, apart from their cases.
    pub fn answers_fingerprint(&self, reference: &Source) -> Result<Fingerprint> {
        let problem = self.problem;
        let rules = &problem.rules;
        let program = self.fingerprint_of("solution", reference, Reader::for_solutions(problem))?;
        let mut print = Fingerprint::of_result("answers")
            .part(program)
            .path(rules.input_file.clone().unwrap_or_default())
            .path(rules.output_file.clone().unwrap_or_default())
            .value(&rules.exit)
            .value(&problem.decoder.legacy_encoding().map(|it| it.name()));
        if let Some(interactor) = &rules.checking.interactor {
            let reader = Reader::for_tools(problem);
            print = print
                .part(self.fingerprint_of("interactor", interactor, reader)?)
                .value(&rules.checking);
        }
        Ok(print.finish())
    }

    /// Covers all that a program is given on `case`.
    pub fn input_fingerprint(&self, case: &Case) -> Result<Fingerprint> {
        let options = &case.options;
        let input = case.input.read()?.digest().reading(&case.input.path)?;
        let mut print = Fingerprint::of("input")
            .bytes(input.as_bytes())
            .value(&self.problem.rules.comparison_for(options).mode)
            .value(&(&options.args, &options.command, &options.checker_args));
        for (name, content) in case_files(options)? {
            let digest = content.digest().reading(&name)?;
            print = print.path(name).bytes(digest.as_bytes());
        }
        Ok(print.finish())
    }
}

fn take_product(generator: &Tool, run: &mut Run<'_>, product: &Product) -> Result<Blob> {
    match product {
        Product::Stdout => Ok(run.stdout.clone()),
        // The sandbox drops the middle of a longer one.
        Product::Stderr if run.execution.stderr.len() >= LONG_STDERR => {
            let most = Size(LONG_STDERR as u64);
            Err(generator.fault(&format!("wrote {most} or more to standard error"), ""))
        }
        Product::Stderr => Ok(run.execution.stderr.clone().into()),
        Product::File(name) => written_file(run, name)?.ok_or_else(|| {
            let stderr = generator.program.stderr(&run.execution);
            generator.fault(&format!("did not write {name}"), &stderr)
        }),
        Product::FileOrStdout(name) => match written_file(run, name)? {
            Some(file) => Ok(file),
            None if run.stdout.len() > 0 => Ok(run.stdout.clone()),
            None => Err(generator.fault(&format!("printed nothing, and did not write {name}"), "")),
        },
        Product::FileIfAny(name) => Ok(written_file(run, name)?.unwrap_or_default()),
    }
}

fn written_file(run: &mut Run<'_>, name: &str) -> Result<Option<Blob>> {
    let Some(cell) = &mut run.cell else {
        return Ok(None);
    };
    let file = open_product(cell.working_folder()?, name);
    file.map(Blob::from_file)
        .transpose()
        .trying_to("read a file that a generator wrote")
}

/// A generator that numbers its files may put zeros before the number, as in `07`.
fn open_product(folder: &Path, name: &str) -> Option<File> {
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    let paddings: &[&str] = if is_number { &["", "0", "00"] } else { &[""] };
    let open = |zeros| files::open_left_behind(folder, format!("{zeros}{name}").as_ref());
    paddings.iter().find_map(open)
}
