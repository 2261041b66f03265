//! The threads that do the work, and the rule that keeps them from changing a verdict.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Once, OnceLock, RwLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use parking_lot::Mutex;

use crate::build::Builder;
use crate::cancel::Cancel;
use crate::error::{Context, Result};
use crate::files::Cache;
use crate::model::MB;
use crate::problem::Problem;
use crate::sandbox::{self, Policy, Sandbox};
use crate::submission::Sources;

#[derive(Debug, Clone, Default)]
pub struct EngineOptions {
    pub jobs: Option<usize>,
    pub isolation: Policy,
    pub no_cache: bool,
    /// Hidden from programs, besides the problems and the cache.
    pub private: Vec<PathBuf>,
    pub cancel: Cancel,
}

#[derive(Clone)]
pub struct Engine {
    pub builder: Builder,
    pub jobs: usize,
    pool: Arc<ThreadPool>,
    /// Held shared while a program runs, and exclusively by one that runs alone.
    crowd: Arc<RwLock<()>>,
}

impl Engine {
    pub fn new(options: EngineOptions, problems: &[Problem]) -> Result<Self> {
        let cache = Cache::open(!options.no_cache);
        let mut private = options.private;
        private.extend(
            problems
                .iter()
                .flat_map(Problem::private_paths)
                .chain(cache.root().map(Into::into)),
        );
        let sandbox = Sandbox::new(options.isolation, private);
        if options.isolation == Policy::Required {
            sandbox.require_protection()?;
        }
        let jobs = options.jobs.unwrap_or_else(|| default_jobs(problems));
        let pool = ThreadPoolBuilder::new()
            .num_threads(jobs)
            .build()
            .trying_to("start threads")?;
        Ok(Self {
            builder: Builder::new(sandbox, cache, options.cancel),
            jobs,
            pool: Arc::new(pool),
            crowd: Arc::default(),
        })
    }

    /// The same engine, for work that can be dropped without ending the rest.
    pub fn with_own_cancel(&self) -> Self {
        let mut engine = self.clone();
        engine.builder.cancel = self.builder.cancel.child();
        engine
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.builder.sandbox
    }

    pub fn cache(&self) -> &Cache {
        &self.builder.cache
    }

    pub fn cancel(&self) -> &Cancel {
        &self.builder.cancel
    }

    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// Runs `task` on each item in parallel, starting them in order, until one fails.
    pub fn each<T: Sync>(&self, items: &[T], task: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
        let (next, failure) = (AtomicUsize::new(0), OnceLock::new());
        let lane = || {
            while let Some(item) = items
                .get(next.fetch_add(1, Ordering::Relaxed))
                .filter(|_| failure.get().is_none())
            {
                if let Err(cause) = self.cancel().check().and_then(|()| task(item)) {
                    let _ = failure.set(cause);
                }
            }
        };
        // Nested calls share the pool, so a thread with no student left helps with a slow one's cases.
        self.pool.scope(|scope| {
            (1..self.jobs.min(items.len())).for_each(|_| scope.spawn(|_| lane()));
            lane();
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// [`Engine::each`], for tasks that compile `sources`. What those can share is prepared first,
    /// while spare threads take the tasks that do not wait for it.
    pub fn each_compiling<T: Sync>(
        &self,
        items: &[T],
        sources: impl Fn(&T) -> Option<&Sources> + Sync,
        task: impl Fn(&T) -> Result<()> + Sync,
    ) -> Result<()> {
        let shared = self.builder.preparations(items.iter().filter_map(&sources));
        let done = Vec::from_iter(shared.iter().map(|_| Once::new()));
        let prepare = |job: usize| {
            done[job].call_once(|| self.among_others(|| self.builder.prepare(&shared[job])))
        };
        self.each(&Vec::from_iter(0..shared.len() + items.len()), |&step| {
            let Some(item) = step.checked_sub(shared.len()).map(|index| &items[index]) else {
                prepare(step);
                return Ok(());
            };
            (0..shared.len())
                .filter(|job| sources(item).is_some_and(|it| shared[*job].may_serve(it)))
                .for_each(prepare);
            task(item)
        })
    }

    /// [`Engine::each`], with the results in the order of the items.
    pub fn map<'t, T: Sync, R: Send>(
        &self,
        items: &'t [T],
        task: impl Fn(&'t T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let slots: Vec<_> = items.iter().map(|item| (item, Mutex::new(None))).collect();
        self.each(&slots, |(item, slot)| {
            let result = task(item)?;
            *slot.lock() = Some(result);
            Ok(())
        })?;
        Ok(slots
            .into_iter()
            .filter_map(|(_, slot)| slot.into_inner())
            .collect())
    }

    /// `work` must not use the pool: a task that it picked up could wait to be alone, for ever.
    pub(super) fn among_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.crowd.read();
        work()
    }

    pub(super) fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _exclusive = self.crowd.write();
        work()
    }
}

/// Two programs on the threads of one core would slow each other, and both be charged for it.
fn default_jobs(problems: &[Problem]) -> usize {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    // Twice the limit is what most languages are allowed; a compiler needs about 512 MB.
    let each = problems
        .iter()
        .map(|problem| problem.rules.limits.memory * 2)
        .fold(512 * MB, u64::max);
    let by_memory = sandbox::available_memory().map(|free| (free / each) as usize);
    sandbox::physical_cores()
        .into_iter()
        .chain(by_memory)
        .fold(threads, usize::min)
        .max(1)
}
