//! What is known of each family of languages, beyond its table.

mod c;
mod go;
mod javascript;
mod jvm;
mod plain;
mod python;
mod rust;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::trace::TraceSigns;

/// Languages whose sources, toolchains and stack traces are read in the same way.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FamilyName {
    C,
    Jvm,
    Python,
    Javascript,
    Rust,
    Go,
    Plain,
}

pub(super) const ALL: [&dyn Family; 7] = [
    &c::C,
    &jvm::Jvm,
    &python::Python,
    &javascript::Javascript,
    &rust::Rust,
    &go::Go,
    &plain::Plain,
];

impl FamilyName {
    pub(super) fn family(self) -> &'static dyn Family {
        match self {
            Self::C => &c::C,
            Self::Jvm => &jvm::Jvm,
            Self::Python => &python::Python,
            Self::Javascript => &javascript::Javascript,
            Self::Rust => &rust::Rust,
            Self::Go => &go::Go,
            Self::Plain => &plain::Plain,
        }
    }
}

pub(super) trait Family: Sync {
    fn name(&self) -> &'static str;

    fn trace_signs(&self) -> TraceSigns;
}
