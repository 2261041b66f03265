//! How sources become a program: what is tried, and in which order.
//!
//! The sources are first compiled as they are, in their language and then in its fallbacks. Only
//! if all of those reject them does a repair apply, because a program that compiles means what it
//! says. Repairs add up, and after each one the languages are tried again. Other standards come
//! last, for each of those tries in turn, so that they change nothing that compiles without them.

use std::path::PathBuf;

use super::compile::Try;
use super::compile::copy_into;
use super::recipe::Recipe;
use super::{Builder, Program, content_fingerprint};
use crate::error::Result;
use crate::files::Blob;
use crate::fingerprint::Fingerprint;
use crate::language::{Language, Languages, SourceFile, relative_stdin};
use crate::model::Repair;
use crate::submission::{NoProgram, RepairStep, Sources};

pub struct BuildPlan<'a> {
    sources: &'a Sources,
    languages: &'a Languages,
    /// Tried in order. One that is not installed is passed over.
    fallbacks: Vec<&'a Language>,
    repairs: &'static [RepairStep],
}

/// The sources after some repairs, in one language.
struct Candidate {
    recipe: Recipe,
    /// All that sets it apart from what was handed in.
    repairs: Vec<Repair>,
    /// Whether its errors help the author more than those of the candidates before it.
    clarifies_errors: bool,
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
        builder.check_script_driver(self.sources)?;
        let mut files = self.sources.files.clone();
        let mut repairs = Vec::new();
        let mut rejected = Vec::new();
        // The first round is without a repair.
        for step in std::iter::once(None).chain(self.repairs.iter().map(Some)) {
            if let Some(step) = step {
                let Some(repair) = step.apply(&mut files, &self.sources.language) else {
                    continue;
                };
                repairs.push(repair);
            }
            let clarifies_errors = step.is_none_or(|step| step.clarifies_errors());
            for candidate in self.candidates(builder, &files, &repairs, clarifies_errors)? {
                match builder.compile(&candidate.recipe)? {
                    Try::Built(program) => return self.finish(*program, candidate.repairs),
                    Try::Rejected(rejection) => rejected.push((candidate, rejection)),
                }
            }
        }

        let mut errors = String::new();
        for (candidate, rejection) in rejected {
            match builder.try_other_standards(&candidate.recipe, rejection)? {
                Try::Built(program) => return self.finish(*program, candidate.repairs),
                Try::Rejected(clearest) if candidate.clarifies_errors => errors = clearest.errors,
                Try::Rejected(_) => {}
            }
        }
        builder.check_staffs_syntax(self.sources)?;
        Err(NoProgram::DoesNotCompile(errors))
    }

    /// `files` in their own language, whose errors their author can use, and then in the others.
    fn candidates(
        &self,
        builder: &Builder,
        files: &[SourceFile],
        repairs: &[Repair],
        clarifies_errors: bool,
    ) -> Result<Vec<Candidate>> {
        let own = &self.sources.language;
        let mut candidates = vec![Candidate {
            recipe: builder.recipe(own, files)?,
            repairs: repairs.to_vec(),
            clarifies_errors,
        }];
        for fallback in &self.fallbacks {
            let Ok(recipe) = builder.recipe(fallback, files) else {
                continue;
            };
            let other_language = Repair::OtherLanguage {
                written_in: own.title().to_owned(),
                built_as: fallback.title().to_owned(),
            };
            candidates.push(Candidate {
                recipe,
                repairs: [repairs, &[other_language]].concat(),
                clarifies_errors: false,
            });
        }
        Ok(candidates)
    }

    fn finish(&self, mut program: Program, mut repairs: Vec<Repair>) -> Result<Program, NoProgram> {
        repairs.append(&mut program.repairs);
        program.repairs = repairs;
        program.data = self.problems_data();
        for file in &self.sources.data {
            program
                .handed_in
                .push((PathBuf::from(&file.placed_as), file.content.clone()));
        }
        // A script may also look beside itself, as through `__file__` or `__dirname`.
        if let Some(folder) = &program.script_folder {
            let mut absent = [&program.handed_in[..], &self.sources.staff_data].concat();
            absent.retain(|(name, _)| !folder.join(name).exists());
            copy_into(folder, &absent)?;
        }
        program.input_path = self
            .sources
            .files
            .iter()
            .find_map(|file| relative_stdin(&file.text));
        Ok(program)
    }

    /// The problem's own files that are no code.
    fn problems_data(&self) -> Vec<(PathBuf, Blob)> {
        self.sources.files[1..]
            .iter()
            .filter(|file| !file.is_staffs && !self.languages.is_code(file.path()))
            .map(|file| {
                (
                    file.path().to_owned(),
                    file.text.clone().into_bytes().into(),
                )
            })
            .chain(self.sources.staff_data.iter().cloned())
            .collect()
    }

    /// Covers all that its program depends on. Repairs follow from the sources.
    pub fn fingerprint(&self, builder: &Builder) -> Result<Fingerprint> {
        let Sources {
            language,
            files,
            data,
            ..
        } = self.sources;
        let recipe = builder.recipe(language, files)?;
        let mut print = Fingerprint::of_result("sources")
            .part(language.fingerprint())
            .part(recipe.fingerprint())
            .part(builder.packages_of(&recipe))
            .value(&data.len());
        for file in data {
            print = print
                .bytes(&file.placed_as)
                .part(content_fingerprint(&file.content)?);
        }
        for (name, content) in &self.sources.staff_data {
            print = print.path(name).part(content_fingerprint(content)?);
        }
        for fallback in &self.fallbacks {
            if let Ok(recipe) = builder.recipe(fallback, files) {
                print = print
                    .part(fallback.fingerprint())
                    .part(recipe.fingerprint())
                    .part(builder.packages_of(&recipe));
            }
        }
        Ok(print.finish())
    }
}
