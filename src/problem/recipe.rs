//! How a package's generator makes a case that has no files.

use super::Source;

/// One run of a generator, which gives one case.
#[derive(Debug, Clone)]
pub struct Recipe {
    pub generator: Source,
    pub args: Vec<String>,
    pub input: Product,
    /// `None` where the case has its answer already, or the reference gives it.
    pub answer: Option<Product>,
}

impl Recipe {
    /// The usual kind, in which the generator prints the input.
    pub fn new(generator: Source, args: Vec<String>) -> Self {
        Self {
            generator,
            args,
            input: Product::Stdout,
            answer: None,
        }
    }
}

/// Where a generator puts a text.
#[derive(Debug, Clone, PartialEq)]
pub enum Product {
    Stdout,
    Stderr,
    /// In its working folder.
    File(String),
}
