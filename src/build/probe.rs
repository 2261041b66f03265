//! Trying a toolchain on its language's own right program. Where even that fails, the fault is
//! the machine's and not a student's.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::compile::LIMITS;
use super::complaint::complaint;
use super::recipe::Recipe;
use super::{Builder, Call};
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::language::{Language, SourceFile};
use crate::submission::NoProgram;

/// What each probe showed.
#[derive(Default)]
pub struct Probes(Mutex<HashMap<Fingerprint, Arc<OnceLock<Result<()>>>>>);

impl Builder {
    /// Fails if a right program in this language cannot be compiled here.
    pub(super) fn check_compiler(&self, language: &Language) -> Result<()> {
        self.probe(language, "compile", |recipe| {
            self.compile_into(recipe, self.sandbox.folder()?.path())?;
            Ok(())
        })
    }

    /// Fails if a right program in this language cannot run here. Then no crash is a student's fault.
    pub fn check_runtime(&self, language: &Language) -> Result<()> {
        self.probe(language, "run", |recipe| {
            if recipe.toolchain.runtime.is_none() {
                return Ok(());
            }
            let program = self.compile(recipe)?;
            let run = program.run(self, LIMITS, Call::default())?;
            match complaint(&run, &LIMITS)? {
                Some(errors) => Err(NoProgram::DoesNotCompile(errors)),
                None => Ok(()),
            }
        })
    }

    /// Does `attempt` once for each language and `task`, which completes "cannot …".
    fn probe(
        &self,
        language: &Language,
        task: &str,
        attempt: impl FnOnce(&Recipe) -> Result<(), NoProgram>,
    ) -> Result<()> {
        let Some(source) = right_program(language) else {
            return Ok(());
        };
        let key = Fingerprint::of("probe")
            .bytes(task)
            .part(language.fingerprint())
            .finish();
        let slot = self.probes.0.lock().entry(key).or_default().clone();
        let outcome = slot.get_or_init(|| match attempt(&self.recipe(language, &[source])?) {
            Ok(()) => Ok(()),
            Err(NoProgram::Failed(cause)) => Err(cause),
            Err(errors) => Err(Error::internal(format!(
                "the {} toolchain cannot {task} even a trivial program:\n{errors}",
                language.title()
            ))),
        });
        // Other work may go on after this was cancelled, and must try for itself.
        if let Err(Error::Interrupted) = outcome {
            self.probes.0.lock().remove(&key);
        }
        outcome.clone()
    }
}

fn right_program(language: &Language) -> Option<SourceFile> {
    let text = language
        .table
        .probe
        .as_ref()
        .filter(|text| !text.is_empty())?;
    let extension = language.extensions().first().map_or("", String::as_str);
    Some(SourceFile::unit(format!("probe.{extension}"), text))
}
