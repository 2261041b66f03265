//! Puts what a layout finds and the layers of settings together into a problem.
//!
//! From the top, the layers are the command line, the problem's own file, a package's settings,
//! and the course's file. The first two are the *overrides*. A package speaks for itself, so only
//! they can change its programs, its scores and how it compares.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layout::{self, Contents};
use super::settings::{Layer, Layers, PROBLEM_FILE, Settings};
use super::unpack::Copies;
use super::{
    Authoring, Batch, Case, Checking, FORMAT_FILE, Generator, JudgingRules, Location, Origin,
    Problem, SubmissionRules, Validator, code_rules, commands, declared, drivers, groups, patterns,
    suite,
};
use crate::builtin::Role;
use crate::error::{Context, Error, Result, point_at, refuse};
use crate::input_format::Format;
use crate::model::Comparison;
use crate::score::Group;

/// What the caller adds to a problem's own files.
#[derive(Debug, Clone, Default)]
pub struct LoadOptions {
    /// The uppermost layer of settings.
    pub flags: Settings,
    /// Instead of the nearest `gradekit.toml`.
    pub course_file: Option<PathBuf>,
    /// Cases are about to be made, so the groups need not fit those that exist.
    pub ignore_groups: bool,
    /// What has to be unpacked goes to a temporary folder.
    pub no_cache: bool,
}

/// Reads the problem at `location`. It may have no cases, or cases without an expected output.
pub fn load(location: Location, options: &LoadOptions) -> Result<Problem> {
    let overrides = read_overrides(&location, options)?;
    let mut layers = overrides.clone();
    if let Some(course) = Layer::of_course(options.course_file.as_deref(), &location.home)? {
        layers.0.push(course);
    }
    layers.check()?;

    let layout = layout::recognise(&location.root, &layers);
    let is_package = layout.is_package();
    let mut contents = layout.read(&location.root, &layers)?;
    let mut copies = Copies::new(options.no_cache);
    layout.add_copies(&location.root, &layers, &mut contents, &mut copies)?;
    // A package's checker is written to be given an answer.
    contents.checking.needs_answers = is_package && contents.checking.checker.is_some();
    if let Some(package) = contents.settings.take() {
        layers.0.insert(overrides.0.len(), package);
    }
    if options.ignore_groups {
        for layer in &mut layers.0 {
            layer.settings.group = None;
        }
    }
    override_comparisons(&mut contents.cases, &overrides);
    declared::apply(&layers, &location.root, &mut contents)?;
    suite::check(&layers)?;
    contents.authoring.format = read_format(&location.root)?;
    let drivers = drivers::read(&layers, &mut contents.included)?;

    let merger = Merger {
        all: &layers,
        overrides: &overrides,
        overruling: if is_package { &overrides } else { &layers },
    };
    let rules = merger.rules(&contents, &location)?;
    patterns::check(&rules, &contents.cases, &mut contents.warnings)?;
    Ok(Problem {
        title: layers.get(|it| it.title.clone()),
        rules,
        authoring: merger.authoring(contents.authoring)?,
        submissions: SubmissionRules {
            languages: layers.languages(),
            late: layers.late_rule(),
            drivers,
            commands: commands::read(&layers, &contents.cases, &location.root)?,
            included: contents.included,
            largest_source: contents.largest_source,
            allowed_languages: contents.allowed_languages,
            constants: contents.constants,
        },
        cases: contents.cases,
        is_whole: true,
        decoder: layers.decoder(),
        presentation: layers.presentation(),
        reveal: layers.get(|it| it.report.reveal).unwrap_or_default(),
        origin: Origin {
            layout: contents.layout_name,
            is_package,
            takes_new_cases: layout.takes_new_cases(),
            advice_without_cases: layout.advice_without_cases(),
            layers,
            warnings: contents.warnings,
            notes: contents.notes,
            linked: contents.linked,
            copies,
        },
        location,
    })
}

fn read_overrides(location: &Location, options: &LoadOptions) -> Result<Layers> {
    let mut layers = vec![Layer::new("the command line", options.flags.clone())];
    let own_file = location.root.join(PROBLEM_FILE);
    // A broken link is not a missing file, but a fault.
    if own_file.symlink_metadata().is_ok() {
        layers.push(Layer::read(&own_file)?);
    }
    Ok(Layers(layers))
}

fn read_format(root: &Path) -> Result<Option<Arc<Format>>> {
    let path = root.join(FORMAT_FILE);
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    let text = crate::text::decode(&std::fs::read(&path).reading(&path)?).to_string();
    match Format::parse(&text) {
        Ok(format) => Ok(Some(Arc::new(format))),
        Err(fault) => Err(Error::usage(point_at(
            &path,
            &text,
            fault.span,
            &fault.title,
            &fault.help,
        ))),
    }
}

/// Lays the overrides over the comparison of each case that has one of its own.
fn override_comparisons(cases: &mut [Case], overrides: &Layers) {
    for case in cases {
        let Some(own) = case.options.comparison else {
            continue;
        };
        let chosen = overrides.comparison(own);
        // Cases go on sharing their options unless something changes.
        if chosen != own {
            case.options_mut().comparison = Some(chosen);
        }
    }
}

/// Decides, part by part, between what a layout found and what the settings say.
struct Merger<'a> {
    all: &'a Layers,
    overrides: &'a Layers,
    /// The layers that outrank the layout: the overrides for a package, and else all.
    overruling: &'a Layers,
}

impl Merger<'_> {
    fn rules(&self, found: &Contents, location: &Location) -> Result<JudgingRules> {
        let has_time_limit = self.overrides.get(|it| it.limits.time).is_some();
        Ok(JudgingRules {
            limits: self.all.limits(),
            tool_limits: self.all.tool_limits(),
            timing: if has_time_limit { None } else { found.timing },
            input_file: self.all.get(|it| it.io.input.as_ref()).map(PathBuf::from),
            output_file: self.all.get(|it| it.io.output.as_ref()).map(PathBuf::from),
            comparison: self.all.comparison(Comparison::default()),
            ignored: self
                .all
                .get(|it| it.compare.ignore.clone())
                .unwrap_or_default(),
            exit: self.all.get(|it| it.compare.exit).unwrap_or_default(),
            code_rules: code_rules::read(self.all, &found.cases)?,
            scoring: self.scoring(found, location)?,
            checking: self.checking(&found.checking)?,
        })
    }

    fn scoring(&self, found: &Contents, location: &Location) -> Result<Group> {
        let is_regrouped = self.overruling.get(|it| it.group.as_ref()).is_some();
        match &found.scoring {
            Some(own) if !is_regrouped => {
                if self.overruling.get(|it| it.points).is_some() {
                    refuse!(
                        "{} is a package with scores of its own; remove `points`, or add [[group]] tables",
                        location.argument
                    );
                }
                Ok(own.clone())
            }
            _ => groups::scoring(self.all, &found.cases),
        }
    }

    /// A checker or an interactor in the settings replaces both of the layout's, with their rules.
    fn checking(&self, found: &Checking) -> Result<Checking> {
        let layers = self.overruling;
        let named = Checking {
            checker: layers.program(Role::Solver, |it| &it.compare.checker)?,
            interactor: layers.program(Role::Solver, |it| &it.compare.interactor)?,
            protocol: layers.get(|it| it.compare.protocol).unwrap_or_default(),
            needs_answers: found.needs_answers,
            ..Checking::default()
        };
        Ok(if named.compares() {
            found.clone()
        } else {
            named
        })
    }

    fn authoring(&self, mut authoring: Authoring) -> Result<Authoring> {
        if let Some(source) = self.overruling.program(Role::Solver, |it| &it.reference)? {
            authoring.reference = Some(source);
        }
        if let Some(source) = self
            .overruling
            .program(Role::Validator, |it| &it.validator)?
        {
            authoring.validators = vec![Validator::new(source)];
        }
        authoring.visualizer = self.all.program(Role::Visualizer, |it| &it.visualizer)?;
        authoring.batches = self.batches()?;
        if let Some(generator) = self.stress_generator(!authoring.stress.is_empty())? {
            authoring.stress = vec![generator];
        }
        Ok(authoring)
    }

    fn batches(&self) -> Result<Vec<Batch>> {
        let Some((tables, layer)) = self.all.find(|it| it.generate.as_ref()) else {
            return Ok(Vec::new());
        };
        let mut batches = Vec::new();
        for table in tables {
            let name = generator_name(table.generator.as_ref(), table.command.as_deref());
            let source = name.map(|name| layer.program(name, Role::Generator));
            batches.push(Batch::new(table, source.transpose()?));
        }
        Ok(batches)
    }

    fn stress_generator(&self, has_own: bool) -> Result<Option<Generator>> {
        let layers = if has_own { self.overruling } else { self.all };
        let named = layers
            .find(|it| generator_name(it.stress.generator.as_ref(), it.stress.command.as_deref()));
        let Some((name, layer)) = named else {
            return Ok(None);
        };
        let size = layers.get(|it| it.stress.max_size);
        let command = layer.settings.stress.command.as_ref();
        Ok(Some(Generator {
            source: layer.program(name, Role::Generator)?,
            command: command.map(|words| words.iter().skip(1).cloned().collect()),
            size: size.unwrap_or(Generator::USUAL_SIZE),
            args: layers.get(|it| it.stress.args.clone()).unwrap_or_default(),
        }))
    }
}

/// The program that a table's `generator` names, or else its `command`.
fn generator_name<'a>(
    generator: Option<&'a String>,
    command: Option<&'a [String]>,
) -> Option<&'a String> {
    generator.or_else(|| command?.first())
}
