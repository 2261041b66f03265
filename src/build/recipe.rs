//! How one set of sources is compiled and run: its files under workable names, and its commands.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::c_family;
use super::toolchain::InstalledTool;
use crate::language::{Language, Rename};
use crate::sandbox::{PROGRAM_DIR, View};
use crate::submission::{SourceFile, code};

pub const BINARY: &str = ".program";
pub const CLASSES: &str = "compiled-classes";
/// Shadows no standard module, and suits every compiler.
const PLAIN_NAME: &str = "gradekit_entry";

pub struct Recipe {
    pub language: Language,
    /// As the compiler sees them; the entry comes first.
    pub files: Vec<SourceFile>,
    pub names: Names,
    pub compile: Vec<String>,
    pub compiler: Option<InstalledTool>,
    pub runtime: Option<InstalledTool>,
}

/// A program's file names.
#[derive(Debug, Clone, Default)]
pub struct Names {
    /// Those that we changed, and what their authors call them.
    changed: Vec<(String, String)>,
    /// All that a restored message may call its files.
    pub own: Vec<String>,
}

impl Names {
    /// A compiler's or a program's message, with its author's own file names and none of our paths.
    pub fn restore(&self, message: &str) -> String {
        static OUR_PATHS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?m)(?:[^\s"'(]*(?:\.\./program|/tmp/(?:program|work)|/gradekit-\w+/\d+(?:/work)?)/(?:\./)?)|(^|[\s"'])\./"#)
                .expect("the pattern is valid")
        });
        let plain = OUR_PATHS.replace_all(message, "$1").into_owned();
        self.changed.iter().fold(plain, |message, (ours, theirs)| {
            message.replace(ours, theirs)
        })
    }
}

impl Recipe {
    pub fn new(
        language: &Language,
        originals: &[SourceFile],
        compiler: Option<InstalledTool>,
        runtime: Option<InstalledTool>,
    ) -> Self {
        let mut files: Vec<_> = originals
            .iter()
            .enumerate()
            .map(|(index, file)| staged(language, file, index))
            .collect();
        let renamed = files
            .iter()
            .zip(originals)
            .filter(|(ours, theirs)| ours.name != theirs.name);
        let names = renamed.flat_map(|(ours, theirs)| {
            [
                (ours.name.clone(), theirs.name.clone()),
                (ours.base_name().to_owned(), theirs.base_name().to_owned()),
            ]
        });
        let names = Names {
            changed: names
                .filter(|(ours, theirs)| !theirs.contains(ours.as_str()))
                .collect(),
            own: originals
                .iter()
                .flat_map(|file| [file.name.clone(), file.base_name().to_owned()])
                .collect(),
        };
        let mut compile = language.compile().to_vec();
        if compiler.as_ref().is_some_and(c_family::takes_gcc_flags) {
            compile.splice(1..1, c_family::accommodate(language, &mut files));
        }
        Self {
            language: language.clone(),
            files,
            names,
            compile,
            compiler,
            runtime,
        }
    }

    /// Covers all that the compiled files depend on.
    pub fn key(&self) -> blake3::Hash {
        let files: Vec<_> = self
            .files
            .iter()
            .map(|file| (&file.name, blake3::hash(file.text.as_bytes()), file.is_unit))
            .collect();
        let tools =
            [&self.compiler, &self.runtime].map(|tool| tool.as_ref().map(|tool| &tool.identity));
        let (version, table) = (env!("CARGO_PKG_VERSION"), &self.language.table);
        let parts = (
            version,
            &self.compile,
            &table.env,
            self.starts_in_class(),
            tools,
            files,
            &self.names,
        );
        blake3::hash(format!("build {parts:?}").as_bytes())
    }

    pub fn starts_in_class(&self) -> bool {
        self.language
            .run()
            .iter()
            .any(|word| word.contains("{main_class}"))
    }

    pub fn view(&self, program: Option<&Path>) -> View {
        let tools = || self.compiler.iter().chain(&self.runtime);
        let named = self
            .compile
            .iter()
            .chain(self.language.run())
            .skip(1)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute());
        let own = self
            .language
            .table
            .env
            .iter()
            .flatten()
            .map(|(name, value)| (name.clone(), value.clone()));
        View {
            program: program.map(Path::to_owned),
            toolchain: tools()
                .flat_map(|tool| tool.needs.clone())
                .chain(named.filter(|path| path.is_file()))
                .collect(),
            search_path: tools()
                .rev()
                .filter_map(|tool| tool.path.parent())
                .map(Path::to_owned)
                .collect(),
            env: own
                .chain(tools().find_map(InstalledTool::environment))
                .collect(),
            users_own: false,
        }
    }

    pub fn compile_command(&self) -> Vec<OsString> {
        self.expand(&self.compile, self.compiler.as_ref(), ".", "")
    }

    /// Still with `{memory}` and `{heap}`, which depend on the problem.
    pub fn run_command(&self, main_class: &str) -> Vec<OsString> {
        self.expand(
            self.language.run(),
            self.runtime.as_ref(),
            PROGRAM_DIR,
            main_class,
        )
    }

    fn expand(
        &self,
        words: &[String],
        tool: Option<&InstalledTool>,
        folder: &str,
        main_class: &str,
    ) -> Vec<OsString> {
        // With the folder in front, no file name can pass for an option.
        let inside = |name: &str| format!("{folder}/{name}");
        let mut command = Vec::from_iter(tool.map(|tool| tool.path.clone().into()));
        for word in &words[command.len()..] {
            if word == "{sources}" {
                command.extend(
                    self.files
                        .iter()
                        .filter(|file| file.is_unit)
                        .map(|file| inside(&file.name).into()),
                );
                continue;
            }
            let word = word
                .replace("{binary}", &inside(BINARY))
                .replace("{classes}", &inside(CLASSES))
                .replace("{folder}", folder);
            command.push(
                word.replace("{main_class}", main_class)
                    .replace("{entry}", &inside(&self.files[0].name))
                    .into(),
            );
        }
        command
    }
}

fn staged(language: &Language, file: &SourceFile, index: usize) -> SourceFile {
    let own_extension = file
        .path()
        .extension()
        .map(|extension| extension.to_string_lossy().to_lowercase());
    let extension = own_extension
        .filter(|own| language.extensions().contains(own))
        .or(language.extensions().first().cloned());
    let name = match language.table.rename {
        Some(Rename::Entry) if index == 0 => file
            .path()
            .with_file_name(PLAIN_NAME)
            .with_extension(extension.unwrap_or_default())
            .to_string_lossy()
            .into_owned(),
        // Each in a folder of its own, so that two files never get one path.
        Some(Rename::PublicClass) if file.is_unit => {
            format!(
                "{PLAIN_NAME}_{index}/{}.java",
                code::public_type(&file.text).unwrap_or(format!("{PLAIN_NAME}_{index}"))
            )
        }
        _ => file.name.clone(),
    };
    SourceFile {
        name,
        text: declare_utf8(&file.text),
        is_unit: file.is_unit,
    }
}

/// The text is UTF-8 now, whatever a `# coding: cp949` line says of the original.
fn declare_utf8(text: &str) -> String {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")
            .expect("the pattern is valid")
    });
    let is_declared = text.lines().take(2).any(|line| line.contains("coding"));
    if is_declared {
        DECLARATION.replace(text, "${1}utf-8").into_owned()
    } else {
        text.to_owned()
    }
}
