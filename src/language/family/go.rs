//! Go.

use super::Family;
use crate::language::trace::TraceSigns;

pub struct Go;

impl Family for Go {
    fn name(&self) -> &'static str {
        "go"
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            stack_overflow: &["stack overflow"],
            missing_file: &["no such file"],
            ..TraceSigns::default()
        }
    }
}
