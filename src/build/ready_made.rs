//! Programs that are in no language of ours: a user's command, an executable, a folder of scripts.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::compile::{self, CompilerRun, Reply};
use super::recipe::BINARY;
use super::{Builder, Program, content_fingerprint, script};
use crate::error::{Result, refuse};
use crate::files::Blob;
use crate::fingerprint::Fingerprint;
use crate::language::tooling;
use crate::sandbox::{PROGRAM_DIR, View};
use crate::submission::NoProgram;

/// The command after `--`. It is the user's own, and so sees all that they do.
pub fn users_command(words: &[OsString]) -> Result<Program> {
    let Some((name, arguments)) = words.split_first() else {
        refuse!("the command after `--` is empty")
    };
    let Ok(path) = which::which(name) else {
        let cause = if Path::new(name).exists() {
            "it is not executable, or needs ./ in front"
        } else {
            "there is no such program"
        };
        refuse!("cannot run {}: {cause}", name.display());
    };
    let command = [&[path.into_os_string()], arguments].concat();
    Ok(Program::new(
        command,
        View {
            users_own: true,
            ..View::default()
        },
    ))
}

impl Builder {
    /// A copy is run, so that the original may be private, or be rebuilt meanwhile.
    pub(super) fn executable(&self, content: &Blob) -> Result<Program> {
        script::interpreter(content)?;
        let folder = self.sandbox.folder()?;
        let content = script::with_plain_line_ends(content)?;
        compile::copy_into(folder.path(), &[(BINARY.into(), content)])?;
        let command = vec![format!("{PROGRAM_DIR}/{BINARY}").into()];
        Ok(Program::in_folder(folder, command, View::default()))
    }

    /// Covers an executable's content, and a script's interpreter with its packages.
    pub(super) fn executable_fingerprint(&self, content: &Blob) -> Result<Fingerprint> {
        let mut print = Fingerprint::of("executable").part(content_fingerprint(content)?);
        if let Some(interpreter) = script::interpreter(content)? {
            print = print
                .part(interpreter.identity)
                .part(self.packages.fingerprint([&interpreter], &[]));
        }
        Ok(print.finish())
    }

    /// Runs `build` if there is one; then `run` is the program.
    pub(super) fn scripted(&self, files: &[(PathBuf, Blob)]) -> Result<Program, NoProgram> {
        let mut files = files.to_vec();
        for (name, content) in &mut files {
            if name == Path::new("build") || name == Path::new("run") {
                *content = script::with_plain_line_ends(content)?;
            }
        }
        let view = self.view_for_scripts();
        let folder = self.sandbox.folder()?;
        if files.iter().any(|(name, _)| name == Path::new("build")) {
            let build = CompilerRun {
                command: through_shell("./build"),
                view: view.clone(),
                limits: compile::LIMITS,
            };
            if let Reply::Rejected(rejection) = self.run_compiler(build, &files, folder.path())? {
                return Err(NoProgram::DoesNotCompile(rejection.errors));
            }
        } else {
            compile::copy_into(folder.path(), &files)?;
        }
        if !folder.path().join("run").is_file() {
            return Err(NoProgram::DoesNotCompile(
                "its `build` script left no file named `run`".into(),
            ));
        }
        let command = through_shell(&format!("{PROGRAM_DIR}/run"));
        Ok(Program::in_folder(folder, command, view))
    }

    fn view_for_scripts(&self) -> View {
        let tools: Vec<_> = tooling::for_scripts()
            .filter_map(|name| self.toolchains.find(name, &self.cache))
            .collect();
        let folders = tools.iter().filter_map(|tool| tool.path.parent());
        View {
            toolchain: tools.iter().flat_map(|tool| tool.needs.clone()).collect(),
            search_path: folders.map(Path::to_owned).collect(),
            ..View::default()
        }
    }
}

/// The shell also takes a script without a `#!` line.
fn through_shell(script: &str) -> Vec<OsString> {
    ["/bin/sh", "-c", "exec \"$0\" \"$@\"", script]
        .map(OsString::from)
        .to_vec()
}
