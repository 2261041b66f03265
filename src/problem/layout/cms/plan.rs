//! `gen/GEN`, which has a line for each case and for each subtask.

use std::ops::Range;
use std::path::PathBuf;

use super::Task;
use crate::error::{Error, Result, refuse};
use crate::model::MB;
use crate::{files, text};

pub const FILE: &str = "gen/GEN";
pub const SCORE_TYPE: &str = "score_type";
pub const SCORE_PARAMETERS: &str = "score_type_parameters";
/// It has a short line for each case.
const LARGEST_FILE: u64 = 16 * MB;
/// More are a slip.
const MOST_CASES: f64 = 100_000.0;
const MOST_POINTS: f64 = 1e9;

/// A task's cases and subtasks.
#[derive(Default)]
pub struct Plan {
    pub cases: Vec<Origin>,
    pub subtasks: Vec<Subtask>,
}

/// Where an input comes from, if it is not in `input/`.
#[derive(Clone)]
pub enum Origin {
    /// The generator, with these arguments.
    Generator(Vec<String>),
    /// This file of the task.
    Copy(PathBuf),
    Unknown,
}

pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub own_cases: Range<usize>,
    /// The names of the subtasks whose cases it has too, or `*` for all.
    dependencies: Vec<String>,
}

impl Plan {
    pub fn read(task: &Task<'_>) -> Result<Self> {
        let count = match task.yaml.number("n_input")? {
            Some(count) if count.fract() != 0.0 || !(0.0..=MOST_CASES).contains(&count) => {
                return Err(task.yaml.fault("n_input", "the number of cases"));
            }
            count => count.map(|count| count as usize),
        };
        let file = task.root.join(FILE);
        if file.symlink_metadata().is_err() {
            return Self::without_file(task, count);
        }
        let mut plan = Self::default();
        let content = files::read_text(&file, LARGEST_FILE)?.replace("\r\n", "\n");
        for (index, line) in content.split(['\r', '\n']).enumerate() {
            plan.add_line(line).map_err(|fault| {
                Error::usage(format!("{}, line {}: {fault}", file.display(), index + 1))
            })?;
        }
        for name in plan.subtasks.iter().flat_map(|it| &it.dependencies) {
            if name != "*" && plan.subtasks.iter().all(|it| it.name != *name) {
                refuse!(
                    "{}: #STDEP names `{}`, and no #STNAME does",
                    file.display(),
                    text::one_line(name)
                );
            }
        }
        match count {
            Some(count) if count != plan.cases.len() => {
                // Scores in the settings overrule the file.
                if has_explicit_scoring(task) {
                    return Self::without_file(task, Some(count));
                }
                let wanted = format!("{}, the number of cases in {FILE}", plan.cases.len());
                Err(task.yaml.fault("n_input", &wanted))
            }
            _ => Ok(plan),
        }
    }

    fn without_file(task: &Task<'_>, count: Option<usize>) -> Result<Self> {
        if !has_explicit_scoring(task) {
            refuse_other_plans(task)?;
        }
        let is_there = |index: &usize| task.root.join(input_name(*index)).exists();
        let count = count.unwrap_or_else(|| (0..).take_while(is_there).count());
        Ok(Self {
            cases: vec![Origin::Unknown; count],
            subtasks: Vec::new(),
        })
    }

    fn add_line(&mut self, line: &str) -> Result<(), &'static str> {
        let (call, comment) = line.split_once('#').unwrap_or((line, ""));
        let words = |text: &str| {
            text.split_whitespace()
                .map(String::from)
                .collect::<Vec<_>>()
        };
        let (command, rest) = comment.trim().split_once(':').unwrap_or_default();
        let value = rest.split('#').next().unwrap_or_default().trim();
        if !call.trim().is_empty() {
            if matches!(command, "ST" | "COPY") {
                return Err("#ST and #COPY need a line of their own");
            }
            self.add_case(Origin::Generator(words(call)));
            return Ok(());
        }
        match command {
            "COPY" if !files::stays_inside(value.as_ref()) => {
                return Err("#COPY needs the path of a file in the task's folder");
            }
            "COPY" => self.add_case(Origin::Copy(value.into())),
            "ST" => self.add_subtask(value)?,
            "STNAME" => {
                if value.is_empty() || self.subtasks.iter().any(|it| it.name == value) {
                    return Err("#STNAME needs a name that no other subtask has");
                }
                let subtask = self.subtasks.last_mut().ok_or("#STNAME must follow #ST")?;
                value.clone_into(&mut subtask.name);
            }
            "STDEP" => {
                let subtask = self.subtasks.last_mut().ok_or("#STDEP must follow #ST")?;
                subtask.dependencies.extend(words(value));
            }
            _ => {}
        }
        Ok(())
    }

    fn add_case(&mut self, origin: Origin) {
        self.cases.push(origin);
        if let Some(subtask) = self.subtasks.last_mut() {
            subtask.own_cases.end += 1;
        }
    }

    fn add_subtask(&mut self, points: &str) -> Result<(), &'static str> {
        if self.subtasks.is_empty() && !self.cases.is_empty() {
            return Err("the cases above are in no subtask; put a #ST before them");
        }
        let points = points
            .parse()
            .ok()
            .filter(|it| (0.0..=MOST_POINTS).contains(it));
        self.subtasks.push(Subtask {
            name: subtask_name(self.subtasks.len()),
            points: points.ok_or("#ST needs the subtask's points, as in `#ST: 20`")?,
            own_cases: self.cases.len()..self.cases.len(),
            dependencies: Vec::new(),
        });
        Ok(())
    }

    /// The subtask's own cases, and those of all that it depends on.
    pub fn cases_of(&self, subtask: &Subtask) -> Vec<usize> {
        let mut reached = vec![subtask];
        let mut next = 0;
        while let Some(&user) = reached.get(next) {
            for other in &self.subtasks {
                let is_named = user
                    .dependencies
                    .iter()
                    .any(|it| it == "*" || *it == other.name);
                if is_named && reached.iter().all(|it| it.name != other.name) {
                    reached.push(other);
                }
            }
            next += 1;
        }
        let mut cases: Vec<_> = reached.iter().flat_map(|it| it.own_cases.clone()).collect();
        cases.sort_unstable();
        cases
    }
}

/// For a subtask that has no name of its own.
/// CMS heeds a score type only with all of these keys.
pub fn has_explicit_scoring(task: &Task<'_>) -> bool {
    [SCORE_TYPE, SCORE_PARAMETERS, "n_input"]
        .iter()
        .all(|key| task.yaml.has(key))
}

pub fn input_name(index: usize) -> String {
    format!("input/input{index}.txt")
}

/// Fails if only task-maker knows what the cases are. The `gen/GEN` that it writes from these files
/// gives the subtasks, but cannot be run.
pub fn refuse_other_plans(task: &Task<'_>) -> Result<()> {
    for name in ["gen/cases.gen", "gen/gen.toml"] {
        let file = task.root.join(name);
        if file.exists() {
            refuse!(
                "{} lists the cases, and gradekit does not read it; run task-maker once, which writes them to input/ and output/",
                file.display()
            );
        }
    }
    Ok(())
}

pub fn subtask_name(index: usize) -> String {
    format!("subtask {}", index + 1)
}
