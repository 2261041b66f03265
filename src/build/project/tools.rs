//! The installed programs that a command may call, wherever the user has them.
//!
//! The system's own are always in sight. Of the others, the staff's commands may name any, but a
//! hand-in's files only the known ones: a student does not choose what the sandbox shows.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::build::Builder;
use crate::build::toolchain::InstalledTool;
use crate::fingerprint::Fingerprint;
use crate::language::builds::{BUILD_TOOLS, COMPANIONS, ENVIRONMENTS, FOUND_BESIDE};
use crate::language::{Language, Languages};
use crate::sandbox::View;

/// These are searched last, so that the user's own versions come first as they do for the user.
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/bin", "/bin"];

/// Installed tools by the names that they are called by.
#[derive(Default)]
pub struct Tools(BTreeMap<String, InstalledTool>);

impl Tools {
    /// `command` is the staff's, and may be a line for a shell.
    pub fn add_called_by(&mut self, command: &[String], builder: &Builder) {
        if let Some(first) = command.first()
            && Path::new(first).is_absolute()
        {
            self.add(first, builder);
        }
        for name in command.iter().flat_map(|word| names_in(word)) {
            self.add(name, builder);
        }
    }

    pub fn add_known_in(&mut self, scripts: &str, languages: &Languages, builder: &Builder) {
        for name in names_in(scripts) {
            if is_known(name, languages) {
                self.add(name, builder);
            }
        }
    }

    pub fn add_those_of(&mut self, language: &Language, builder: &Builder) {
        for name in commands_of(language) {
            self.add(name, builder);
        }
    }

    fn add(&mut self, name: &str, builder: &Builder) {
        if self.0.contains_key(name) {
            return;
        }
        let Some(tool) = find(name, builder) else {
            return;
        };
        self.0.insert(name.to_owned(), tool);
        for (caller, companions) in COMPANIONS {
            if caller == name {
                for companion in companions {
                    self.add(companion, builder);
                }
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&InstalledTool> {
        self.0.get(name)
    }

    pub fn show_in(&self, view: &mut View) {
        for (name, tool) in &self.0 {
            view.toolchain.extend_from_slice(&tool.needs);
            if let Some(folder) = tool.path.parent()
                && !is_another_file(&folder.join(name), &tool.path)
                && !view.search_path.iter().any(|it| it == folder)
            {
                view.search_path.push(folder.to_owned());
            }
            if let Some((variable, value)) = tool.environment() {
                view.set(&variable, &value);
            }
            if let Some((_, variables)) = ENVIRONMENTS.iter().find(|(its, _)| its == name) {
                for (variable, value) in *variables {
                    view.set(variable, value);
                }
            }
        }
        let is_of_system = |folder: &Path| SYSTEM_FOLDERS.iter().any(|it| folder == Path::new(it));
        view.search_path.retain(|folder| !is_of_system(folder));
    }

    /// Changes with the tools and with their packages.
    pub fn fingerprint(&self, builder: &Builder) -> Fingerprint {
        let mut print = Fingerprint::of("tools");
        for (name, tool) in &self.0 {
            print = print.bytes(name).part(tool.identity);
        }
        let packages = builder.packages.fingerprint(self.0.values(), &[]);
        print.part(packages).finish()
    }
}

/// Whether `namesake` would be started in the place of `tool`. npm keeps a script for Windows under
/// its own name, beside the real program.
fn is_another_file(namesake: &Path, tool: &Path) -> bool {
    namesake.exists() && namesake.canonicalize().ok() != tool.canonicalize().ok()
}

fn find(name: &str, builder: &Builder) -> Option<InstalledTool> {
    if let Some(folders) = builder.surroundings.env.get("PATH")
        && let Ok(found) = which::which_in(name, Some(folders), "/")
    {
        return InstalledTool::as_it_is(&found);
    }
    if let Some((_, guide)) = FOUND_BESIDE.iter().find(|(shim, _)| *shim == name)
        && let Some(guide) = builder.toolchains.find(guide, &builder.cache)
        && let Some(tool) = InstalledTool::as_it_is(&guide.path.with_file_name(name))
    {
        return Some(tool);
    }
    builder.toolchains.find(name, &builder.cache)
}

/// Whether `name` is that of a compiler, a runtime or a build tool, with or without a version.
pub fn is_known(name: &str, languages: &Languages) -> bool {
    let unversioned =
        name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.' || it == '-');
    let mut of_languages = languages.iter().flat_map(commands_of);
    BUILD_TOOLS.contains(&unversioned) || of_languages.any(|it| it == name || it == unversioned)
}

fn commands_of(language: &Language) -> impl Iterator<Item = &str> {
    [language.compile().first(), language.run().first()]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .filter(|name| !name.contains('{'))
}

/// The words of `text` that could be the names of commands.
pub fn names_in(text: &str) -> BTreeSet<&str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && !"._+-/".contains(it))
        .filter(|word| word.starts_with(|it: char| it.is_ascii_alphabetic()) && !word.contains('/'))
        .collect()
}
