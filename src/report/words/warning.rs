//! Each [`Warning`] in words.

use std::fmt;

use super::note::SET_ENCODING;
use super::withheld::cause_and_cure;
use crate::model::Warning;
use crate::text;

/// A warning names this many cases, and counts the rest.
const MOST_CASES: usize = 3;

impl fmt::Display for Warning {
    #[expect(
        clippy::too_many_lines,
        reason = "it is a table, with one arm for each sentence"
    )]
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FolderLeftOut(folder) => write!(
                out,
                "{} is left out; to count as a problem it needs a problem.toml, even an empty one",
                folder.display()
            ),
            Self::AboutFiles(sentence) => out.write_str(sentence),
            Self::WeakIsolation { level, obstacle } => write!(
                out,
                "isolation is `{}` here ({obstacle}); `gradekit doctor` says what that leaves open",
                level.name()
            ),
            Self::Untimed { solutions } => write!(
                out,
                "the time limit was inferred without {}, which did not run here",
                solutions.join(", ")
            ),
            Self::SuiteFails { suite, cause } => {
                write!(out, "nobody can be graded on suite {suite}: {cause}")
            }
            Self::UntidyInputs { problem, cases } => write!(
                out,
                "{} of {problem} with trailing blanks or empty last lines, on which many right \
                 programs fail: {}",
                text::count(cases.len(), "input"),
                text::some_of(cases, MOST_CASES)
            ),
            Self::GuessedAnswers { problem, guesses } => {
                let readings = guesses
                    .iter()
                    .map(|(case, encoding)| format!("{case} as {encoding}"));
                write!(
                    out,
                    "{problem} has answers that are not UTF-8, so gradekit read {}; {SET_ENCODING}",
                    text::some_of(readings, MOST_CASES)
                )
            }
            Self::CannotExplainWithoutReference { problem } => write!(
                out,
                "--explain finds no small inputs for {problem}: it needs a reference solution; name \
                 one in its problem.toml: reference = \"FILE\""
            ),
            Self::CannotExplain { problem } => write!(
                out,
                "--explain finds no small inputs for {problem}: it cannot search unit tests, and \
                 needs a plain case, input.format or a generator"
            ),
            Self::CannotExplainInMode { problem, mode } => write!(
                out,
                "--explain finds no small inputs for {problem}: with mode = \"{mode}\", the reference's \
                 output does not say what to expect"
            ),
            Self::Unexplained {
                problem,
                students,
                reason,
            } => write!(
                out,
                "--explain has no input for {} on {problem}: {reason}",
                text::some_of(students, MOST_CASES)
            ),
            Self::NoInputShown {
                problem,
                students,
                failing,
                secrecy,
                may_explain,
            } => write!(
                out,
                "the feedback shows no failing input to {students} of {} on {problem}, since {}",
                text::count(*failing, "failing student"),
                cause_and_cure(*secrecy, *may_explain)
            ),
            Self::GuessedInputs {
                problem,
                has_format,
            } => out.write_str(&guessed_inputs(problem, *has_format)),
            Self::GeneratorIgnoresSeed { generator } => write!(
                out,
                "{generator} prints the same input for different seeds; seed it with SEED. If it \
                 uses the clock instead, a search is not repeatable"
            ),
            Self::GeneratorNotRepeatable { generator } => write!(
                out,
                "{generator} prints different inputs for one seed, so a search is not repeatable; \
                 seed it with SEED"
            ),
            Self::EditedFileKept { copy } => write!(
                out,
                "a file had been edited by hand; that version is now {}",
                copy.display()
            ),
            Self::IgnoredColumns { file, columns } => write!(
                out,
                "{}: only student, problem, score, add, due and comment count, and not {}",
                file.display(),
                columns.join(", ")
            ),
            Self::Unfinished => {
                out.write_str("what was finished is saved; the same command goes on from there")
            }
            Self::ProblemNeedsChange { fault } => {
                write!(
                    out,
                    "the problem needs a change before it can be graded: {fault}"
                )
            }
        }
    }
}

fn guessed_inputs(problem: &str, has_format: bool) -> String {
    if has_format {
        format!(
            "--explain makes inputs for {problem} by a format inferred from its cases; \
             `gradekit infer` prints it"
        )
    } else {
        format!(
            "no format fits the cases of {problem}, so --explain only edits them; write \
             input.format to get more"
        )
    }
}
