//! `[[rule]]`: what a program must do or leave, besides giving the right output.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::Amount;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleTable {
    /// Shown to the student.
    pub name: String,
    /// Names that the code may not use.
    #[serde(default)]
    pub forbid: Vec<String>,
    /// Names that the code must use.
    #[serde(default)]
    pub require: Vec<String>,
    /// No leak and no invalid access, in C or C++.
    #[serde(default)]
    pub memory: bool,
    /// A share of the full score, or points.
    pub penalty: Amount,
}
