//! Grades judge-style submissions.
#![allow(dead_code, unused_imports)]
mod builtin;
mod cancel;
mod compare;
mod error;
mod files;
mod model;
mod sandbox;
mod score;
mod text;
