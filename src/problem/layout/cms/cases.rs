//! A task's cases: those in `input/` and `output/`, and those that are yet to be made.

use std::path::Path;

use super::Task;
use super::plan::{Origin, Plan, input_name, refuse_other_plans};
use crate::error::{Result, refuse};
use crate::model::{Comparison, Dialect};
use crate::problem::{Case, CaseFile, Recipe, Source};

/// Contestants see what is in these folders, so an input that is copied from one is a sample.
const PUBLIC_FOLDERS: [&str; 3] = ["statement", "testo", "att"];

pub fn read(task: &Task<'_>, plan: &Plan) -> Result<Vec<Case>> {
    let mut generator = None;
    let mut cases = Vec::new();
    for (index, origin) in plan.cases.iter().enumerate() {
        let name = format!("input/input{index}");
        let input = task.root.join(input_name(index));
        let answer = task.root.join(format!("output/output{index}.txt"));
        let mut case = match origin {
            _ if input.symlink_metadata().is_ok() => Case::from_pair(name, input, answer)?,
            Origin::Copy(file) => Case::from_pair(name, task.root.join(file), answer)?,
            Origin::Generator(args) => {
                let source = match generator.take() {
                    Some(source) => source,
                    None => find_generator(task, &input)?,
                };
                generator = Some(source.clone());
                // A stored answer is not taken: it may be for what another machine generated.
                let mut case = Case::to_be_made(name, Recipe::new(source, args.clone()), task.root);
                case.input = CaseFile::find_or_await(input)?;
                case.expected_slot = answer;
                case
            }
            Origin::Unknown => {
                refuse_other_plans(task)?;
                refuse!("{} is missing; add it, or lower `n_input`", input.display());
            }
        };
        if let Origin::Copy(file) = origin {
            case.sample = PUBLIC_FOLDERS.iter().any(|folder| file.starts_with(folder));
        }
        case.options_mut().comparison = Some(Comparison {
            dialect: Some(Dialect::WhiteDiff),
            ..Comparison::default()
        });
        cases.push(case);
    }
    Ok(cases)
}

fn find_generator(task: &Task<'_>, input: &Path) -> Result<Source> {
    refuse_other_plans(task)?;
    match task.program(&["gen/generator", "gen/generatore"])? {
        Some(generator) => Ok(generator),
        None => refuse!(
            "{} is missing, and there is no gen/generator.* to make it; add either",
            input.display()
        ),
    }
}
