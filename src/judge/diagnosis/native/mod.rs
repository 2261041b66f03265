//! C and C++.

use super::Failure;
use crate::error::Result;
use crate::judge::Judge;
use crate::model::results::Hint;

impl Judge<'_> {
    pub(super) fn native_findings(&self, _failure: &Failure<'_>) -> Result<Vec<Hint>> {
        Ok(Vec::new())
    }
}
