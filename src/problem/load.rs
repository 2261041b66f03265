//! Puts a layout's findings and the layers of settings together.

use std::path::PathBuf;
use std::sync::Arc;

use super::layout::{self, Contents};
use super::settings::{GenerateTable, Layer, Layers, Settings};
use super::{
    Authoring, Batch, Checking, Generator, JudgingRules, Location, Origin, Problem,
    SubmissionRules, Validator, groups,
};
use crate::builtin::Role;
use crate::error::{Result, refuse};
use crate::model::Comparison;

const USUAL_SIZE: u64 = 100;

#[derive(Debug, Clone, Default)]
pub struct LoadOptions {
    pub flags: Settings,
    /// Instead of the nearest `gradekit.toml`.
    pub course_file: Option<PathBuf>,
    /// Cases are about to be made, so the groups need not fit those that exist.
    pub ignore_groups: bool,
}

pub fn load(location: Location, options: &LoadOptions) -> Result<Problem> {
    let own_file = location.root.join("problem.toml");
    let own = own_file
        .symlink_metadata()
        .is_ok()
        .then(|| Layer::read(&own_file))
        .transpose()?;
    let upper = Layers(
        [Layer::new("the command line", options.flags.clone())]
            .into_iter()
            .chain(own)
            .collect(),
    );
    let mut layers = upper.clone();
    layers.0.extend(Layer::of_course(
        options.course_file.as_deref(),
        &location.home,
    )?);
    layers.check()?;

    let mut contents = layout::read(&location.root, &layers)?;
    contents.checking.needs_answers = contents.is_package && contents.checking.checker.is_some();
    if let Some(package) = contents.settings.take() {
        layers.0.insert(upper.0.len(), package);
    }
    for case in contents
        .cases
        .iter_mut()
        .filter(|case| case.options.comparison.is_some())
    {
        let chosen = case.options.comparison.map(|own| upper.comparison(own));
        if chosen != case.options.comparison {
            Arc::make_mut(&mut case.options).comparison = chosen;
        }
    }
    if options.ignore_groups {
        layers
            .0
            .iter_mut()
            .for_each(|layer| layer.settings.group = None);
    }
    assemble(location, contents, layers, &upper)
}

fn assemble(
    location: Location,
    contents: Contents,
    layers: Layers,
    upper: &Layers,
) -> Result<Problem> {
    // A package speaks for itself, and only what lies above it can overrule it.
    let overruling = if contents.is_package { upper } else { &layers };
    let validator = overruling.program(Role::Validator, |it| &it.validator)?;
    let validator = validator.map(|source| {
        vec![Validator {
            name: source.label(),
            source,
            reads_raw_input: false,
            valid_codes: &[0, 42],
        }]
    });
    let batches = layers.find(|it| it.generate.as_ref());
    let batches = batches
        .iter()
        .flat_map(|(tables, layer)| tables.iter().map(|table| batch(table, layer)));
    let stress = layers
        .program(Role::Generator, |it| &it.stress.generator)?
        .map(|source| Generator {
            source,
            size: layers.get(|it| it.stress.max_size).unwrap_or(USUAL_SIZE),
            args: layers.get(|it| it.stress.args.clone()).unwrap_or_default(),
        });
    let scoring = match contents
        .scoring
        .filter(|_| overruling.get(|it| it.group.as_ref()).is_none())
    {
        Some(_) if overruling.get(|it| it.points).is_some() => {
            refuse!(
                "{} is a package with scores of its own; remove `points`, or add [[group]] tables",
                location.argument
            )
        }
        Some(scoring) => scoring,
        None => groups::scoring(&layers, &contents.cases)?,
    };
    let reference = overruling.program(Role::Solver, |it| &it.reference)?;
    Ok(Problem {
        location,
        title: layers.get(|it| it.title.clone()),
        cases: contents.cases,
        is_whole: true,
        rules: JudgingRules {
            limits: layers.limits(),
            tool_limits: layers.tool_limits(),
            timing: contents
                .timing
                .filter(|_| upper.get(|it| it.limits.time).is_none()),
            input_file: layers.get(|it| it.io.input.as_ref()).map(Into::into),
            output_file: layers.get(|it| it.io.output.as_ref()).map(Into::into),
            comparison: layers.comparison(Comparison::default()),
            checking: Checking {
                needs_answers: contents.checking.needs_answers,
                ..judging(overruling)?.unwrap_or(contents.checking)
            },
            scoring,
        },
        submissions: SubmissionRules {
            languages: layers.languages(),
            included: contents.included,
            largest_source: contents.largest_source,
        },
        authoring: Authoring {
            reference: reference.or(contents.authoring.reference),
            validators: validator.unwrap_or(contents.authoring.validators),
            visualizer: layers.program(Role::Visualizer, |it| &it.visualizer)?,
            batches: batches.collect::<Result<_>>()?,
            stress,
            ..contents.authoring
        },
        presentation: layers.presentation(),
        reveal: layers.get(|it| it.report.reveal).unwrap_or_default(),
        origin: Origin {
            layout: contents.layout,
            is_package: contents.is_package,
            layers,
            warnings: contents.warnings,
            linked: contents.linked,
        },
    })
}

fn judging(layers: &Layers) -> Result<Option<Checking>> {
    let judging = Checking {
        checker: layers.program(Role::Solver, |it| &it.compare.checker)?,
        interactor: layers.program(Role::Solver, |it| &it.compare.interactor)?,
        protocol: layers.get(|it| it.compare.protocol).unwrap_or_default(),
        ..Checking::default()
    };
    Ok((!judging.compares()).then_some(judging))
}

fn batch(table: &GenerateTable, layer: &Layer) -> Result<Batch> {
    // From the name, so that adding or moving a table changes no other table's cases. Seeds stay
    // below 2^31, which any language reads as an int. Stored cases depend on this never changing.
    let [a, b, c, d, ..] = *blake3::hash(table.name.as_bytes()).as_bytes();
    let first = table.seed.unwrap_or(u32::from_le_bytes([a, b, c, d]) >> 2);
    let numbered = |index: usize| {
        (
            format!("{}-{}", table.name, index + 1),
            first.wrapping_add(index as u32),
        )
    };
    let source = layer.program(&table.generator, Role::Generator)?;
    Ok(Batch {
        generator: Generator {
            source,
            size: table.size.unwrap_or(USUAL_SIZE),
            args: table.args.clone(),
        },
        cases: table.count.map_or_else(
            || vec![(table.name.clone(), first)],
            |count| (0..count).map(numbered).collect(),
        ),
    })
}
