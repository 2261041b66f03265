//! Each [`Advice`] as a code, which scripts may rely on, and in words.

use std::fmt;

use crate::model::results::{Advice, Exception, Variable};

impl Advice {
    pub fn code(&self) -> &str {
        match self {
            Self::NoOutput | Self::SometimesNoOutput => "no-output",
            Self::NeverCalled { .. } => "never-called",
            Self::NegativeZero => "negative-zero",
            Self::ExtraOutput => "extra-output",
            Self::WhiteSpace => "white-space",
            Self::LetterCase => "letter-case",
            Self::Recursion => "recursion",
            Self::SlowLine { .. } => "slow-line",
            Self::Growth { .. } => "growth",
            Self::HeapFull => "heap",
            Self::Idle => "idle",
            Self::Flush => "flush",
            Self::NoOutputFile { .. } => "no-output-file",
            Self::ReadsFile { .. } => "reads-file",
            Self::Exception(_)
            | Self::SecretException { .. }
            | Self::ExceptionWithVariables { .. } => "exception",
            Self::MissingFunction { .. } | Self::UnreachableFunction { .. } => "missing-function",
            Self::OffBy(_) => "off-by",
            Self::OutputNeverChanges | Self::SameWrongOutput => "same-output",
            Self::Fault { fault, .. } => fault.code(),
            Self::ReadsUnsetMemory => "uninitialised",
            Self::PassesInOtherBuild { .. } => "other-build",
            Self::Worded { code, .. } => code,
        }
    }
}

/// What was seen comes first, in a sentence that can stand alone, and then what to do.
impl fmt::Display for Advice {
    #[expect(
        clippy::too_many_lines,
        reason = "it is a table, with one arm for each sentence"
    )]
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoOutput => out.write_str(
                "The program printed nothing. Print the answer to standard output, and flush any \
                 buffer before it ends.",
            ),
            Self::SometimesNoOutput => out.write_str(
                "On some inputs the program printed nothing. Look for a way through it that ends \
                 without printing the answer.",
            ),
            Self::NeverCalled { name, line } => write!(
                out,
                "Line {line} defines `{name}`, but nothing calls it, so nothing is printed. Read \
                 the input, call it, and print the answer."
            ),
            Self::NegativeZero => out.write_str(
                "A zero is printed with a minus sign, as in -0.00. Set a result that rounds to \
                 zero to 0 before printing it.",
            ),
            Self::ExtraOutput => out.write_str(
                "The answer is there, but so is other text. Remove prompts, and send debug prints \
                 to standard error.",
            ),
            Self::WhiteSpace => out.write_str(
                "Only the white space differs. Check the blanks, line breaks and empty lines.",
            ),
            Self::LetterCase => out.write_str(
                "Only upper and lower case differ. Spell the output exactly as the statement does.",
            ),
            Self::Recursion => out.write_str(
                "The recursion went so deep that the stack overflowed. Check that it ends, or use \
                 a loop with a stack or queue.",
            ),
            Self::SlowLine { line, kind } => super::timeout::slow_line(out, *line, *kind),
            Self::Growth { growth, measure } => super::timeout::growth(out, *growth, *measure),
            Self::HeapFull => out.write_str(
                "The heap is full. Look for a queue or list that keeps growing, or an array that \
                 is too large.",
            ),
            Self::Idle => out.write_str(
                "The program waited instead of computing. Remove sleeps and pauses, and read only \
                 the input that there is.",
            ),
            Self::Flush => out.write_str(
                "Both sides were waiting. Flush standard output after each line: fflush(stdout), \
                 std::endl or flush=True.",
            ),
            Self::NoOutputFile { file } => {
                write!(
                    out,
                    "The answer must be written to the file {file}, not printed."
                )
            }
            Self::ReadsFile {
                place,
                path,
                provided,
            } => {
                write!(
                    out,
                    "Line {} of {} opens the file \"{path}\", which is not there when it is graded. ",
                    place.line, place.file
                )?;
                match provided {
                    Some(file) => write!(out, "Open {file} in the working folder instead."),
                    None if is_in_working_folder(path) => out.write_str(
                        "Read from standard input instead. If the input is meant to be in that \
                         file, the problem needs `[io] input`.",
                    ),
                    None => write!(out, "Read from standard input instead."),
                }
            }
            Self::Exception(Exception {
                name,
                message,
                place,
                ..
            }) => {
                write!(out, "The program ended with an uncaught {name}")?;
                if let Some(place) = place {
                    write!(out, " at {place}")?;
                }
                end_with_message(out, message.as_deref())
            }
            Self::SecretException { name, line } => {
                let name = name.as_deref().unwrap_or("exception");
                write!(out, "The program ended with an uncaught {name}")?;
                if let Some(line) = line {
                    write!(out, " at line {line}")?;
                }
                out.write_str(". Its message is withheld, as the case is secret.")
            }
            Self::ExceptionWithVariables {
                name,
                message,
                line,
                case,
                variables,
            } => {
                write!(
                    out,
                    "The program ended with an uncaught {name} at line {line}"
                )?;
                end_with_message(out, message.as_deref())?;
                let variables: Vec<_> = variables.iter().map(ToString::to_string).collect();
                let variables = variables.join(", ");
                match case {
                    Some(case) => write!(out, " There, on case {case}, {variables}."),
                    None => write!(out, " There, on the small input, {variables}."),
                }
            }
            Self::MissingFunction { name, near_miss } => {
                write!(
                    out,
                    "The tests use `{name}`, which your code does not define. "
                )?;
                match near_miss {
                    Some(near) => write!(
                        out,
                        "Line {} has `{}`; if that is it, rename it.",
                        near.line, near.name
                    ),
                    None => write!(out, "Define it, spelled exactly as the statement does."),
                }
            }
            Self::UnreachableFunction { name } => write!(
                out,
                "The tests cannot use your `{name}` as it is defined. Give it the parameters and \
                 the place that the statement does, and make it public or export it."
            ),
            Self::OffBy(offset) => write!(
                out,
                "Every wrong answer is too {} by exactly {}. Check what is counted at the start \
                 and at the end.",
                if *offset > 0 { "large" } else { "small" },
                offset.unsigned_abs()
            ),
            Self::OutputNeverChanges => out.write_str(
                "The output never changes with the input. Check that the input is read, and that \
                 no sample is pasted into the code.",
            ),
            Self::SameWrongOutput => out.write_str(
                "Every failing case gets the same wrong output. Look for a starting value or a \
                 \"not found\" that is printed as the answer.",
            ),
            Self::Fault { line, fault } => fault.write(*line, out),
            Self::ReadsUnsetMemory => out.write_str(
                "The result changes with what happens to be in memory. Give each variable and \
                 array a value before it is read, and end each string with '\\0'.",
            ),
            Self::PassesInOtherBuild {
                needs_no_optimisation,
            } => write!(
                out,
                "The program passes this input when it is {}, so it may work on your machine. It \
                 relies on something that the language does not promise.",
                if *needs_no_optimisation {
                    "built without optimisation (-O0)"
                } else {
                    "linked dynamically (without -static)"
                }
            ),
            Self::Worded { text, .. } => out.write_str(text),
        }
    }
}

fn is_in_working_folder(path: &str) -> bool {
    !path.starts_with(['/', '…', '~']) && !path.contains([':', '\\']) && !path.contains("..")
}

fn end_with_message(out: &mut fmt::Formatter<'_>, message: Option<&str>) -> fmt::Result {
    match message {
        Some(message) if message.ends_with(['.', '?', '!', '…']) => write!(out, ": {message}"),
        Some(message) => write!(out, ": {message}."),
        None => out.write_str("."),
    }
}

/// "`i` is 3", or "`a` is a list of 2 ([5, 7])".
impl fmt::Display for Variable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = &self.type_name;
        write!(out, "`{}` is ", self.name)?;
        match (self.length, &self.value) {
            (Some(0), _) => write!(out, "an empty {kind}"),
            (Some(length), Some(value)) => write!(out, "a {kind} of {length} ({value})"),
            (Some(length), None) => write!(out, "a {kind} of {length}"),
            (None, Some(value)) => out.write_str(value),
            (None, None) => write!(out, "of type {kind}"),
        }
    }
}
