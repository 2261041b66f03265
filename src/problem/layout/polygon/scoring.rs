//! The points of a testset's tests and groups.

use super::xml::Element;
use crate::error::Result;
use crate::problem::Case;
use crate::score::{Group, Member, Stop, Total};

/// More points are a slip, and sums of them would lose their decimals.
const MOST_POINTS: f64 = 1e9;

/// What a `<test>` says about its score.
struct Test<'a> {
    group: Option<&'a str>,
    /// The points that it names itself.
    own_points: Option<f64>,
    /// Those, or else its share of its group's.
    worth: f64,
}

/// The tree of scores, or `None` where the package has no points. Each case is told what it is
/// worth, since a checker's points are out of that.
pub fn read(testset: Element<'_>, cases: &mut [Case]) -> Result<Option<Group>> {
    let mut tests = Vec::new();
    for test in testset.all("tests/test") {
        let own_points = points_of(test)?;
        tests.push(Test {
            group: test.attribute("group"),
            own_points,
            worth: own_points.unwrap_or(0.0),
        });
    }
    let declared = testset.all("groups/group");
    let has_points = tests.iter().any(|test| test.own_points.is_some())
        || declared.iter().any(|it| it.attribute("points").is_some());
    if !has_points {
        return Ok(None);
    }

    let groups = read_groups(declared, &mut tests)?;
    let mut members = Vec::new();
    let is_worth_any = tests.iter().any(|test| test.worth > 0.0);
    for (index, test) in tests.iter().enumerate() {
        // A checker need not know that samples are free, so its points on one mean only "right".
        let is_free_sample = cases[index].sample && test.worth == 0.0 && is_worth_any;
        if !is_free_sample {
            cases[index].options_mut().max_points = Some(test.worth);
        }
        let is_grouped = groups.iter().any(|group| test.group == Some(&group.name));
        if !is_grouped {
            members.push(Member::case(index, test.worth));
        }
    }
    members.extend(groups.into_iter().map(Member::Group));
    Ok(Some(Group::new("", members, Total::Sum, Stop::Never)))
}

/// The groups in an order where each comes after those that it depends on.
fn read_groups(mut waiting: Vec<Element<'_>>, tests: &mut [Test<'_>]) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    while let Some(first) = waiting.first() {
        let Some(next) = waiting.iter().position(|it| is_ready(*it, &groups)) else {
            return Err(first.fault("a dependency is unknown or circular"));
        };
        groups.push(read_group(waiting.remove(next), tests)?);
    }
    Ok(groups)
}

fn is_ready(group: Element<'_>, done: &[Group]) -> bool {
    dependencies(group)
        .iter()
        .all(|name| done.iter().any(|other| other.name == *name))
}

fn dependencies(group: Element<'_>) -> Vec<String> {
    group
        .all("dependencies/dependency")
        .into_iter()
        .filter_map(|dependency| dependency.attribute("group"))
        .map(String::from)
        .collect()
}

/// If none of the group's tests names its points, they share the group's evenly.
fn read_group(element: Element<'_>, tests: &mut [Test<'_>]) -> Result<Group> {
    let Some(name) = element.attribute("name") else {
        return Err(element.fault("a group needs a name"));
    };
    let indices: Vec<usize> = (0..tests.len())
        .filter(|&index| tests[index].group == Some(name))
        .collect();
    let points = match points_of(element)? {
        Some(points) => points,
        None => indices.iter().map(|&index| tests[index].worth).sum(),
    };
    if indices
        .iter()
        .all(|&index| tests[index].own_points.is_none())
    {
        for &index in &indices {
            tests[index].worth = points / indices.len() as f64;
        }
    }
    let members = indices
        .iter()
        .map(|&index| Member::case(index, tests[index].worth))
        .collect();
    let mut group = match element.attribute("points-policy") {
        None | Some("each-test") => Group::new(name, members, Total::Sum, Stop::Never),
        Some("complete-group") => {
            Group::new(name, members, Total::Fixed(points), Stop::OnRejection)
        }
        Some(other) => return Err(element.unsupported(&format!("the points policy `{other}`"))),
    };
    group.requires = dependencies(element);
    Ok(group)
}

fn points_of(element: Element<'_>) -> Result<Option<f64>> {
    let Some(text) = element.attribute("points") else {
        return Ok(None);
    };
    match text.parse() {
        Ok(points) if (0.0..=MOST_POINTS).contains(&points) => Ok(Some(points)),
        _ => Err(element.fault("`points` must be a number, 0 or more")),
    }
}
