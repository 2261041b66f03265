//! Files that are not saved as UTF-8.
