//! `data/`: the cases, their groups and how those are scored.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Contents, Package, Yaml, flags, unsupported};
use crate::error::{Result, refuse};
use crate::files::{children, file_name};
use crate::problem::{Case, CaseOptions, ScoreUnit};
use crate::score::{Acceptance, Group, Member, Stop, Total};

const DEEPEST: usize = 16;
const LEGACY_KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags accept_score reject_score range";
const CASE_KEYS: &str = "args input_validator_args output_validator_args input_visualizer_args output_visualizer_args \
                         full_feedback hint description input_validator_flags output_validator_flags";
const GROUP_KEYS: &str = "max_score score_aggregation require_pass";

/// A folder under `data/`.
struct Folder {
    name: String,
    own: Yaml,
    /// With what it inherits.
    settings: Yaml,
    items: Vec<Item>,
}

enum Item {
    Case(usize),
    Folder(Folder),
}

impl Folder {
    fn cases(&self) -> Vec<usize> {
        let of = |item: &Item| match item {
            Item::Case(index) => vec![*index],
            Item::Folder(folder) => folder.cases(),
        };
        self.items.iter().flat_map(of).collect()
    }

    fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.items.iter().filter_map(|item| {
            if let Item::Folder(folder) = item {
                Some(folder)
            } else {
                None
            }
        })
    }
}

struct Reader<'a> {
    package: &'a Package<'a>,
    compares: bool,
    cases: Vec<Case>,
    linked: Vec<PathBuf>,
    faults: Vec<String>,
    /// problemtools scores a 2023-07 draft by the legacy format's keys.
    has_legacy_groups: bool,
}

pub fn read(package: &Package<'_>, contents: &mut Contents) -> Result<()> {
    let data = package.root.join("data");
    let mut reader = Reader {
        package,
        compares: contents.checking.compares(),
        cases: Vec::new(),
        linked: Vec::new(),
        faults: Vec::new(),
        has_legacy_groups: package.is_legacy,
    };
    let tree = reader.folder(&data, "", &Yaml::default())?;
    contents.scoring = match (package.is("scoring"), reader.has_legacy_groups) {
        (true, true) => Some(reader.legacy_scoring(&tree)?),
        (true, false) => Some(reader.modern_scoring(&tree)?),
        (false, _) => refuse_graders(&tree).map(|()| None)?,
    };
    if reader.has_legacy_groups {
        contents.authoring.grading = Some(reader.legacy_group(&tree)?);
        if !package.is_legacy {
            contents.checking.score_unit = ScoreUnit::Forbidden;
        }
    }
    if reader.cases.iter().all(|case| case.sample) {
        reader.faults.push("data/secret has no cases".into());
    }
    contents.authoring.faults.append(&mut reader.faults);
    contents.cases = std::mem::take(&mut reader.cases);
    reader.folder(&data.join("invalid_input"), "invalid_input", &tree.settings)?;
    (contents.authoring.invalid_inputs, contents.linked) = (reader.cases, reader.linked);
    let unchecked = ["invalid_output", "valid_output"]
        .into_iter()
        .filter(|name| data.join(name).exists());
    contents
        .authoring
        .unchecked
        .extend(unchecked.map(|name| format!("data/{name}")));
    Ok(())
}

/// Without scores, these would still change which submissions are accepted.
fn refuse_graders(folder: &Folder) -> Result<()> {
    let flags = folder.own.words("grader_flags")?;
    if let Some(flag) = flags.iter().find(|flag| {
        ["always_accept", "accept_if_any_accepted", "ignore_sample"].contains(&flag.as_str())
    }) {
        return Err(unsupported(
            &folder.own.file,
            &format!("the grader flag `{flag}` in a pass-fail problem"),
        ));
    }
    folder.folders().try_for_each(refuse_graders)
}

fn upper_bound(settings: &Yaml) -> Result<Option<f64>> {
    Ok(settings
        .words("range")?
        .get(1)
        .and_then(|it| it.parse::<f64>().ok())
        .filter(|it| it.is_finite()))
}

impl Reader<'_> {
    fn folder(&mut self, path: &Path, name: &str, inherited: &Yaml) -> Result<Folder> {
        if name.matches('/').count() > DEEPEST {
            refuse!(
                "{} lies more than {DEEPEST} folders deep; does a link loop?",
                path.display()
            );
        }
        let modern_file = Some(path.join("test_group.yaml")).filter(|file| file.exists());
        if let Some(file) = modern_file.as_ref().filter(|_| self.package.is_legacy) {
            refuse!(
                "{} belongs to format 2025-09, but problem.yaml has no `problem_format_version`",
                file.display()
            );
        }
        let own = Yaml::read(
            &modern_file
                .clone()
                .unwrap_or_else(|| path.join("testdata.yaml")),
        )?;
        let has_legacy_keys = ["on_reject", "grader_flags", "accept_score", "range"]
            .iter()
            .any(|key| own.get(key).is_some());
        self.has_legacy_groups |= modern_file.is_none() && has_legacy_keys;
        own.allow_only(&if self.has_legacy_groups {
            LEGACY_KEYS.to_owned()
        } else {
            format!("{CASE_KEYS} {GROUP_KEYS}")
        })?;
        if own
            .text("grading")
            .is_some_and(|grading| grading != "default")
        {
            return Err(unsupported(&own.file, "a custom grader"));
        }
        let settings = own.clone().over(inherited);
        let options = Arc::new(self.options(&settings)?);

        let mut entries = children(path)?;
        // 2025-09 orders cases by their names, and the legacy tools by their files': `a-b.in` before `a.in`.
        entries.sort_by_key(|entry| {
            if entry.is_dir() || self.package.is_legacy {
                entry.clone().into_os_string()
            } else {
                entry.with_extension("").into_os_string()
            }
        });
        let mut items = Vec::new();
        for entry in entries {
            let inner = |entry: &Path| {
                format!("{name}/{}", file_name(entry))
                    .trim_start_matches('/')
                    .to_owned()
            };
            let extension = entry.extension().unwrap_or_default();
            self.linked.extend(
                entry
                    .is_symlink()
                    .then(|| entry.canonicalize().ok())
                    .flatten(),
            );
            if name.is_empty() && !["sample", "secret"].contains(&inner(&entry).as_str()) {
                continue;
            } else if entry.is_dir() && extension != "files" {
                let folder = self.folder(&entry, &inner(&entry), &settings)?;
                items.extend((!folder.items.is_empty()).then_some(Item::Folder(folder)));
            } else if extension == "in" {
                items.push(Item::Case(self.cases.len()));
                let case = self.case(
                    inner(&entry.with_extension("")),
                    &entry,
                    &settings,
                    &options,
                )?;
                self.cases.push(case);
            } else if extension == "ans" && !entry.with_extension("in").exists() {
                self.faults
                    .push(format!("data/{} has no input beside it", inner(&entry)));
            }
        }
        Ok(Folder {
            name: name.to_owned(),
            own,
            settings,
            items,
        })
    }

    fn case(
        &self,
        name: String,
        input: &Path,
        group: &Yaml,
        usual: &Arc<CaseOptions>,
    ) -> Result<Case> {
        let (own, files) = (input.with_extension("yaml"), input.with_extension("files"));
        let mut options = usual.clone();
        if !self.package.is_legacy && (own.exists() || files.exists()) {
            let own = Yaml::read(&own)?;
            own.allow_only(CASE_KEYS)?;
            options = Arc::new(CaseOptions {
                files: files.exists().then_some(files),
                ..self.options(&own.over(group))?
            });
        }
        let sample = name.starts_with("sample/");
        Ok(Case {
            sample,
            options,
            ..Case::from_pair(name, input.to_owned(), input.with_extension("ans"))?
        })
    }

    fn options(&self, settings: &Yaml) -> Result<CaseOptions> {
        let spelled = |stem: &str| {
            if settings.get(&format!("{stem}_args")).is_some() {
                format!("{stem}_args")
            } else {
                format!("{stem}_flags")
            }
        };
        let checker_args = [
            self.package.meta.words("validator_flags")?,
            settings.words(&spelled("output_validator"))?,
        ]
        .concat();
        let key = spelled("input_validator");
        let validator_args = match settings.table(&key) {
            Ok(named) => named
                .map
                .keys()
                .map(|name| Ok((name.clone(), named.words(name)?)))
                .collect::<Result<_>>()?,
            Err(_) => BTreeMap::from([(String::new(), settings.words(&key)?)]),
        };
        let file = if settings.file.exists() {
            &settings.file
        } else {
            &self.package.meta.file
        };
        let comparison = self
            .compares
            .then(|| flags::comparison(file, &checker_args))
            .transpose()?;
        Ok(CaseOptions {
            comparison,
            checker_args,
            validator_args,
            args: settings.words("args")?,
            ..CaseOptions::default()
        })
    }

    fn legacy_scoring(&mut self, tree: &Folder) -> Result<Group> {
        let root = self.legacy_group(tree)?;
        if self.package.is("score") && !root.is_bounded() {
            return Err(unsupported(
                &tree.own.file,
                "scores without an upper bound in `range`",
            ));
        }
        if let Some(most) = upper_bound(&tree.own)?.filter(|most| root.max_score() > most + 1e-6) {
            self.faults.push(format!(
                "the groups add up to {}, but `range` ends at {most}",
                root.max_score()
            ));
        }
        // A submission that the root rejects has no score.
        Ok(Group::new(
            "",
            vec![Member::Group(root)],
            Total::SumIfAccepted,
            Stop::Never,
        ))
    }

    fn legacy_group(&mut self, folder: &Folder) -> Result<Group> {
        let settings = &folder.settings;
        let stop = if settings.text("on_reject").as_deref() == Some("continue") {
            Stop::Never
        } else {
            Stop::OnRejection
        };
        let mut group = Group {
            accepts_partial: true,
            ..Group::new(&folder.name, Vec::new(), Total::Sum, stop)
        };
        let (mut ignores_sample, mut any_will_do) = (false, false);
        for flag in settings.words("grader_flags")? {
            match flag.as_str() {
                "sum" => group.total = Total::Sum,
                "avg" => group.total = Total::Mean,
                "min" => group.total = Total::Least,
                "max" => group.total = Total::Most,
                "worst_error" | "first_error" | "no_errors" => {
                    (group.acceptance, group.blames_first) =
                        (Acceptance::All, flag == "first_error")
                }
                "always_accept" => group.acceptance = Acceptance::Always,
                "accept_if_any_accepted" => any_will_do = true,
                "ignore_sample" => ignores_sample = true,
                other => {
                    return Err(unsupported(
                        &settings.file,
                        &format!("the grader flag `{other}`"),
                    ));
                }
            }
        }
        if any_will_do && group.acceptance == Acceptance::All {
            group.acceptance = Acceptance::Any;
        }
        // Without a checker's scores, the tree tells the most that can be reached.
        group.max_score = upper_bound(&folder.own)?.filter(|_| self.package.is("score"));
        let (points, points_if_failed) = (
            settings.number("accept_score")?.unwrap_or(1.0),
            settings.number("reject_score")?.unwrap_or(0.0),
        );
        for item in &folder.items {
            group.members.push(match item {
                Item::Case(index) => Member::Case {
                    index: *index,
                    points,
                    points_if_failed,
                },
                Item::Folder(inner) if ignores_sample && inner.name == "sample" => {
                    Member::Unscored(self.legacy_group(inner)?)
                }
                Item::Folder(inner) => Member::Group(self.legacy_group(inner)?),
            });
        }
        Ok(group)
    }

    fn modern_scoring(&mut self, tree: &Folder) -> Result<Group> {
        let mut members = Vec::new();
        for folder in tree.folders() {
            members.push(match folder.name.as_str() {
                "sample" => Member::Unscored(Group {
                    accepts_partial: true,
                    ..Group::each("sample", &folder.cases(), 0.0)
                }),
                _ => Member::Group(self.modern_group(folder, true)?),
            });
        }
        Ok(Group::new("", members, Total::Sum, Stop::Never))
    }

    fn modern_group(&mut self, folder: &Folder, is_secret: bool) -> Result<Group> {
        let own = &folder.own;
        let unbounded = || unsupported(&own.file, "an unbounded `max_score`");
        let most = match own.text("max_score").as_deref() {
            None if is_secret => 100.0,
            None | Some("unbounded") => return Err(unbounded()),
            Some(_) => own.number("max_score")?.unwrap_or_default(),
        };
        let cases = folder.cases();
        let (total, stop, points) = match own
            .text("score_aggregation")
            .as_deref()
            .unwrap_or(if is_secret { "sum" } else { "pass-fail" })
        {
            "sum" => (Total::Sum, Stop::Never, most / cases.len() as f64),
            "min" => (Total::Least, Stop::OnLoss, most),
            "pass-fail" => (Total::Fixed(most), Stop::OnRejection, most),
            _ => return Err(own.fault("score_aggregation", "pass-fail, sum or min")),
        };
        let mut members = Vec::new();
        if is_secret && folder.folders().next().is_some() {
            if folder.folders().count() < folder.items.len() {
                refuse!(
                    "data/secret of {} holds both cases and groups; the format allows only one kind",
                    self.package.root.display()
                );
            }
            for inner in folder.folders() {
                members.push(Member::Group(self.modern_group(inner, false)?));
            }
        } else {
            for case in cases {
                let options = Arc::make_mut(&mut self.cases[case].options);
                (options.max_points, options.is_pass_fail) =
                    (Some(points), stop == Stop::OnRejection);
                members.push(Member::case(case, points));
            }
        }
        let mut requires = own.words("require_pass")?;
        let has_cases = |name: &str| {
            self.cases.iter().any(|case| {
                case.name
                    .strip_prefix(name)
                    .is_some_and(|rest| rest.starts_with('/'))
            })
        };
        requires.retain(|name| name != "sample" || has_cases(name));
        if requires
            .iter()
            .any(|name| *name >= folder.name || !has_cases(name))
        {
            return Err(own.fault(
                "require_pass",
                "the names of earlier groups, such as secret/group1",
            ));
        }
        // A lost group must not stop the groups after it, which others may depend on.
        let stop = if matches!(members.first(), Some(Member::Group(_))) {
            Stop::Never
        } else {
            stop
        };
        Ok(Group {
            requires,
            accepts_partial: true,
            max_score: Some(most),
            ..Group::new(&folder.name, members, total, stop)
        })
    }
}
