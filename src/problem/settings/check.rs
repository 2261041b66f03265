//! Values that have the right type and still make no sense.

use std::path::Path;

use super::{Layer, Protocol};
use crate::builtin::Role;
use crate::files::stays_inside;
use crate::language::{LanguageTable, Languages};
use crate::text;

const MOST_CONTEXT: usize = 20;
const MOST_GENERATED: usize = 100_000;

struct Inspection<'a> {
    layer: &'a Layer,
    faults: Vec<String>,
}

pub fn faults(layer: &Layer, languages: &Languages) -> Vec<String> {
    let mut inspection = Inspection {
        layer,
        faults: Vec::new(),
    };
    inspection.numbers();
    inspection.programs();
    inspection.paths();
    for (name, table) in &layer.settings.language {
        inspection.language(name, table, languages);
    }
    inspection.faults
}

impl Inspection<'_> {
    fn refuse_if(&mut self, wrong: bool, key: &[&str], title: &str, help: &str) {
        if wrong {
            self.faults.push(self.layer.fault(key, title, help));
        }
    }

    fn amount(&mut self, key: &[&str], value: Option<f64>, most: f64) {
        let wrong = value.is_some_and(|value| !(0.0..=most).contains(&value));
        self.refuse_if(
            wrong,
            key,
            "this number is out of range",
            &format!("write one from 0 to {most}"),
        );
    }

    fn numbers(&mut self) {
        let settings = &self.layer.settings;
        let (limits, compare) = (&settings.limits, &settings.compare);
        let times = [
            ("time", limits.time),
            ("wall", limits.wall),
            ("tool_time", limits.tool_time),
        ]
        .map(|(key, time)| (key, time.is_some_and(|it| it.0.is_zero())));
        let sizes = [("memory", limits.memory), ("output", limits.output)]
            .map(|(key, size)| (key, size.is_some_and(|it| it.0 == 0)));
        for (key, is_zero) in times.into_iter().chain(sizes) {
            self.refuse_if(
                is_zero,
                &["limits", key],
                &format!("the {key} limit is zero"),
                "no program could pass; raise it",
            );
        }
        self.amount(&["points"], settings.points, 1e9);
        self.amount(
            &["compare", "float_tolerance"],
            compare.float_tolerance,
            1e9,
        );
        self.amount(
            &["compare", "float_absolute_tolerance"],
            compare.float_absolute_tolerance,
            1e9,
        );
        self.amount(
            &["compare", "float_relative_tolerance"],
            compare.float_relative_tolerance,
            1e9,
        );
        self.amount(
            &["report", "context"],
            settings.report.context.map(|lines| lines as f64),
            MOST_CONTEXT as f64,
        );
        self.refuse_if(
            settings.stress.max_size == Some(0),
            &["stress", "max_size"],
            "sizes start at 1",
            "raise it",
        );
        for (index, group) in settings.group.iter().flatten().enumerate() {
            self.amount(
                &["group", &index.to_string(), "points"],
                Some(group.points),
                1e9,
            );
        }
        for (index, batch) in settings.generate.iter().flatten().enumerate() {
            self.amount(
                &["generate", &index.to_string(), "count"],
                batch.count.map(|count| count as f64),
                MOST_GENERATED as f64,
            );
        }
    }

    fn program(&mut self, key: &[&str], name: Option<&String>) {
        if let Some(Err(cause)) = name.map(|name| self.layer.program(name, Role::Solver)) {
            self.refuse_if(
                true,
                key,
                &cause.to_string(),
                "paths are relative to this file",
            );
        }
    }

    fn programs(&mut self) {
        let settings = &self.layer.settings;
        let compare = &settings.compare;
        self.program(&["reference"], settings.reference.as_ref());
        self.program(&["validator"], settings.validator.as_ref());
        self.program(&["visualizer"], settings.visualizer.as_ref());
        self.program(&["stress", "generator"], settings.stress.generator.as_ref());
        for (index, batch) in settings.generate.iter().flatten().enumerate() {
            self.program(
                &["generate", &index.to_string(), "generator"],
                Some(&batch.generator),
            );
        }
        for (key, name) in [
            ("checker", &compare.checker),
            ("interactor", &compare.interactor),
        ] {
            let is_builtin = name
                .as_ref()
                .is_some_and(|name| name.starts_with("builtin:"));
            self.refuse_if(
                is_builtin,
                &["compare", key],
                &format!("there is no built-in {key}"),
                "name a program",
            );
            self.program(&["compare", key], name.as_ref().filter(|_| !is_builtin));
        }
        let cannot_interact = compare.interactor.is_some()
            && matches!(compare.protocol, Some(Protocol::Boj | Protocol::Cms));
        self.refuse_if(
            cannot_interact,
            &["compare", "protocol"],
            "this protocol has no interactors",
            "use testlib or kattis",
        );
        let has_both = compare.interactor.is_some()
            && compare.checker.is_some()
            && compare.protocol == Some(Protocol::Kattis);
        self.refuse_if(
            has_both,
            &["compare", "checker"],
            "a kattis interactor is its own checker",
            "remove this key",
        );
    }

    fn path(&mut self, key: &[&str], path: Option<&String>) {
        let leaves = path.is_some_and(|path| !stays_inside(Path::new(path)));
        self.refuse_if(
            leaves,
            key,
            "this path leaves its folder",
            "write a relative path without `..`",
        );
    }

    fn paths(&mut self) {
        let settings = &self.layer.settings;
        self.path(&["io", "input"], settings.io.input.as_ref());
        self.path(&["io", "output"], settings.io.output.as_ref());
        self.path(&["cases", "input"], settings.cases.input.as_ref());
        self.path(&["cases", "expected"], settings.cases.expected.as_ref());
        for (index, batch) in settings.generate.iter().flatten().enumerate() {
            self.path(&["generate", &index.to_string(), "name"], Some(&batch.name));
        }
        let is_half = settings.cases.input.is_some() != settings.cases.expected.is_some();
        self.refuse_if(
            is_half,
            &["cases"],
            "one of the two patterns is missing",
            "give both `input` and `expected`",
        );
    }

    fn language(&mut self, name: &str, table: &LanguageTable, languages: &Languages) {
        let at = |key| ["language", name, key];
        let can_run = |name: &str| {
            languages
                .get(name)
                .is_some_and(|language| !language.run().is_empty())
        };
        let help = match text::nearest(name, languages.names().filter(|known| can_run(known))) {
            Some(near) => {
                format!("did you mean `{near}`? A new language needs `extensions` and `run`")
            }
            None => "a new language needs `extensions` and `run`".to_owned(),
        };
        self.refuse_if(
            !can_run(name),
            &["language", name],
            &format!("the language `{name}` has no `run` command"),
            &help,
        );
        for (key, other) in [("like", &table.like), ("fallback", &table.fallback)] {
            let is_unknown = other.as_deref().is_some_and(|other| !can_run(other));
            self.refuse_if(
                is_unknown,
                &at(key),
                "there is no such language",
                "`gradekit doctor` lists them",
            );
        }
        for (key, factor) in [
            ("time_factor", table.time_factor),
            ("memory_factor", table.memory_factor),
        ] {
            let wrong = factor.is_some_and(|factor| !(0.01..=1000.0).contains(&factor));
            self.refuse_if(
                wrong,
                &at(key),
                "this factor is out of range",
                "write one from 0.01 to 1000",
            );
        }
        for (key, pattern) in [
            ("main", &table.main),
            ("out_of_memory", &table.out_of_memory),
            ("exception", &table.exception),
        ] {
            if let Some(Err(cause)) = pattern.as_deref().map(regex_lite::Regex::new) {
                self.refuse_if(
                    true,
                    &at(key),
                    "this is not a regular expression",
                    &cause.to_string(),
                );
            }
        }
    }
}
