//! `try`: a program on one input, with nothing to compare its output with.

use std::path::Path;

use super::{Options, ProblemSet, Session, Stage, diagnose};
use crate::error::{Context, Result, refuse};
use crate::files::Blob;
use crate::judge::{Failure, Judge, Trial, Tryout};
use crate::model::results::Grade;
use crate::model::{Mode, Verdict};
use crate::submission::{NoProgram, Reader, Submission};

/// Finds what is wrong with the call, before anyone has typed an input.
pub fn read_submission(set: &ProblemSet, path: &Path, options: &Options) -> Result<Submission> {
    let problem = &set.problems[0];
    if set.problems.len() > 1 {
        refuse!(
            "`try` takes one problem; name one, such as {}",
            problem.location.argument
        );
    }
    if !problem.rules.checking.is_batch() {
        refuse!(
            "{} is interactive or multi-pass, so its inputs are not what a program reads; leave \
             the problem out, and give the judge's lines as the input",
            problem.name()
        );
    }
    if !options.cases.is_empty() && problem.cases.len() != 1 {
        refuse!(
            "--case matches {} cases, and `try` takes one",
            problem.cases.len()
        );
    }
    match Reader::for_solutions(problem).read(&options.source(path)?) {
        Ok(submission) => Ok(submission),
        Err(NoProgram::Failed(error)) => Err(error),
        Err(reason) => refuse!("{}: {reason}; name the one file to run", path.display()),
    }
}

/// Runs `submission` on `input`, or else on the problem's one case. `show` gets what came of it
/// before a failure gets its second look, which may take a while and adds to the hints.
pub fn try_out(
    session: &mut Session<'_>,
    submission: &Submission,
    input: Option<Blob>,
    diagnoses: bool,
    show: impl FnOnce(&Tryout) -> Result<()>,
) -> Result<Tryout> {
    session.infer_time_limits()?;
    let judge = session.only_judge()?;
    let trial = match input {
        Some(input) => trial_of(&judge, input)?,
        None => judge.trial(&judge.problem.cases[0])?,
    };
    let mut tryout = judge.try_out(submission, &trial)?;
    session.engine.cancel().check()?;
    show(&tryout)?;

    if let Some(program) = &tryout.program
        && diagnoses
        && wants_second_look(&tryout.grade)
    {
        session.events.begin(Stage::Diagnosing, 1);
        let findings = judge.diagnose(&Failure {
            submission,
            program,
            grade: &tryout.grade,
            trial: &trial,
            verdict: tryout.grade.verdict(),
            case: None,
        })?;
        session.engine.cancel().check()?;
        diagnose::add(&mut tryout.grade.hints, findings);
    }
    Ok(tryout)
}

fn wants_second_look(grade: &Grade) -> bool {
    let has_crashed = matches!(
        grade.verdict(),
        Verdict::RuntimeError | Verdict::TimeLimit | Verdict::MemoryLimit
    );
    has_crashed
        && !grade
            .hints
            .iter()
            .any(|hint| diagnose::is_whole_cause(&hint.advice))
}

/// The program reads `input` as it would if that were one of the cases.
fn trial_of(judge: &Judge<'_>, mut input: Blob) -> Result<Trial<'static>> {
    let options = judge.problem.usual_options();
    if judge.problem.rules.comparison_for(&options).mode != Mode::Exact {
        input = input.cleaned().trying_to("read the input")?;
    }
    Ok(Trial {
        name: "this input",
        input,
        expected: Blob::default(),
        options,
    })
}
