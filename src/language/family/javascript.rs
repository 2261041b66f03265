//! JavaScript on Node.

use super::Family;
use crate::language::trace::TraceSigns;

pub struct Javascript;

impl Family for Javascript {
    fn name(&self) -> &'static str {
        "javascript"
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            stack_overflow: &["Maximum call stack"],
            library_frame: &["node:"],
            hidden_frame: &["node:internal"],
            missing_file: &["ENOENT"],
            ..TraceSigns::default()
        }
    }
}
