//! Python and PyPy.

use super::Family;
use crate::language::trace::TraceSigns;

pub struct Python;

impl Family for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            stack_overflow: &["RecursionError"],
            dead_thread: &["Exception in thread"],
            innermost_last: &["Traceback (most recent call last)"],
            missing_file: &["FileNotFound"],
            ..TraceSigns::default()
        }
    }
}
