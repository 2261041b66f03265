//! A second look at a C or C++ program. It stops at the first of these that finds a fault:
//!
//! 1. A build with sanitizers and the standard library's assertions runs on the input.
//! 2. A plain build runs under valgrind, which sees values that were never set. Without valgrind,
//!    builds that fill fresh memory differently show that there is one.
//! 3. The warnings of the graded build are searched for one that could explain the failure.
//!
//! Last, it says whether the plain build passes, since that is how most students build.

mod finding;
mod runs;
mod warnings;
mod watchers;

use self::finding::Finding;
use self::runs::{Runs, Watched};
use self::warnings::{Unconfirmed, Warnings};
use super::Failure;
use crate::build::Program;
use crate::error::Result;
use crate::judge::Judge;
use crate::language::Concern;
use crate::model::Verdict;
use crate::model::results::{Advice, Fault, Hint, Unset};

/// A number with this many digits may not fit in an `int`.
const DIGITS_OF_LARGE_NUMBER: usize = 10;

impl Judge<'_> {
    pub(super) fn native_findings(&self, failure: &Failure<'_>) -> Result<Vec<Hint>> {
        let mut sources = failure.submission.own_sources();
        sources.retain(|(language, _)| language.can_link_statically());
        // A unit test is run by its suite, and not on an input.
        if sources.is_empty() || failure.trial.options.suite_test.is_some() {
            return Ok(Vec::new());
        }
        let look = Look {
            runs: Runs {
                judge: self,
                failure,
                sources: &sources,
            },
            warnings: Warnings::read(&failure.program.compiler_warnings(), &sources),
            failure,
        };
        if failure.submission.sources().is_some() {
            look.at_sources()
        } else {
            look.at_project()
        }
    }
}

struct Look<'a> {
    runs: Runs<'a>,
    warnings: Warnings<'a>,
    failure: &'a Failure<'a>,
}

/// What is known of a program's use of values that were never set.
enum UnsetUse {
    NotSeen,
    Somewhere,
    At(Finding),
}

impl Look<'_> {
    /// A course's own build takes no flags of ours, so only valgrind can watch it.
    fn at_project(&self) -> Result<Vec<Hint>> {
        let watched = self.runs.under_valgrind(self.failure.program)?;
        let finding = watched.and_then(|it| it.finding);
        Ok(finding.into_iter().map(|it| self.hint(it)).collect())
    }

    fn at_sources(mut self) -> Result<Vec<Hint>> {
        let runs = &self.runs;
        let (sanitized, plain) = runs
            .judge
            .engine
            .join(|| runs.build_sanitized(), || runs.build(&["-O0"]));
        let (sanitized, plain) = (sanitized?, plain?);
        let watched = match &sanitized {
            Some(sanitized) => runs.under_sanitizers(sanitized)?,
            None => Watched::default(),
        };
        let mut finding = watched.finding.filter(|it| self.fits_verdict(&it.fault));

        // A value that was never set also makes wild indexes, overflows and endless loops.
        let suspects_unset = self
            .warnings
            .has(|it| matches!(it, Concern::Uninitialised { .. }));
        let mut hints = Vec::new();
        if let Some(plain) = &plain
            && (suspects_unset || (finding.is_none() && !watched.was_stopped))
        {
            match self.unset_use(plain)? {
                UnsetUse::At(unset) if finding.is_none() || names_variable(&unset) => {
                    finding = Some(unset);
                }
                UnsetUse::Somewhere if finding.is_none() => {
                    hints.push(Advice::ReadsUnsetMemory.into());
                }
                _ => {}
            }
        }

        if let Some(finding) = finding {
            let finding = self.warnings.sharpen(finding);
            hints.extend(self.warnings.cause_of(&finding).map(|it| self.hint(it)));
            hints.push(self.hint(finding));
        } else if hints.is_empty() && !self.is_explained_by_output() {
            if sanitized.is_some() && self.checks_returns() {
                self.warnings = self.warnings.without_missing_returns();
            }
            let likeliest = self.warnings.likeliest(&Unconfirmed {
                was_checked: sanitized.is_some() && !watched.was_stopped,
                is_timeout: self.failure.verdict == Verdict::TimeLimit,
                has_large_numbers: self.expects_large_number(),
            });
            hints.extend(likeliest.map(|it| self.hint(it)));
        }
        if let Some(plain) = &plain
            && !watched.was_stopped
        {
            hints.extend(self.passing_build(plain)?.map(Hint::from));
        }
        Ok(hints)
    }

    /// The sanitized build needs more stack, and goes on where the graded one was stopped.
    fn fits_verdict(&self, fault: &Fault) -> bool {
        let has_crashed = self.failure.verdict == Verdict::RuntimeError;
        match fault {
            // An optimiser may turn an endless recursion into an endless loop.
            Fault::StackOverflow { .. } => {
                has_crashed
                    || self.has_hint(|it| *it == Advice::Recursion)
                    || self.warnings.has(|it| *it == Concern::EndlessRecursion)
            }
            Fault::Thrown { .. } | Fault::FailedAssertion => has_crashed,
            _ => true,
        }
    }

    /// Many programs read such a value with no harm, so one counts only if it changes the result.
    fn unset_use(&self, plain: &Program) -> Result<UnsetUse> {
        let watched = self.runs.under_valgrind(plain)?;
        let is_clean = watched.as_ref().is_some_and(|it| it.finding.is_none());
        if is_clean {
            return Ok(UnsetUse::NotSeen);
        }
        let usual = self.runs.behaviour(plain)?;
        let Some(finding) = watched.and_then(|it| it.finding) else {
            if self.runs.depends_on_fresh_memory(plain, &usual)? != Some(true) {
                return Ok(UnsetUse::NotSeen);
            }
            return Ok(self
                .warnings
                .only_unset_variable()
                .map_or(UnsetUse::Somewhere, UnsetUse::At));
        };
        // Two crashes look alike, whatever the value was.
        let is_sure = self.failure.verdict == Verdict::RuntimeError
            || !matches!(finding.fault, Fault::Uninitialised(_));
        let matters = is_sure
            || usual != self.runs.behaviour(self.failure.program)?
            || self.runs.depends_on_fresh_memory(plain, &usual)? != Some(false);
        Ok(if matters {
            UnsetUse::At(self.warnings.sharpen(finding))
        } else {
            UnsetUse::NotSeen
        })
    }

    /// Which difference from the graded build makes `plain` pass, if it does.
    fn passing_build(&self, plain: &Program) -> Result<Option<Advice>> {
        let passes = |program| -> Result<bool> {
            Ok(self.runs.behaviour(program)?.verdict == Verdict::Accepted)
        };
        // A course's own sanitizer fails what no other build does. And a second run tells luck apart.
        let language = self.failure.program.language.as_ref();
        let is_sanitized =
            language.is_some_and(|it| it.flags().iter().any(|flag| flag.starts_with("-fsanitize")));
        if is_sanitized || !passes(plain)? || passes(self.failure.program)? || !passes(plain)? {
            return Ok(None);
        }
        let Some(dynamic) = self.runs.build(&[])? else {
            return Ok(None);
        };
        let needs_no_optimisation = self.runs.behaviour(&dynamic)?.verdict != Verdict::Accepted;
        Ok(Some(Advice::PassesInOtherBuild {
            needs_no_optimisation,
        }))
    }

    /// In C a function may end without a value, so only for C++ does a sanitizer check that.
    fn checks_returns(&self) -> bool {
        let language = self.failure.program.language.as_ref();
        language.is_some_and(|it| it.compile().iter().any(|word| word.contains("++")))
    }

    /// Whether the cause is known, and is none that a warning could be about.
    fn is_explained_by_output(&self) -> bool {
        self.has_hint(|advice| {
            matches!(
                advice,
                Advice::WhiteSpace
                    | Advice::LetterCase
                    | Advice::Idle
                    | Advice::Flush
                    | Advice::NoOutputFile { .. }
                    | Advice::ReadsFile { .. }
            )
        })
    }

    fn expects_large_number(&self) -> bool {
        let answer = self.failure.trial.expected.in_memory().unwrap_or_default();
        let mut numbers = answer.split(|byte| !byte.is_ascii_digit());
        numbers.any(|digits| digits.len() >= DIGITS_OF_LARGE_NUMBER)
    }

    fn has_hint(&self, is_wanted: impl Fn(&Advice) -> bool) -> bool {
        self.failure
            .grade
            .hints
            .iter()
            .any(|it| is_wanted(&it.advice))
    }

    fn hint(&self, finding: Finding) -> Hint {
        finding.into_hint(self.runs.sources, self.failure.case)
    }
}

fn names_variable(finding: &Finding) -> bool {
    matches!(finding.fault, Fault::Uninitialised(Unset::Variable { .. }))
}
