//! Unit tests: a command that writes JUnit XML, in which each test is a case.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Case;
use super::settings::Layers;
use crate::error::Result;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SuiteTable {
    /// Its cases are named NAME/TEST.
    pub name: String,
    pub run: Vec<String>,
    /// The JUnit XML that the command writes.
    pub report: String,
}

/// One test of a suite, which a case stands for.
#[derive(Debug, Clone, Serialize)]
pub struct SuiteTest {}

pub fn add_cases(_layers: &Layers, _cases: &mut Vec<Case>) -> Result<()> {
    Ok(())
}
