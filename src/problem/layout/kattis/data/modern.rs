//! Groups as format 2025-09 scores them. `secret` holds either cases or groups. A folder without
//! settings, or under a group, is only a way to arrange cases.

use serde_json::json;

use super::tree::Folder;
use crate::error::{Result, refuse};
use crate::problem::Case;
use crate::problem::layout::kattis::metadata::Package;
use crate::problem::layout::yaml::Yaml;
use crate::score::{Group, Member, Stop, Total};

/// What the format gives `secret`, unless it says. A group under it has to say.
const USUAL_SECRET_SCORE: f64 = 100.0;

/// The tree of scores of a scoring problem. Each secret case is told what it is worth, since a
/// validator's points are out of that.
pub fn scoring(package: &Package<'_>, tree: &Folder, cases: &mut [Case]) -> Result<Group> {
    let mut members = Vec::new();
    for folder in tree.folders() {
        if folder.name == "sample" {
            let mut samples = Group::each(&folder.name, &folder.cases(), 0.0);
            samples.accepts_partial = true;
            members.push(Member::Unscored(samples));
        } else {
            members.push(Member::Group(secret_group(package, folder, cases)?));
        }
    }
    Ok(Group::new("", members, Total::Sum, Stop::Never))
}

fn secret_group(package: &Package<'_>, secret: &Folder, cases: &mut [Case]) -> Result<Group> {
    let rules = Rules::read(secret, Some(USUAL_SECRET_SCORE), Aggregation::Sum)?;
    let group_count = secret.folders().filter(|it| it.has_settings).count();
    if group_count == 0 {
        return group_of_cases(secret, rules, cases);
    }
    if group_count < secret.items.len() {
        refuse!(
            "data/secret of {} holds both cases and groups; the format allows only one kind, and a group is a folder with a test_group.yaml",
            package.root.display()
        );
    }
    let mut members = Vec::new();
    for folder in secret.folders() {
        let rules = Rules::read(folder, None, Aggregation::PassFail)?;
        members.push(Member::Group(group_of_cases(folder, rules, cases)?));
    }
    // A lost group must not stop the groups after it, which others may depend on.
    group(secret, rules, members, Stop::Never, cases)
}

fn group_of_cases(folder: &Folder, rules: Rules, cases: &mut [Case]) -> Result<Group> {
    let indices = folder.cases();
    let (points, stop) = match rules.aggregation {
        Aggregation::Sum => (rules.max_score / indices.len() as f64, Stop::Never),
        Aggregation::Min => (rules.max_score, Stop::OnLoss),
        Aggregation::PassFail => (rules.max_score, Stop::OnRejection),
    };
    let mut members = Vec::new();
    for index in indices {
        let options = cases[index].options_mut();
        options.max_points = Some(points);
        options.is_pass_fail = rules.aggregation == Aggregation::PassFail;
        members.push(Member::case(index, points));
    }
    group(folder, rules, members, stop, cases)
}

fn group(
    folder: &Folder,
    rules: Rules,
    members: Vec<Member>,
    stop: Stop,
    cases: &[Case],
) -> Result<Group> {
    let total = match rules.aggregation {
        Aggregation::Sum => Total::Sum,
        Aggregation::Min => Total::Least,
        Aggregation::PassFail => Total::Fixed(rules.max_score),
    };
    Ok(Group {
        requires: required_groups(folder, cases)?,
        accepts_partial: true,
        max_score: Some(rules.max_score),
        ..Group::new(&folder.name, members, total, stop)
    })
}

/// The groups that `require_pass` names, each of which must come earlier.
fn required_groups(folder: &Folder, cases: &[Case]) -> Result<Vec<String>> {
    let mut required = Vec::new();
    for name in folder.own.words("require_pass")? {
        let prefix = format!("{name}/");
        let has_cases = cases.iter().any(|case| case.name.starts_with(&prefix));
        // A package need not have samples, and then there are none to fail.
        if name == "sample" && !has_cases {
            continue;
        }
        if name >= folder.name || !has_cases {
            let wanted = "the names of earlier groups, such as secret/group1";
            return Err(folder.own.fault("require_pass", wanted));
        }
        required.push(name);
    }
    Ok(required)
}

/// The values of `score_aggregation`.
#[derive(Clone, Copy, PartialEq)]
enum Aggregation {
    Sum,
    Min,
    PassFail,
}

/// How one folder says that it is scored.
#[derive(Clone, Copy)]
struct Rules {
    max_score: f64,
    aggregation: Aggregation,
}

impl Rules {
    /// These keys are not inherited, so the usual values hold where the folder's own file has none.
    fn read(
        folder: &Folder,
        usual_score: Option<f64>,
        usual_aggregation: Aggregation,
    ) -> Result<Self> {
        let own = &with_draft_keys(&folder.own)?;
        let max_score = match own.text("max_score").as_deref() {
            None => usual_score,
            Some("unbounded") => None,
            Some(_) => own.number("max_score")?,
        };
        let Some(max_score) = max_score else {
            return Err(own.unsupported("an unbounded `max_score`"));
        };
        let aggregation = match own.text("score_aggregation").as_deref() {
            None => usual_aggregation,
            Some("sum") => Aggregation::Sum,
            Some("min") => Aggregation::Min,
            Some("pass-fail") => Aggregation::PassFail,
            Some(_) => return Err(own.fault("score_aggregation", "pass-fail, sum or min")),
        };
        Ok(Self {
            max_score,
            aggregation,
        })
    }
}

/// `own`, with what a draft of the format had under `scoring` by today's names.
fn with_draft_keys(own: &Yaml) -> Result<Yaml> {
    let draft = own.table("scoring")?;
    draft.allow_only(&["score", "aggregation"])?;
    // The drafts differ on whether `score` is for the group or for each case, which is the same
    // only where the cases are not added up.
    let aggregation = draft.text("aggregation");
    if draft.has("score") && !matches!(aggregation.as_deref(), Some("min" | "pass-fail")) {
        return Err(own.unsupported("a draft's `scoring.score` in a group that is a sum"));
    }
    let renamed = json!({ "max_score": draft.get("score"), "score_aggregation": aggregation });
    Ok(own.clone().over(&own.as_table("scoring", &renamed)?))
}
