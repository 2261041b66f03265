//! The other builds of a failing program, and its bounded runs on the failing input.

use std::time::Duration;

use super::finding::Finding;
use super::watchers::first_finding;
use crate::build::{Program, with_debug_flags};
use crate::error::Result;
use crate::judge::attempt::Attempt;
use crate::judge::rules::OwnSources;
use crate::judge::rules::memory::roomy;
use crate::judge::{Failure, Judge};
use crate::model::{Limits, Verdict};

/// Checks that right programs often trip with no harm, such as `1 << 31`, are left out.
const SANITIZER_FLAGS: [&str; 6] = [
    "-O0",
    "-fsanitize=address,bounds,null,return,signed-integer-overflow,integer-divide-by-zero",
    "-fsanitize=shift-exponent,float-cast-overflow",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
    "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE",
];
/// With `handle_abort`, an uncaught exception and a failed assertion get a stack too.
const SANITIZER_VARIABLES: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:handle_abort=1:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];
const VALGRIND_ARGS: [&str; 9] = [
    "--quiet",
    "--trace-children=yes",
    "--vgdb=no",
    "--leak-check=no",
    "--show-mismatched-frees=no",
    "--track-origins=yes",
    "--num-callers=40",
    "--exit-on-first-error=yes",
    "--error-exitcode=1",
];
/// Each is a flag that fills local variables, and the byte by which the C library fills its heap.
/// That library writes the byte's complement.
const FILLS: [(&str, &str); 2] = [
    ("-ftrivial-auto-var-init=pattern", "165"),
    ("-ftrivial-auto-var-init=zero", "255"),
];
/// The CPU time of a watched run. A fault that comes later is not found.
const WATCHED_TIME: Duration = Duration::from_secs(3);
/// The same after a timeout, where the run is likely to use all of it.
const WATCHED_TIME_AFTER_TIMEOUT: Duration = Duration::from_millis(1500);

pub struct Runs<'a> {
    pub judge: &'a Judge<'a>,
    pub failure: &'a Failure<'a>,
    pub sources: &'a OwnSources,
}

/// What came of a run under a tool.
#[derive(Default)]
pub struct Watched {
    pub finding: Option<Finding>,
    /// It was stopped at a limit, as a slower tool would be.
    pub was_stopped: bool,
}

/// What a program did, as far as two runs can be compared.
#[derive(PartialEq)]
pub struct Behaviour {
    pub verdict: Verdict,
    /// Only of a wrong answer, since other failures cut the output off anywhere.
    output: Option<blake3::Hash>,
}

impl Runs<'_> {
    /// `None` where the compiler lacks a flag, and for a course's own build, which takes none.
    pub fn build(&self, flags: &[&str]) -> Result<Option<Program>> {
        let (Some(sources), Some(language)) = (
            self.failure.submission.sources(),
            &self.failure.program.language,
        ) else {
            return Ok(None);
        };
        self.judge
            .build_if_it_can_be(&with_debug_flags(sources, language, flags))
    }

    pub fn build_sanitized(&self) -> Result<Option<Program>> {
        self.build(&SANITIZER_FLAGS)
    }

    pub fn under_sanitizers(&self, sanitized: &Program) -> Result<Watched> {
        let program = sanitized.with_variables(&SANITIZER_VARIABLES);
        self.watch(&program.with_stack_of(self.limits().memory))
    }

    /// `None` where valgrind is not installed.
    pub fn under_valgrind(&self, program: &Program) -> Result<Option<Watched>> {
        let builder = self.judge.engine.builder();
        match builder.watched(program.with_variables(&[]), "valgrind", &VALGRIND_ARGS) {
            Ok(watched) => self.watch(&watched).map(Some),
            Err(_) => Ok(None),
        }
    }

    fn watch(&self, program: &Program) -> Result<Watched> {
        let time = match self.failure.verdict {
            Verdict::TimeLimit => WATCHED_TIME_AFTER_TIMEOUT,
            _ => WATCHED_TIME,
        };
        let attempt = self.run(
            program,
            Limits {
                time,
                ..roomy(self.limits())
            },
        )?;
        Ok(Watched {
            finding: first_finding(&program.stderr(&attempt.execution), self.sources),
            was_stopped: attempt.execution.breach.is_some(),
        })
    }

    /// What `program` does under the problem's own limits.
    pub fn behaviour(&self, program: &Program) -> Result<Behaviour> {
        let attempt = self.run(program, self.limits())?;
        let verdict = attempt.ruling.verdict;
        let output = match verdict {
            Verdict::WrongAnswer => attempt.output.digest().ok(),
            _ => None,
        };
        Ok(Behaviour { verdict, output })
    }

    /// Whether what fresh memory holds changes what the program does. `usual` is what `plain`, its
    /// build without optimisation, does. `None` where that cannot be told.
    pub fn depends_on_fresh_memory(
        &self,
        plain: &Program,
        usual: &Behaviour,
    ) -> Result<Option<bool>> {
        let mut depends = None;
        for (flag, heap_byte) in FILLS {
            let Some(program) = self.build(&["-O0", flag])? else {
                continue;
            };
            let filled = program.with_variables(&[("MALLOC_PERTURB_", heap_byte)]);
            let behaviour = self.behaviour(&filled)?;
            if behaviour != *usual {
                // A program that draws random numbers differs from itself too. And filling takes
                // time and memory of its own.
                let is_telling = !matches!(
                    behaviour.verdict,
                    Verdict::MemoryLimit | Verdict::JudgeError
                ) && self.behaviour(&filled)? == behaviour
                    && self.behaviour(plain)? == *usual;
                return Ok(is_telling.then_some(true));
            }
            depends = Some(false);
        }
        Ok(depends)
    }

    fn limits(&self) -> Limits {
        let rules = &self.judge.problem.rules;
        self.failure
            .program
            .limits(rules.limits_for(&self.failure.trial.options))
    }

    fn run(&self, program: &Program, limits: Limits) -> Result<Attempt> {
        let run = || self.judge.run_passes(program, limits, self.failure.trial);
        self.judge.engine.among_others(run)
    }
}
