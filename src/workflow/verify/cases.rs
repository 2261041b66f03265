//! Checks that a problem's inputs are valid and distinct, and that its answers are current.

use std::collections::HashMap;

use super::Verifier;
use crate::error::{Context, Error, Result};
use crate::fingerprint::Fingerprint;
use crate::input_format::Extremes;
use crate::judge::{Judge, Tool};
use crate::model::Verdict;
use crate::model::results::{Observation, Severity};
use crate::problem::{Case, FORMAT_FILE, Problem, Source, SourcePath, Validator};
use crate::score::Member;
use crate::submission::is_executable;
use crate::workflow::regen::is_current;

/// Takes out a package's validators that are in no known language. They change no verdict, so they
/// are noted as unchecked and do not keep the rest from being verified.
pub(super) fn set_unknown_validators_aside(problem: &mut Problem) {
    if !problem.origin.is_package {
        return;
    }
    let languages = &problem.submissions.languages;
    let is_unknown = |validator: &mut Validator| match &validator.source {
        Source::Path(SourcePath {
            path,
            language: None,
            ..
        }) => path.is_file() && languages.of(path).is_none() && !is_executable(path),
        _ => false,
    };
    let authoring = &mut problem.authoring;
    for validator in authoring.validators.extract_if(.., is_unknown) {
        authoring.unchecked.push(format!(
            "the input validator {} (it is in no known language, and has no `#!` line)",
            validator.name
        ));
    }
}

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

/// The first case that the validators see just as they see the one at `index`.
fn first_alike(judge: &Judge<'_>, index: usize) -> usize {
    let args = |index: usize| &judge.problem.cases[index].options.validator_args;
    let mut twins = judge.twins.all(index).iter().copied();
    twins
        .find(|twin| args(*twin) == args(index))
        .unwrap_or(index)
}

/// The sets of cases that a setter wrote twice by mistake. Subtasks share cases on purpose, by
/// links or by copies, and a package's generator may well make one small input twice.
fn duplicates(problem: &Problem, given: &[Fingerprint]) -> Vec<Vec<String>> {
    let mut groups_of = vec![Vec::new(); problem.cases.len()];
    for group in problem.rules.scoring.reported_groups() {
        for member in &group.members {
            if let Member::Case { index, .. } = member {
                groups_of[*index].push(&group.name);
            }
        }
    }
    let mut sets: HashMap<_, Vec<String>> = HashMap::new();
    for (index, case) in problem.cases.iter().enumerate() {
        if case.recipe.is_some() || case.input.path.is_symlink() {
            continue;
        }
        let folder = case.name.rsplit_once('/').map(|(folder, _)| folder);
        let key = (given[index], folder, case.sample, &groups_of[index]);
        sets.entry(key).or_default().push(case.name.clone());
    }
    let mut sets: Vec<_> = sets.into_values().filter(|set| set.len() > 1).collect();
    sets.sort();
    sets
}

impl Verifier<'_> {
    pub(super) fn check_inputs(&mut self) -> Result<()> {
        let judge = self.judge;
        let problem = judge.problem;
        let positions: Vec<_> = (0..problem.cases.len()).collect();
        let inputs = judge.engine.map(&positions, |&index| {
            if first_alike(judge, index) != index {
                return Ok(None);
            }
            inspect(judge, &problem.cases[index]).map(Some)
        })?;
        let mut given = Vec::new();
        for (index, input) in inputs.into_iter().enumerate() {
            let Some(input) = input else {
                given.push(given[first_alike(judge, index)]);
                continue;
            };
            given.push(input.given);
            if let Some(reason) = input.why_invalid {
                let case = problem.cases[index].name.clone();
                self.say(Severity::Fault, Observation::InvalidInput { case, reason });
            }
        }
        let sets = duplicates(problem, &given);
        if !sets.is_empty() {
            self.say(Severity::Warning, Observation::Duplicates { sets });
        }

        if problem.authoring.validators.is_empty() && problem.authoring.format.is_none() {
            self.say(Severity::Note, Observation::NoValidator);
            return Ok(());
        }
        let invalid = &problem.authoring.invalid_inputs;
        let inputs = judge.engine.map(invalid, |case| inspect(judge, case))?;
        for (case, input) in invalid.iter().zip(inputs) {
            if input.why_invalid.is_none() {
                let case = case.name.clone();
                self.say(Severity::Fault, Observation::NotRejected { case });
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
        let bounds = extremes.unreached();
        // The cases that `--case` leaves out may reach them.
        if !bounds.is_empty() && judge.problem.is_whole {
            let file = FORMAT_FILE;
            self.say(
                Severity::Warning,
                Observation::UnreachedBounds { file, bounds },
            );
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
        let cases: Vec<_> = lacking.map(|case| case.name.clone()).collect();
        if cases.is_empty() {
            return true;
        }
        let problem = problem.location.argument.clone();
        self.say(Severity::Fault, Observation::NoAnswers { problem, cases });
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
                let case = sample.name.clone();
                self.say(Severity::Fault, Observation::AnswerRejected { case });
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
                Ok(false) => Ok(Some(case.name.clone())),
                // The input is at fault, and has been reported.
                Err(Error::Internal(_)) if has_invalid_inputs => Ok(None),
                Err(failure) => Err(failure),
            }
        })?;
        let cases: Vec<_> = stale.into_iter().flatten().collect();
        if !cases.is_empty() {
            let problem = problem.location.argument.clone();
            self.say(
                Severity::Fault,
                Observation::ReferenceFails { problem, cases },
            );
        }
        Ok(())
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
