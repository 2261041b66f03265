//! The cases that `[[case]]` tables declare, or say more about.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};

use super::layout::Contents;
use super::settings::{CaseTable, Layer, Layers, PROBLEM_FILE};
use super::{Case, CaseFile};
use crate::error::{Result, refuse_all};
use crate::files::stays_inside;
use crate::model::Comparison;
use crate::text;

/// The extensions of `NAME.out`, for a case that has no `NAME.in`.
const ANSWER_EXTENSIONS: [&str; 3] = ["out", "ans", "expected"];
/// A warning names this many cases, and counts the rest.
const MOST_NAMED: usize = 6;

/// Lays the tables over the cases that the layout found at `root`.
pub fn apply(layers: &Layers, root: &Path, contents: &mut Contents) -> Result<()> {
    let Some((tables, layer)) = layers.find(|it| it.case.as_ref()) else {
        return Ok(());
    };
    // A package's own scores refer to its cases by their positions.
    let has_fixed_cases = contents.scoring.is_some();
    let claims = Claims::of(layers, root);
    if !has_fixed_cases {
        // The layout may have made a case of nothing but data, as of `data/a.in`.
        contents.cases.retain(|case| {
            let is_data = case.files().all(|file| claims.is_data(&file.path));
            !is_data || tables.iter().any(|table| table.name == case.name)
        });
    }
    let found = contents.cases.len();
    let mut reader = TableReader {
        layer,
        root,
        usual_comparison: layers.comparison(Comparison::default()),
        has_fixed_cases,
        has_checker: contents.checking.checker.is_some()
            || layers.get(|it| it.compare.checker.as_ref()).is_some(),
        has_interactor: contents.checking.interactor.is_some()
            || layers.get(|it| it.compare.interactor.as_ref()).is_some(),
        index: 0,
        faults: Vec::new(),
    };
    for (index, table) in tables.iter().enumerate() {
        reader.index = index;
        reader.read(table, &mut contents.cases)?;
    }
    refuse_all(reader.faults)?;

    if contents.cases.len() > found {
        contents.cases.sort_by(|a, b| {
            let samples_first = b.sample.cmp(&a.sample);
            samples_first.then_with(|| text::natural_order(&a.name, &b.name))
        });
    }
    // The tables of a course's file name files outside the problem, which programs may not see.
    if layer.folder() != root {
        let named = claims.data.iter();
        let named = named.filter_map(|path| path.canonicalize().ok());
        contents.linked.extend(named);
    }
    contents.warnings.extend(unjudged_warning(&contents.cases));
    Ok(())
}

/// A message that points at the `writes` of the table for `case`.
pub fn fault_in_writes(layers: &Layers, case: &str, title: &str, help: &str) -> String {
    if let Some((tables, layer)) = layers.find(|it| it.case.as_ref())
        && let Some(index) = tables.iter().position(|table| table.name == case)
    {
        return layer.fault(&["case", &index.to_string(), "writes"], title, help);
    }
    format!("{title}; {help}")
}

/// The files that the tables give a meaning, whatever their names would say to a layout.
#[derive(Default)]
pub struct Claims {
    data: HashSet<PathBuf>,
    answers: HashSet<PathBuf>,
}

impl Claims {
    pub fn of(layers: &Layers, root: &Path) -> Self {
        let mut claims = Self::default();
        let Some((tables, layer)) = layers.find(|it| it.case.as_ref()) else {
            return claims;
        };
        for table in tables {
            for name in table.files.values().chain(table.writes.values()) {
                claims.data.insert(layer.folder().join(name));
            }
            claims.answers.extend(answer_paths(root, &table.name));
        }
        claims
    }

    /// Whether `files` or `writes` names it.
    pub fn is_data(&self, path: &Path) -> bool {
        self.data.contains(path)
    }

    /// Whether it is the `NAME.out` of a table, which needs no `NAME.in`.
    pub fn is_answer(&self, path: &Path) -> bool {
        self.answers.contains(path)
    }
}

fn answer_paths(root: &Path, case: &str) -> [PathBuf; 3] {
    ANSWER_EXTENSIONS.map(|extension| root.join(format!("{case}.{extension}")))
}

/// Any program that ends well passes such a case, which is more often a slip than meant.
fn unjudged_warning(cases: &[Case]) -> Option<String> {
    let unjudged = cases.iter().filter(|case| case.options.awaits_answer());
    let names: Vec<_> = unjudged.map(|case| &case.name).collect();
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "nothing is expected of {}, so any output passes; write NAME.out with `gradekit regen`, \
         or say `exit = 0` if that is meant",
        text::some_of(names, MOST_NAMED)
    ))
}

/// Turns one table after the other into a case, and collects what is wrong with them.
struct TableReader<'a> {
    layer: &'a Layer,
    root: &'a Path,
    usual_comparison: Comparison,
    has_fixed_cases: bool,
    has_checker: bool,
    has_interactor: bool,
    /// Of the table that is being read.
    index: usize,
    faults: Vec<String>,
}

impl TableReader<'_> {
    fn read(&mut self, table: &CaseTable, cases: &mut Vec<Case>) -> Result<()> {
        self.check_command(table);
        if let Some(case) = cases.iter_mut().find(|case| case.name == table.name) {
            if case.options.is_declared {
                let title = "an earlier [[case]] has this name";
                self.fault(&["name"], title, "give each case a name of its own");
            }
            self.amend(case, table);
        } else if self.has_fixed_cases {
            let help = "a package with scores of its own takes new cases only in its own layout";
            self.fault(&["name"], "there is no such case", help);
        } else if is_case_name(&table.name) {
            let mut case = self.new_case(&table.name)?;
            self.amend(&mut case, table);
            cases.push(case);
        } else {
            let help = "write a name such as sample/usage";
            self.fault(&["name"], "this cannot name a case", help);
        }
        Ok(())
    }

    /// A case with no input, and with the answer that lies under its name, if any does.
    fn new_case(&self, name: &str) -> Result<Case> {
        let slot = self.root.join(format!("{name}.out"));
        let mut case = Case::new(name.to_owned(), self.inline(""), slot);
        for path in answer_paths(self.root, name) {
            if path.symlink_metadata().is_ok() {
                case.add_expected(path)?;
            }
        }
        Ok(case)
    }

    fn amend(&mut self, case: &mut Case, table: &CaseTable) {
        let placed = self.named_files("files", &table.files, CaseFile::find);
        let writes = self.named_files("writes", &table.writes, CaseFile::find_or_await);
        if let Some(input) = &table.input {
            case.input = self.inline(input);
        }
        if let Some(expected) = &table.expected {
            case.expected = vec![self.inline(expected)];
        }
        // `NAME.out` is not also the output, where it is what a written file must hold.
        case.expected
            .retain(|answer| writes.values().all(|file| file.path != answer.path));
        let has_answer = !case.expected.is_empty();

        let options = case.options_mut();
        options.is_declared = true;
        options.placed.extend(placed);
        options.writes.extend(writes);
        options.exit = table.exit.or(options.exit);
        if let Some(args) = &table.args {
            options.args = args.clone();
        }
        if let Some(stderr) = &table.stderr {
            options.stderr = Some(self.inline(stderr));
        }
        if let Some(command) = &table.run {
            options.command = Some(command.clone());
        }
        if let Some(mode) = table.mode {
            let usual = options.comparison.unwrap_or(self.usual_comparison);
            options.comparison = Some(Comparison { mode, ..usual });
        }
        // A checker needs no answer, so it keeps the cases that name nothing else to judge.
        let is_checked =
            self.has_interactor || (self.has_checker && !options.judges_more_than_output());
        options.ignores_output = !has_answer && !is_checked;
    }

    fn check_command(&mut self, table: &CaseTable) {
        if table.run.as_ref().is_some_and(Vec::is_empty) {
            let help = "write one such as [\"sh\", \"-c\", \"./hello | sort\"]";
            self.fault(&["run"], "this command is empty", help);
        }
        for (key, words) in [("args", &table.args), ("run", &table.run)] {
            if words.iter().flatten().any(|word| word.contains('\0')) {
                self.fault(&[key], "no argument can hold a NUL", "remove it");
            }
        }
        if self.has_interactor {
            let title = "an interactive case cannot have this key";
            if table.run.is_some() {
                self.fault(&["run"], title, "remove it");
            }
            if !table.writes.is_empty() {
                self.fault(&["writes"], title, "remove it");
            }
        }
    }

    /// The files under `key`, by their names in the working folder.
    fn named_files(
        &mut self,
        key: &str,
        names: &BTreeMap<String, String>,
        find: fn(PathBuf) -> Result<CaseFile>,
    ) -> BTreeMap<PathBuf, CaseFile> {
        let mut files = BTreeMap::<PathBuf, CaseFile>::new();
        for (name, source) in names {
            let (Some(inner), Some(source)) = (inner_path(name), inner_path(source)) else {
                let help = "on both sides, write a file's relative path without `..`";
                self.fault(&[key, name], "this path leaves its folder", help);
                continue;
            };
            if files
                .keys()
                .any(|it| it.starts_with(&inner) || inner.starts_with(it))
            {
                let title = format!("`{name}` clashes with another name here");
                self.fault(&[key, name], &title, "rename one of them");
            }
            match find(self.layer.folder().join(source)) {
                Ok(file) => {
                    files.insert(inner, file);
                }
                Err(fault) => {
                    let help = "name a file by its path from this file's folder";
                    self.fault(&[key, name], &fault.to_string(), help);
                }
            }
        }
        files
    }

    fn inline(&self, text: &str) -> CaseFile {
        let file = self.layer.path().unwrap_or(Path::new(PROBLEM_FILE));
        CaseFile::inline(text, file.to_owned())
    }

    fn fault(&mut self, key: &[&str], title: &str, help: &str) {
        let index = self.index.to_string();
        let key = [&["case", &index], key].concat();
        self.faults.push(self.layer.fault(&key, title, help));
    }
}

fn is_case_name(name: &str) -> bool {
    let is_odd = |part: &str| matches!(part, "" | "." | "..");
    !name.split('/').any(is_odd) && !name.contains(char::is_control)
}

/// `name` without any `./`, if it names something inside a folder.
fn inner_path(name: &str) -> Option<PathBuf> {
    let parts = Path::new(name).components();
    let path: PathBuf = parts.filter(|it| *it != Component::CurDir).collect();
    let is_inside = stays_inside(&path) && path.file_name().is_some() && !name.contains('\0');
    is_inside.then_some(path)
}
