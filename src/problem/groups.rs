//! The tree of scores that `points` and `[[group]]` describe.

use super::settings::{GroupTable, Layer, Layers, Scoring};
use super::{Case, NamePattern, Problem};
use crate::error::{Result, refuse_all};
use crate::model::ROUNDING_ERROR;
use crate::score::{Group, Member, Stop, Total};
use crate::text;

/// The full score where the settings give none.
const USUAL_POINTS: f64 = 100.0;
/// Enough names to show how the cases are named.
const EXAMPLES_SHOWN: usize = 4;
/// Enough of the cases without a group to show what they have in common.
const UNGROUPED_SHOWN: usize = 8;

/// The groups of the uppermost layer that has any. Without groups, the cases share the points.
pub fn scoring(layers: &Layers, cases: &[Case]) -> Result<Group> {
    // Groups may name unit tests, which become cases only after loading.
    if layers
        .get(|it| it.suite.as_ref())
        .is_some_and(|suites| !suites.is_empty())
    {
        return Ok(ungrouped(layers, cases));
    }
    grouped(layers, cases)
}

impl Problem {
    /// Reads the groups once the unit tests are among the cases. They need `has_all` of those.
    pub(super) fn score_tests(&mut self, has_all: bool) -> Result<()> {
        let layers = &self.origin.layers;
        self.rules.scoring = if has_all {
            grouped(layers, &self.cases)?
        } else {
            ungrouped(layers, &self.cases)
        };
        Ok(())
    }
}

fn group_tables(layers: &Layers) -> Option<(&Vec<GroupTable>, &Layer)> {
    layers.find(|it| it.group.as_ref().filter(|tables| !tables.is_empty()))
}

/// The cases share the full score evenly.
fn ungrouped(layers: &Layers, cases: &[Case]) -> Group {
    let points = match group_tables(layers) {
        Some((tables, _)) => tables.iter().map(|table| table.points).sum(),
        None => layers.get(|it| it.points).unwrap_or(USUAL_POINTS),
    };
    Group::ungrouped(cases.len(), points)
}

fn grouped(layers: &Layers, cases: &[Case]) -> Result<Group> {
    let Some((tables, layer)) = group_tables(layers) else {
        return Ok(ungrouped(layers, cases));
    };
    let mut reader = GroupReader {
        layer,
        cases,
        is_grouped: vec![false; cases.len()],
        faults: Vec::new(),
    };
    let mut members = Vec::new();
    for (number, table) in tables.iter().enumerate() {
        members.push(Member::Group(reader.group(table, &tables[..number])));
    }
    let root = Group::new("", members, Total::Sum, Stop::Never);
    reader.check_every_case_is_grouped();
    reader.check_points(&root);
    refuse_all(reader.faults)?;
    Ok(root)
}

/// Reads one layer's `[[group]]` tables, and collects all that is wrong with them.
struct GroupReader<'a> {
    layer: &'a Layer,
    cases: &'a [Case],
    /// For each case, whether a group has taken it.
    is_grouped: Vec<bool>,
    faults: Vec<String>,
}

impl GroupReader<'_> {
    fn fault(&mut self, key: &[&str], title: &str, help: &str) {
        self.faults.push(self.layer.fault(key, title, help));
    }

    fn group(&mut self, table: &GroupTable, earlier: &[GroupTable]) -> Group {
        let place = earlier.len().to_string();
        let patterns: Vec<_> = table.cases.iter().map(|it| NamePattern::new(it)).collect();
        self.check_patterns(&place, &patterns);
        if earlier.iter().any(|other| other.name == table.name) {
            let key = ["group", &place, "name"];
            self.fault(&key, "two groups have this name", "rename one");
        }

        let mut chosen = Vec::new();
        for (index, case) in self.cases.iter().enumerate() {
            if patterns.iter().any(|pattern| case.is_matched_by(pattern)) {
                chosen.push(index);
                self.is_grouped[index] = true;
            }
        }
        match table.scoring {
            Scoring::All => Group::all(&table.name, &chosen, table.points),
            Scoring::Each => Group::each(&table.name, &chosen, table.points),
        }
    }

    fn check_patterns(&mut self, place: &str, patterns: &[NamePattern]) {
        if patterns.is_empty() {
            let key = ["group", place, "cases"];
            self.fault(
                &key,
                "this group has no cases",
                "list patterns of case names",
            );
        }
        for (index, pattern) in patterns.iter().enumerate() {
            if !self.cases.iter().any(|case| case.is_matched_by(pattern)) {
                let names = self.cases.iter().map(|case| &case.name);
                self.fault(
                    &["group", place, "cases", &index.to_string()],
                    &format!("`{}` matches no case", pattern.text()),
                    &format!("the cases are {}", text::some_of(names, EXAMPLES_SHOWN)),
                );
            }
        }
    }

    fn check_every_case_is_grouped(&mut self) {
        let ungrouped: Vec<&str> = std::iter::zip(self.cases, &self.is_grouped)
            .filter(|(_, is_grouped)| !**is_grouped)
            .map(|(case, _)| case.name.as_str())
            .collect();
        if !ungrouped.is_empty() {
            self.fault(
                &["group", "0"],
                &format!("in no group: {}", text::some_of(ungrouped, UNGROUPED_SHOWN)),
                "every case needs a group; one may have `points = 0`",
            );
        }
    }

    fn check_points(&mut self, root: &Group) {
        let sum = root.max_score();
        if let Some(points) = self.layer.settings.points
            && (points - sum).abs() > ROUNDING_ERROR
        {
            self.fault(
                &["points"],
                &format!("the groups add up to {sum}, not {points}"),
                "correct one of them, or remove this key",
            );
        }
    }
}
