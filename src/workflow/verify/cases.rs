//! Checks that a problem's inputs are valid and distinct, and that its answers are current.

use std::collections::HashMap;

use super::Verifier;
use crate::error::{Context, Error, Result};
use crate::fingerprint::Fingerprint;
use crate::input_format::Extremes;
use crate::judge::{Judge, Tool};
use crate::model::Verdict;
use crate::model::results::Severity;
use crate::problem::{Case, FORMAT_FILE};
use crate::text;
use crate::workflow::regen::is_current;

/// A finding names this many cases, and counts the rest.
const MOST_NAMED: usize = 8;

struct InspectedInput {
    why_invalid: Option<String>,
    /// Of all that a program is given.
    given: Fingerprint,
}

fn inspect(judge: &Judge<'_>, case: &Case) -> Result<InspectedInput> {
    let input = judge.text_of(&case.input, &case.options)?;
    let options = &case.options;
    let mut given = Fingerprint::of("given")
        .bytes(input.digest().reading(&case.input.path)?.as_bytes())
        .value(&options.args)
        .value(&options.command)
        .value(&options.suite_test);
    for (name, file) in &options.placed {
        let digest = file.read()?.digest().reading(&file.path)?;
        given = given.path(name).bytes(digest.as_bytes());
    }
    // A case such as a wrong call has no input that a validator could speak of.
    let has_no_input = input.len() == 0 && !options.suit_any_input();
    let why_invalid = if has_no_input {
        None
    } else {
        judge.why_invalid(&input, &case.input.read()?, options)?
    };
    Ok(InspectedInput {
        why_invalid,
        given: given.finish(),
    })
}

impl Verifier<'_> {
    pub(super) fn check_inputs(&mut self) -> Result<()> {
        let judge = self.judge;
        let problem = judge.problem;
        let inputs = judge
            .engine
            .map(&problem.cases, |case| inspect(judge, case))?;
        let mut by_content: HashMap<_, Vec<&String>> = HashMap::new();
        for (case, input) in problem.cases.iter().zip(inputs) {
            if let Some(reason) = input.why_invalid {
                let text = format!("{} is not a valid input: {reason}", case.name);
                self.say(Severity::Fault, text);
            }
            by_content.entry(input.given).or_default().push(&case.name);
        }
        let mut duplicates: Vec<_> = by_content.into_values().filter(|it| it.len() > 1).collect();
        duplicates.sort();
        for names in duplicates {
            let names = text::some_of(names, MOST_NAMED);
            let text = format!("duplicate cases, with the same input: {names}");
            self.say(Severity::Warning, text);
        }

        if problem.authoring.validators.is_empty() && problem.authoring.format.is_none() {
            let text = "there is no validator, so the inputs were not checked";
            self.say(Severity::Note, text);
            return Ok(());
        }
        let invalid = &problem.authoring.invalid_inputs;
        let inputs = judge.engine.map(invalid, |case| inspect(judge, case))?;
        for (case, input) in invalid.iter().zip(inputs) {
            if input.why_invalid.is_none() {
                self.say(
                    Severity::Fault,
                    format!("no validator rejects {}", case.name),
                );
            }
        }
        Ok(())
    }

    /// Warns of the bounds of the format that the cases leave untested.
    pub(super) fn check_bounds(&mut self) -> Result<()> {
        let judge = self.judge;
        let Some(format) = &judge.problem.authoring.format else {
            return Ok(());
        };
        let mut extremes = Extremes::new(format);
        for case in &judge.problem.cases {
            let input = judge.text_of(&case.input, &case.options)?;
            extremes.add(&input.head(input.len()).reading(&case.input.path)?);
        }
        let unreached = extremes.unreached();
        if !unreached.is_empty() {
            let unreached = text::some_of(unreached, MOST_NAMED);
            let text = format!(
                "no case comes near a bound of {FORMAT_FILE}: {unreached}; add a case, or tighten the bound"
            );
            self.say(Severity::Warning, text);
        }
        Ok(())
    }

    /// Tells whether every case can be graded.
    pub(super) fn check_answers_exist(&mut self) -> bool {
        let problem = self.judge.problem;
        let lacking = problem.cases.iter().filter(|case| {
            (case.lacks_answer() && problem.rules.needs_answers())
                || case.missing_files().next().is_some()
        });
        let lacking: Vec<_> = lacking.map(|case| &case.name).collect();
        if lacking.is_empty() {
            return true;
        }
        let names = text::some_of(lacking, MOST_NAMED);
        let regen = self.regen_command();
        let text = format!("no expected output for {names}; {regen} writes them");
        self.say(Severity::Fault, text);
        false
    }

    /// Some formats show a sample's answer as an output, so the checker must accept it as one.
    pub(super) fn check_sample_answers(&mut self) -> Result<()> {
        let judge = self.judge;
        if !judge.problem.authoring.samples_show_output {
            return Ok(());
        }
        for sample in judge.problem.cases.iter().filter(|case| case.sample) {
            let trial = judge.trial(sample)?;
            if let Ok(false) = judge.accepts(&trial, &trial.expected) {
                let text = format!("the output validator rejects the answer of {}", sample.name);
                self.say(Severity::Fault, text);
            }
        }
        Ok(())
    }

    pub(super) fn check_reference(&mut self) -> Result<()> {
        let judge = self.judge;
        let problem = judge.problem;
        // A package's reference is one of its solutions, and is checked with those.
        if problem.origin.is_package {
            return Ok(());
        }
        let Some(source) = &problem.authoring.reference else {
            return Ok(());
        };
        let reference = judge.reference(source)?;
        let has_invalid_inputs = self
            .findings
            .iter()
            .any(|it| it.severity == Severity::Fault);
        let stale = judge.engine.map(&problem.cases, |case| {
            self.events.advance(1);
            match reference_passes(judge, &reference, case) {
                Ok(true) => Ok(None),
                Ok(false) => Ok(Some(&case.name)),
                // The input is at fault, and has been reported.
                Err(Error::Internal(_)) if has_invalid_inputs => Ok(None),
                Err(failure) => Err(failure),
            }
        })?;
        let stale: Vec<_> = stale.into_iter().flatten().collect();
        if !stale.is_empty() {
            let text = format!(
                "the reference does not pass {}; if the answers are stale, {} writes them again",
                text::some_of(stale, MOST_NAMED),
                self.regen_command()
            );
            self.say(Severity::Fault, text);
        }
        Ok(())
    }

    fn regen_command(&self) -> String {
        let problem = text::shell_word(&self.judge.problem.location.argument);
        format!("`gradekit regen {problem}`")
    }
}

fn reference_passes(judge: &Judge<'_>, reference: &Tool, case: &Case) -> Result<bool> {
    // Its suite judges such a case, and not a run of the reference.
    if case.options.suite_test.is_some() {
        return Ok(true);
    }
    let trial = judge.trial(case)?;
    let is_only_output = !case.options.judges_more_than_output() && !case.options.ignores_output;
    if judge.problem.rules.checking.is_batch() && !case.expected.is_empty() && is_only_output {
        return is_current(judge, &trial, &judge.answer(reference, &trial)?);
    }
    let result = judge.judge(&reference.program, &trial)?.result;
    if result.verdict == Verdict::JudgeError {
        return Err(Error::internal(result.message.unwrap_or_default()));
    }
    Ok(result.verdict == Verdict::Accepted)
}
