//! One submission on all cases.

use serde::{Deserialize, Serialize};

use parking_lot::Mutex;

use super::schedule::{AFTER_TIMEOUTS, Schedule, ScheduleOptions};
use super::{Judge, hints};
use crate::build::Program;
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::model::Verdict;
use crate::model::results::{CaseResult, InputPreview, ProblemInfo, SubmissionResult};
use crate::submission::{NoProgram, Submission};
use crate::text;

/// Of the failing cases, the inputs of this many are kept, and of fewer a picture.
const MOST_PREVIEWS: usize = 500;
const MOST_PICTURES: usize = 50;

/// What building a submission came to.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct BuildFacts {
    pub language: Option<String>,
    pub errors: Option<String>,
}

/// Follows the grading of one submission, and may know parts of it from an earlier run.
pub trait Observer: Sync {
    fn recall_build(&self) -> Option<BuildFacts> {
        None
    }
    fn recall_case(&self, _index: usize) -> Option<CaseResult> {
        None
    }
    fn built(&self, _facts: &BuildFacts) {}
    fn case_done(&self, _index: usize, _result: &CaseResult) {}
}

pub struct Unobserved;

impl Observer for Unobserved {}

impl Judge<'_> {
    pub fn build(&self, submission: &Submission) -> Result<Program, NoProgram> {
        let problem = self.problem;
        if matches!(submission, Submission::Command(_))
            && (problem.rules.input_file.is_some() || problem.rules.output_file.is_some())
        {
            let message = "this problem's [io] needs a fresh folder for each case, and `-- COMMAND` runs in yours; name a file instead";
            return Err(Error::usage(message).into());
        }
        self.engine.among_others(|| {
            self.engine
                .builder
                .build(submission, &problem.submissions.languages)
        })
    }

    /// What is known of a submission before any case has run.
    pub fn blank_result(
        &self,
        label: &str,
        submission: &Result<Submission, NoProgram>,
    ) -> SubmissionResult {
        let mut result = SubmissionResult::new(self.problem.name(), label, Verdict::Skipped);
        (result.max_score, result.total) = (
            self.problem.rules.scoring.max_score(),
            self.problem.cases.len(),
        );
        result.language = submission
            .as_ref()
            .ok()
            .and_then(Submission::sources)
            .map(|sources| sources.language.name.clone());
        if matches!(
            submission,
            Ok(Submission::Executable(_) | Submission::Sources(_))
        ) {
            let protection = self.engine.sandbox().protection();
            (result.isolation, result.isolation_gaps) = (protection.level, protection.gaps.clone());
        }
        result
    }

    /// An interrupted run still returns what it finished, with no score.
    pub fn grade(
        &self,
        label: &str,
        submission: &Result<Submission, NoProgram>,
        plan: &ScheduleOptions,
        observer: &dyn Observer,
    ) -> Result<SubmissionResult> {
        let problem = self.problem;
        let mut result = self.blank_result(label, submission);
        let sources = submission.as_ref().ok().and_then(Submission::sources);
        let known = (0..problem.cases.len())
            .map(|index| observer.recall_case(index))
            .collect();
        let schedule = Mutex::new(Schedule::new(problem, plan, known));
        let outcome = submission
            .as_ref()
            .map_err(NoProgram::clone)
            .and_then(|submission| self.run_all(submission, &schedule, observer));
        let cases = schedule.into_inner().finish();
        let marks = problem.rules.scoring.marks(&cases);
        result.cases = cases.into_iter().flatten().collect();
        result.passed = result
            .cases
            .iter()
            .filter(|case| case.verdict == Verdict::Accepted)
            .count();
        let first_failure = result.failures().next().map(|(_, case)| case.verdict);
        (result.verdict, result.score, result.message) = match outcome {
            Ok(_)
                if result
                    .cases
                    .iter()
                    .any(|case| case.verdict == Verdict::JudgeError) =>
            {
                (Verdict::JudgeError, None, None)
            }
            Ok(_) if problem.is_whole && marks.score > result.max_score + 1e-6 => {
                let (score, most) = (text::points(marks.score), text::points(result.max_score));
                (
                    Verdict::JudgeError,
                    None,
                    Some(format!(
                        "the points add up to {score}, but the problem allows {most}"
                    )),
                )
            }
            Ok(built_as) => {
                if let Some((from, to)) = sources
                    .zip(built_as.as_ref())
                    .filter(|(sources, name)| sources.language.name != **name)
                {
                    let title = problem.submissions.languages.named(to)?.title();
                    result.notes.push(format!(
                        "does not compile as {}, so it was built as {title}",
                        from.language.title()
                    ));
                    result.language = built_as;
                }
                result.groups = marks.groups;
                (
                    first_failure.unwrap_or(Verdict::Accepted),
                    Some(marks.score),
                    None,
                )
            }
            Err(NoProgram::DoesNotCompile(errors)) => {
                (Verdict::CompileError, Some(0.0), Some(errors))
            }
            Err(NoProgram::Missing(reason)) => (Verdict::Missing, Some(0.0), Some(reason)),
            Err(NoProgram::Unclear(reason)) => (Verdict::Skipped, None, Some(reason)),
            Err(NoProgram::Failed(Error::Internal(cause))) => {
                (Verdict::JudgeError, None, Some(cause.to_string()))
            }
            Err(NoProgram::Failed(Error::Interrupted)) => {
                (first_failure.unwrap_or(Verdict::Skipped), None, None)
            }
            Err(NoProgram::Failed(cause)) => return Err(cause),
        };
        let cut_short = result
            .cases
            .iter()
            .filter(|case| case.message.as_deref() == Some(AFTER_TIMEOUTS))
            .count();
        if let Some(most) = plan.max_timeouts.filter(|_| cut_short > 0) {
            result.notes.push(format!(
                "{} skipped after {}",
                text::count(cut_short, "case"),
                text::count(most, "timeout")
            ));
        }
        result.hints = hints::hints(problem, sources, &result);
        Ok(result)
    }

    /// Returns the language that the submission was built as.
    fn run_all(
        &self,
        submission: &Submission,
        schedule: &Mutex<Schedule<'_>>,
        observer: &dyn Observer,
    ) -> Result<Option<String>, NoProgram> {
        let schedule = || schedule.lock();
        match observer.recall_build() {
            Some(BuildFacts {
                errors: Some(errors),
                ..
            }) => return Err(NoProgram::DoesNotCompile(errors)),
            Some(facts) if schedule().pending().is_empty() => return Ok(facts.language),
            _ => {}
        }
        let tools = || {
            self.engine
                .among_others(|| self.checker().and(self.interactor()).map(drop))
        };
        let (program, tools) = match self.problem.rules.checking.compares() {
            true => (self.build(submission), Ok(())),
            false => self
                .engine
                .install(|| rayon::join(|| self.build(submission), tools)),
        };
        if let Err(NoProgram::DoesNotCompile(errors)) = &program {
            observer.built(&BuildFacts {
                language: None,
                errors: Some(errors.clone()),
            });
        }
        let program = program?;
        tools?;
        let language = program
            .language
            .as_ref()
            .map(|language| language.name.clone());
        observer.built(&BuildFacts {
            language: language.clone(),
            errors: None,
        });
        // A failure can also bring a case back, by taking away the timeout that it was skipped for.
        loop {
            let pending = schedule().pending();
            if pending.is_empty() {
                return Ok(language);
            }
            self.engine.each(&pending, |&index| {
                if schedule().is_wanted(index) {
                    let result = self
                        .judge(&program, &self.trial(&self.problem.cases[index])?)?
                        .result;
                    observer.case_done(index, &result);
                    schedule().record(index, result);
                }
                Ok(())
            })?;
        }
    }

    /// The problem as a report describes it, with the inputs that `results` failed on.
    pub fn describe<'r>(
        &self,
        results: impl IntoIterator<Item = &'r SubmissionResult>,
    ) -> ProblemInfo {
        let (mut info, cases) = (self.problem.info(), &self.problem.cases);
        let mut has_failed = vec![false; cases.len()];
        results
            .into_iter()
            .flat_map(SubmissionResult::failures)
            .for_each(|(index, _)| has_failed[index] = true);
        let mut failed = Vec::from_iter((0..cases.len()).filter(|index| has_failed[*index]));
        failed.sort_by_key(|index| (!cases[*index].sample, cases[*index].input.size));
        for (rank, index) in failed.into_iter().take(MOST_PREVIEWS).enumerate() {
            let input = self
                .text_of(&cases[index].input, &cases[index].options)
                .ok();
            info.cases[index].input =
                input.and_then(|input| self.preview(&input, rank < MOST_PICTURES));
        }
        info
    }

    fn preview(&self, input: &Blob, with_picture: bool) -> Option<InputPreview> {
        let start = text::escape_controls(input.head(16 * 1024).ok()?);
        let lines = start
            .lines()
            .take(24)
            .map(|line| text::clip(line, 120) + "\n");
        let picture = with_picture.then(|| self.picture(input)).flatten();
        Some(InputPreview {
            text: lines.collect(),
            bytes: input.len(),
            picture,
        })
    }
}
