//! Work that many programs of one language can share. A family describes it, and `build` runs it.
//!
//! It only ever saves time: a program compiles to the same without it.

use std::path::PathBuf;

use super::source::{SourceFile, Staged};

pub enum SharedWork {
    Header(SharedHeader),
    Batch(BatchCompiler),
}

/// A header that is compiled once, into a folder that each program's compiler then searches.
pub struct SharedHeader {
    pub staged: Staged,
    /// With that folder's path for `{folder}`, this makes a compiler use it.
    pub flag: &'static str,
    /// Its programs come one by one, in command after command, and never as a class.
    pub is_wanted_singly: bool,
}

/// What a compiler made of one program: each file's relative path and content.
pub type CompiledFiles = Vec<(PathBuf, Vec<u8>)>;

/// A program for the language's runtime that compiles many programs in one process.
pub struct BatchCompiler {
    /// It is put in the working folder.
    pub source: SourceFile,
    /// For the runtime.
    pub arguments: Vec<String>,
    /// Makes its standard input.
    pub write_request: fn(&[&Staged]) -> Vec<u8>,
    /// Reads its standard output: the files of each program in turn, and none for one that failed.
    /// The list ends early where the batch did.
    pub read_answer: fn(&[u8]) -> Vec<CompiledFiles>,
}
