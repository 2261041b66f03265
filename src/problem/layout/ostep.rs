//! The projects of the OSTEP book: `tests/N.run` is a shell command, and `N.out`, `N.err` and `N.rc`
//! are what it must give.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::walk::{self, Entry};
use super::{Contents, Layout};
use crate::error::{Result, refuse};
use crate::model::{Comparison, ExpectedExit, MB, Mode};
use crate::problem::settings::Layers;
use crate::problem::{Case, CaseFile};
use crate::{files, text};

const TESTS: &str = "tests";
/// The book's runner makes this folder, and some commands write into it.
const RESULTS: &str = "tests-out";
const LARGEST_COMMAND: u64 = MB;

pub struct Ostep;

impl Layout for Ostep {
    fn settings_files(&self) -> &'static [&'static str] {
        &["tests/1.run"]
    }

    fn is_package(&self) -> bool {
        true
    }

    fn read(&self, root: &Path, _layers: &Layers) -> Result<Contents> {
        let folder = root.join(TESTS);
        let listing = walk::list(&folder)?;
        let mut numbers: Vec<u32> = listing
            .files
            .iter()
            .filter_map(|file| file.name.strip_suffix(".run")?.parse().ok())
            .collect();
        numbers.sort_unstable();

        let mut contents = Contents {
            layout_name: "OSTEP tests",
            linked: listing.linked,
            ..Contents::default()
        };
        for number in numbers {
            let test = Test {
                folder: &folder,
                number,
            };
            contents.cases.push(test.case(&listing.files)?);
            if let Some(description) = read_line(&test.path("desc"))? {
                contents.notes.push(format!("{number}: {description}"));
            }
        }
        Ok(contents)
    }
}

/// The files that share one number.
struct Test<'a> {
    folder: &'a Path,
    number: u32,
}

impl Test<'_> {
    fn path(&self, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", self.number))
    }

    fn case(&self, files: &[Entry]) -> Result<Case> {
        let number = self.number;
        let nothing = CaseFile::inline("", self.path("run"));
        let preparation = self.preparation()?;
        let mut run = read_line(&self.path("run"))?.unwrap_or_default();
        let placed = self.inputs(files, &format!("{preparation} {run}"))?;

        // An answer that the preparation writes is known only there, so `diff` compares it there.
        let mut afterwards = Vec::new();
        let mut answer = |extension: &str, stream: u8| {
            let name = format!("{number}.{extension}");
            if !preparation.contains(&format!("{TESTS}/{name}")) {
                return CaseFile::find(self.path(extension));
            }
            run = format!("( {run} ) {stream}>{RESULTS}/{name}");
            afterwards.push(format!("diff {TESTS}/{name} {RESULTS}/{name} >&{stream}"));
            Ok(nothing.clone())
        };
        let stdout = answer("out", 1)?;
        let stderr = answer("err", 2)?;
        if let Some(post) = read_line(&self.path("post"))? {
            afterwards.push(silenced(&post));
        }

        let mut case = Case::new(number.to_string(), nothing, self.path("out"));
        case.expected.push(stdout);
        let options = case.options_mut();
        options.command = Some(command(&preparation, run, &afterwards));
        options.placed = placed;
        options.stderr = Some(stderr);
        options.exit = Some(self.exit_code()?);
        options.comparison = Some(Comparison {
            mode: Mode::Exact,
            ..Comparison::default()
        });
        if self.path("other").exists() {
            let name = Path::new(RESULTS).join(format!("{number}.other"));
            options
                .writes
                .insert(name, CaseFile::find(self.path("other"))?);
        }
        Ok(case)
    }

    /// What `tests/pre`, which is for all tests, and `N.pre` do. Each step ends in `; `.
    fn preparation(&self) -> Result<String> {
        let mut steps = String::new();
        if self.folder.join("pre").is_file() {
            steps += &format!("{}; ", silenced(&format!("source {TESTS}/pre")));
        }
        if let Some(pre) = read_line(&self.path("pre"))? {
            steps += &format!("{}; ", silenced(&pre));
        }
        Ok(steps)
    }

    fn exit_code(&self) -> Result<ExpectedExit> {
        let path = self.path("rc");
        let Ok(code) = files::read_text(&path, LARGEST_COMMAND)?.trim().parse() else {
            refuse!("{} must hold an exit code from 0 to 255", path.display());
        };
        Ok(ExpectedExit::Code(code))
    }

    /// The files for the working folder: those that belong to no test, this test's `N.in` and its
    /// like, and those that its `commands` name. So no program finds the answer beside its input.
    fn inputs(&self, files: &[Entry], commands: &str) -> Result<BTreeMap<PathBuf, CaseFile>> {
        let is_in_name = |it: char| it.is_alphanumeric() || "._-/".contains(it);
        let words: Vec<&str> = commands.split(|it| !is_in_name(it)).collect();
        let mut placed = BTreeMap::new();
        for file in files {
            let name = format!("{TESTS}/{}", file.name);
            let rest = file.name.trim_start_matches(|it: char| it.is_ascii_digit());
            let owner = file.name[..file.name.len() - rest.len()]
                .parse::<u32>()
                .ok();
            let is_own_input = owner == Some(self.number) && rest.contains(".in");
            let is_named = words
                .iter()
                .any(|word| word.trim_start_matches("./") == name);
            if owner.is_none() || is_own_input || is_named {
                placed.insert(name.into(), CaseFile::find(file.path.clone())?);
            }
        }
        Ok(placed)
    }
}

/// It ends with the exit code of `run`.
fn command(preparation: &str, mut run: String, afterwards: &[String]) -> Vec<String> {
    if !afterwards.is_empty() {
        run = format!("( {run} ); code=$?; {}; exit $code", afterwards.join("; "));
    }
    let mut script = format!("{preparation}{run}");
    if script.contains(RESULTS) {
        script = format!("mkdir -p {RESULTS}; {script}");
    }
    vec!["bash".to_owned(), "-c".to_owned(), script]
}

fn silenced(command: &str) -> String {
    format!("eval {} >/dev/null 2>&1", text::shell_word(command))
}

/// A file's words on one line, as the book's runner reads a command. `None` if there is no file.
fn read_line(path: &Path) -> Result<Option<String>> {
    if !path.exists() {
        return Ok(None);
    }
    let text = files::read_text(path, LARGEST_COMMAND)?;
    let words: Vec<&str> = text.split_ascii_whitespace().collect();
    Ok(Some(words.join(" ")))
}
