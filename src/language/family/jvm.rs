//! Java and Kotlin.

use super::Family;
use crate::language::trace::TraceSigns;

pub struct Jvm;

impl Family for Jvm {
    fn name(&self) -> &'static str {
        "jvm"
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            stack_overflow: &["StackOverflowError"],
            dead_thread: &["Exception in thread"],
            library_frame: &["java.base/", "at kotlin."],
            missing_file: &["FileNotFound", "NoSuchFile"],
            ..TraceSigns::default()
        }
    }
}
