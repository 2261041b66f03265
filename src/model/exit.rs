//! How a program is meant to end.

use std::fmt;
use std::str::FromStr;

use super::units::setting;

/// The exit codes that pass. A crash never does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ExpectedExit {
    Code(u8),
    NonZero,
    Any,
}

impl ExpectedExit {
    pub fn allows(self, code: i32) -> bool {
        match self {
            Self::Code(expected) => code == i32::from(expected),
            Self::NonZero => code != 0,
            Self::Any => true,
        }
    }
}

impl Default for ExpectedExit {
    fn default() -> Self {
        Self::Code(0)
    }
}

impl FromStr for ExpectedExit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "nonzero" => Ok(Self::NonZero),
            "any" => Ok(Self::Any),
            _ => text.parse().map(Self::Code).map_err(|_| {
                format!("`{text}` is not an exit code; write 0 to 255, \"nonzero\" or \"any\"")
            }),
        }
    }
}

impl fmt::Display for ExpectedExit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => code.fmt(out),
            Self::NonZero => out.write_str("nonzero"),
            Self::Any => out.write_str("any"),
        }
    }
}

setting!(ExpectedExit, "nonzero");
