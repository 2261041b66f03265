//! A term's gradebook, from several assignments.
