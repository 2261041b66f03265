//! Timeouts: the program runs again with a sampler, which shows where its time goes.

mod hot_spot;

use std::time::Duration;

use self::hot_spot::Loop;
use super::Failure;
use crate::build::{Call, Program};
use crate::error::Result;
use crate::judge::{Judge, Trial};
use crate::language::sampling::Sample;
use crate::language::{Language, SourceFile};
use crate::model::results::{Advice, Hint, Place, SourceLine};
use crate::model::{Limits, MB, Verdict};
use crate::submission::Submission;

/// A sampler ends its program after a second. This leaves room for both to start, and ends a
/// program that has switched its sampler off.
const SAMPLING_TIME: Duration = Duration::from_secs(4);
/// A sampler may bring a compiler or a second interpreter into the program's process.
const SAMPLERS_MEMORY: u64 = 128 * MB;

impl Judge<'_> {
    pub(super) fn slow_line_findings(&self, failure: &Failure<'_>) -> Result<Vec<Hint>> {
        let (Submission::Sources(sources), Some(language)) =
            (failure.submission, &failure.program.language)
        else {
            return Ok(Vec::new());
        };
        let hints = &failure.grade.hints;
        let waits = hints.iter().any(|hint| hint.advice == Advice::Idle);
        let starts_as_usual =
            sources.commands.run.is_none() && failure.trial.options.command.is_none();
        let is_interactive = self.problem.rules.checking.interactor.is_some();
        if failure.verdict != Verdict::TimeLimit || waits || !starts_as_usual || is_interactive {
            return Ok(Vec::new());
        }
        let Some(sampler) = language.sampler() else {
            return Ok(Vec::new());
        };
        let builder = &self.engine.builder;
        let languages = &self.problem.submissions.languages;
        let samples = self.engine.among_others(|| {
            let Some(program) = builder.with_sampler(failure.program, sources, sampler, languages)
            else {
                return Ok(Vec::new());
            };
            let call = Call {
                args: &failure.trial.options.args,
                stdin: failure.trial.input.clone(),
                placed: &self.files_to_place(&program, failure.trial)?,
                ..Call::default()
            };
            let mut limits = self.limits_with_time(&program, failure.trial, SAMPLING_TIME);
            limits.memory = limits.memory.saturating_add(SAMPLERS_MEMORY);
            builder.take_samples(&program, sampler, limits, &call)
        })?;
        Ok(Vec::from_iter(finding(samples, language, &sources.files)))
    }

    /// The CPU time of one run, whatever it prints. It is stopped a little after `most`. `None`
    /// where it fails in another way.
    pub fn cpu_time(
        &self,
        program: &Program,
        trial: &Trial<'_>,
        most: Duration,
    ) -> Result<Option<Duration>> {
        let limits = self.limits_with_time(program, trial, most);
        let attempt = self
            .engine
            .among_others(|| self.execute(program, limits, trial))?;
        let cpu = attempt.execution.cpu;
        Ok((attempt.ruling.verdict == Verdict::Accepted || cpu >= most).then_some(cpu))
    }

    fn limits_with_time(&self, program: &Program, trial: &Trial<'_>, time: Duration) -> Limits {
        Limits {
            time,
            wall: None,
            ..self.limits_for(program, trial)
        }
    }
}

fn finding(samples: Vec<Sample>, language: &Language, files: &[SourceFile]) -> Option<Hint> {
    let staged = language.stage(files, None).files;
    // The start goes into reading the input and warming up, which says little of the rest.
    let later = samples[samples.len() / 2..].iter();
    let samples: Vec<_> = later.map(|it| own_part(it, files, &staged)).collect();
    let mut loops = Vec::new();
    for file in files.iter().filter(|file| !file.is_staffs) {
        loops.extend(language.loops(&file.text).into_iter().map(|lines| Loop {
            file: &file.name,
            lines,
        }));
    }
    let spot = hot_spot::find(&samples, &loops)?;
    let file = files.iter().find(|file| file.name == spot.place.file)?;
    let advice = Advice::SlowLine {
        line: spot.place.line,
        kind: spot.kind,
    };
    Some(Hint {
        line: Some(SourceLine::of(&file.text, spot.place)?),
        ..advice.into()
    })
}

/// Only the student's frames, so that the time of other code is charged to the line that called it.
fn own_part(sample: &Sample, files: &[SourceFile], staged: &[SourceFile]) -> Sample {
    let own = |frame: &Place| {
        let file = files.get(position_of(&frame.file, staged)?)?;
        (!file.is_staffs).then(|| Place {
            file: file.name.clone(),
            line: frame.line,
        })
    };
    let is_in_call = sample.frames.first().is_some_and(|it| own(it).is_none());
    Sample {
        frames: sample.frames.iter().filter_map(own).collect(),
        is_exact: sample.is_exact || is_in_call,
    }
}

/// Some runtimes name a file without its folder, which serves if no other has that name.
fn position_of(name: &str, staged: &[SourceFile]) -> Option<usize> {
    if let Some(index) = staged.iter().position(|file| file.name == name) {
        return Some(index);
    }
    let mut alike = (0..staged.len()).filter(|index| staged[*index].base_name() == name);
    let first = alike.next()?;
    alike.next().is_none().then_some(first)
}
