//! Grades judge-style submissions.
#![allow(dead_code, unused_imports)]
mod builtin;
mod cancel;
mod compare;
mod error;
mod files;
mod language;
mod model;
mod problem;
mod sandbox;
mod score;
mod text;
