//! Users' own languages.

use super::Family;
use crate::language::trace::TraceSigns;

pub struct Plain;

impl Family for Plain {
    fn name(&self) -> &'static str {
        "plain"
    }

    fn trace_signs(&self) -> TraceSigns {
        TraceSigns {
            ..TraceSigns::default()
        }
    }
}
