//! The cases that `[[case]]` tables declare, or say more about.

use super::Case;
use super::settings::Layers;
use crate::error::Result;

pub fn apply(_layers: &Layers, _cases: &mut Vec<Case>) -> Result<()> {
    Ok(())
}
