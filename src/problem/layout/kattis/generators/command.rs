//! A generator's call, with the very seed that BAPCtools would give it.

use std::path::PathBuf;

use regex_lite::Regex;
use sha2::{Digest, Sha512};

use super::FOLDER;
use super::rule::Rule;
use crate::error::Result;
use crate::files::{self, file_name};
use crate::problem::{Product, Recipe, Source, SourcePath};

/// What `{name}` stands for, and what the files are called that a generator may write.
const CASE_NAME: &str = "testcase";
/// Seeds lie below this.
const SEEDS: u32 = 1 << 31;
/// A generator that fails this often has a bug, whatever `retries` allows.
const MOST_TRIES: u32 = 1000;

impl Rule<'_> {
    /// How `command` makes the case with this `{count}`.
    pub(super) fn recipe(&self, command: &str, count: Option<i64>) -> Result<Recipe> {
        let mut command = self.package.constants.fill_in(command);
        if let Some(count) = count {
            command = command.replace("{count}", &count.to_string());
        }
        let words = shlex::split(&command).unwrap_or_default();
        let Some((name, args)) = words.split_first() else {
            return Err(self.fault("`generate` must be a command, with each quote closed"));
        };
        let seed = seed(&self.inherited.salt, count, &command);
        let seed_pattern = Regex::new(r"\{seed(:[0-9]+)?\}").expect("the pattern is valid");
        let args_of_try = |number: u32| -> Vec<String> {
            let seed = ((seed + number) % SEEDS).to_string();
            let fill = |arg: &String| {
                seed_pattern
                    .replace_all(arg, &seed)
                    .replace("{name}", CASE_NAME)
            };
            args.iter().map(fill).collect()
        };
        let mut recipe = Recipe::new(self.generator(name)?, args_of_try(0));
        recipe.input = Product::FileOrStdout(format!("{CASE_NAME}.in"));
        recipe.answer = Some(Product::FileIfAny(format!("{CASE_NAME}.ans")));
        recipe.settings_file = Some(format!("{CASE_NAME}.yaml"));
        recipe.retries = (1..self.inherited.tries.min(MOST_TRIES))
            .map(args_of_try)
            .collect();
        Ok(recipe)
    }

    /// The files that `generators` lists under this name, or else the file or folder of the name.
    fn generator(&self, name: &str) -> Result<Source> {
        let mut paths = Vec::new();
        for file in self.generators.words(name)? {
            paths.push(self.existing(&file)?);
        }
        if paths.is_empty() {
            return Ok(Source::at(self.existing(name)?));
        }
        let path = paths.remove(0);
        Ok(Source::Path(SourcePath {
            entry: Some(file_name(&path)),
            path,
            bundle: paths,
            ..SourcePath::default()
        }))
    }

    fn existing(&self, name: &str) -> Result<PathBuf> {
        let path = self.path(name)?;
        if !path.exists() {
            return Err(self.fault(&format!("there is no {FOLDER}/{name}")));
        }
        Ok(path)
    }

    /// The path that `name` is from `generators/`. It must lie in the package.
    pub(super) fn path(&self, name: &str) -> Result<PathBuf> {
        let (folder, rest) = match name.strip_prefix("../") {
            Some(rest) => (self.package.root.to_owned(), rest),
            None => (self.package.root.join(FOLDER), name),
        };
        if !files::stays_inside(rest.as_ref()) {
            return Err(self.fault(&format!(
                "`{name}` must be a path from {FOLDER}/, within the package"
            )));
        }
        Ok(folder.join(rest))
    }
}

/// The low bits of a SHA-512. The first of several counted cases has the seed of a single one.
fn seed(salt: &str, count: Option<i64>, command: &str) -> u32 {
    let index = match count {
        None | Some(1) => String::new(),
        Some(count) => format!(":{}", count.saturating_sub(1)),
    };
    let digest: [u8; 64] = Sha512::digest(format!("{salt}{index}{}", command.trim())).into();
    let [.., a, b, c, d] = digest;
    u32::from_be_bytes([a, b, c, d]) % SEEDS
}
