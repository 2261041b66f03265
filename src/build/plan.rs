//! How sources become a program: what is tried, and in which order.
//!
//! The sources are first compiled as they are, in their language and then in its fallbacks. Only
//! if all of those reject them does a repair apply, because a program that compiles means what it
//! says. Repairs add up, and after each one the languages are tried again.

use std::path::PathBuf;

use super::{Builder, Program, content_fingerprint};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::fingerprint::Fingerprint;
use crate::language::{Language, Languages, SourceFile};
use crate::model::Repair;
use crate::submission::{NoProgram, RepairStep, Sources};

pub struct BuildPlan<'a> {
    sources: &'a Sources,
    languages: &'a Languages,
    /// Tried in order. One that is not installed is passed over.
    fallbacks: Vec<&'a Language>,
    repairs: &'static [RepairStep],
}

/// What came of a try at which nothing of ours failed.
enum Try {
    Built(Box<Program>),
    Rejected { errors: String },
}

impl<'a> BuildPlan<'a> {
    pub fn new(sources: &'a Sources, languages: &'a Languages) -> Self {
        Self {
            sources,
            languages,
            fallbacks: languages
                .fallback_of(&sources.language)
                .into_iter()
                .collect(),
            repairs: &RepairStep::IN_ORDER,
        }
    }

    /// The program of the first try that compiles, with the repairs that it took.
    pub fn carry_out(&self, builder: &Builder) -> Result<Program, NoProgram> {
        let mut files = self.sources.files.clone();
        let mut repairs = Vec::new();
        let mut errors = match self.try_languages(builder, &files)? {
            Try::Built(program) => return Ok(self.finish(*program, repairs)),
            Try::Rejected { errors } => errors,
        };
        for step in self.repairs {
            let Some(repair) = step.apply(&mut files, &self.sources.language) else {
                continue;
            };
            repairs.push(repair);
            match self.try_languages(builder, &files)? {
                Try::Built(program) => return Ok(self.finish(*program, repairs)),
                Try::Rejected { errors: clearer } if step.clarifies_errors() => errors = clearer,
                Try::Rejected { .. } => {}
            }
        }
        Err(NoProgram::DoesNotCompile(errors))
    }

    /// Where all reject `files`, the errors of their own language are those that its author can use.
    fn try_languages(&self, builder: &Builder, files: &[SourceFile]) -> Result<Try, NoProgram> {
        let own = &self.sources.language;
        let recipe = builder.recipe(own, files).map_err(Error::from)?;
        let errors = match builder.compile(&recipe) {
            Err(NoProgram::DoesNotCompile(errors)) => errors,
            built => return Ok(Try::Built(Box::new(built?))),
        };
        for fallback in &self.fallbacks {
            let Ok(recipe) = builder.recipe(fallback, files) else {
                continue;
            };
            let mut program = match builder.compile(&recipe) {
                Err(NoProgram::DoesNotCompile(_)) => continue,
                built => built?,
            };
            program.repairs.push(Repair::OtherLanguage {
                written_in: own.title().to_owned(),
                built_as: fallback.title().to_owned(),
            });
            return Ok(Try::Built(Box::new(program)));
        }
        Ok(Try::Rejected { errors })
    }

    fn finish(&self, mut program: Program, mut repairs: Vec<Repair>) -> Program {
        repairs.append(&mut program.repairs);
        program.repairs = repairs;
        program.data = self.data();
        program
    }

    /// The problem's own files that are no code, and the handed-in ones that the program opens.
    fn data(&self) -> Vec<(PathBuf, Blob)> {
        let the_problems = self.sources.files[1..]
            .iter()
            .filter(|file| !self.languages.is_code(file.path()))
            .map(|file| {
                (
                    file.path().to_owned(),
                    file.text.clone().into_bytes().into(),
                )
            });
        let handed_in = self.sources.data.iter();
        let handed_in =
            handed_in.map(|file| (PathBuf::from(&file.placed_as), file.content.clone()));
        the_problems.chain(handed_in).collect()
    }

    /// Covers all that its program depends on. Repairs follow from the sources.
    pub fn fingerprint(&self, builder: &Builder) -> Result<Fingerprint> {
        let Sources {
            language,
            files,
            data,
            ..
        } = self.sources;
        let mut print = Fingerprint::of_result("sources")
            .part(language.fingerprint())
            .part(builder.recipe(language, files)?.fingerprint())
            .value(&data.len());
        for file in data {
            print = print
                .bytes(&file.placed_as)
                .part(content_fingerprint(&file.content)?);
        }
        for fallback in &self.fallbacks {
            if let Ok(recipe) = builder.recipe(fallback, files) {
                print = print
                    .part(fallback.fingerprint())
                    .part(recipe.fingerprint());
            }
        }
        Ok(print.finish())
    }
}
