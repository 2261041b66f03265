//! Library Checker's problems, which `info.toml` describes.
//!
//! `gen/` holds the generators and the fixed inputs, and `sol/correct.cpp` gives all the answers.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use super::{Contents, Layout, package};
use crate::error::{Error, Result, point_at};
use crate::files;
use crate::model::Verdict::{self, Accepted, MemoryLimit, RuntimeError, TimeLimit, WrongAnswer};
use crate::model::{MB, Size, Time};
use crate::problem::settings::{Layer, Layers};
use crate::problem::{
    Authoring, Case, CaseFile, Checking, Expectation, MadeHeader, Recipe, Solution, Source,
    SourcePath, Validator,
};

const FILE: &str = "info.toml";
const REFERENCE: &str = "correct.cpp";
/// The judge's own limit, which no problem states.
const MEMORY: u64 = 1024 * MB;
/// The judge has no limit of its own, and some right outputs are large.
const OUTPUT: u64 = 1024 * MB;
/// Anything more is a slip.
const LARGEST_FILE: u64 = MB;
const MOST_CASES_OF_A_TEST: usize = 10_000;
const LONGEST_SECONDS: f64 = 3600.0;
/// A problem lies in a category, and that beside the `common` folder.
const LEVELS_TO_COMMON: usize = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Info {
    title: Option<String>,
    timelimit: Spanned<f64>,
    #[serde(rename = "forum")]
    _forum: Option<String>,
    checker: Option<Spanned<String>>,
    verifier: Option<Spanned<String>>,
    tests: Vec<Test>,
    #[serde(default)]
    solutions: Vec<Declared>,
    params: Option<Spanned<toml::Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Test {
    name: Spanned<String>,
    number: Spanned<usize>,
}

/// Unknown keys are passed over, as no mark depends on this table.
#[derive(Deserialize)]
struct Declared {
    name: Spanned<String>,
    expect: Option<Status>,
    #[serde(default)]
    allow_wa: bool,
    #[serde(default)]
    allow_re: bool,
    #[serde(default)]
    allow_tle: bool,
    /// An older way to expect a wrong answer.
    #[serde(default)]
    wrong: bool,
    /// It has no `main`, and the problem's grader calls it.
    #[serde(default)]
    function: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Status {
    Ac,
    Wa,
    Re,
    Tle,
}

impl Status {
    fn verdicts(self) -> &'static [Verdict] {
        match self {
            Self::Ac => &[Accepted],
            Self::Wa => &[WrongAnswer],
            // The format has no word for running out of memory, which ends in a crash.
            Self::Re => &[RuntimeError, MemoryLimit],
            Self::Tle => &[TimeLimit],
        }
    }
}

pub struct LibraryChecker;

impl Layout for LibraryChecker {
    fn settings_files(&self) -> &'static [&'static str] {
        &[FILE]
    }

    /// Other tools use the file's name too.
    fn recognises(&self, root: &Path, _layers: &Layers) -> bool {
        let is_ours = |text: &str| text.contains("timelimit") || text.contains("[[tests]]");
        let path = root.join(FILE);
        path.is_file()
            && (root.join("sol").join(REFERENCE).is_file()
                || files::read_text(&path, LARGEST_FILE).is_ok_and(|text| is_ours(&text)))
    }

    fn is_package(&self) -> bool {
        true
    }

    fn read(&self, root: &Path, _layers: &Layers) -> Result<Contents> {
        let mut package = Package {
            root,
            text: files::read_text(&root.join(FILE), LARGEST_FILE)?,
            common: common_folder(root),
            params: String::new(),
        };
        let info: Info = toml::from_str(&package.text)
            .map_err(|it| package.fault(it.span().unwrap_or_default(), it.message()))?;
        if let Some(params) = &info.params {
            package.params = package.params_header(params)?;
        }
        let checker = package.named(root, info.checker.as_ref(), "checker.cpp")?;
        Ok(Contents {
            layout_name: "a Library Checker problem",
            cases: package.cases(&info.tests)?,
            settings: Some(package.settings(&info)?),
            checking: Checking {
                checker: Some(Source::Path(checker)),
                ..Checking::default()
            },
            authoring: package.authoring(&info)?,
            ..Contents::default()
        })
    }
}

/// Where the headers lie that all problems share. A problem that was copied out may have its own.
fn common_folder(root: &Path) -> Option<PathBuf> {
    let real = root.canonicalize().ok()?;
    let folders = real.ancestors().take(LEVELS_TO_COMMON + 1);
    folders.map(|it| it.join("common")).find(|it| it.is_dir())
}

struct Package<'a> {
    root: &'a Path,
    /// Of `info.toml`.
    text: String,
    common: Option<PathBuf>,
    /// The text of `params.h`.
    params: String,
}

impl Package<'_> {
    fn fault(&self, span: std::ops::Range<usize>, title: &str) -> Error {
        Error::usage(point_at(&self.root.join(FILE), &self.text, span, title, ""))
    }

    fn settings(&self, info: &Info) -> Result<Layer> {
        let seconds = *info.timelimit.get_ref();
        if !(seconds > 0.0 && seconds <= LONGEST_SECONDS) {
            let title = format!("`timelimit` must be seconds, above 0 and up to {LONGEST_SECONDS}");
            return Err(self.fault(info.timelimit.span(), &title));
        }
        let mut settings = package::base_settings();
        settings.title.clone_from(&info.title);
        settings.limits.time = Some(Time(Duration::from_secs_f64(seconds)));
        settings.limits.memory = Some(Size(MEMORY));
        settings.limits.output = Some(Size(OUTPUT));
        Ok(Layer::new(FILE, settings))
    }

    /// A macro for each parameter.
    fn params_header(&self, params: &Spanned<toml::Table>) -> Result<String> {
        let mut header = String::new();
        for (name, value) in params.get_ref() {
            let literal = match value {
                toml::Value::Integer(number) => format!("(long long){number}"),
                toml::Value::Boolean(flag) => format!("(long long){flag}"),
                toml::Value::Float(number) => format!("{number:?}"),
                toml::Value::String(text) => format!("\"{text}\""),
                _ => {
                    let title = format!("the parameter `{name}` must be a number or a string");
                    return Err(self.fault(params.span(), &title));
                }
            };
            header += &format!("#define {name} {literal}\n");
        }
        Ok(header)
    }

    fn program(&self, path: PathBuf) -> SourcePath {
        SourcePath {
            path,
            header_folders: self.common.iter().cloned().collect(),
            made_header: Some(MadeHeader {
                path: self.root.join("params.h"),
                text: self.params.clone(),
            }),
            ..SourcePath::default()
        }
    }

    /// The program in `folder` that has the given `name`, or else the `usual` one.
    fn named(
        &self,
        folder: &Path,
        name: Option<&Spanned<String>>,
        usual: &str,
    ) -> Result<SourcePath> {
        let path = match name {
            Some(name) => self.path_in(folder, name)?,
            None => folder.join(usual),
        };
        Ok(self.program(path))
    }

    fn path_in(&self, folder: &Path, name: &Spanned<String>) -> Result<PathBuf> {
        if !files::stays_inside(Path::new(name.get_ref())) {
            return Err(self.fault(name.span(), "this path leaves the package"));
        }
        Ok(folder.join(name.get_ref()))
    }

    fn cases(&self, tests: &[Test]) -> Result<Vec<Case>> {
        let mut cases: Vec<Case> = Vec::new();
        for test in tests {
            let path = self.path_in(&self.root.join("gen"), &test.name)?;
            if *test.number.get_ref() > MOST_CASES_OF_A_TEST {
                let title = format!("`number` can be {MOST_CASES_OF_A_TEST} at most");
                return Err(self.fault(test.number.span(), &title));
            }
            for seed in 0..*test.number.get_ref() {
                let case = self.case(test, &path, seed)?;
                // A table that is there twice names the same cases again.
                if cases.iter().all(|it| it.name != case.name) {
                    cases.push(case);
                }
            }
        }
        Ok(cases)
    }

    fn case(&self, test: &Test, path: &Path, seed: usize) -> Result<Case> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = format!("{stem}_{seed:02}");
        let args = match path.extension().and_then(|it| it.to_str()) {
            Some("in") => {
                let input = CaseFile::find(path.with_file_name(format!("{name}.in")))?;
                let slot = self.root.join("out").join(format!("{name}.out"));
                return Ok(Case::new(name, input, slot));
            }
            Some("cpp") => vec![seed.to_string()],
            Some("py") => Vec::new(),
            _ => {
                let title = "a test's name must end in .in, .cpp or .py";
                return Err(self.fault(test.name.span(), title));
            }
        };
        if !path.is_file() {
            let title = format!("{} is missing", path.display());
            return Err(self.fault(test.name.span(), &title));
        }
        let recipe = Recipe::new(Source::Path(self.program(path.to_owned())), args);
        Ok(Case::to_be_made(name, recipe, self.root))
    }

    fn authoring(&self, info: &Info) -> Result<Authoring> {
        let reference = Source::Path(self.program(self.root.join("sol").join(REFERENCE)));
        let mut solutions = vec![solution(REFERENCE, reference.clone(), &[], None)];
        for declared in &info.solutions {
            if declared.name.get_ref() != REFERENCE {
                solutions.push(self.declared_solution(declared)?);
            }
        }
        let verifier = self.named(self.root, info.verifier.as_ref(), "verifier.cpp")?;
        Ok(Authoring {
            reference: Some(reference),
            makes_answers: true,
            validators: vec![Validator::new(Source::Path(verifier))],
            solutions: Some(solutions),
            ..Authoring::default()
        })
    }

    fn declared_solution(&self, declared: &Declared) -> Result<Solution> {
        let mut source = self.program(self.path_in(&self.root.join("sol"), &declared.name)?);
        if declared.function {
            let grader = self.root.join("grader");
            source.companions.push(grader.join("grader.cpp"));
            source.header_folders.push(grader);
        }
        let flags = [
            (declared.allow_wa, Status::Wa),
            (declared.allow_re, Status::Re),
            (declared.allow_tle, Status::Tle),
        ];
        let allowed: Vec<_> = flags.iter().filter(|it| it.0).map(|it| it.1).collect();
        let expected = declared.expect.or(declared.wrong.then_some(Status::Wa));
        let name = declared.name.get_ref();
        Ok(solution(name, Source::Path(source), &allowed, expected))
    }
}

/// It may be accepted or get what is `allowed` on any case, and must get what is `expected` on one.
fn solution(name: &str, source: Source, allowed: &[Status], expected: Option<Status>) -> Solution {
    let mut permitted = vec![Accepted];
    for status in allowed.iter().chain(&expected) {
        permitted.extend(status.verdicts());
    }
    let mut solution = Solution::new(format!("sol/{name}"), source);
    solution.expectations.push(Expectation::Cases {
        scope: None,
        permitted: Some(permitted),
        required: expected.map(|it| it.verdicts().to_vec()),
    });
    solution.bounds_time = solution.is_right();
    solution
}
