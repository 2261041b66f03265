//! Unit tests: a command that writes JUnit XML, in which each test is a case.
//!
//! Loading a problem runs nothing, and only a run of the reference may tell which tests exist. So
//! a problem is loaded without them, and [`Problem::add_tests`] completes its cases and its groups.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::settings::{Layer, Layers};
use super::{Case, CaseFile, NamePattern, Problem, TestId};
use crate::error::{Result, refuse_all};
use crate::files::stays_inside;
use crate::model::Time;
use crate::text;

/// A test tool takes a second or two to start. The comment on the key promises this.
const USUAL_TIME: Duration = Duration::from_secs(10);

/// Unit tests, each of which is a case.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SuiteTable {
    /// Its cases are named NAME/TEST.
    pub name: String,
    /// The command that runs all its tests, in a copy of the built folder.
    pub run: Vec<String>,
    /// The JUnit XML that the command writes: a file, a folder or a pattern.
    pub report: String,
    /// The command for one test that `run` did not report, as after a crash or a hang. It names
    /// the test by `{test}`, `{function}`, `{class}` or `{node}`.
    pub each: Option<Vec<String>>,
    /// The tests that count, as TEST or CLASS/TEST. Default: those that the reference passes.
    pub tests: Option<Vec<String>>,
    /// CPU time for one run of a command. Default: 10s.
    pub time: Option<Time>,
    /// Its tests are samples, so students see why they failed.
    #[serde(default)]
    pub sample: bool,
}

/// Fails with all that is wrong in the `[[suite]]` tables.
pub fn check(layers: &Layers) -> Result<()> {
    let Some((tables, layer)) = layers.find(|it| it.suite.as_ref()) else {
        return Ok(());
    };
    let mut faults = Vec::new();
    for (number, table) in tables.iter().enumerate() {
        faults.extend(faults_of(table, &tables[..number], layer));
    }
    refuse_all(faults)
}

fn faults_of(table: &SuiteTable, earlier: &[SuiteTable], layer: &Layer) -> Vec<String> {
    let place = earlier.len().to_string();
    let mut faults = Vec::new();
    let mut fault = |key: &str, title: &str, help: &str| {
        faults.push(layer.fault(&["suite", &place, key], title, help));
    };
    if !stays_inside(Path::new(&table.name)) || table.name.ends_with('/') {
        fault("name", "this is no name", "write one such as \"unit\"");
    } else if earlier.iter().any(|other| other.name == table.name) {
        fault("name", "two suites have this name", "rename one");
    }
    if table.run.is_empty() {
        fault("run", "the command is empty", "list its words");
    }
    if !stays_inside(Path::new(&table.report)) {
        let help = "write a relative path such as \"report.xml\"";
        fault("report", "this is not in the working folder", help);
    }
    if let Some(each) = &table.each
        && !each.iter().any(|word| TestId::has_placeholder(word))
    {
        let help = "use {test}, {function}, {class} or {node} in it";
        fault("each", "this command names no test", help);
    }
    if table.time == Some(Time::default()) {
        fault("time", "no test runs in no time", "write a time above 0");
    }
    if let Some(tests) = &table.tests {
        let mut seen = HashSet::new();
        if tests.is_empty() || tests.iter().any(String::is_empty) {
            fault("tests", "a test's name is missing", "list their names");
        } else if let Some(twice) = tests.iter().find(|test| !seen.insert(*test)) {
            fault("tests", &format!("`{twice}` is here twice"), "remove one");
        }
    }
    faults
}

/// How a suite is run. All that is serialized can change a test's result.
#[derive(Debug, Clone, Serialize)]
pub struct Suite {
    pub name: String,
    pub run: Vec<String>,
    pub each: Option<Vec<String>>,
    pub report: String,
    pub time: Duration,
    /// The tests that the settings list.
    #[serde(skip)]
    pub listed: Option<Vec<TestId>>,
    #[serde(skip)]
    sample: bool,
    /// The position of its table.
    #[serde(skip)]
    number: usize,
}

impl Suite {
    fn new(number: usize, table: &SuiteTable) -> Self {
        let listed = table.tests.as_ref();
        Self {
            name: table.name.clone(),
            run: table.run.clone(),
            each: table.each.clone(),
            report: table.report.trim_start_matches("./").to_owned(),
            time: table.time.map_or(USUAL_TIME, |time| time.0),
            listed: listed.map(|names| names.iter().map(|it| TestId::listed(it)).collect()),
            sample: table.sample,
            number,
        }
    }

    /// Matches the paths of its reports, from the working folder.
    pub fn report_pattern(&self) -> NamePattern {
        NamePattern::within_folders(&self.report)
    }
}

/// What is known of a suite's tests before any submission runs.
pub struct FoundTests {
    pub suite: Arc<Suite>,
    /// The tests, or why nobody can be graded on them.
    pub tests: Result<Vec<TestId>, String>,
}

impl Problem {
    /// Its suites. Fails if nothing says which tests one of them has.
    pub fn suites(&self) -> Result<Vec<Arc<Suite>>> {
        let Some((tables, layer)) = self.origin.layers.find(|it| it.suite.as_ref()) else {
            return Ok(Vec::new());
        };
        let mut suites = Vec::new();
        let mut faults = Vec::new();
        for (number, table) in tables.iter().enumerate() {
            let key = ["suite", &number.to_string(), "name"];
            if self.origin.is_package {
                let help = "make a problem of its own for the suite";
                faults.push(layer.fault(&key, "a package cannot have a suite", help));
            } else if table.tests.is_none() && self.authoring.reference.is_none() {
                faults.push(layer.fault(
                    &key,
                    "nothing says which tests this suite has",
                    "name a right solution with `reference = \"FILE\"`, or list them in `tests`",
                ));
            }
            suites.push(Arc::new(Suite::new(number, table)));
        }
        refuse_all(faults)?;
        Ok(suites)
    }

    /// Makes a case of each test, and reads the groups, which could not be checked without them.
    /// A suite whose tests are unknown becomes one case, on which everybody gets a JE.
    pub fn add_tests(&mut self, found: &[FoundTests]) -> Result<()> {
        for FoundTests { suite, tests } in found {
            match tests {
                Ok(tests) => self.add_suite(suite, tests)?,
                Err(cause) => {
                    let test = SuiteTest {
                        suite: suite.clone(),
                        id: TestId::listed(&suite.name),
                        fault: Some(cause.clone()),
                    };
                    self.cases.push(case_of(suite.name.clone(), test));
                }
            }
        }
        let has_all = found.iter().all(|it| it.tests.is_ok());
        self.score_tests(has_all)
    }

    fn add_suite(&mut self, suite: &Arc<Suite>, tests: &[TestId]) -> Result<()> {
        let mut taken: HashSet<String> = self.cases.iter().map(|it| it.name.clone()).collect();
        let mut uses_of_name: HashMap<&str, usize> = HashMap::new();
        for id in tests {
            *uses_of_name.entry(&id.name).or_default() += 1;
        }
        for id in tests {
            let own_name = match uses_of_name[id.name.as_str()] {
                1 => id.name.clone(),
                _ => id.full_name(),
            };
            let name = text::one_line(format!("{}/{own_name}", suite.name));
            if !taken.insert(name.clone()) {
                return self.refuse_name(suite, &name);
            }
            let test = SuiteTest {
                suite: suite.clone(),
                id: id.clone(),
                fault: None,
            };
            self.cases.push(case_of(name, test));
        }
        Ok(())
    }

    fn refuse_name(&self, suite: &Suite, name: &str) -> Result<()> {
        let key = ["suite", &suite.number.to_string(), "name"];
        let title = format!("two cases are named {name}");
        let fault = match self.origin.layers.find(|it| it.suite.as_ref()) {
            Some((_, layer)) => layer.fault(&key, &title, "rename the suite or the test"),
            None => title,
        };
        refuse_all(vec![fault])
    }

    /// Whether any of its cases is a unit test.
    pub fn has_suite_tests(&self) -> bool {
        self.cases.iter().any(Case::is_suite_test)
    }
}

fn case_of(name: String, test: SuiteTest) -> Case {
    let no_input = CaseFile::inline("", PathBuf::from(&name));
    let mut case = Case::new(name, no_input, PathBuf::new());
    // Only the key decides, as a test's name may start with "example" by chance.
    case.sample = test.suite.sample;
    let options = case.options_mut();
    options.ignores_output = true;
    options.time = Some(test.suite.time);
    options.suite_test = Some(test);
    case
}

/// One test of a suite, which a case stands for.
#[derive(Debug, Clone, Serialize)]
pub struct SuiteTest {
    pub suite: Arc<Suite>,
    pub id: TestId,
    /// Why nobody can be graded on it, such as that the reference fails.
    pub fault: Option<String>,
}

impl Case {
    pub fn is_suite_test(&self) -> bool {
        self.options.suite_test.is_some()
    }

    /// Whether `pattern` matches its name. A unit test also goes by SUITE/CLASS/TEST.
    pub fn is_matched_by(&self, pattern: &NamePattern) -> bool {
        if pattern.matches(&self.name) {
            return true;
        }
        let Some(test) = &self.options.suite_test else {
            return false;
        };
        pattern.matches(&format!("{}/{}", test.suite.name, test.id.full_name()))
    }
}
