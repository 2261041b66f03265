//! Values that have the right type and still make no sense.

use std::ops::RangeInclusive;
use std::path::Path;

use super::{Layer, Layers, Settings};
use crate::builtin::Role;
use crate::compare;
use crate::files::stays_inside;
use crate::language::{LanguageTable, Languages};
use crate::model::{Amount, Size, Time};
use crate::problem::source::BUILTIN_PREFIX;
use crate::protocol::Protocol;
use crate::text::{self, Decoder};

/// A saved result keeps only a short excerpt around a difference.
const MOST_CONTEXT: f64 = 20.0;
/// More cases from one table are a slip that would fill the disk.
const MOST_GENERATED: f64 = 100_000.0;
/// Larger points or tolerances are a slip, and sums of them would lose their decimals.
const LARGEST_AMOUNT: f64 = 1e9;
/// What a language's limits may be multiplied by, so that they neither vanish nor overflow.
const FACTORS: RangeInclusive<f64> = 0.01..=1000.0;

/// All that is wrong with the values of `layer`. `languages` are those of all layers together.
pub fn faults(layer: &Layer, languages: &Languages) -> Vec<String> {
    let mut inspection = Inspection {
        layer,
        settings: &layer.settings,
        faults: Vec::new(),
    };
    inspection.limits();
    inspection.amounts();
    inspection.authoring_programs();
    inspection.judging_programs();
    inspection.paths();
    inspection.encoding();
    inspection.problem_folders();
    inspection.late();
    inspection.ignored_patterns();
    for (name, table) in &layer.settings.language {
        inspection.language_names(name, table, languages);
        inspection.language_values(name, table);
    }
    inspection.faults
}

/// What is missing from `[late]`, whose keys may come from several layers.
pub fn late_rule_fault(layers: &Layers) -> Option<String> {
    match layers.late_rule() {
        None => {
            let (_, layer) = layers.find(|it| it.late.due)?;
            Some(layer.fault(
                &["late", "due"],
                "nothing says what late work costs",
                "add `per_day` or `flat`",
            ))
        }
        Some(rule) if rule.due.is_none() => {
            let (_, layer) = layers.find(|it| it.late.per_day.and(rule.per_day))?;
            Some(layer.fault(
                &["late", "per_day"],
                "there is no deadline to count days from",
                "add `due`",
            ))
        }
        Some(_) => None,
    }
}

/// Goes through one layer, and collects its faults.
struct Inspection<'a> {
    layer: &'a Layer,
    settings: &'a Settings,
    faults: Vec<String>,
}

impl Inspection<'_> {
    fn fault(&mut self, key: &[&str], title: &str, help: &str) {
        self.faults.push(self.layer.fault(key, title, help));
    }

    fn problem_folders(&mut self) {
        let is_problems_own = self
            .layer
            .path()
            .is_some_and(|it| it.ends_with(super::PROBLEM_FILE));
        if is_problems_own && self.settings.problem_folders.is_some() {
            let title = "a problem is found before its own file is read";
            self.fault(&["problem_folders"], title, "move this to gradekit.toml");
        }
    }

    fn limits(&mut self) {
        let limits = &self.settings.limits;
        for (key, time) in [
            ("time", limits.time),
            ("wall", limits.wall),
            ("tool_time", limits.tool_time),
        ] {
            if time == Some(Time::default()) {
                self.zero_limit(key);
            }
        }
        for (key, size) in [("memory", limits.memory), ("output", limits.output)] {
            if size == Some(Size(0)) {
                self.zero_limit(key);
            }
        }
    }

    fn zero_limit(&mut self, key: &str) {
        let title = format!("the {key} limit is zero");
        self.fault(&["limits", key], &title, "no program could pass; raise it");
    }

    fn amounts(&mut self) {
        let settings = self.settings;
        let compare = &settings.compare;
        self.amount(&["points"], settings.points, LARGEST_AMOUNT);
        for (key, tolerance) in [
            ("float_tolerance", compare.float_tolerance),
            ("float_absolute_tolerance", compare.float_absolute_tolerance),
            ("float_relative_tolerance", compare.float_relative_tolerance),
        ] {
            self.amount(&["compare", key], tolerance, LARGEST_AMOUNT);
        }
        let context = settings.report.context.map(|lines| lines as f64);
        self.amount(&["report", "context"], context, MOST_CONTEXT);
        if settings.stress.max_size == Some(0) {
            self.fault(&["stress", "max_size"], "sizes start at 1", "raise it");
        }
        for (index, group) in settings.group.iter().flatten().enumerate() {
            let key = ["group", &index.to_string(), "points"];
            self.amount(&key, Some(group.points), LARGEST_AMOUNT);
        }
        for (index, batch) in settings.generate.iter().flatten().enumerate() {
            let key = ["generate", &index.to_string(), "count"];
            self.amount(&key, batch.count.map(|count| count as f64), MOST_GENERATED);
        }
    }

    fn amount(&mut self, key: &[&str], value: Option<f64>, most: f64) {
        if let Some(value) = value
            && !(0.0..=most).contains(&value)
        {
            let help = format!("write one from 0 to {most}");
            self.fault(key, "this number is out of range", &help);
        }
    }

    fn authoring_programs(&mut self) {
        let settings = self.settings;
        self.program(&["reference"], settings.reference.as_ref());
        self.program(&["validator"], settings.validator.as_ref());
        self.program(&["visualizer"], settings.visualizer.as_ref());
        let stress = &settings.stress;
        self.generator(
            &["stress"],
            stress.generator.as_ref(),
            stress.command.as_deref(),
            stress.args.is_some(),
        );
        for (index, batch) in settings.generate.iter().flatten().enumerate() {
            let index = index.to_string();
            let has_args = !batch.args.is_empty();
            self.generator(
                &["generate", &index],
                batch.generator.as_ref(),
                batch.command.as_deref(),
                has_args,
            );
            if has_args && batch.generator.is_none() && batch.command.is_none() {
                self.fault(
                    &["generate", &index, "args"],
                    "there is no generator to take these",
                    "add `generator`, or remove this key",
                );
            }
        }
    }

    /// The keys of `table` that name a generator.
    fn generator(
        &mut self,
        table: &[&str],
        name: Option<&String>,
        command: Option<&[String]>,
        has_args: bool,
    ) {
        self.program(&[table, &["generator"]].concat(), name);
        let Some(command) = command else {
            return;
        };
        let key = [table, &["command"]].concat();
        if name.is_some() || has_args {
            self.fault(
                &key,
                "`command` stands in place of `generator` and `args`",
                "remove those keys, or this one",
            );
        } else if command.is_empty() {
            self.fault(
                &key,
                "this command is empty",
                r#"write one such as ["gen.py", "{size}", "--seed", "{seed}"]"#,
            );
        } else {
            self.program(&key, command.first());
        }
    }

    fn judging_programs(&mut self) {
        let compare = &self.settings.compare;
        for (key, name) in [
            ("checker", compare.checker.as_ref()),
            ("interactor", compare.interactor.as_ref()),
        ] {
            if name.is_some_and(|name| name.starts_with(BUILTIN_PREFIX)) {
                let title = format!("there is no built-in {key}");
                self.fault(&["compare", key], &title, "name a program");
            } else {
                self.program(&["compare", key], name);
            }
        }
        if compare.interactor.is_none() {
            return;
        }
        match compare.protocol.unwrap_or_default() {
            Protocol::Boj | Protocol::Cms => self.fault(
                &["compare", "protocol"],
                "this protocol has no interactors",
                "use testlib or kattis",
            ),
            Protocol::Kattis if compare.checker.is_some() => self.fault(
                &["compare", "checker"],
                "a kattis interactor is its own checker",
                "remove this key",
            ),
            Protocol::Kattis
            | Protocol::Testlib
            | Protocol::DmojChecker
            | Protocol::DmojInteractor => {}
        }
    }

    fn program(&mut self, key: &[&str], name: Option<&String>) {
        // Whether a program can be found does not depend on its role.
        if let Some(name) = name
            && let Err(cause) = self.layer.program(name, Role::Solver)
        {
            self.fault(key, &cause.to_string(), "paths are relative to this file");
        }
    }

    fn encoding(&mut self) {
        if let Some(name) = &self.settings.encoding
            && Decoder::named(name).is_none()
        {
            let help = "write a name such as gbk, big5, shift_jis, cp949, windows-1252 or utf-8";
            self.fault(&["encoding"], "there is no such encoding", help);
        }
    }

    fn ignored_patterns(&mut self) {
        for (index, pattern) in self.settings.compare.ignore.iter().flatten().enumerate() {
            if let Err(cause) = compare::check_pattern(pattern) {
                let key = ["compare", "ignore", &index.to_string()];
                self.fault(&key, "this is not a regular expression", &cause.to_string());
            }
        }
    }

    fn late(&mut self) {
        let late = &self.settings.late;
        for (key, amount) in [
            ("per_day", late.per_day),
            ("flat", late.flat),
            ("most", late.most),
        ] {
            if amount.is_some_and(Amount::is_negative) {
                self.fault(
                    &["late", key],
                    "this is what is taken off",
                    "write it without the minus",
                );
            }
        }
        if late.per_day.is_some() && late.flat.is_some() {
            self.fault(
                &["late", "flat"],
                "there is `per_day` too",
                "keep one of the two",
            );
        }
    }

    fn paths(&mut self) {
        let settings = self.settings;
        self.path(&["io", "input"], settings.io.input.as_ref());
        self.path(&["io", "output"], settings.io.output.as_ref());
        self.path(&["cases", "input"], settings.cases.input.as_ref());
        self.path(&["cases", "expected"], settings.cases.expected.as_ref());
        for (index, batch) in settings.generate.iter().flatten().enumerate() {
            self.path(&["generate", &index.to_string(), "name"], Some(&batch.name));
        }
        if settings.cases.input.is_some() != settings.cases.expected.is_some() {
            self.fault(
                &["cases"],
                "one of the two patterns is missing",
                "give both `input` and `expected`",
            );
        }
    }

    fn path(&mut self, key: &[&str], path: Option<&String>) {
        if let Some(path) = path
            && !stays_inside(Path::new(path))
        {
            let help = "write a relative path without `..`";
            self.fault(key, "this path leaves its folder", help);
        }
    }

    /// A language, and those that it refers to, must be able to run a program.
    fn language_names(&mut self, name: &str, table: &LanguageTable, languages: &Languages) {
        if !can_run(name, languages) {
            let runnable = languages.names().filter(|known| can_run(known, languages));
            let help = match text::nearest(name, runnable) {
                Some(near) => {
                    format!("did you mean `{near}`? A new language needs `extensions` and `run`")
                }
                None => "a new language needs `extensions` and `run`".to_owned(),
            };
            let title = format!("the language `{name}` has no `run` command");
            self.fault(&["language", name], &title, &help);
        }
        for (key, other) in [("like", &table.like), ("fallback", &table.fallback)] {
            if let Some(other) = other
                && !can_run(other, languages)
            {
                let help = "`gradekit doctor` lists them";
                self.fault(&["language", name, key], "there is no such language", help);
            }
        }
        let Some(language) = languages.get(name) else {
            return;
        };
        if table.flags.is_some() && language.compile().is_empty() {
            let title = "this language has no compile command to add flags to";
            self.fault(&["language", name, "flags"], title, "put them in `run`");
        }
        if table.is_static.is_some() && !language.can_link_statically() {
            let title = "only C and C++ have this key";
            self.fault(&["language", name, "static"], title, "remove it");
        }
    }

    fn language_values(&mut self, name: &str, table: &LanguageTable) {
        for (key, factor) in [
            ("time_factor", table.time_factor),
            ("memory_factor", table.memory_factor),
        ] {
            if let Some(factor) = factor
                && !FACTORS.contains(&factor)
            {
                let help = format!("write one from {} to {}", FACTORS.start(), FACTORS.end());
                self.fault(
                    &["language", name, key],
                    "this factor is out of range",
                    &help,
                );
            }
        }
        for (key, pattern) in [
            ("main", &table.main),
            ("out_of_memory", &table.out_of_memory),
            ("exception", &table.exception),
        ] {
            if let Some(pattern) = pattern
                && let Err(cause) = regex_lite::Regex::new(pattern)
            {
                let title = "this is not a regular expression";
                self.fault(&["language", name, key], title, &cause.to_string());
            }
        }
    }
}

fn can_run(name: &str, languages: &Languages) -> bool {
    languages
        .get(name)
        .is_some_and(|language| !language.run().is_empty())
}
