//! Faults of the machine, which never cost a mark.
