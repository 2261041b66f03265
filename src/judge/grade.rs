//! One submission on all cases: build it, run the cases that the schedule wants, add up the
//! points, and draw the hints.

use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::Judge;
use super::hints::{IoFiles, hints};
use super::schedule::{Schedule, ScheduleOptions};
use super::stability::can_be_compared;
use super::suite::SuiteRuns;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::model::results::MemoryCheck;
use crate::model::results::{CaseResult, Grade, Outcome, SkipReason};
use crate::model::{Isolation, Note, ROUNDING_ERROR, Repair, Verdict};
use crate::problem::Case;
use crate::score::Marks;
use crate::submission::{NoProgram, Submission};
use crate::text;

/// What building a submission came to.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum BuildResult {
    Built(BuiltAs),
    DoesNotCompile { errors: String },
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct BuiltAs {
    language: Option<String>,
    repairs: Vec<Repair>,
}

/// Is told of each step in the grading of one submission, and may know some from an earlier run.
/// What it recalls is trusted and not done again. Cases are known by their positions, and are
/// reported from several threads at once.
pub trait Observer: Sync {
    fn recall_build(&self) -> Option<BuildResult> {
        None
    }

    fn recall_case(&self, _index: usize) -> Option<CaseResult> {
        None
    }

    fn build_done(&self, _result: &BuildResult) {}

    fn case_done(&self, _index: usize, _result: &CaseResult) {}

    /// May drop text from the results. The hints are drawn afterwards, so they are the same
    /// whether a result was recalled or is new.
    fn abridge(&self, _cases: &mut [CaseResult]) {}

    fn recall_memory_check(&self, _index: usize) -> Option<MemoryCheck> {
        None
    }

    fn memory_checked(&self, _index: usize, _check: &MemoryCheck) {}
}

/// The observer that knows nothing and does nothing.
pub struct Unobserved;

impl Observer for Unobserved {}

impl Judge<'_> {
    /// Grades what was read from a hand-in, or says why there is nothing to grade. Our own failure
    /// and an interruption are outcomes too; only a wrong call is an error.
    pub fn grade(
        &self,
        submission: &Result<Submission, NoProgram>,
        options: &ScheduleOptions,
        observer: &dyn Observer,
    ) -> Result<Grade> {
        let positions = 0..self.problem.cases.len();
        let known = positions.map(|index| observer.recall_case(index)).collect();
        let schedule = Mutex::new(Schedule::new(self.problem, &self.twins, options, known));
        let ran = match submission {
            Ok(submission) => self
                .build_and_run(submission, &schedule, observer)
                .map_err(|failure| self.blame_staff(submission, failure))
                .map_err(|failure| submission.excuse(failure)),
            Err(no_program) => Err(no_program.clone()),
        };
        let cases = schedule.into_inner().finish();
        let marks = self.problem.rules.scoring.marks(&cases);
        let mut cases: Vec<CaseResult> = cases.into_iter().flatten().collect();
        observer.abridge(&mut cases);
        let (outcome, built_as) = match ran {
            Ok(built_as) => (self.outcome_of_cases(&cases, marks), built_as),
            Err(no_program) => (outcome_without_program(no_program)?, BuiltAs::default()),
        };

        let mut notes: Vec<Note> = built_as.repairs.into_iter().map(Note::Repaired).collect();
        if let Some(note) = note_on_timeouts(&cases, options) {
            notes.push(note);
        }
        if let Some(case) = cases.iter().find(|case| case.is_unstable) {
            let case = case.name.clone();
            notes.push(Note::Unstable { cases: vec![case] });
        }
        let submission = submission.as_ref().ok();
        let io_files = IoFiles {
            input: self.problem.rules.input_file.as_deref(),
            output: self.problem.rules.output_file.as_deref(),
        };
        let hints = hints(io_files, submission, &outcome, &cases);
        let bare = self.grade_without_cases(submission, outcome);
        let mut grade = Grade {
            language: built_as.language.or(bare.language),
            cases,
            notes,
            hints,
            ..bare
        };
        if let Some(submission) = submission {
            self.apply_rules(submission, &mut grade, observer)?;
        }
        Ok(grade)
    }

    /// An outcome, with what is known of a submission before any case has run.
    pub fn grade_without_cases(&self, submission: Option<&Submission>, outcome: Outcome) -> Grade {
        let language = submission.and_then(Submission::language);
        let (isolation, isolation_gaps) = match submission {
            Some(Submission::Executable(_) | Submission::Sources(_) | Submission::Project(_)) => {
                let protection = self.engine.sandbox().protection();
                (protection.level, protection.gaps.clone())
            }
            _ => (Isolation::None, Vec::new()),
        };
        Grade {
            outcome,
            max_score: self.problem.rules.scoring.max_score(),
            cases: Vec::new(),
            language: language.map(|it| it.name.clone()),
            isolation,
            isolation_gaps,
            notes: Vec::new(),
            hints: Vec::new(),
            deductions: Vec::new(),
        }
    }

    /// Compiles a submission, or finds it in the cache.
    pub fn build(&self, submission: &Submission) -> Result<Program, NoProgram> {
        let rules = &self.problem.rules;
        let uses_files = rules.input_file.is_some() || rules.output_file.is_some();
        if uses_files && matches!(submission, Submission::Command(_)) {
            return Err(NoProgram::Failed(Error::usage(
                "this problem's [io] needs a fresh folder for each case, and `-- COMMAND` runs \
                 in yours; name a file instead",
            )));
        }
        let languages = &self.problem.submissions.languages;
        self.engine
            .among_others(|| self.engine.builder.build(submission, languages))
    }

    /// Gives every wanted case in `schedule` a result.
    fn build_and_run(
        &self,
        submission: &Submission,
        schedule: &Mutex<Schedule<'_>>,
        observer: &dyn Observer,
    ) -> Result<BuiltAs, NoProgram> {
        match observer.recall_build() {
            Some(BuildResult::DoesNotCompile { errors }) => {
                return Err(NoProgram::DoesNotCompile(errors));
            }
            Some(BuildResult::Built(built_as)) if schedule.lock().pending().is_empty() => {
                return Ok(built_as);
            }
            _ => {}
        }
        let program = match self.build_beside_checker(submission) {
            Ok(program) => program,
            Err(no_program) => {
                if let NoProgram::DoesNotCompile(errors) = &no_program {
                    let errors = errors.clone();
                    observer.build_done(&BuildResult::DoesNotCompile { errors });
                }
                return Err(no_program);
            }
        };
        let built_as = BuiltAs {
            language: program.language.as_ref().map(|it| it.name.clone()),
            repairs: program.repairs.clone(),
        };
        observer.build_done(&BuildResult::Built(built_as.clone()));
        self.run_cases(&program, schedule, observer)?;
        Ok(built_as)
    }

    /// Builds the submission while another thread builds the checker and the interactor.
    fn build_beside_checker(&self, submission: &Submission) -> Result<Program, NoProgram> {
        if self.problem.rules.checking.compares() {
            return self.build(submission);
        }
        let build_tools = || -> Result<()> {
            self.checker()?;
            self.interactor()?;
            Ok(())
        };
        let (program, tools) = self.engine.join(
            || self.build(submission),
            || self.engine.among_others(build_tools),
        );
        // A source that does not compile has earned its 0 whatever the checker's state.
        let program = program?;
        tools?;
        Ok(program)
    }

    fn run_cases(
        &self,
        program: &Program,
        schedule: &Mutex<Schedule<'_>>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let has_repeated = AtomicBool::new(false);
        let suite_runs = SuiteRuns::new(self.problem);
        // One round is not always enough. A failure can bring a skipped case back, by making the
        // timeout that it was skipped for needless.
        loop {
            let pending = schedule.lock().pending();
            if pending.is_empty() {
                return Ok(());
            }
            self.engine.each(&pending, |&index| {
                if !schedule.lock().claim(index) {
                    return Ok(());
                }
                let case = &self.problem.cases[index];
                let result = match &case.options.suite_test {
                    Some(test) => self.judge_test(program, &case.name, test, &suite_runs)?,
                    None => self.judge_case(program, case, &has_repeated)?,
                };
                let recorded = schedule.lock().record(index, &result);
                for (index, result) in &recorded {
                    observer.case_done(*index, result);
                }
                Ok(())
            })?;
        }
    }

    /// The first failure is run twice, to see whether the program always does the same.
    fn judge_case(
        &self,
        program: &Program,
        case: &Case,
        has_repeated: &AtomicBool,
    ) -> Result<CaseResult> {
        let trial = self.trial(case)?;
        let mut judged = self.judge(program, &trial)?;
        // One failure is enough to tell, and keeps the cost low.
        if can_be_compared(judged.result.verdict) && !has_repeated.swap(true, Ordering::Relaxed) {
            judged.result.is_unstable = self.is_unstable(program, &trial, &judged)?;
        }
        Ok(judged.result)
    }

    fn outcome_of_cases(&self, cases: &[CaseResult], marks: Marks) -> Outcome {
        let mut verdicts = cases.iter().map(|case| case.verdict);
        if verdicts.clone().any(|it| it == Verdict::JudgeError) {
            return Outcome::OurFailure { cause: None };
        }
        let max_score = self.problem.rules.scoring.max_score();
        if self.problem.is_whole && marks.score > max_score + ROUNDING_ERROR {
            let cause = format!(
                "the points add up to {}, but the problem allows {}",
                text::points(marks.score),
                text::points(max_score)
            );
            return Outcome::OurFailure { cause: Some(cause) };
        }
        let first_failure = verdicts.find(|verdict| verdict.is_failure());
        Outcome::Graded {
            verdict: first_failure.unwrap_or(Verdict::Accepted),
            score: marks.score,
            groups: marks.groups,
        }
    }
}

pub(super) fn outcome_without_program(no_program: NoProgram) -> Result<Outcome> {
    Ok(match no_program {
        NoProgram::DoesNotCompile(errors) => Outcome::DoesNotCompile { errors },
        NoProgram::Missing(reason) => Outcome::Missing { reason },
        NoProgram::Unclear(reason) => Outcome::Unclear { reason },
        NoProgram::Failed(Error::Internal(cause)) => Outcome::OurFailure {
            cause: Some(cause.to_string()),
        },
        NoProgram::Failed(Error::Interrupted) => Outcome::Interrupted,
        NoProgram::Failed(wrong_call @ Error::Usage(_)) => return Err(wrong_call),
    })
}

/// Cases that `--max-timeouts` skipped earn nothing, which a mark must not hide.
fn note_on_timeouts(cases: &[CaseResult], options: &ScheduleOptions) -> Option<Note> {
    let timeouts = options.max_timeouts?;
    let is_cut = |case: &&CaseResult| case.skip_reason == Some(SkipReason::MaxTimeouts);
    match cases.iter().filter(is_cut).count() {
        0 => None,
        cases => Some(Note::SkippedAfterTimeouts { cases, timeouts }),
    }
}
