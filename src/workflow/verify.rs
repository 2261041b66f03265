//! Checks a problem itself: its inputs, its answers, and that its tests catch its wrong solutions.

use std::collections::BTreeMap;

use super::expectation::breach;
use super::regen::is_current;
use super::{Counter, Progress};
use crate::error::{Context, Error, Result};
use crate::judge::{Judge, ScheduleOptions};
use crate::model::results::{CaseResult, Finding, Severity, SubmissionResult};
use crate::model::{Limits, Time, Verdict};
use crate::problem::{Case, Solution};
use crate::submission::{NoProgram, Reader, Submission};
use crate::text;

/// A solution that is too slow is timed up to this many times its limit.
const PATIENCE: u32 = 3;

struct Verifier<'a> {
    judge: &'a Judge<'a>,
    findings: Vec<Finding>,
}

pub fn verify(
    judge: &Judge<'_>,
    progress: &dyn Progress,
) -> Result<(Vec<SubmissionResult>, Vec<Finding>)> {
    let problem = judge.problem;
    problem.require_cases()?;
    let mut verifier = Verifier {
        judge,
        findings: Vec::new(),
    };
    progress.begin("checking the cases", problem.cases.len());
    problem
        .authoring
        .faults
        .iter()
        .for_each(|fault| verifier.say(Severity::Fault, fault.clone()));
    verifier.inputs()?;
    if !verifier.answers(progress)? {
        return Ok((Vec::new(), verifier.findings));
    }

    let solutions = problem.solutions()?;
    let read = Vec::from_iter(solutions.iter().map(|solution| {
        (
            solution,
            Reader::for_solutions(problem).read(&solution.source),
        )
    }));
    judge.engine.each_compiling(
        &read,
        |(_, submission)| submission.as_ref().ok()?.sources(),
        |_| Ok(()),
    )?;
    progress.begin(
        "running the solutions",
        solutions.len() * problem.cases.len(),
    );
    let plan = ScheduleOptions {
        every_case: true,
        ..ScheduleOptions::default()
    };
    let results = judge.engine.map(&read, |(solution, submission)| {
        let unreadable = submission.clone().map_err(NoProgram::for_one_of_many);
        judge.grade(&solution.name, &unreadable, &plan, &Counter(progress))
    })?;
    judge.engine.cancel().check()?;
    solutions
        .iter()
        .zip(&results)
        .for_each(|(solution, result)| verifier.solution(solution, result));
    if results
        .iter()
        .all(|result| result.verdict == Verdict::Accepted)
    {
        verifier.say(
            Severity::Warning,
            "no wrong solution under submissions/ shows that the cases catch any".into(),
        );
    }
    verifier.time_room(&read, &results)?;
    problem
        .authoring
        .unchecked
        .iter()
        .for_each(|what| verifier.say(Severity::Warning, format!("not checked: {what}")));
    Ok((results, verifier.findings))
}

impl Verifier<'_> {
    fn say(&mut self, severity: Severity, text: String) {
        self.findings.push(Finding {
            problem: self.judge.problem.name().to_owned(),
            severity,
            text,
        });
    }

    fn inputs(&mut self) -> Result<()> {
        let (judge, problem) = (self.judge, self.judge.problem);
        let inspect = |case: &Case| {
            let input = judge.text_of(&case.input, &case.options)?;
            Ok((
                judge.why_invalid(&input, &case.input.read()?, &case.options)?,
                input.digest().reading(&case.input.path)?,
            ))
        };
        let mut by_content: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (case, (reason, digest)) in problem
            .cases
            .iter()
            .zip(judge.engine.map(&problem.cases, inspect)?)
        {
            reason.into_iter().for_each(|reason| {
                self.say(
                    Severity::Fault,
                    format!("{} is not a valid input: {reason}", case.name),
                )
            });
            by_content
                .entry((*digest.as_bytes(), &case.options.args))
                .or_default()
                .push(&case.name);
        }
        let mut twins = Vec::from_iter(by_content.into_values().filter(|names| names.len() > 1));
        twins.sort();
        twins.into_iter().for_each(|names| {
            self.say(
                Severity::Warning,
                format!(
                    "duplicate cases, with the same input: {}",
                    text::some_of(names, 8)
                ),
            )
        });
        if problem.authoring.validators.is_empty() {
            self.say(
                Severity::Note,
                "there is no validator, so the inputs were not checked".into(),
            );
            return Ok(());
        }
        let invalid = &problem.authoring.invalid_inputs;
        for (case, _) in invalid
            .iter()
            .zip(judge.engine.map(invalid, inspect)?)
            .filter(|(_, (reason, _))| reason.is_none())
        {
            self.say(
                Severity::Fault,
                format!("no validator rejects {}", case.name),
            );
        }
        Ok(())
    }

    /// Tells whether every case can be graded.
    fn answers(&mut self, progress: &dyn Progress) -> Result<bool> {
        let (judge, problem) = (self.judge, self.judge.problem);
        let regen = format!(
            "`gradekit regen {}`",
            text::shell_word(&problem.location.argument)
        );
        let missing = Vec::from_iter(
            problem
                .cases
                .iter()
                .filter(|case| case.expected.is_empty() && problem.needs_answers())
                .map(|case| &case.name),
        );
        if !missing.is_empty() {
            self.say(
                Severity::Fault,
                format!(
                    "no expected output for {}; {regen} writes them",
                    text::some_of(missing, 8)
                ),
            );
            return Ok(false);
        }
        for sample in problem
            .cases
            .iter()
            .filter(|case| case.sample && problem.authoring.samples_show_output)
        {
            let trial = judge.trial(sample)?;
            if judge
                .passes(&trial, &trial.expected)
                .is_ok_and(|passes| !passes)
            {
                self.say(
                    Severity::Fault,
                    format!("the output validator rejects the answer of {}", sample.name),
                );
            }
        }
        // A package's reference is one of its solutions, and is checked with those.
        let Some(source) = problem
            .authoring
            .reference
            .as_ref()
            .filter(|_| !problem.origin.is_package)
        else {
            return Ok(true);
        };
        let reference = judge.reference(source)?;
        let has_invalid_inputs = self
            .findings
            .iter()
            .any(|finding| finding.severity == Severity::Fault);
        let stale = judge.engine.map(&problem.cases, |case| {
            progress.advance(1);
            let trial = judge.trial(case)?;
            let is_current = match problem.rules.checking.is_batch() && !case.expected.is_empty() {
                true => judge
                    .answer(&reference, &trial)
                    .and_then(|answer| is_current(judge, &trial, &answer)),
                false => {
                    judge
                        .judge(&reference.program, &trial)
                        .and_then(|judged| match judged.result {
                            CaseResult {
                                verdict: Verdict::JudgeError,
                                message,
                                ..
                            } => Err(Error::internal(message.unwrap_or_default())),
                            result => Ok(result.verdict == Verdict::Accepted),
                        })
                }
            };
            match is_current {
                // The input is at fault, and has been reported.
                Err(Error::Internal(_)) if has_invalid_inputs => Ok(None),
                known => Ok((!known?).then_some(&case.name)),
            }
        })?;
        let stale = text::some_of(stale.into_iter().flatten(), 8);
        if !stale.is_empty() {
            self.say(
                Severity::Fault,
                format!("the reference does not pass {stale}; if the answers are stale, {regen} writes them again"),
            );
        }
        Ok(true)
    }

    fn solution(&mut self, solution: &Solution, result: &SubmissionResult) {
        let name = &solution.name;
        if let Some(reason) = result.judge_error().or(result.unusable()) {
            let severity = if result.verdict == Verdict::JudgeError {
                Severity::Fault
            } else {
                Severity::Warning
            };
            return self.say(severity, format!("{name} could not be judged: {reason}"));
        }
        if solution.expectations.is_empty() {
            return self.say(
                Severity::Warning,
                format!(
                    "{name} lies in a folder that declares no verdict; it got {}",
                    result.verdict
                ),
            );
        }
        let problem = self.judge.problem;
        let broken = solution
            .expectations
            .iter()
            .find_map(|expectation| breach(problem, expectation, result));
        match (broken, &Vec::from_iter(result.failures())[..]) {
            (Some(_), []) if !solution.is_right() && result.verdict == Verdict::Accepted => {
                self.say(Severity::Fault, format!("{name} is meant to be wrong, but passes every case; `gradekit stress --save` can find one for it"));
            }
            (Some(reason), _) => self.say(Severity::Fault, format!("{name} {reason}")),
            (None, [(_, only)]) if result.total > 1 => self.say(
                Severity::Warning,
                format!("{name} is caught only by {}", only.name),
            ),
            _ => {}
        }
    }

    /// How far the limit lies from the solutions on both sides of it, each measured against its own language's limit.
    fn time_room(
        &mut self,
        read: &[(&Solution, Result<Submission, NoProgram>)],
        results: &[SubmissionResult],
    ) -> Result<()> {
        let (judge, problem) = (self.judge, self.judge.problem);
        let limits_of = |result: &SubmissionResult| {
            result
                .language
                .as_ref()
                .and_then(|name| problem.submissions.languages.get(name))
                .map_or(problem.rules.limits, |it| it.limits(problem.rules.limits))
        };
        let share = |cpu_ms: f64, result| cpu_ms / Time(limits_of(result).time).ms();
        let right = read
            .iter()
            .zip(results)
            .filter(|((solution, _), _)| solution.is_right())
            .filter_map(|(_, result)| Some((share(result.slowest()?.cpu_ms, result), result)));
        let Some((used, slowest)) = right.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Ok(());
        };
        let mut text = format!(
            "time limit {}: the slowest right solution, {}, uses {}% of its limit",
            Time(problem.rules.limits.time),
            slowest.submission,
            (used * 100.0).ceil()
        );

        let too_slow =
            Vec::from_iter(read.iter().zip(results).filter(|((solution, _), result)| {
                !solution.is_right() && result.verdict == Verdict::TimeLimit
            }));
        let needs = judge.engine.map(&too_slow, |((_, submission), result)| {
            let Ok(program) = submission
                .clone()
                .and_then(|submission| judge.build(&submission))
            else {
                return Ok(f64::INFINITY);
            };
            let limits = Limits {
                time: limits_of(result).time * PATIENCE,
                wall: None,
                ..limits_of(result)
            };
            let mut most = 0.0_f64;
            for (index, _) in result
                .failures()
                .filter(|(_, case)| case.verdict == Verdict::TimeLimit)
            {
                let timed = judge
                    .judge_within(&program, limits, &judge.trial(&problem.cases[index])?)?
                    .result;
                if timed.verdict == Verdict::TimeLimit {
                    return Ok(f64::INFINITY);
                }
                most = most.max(share(timed.cpu_ms, result));
            }
            Ok(most)
        })?;
        let fastest = needs
            .iter()
            .zip(&too_slow)
            .min_by(|a, b| a.0.total_cmp(b.0));
        if let Some((needed, (_, result))) = fastest {
            let amount = if needed.is_finite() {
                format!("{:.0}%", needed * 100.0)
            } else {
                format!("more than {}%", PATIENCE * 100)
            };
            text += &format!(
                "; the fastest too-slow one, {}, needs {amount}",
                result.submission
            );
        }
        let is_tight = used > 0.5 || fastest.is_some_and(|(needed, _)| *needed < 1.5);
        self.say(
            if is_tight {
                Severity::Warning
            } else {
                Severity::Note
            },
            text,
        );
        Ok(())
    }
}
