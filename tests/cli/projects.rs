//! Hand-ins that are built by a course's own command.
