//! How checkers and interactors are called, and what their answers mean.
//!
//! Each protocol is one file that implements [`Convention`]. Nothing here runs a program or reads
//! a file: the judge does that, hands over a [`Reply`], and gets a [`Decision`] or a [`Fault`].

mod boj;
mod cms;
mod decision;
mod dmoj;
mod fault;
mod kattis;
mod score;
#[cfg(test)]
mod testing;
mod testlib;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::decision::Decision;
pub use self::fault::Fault;
pub use self::score::{ScoreUnit, Stakes};

/// How a checker or interactor is called, and how it answers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Boj,
    Cms,
    // Only a package can ask for these.
    #[serde(skip_deserializing, rename = "dmoj")]
    #[schemars(skip)]
    DmojChecker,
    #[serde(skip_deserializing, rename = "dmoj")]
    #[schemars(skip)]
    DmojInteractor,
}

impl Protocol {
    /// The rules that go by this name.
    pub fn convention(self) -> &'static dyn Convention {
        match self {
            Self::Testlib => &testlib::Testlib,
            Self::Kattis => &kattis::Kattis,
            Self::Boj => &boj::Boj,
            Self::Cms => &cms::Cms,
            Self::DmojChecker => &dmoj::Dmoj::Checker,
            Self::DmojInteractor => &dmoj::Dmoj::Interactor,
        }
    }
}

/// What one protocol lays down for a checker or an interactor.
///
/// All methods are pure. A reply that the protocol does not provide for must be a [`Fault`] and
/// never a wrong answer, because a broken checker must not cost a student marks.
pub trait Convention {
    /// The first arguments of the call, in order. The case's own arguments follow them.
    fn arguments(&self) -> &'static [Argument];

    /// The name in which an argument's path must end, where programs may rely on that.
    fn file_name(&self, _argument: Argument) -> Option<&'static str> {
        None
    }

    /// What the reply means for a case with these stakes.
    fn interpret(&self, reply: &Reply, stakes: &Stakes) -> Result<Decision, Fault>;
}

/// What an argument of a checker is the path of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Argument {
    /// The case's input.
    Input,
    /// The expected output.
    Answer,
    /// The submission's output, or for an interactor a file to write. A checker that is not given
    /// this argument reads the output from its standard input.
    Output,
    /// A folder to leave files in. They are part of the reply, and a next pass gets them back.
    Folder,
}

/// All that a checker or interactor said, after it ended by itself and within its limits.
#[derive(Debug, Clone, Default)]
pub struct Reply {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
    /// The start of each file that it left in its [`Argument::Folder`].
    pub files: BTreeMap<PathBuf, String>,
}

impl Reply {
    fn file(&self, name: &str) -> Option<&str> {
        self.files.get(Path::new(name)).map(String::as_str)
    }
}
