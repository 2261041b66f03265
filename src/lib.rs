//! Grades judge-style submissions.
#![allow(dead_code, unused_imports)]
mod build;
mod builtin;
mod cancel;
mod compare;
mod error;
mod files;
mod judge;
mod language;
mod model;
mod problem;
mod sandbox;
mod score;
mod submission;
mod text;
