//! A task's points: as its settings spell them out, or else by the subtasks of `gen/GEN`.

use regex_lite::Regex;
use serde_json::Value;

use super::Task;
use super::plan::{Plan, SCORE_PARAMETERS, SCORE_TYPE, has_explicit_scoring, subtask_name};
use crate::error::Result;
use crate::problem::layout::yaml::as_text;
use crate::score::{Group, Member, Stop, Total};
use crate::text;

const USUAL_POINTS: f64 = 100.0;

pub fn read(task: &Task<'_>, plan: &Plan) -> Result<Group> {
    if has_explicit_scoring(task) {
        return explicit(task, plan.cases.len());
    }
    let yaml = &task.yaml;
    // For a lone subtask, task-maker has CMS add the cases up, unless it is told otherwise.
    let named = yaml.text(SCORE_TYPE).map(|name| name.to_lowercase());
    let is_sum = match &plan.subtasks[..] {
        [] => true,
        [_] => task.is_original() && named.as_ref().is_none_or(|name| name == "sum"),
        _ => false,
    };
    let names: &[&str] = if is_sum {
        &["sum"]
    } else {
        &["min", "groupmin"]
    };
    // CMS would pass over such a type and task-maker would not, so there is no one right score.
    if named.is_some_and(|name| !names.contains(&name.as_str())) {
        return Err(yaml.unsupported(&format!(
            "a `{SCORE_TYPE}` that differs from gen/GEN's, without `{SCORE_PARAMETERS}` and `n_input`"
        )));
    }
    if is_sum {
        let points = match plan.subtasks.first() {
            Some(only) => only.points,
            None => yaml.positive("total_value")?.unwrap_or(USUAL_POINTS),
        };
        return Ok(Group::ungrouped(plan.cases.len(), points));
    }
    let mut groups = Vec::new();
    for subtask in &plan.subtasks {
        groups.push(Group::all(
            &subtask.name,
            &plan.cases_of(subtask),
            subtask.points,
        ));
    }
    sum_of(task, groups)
}

fn explicit(task: &Task<'_>, count: usize) -> Result<Group> {
    let yaml = &task.yaml;
    match yaml.text(SCORE_TYPE).unwrap_or_default().as_str() {
        "Sum" => {
            let each = yaml.positive(SCORE_PARAMETERS)?.unwrap_or_default();
            return Ok(Group::ungrouped(count, each * count as f64));
        }
        "GroupMin" => {}
        // Without a checker each case gives 0 or 1, and their product is their least.
        "GroupMul" if task.program(&super::programs::CHECKERS)?.is_none() => {}
        other => {
            return Err(yaml.unsupported(&format!("the score type `{}`", text::one_line(other))));
        }
    }
    let fault = || {
        let wanted = "a list of pairs, each with points and with a count or a pattern of the cases";
        yaml.fault(SCORE_PARAMETERS, wanted)
    };
    let entries = yaml.get(SCORE_PARAMETERS).and_then(Value::as_array);
    let mut groups = Vec::new();
    let mut next = 0;
    for (index, entry) in entries.ok_or_else(fault)?.iter().enumerate() {
        let (points, cases) = match entry {
            Value::Object(_) => (&entry["max_score"], &entry["testcases"]),
            _ => (&entry[0], &entry[1]),
        };
        let points = points.as_f64().filter(|it| *it >= 0.0).ok_or_else(fault)?;
        let cases = chosen_cases(cases, &mut next, count).ok_or_else(fault)?;
        groups.push(Group::all(&subtask_name(index), &cases, points));
    }
    sum_of(task, groups)
}

/// A number takes that many cases from `next` on. A pattern or a list goes by CMS's names for them,
/// which are `000`, `001` and so on.
fn chosen_cases(choice: &Value, next: &mut usize, count: usize) -> Option<Vec<usize>> {
    let name = |index: usize| format!("{index:03}");
    match choice {
        Value::Number(number) => {
            let first = *next;
            *next = first.checked_add(usize::try_from(number.as_u64()?).ok()?)?;
            (*next <= count).then(|| (first..*next).collect())
        }
        Value::String(pattern) => {
            let pattern = Regex::new(&format!("^(?:{pattern})")).ok()?;
            Some(
                (0..count)
                    .filter(|&index| pattern.is_match(&name(index)))
                    .collect(),
            )
        }
        Value::Array(names) => names
            .iter()
            .map(|it| as_text(it).parse().ok().filter(|index| *index < count))
            .collect(),
        _ => None,
    }
}

fn sum_of(task: &Task<'_>, groups: Vec<Group>) -> Result<Group> {
    let mut members = Vec::new();
    for group in groups {
        if group.members.is_empty() {
            let feature = format!("a subtask without cases ({})", text::one_line(&group.name));
            return Err(task.yaml.unsupported(&feature));
        }
        members.push(Member::Group(group));
    }
    Ok(Group::new("", members, Total::Sum, Stop::Never))
}
