//! Digests of what a problem's results depend on. They hold no path, so they are the same on every machine.

use super::journal::Key;
use crate::error::{Context, Result};
use crate::files::{self, Blob};
use crate::judge::Judge;
use crate::problem::{Case, Problem, Source};
use crate::submission::{Reader, Submission};

pub struct ProblemKeys {
    pub cases: Vec<Key>,
    /// Also covers the scoring and the languages, which no single case's result depends on.
    pub version: String,
}

fn json(value: &impl serde::Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).trying_to("describe a problem")
}

/// A program's own text, without the toolchain that builds it.
pub fn program(problem: &Problem, source: Option<&Source>) -> Result<Vec<u8>> {
    let digest = |content: &Blob| content.digest().ok().map(|digest| digest.to_string());
    match source.map(|source| Reader::for_tools(problem).read(source)) {
        Some(Ok(Submission::Sources(sources))) => {
            json(&Vec::from_iter(sources.files.iter().map(|file| &file.text)))
        }
        Some(Ok(Submission::Executable(content))) => json(&digest(&content)),
        Some(Ok(Submission::Scripted(files))) => json(&Vec::from_iter(
            files.iter().map(|(name, content)| (name, digest(content))),
        )),
        _ => Ok(Vec::new()),
    }
}

pub fn of(judge: &Judge<'_>) -> Result<ProblemKeys> {
    let problem = judge.problem;
    let rules = json(&(
        env!("CARGO_PKG_VERSION"),
        (
            problem.rules.limits,
            problem.rules.comparison,
            &problem.rules.checking,
            problem.presentation.context,
        ),
        (&problem.rules.input_file, &problem.rules.output_file),
        program(problem, problem.rules.checking.checker.as_ref())?,
        program(problem, problem.rules.checking.interactor.as_ref())?,
    ))?;
    let rules = blake3::hash(&rules);
    let cases = judge.engine.map(&problem.cases, |case: &Case| {
        let mut contents = Vec::new();
        for file in [&case.input].into_iter().chain(case.expected.first()) {
            contents.extend(
                judge
                    .text_of(file, &case.options)?
                    .digest()
                    .reading(&file.path)?
                    .as_bytes(),
            );
        }
        if let Some(folder) = &case.options.files {
            for name in files::files_under(folder).reading(folder)? {
                contents.extend(name.as_os_str().as_encoded_bytes());
                contents.extend(
                    Blob::open(&folder.join(&name))
                        .and_then(|content| content.digest())
                        .reading(folder)?
                        .as_bytes(),
                );
            }
        }
        Ok(Key::of(&[
            rules.as_bytes(),
            case.name.as_bytes(),
            &contents,
            &json(&case.options)?,
        ]))
    })?;
    let allowances = Vec::from_iter(
        problem
            .submissions
            .languages
            .iter()
            .map(|language| (&language.name, language.limits(problem.rules.limits))),
    );
    let whole = json(&(&problem.rules.scoring, problem.reveal, allowances))?;
    let version = Key::of(&Vec::from_iter(
        cases.iter().map(Key::bytes).chain([&whole[..]]),
    ));
    Ok(ProblemKeys {
        cases,
        version: String::from_utf8_lossy(version.bytes()).into_owned(),
    })
}
