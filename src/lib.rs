//! Grades judge-style submissions.
#![allow(dead_code, unused_imports)]
mod builtin;
mod compare;
mod error;
mod files;
mod model;
mod score;
mod text;
