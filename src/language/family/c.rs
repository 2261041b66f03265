//! C and C++.

use super::Family;
use crate::language::trace::TraceSigns;

pub struct C;

impl Family for C {
    fn name(&self) -> &'static str {
        "c"
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            missing_file: &["No such file"],
            ..TraceSigns::default()
        }
    }
}
