//! From downloads and rosters to students.

mod archives;
mod downloads;
mod import_files;
mod problem_sets;
mod rosters;
