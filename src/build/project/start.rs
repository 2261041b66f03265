//! Starting a command in a copy of a built folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::blame::missing_tool;
use super::tools::Tools;
use crate::build::program::Start;
use crate::build::recipe::BINARY;
use crate::build::{Builder, Program};
use crate::error::{Context, Error, Result, refuse};
use crate::files::{self, Blob};
use crate::language::CLASSES;
use crate::submission::{NoProgram, Project, is_compiled, local_programs};
use crate::text;

/// Starts `$0`, also where it is a script with no `#!` line. A program that is not there crashes:
/// the shell's own exit code for that would pass a case that expects a failure.
const START_LOCAL: &str =
    r#"[ -f "$0" ] || { echo "there is no $0" >&2; kill -ABRT $$; }; exec "$0" "$@""#;
/// Where build systems keep programs that are not the project's own.
const INNER_FOLDERS: [&str; 3] = ["CMakeFiles", "deps", "_deps"];
const LIBRARY_EXTENSIONS: [&str; 7] = ["o", "a", "so", "dylib", "class", "rlib", "gch"];
const MAGIC_BYTES: u64 = 8;
const MOST_PROGRAMS_NAMED: usize = 6;

impl Program {
    /// A program that runs the staff's `command` in a writable copy of this one's built folder, with
    /// the same language, limits and watcher. That of plain sources holds them under their own
    /// names, and the compiled program under the entry's name without its extension.
    ///
    /// It is an error, and no fault of the student's, that the command's program is not installed.
    pub fn in_built_folder(&self, builder: &Builder, command: &[String]) -> Result<Program> {
        let Some((first, arguments)) = command.split_first() else {
            refuse!("a command is empty")
        };
        let Some(folder) = &self.view.program else {
            refuse!(
                "this problem runs commands in a hand-in's folder, and so needs a file or a folder \
                 to grade"
            )
        };
        let builder = &builder.within(&self.surroundings)?;
        let mut tools = Tools::default();
        tools.add_called_by(command, builder);
        let mut variant = self.variant();
        tools.show_in(&mut variant.view);
        builder.surround(&mut variant.view);

        let copies = self.copies_for(command, folder)?;
        let is_local = first.contains('/') && Path::new(first).is_relative();
        variant.command = if !is_local {
            let tool = tools.get(first).ok_or_else(|| missing_tool(first))?;
            vec![tool.path.clone().into()]
        } else if is_binary(&folder.join(first)) || is_copy_of_binary(first, &copies) {
            vec![first.into()]
        } else {
            ["/bin/sh", "-c", START_LOCAL, first]
                .map(OsString::from)
                .to_vec()
        };
        variant.command.extend(arguments.iter().map(OsString::from));
        variant.start = Start::InCopy { renamed: copies };
        Ok(variant)
    }

    /// The files of `folder` that `command` looks for under other names than the compiler's.
    fn copies_for(&self, command: &[String], folder: &Path) -> Result<Vec<(PathBuf, Blob)>> {
        let mut copies = self.plain_sources.to_vec();
        let binary = folder.join(BINARY);
        if binary.is_file() {
            let content = Blob::open(&binary).reading(&binary)?;
            let stem = copies.first().and_then(|(entry, _)| entry.file_stem());
            let stem = stem.map(PathBuf::from);
            let mut called = local_programs(command);
            called.retain(|name| !folder.join(name).exists());
            // An LMS may have renamed the source, and a reference has a name of its own.
            if let [only] = called[..]
                && stem.as_deref() != Some(Path::new(only))
            {
                copies.push((only.into(), content.clone()));
            }
            if let Some(stem) = stem
                && !folder.join(&stem).exists()
            {
                copies.push((stem, content));
            }
        }
        let classes = folder.join(CLASSES);
        if classes.is_dir() {
            for name in files::files_under(&classes).reading(&classes)? {
                let content = Blob::open(&classes.join(&name)).reading(&classes)?;
                copies.push((name, content));
            }
        }
        Ok(copies)
    }
}

fn is_binary(path: &Path) -> bool {
    Blob::open(path).is_ok_and(|content| starts_as_binary(&content))
}

fn is_copy_of_binary(path: &str, copies: &[(PathBuf, Blob)]) -> bool {
    let is_it = |name: &Path| Path::new(".").join(name) == Path::new(path);
    copies
        .iter()
        .any(|(name, content)| is_it(name) && starts_as_binary(content))
}

fn starts_as_binary(content: &Blob) -> bool {
    content
        .head(MAGIC_BYTES)
        .is_ok_and(|start| is_compiled(&start))
}

/// The command that starts the `project` that is built in `folder`. `None` where no case needs one.
pub fn command_of(project: &Project, folder: &Path) -> Result<Option<Vec<String>>, NoProgram> {
    let commands = &project.commands;
    if let Some(run) = &commands.run {
        if let Some(first) = run.first()
            && first.contains('/')
            && Path::new(first).is_relative()
            && !folder.join(first).is_file()
        {
            return Err(no_such_program(project, first));
        }
        return Ok(Some(run.clone()));
    }
    if commands.all_cases_have_their_own {
        return Ok(None);
    }
    if let Some(command) = as_its_language_runs(project) {
        return Ok(Some(command));
    }
    let made = programs_made(project, folder)?;
    if let [only] = &made[..] {
        return Ok(Some(vec![format!("./{only}")]));
    }
    let found = if made.is_empty() {
        "no program of its own".to_owned()
    } else {
        text::some_of(&made, MOST_PROGRAMS_NAMED)
    };
    Err(Error::usage(format!(
        "the build made {found}; say what to start with `run` under [submission], such as \
         run = [\"./hello\"]"
    ))
    .into())
}

fn no_such_program(project: &Project, name: &str) -> NoProgram {
    let name = text::one_line(name);
    match &project.commands.build {
        Some(build) if !build.is_empty() => {
            super::blame::failed_build(project, format!("the build made no {name}"))
        }
        _ => NoProgram::Unclear(format!(
            "there is no {name} to run; if it has to be built, add `build` under [submission]"
        )),
    }
}

/// For a language that runs its sources as they are.
fn as_its_language_runs(project: &Project) -> Option<Vec<String>> {
    let run = project.language.as_ref()?.run();
    if !run.iter().any(|word| word.contains("{entry}")) {
        return None;
    }
    let entry = format!("./{}", project.entry.as_ref()?);
    let fill = |word: &String| word.replace("{entry}", &entry).replace("{folder}", ".");
    Some(run.iter().map(fill).collect())
}

/// The compiled programs in `folder` that were not there before the build.
fn programs_made(project: &Project, folder: &Path) -> Result<Vec<String>> {
    let mut programs = Vec::new();
    for path in files::files_under(folder).reading(folder)? {
        let name = text::name_of(&path);
        let is_inner = path
            .iter()
            .any(|part| INNER_FOLDERS.iter().any(|it| part == *it));
        let file_name = files::file_name(&path);
        let is_library = file_name
            .split('.')
            .skip(1)
            .any(|it| LIBRARY_EXTENSIONS.contains(&it));
        let is_new = project.files().all(|file| file.name != name);
        if !is_inner && !is_library && is_new && is_binary(&folder.join(&path)) {
            programs.push(name);
        }
    }
    Ok(programs)
}
