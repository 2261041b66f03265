//! How one set of sources is compiled and run in one language: its files, commands and tools.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::names::Names;
use super::toolchain::{InstalledTool, Toolchain};
use crate::fingerprint::Fingerprint;
use crate::language::{CLASSES, Language, Library, SourceFile, Staged, Standard};
use crate::sandbox::{PROGRAM_DIR, View};

/// The file that `{binary}` stands for. No hand-in's file has this name, since it is hidden.
pub const BINARY: &str = ".program";

#[derive(Clone)]
pub struct Recipe {
    pub language: Language,
    pub staged: Staged,
    pub names: Names,
    pub toolchain: Toolchain,
}

impl Recipe {
    /// The first of `originals` is the entry.
    pub fn new(language: &Language, originals: &[SourceFile], toolchain: Toolchain) -> Self {
        let compiler = toolchain.compiler.as_ref().map(|tool| tool.path.as_path());
        let staged = language.stage(originals, compiler);
        Self {
            language: language.clone(),
            names: Names::new(originals, &staged.files),
            staged,
            toolchain,
        }
    }

    /// A recipe for files of our own, with this one's compiler.
    pub fn for_support(&self, staged: Staged) -> Self {
        Self {
            language: self.language.clone(),
            staged,
            names: Names::default(),
            toolchain: Toolchain {
                compiler: self.toolchain.compiler.clone(),
                runtime: None,
            },
        }
    }

    /// The same recipe for another standard of its language.
    pub fn in_standard(&self, standard: &Standard) -> Self {
        let mut recipe = self.clone();
        standard.select_in(&mut recipe.staged.compile);
        recipe
    }

    /// The files and folders of this machine that its commands and its environment name.
    pub fn named_paths(&self) -> Vec<PathBuf> {
        let variables = self.language.table.env.iter().flatten();
        let values = variables.map(|(_, value)| value.as_str());
        let arguments = self.arguments().map(|word| without_short_option(word));
        values
            .chain(arguments)
            .flat_map(std::env::split_paths)
            .filter(|path| path.is_absolute())
            .collect()
    }

    fn arguments(&self) -> impl Iterator<Item = &String> {
        self.staged
            .compile
            .iter()
            .chain(self.language.run())
            .skip(1)
    }

    /// Covers all that the compiled files and the compiler's errors depend on.
    pub fn fingerprint(&self) -> Fingerprint {
        let tools = [&self.toolchain.compiler, &self.toolchain.runtime];
        let mut print = Fingerprint::of_result("recipe")
            .value(&self.staged.compile)
            .value(&self.language.table.env)
            .value(&self.language.table.is_static)
            .value(&self.language.starts_in_class())
            .value(&tools.map(|tool| tool.as_ref().map(|tool| tool.identity)))
            .value(&self.names);
        for file in &self.staged.files {
            print = print
                .bytes(&file.name)
                .bytes(&file.text)
                .value(&file.is_unit);
        }
        print.finish()
    }

    /// What its compiler and its program may see. `folder` is shown as the program's own.
    pub fn view(&self, folder: Option<&Path>) -> View {
        let tools = || self.toolchain.tools();
        let named_files = self
            .arguments()
            .map(PathBuf::from)
            .filter(|path| path.is_absolute() && path.is_file());
        let own_env = self.language.table.env.clone().unwrap_or_default();
        View {
            program: folder.map(Path::to_owned),
            toolchain: tools()
                .flat_map(|tool| tool.needs.clone())
                .chain(named_files)
                .collect(),
            search_path: tools()
                .rev()
                .filter_map(|tool| tool.path.parent())
                .map(Path::to_owned)
                .collect(),
            env: own_env
                .into_iter()
                .chain(tools().find_map(InstalledTool::environment))
                .collect(),
            ..View::default()
        }
    }

    /// Empty where the language has none.
    pub fn compile_command(&self) -> Vec<OsString> {
        self.expand(
            &self.staged.compile,
            self.toolchain.compiler.as_ref(),
            ".",
            "",
        )
    }

    /// The command that builds `library`.
    pub fn library_command(&self, library: &Library) -> Vec<OsString> {
        self.expand(&library.compile, self.toolchain.compiler.as_ref(), ".", "")
    }

    /// Still with `{memory}` and `{heap}`, which depend on the problem.
    pub fn run_command(&self, main_class: &str) -> Vec<OsString> {
        self.expand(
            self.language.run(),
            self.toolchain.runtime.as_ref(),
            PROGRAM_DIR,
            main_class,
        )
    }

    /// `words` with `tool` for the first, and with the placeholders filled in.
    fn expand(
        &self,
        words: &[String],
        tool: Option<&InstalledTool>,
        folder: &str,
        main_class: &str,
    ) -> Vec<OsString> {
        // With the folder in front, no file name can pass for an option.
        let inside = |name: &str| format!("{folder}/{name}");
        let mut command = Vec::new();
        for word in words {
            if command.is_empty()
                && let Some(tool) = tool
            {
                command.push(tool.path.clone().into_os_string());
            } else if word == "{sources}" {
                command.extend(self.staged.units().map(|file| inside(&file.name).into()));
            } else {
                let word = word
                    .replace("{binary}", &inside(BINARY))
                    .replace("{classes}", &inside(CLASSES))
                    .replace("{folder}", folder)
                    .replace("{main_class}", main_class)
                    .replace("{entry}", &inside(&self.staged.files[0].name));
                command.push(word.into());
            }
        }
        command
    }
}

/// Such as "/opt/include" for "-I/opt/include".
fn without_short_option(word: &str) -> &str {
    match word.strip_prefix('-') {
        Some(option) => option.get(1..).unwrap_or_default(),
        None => word,
    }
}
