//! `memory = true`: runs a C or C++ program again, under tools that watch its memory.
//!
//! AddressSanitizer sees overruns of arrays on the stack, which valgrind does not. Its own search
//! for leaks needs `ptrace`, which the sandbox forbids, so valgrind looks for those.

use std::sync::OnceLock;

use super::{OwnSources, reports};
use crate::build::{Program, with_debug_flags};
use crate::error::{Error, Result};
use crate::judge::{Judge, Observer};
use crate::model::results::{Grade, MemoryCheck, MemoryFault, MemoryFaultKind};
use crate::model::{Limits, MB, Verdict};
use crate::problem::RuleTable;
use crate::submission::{NoProgram, Submission};
use crate::text;

const VALGRIND_ARGS: [&str; 7] = [
    "--quiet",
    "--trace-children=yes",
    "--vgdb=no",
    "--undef-value-errors=no",
    "--leak-check=full",
    "--show-leak-kinds=definite,reachable",
    "--num-callers=40",
];
/// Valgrind makes a program about this much slower. One that is slower still is not faulted.
const SLOWDOWN: u32 = 20;
/// The tools keep freed blocks, and a shadow of every byte.
const MEMORY_FACTOR: u64 = 3;
const MEMORY_BONUS: u64 = 512 * MB;

impl Judge<'_> {
    /// The fault on the first case that shows one. Other languages have no such faults.
    pub(super) fn memory_fault(
        &self,
        rule: &RuleTable,
        submission: &Submission,
        sources: &OwnSources,
        grade: &Grade,
        observer: &dyn Observer,
    ) -> Result<Option<MemoryFault>> {
        if !sources.iter().any(|(it, _)| it.can_link_statically()) {
            return Ok(None);
        }
        let mut wanted = Vec::new();
        for (index, (case, result)) in self.problem.cases.iter().zip(&grade.cases).enumerate() {
            let has_ended = matches!(
                result.verdict,
                Verdict::Accepted | Verdict::Partial | Verdict::WrongAnswer | Verdict::RuntimeError
            );
            if has_ended && rule.checks_memory_on(case) {
                wanted.push(index);
            }
        }

        // They are built only if the journal lacks a case.
        let programs = OnceLock::new();
        // A few at a time, so that the fault that is found does not depend on the threads.
        for some in wanted.chunks(self.engine.jobs) {
            let checks = self.engine.map(some, |&index| {
                if let Some(known) = observer.recall_memory_check(index) {
                    return Ok(known);
                }
                let programs = programs.get_or_init(|| self.watched_programs(submission, grade));
                let check =
                    self.check_case(index, programs.as_ref().map_err(Error::clone)?, sources)?;
                observer.memory_checked(index, &check);
                Ok(check)
            })?;
            for check in checks {
                if let MemoryCheck::Faulty(fault) = check
                    && (rule.reachable || fault.kind != MemoryFaultKind::StillReachable)
                {
                    return Ok(Some(fault));
                }
            }
        }
        Ok(None)
    }

    /// The quicker tool comes first. A course's own build takes no flags of ours, so only valgrind
    /// can watch that.
    fn watched_programs(&self, submission: &Submission, grade: &Grade) -> Result<Vec<Program>> {
        let mut programs = Vec::new();
        let mut plain = None;
        if let Some(sources) = submission.sources() {
            let languages = &self.problem.submissions.languages;
            let built_as = grade.language.as_ref().and_then(|name| languages.get(name));
            let language = built_as.unwrap_or(&sources.language);
            let build =
                |flags| self.build_if_it_can_be(&with_debug_flags(sources, language, flags));
            if let Some(sanitized) = build(&["-O0", "-fsanitize=address"])? {
                programs.push(sanitized);
            }
            // An optimiser removes the very allocations that leak. But a C function that is only
            // `inline` does not link without one.
            plain = match build(&["-O0"])? {
                Some(program) => Some(program),
                None => build(&[])?,
            };
        }
        if plain.is_none() {
            plain = self.build_if_it_can_be(submission)?;
        }
        let Some(plain) = plain else {
            return Err(Error::internal("the program did not compile a second time"));
        };
        programs.push(
            self.engine
                .builder
                .watched(plain, "valgrind", &VALGRIND_ARGS)?,
        );
        Ok(programs)
    }

    pub(in crate::judge) fn build_if_it_can_be(
        &self,
        submission: &Submission,
    ) -> Result<Option<Program>> {
        match self.build(submission) {
            Ok(program) => Ok(Some(program)),
            Err(NoProgram::Failed(failure)) => Err(failure),
            Err(_) => Ok(None),
        }
    }

    fn check_case(
        &self,
        index: usize,
        programs: &[Program],
        sources: &OwnSources,
    ) -> Result<MemoryCheck> {
        let trial = self.trial(&self.problem.cases[index])?;
        for program in programs {
            let limits = roomy(program.limits(self.problem.rules.limits));
            let attempt = self
                .engine
                .among_others(|| self.execute(program, limits, &trial))?;
            let stderr = program.stderr(&attempt.execution);
            if let Some(fault) = reports::first_fault(&stderr, sources) {
                return Ok(MemoryCheck::Faulty(fault));
            }
            if stderr.trim_start().starts_with("valgrind: ") {
                return Err(Error::internal(text::one_line(stderr.trim())));
            }
        }
        Ok(MemoryCheck::Clean)
    }
}

/// Limits for a program that a tool watches.
pub fn roomy(limits: Limits) -> Limits {
    Limits {
        time: limits.time * SLOWDOWN,
        wall: None,
        memory: limits.memory * MEMORY_FACTOR + MEMORY_BONUS,
        ..limits
    }
}
