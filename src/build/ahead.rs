//! Work that pays only when many programs are about to be compiled. Their language describes it.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use super::artifact::Compiled;
use super::recipe::Recipe;
use super::{Builder, Call, Program, compile};
use crate::files::Blob;
use crate::fingerprint::Fingerprint;
use crate::language::{BatchCompiler, SharedWork};
use crate::model::{Limits, MB};
use crate::sandbox::{Folder, PROGRAM_DIR};
use crate::submission::Sources;

/// Shared work costs about what it saves on this many programs.
const FEWEST_PROGRAMS: usize = 3;
/// A batch must end within the limits of one compiler.
const LARGEST_BATCH: usize = 200;
/// A batch prints the compiled files of all its programs.
const BATCH_OUTPUT: u64 = 64 * MB;

/// What has been made ahead, by the fingerprint of its recipe.
#[derive(Default)]
pub struct Prepared {
    programs: Mutex<HashMap<Fingerprint, Vec<(PathBuf, Blob)>>>,
    headers: Mutex<HashMap<Fingerprint, Arc<Folder>>>,
    counting: Mutex<()>,
}

impl Prepared {
    /// The files that a batch made of `recipe`, once.
    pub fn take_compiled(&self, recipe: &Recipe) -> Option<Vec<(PathBuf, Blob)>> {
        self.programs.lock().remove(&recipe.fingerprint())
    }
}

/// A job that several programs share. It only ever saves time: whatever fails in it is compiled
/// in the usual way later.
pub struct Preparation {
    /// The name of its programs' language.
    language: String,
    job: Job,
}

enum Job {
    Header(Box<Recipe>),
    Batch(BatchCompiler, Vec<Recipe>),
}

impl Preparation {
    /// Whether `sources` had better wait for it.
    pub fn may_serve(&self, sources: &Sources) -> bool {
        sources.language.name == self.language
    }
}

/// A header that is compiled already.
pub struct PrecompiledHeader {
    pub folder: Arc<Folder>,
    /// Makes a compiler look there, when it has that folder for its program's own.
    pub flag: String,
}

fn shared_work(recipe: &Recipe) -> Option<SharedWork> {
    recipe.language.shared_work(&recipe.staged)
}

impl Builder {
    /// The jobs that are worth doing before `all` are built.
    pub fn preparations<'s>(&self, all: impl Iterator<Item = &'s Sources>) -> Vec<Preparation> {
        let mut by_language: BTreeMap<&str, Vec<Recipe>> = BTreeMap::new();
        for sources in all {
            if let Ok(recipe) = self.recipe(&sources.language, &sources.files)
                && shared_work(&recipe).is_some()
                && !self.is_cached(&recipe)
            {
                by_language
                    .entry(&sources.language.name)
                    .or_default()
                    .push(recipe);
            }
        }
        let mut preparations = Vec::new();
        for (language, recipes) in by_language {
            for job in jobs_for(recipes) {
                preparations.push(Preparation {
                    language: language.to_owned(),
                    job,
                });
            }
        }
        preparations
    }

    pub fn prepare(&self, preparation: &Preparation) {
        match &preparation.job {
            Job::Header(header) => _ = self.load_header(header),
            Job::Batch(compiler, batch) => _ = self.compile_batch(compiler, batch),
        }
    }

    /// The header that suits `recipe`, if this run or an earlier one has compiled it.
    pub(super) fn precompiled_header(&self, recipe: &Recipe) -> Option<PrecompiledHeader> {
        let SharedWork::Header(shared) = shared_work(recipe)? else {
            return None;
        };
        let header = recipe.for_support(shared.staged);
        let loaded = self
            .prepared
            .headers
            .lock()
            .get(&header.fingerprint())
            .cloned();
        let folder = match loaded {
            Some(folder) => folder,
            None if self.is_cached(&header) => self.load_header(&header)?,
            None if shared.is_wanted_singly && self.has_become_due(&header) => {
                self.load_header(&header)?
            }
            None => return None,
        };
        Some(PrecompiledHeader {
            folder,
            flag: shared.flag.replace("{folder}", PROGRAM_DIR),
        })
    }

    /// Counts a program that is compiled without `header`, across commands. It is true for the one
    /// that makes the header worth compiling, and then the count starts again.
    fn has_become_due(&self, header: &Recipe) -> bool {
        let key = Fingerprint::of_result("programs without their header")
            .part(header.fingerprint())
            .finish();
        let _one_at_a_time = self.prepared.counting.lock();
        let count = self.cache.get_value(&key).unwrap_or(0_usize) + 1;
        self.cache.put_value(&key, &(count % (FEWEST_PROGRAMS + 1)));
        count > FEWEST_PROGRAMS
    }

    fn load_header(&self, header: &Recipe) -> Option<Arc<Folder>> {
        let artifact = self.cached_or_fresh(header).ok()?;
        if let Compiled::Rejected { .. } = artifact.compiled {
            return None;
        }
        let mut headers = self.prepared.headers.lock();
        let folder = headers
            .entry(header.fingerprint())
            .or_insert(Arc::new(artifact.folder));
        Some(folder.clone())
    }

    fn compile_batch(&self, compiler: &BatchCompiler, batch: &[Recipe]) -> Option<()> {
        let model = batch.first()?;
        let mut command = vec![
            model
                .toolchain
                .runtime
                .as_ref()?
                .path
                .clone()
                .into_os_string(),
        ];
        command.extend(compiler.arguments.iter().map(OsString::from));
        let program = Program::new(command, model.view(None));
        let limits = Limits {
            output: BATCH_OUTPUT,
            ..model.language.limits(compile::LIMITS)
        };

        let staged: Vec<_> = batch.iter().map(|recipe| &recipe.staged).collect();
        let source = &compiler.source;
        let call = Call {
            stdin: (compiler.write_request)(&staged).into(),
            placed: &[(
                source.path().to_owned(),
                source.text.clone().into_bytes().into(),
            )],
            ..Call::default()
        };
        let answer = program
            .run(self, limits, call)
            .ok()?
            .stdout
            .head(BATCH_OUTPUT)
            .ok()?;

        for (recipe, files) in batch.iter().zip((compiler.read_answer)(&answer)) {
            if !files.is_empty() {
                let files = files.into_iter().map(|(name, bytes)| (name, bytes.into()));
                self.prepared
                    .programs
                    .lock()
                    .insert(recipe.fingerprint(), files.collect());
            }
        }
        Some(())
    }
}

/// The jobs for `recipes`, which are in one language and can all share work.
fn jobs_for(mut recipes: Vec<Recipe>) -> Vec<Job> {
    let mut jobs = Vec::new();
    while recipes.len() >= FEWEST_PROGRAMS
        && let Some(work) = shared_work(&recipes[0])
    {
        match work {
            SharedWork::Header(header) => {
                jobs.push(Job::Header(Box::new(recipes[0].for_support(header.staged))));
                recipes.clear();
            }
            SharedWork::Batch(compiler) => {
                let size = recipes.len().min(LARGEST_BATCH);
                jobs.push(Job::Batch(compiler, recipes.drain(..size).collect()));
            }
        }
    }
    jobs
}
