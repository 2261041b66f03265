//! A course's own commands to build and run a hand-in.

use super::Case;
use super::settings::Layers;
use crate::error::Result;

#[derive(Debug, Clone, Default)]
pub struct Commands {}

pub fn read(_layers: &Layers, _cases: &[Case]) -> Result<Commands> {
    Ok(Commands::default())
}
