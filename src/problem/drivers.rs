//! The staff's files that `[submission]` lays over a hand-in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Included;
use super::settings::Layers;
use crate::error::Result;

/// What differs for the submissions in one language.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DriverTable {
    pub include: Option<String>,
    pub name: Option<String>,
}

/// What is added to a submission, and what its file is called beside that.
#[derive(Debug, Clone, Default)]
pub struct Drivers {}

/// `included` starts as the layout's.
pub fn read(_layers: &Layers, _included: &mut Vec<Included>) -> Result<Drivers> {
    Ok(Drivers::default())
}
