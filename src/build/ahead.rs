//! Work that pays only when many programs are about to be compiled.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::artifact::Outcome;
use super::jvm::{self, BATCH_COMPILER, Compiled};
use super::recipe::Recipe;
use super::{Builder, Call, Program, c_family, compile};
use crate::model::{Limits, MB};
use crate::sandbox::Folder;
use crate::submission::Sources;

/// Precompiling costs about what it saves on this many programs.
const FEWEST_FOR_HEADER: usize = 3;
const FEWEST_FOR_BATCH: usize = 3;
const LARGEST_BATCH: usize = 200;

#[derive(Default)]
pub struct Prepared {
    classes: Mutex<HashMap<blake3::Hash, Compiled>>,
    headers: Mutex<HashMap<blake3::Hash, Arc<Folder>>>,
}

impl Prepared {
    pub fn take_classes(&self, key: &blake3::Hash) -> Option<Compiled> {
        self.classes.lock().ok()?.remove(key)
    }
}

/// A job that several programs share. It only ever saves time: whatever fails in it is compiled
/// in the usual way later.
pub enum Preparation {
    Header(Box<Recipe>),
    Batch(Vec<Recipe>),
}

impl Preparation {
    pub fn may_serve(&self, sources: &Sources) -> bool {
        sources.language.name
            == if matches!(self, Self::Header(_)) {
                "cpp"
            } else {
                "java"
            }
    }
}

impl Builder {
    pub fn preparations<'s>(&self, all: impl Iterator<Item = &'s Sources>) -> Vec<Preparation> {
        let recipes =
            all.filter(|sources| ["cpp", "java"].contains(&sources.language.name.as_str()));
        let recipes =
            recipes.filter_map(|sources| self.recipe(&sources.language, &sources.files).ok());
        let recipes = recipes.filter(|recipe| self.cache.get(&self.cache_key(recipe)).is_none());
        let (with_header, mut java): (Vec<_>, Vec<_>) =
            recipes.partition(c_family::can_use_precompiled);
        java.retain(|recipe| recipe.language.name == "java" && recipe.language.has_stock_compiler);
        let mut preparations = Vec::new();
        if with_header.len() >= FEWEST_FOR_HEADER {
            preparations.push(Preparation::Header(
                c_family::precompiling(&with_header[0]).into(),
            ));
        }
        while java.len() >= FEWEST_FOR_BATCH {
            preparations.push(Preparation::Batch(
                java.drain(..java.len().min(LARGEST_BATCH)).collect(),
            ));
        }
        preparations
    }

    pub fn prepare(&self, preparation: &Preparation) {
        match preparation {
            Preparation::Header(header) => _ = self.load_header(header),
            Preparation::Batch(batch) => _ = self.compile_batch(batch),
        }
    }

    /// The folder with the header, if it suits `recipe` and has been made before.
    pub(super) fn precompiled_header(&self, recipe: &Recipe) -> Option<Arc<Folder>> {
        let header =
            c_family::can_use_precompiled(recipe).then(|| c_family::precompiling(recipe))?;
        let loaded = self.ahead.headers.lock().ok()?.get(&header.key()).cloned();
        loaded.or_else(|| {
            self.cache
                .get(&self.cache_key(&header))
                .and_then(|_| self.load_header(&header))
        })
    }

    fn load_header(&self, header: &Recipe) -> Option<Arc<Folder>> {
        let (Outcome::Built { .. }, folder) = self.cached_or_fresh(header).ok()? else {
            return None;
        };
        Some(
            self.ahead
                .headers
                .lock()
                .ok()?
                .entry(header.key())
                .or_insert(Arc::new(folder))
                .clone(),
        )
    }

    fn compile_batch(&self, batch: &[Recipe]) -> Option<()> {
        let model = &batch[0];
        let flags = model
            .compile
            .iter()
            .filter_map(|word| word.strip_prefix("-J"))
            .chain([BATCH_COMPILER.0]);
        let command = [model.runtime.as_ref()?.path.clone().into()]
            .into_iter()
            .chain(flags.map(Into::into))
            .collect();
        let compiler = Program {
            command,
            view: model.view(None),
            ..Program::default()
        };
        let placed = &[(
            BATCH_COMPILER.0.into(),
            BATCH_COMPILER.1.as_bytes().to_vec().into(),
        )];
        let limits = Limits {
            output: 64 * MB,
            ..model.language.limits(compile::LIMITS)
        };
        let run = compiler
            .run(
                self,
                limits,
                Call {
                    stdin: jvm::batch_request(batch).into(),
                    placed,
                    ..Call::default()
                },
            )
            .ok()?;
        let compiled = batch
            .iter()
            .zip(jvm::batch_answer(&run.stdout.head(limits.output).ok()?))
            .filter(|(_, classes)| !classes.is_empty());
        self.ahead
            .classes
            .lock()
            .ok()?
            .extend(compiled.map(|(recipe, classes)| (recipe.key(), classes)));
        Some(())
    }
}
