//! How a package's generator makes a case that has no files.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::{Case, Problem, Source};
use crate::files::Keeper;
use crate::text;

/// One run of a generator, which gives one case.
#[derive(Debug, Clone)]
pub struct Recipe {
    pub generator: Source,
    pub args: Vec<String>,
    pub input: Product,
    /// `None` where the case has its answer already, or the reference gives it.
    pub answer: Option<Product>,
    /// Other arguments, which are tried in turn for as long as the generator fails.
    pub retries: Vec<Vec<String>>,
    /// A file in which the generator may describe its case. Arguments in it would come too late.
    pub settings_file: Option<String>,
}

impl Recipe {
    /// The usual kind, in which the generator prints the input.
    pub fn new(generator: Source, args: Vec<String>) -> Self {
        Self {
            generator,
            args,
            input: Product::Stdout,
            answer: None,
            retries: Vec::new(),
            settings_file: None,
        }
    }
}

/// Where a generator puts a text.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Product {
    Stdout,
    Stderr,
    /// In its working folder.
    File(String),
    /// That file if it writes one, and else its standard output.
    FileOrStdout(String),
    /// That file, or an empty text. As an answer, an empty one is left to the reference.
    FileIfAny(String),
}

/// An input or an answer that was made, and lies outside the package.
#[derive(Debug, Clone)]
pub struct MadeFile {
    pub(super) path: PathBuf,
    pub(super) size: u64,
    _keeper: Arc<dyn Keeper>,
}

impl MadeFile {
    /// The file at `path`, which stays there for as long as `keeper` lives.
    pub fn new(path: PathBuf, keeper: Arc<dyn Keeper>) -> io::Result<Self> {
        Ok(Self {
            size: path.metadata()?.len(),
            path,
            _keeper: keeper,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.size == 0
    }
}

impl Problem {
    /// Whether `case` has no answer yet, and the package means it to be made.
    pub fn makes_answer_of(&self, case: &Case) -> bool {
        let is_in_recipe = case.recipe.as_ref().is_some_and(|it| it.answer.is_some());
        case.lacks_answer() && (self.authoring.makes_answers || is_in_recipe)
    }

    /// A generator's call as a person would type it in the problem's folder.
    pub fn command_line(&self, generator: &Source, args: &[String]) -> String {
        let inside = generator
            .path()
            .and_then(|it| it.strip_prefix(self.root()).ok());
        let mut line = inside.map_or_else(|| generator.label(), text::name_of);
        for arg in args {
            line += &format!(" {}", text::shell_word(arg));
        }
        text::one_line(line).to_string()
    }
}
