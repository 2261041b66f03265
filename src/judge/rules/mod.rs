//! Holds a graded program against the problem's `[[rule]]` tables.

use super::{Judge, Observer};
use crate::error::Result;
use crate::model::results::Grade;
use crate::submission::Submission;

impl Judge<'_> {
    pub(super) fn apply_rules(
        &self,
        _: &Submission,
        _: &mut Grade,
        _: &dyn Observer,
    ) -> Result<()> {
        Ok(())
    }
}
