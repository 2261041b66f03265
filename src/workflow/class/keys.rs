//! Fingerprints of what a class's results depend on, besides the programs. They hold no path, so
//! they are the same on every machine.

use crate::error::{Context, Result};
use crate::files::{self, Blob};
use crate::fingerprint::Fingerprint;
use crate::judge::Judge;
use crate::problem::{Case, CaseFile, Problem, Source};
use crate::submission::intake::HandIn;
use crate::submission::{Reader, Submission};
use crate::workflow::Session;

pub struct ProblemKeys {
    /// For each case, all that a program's result on it depends on.
    pub cases: Vec<Fingerprint>,
    /// Those together, with the scoring and the languages, on which no single result depends.
    pub version: Fingerprint,
}

impl ProblemKeys {
    pub fn of(judge: &Judge<'_>) -> Result<Self> {
        let problem = judge.problem;
        let rules = of_rules(problem);
        let cases = judge
            .engine
            .map(&problem.cases, |case| of_case(judge, rules, case))?;

        let mut version = Fingerprint::of("problem")
            .value(&problem.rules.scoring)
            .value(&problem.reveal);
        for language in problem.submissions.languages.iter() {
            let limits = language.limits(problem.rules.limits);
            version = version.bytes(&language.name).value(&limits);
        }
        for case in &cases {
            version = version.part(*case);
        }
        Ok(Self {
            cases,
            version: version.finish(),
        })
    }
}

fn of_rules(problem: &Problem) -> Fingerprint {
    let rules = &problem.rules;
    Fingerprint::of("rules")
        .bytes(env!("CARGO_PKG_VERSION"))
        .value(&rules.limits)
        .value(&rules.comparison)
        .value(&rules.ignored)
        .value(&rules.exit)
        .value(&rules.checking)
        .value(&rules.input_file)
        .value(&rules.output_file)
        // A failing case keeps this many lines around its difference.
        .value(&problem.presentation.context)
        .part(of_tool(problem, rules.checking.checker.as_ref()))
        .part(of_tool(problem, rules.checking.interactor.as_ref()))
        .finish()
}

fn of_case(judge: &Judge<'_>, rules: Fingerprint, case: &Case) -> Result<Fingerprint> {
    let mut key = Fingerprint::of("case")
        .part(rules)
        .bytes(&case.name)
        .value(&case.options);
    for file in std::iter::once(&case.input).chain(case.expected.first()) {
        let text = judge.text_of(file, &case.options)?;
        key = key.bytes(text.digest().reading(&file.path)?.as_bytes());
    }
    // The `encoding` key or the locale decides this. It reaches inputs and sources through their text.
    if let Some(encoding) = judge.answer_encoding(case)? {
        key = key.bytes(encoding.name());
    }
    let options = &case.options;
    if let Some(file) = &options.stderr {
        key = key.bytes("stderr").value(&digest_of(file)?);
    }
    for (role, files) in [("placed", &options.placed), ("writes", &options.writes)] {
        for (name, file) in files {
            key = key.bytes(role).path(name).value(&digest_of(file)?);
        }
    }
    if let Some(folder) = &case.options.files {
        for name in files::files_under(folder).reading(folder)? {
            let digest = Blob::open(&folder.join(&name)).and_then(|content| content.digest());
            key = key.path(name).bytes(digest.reading(folder)?.as_bytes());
        }
    }
    Ok(key.finish())
}

/// The text of one of a problem's own programs, without the toolchain that builds it. One that
/// cannot be read has no text: it gives only JEs, which are never stored.
pub fn of_tool(problem: &Problem, source: Option<&Source>) -> Fingerprint {
    let mut key = Fingerprint::of("tool").value(&source.is_some());
    match source.map(|source| Reader::for_tools(problem).read(source)) {
        Some(Ok(Submission::Sources(sources))) => {
            for file in &sources.files {
                key = key.bytes(&file.text);
            }
            for file in &sources.data {
                key = key.bytes(&file.placed_as).value(&digest(&file.content));
            }
        }
        Some(Ok(Submission::Executable(content))) => key = key.value(&digest(&content)),
        Some(Ok(Submission::Scripted(files))) => {
            for (name, content) in &files {
                key = key.path(name).value(&digest(content));
            }
        }
        _ => {}
    }
    key.finish()
}

/// What all the shards of one run have in common, so that `report` merges no others.
pub fn of_split(session: &Session<'_>, hand_ins: &[HandIn]) -> Fingerprint {
    let options = session.options;
    let mut key = Fingerprint::of("split")
        .value(&options.schedule.fail_fast)
        .value(&options.schedule.max_timeouts)
        .value(&options.language);
    for problem in &session.problems {
        key = key.bytes(problem.name());
    }
    for hand_in in hand_ins {
        key = key.value(&(&hand_in.student, &hand_in.id));
        for item in &hand_in.items {
            let content = item.path.as_ref().and_then(|path| Blob::open(path).ok());
            key = key.value(&(&item.name, content.as_ref().and_then(digest)));
        }
    }
    key.finish()
}

fn digest_of(file: &CaseFile) -> Result<[u8; 32]> {
    Ok(file.read()?.digest().reading(&file.path)?.into())
}

fn digest(content: &Blob) -> Option<[u8; 32]> {
    Some(content.digest().ok()?.into())
}
