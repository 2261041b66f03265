//! Builds and runs that report a program's faults as they happen.
