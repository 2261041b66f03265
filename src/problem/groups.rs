//! `points` and `[[group]]`.

use super::settings::{Layers, Scoring};
use super::{Case, NamePattern};
use crate::error::{Result, refuse_all};
use crate::score::{Group, Member, Stop, Total};
use crate::text;

const USUAL_POINTS: f64 = 100.0;

pub fn scoring(layers: &Layers, cases: &[Case]) -> Result<Group> {
    let Some((tables, layer)) =
        layers.find(|it| it.group.as_ref().filter(|tables| !tables.is_empty()))
    else {
        return Ok(Group::each(
            "",
            &Vec::from_iter(0..cases.len()),
            layers.get(|it| it.points).unwrap_or(USUAL_POINTS),
        ));
    };
    let mut faults = Vec::new();
    let mut grouped = vec![false; cases.len()];
    let mut members = Vec::new();
    for (number, table) in tables.iter().enumerate() {
        let place = number.to_string();
        let patterns: Vec<_> = table
            .cases
            .iter()
            .map(|pattern| NamePattern::new(pattern))
            .collect();
        for (index, pattern) in patterns.iter().enumerate() {
            if !cases.iter().any(|case| pattern.matches(&case.name)) {
                let help = format!(
                    "the cases are {}",
                    text::some_of(cases.iter().map(|case| &case.name), 4)
                );
                let title = format!("`{}` matches no case", pattern.text());
                faults.push(layer.fault(
                    &["group", &place, "cases", &index.to_string()],
                    &title,
                    &help,
                ));
            }
        }
        if patterns.is_empty() {
            faults.push(layer.fault(
                &["group", &place, "cases"],
                "this group has no cases",
                "list patterns of case names",
            ));
        }
        if tables[..number]
            .iter()
            .any(|earlier| earlier.name == table.name)
        {
            faults.push(layer.fault(
                &["group", &place, "name"],
                "two groups have this name",
                "rename one",
            ));
        }
        let chosen: Vec<_> = (0..cases.len())
            .filter(|case| patterns.iter().any(|it| it.matches(&cases[*case].name)))
            .collect();
        chosen.iter().for_each(|case| grouped[*case] = true);
        let make = if table.scoring == Scoring::All {
            Group::all
        } else {
            Group::each
        };
        members.push(Member::Group(make(&table.name, &chosen, table.points)));
    }
    if grouped.contains(&false) {
        let loose = cases
            .iter()
            .zip(grouped)
            .filter(|(_, grouped)| !grouped)
            .map(|(case, _)| &case.name);
        let title = format!("in no group: {}", text::some_of(loose, 8));
        faults.push(layer.fault(
            &["group", "0"],
            &title,
            "every case needs a group; one may have `points = 0`",
        ));
    }
    let root = Group::new("", members, Total::Sum, Stop::Never);
    if let Some(points) = layer
        .settings
        .points
        .filter(|points| (points - root.max_score()).abs() > 1e-6)
    {
        let title = format!("the groups add up to {}, not {points}", root.max_score());
        faults.push(layer.fault(
            &["points"],
            &title,
            "correct one of them, or remove this key",
        ));
    }
    refuse_all(faults).map(|()| root)
}
