//! Groups as the legacy format's default grader judges and scores them.

use super::tree::{Folder, Item};
use crate::error::Result;
use crate::model::ROUNDING_ERROR;
use crate::problem::layout::kattis::metadata::Package;
use crate::problem::layout::kattis::yaml::Yaml;
use crate::score::{Acceptance, Group, Member, Stop, Total};

// What the format gives a case, unless its folder says.
const USUAL_ACCEPT_SCORE: f64 = 1.0;
const USUAL_REJECT_SCORE: f64 = 0.0;

/// The grader flags that accept a submission though it fails a case.
const LENIENT_FLAGS: [&str; 3] = ["always_accept", "accept_if_any_accepted", "ignore_sample"];

/// What the `grader_flags` of a folder say.
#[derive(Debug, PartialEq)]
struct Grader {
    total: Total,
    acceptance: Acceptance,
    blames_first: bool,
    ignores_sample: bool,
}

impl Grader {
    /// Of two flags about the same thing, the later one holds.
    fn read(settings: &Yaml) -> Result<Self> {
        let mut grader = Self {
            total: Total::Sum,
            acceptance: Acceptance::All,
            blames_first: false,
            ignores_sample: false,
        };
        let mut accepts_any = false;
        for flag in settings.words("grader_flags")? {
            match flag.as_str() {
                "sum" => grader.total = Total::Sum,
                "avg" => grader.total = Total::Mean,
                "min" => grader.total = Total::Least,
                "max" => grader.total = Total::Most,
                "worst_error" | "first_error" | "no_errors" => {
                    grader.acceptance = Acceptance::All;
                    grader.blames_first = flag == "first_error";
                }
                "always_accept" => grader.acceptance = Acceptance::Always,
                "accept_if_any_accepted" => accepts_any = true,
                "ignore_sample" => grader.ignores_sample = true,
                other => return Err(settings.unsupported(&format!("the grader flag `{other}`"))),
            }
        }
        if accepts_any && grader.acceptance == Acceptance::All {
            grader.acceptance = Acceptance::Any;
        }
        Ok(grader)
    }
}

/// The group that `folder` is, with all groups under it.
pub fn group(package: &Package<'_>, folder: &Folder) -> Result<Group> {
    let settings = &folder.settings;
    let grader = Grader::read(settings)?;
    let bound = upper_bound(&folder.own)?;
    let points = settings.number("accept_score")?;
    let points_if_failed = settings.number("reject_score")?;

    let mut members = Vec::new();
    for item in &folder.items {
        members.push(match item {
            Item::Case(index) => Member::Case {
                index: *index,
                points: points.unwrap_or(USUAL_ACCEPT_SCORE),
                points_if_failed: points_if_failed.unwrap_or(USUAL_REJECT_SCORE),
            },
            Item::Folder(inner) if grader.ignores_sample && inner.name == "sample" => {
                Member::Unscored(group(package, inner)?)
            }
            Item::Folder(inner) => Member::Group(group(package, inner)?),
        });
    }
    let stop = match settings.text("on_reject").as_deref() {
        Some("continue") => Stop::Never,
        _ => Stop::OnRejection,
    };
    let mut group = Group::new(&folder.name, members, grader.total, stop);
    group.acceptance = grader.acceptance;
    group.blames_first = grader.blames_first;
    group.accepts_partial = true;
    // Without a validator's scores, the members tell the most that can be reached.
    if package.kind.has_validator_scores {
        group.max_score = bound;
    }
    Ok(group)
}

/// The tree of scores of a scoring problem. `root` is the group of `data/`, which `tree` is.
pub fn scoring(package: &Package<'_>, tree: &Folder, root: Group) -> Result<Group> {
    if package.kind.has_validator_scores && !root.is_bounded() {
        let feature = "scores without an upper bound in `range`";
        return Err(tree.own.unsupported(feature));
    }
    // A submission that the root rejects has no score.
    let members = vec![Member::Group(root)];
    Ok(Group::new("", members, Total::SumIfAccepted, Stop::Never))
}

/// A fault if `root` can give more than the `range` of `data/` allows.
pub fn range_fault(tree: &Folder, root: &Group) -> Result<Option<String>> {
    let sum = root.max_score();
    match upper_bound(&tree.own)? {
        Some(most) if sum > most + ROUNDING_ERROR => Ok(Some(format!(
            "the groups add up to {sum}, but `range` ends at {most}"
        ))),
        _ => Ok(None),
    }
}

/// For a problem without scores, where we accept only a submission that passes every case.
pub fn refuse_lenient_graders(folder: &Folder) -> Result<()> {
    for flag in folder.own.words("grader_flags")? {
        if LENIENT_FLAGS.contains(&flag.as_str()) {
            let feature = format!("the grader flag `{flag}` in a pass-fail problem");
            return Err(folder.own.unsupported(&feature));
        }
    }
    for inner in folder.folders() {
        refuse_lenient_graders(inner)?;
    }
    Ok(())
}

/// The second number of `range`, if that is finite.
fn upper_bound(settings: &Yaml) -> Result<Option<f64>> {
    let range = settings.words("range")?;
    let bound = range.get(1).and_then(|word| word.parse::<f64>().ok());
    Ok(bound.filter(|bound| bound.is_finite()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn grader(flags: &str) -> Result<Grader> {
        let settings = json!({ "grader_flags": flags });
        Grader::read(&Yaml::default().as_table("the file", &settings)?)
    }

    #[test]
    fn the_last_flag_about_scores_sets_the_total() {
        for (flags, total) in [
            ("", Total::Sum),
            ("avg", Total::Mean),
            ("min", Total::Least),
            ("min max", Total::Most),
            ("max sum", Total::Sum),
        ] {
            assert_eq!(grader(flags).unwrap().total, total, "{flags}");
        }
    }

    #[test]
    fn the_flags_about_verdicts_set_acceptance_and_blame() {
        for (flags, acceptance, blames_first) in [
            ("", Acceptance::All, false),
            ("first_error", Acceptance::All, true),
            ("always_accept", Acceptance::Always, false),
            ("always_accept worst_error", Acceptance::All, false),
            ("accept_if_any_accepted first_error", Acceptance::Any, true),
            (
                "always_accept accept_if_any_accepted",
                Acceptance::Always,
                false,
            ),
        ] {
            let grader = grader(flags).unwrap();
            assert_eq!(grader.acceptance, acceptance, "{flags}");
            assert_eq!(grader.blames_first, blames_first, "{flags}");
        }
    }

    #[test]
    fn an_unknown_flag_is_refused_by_name() {
        let error = grader("sum median").unwrap_err().to_string();
        assert!(error.contains("the grader flag `median`"), "{error}");
    }
}
