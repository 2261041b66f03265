//! Cases with arguments, files and exit codes.
