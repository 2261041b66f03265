//! Rust.

use super::Family;
use crate::language::trace::TraceSigns;

pub struct Rust;

impl Family for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            stack_overflow: &["overflowed its stack"],
            missing_file: &["No such file"],
            nameless_complaint: &["Os {"],
            ..TraceSigns::default()
        }
    }
}
