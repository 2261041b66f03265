//! Reading and grading a problem's own solutions, each on the runtime that it was written for.

use crate::error::Result;
use crate::judge::{Engine, Judge, Observer, ScheduleOptions};
use crate::language::Language;
use crate::model::Verdict;
use crate::model::results::{Grade, Outcome};
use crate::problem::{Problem, Solution};
use crate::submission::{NoProgram, Reader, Submission};

/// How the runtimes of solutions are chosen. By default they are those that students get.
#[derive(Clone, Copy, Default)]
pub struct Runtimes<'a> {
    /// A solution gets the faster runtime of its package's judge, where that is installed.
    pub as_on_their_judge: bool,
    /// From `--language`. It holds for the solutions of its family, and for those in no language.
    pub language: Option<&'a str>,
}

/// A solution that has been read.
#[derive(Clone)]
pub struct Candidate {
    pub solution: Solution,
    pub submission: Result<Submission, NoProgram>,
    /// No language has the extension of its file.
    pub is_in_no_language: bool,
    /// It was given a faster runtime than students get.
    pub is_sped_up: bool,
    /// The title of the faster runtime that it is meant for, where that is not installed.
    pub lacked_runtime: Option<String>,
}

impl Candidate {
    pub fn read(
        engine: &Engine,
        problem: &Problem,
        solution: Solution,
        runtimes: Runtimes<'_>,
    ) -> Self {
        let languages = &problem.submissions.languages;
        let reader = Reader::for_solutions(problem);
        let mut submission = reader.read(&solution.source);
        let has_no_language = solution
            .source
            .path()
            .is_some_and(|path| path.is_file() && languages.of(path).is_none());
        if submission.is_err() && has_no_language && runtimes.language.is_some() {
            submission = reader.read(&solution.source.clone().in_language(runtimes.language));
        }
        let mut candidate = Self {
            solution,
            is_in_no_language: has_no_language && submission.is_err(),
            submission: submission.map_err(NoProgram::for_one_of_many),
            is_sped_up: false,
            lacked_runtime: None,
        };
        candidate.choose_runtime(engine, problem, runtimes);
        candidate
    }

    pub fn language(&self) -> Option<&Language> {
        self.submission.as_ref().ok()?.language()
    }

    fn choose_runtime(&mut self, engine: &Engine, problem: &Problem, runtimes: Runtimes<'_>) {
        let languages = &problem.submissions.languages;
        let Some(own) = self.language().cloned() else {
            return;
        };
        let is_installed = |language: &Language| engine.builder().toolchain(language).is_ok();
        if let Some(chosen) = runtimes
            .language
            .and_then(|name| languages.named(name).ok())
            && chosen.family_name() == own.family_name()
        {
            self.set_language(chosen);
        } else if let Some(older) = self.older_dialect(problem, &[]) {
            self.set_language_if_installed(engine, &older);
        } else if own.is_secondary() {
            self.set_language_if_installed(engine, &own);
        } else if let Some(usual) = languages.usual_runtime(&own)
            && !is_installed(&own)
        {
            self.lacked_runtime = Some(own.title().to_owned());
            self.set_language(usual);
        } else if let Some(faster) = languages.faster_runtime(&own)
            && runtimes.as_on_their_judge
            && self.solution.wants_faster_runtime
        {
            if is_installed(faster) {
                self.is_sped_up = true;
                self.set_language(faster);
            } else {
                self.lacked_runtime = Some(faster.title().to_owned());
            }
        }
    }

    /// Only a package's solutions may be in one: a course's must run as its students' do.
    fn older_dialect(&self, problem: &Problem, hints: &[&str]) -> Option<Language> {
        if !problem.origin.is_package {
            return None;
        }
        let sources = self.submission.as_ref().ok()?.sources()?;
        let languages = &problem.submissions.languages;
        languages.older_dialect(&sources.language, sources.own_entry(), hints)
    }

    fn set_language(&mut self, language: &Language) {
        if let Ok(Submission::Sources(sources)) = &mut self.submission {
            sources.language = language.clone();
        }
    }

    /// Where it is not, the solution is passed over, and that is no failure of ours.
    fn set_language_if_installed(&mut self, engine: &Engine, language: &Language) {
        match engine.builder().toolchain(language) {
            Ok(_) => self.set_language(language),
            Err(missing) => self.submission = Err(NoProgram::Unclear(missing.to_string())),
        }
    }

    /// Grades it. Where that shows the runtime to be the wrong one, it gets another, and keeps it.
    pub fn grade(
        &mut self,
        judge: &Judge<'_>,
        schedule: &ScheduleOptions,
        observer: &dyn Observer,
    ) -> Result<Grade> {
        let grade = judge.grade(&self.submission, schedule, observer)?;
        if !has_crashed(&grade) || grade.outcome == Outcome::Interrupted {
            return Ok(grade);
        }
        let hints: Vec<_> = grade.hints.iter().map(|hint| hint.advice.code()).collect();
        if let Some(older) = self.older_dialect(judge.problem, &hints) {
            self.is_sped_up = false;
            self.lacked_runtime = None;
            self.set_language_if_installed(judge.engine, &older);
            return judge.grade(&self.submission, schedule, observer);
        }
        // The faster runtime may lack a library, or the newest syntax, or take more memory.
        let languages = &judge.problem.submissions.languages;
        if self.is_sped_up
            && let Some(usual) = self.language().and_then(|own| languages.usual_runtime(own))
        {
            let mut other = self.clone();
            other.is_sped_up = false;
            other.set_language(usual);
            let second = judge.grade(&other.submission, schedule, observer)?;
            let passes_more = second.score().is_some() && second.passed() > grade.passed();
            if passes_more || second.outcome == Outcome::Interrupted {
                *self = other;
                return Ok(second);
            }
        }
        Ok(grade)
    }
}

/// Whether a program failed in a way that the wrong runtime could explain.
fn has_crashed(grade: &Grade) -> bool {
    let mut verdicts = grade.cases.iter().map(|case| case.verdict);
    grade.verdict() == Verdict::CompileError
        || verdicts.any(|it| matches!(it, Verdict::RuntimeError | Verdict::MemoryLimit))
}
