//! One run of a submission on an input that has no answer, for a person to look at.

use super::Judge;
use super::grade::outcome_without_program;
use super::hints::{IoFiles, hints};
use super::trial::Trial;
use crate::build::Program;
use crate::error::Result;
use crate::files::Blob;
use crate::model::results::{Grade, Outcome};
use crate::model::{Note, Verdict};
use crate::sandbox::Execution;
use crate::submission::Submission;

/// What came of it.
pub struct Tryout {
    /// Its one case is accepted if the program ended well, whatever it printed. It has no case
    /// where there was no program to run.
    pub grade: Grade,
    pub program: Option<Program>,
    pub output: Blob,
    pub stderr: Vec<u8>,
}

impl Tryout {
    /// Standard error as harmless text, under its author's own file names.
    pub fn stderr_as_text(&self) -> String {
        let execution = Execution {
            stderr: self.stderr.clone(),
            ..Execution::default()
        };
        let text = self.program.as_ref().map(|it| it.stderr(&execution));
        text.unwrap_or_default()
    }
}

impl Judge<'_> {
    /// Builds `submission`, and runs it on `trial` under the problem's limits.
    pub fn try_out(&self, submission: &Submission, trial: &Trial<'_>) -> Result<Tryout> {
        let mut tryout = match self.build(submission) {
            Ok(program) => self.run_for_output(submission, program, trial)?,
            Err(failure) => {
                let failure = submission.excuse(self.blame_staff(submission, failure));
                let outcome = outcome_without_program(failure)?;
                Tryout {
                    grade: self.grade_without_cases(Some(submission), outcome),
                    program: None,
                    output: Blob::default(),
                    stderr: Vec::new(),
                }
            }
        };
        let io_files = IoFiles {
            input: self.problem.rules.input_file.as_deref(),
            output: self.problem.rules.output_file.as_deref(),
        };
        let grade = &mut tryout.grade;
        grade.hints = hints(io_files, Some(submission), &grade.outcome, &grade.cases);
        grade.notes.extend_from_slice(submission.notes());
        Ok(tryout)
    }

    fn run_for_output(
        &self,
        submission: &Submission,
        mut program: Program,
        trial: &Trial<'_>,
    ) -> Result<Tryout> {
        program.keep_long_stderr(true);
        let judged = self.produce(&program, trial)?;
        program.keep_long_stderr(false);
        let outcome = match judged.result.verdict {
            Verdict::JudgeError => Outcome::OurFailure {
                cause: judged.result.message.clone(),
            },
            verdict => Outcome::Graded {
                verdict,
                score: 0.0,
                groups: Vec::new(),
            },
        };
        let grade = Grade {
            cases: vec![judged.result],
            notes: program
                .repairs
                .iter()
                .cloned()
                .map(Note::Repaired)
                .collect(),
            ..self.grade_without_cases(Some(submission), outcome)
        };
        Ok(Tryout {
            grade,
            program: Some(program),
            output: judged.output,
            stderr: judged.stderr,
        })
    }
}
