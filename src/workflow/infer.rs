//! Infers the format of a problem's input from its cases.

use crate::error::{Context, Result};
use crate::input_format::{self, Inferred, USUAL_SAMPLE_BYTES};
use crate::judge::Judge;
use crate::problem::{Case, Problem};

/// The format that the problem's inputs follow, or `None` where none fits.
pub fn of_problem(judge: &Judge<'_>) -> Result<Option<Inferred>> {
    from_sample(judge.problem, USUAL_SAMPLE_BYTES)
}

/// Like [`of_problem`], but reads up to `most_bytes` of the inputs.
pub fn from_sample(problem: &Problem, most_bytes: usize) -> Result<Option<Inferred>> {
    let cases = plain_cases(problem);
    let sizes: Vec<usize> = cases.iter().map(|case| case.input.size as usize).collect();
    let mut inputs = Vec::new();
    for index in input_format::choose_sample(&sizes, most_bytes) {
        inputs.push(read_input(cases[index])?);
    }
    let inputs: Vec<&[u8]> = inputs.iter().map(Vec::as_slice).collect();
    Ok(input_format::infer_within(&inputs, most_bytes))
}

/// The cases whose input is all that the usual program gets. Others may follow another format.
pub fn plain_cases(problem: &Problem) -> Vec<&Case> {
    let usual = problem.usual_options();
    let cases = problem.cases.iter();
    cases
        .filter(|case| {
            case.options.suite_test.is_none()
                && case.options.args == usual.args
                && case.options.command == usual.command
                && !case.input.is_missing()
        })
        .collect()
}

/// The cases that the inferred format rejects as they stand, being untidy or not studied.
pub fn misfits<'p>(problem: &'p Problem, inferred: &Inferred) -> Result<Vec<&'p Case>> {
    let mut misfits = Vec::new();
    for case in plain_cases(problem) {
        if inferred.format.read(&read_input(case)?).is_err() {
            misfits.push(case);
        }
    }
    Ok(misfits)
}

fn read_input(case: &Case) -> Result<Vec<u8>> {
    let path = &case.input.path;
    let input = case.input.read()?.cleaned().reading(path)?;
    input.head(input.len()).reading(path)
}
