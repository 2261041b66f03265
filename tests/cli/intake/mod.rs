//! From downloads and rosters to students.

mod archives;
mod downloads;
mod feedback_zips;
mod guard;
mod import_files;
mod layouts;
mod problem_sets;
mod rosters;
mod teams;
