//! A course's `read_only` folders and `env`, for its hand-ins' builds and programs.

use std::sync::Arc;

use super::Builder;
use super::toolchain::Toolchain;
use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::language::Language;
use crate::problem::Surroundings;
use crate::sandbox::View;

impl Builder {
    /// The same builder, for the programs of a course with these `surroundings`.
    pub(super) fn within(&self, surroundings: &Surroundings) -> Result<Self> {
        for folder in &surroundings.read_only {
            self.sandbox.check_may_show(folder)?;
        }
        Ok(Self {
            surroundings: Arc::new(surroundings.clone()),
            ..self.clone()
        })
    }

    /// The course's variables win over a language's and a tool's.
    pub(super) fn surround(&self, view: &mut View) {
        view.toolchain
            .extend_from_slice(&self.surroundings.read_only);
        for (name, value) in &self.surroundings.env {
            view.set(name, value);
        }
    }

    /// Gives them to a language's own compiler and runtime, and so to the keys of what those make.
    pub(super) fn surround_language(&self, language: &mut Language, toolchain: &mut Toolchain) {
        let Surroundings { read_only, env } = &*self.surroundings;
        if read_only.is_empty() && env.is_empty() {
            return;
        }
        language
            .table
            .env
            .get_or_insert_default()
            .extend(env.clone());
        let tools = [&mut toolchain.compiler, &mut toolchain.runtime];
        for tool in tools.into_iter().flatten() {
            tool.needs.extend_from_slice(read_only);
            tool.identity = Fingerprint::of("surrounded tool")
                .part(tool.identity)
                .part(self.surroundings_fingerprint())
                .finish();
        }
    }

    /// Changes with the variables, and with any file in the folders.
    pub(super) fn surroundings_fingerprint(&self) -> Fingerprint {
        Fingerprint::of("surroundings")
            .value(&*self.surroundings)
            .part(
                self.packages
                    .fingerprint_of_trees(&self.surroundings.read_only),
            )
            .finish()
    }
}
