//! Each [`Fault`] of a C or C++ program as a code, and in words.

use std::fmt;

use crate::model::results::{Fault, Unset};

impl Fault {
    pub(super) fn code(&self) -> &'static str {
        match self {
            Self::Warning { .. } | Self::NoReturn { .. } => "compiler-warning",
            Self::Index { .. }
            | Self::OutOfBounds
            | Self::EmptyContainer
            | Self::LibraryMisuse
            | Self::UnendedString
            | Self::NullPointer
            | Self::BadAddress
            | Self::Dangling
            | Self::BadFree
            | Self::StackOverflow {
                is_recursion: false,
            } => "memory-error",
            Self::StackOverflow { is_recursion: true } => "recursion",
            Self::Overflow { .. } | Self::Conversion | Self::Shift | Self::DivisionByZero => {
                "overflow"
            }
            Self::Thrown { .. } | Self::FailedAssertion => "exception",
            Self::Uninitialised(_) => "uninitialised",
        }
    }

    #[expect(
        clippy::too_many_lines,
        reason = "it is a table, with one arm for each sentence"
    )]
    pub(super) fn write(&self, line: u32, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Warning { message } => {
                write!(out, "The compiler warns about line {line}: {message}.")
            }
            Self::NoReturn { function } => write!(
                out,
                "The compiler warns that {} can end on line {line} without returning a value. \
                 Return one on every path, or declare the function `void`.",
                function
                    .as_ref()
                    .map_or("a function".to_owned(), |name| format!("`{name}`"))
            ),
            Self::Index { index, length } => write!(
                out,
                "Line {line} uses index {index} of an array of length {length}. Its indexes are 0 \
                 to {}.",
                length.saturating_sub(1)
            ),
            Self::OutOfBounds => write!(
                out,
                "Line {line} reads or writes outside an array, a string or a container. Check the \
                 index and the size."
            ),
            Self::EmptyContainer => write!(
                out,
                "Line {line} takes an element from a container that is empty. Check `empty()` first."
            ),
            Self::LibraryMisuse => write!(
                out,
                "Line {line} calls the standard library in a way that it does not allow. Check the \
                 arguments, and that the object holds a value."
            ),
            Self::UnendedString => write!(
                out,
                "Line {line} reads past the end of a string, into memory that is no part of it. \
                 End the string with '\\0', and leave room for that."
            ),
            Self::NullPointer => write!(
                out,
                "Line {line} follows a null pointer. Check that it points to something first."
            ),
            Self::BadAddress => write!(
                out,
                "Line {line} uses memory that is not the program's. Check its indexes and pointers."
            ),
            Self::Dangling => write!(
                out,
                "Line {line} uses memory that was freed, or a variable that no longer exists. Look \
                 for a pointer, a reference or an iterator that is kept too long."
            ),
            Self::BadFree => write!(
                out,
                "Line {line} frees memory that was already freed, or that was not allocated so."
            ),
            Self::StackOverflow { is_recursion: true } => write!(
                out,
                "The recursion on line {line} went so deep that the stack overflowed. Check that \
                 it ends, or use a loop."
            ),
            Self::StackOverflow {
                is_recursion: false,
            } => write!(
                out,
                "The local variables of the function at line {line} do not fit on the stack. Make \
                 its arrays smaller."
            ),
            Self::Overflow {
                calculation,
                is_widest_type,
            } => {
                match calculation {
                    Some(calculation) => write!(out, "Line {line} computes {calculation}, which")?,
                    None => write!(out, "Line {line} computes a number that")?,
                }
                out.write_str(if *is_widest_type {
                    " does not fit in 64 bits. Keep the numbers smaller along the way."
                } else {
                    " does not fit in an `int`. If it is meant to be that large, compute it in \
                     `long long`."
                })
            }
            Self::Conversion => write!(
                out,
                "Line {line} turns a floating-point number into an integer type that cannot hold \
                 it. Check its size, and look for a division by zero."
            ),
            Self::Shift => write!(
                out,
                "Line {line} shifts by a negative count, or by more bits than its type has. For \
                 counts from 32 to 63, shift a `long long`, such as `1LL`."
            ),
            Self::DivisionByZero => write!(
                out,
                "Line {line} divides by zero, or takes a remainder by zero. Check the divisor first."
            ),
            Self::Thrown { name, message } => {
                let name = name.as_deref().unwrap_or("exception");
                write!(out, "Line {line} ended the program with an uncaught {name}")?;
                match message {
                    Some(message) => write!(out, ": {}.", message.trim_end_matches('.')),
                    None => out.write_str("."),
                }
            }
            Self::FailedAssertion => write!(out, "The assertion on line {line} failed."),
            Self::Uninitialised(unset) => unset.write(line, out),
        }
    }
}

impl Unset {
    fn write(&self, line: u32, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let uses = format!("Line {line} uses a value that was never set");
        match self {
            Self::Variable { name, declared_on } => {
                write!(
                    out,
                    "Line {line} uses `{name}` before it has a value. Give it one where it is declared"
                )?;
                match declared_on {
                    Some(declared) => write!(out, ", on line {declared}."),
                    None => out.write_str("."),
                }
            }
            Self::Allocated { on } => write!(
                out,
                "{uses}. It comes from the memory allocated on line {on}, which does not start as \
                 zeros."
            ),
            Self::Local { function_on } => write!(
                out,
                "{uses}. It comes from a local variable or array of the function at line \
                 {function_on}, and those do not start as zeros."
            ),
            Self::UsedElsewhere => write!(
                out,
                "A value from the code at line {line} is used, but was never set. Local variables \
                 and allocated memory do not start as zeros."
            ),
            Self::Unknown => write!(out, "{uses}. Give each variable a value before it is read."),
        }
    }
}
