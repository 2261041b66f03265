//! Polygon packages: `problem.xml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use roxmltree::{Document, Node, ParsingOptions};

use super::{Contents, package_settings, unsupported};
use crate::error::{Context, Error, Result, refuse};
use crate::files;
use crate::model::Verdict::*;
use crate::model::{MB, Size, Time};
use crate::problem::settings::Layer;
use crate::problem::solution::FAILURES;
use crate::problem::{Case, Checking, Expectation, ScoreUnit, Solution, Source, Validator};
use crate::score::{Group, Member, Stop, Total};

pub const FILE: &str = "problem.xml";
const LARGEST_FILE: u64 = 16 * MB;
const MOST_NODES: u32 = 500_000;
const DEEPEST: usize = 64;

struct Package<'a> {
    root: &'a Path,
    file: PathBuf,
}

/// The elements at a path such as `assets/checker` under `node`.
fn all<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(tag))
            .collect()
    })
}

fn first<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Option<Node<'a, 'x>> {
    all(node, path).into_iter().next()
}

/// The parser recurses, so depth is bounded before it sees the text.
fn is_too_deep(xml: &str) -> bool {
    let mut depth = 0_usize;
    xml.split('<').skip(1).any(|tag| {
        let is_empty = tag.split_once('>').is_some_and(|(inside, _)| {
            inside.ends_with('/') && inside.matches('"').count() % 2 == 0
        });
        match tag.as_bytes().first() {
            Some(b'/') => depth = depth.saturating_sub(1),
            Some(b'?' | b'!') => {}
            _ => depth += usize::from(!is_empty),
        }
        depth > DEEPEST
    })
}

pub fn read(root: &Path) -> Result<Contents> {
    let package = Package {
        root,
        file: root.join(FILE),
    };
    let xml = files::read_text(&package.file, LARGEST_FILE)?;
    if is_too_deep(&xml) {
        refuse!(
            "{} is nested more than {DEEPEST} levels deep",
            package.file.display()
        );
    }
    let options = ParsingOptions {
        nodes_limit: MOST_NODES,
        ..ParsingOptions::default()
    };
    let document =
        Document::parse_with_options(xml.trim_start(), options).reading(&package.file)?;
    package.read(document.root_element())
}

impl Package<'_> {
    fn fault(&self, node: Node<'_, '_>, what: &str) -> Error {
        Error::usage(format!(
            "{}:{}: {what}",
            self.file.display(),
            node.document().text_pos_at(node.range().start)
        ))
    }

    fn text<'a>(&self, node: Node<'a, '_>, tag: &str) -> Result<&'a str> {
        first(node, tag)
            .and_then(|node| node.text())
            .map(str::trim)
            .ok_or_else(|| self.fault(node, &format!("<{tag}> is missing")))
    }

    fn limit(&self, node: Node<'_, '_>, tag: &str) -> Result<u64> {
        let number = self
            .text(node, tag)?
            .parse()
            .ok()
            .filter(|number| (1..=MB * MB).contains(number));
        number.ok_or_else(|| self.fault(node, &format!("<{tag}> must be a whole number above 0")))
    }

    fn points(&self, node: Node<'_, '_>) -> Result<Option<f64>> {
        let parse = |text: &str| {
            text.parse()
                .ok()
                .filter(|points| (0.0..=1e9).contains(points))
        };
        node.attribute("points")
            .map(|text| {
                parse(text).ok_or_else(|| self.fault(node, "`points` must be a number, 0 or more"))
            })
            .transpose()
    }

    fn path(&self, node: Node<'_, '_>, name: &str) -> Result<PathBuf> {
        let name = name.replace('\\', "/");
        files::stays_inside(name.as_ref())
            .then(|| self.root.join(name))
            .ok_or_else(|| self.fault(node, "a path leaves the package"))
    }

    fn program(&self, node: Node<'_, '_>) -> Result<Source> {
        let source =
            first(node, "source").ok_or_else(|| self.fault(node, "<source> is missing"))?;
        let path = self.path(source, source.attribute("path").unwrap_or_default())?;
        let language = source
            .attribute("type")
            .filter(|kind| kind.contains("pypy3"))
            .map(|_| "pypy");
        Ok(Source::at(path)
            .in_language(language)
            .with_headers_from(&self.root.join("files"))
            .with_headers_from(self.root))
    }

    fn read(&self, problem: Node<'_, '_>) -> Result<Contents> {
        let judging =
            first(problem, "judging").ok_or_else(|| self.fault(problem, "<judging> is missing"))?;
        let testsets = all(judging, "testset");
        let main = testsets
            .iter()
            .find(|set| set.attribute("name") == Some("tests"))
            .or(testsets.first());
        let testset = *main.ok_or_else(|| self.fault(judging, "<testset> is missing"))?;
        self.refuse_unsupported(problem, judging, &testsets)?;

        let mut settings = package_settings();
        let names = all(problem, "names/name");
        let name = names
            .iter()
            .find(|name| name.attribute("language") == Some("english"))
            .or(names.first());
        settings.title = name
            .and_then(|name| name.attribute("value"))
            .map(Into::into);
        settings.limits.time = Some(Time(Duration::from_millis(
            self.limit(testset, "time-limit")?,
        )));
        settings.limits.memory = Some(Size(self.limit(testset, "memory-limit")?));
        let stream = |key| {
            judging
                .attribute(key)
                .filter(|name| !["", "stdin", "stdout"].contains(name))
        };
        let file = |key| {
            stream(key)
                .map(|name| self.path(judging, name).map(|_| name.to_owned()))
                .transpose()
        };
        (settings.io.input, settings.io.output) = (file("input-file")?, file("output-file")?);

        let mut cases = self.cases(testset)?;
        let scoring = self.scoring(testset, &mut cases)?;
        let score_unit = match judging.attribute("treat-points-from-checker-as-percent") {
            Some("true") => ScoreUnit::Percent,
            _ if scoring.is_some() => ScoreUnit::Points,
            _ => ScoreUnit::Share,
        };
        let asset = |path| {
            first(problem, path)
                .map(|node| self.program(node))
                .transpose()
        };
        let (checker, interactor) = (asset("assets/checker")?, asset("assets/interactor")?);
        self.tell_groups(testset, &mut cases, checker.as_ref(), interactor.is_some())?;
        let mut contents = Contents {
            layout: "a Polygon package",
            is_package: true,
            cases,
            scoring,
            checking: Checking {
                checker,
                interactor,
                score_unit,
                ..Checking::default()
            },
            settings: Some(Layer::new(FILE, settings)),
            ..Contents::default()
        };
        for node in [
            all(problem, "assets/validators/validator"),
            all(problem, "assets/validator"),
        ]
        .concat()
        {
            let source = self.program(node)?;
            contents.authoring.validators.push(Validator {
                name: source.label(),
                source,
                reads_raw_input: false,
                valid_codes: &[0, 42],
            });
        }
        let mut solutions = Vec::new();
        for node in all(problem, "assets/solutions/solution")
            .into_iter()
            .filter(|node| node.attribute("tag") != Some("do-not-run"))
        {
            solutions.push(self.solution(node)?);
            if node.attribute("tag") == Some("main") {
                contents.authoring.reference = Some(self.program(node)?);
            }
        }
        contents.authoring.solutions = Some(solutions);
        Ok(contents)
    }

    fn refuse_unsupported(
        &self,
        problem: Node<'_, '_>,
        judging: Node<'_, '_>,
        testsets: &[Node<'_, '_>],
    ) -> Result<()> {
        let checker_type =
            first(problem, "assets/checker").and_then(|checker| checker.attribute("type"));
        let for_solutions = all(problem, "files/resources/file/assets/asset")
            .iter()
            .any(|it| it.attribute("name") == Some("solution"));
        let has_tests = |set: &&Node<'_, '_>| {
            set.attribute("name") != Some("pretests") && first(**set, "tests/test").is_some()
        };
        let features = [
            (
                judging
                    .attribute("run-count")
                    .is_some_and(|count| count != "1"),
                "`run-count` (running a solution twice)",
            ),
            (
                checker_type.is_some_and(|kind| kind != "testlib"),
                "a checker whose type is not testlib",
            ),
            (
                for_solutions,
                "graders (resources that are compiled with a solution)",
            ),
            (first(problem, "assets/scorer").is_some(), "a scorer"),
            (
                testsets.iter().filter(has_tests).count() > 1,
                "more than one testset",
            ),
        ];
        features
            .iter()
            .find(|feature| feature.0)
            .map_or(Ok(()), |feature| Err(unsupported(&self.file, feature.1)))
    }

    fn cases(&self, testset: Node<'_, '_>) -> Result<Vec<Case>> {
        let tests = all(testset, "tests/test");
        let count = if tests.is_empty() {
            self.limit(testset, "test-count")? as usize
        } else {
            tests.len()
        };
        let (input_pattern, answer_pattern) = (
            self.text(testset, "input-path-pattern")?,
            self.text(testset, "answer-path-pattern")?,
        );
        let case = |index: usize| {
            let numbered = |pattern| {
                fill(pattern, index + 1)
                    .ok_or_else(|| self.fault(testset, "a path pattern needs a `%02d`"))
            };
            let name = numbered(input_pattern)?;
            let (input, answer) = (
                self.path(testset, &name)?,
                self.path(testset, &numbered(answer_pattern)?)?,
            );
            if !input.exists() {
                refuse!(
                    "{} is missing; download the full (Linux) package, which holds the generated tests",
                    input.display()
                );
            }
            let case = Case::from_pair(name.trim_end_matches(".in").to_owned(), input, answer)?;
            Ok(Case {
                sample: tests
                    .get(index)
                    .is_some_and(|test| test.attribute("sample") == Some("true")),
                ..case
            })
        };
        (0..count).map(case).collect()
    }

    /// Validators are told each test's testset and group. So is a checker that asks for them: an
    /// older testlib would refuse the arguments.
    fn tell_groups(
        &self,
        testset: Node<'_, '_>,
        cases: &mut [Case],
        checker: Option<&Source>,
        is_interactive: bool,
    ) -> Result<()> {
        let text = checker
            .and_then(Source::path)
            .and_then(|path| files::read_text(path, LARGEST_FILE).ok());
        let checker_asks = text.is_some_and(|text| {
            text.contains("checker.group()") || text.contains("checker.testset()")
        });
        if checker_asks && is_interactive {
            return Err(unsupported(
                &self.file,
                "an interactor with a checker that asks for the group",
            ));
        }
        for (case, test) in cases.iter_mut().zip(all(testset, "tests/test")) {
            let told = [
                ("--testset", testset.attribute("name")),
                ("--group", test.attribute("group")),
            ];
            let args = Vec::from_iter(
                told.iter()
                    .filter_map(|(flag, value)| Some([*flag, (*value)?]))
                    .flatten()
                    .map(String::from),
            );
            let options = Arc::make_mut(&mut case.options);
            options.checker_args = if checker_asks {
                args.clone()
            } else {
                Vec::new()
            };
            options.validator_args.insert(String::new(), args);
        }
        Ok(())
    }

    /// `None` where the package has no points.
    fn scoring(&self, testset: Node<'_, '_>, cases: &mut [Case]) -> Result<Option<Group>> {
        let (tests, mut declared) = (all(testset, "tests/test"), all(testset, "groups/group"));
        let points = tests
            .iter()
            .map(|test| self.points(*test))
            .collect::<Result<Vec<_>>>()?;
        if points.iter().all(Option::is_none)
            && declared.iter().all(|group| !group.has_attribute("points"))
        {
            return Ok(None);
        }
        let members_of = |name: Option<&str>| {
            Vec::from_iter((0..tests.len()).filter(|test| tests[*test].attribute("group") == name))
        };
        let mut worth: Vec<_> = points.iter().map(|points| points.unwrap_or(0.0)).collect();
        let mut groups: Vec<Group> = Vec::new();
        while !declared.is_empty() {
            let needs = |group: &Node<'_, '_>| {
                Vec::from_iter(
                    all(*group, "dependencies/dependency")
                        .iter()
                        .filter_map(|it| it.attribute("group"))
                        .map(String::from),
                )
            };
            let is_ready = |group: &Node<'_, '_>| {
                needs(group)
                    .iter()
                    .all(|name| groups.iter().any(|done| done.name == *name))
            };
            let next = declared
                .iter()
                .position(is_ready)
                .ok_or_else(|| self.fault(declared[0], "a dependency is unknown or circular"))?;
            let node = declared.remove(next);
            let name = node
                .attribute("name")
                .ok_or_else(|| self.fault(node, "a group needs a name"))?;
            let members = members_of(Some(name));
            let total = self
                .points(node)?
                .unwrap_or_else(|| members.iter().map(|test| worth[*test]).sum());
            if members.iter().all(|test| points[*test].is_none()) {
                members
                    .iter()
                    .for_each(|test| worth[*test] = total / members.len() as f64);
            }
            let leaves = members
                .iter()
                .map(|test| Member::case(*test, worth[*test]))
                .collect();
            let group = match node.attribute("points-policy").unwrap_or("each-test") {
                "each-test" => Group::new(name, leaves, Total::Sum, Stop::Never),
                "complete-group" => {
                    Group::new(name, leaves, Total::Fixed(total), Stop::OnRejection)
                }
                other => {
                    return Err(unsupported(
                        &self.file,
                        &format!("the points policy `{other}`"),
                    ));
                }
            };
            groups.push(Group {
                requires: needs(&node),
                ..group
            });
        }
        let is_loose = |test: &usize| {
            groups
                .iter()
                .all(|group| tests[*test].attribute("group") != Some(&group.name))
        };
        let mut members: Vec<_> = (0..tests.len())
            .filter(is_loose)
            .map(|test| Member::case(test, worth[test]))
            .collect();
        members.extend(groups.into_iter().map(Member::Group));
        cases
            .iter_mut()
            .zip(worth)
            .for_each(|(case, points)| Arc::make_mut(&mut case.options).max_points = Some(points));
        Ok(Some(Group::new("", members, Total::Sum, Stop::Never)))
    }

    fn solution(&self, node: Node<'_, '_>) -> Result<Solution> {
        let (failures, must_fail) = match node.attribute("tag").unwrap_or_default() {
            "main" | "accepted" => (vec![], false),
            "wrong-answer" | "presentation-error" => (vec![WrongAnswer, Partial], true),
            "time-limit-exceeded" => (vec![TimeLimit], true),
            "time-limit-exceeded-or-accepted" => (vec![TimeLimit], false),
            "time-limit-exceeded-or-memory-limit-exceeded" => (vec![TimeLimit, MemoryLimit], true),
            "memory-limit-exceeded" => (vec![MemoryLimit], true),
            "rejected" | "failed" | "runtime-error" => (FAILURES.to_vec(), true),
            other => {
                return Err(self.fault(node, &format!("the solution tag `{other}` is unknown")));
            }
        };
        let source = self.program(node)?;
        let name = crate::text::name_of(
            source
                .path()
                .and_then(|path| path.strip_prefix(self.root).ok())
                .unwrap_or(self.root),
        );
        let permitted = Some([&[Accepted][..], &failures].concat());
        let bounds_time = failures.is_empty();
        let expectations = vec![Expectation::Cases {
            scope: None,
            permitted,
            required: must_fail.then_some(failures),
        }];
        Ok(Solution {
            name,
            source,
            expectations,
            bounds_time,
            bounds_time_in: Vec::new(),
        })
    }
}

/// `tests/%02d` for one test.
fn fill(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() {
        0
    } else {
        width.parse::<u8>().ok()?.into()
    };
    Some(format!("{before}{number:0width$}{after}"))
}
