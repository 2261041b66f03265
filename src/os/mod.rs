//! The few things outside the sandbox that differ between operating systems.
