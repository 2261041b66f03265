//! What a look at a program's use of memory found.

use serde::{Deserialize, Serialize};

use super::Place;

/// The result on one case, as the journal keeps it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum MemoryCheck {
    Clean,
    Faulty(MemoryFault),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MemoryFault {
    pub kind: MemoryFaultKind,
    /// The innermost line of the student's own. A build without `-g` has none.
    pub place: Option<Place>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum MemoryFaultKind {
    /// The place is where the lost memory was allocated.
    Leak,
    /// Memory that was never freed, though a pointer still leads to it.
    StillReachable,
    InvalidAccess,
    InvalidFree,
}
