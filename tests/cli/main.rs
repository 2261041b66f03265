//! Tests that drive the real binary, with real compilers and real processes.

mod architecture;
mod archives;
mod audit;
mod bad_input;
mod browser;
mod building;
mod cases;
mod checkers;
mod class;
mod comparing;
mod course_layouts;
mod declared_cases;
mod diagnosis;
mod documents;
mod drivers;
mod encodings;
mod exports;
mod feedback_page;
mod first_minute;
mod generated_cases;
mod gradebooks;
mod gradescope;
mod hand_in_files;
mod hints;
mod infer;
mod input_format;
mod intake;
mod interactive;
#[cfg(target_os = "linux")]
mod isolation;
mod kattis;
mod languages;
mod library_checker;
mod listen;
#[cfg(target_os = "linux")]
mod machine;
mod marks;
mod polygon;
#[cfg(target_os = "linux")]
mod probe;
mod problem_folders;
mod problems;
mod projects;
mod recipes;
mod released;
mod rules;
#[cfg(target_os = "linux")]
mod running;
mod runtimes;
mod scoring;
mod setter;
mod settings;
mod shrinking;
mod small_bugs;
mod snapshots;
mod solve;
mod standards;
mod stress;
mod suites;
mod support;
mod talking;
mod term;
mod terminal;
mod testcase_ac;
mod trust;
mod watch;
