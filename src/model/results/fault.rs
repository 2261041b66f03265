//! What a compiler or a tool can find on one line of a C or C++ program.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Fault {
    /// In the compiler's words. No run has confirmed it.
    Warning {
        message: String,
    },
    NoReturn {
        function: Option<String>,
    },
    Index {
        index: i64,
        length: u64,
    },
    OutOfBounds,
    EmptyContainer,
    /// Any other assertion of the standard library failed.
    LibraryMisuse,
    /// A function of the library read a string beyond its last character.
    UnendedString,
    NullPointer,
    BadAddress,
    /// The memory was freed, or its variable is gone.
    Dangling,
    BadFree,
    StackOverflow {
        is_recursion: bool,
    },
    /// The `calculation` is such as "65536 * 65536".
    Overflow {
        calculation: Option<String>,
        is_widest_type: bool,
    },
    /// A floating-point number became an integer that cannot hold it.
    Conversion,
    Shift,
    DivisionByZero,
    Thrown {
        name: Option<String>,
        message: Option<String>,
    },
    FailedAssertion,
    Uninitialised(Unset),
}

/// What is known of a value that was never set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Unset {
    /// A line number is of the file that uses the value.
    Variable {
        name: String,
        declared_on: Option<u32>,
    },
    Allocated {
        on: u32,
    },
    /// A local variable or array of the function that starts on this line.
    Local {
        function_on: u32,
    },
    /// The staff's code uses it, so the fault's own line is where it was made.
    UsedElsewhere,
    Unknown,
}

impl Fault {
    /// The same fault without what it quotes from a run, if it quotes anything.
    pub fn without_values(&self) -> Option<Self> {
        match *self {
            Self::Index { .. } => Some(Self::OutOfBounds),
            Self::Overflow {
                calculation: Some(_),
                is_widest_type,
            } => Some(Self::Overflow {
                calculation: None,
                is_widest_type,
            }),
            Self::Thrown { name: Some(_), .. } => Some(Self::Thrown {
                name: None,
                message: None,
            }),
            _ => None,
        }
    }
}
