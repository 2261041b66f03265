//! A problem's cases and batches, and their points.

use std::collections::HashSet;

use serde_json::Value;

use super::checker::Checker;
use super::{Package, check_keys, found, programs};
use crate::error::Result;
use crate::problem::layout::Contents;
use crate::problem::layout::yaml::Yaml;
use crate::problem::unpack::Copies;
use crate::problem::{Case, CaseFile, Product};
use crate::score::{Group, Member, Stop, Total};

const USUAL_POINTS: f64 = 1.0;

/// Gives `contents` its cases, its scores and its checker.
pub fn read(package: &Package<'_>, contents: &mut Contents, copies: &mut Copies) -> Result<()> {
    let yaml = &package.yaml;
    let mut reader = Reader {
        package,
        copies,
        cases: Vec::new(),
        names: HashSet::new(),
        members: Vec::new(),
        batches: 0,
        gate: None,
        program: None,
    };
    for entry in list(yaml, "pretest_test_cases")? {
        reader.add_entry(entry, true)?;
    }
    let entries = match yaml.get("test_cases") {
        Some(Value::Array(entries)) => entries.clone(),
        _ => found::list(package)?,
    };
    for entry in &entries {
        reader.add_entry(entry, false)?;
    }
    contents.cases = reader.cases;
    contents.scoring = Some(Group::new("", reader.members, Total::Sum, Stop::Never));
    if let Some(Some(args)) = reader.program {
        contents.checking = programs::checker(package, &yaml.as_table("args", &args)?, copies)?;
    }
    Ok(())
}

fn list<'y>(yaml: &'y Yaml, key: &str) -> Result<&'y [Value]> {
    match yaml.get(key) {
        None => Ok(&[]),
        Some(Value::Array(entries)) => Ok(entries),
        Some(_) => Err(yaml.fault(key, "a list")),
    }
}

fn points_of(yaml: &Yaml) -> Result<f64> {
    match yaml.number("points")? {
        Some(points) if points < 0.0 => Err(yaml.fault("points", "0 or more")),
        points => Ok(points.unwrap_or(USUAL_POINTS)),
    }
}

fn batch_name(number: usize) -> String {
    format!("batch-{number}")
}

struct Reader<'a> {
    package: &'a Package<'a>,
    copies: &'a mut Copies,
    cases: Vec<Case>,
    names: HashSet<String>,
    members: Vec<Member>,
    batches: usize,
    /// The last group so far that is worth nothing. DMOJ runs no more once such a one has failed.
    gate: Option<String>,
    /// The `args` of the first case's bridged checker, if it has one.
    program: Option<Option<Value>>,
}

impl Reader<'_> {
    fn add_entry(&mut self, entry: &Value, is_pretest: bool) -> Result<()> {
        let top = &self.package.yaml;
        let own = top.as_table("test_cases", entry)?;
        if own.has("batched") {
            check_keys(&own, &["batched", "dependencies"])?;
            return self.add_batch(&own.over(top));
        }
        check_keys(&own, &[])?;
        let keys = own.over(top);
        let points = if is_pretest { 0.0 } else { points_of(&keys)? };
        let member = self.add_case(&keys, "", points)?;
        if points == 0.0 {
            let name = format!("case-{}", self.cases.len());
            self.add_group(&name, vec![member], Vec::new());
            self.gate = Some(name);
        } else if self.gate.is_none() {
            self.members.push(member);
        } else {
            self.add_group("", vec![member], Vec::new());
        }
        Ok(())
    }

    fn add_batch(&mut self, batch: &Yaml) -> Result<()> {
        self.batches += 1;
        let name = batch_name(self.batches);
        let mut dependencies = Vec::new();
        for word in batch.words("dependencies")? {
            match word.parse() {
                Ok(number) if (1..self.batches).contains(&number) => {
                    dependencies.push(batch_name(number));
                }
                _ => {
                    return Err(
                        batch.fault("dependencies", "the numbers of earlier batches, from 1")
                    );
                }
            }
        }
        let points = points_of(batch)?;
        let mut members = Vec::new();
        for entry in list(batch, "batched")? {
            let own = batch.as_table("batched", entry)?;
            check_keys(&own, &[])?;
            let keys = own.over(batch);
            if points_of(&keys)? != points {
                return Err(
                    batch.unsupported(&format!("a case with other points than its batch ({name})"))
                );
            }
            members.push(self.add_case(&keys, &format!("{name}/"), points)?);
        }
        if members.is_empty() {
            return Err(batch.fault("batched", "a list of one case or more"));
        }
        self.add_group(&name, members, dependencies);
        if points == 0.0 {
            self.gate = Some(name);
        }
        Ok(())
    }

    fn add_group(&mut self, name: &str, members: Vec<Member>, dependencies: Vec<String>) {
        let mut group = Group::new(name, members, Total::Least, Stop::OnLoss);
        // To DMOJ, a case with part of its points has passed.
        group.accepts_partial = true;
        group.requires = dependencies;
        // Each gate requires the one before it.
        group.requires.extend(self.gate.clone());
        self.members.push(Member::Group(group));
    }

    fn add_case(&mut self, keys: &Yaml, folder: &str, points: f64) -> Result<Member> {
        let index = self.cases.len();
        let stem = match keys.text("in") {
            Some(file) => file.strip_suffix(".in").unwrap_or(&file).to_owned(),
            None => (index + 1).to_string(),
        };
        let mut name = format!("{folder}{stem}");
        // One file may serve several cases.
        while !self.names.insert(name.clone()) {
            name = format!("{name}-{}", index + 1);
        }
        let mut case = self.case(keys, name)?;
        case.options_mut().max_points = Some(points);
        let program = match Checker::read(keys)? {
            Checker::BuiltIn(comparison) => {
                case.options_mut().comparison = Some(comparison);
                None
            }
            Checker::Bridged(args) => Some(args),
        };
        if *self.program.get_or_insert_with(|| program.clone()) != program {
            return Err(keys.unsupported("a bridged checker for only some of the cases"));
        }
        self.cases.push(case);
        Ok(Member::case(index, points))
    }

    /// A side that nothing names or makes is empty.
    fn case(&mut self, keys: &Yaml, name: String) -> Result<Case> {
        let package = self.package;
        let named = |key| match keys.text(key).filter(|name| !name.is_empty()) {
            Some(name) => CaseFile::find(package.file(&name)?).map(Some),
            None => Ok(None),
        };
        let (input, answer) = (named("in")?, named("out")?);
        if keys.has("generator") && input.is_none() {
            let mut recipe = programs::recipe(package, keys, self.copies)?;
            if answer.is_none() {
                recipe.answer = Some(Product::Stderr);
            }
            let mut case = Case::to_be_made(name, recipe, package.root);
            case.expected.extend(answer);
            return Ok(case);
        }
        if keys.has("generator") && answer.is_none() {
            return Err(keys.unsupported("a generator for the answer of a case that has `in`"));
        }
        let empty = || CaseFile::inline("", keys.file.clone());
        let answer = answer.unwrap_or_else(empty);
        let mut case = Case::new(name, input.unwrap_or_else(empty), answer.path.clone());
        case.expected.push(answer);
        Ok(case)
    }
}
