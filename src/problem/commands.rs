//! A course's own commands to build and run a hand-in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Case;
use super::settings::{Layer, Layers};
use crate::error::{Error, Result};

/// What `[submission]` says about building and running, and what follows from the cases.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Commands {
    /// Builds the whole hand-in. An empty command takes the hand-in as it is.
    pub build: Option<Vec<String>>,
    /// Starts the program, in a copy of its built folder.
    pub run: Option<Vec<String>>,
    /// Some case or suite has a command of its own, which may name the hand-in's files.
    pub some_cases_have_their_own: bool,
    /// No case starts the program itself, so the hand-in needs no place to start in.
    pub all_cases_have_their_own: bool,
    pub surroundings: Surroundings,
}

/// What a course gives every build and program, beyond its tools.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Surroundings {
    /// Absolute, with no links in them.
    pub read_only: Vec<PathBuf>,
    pub env: BTreeMap<String, String>,
}

impl Commands {
    /// Whether a hand-in may be taken as a whole tree, and not only for its sources.
    pub fn may_take_trees(&self) -> bool {
        self.build.is_some() || self.run.is_some()
    }

    /// Whether what a student calls their files can change a result.
    pub fn names_matter(&self) -> bool {
        self.may_take_trees() || self.some_cases_have_their_own
    }
}

/// `root` is the problem's folder.
pub fn read(layers: &Layers, cases: &[Case], root: &Path) -> Result<Commands> {
    let has_suites = layers
        .get(|it| it.suite.as_ref())
        .is_some_and(|suites| !suites.is_empty());
    let is_suite_test = |case: &Case| case.options.suite_test.is_some();
    let has_own_command = |case: &Case| is_suite_test(case) || case.options.command.is_some();
    let some_cases_have_their_own = has_suites || cases.iter().any(has_own_command);

    let mut build = command("build", layers.find(|it| it.submission.build.clone()))?;
    // A suite's command compiles what it tests.
    if build.is_none() && has_suites && cases.iter().all(is_suite_test) {
        build = Some(Vec::new());
    }
    Ok(Commands {
        build,
        run: command("run", layers.find(|it| it.submission.run.clone()))?,
        some_cases_have_their_own,
        all_cases_have_their_own: some_cases_have_their_own && cases.iter().all(has_own_command),
        surroundings: Surroundings {
            read_only: read_only(layers, root)?,
            env: env(layers)?,
        },
    })
}

fn command(key: &str, found: Option<(Vec<String>, &Layer)>) -> Result<Option<Vec<String>>> {
    let Some((words, layer)) = found else {
        return Ok(None);
    };
    let fault = |title, help| Err(Error::usage(layer.fault(&["submission", key], title, help)));
    match &words[..] {
        [] if key == "build" => {}
        [] => {
            return fault(
                "this command is empty",
                "name a program, such as [\"./hello\"]",
            );
        }
        [first, ..] if first.is_empty() || words.iter().any(|word| word.contains('\0')) => {
            return fault(
                "this command names no program",
                "start it with one, such as \"make\"",
            );
        }
        [only] if only.contains(' ') && !Path::new(only).is_file() => {
            return fault(
                "this command is one word with spaces in it",
                "write each word by itself, as in [\"make\", \"all\"], or use [\"sh\", \"-c\", \"…\"]",
            );
        }
        _ => {}
    }
    Ok(Some(words))
}

fn read_only(layers: &Layers, root: &Path) -> Result<Vec<PathBuf>> {
    let Some((names, layer)) = layers.find(|it| it.submission.read_only.as_ref()) else {
        return Ok(Vec::new());
    };
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let mut folders = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let key = ["submission", "read_only", &index.to_string()];
        let fault = |title: &str, help| Err(Error::usage(layer.fault(&key, title, help)));
        let named = match (name.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => layer.folder().join(name),
        };
        let folder = match named.canonicalize() {
            Ok(folder) => folder,
            Err(cause) => {
                let title = format!("this folder cannot be read ({cause})");
                return fault(&title, "a relative path starts from this file's folder");
            }
        };
        if folder.starts_with(&root) || root.starts_with(&folder) {
            return fault(
                "programs must not see the problem's folder, which has the answers",
                "name a folder apart from it, or give hand-ins these files with `include`",
            );
        }
        folders.push(folder);
    }
    Ok(folders)
}

fn env(layers: &Layers) -> Result<BTreeMap<String, String>> {
    let Some((variables, layer)) = layers.find(|it| it.submission.env.as_ref()) else {
        return Ok(BTreeMap::new());
    };
    for (name, value) in variables {
        if name.is_empty() || name.contains(['=', '\0']) || value.contains('\0') {
            return Err(Error::usage(layer.fault(
                &["submission", "env", name],
                "no variable can have this name and value",
                "write it as in env = { CFLAGS = \"-O2\" }",
            )));
        }
    }
    Ok(variables.clone())
}
