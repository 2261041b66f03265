//! Each LMS's download, and the TA's own pattern.
