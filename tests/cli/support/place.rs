//! A temporary folder to work in, and a way to run gradekit there.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, lchown, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use walkdir::WalkDir;

use super::{GRADEKIT, Outcome, is_root, repository, script};

/// Stands for an ordinary user when the tests run as root.
const ORDINARY_USER: u32 = 23456;

/// A copy of the binary for the ordinary user, who may not be able to reach `target/`.
const BINARY_COPY: &str = ".gradekit";

/// A folder that is removed when the test ends. File names are relative to it, and commands run in
/// it, with their cache in `.cache` and their scratch folders in `.tmp`.
pub struct Place {
    folder: tempfile::TempDir,
    /// Who commands run as, if not the user who runs the tests.
    pub user: Option<u32>,
}

impl Place {
    pub fn new() -> Self {
        Self::under(&std::env::temp_dir())
    }

    pub fn under(parent: &Path) -> Self {
        let place = Self {
            folder: tempfile::tempdir_in(parent).unwrap(),
            user: None,
        };
        fs::create_dir(place.path(".tmp")).unwrap();
        place.set_mode("", 0o755).set_mode(".tmp", 0o777);
        place
    }

    /// Commands run without root's rights, whoever runs the tests.
    pub fn as_ordinary_user() -> Self {
        let mut place = Self::new();
        if is_root() {
            place.user = Some(ORDINARY_USER);
        }
        let copy = place.path(BINARY_COPY);
        if fs::hard_link(GRADEKIT, &copy).is_err() {
            fs::copy(GRADEKIT, &copy).unwrap();
        }
        place
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file, and the folders that lead to it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn write_all(&self, files: &[(&str, &str)]) -> &Self {
        for (name, content) in files {
            self.write(name, content);
        }
        self
    }

    /// Writes a shell script that can be executed.
    pub fn write_executable(&self, name: &str, body: &str) -> &Self {
        self.write(name, script(body)).set_mode(name, 0o755)
    }

    /// Replaces text in a file, which must have it.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(old), "`{old}` is not in {name}");
        self.write(name, text.replace(old, new))
    }

    /// Makes `name` a symbolic link.
    pub fn link(&self, name: &str, target: impl AsRef<Path>) -> &Self {
        symlink(target, self.path(name)).unwrap();
        self
    }

    pub fn set_mode(&self, name: &str, mode: u32) -> &Self {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Removes a file, or a folder with all that is in it.
    pub fn remove(&self, name: &str) -> &Self {
        if fs::remove_file(self.path(name)).is_err() {
            fs::remove_dir_all(self.path(name)).unwrap();
        }
        self
    }

    /// The name and content of every file under a folder, sorted by name.
    pub fn snapshot(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let mut files = Vec::new();
        let entries = WalkDir::new(self.path(folder)).sort_by_file_name();
        for entry in entries.into_iter().flatten() {
            if entry.file_type().is_file() {
                let name = entry.relative_path().display().to_string();
                files.push((name, fs::read(entry.path()).unwrap()));
            }
        }
        files
    }

    /// Copies a folder of the repository.
    pub fn copy_in(&self, from: &str, to: &str) -> &Self {
        for (name, content) in self.snapshot(repository(from).to_str().unwrap()) {
            self.write(&format!("{to}/{name}"), content);
        }
        self
    }

    /// Writes a case of the problem `p`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("p/{name}.in"), input)
            .write(&format!("p/{name}.out"), expected)
    }

    /// Writes `p`, whose answer is its input, with `right.sh` and `wrong.sh`.
    pub fn echo_problem(&self) -> &Self {
        self.case("sample/1", "1\n", "1\n")
            .case("secret/1", "20\n", "20\n")
            .case("secret/2", "300\n", "300\n");
        self.write("right.sh", script("exec cat"))
            .write("wrong.sh", script("echo 1"))
    }

    /// Writes `p`, which adds two numbers.
    pub fn sum_problem(&self) -> &Self {
        self.case("sample/1", "1 2\n", "3\n")
            .case("secret/1", "20 22\n", "42\n")
    }

    /// Compiles a file of `tests/fixtures` outside gradekit.
    pub fn compile(&self, fixture: &str, name: &str, flags: &[&str]) -> &Self {
        let status = Command::new("cc")
            .args(["-O1", "-w", "-pthread", "-o"])
            .arg(self.path(name))
            .arg(repository(&format!("tests/fixtures/{fixture}")))
            .args(flags)
            .status()
            .unwrap();
        assert!(status.success(), "{fixture} does not compile");
        self
    }

    /// A command for any program. The arguments are split as a shell would split them.
    pub fn program(&self, program: &Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .env("GRADEKIT_CACHE", self.path(".cache"))
            .env("TMPDIR", self.path(".tmp"))
            .env("XDG_CONFIG_HOME", self.path(".config"))
            .env_remove("GRADEKIT_PROBLEM_FOLDERS")
            .env("COLUMNS", "80");
        for variable in ["NO_COLOR", "CLICOLOR_FORCE", "CLICOLOR", "CI"] {
            command.env_remove(variable);
        }
        if let Some(user) = self.user {
            self.give_files_to(user);
            command
                .uid(user)
                .gid(user)
                .env("HOME", self.path("home"))
                .env("PATH", "/usr/bin:/bin");
        }
        command
    }

    fn give_files_to(&self, user: u32) {
        for entry in WalkDir::new(self.path("")).into_iter().flatten() {
            // The copy may be a hard link, which shares its owner with the real binary.
            if entry.file_name() != BINARY_COPY {
                // A scratch file may be gone by now.
                let _ = lchown(entry.path(), Some(user), Some(user));
            }
        }
    }

    /// The gradekit that this place's user can run.
    pub fn binary(&self) -> PathBuf {
        if self.user.is_some() {
            self.path(BINARY_COPY)
        } else {
            GRADEKIT.into()
        }
    }

    /// The command `gradekit ARGUMENTS`.
    pub fn command(&self, arguments: &str) -> Command {
        self.program(&self.binary(), arguments)
    }

    /// Runs `gradekit ARGUMENTS` to its end.
    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Outcome {
        self.write(".stdin", input);
        let stdin = File::open(self.path(".stdin")).unwrap();
        Outcome::of(self.command(arguments).stdin(stdin))
    }

    pub fn run_with_variables(&self, arguments: &str, variables: &[(&str, &str)]) -> Outcome {
        Outcome::of(self.command(arguments).envs(variables.iter().copied()))
    }

    /// The result of `gradekit run p ARGUMENTS`.
    pub fn grade(&self, arguments: &str) -> Value {
        self.run(&format!("run p --json - {arguments}")).result()
    }

    /// Saves a source and grades it on `p`.
    pub fn grade_source(&self, name: &str, source: impl AsRef<[u8]>) -> Value {
        self.write(name, source);
        self.grade(&shlex::try_quote(&format!("./{name}")).unwrap())
    }
}
