//! The threads that do the work, and the rule that keeps them from changing a verdict: programs
//! normally run side by side, and one whose verdict that could have changed runs again alone.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Once, OnceLock, RwLock};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::build::Builder;
use crate::cancel::Cancel;
use crate::error::{Context, Result};
use crate::files::Cache;
use crate::model::MB;
use crate::problem::Problem;
use crate::sandbox::{self, Policy, Sandbox};
use crate::submission::Sources;

/// About what a compiler needs, however low a problem's own limit is.
const LEAST_MEMORY_FOR_A_JOB: u64 = 512 * MB;
/// Most languages are allowed this many times a problem's memory limit.
const USUAL_MEMORY_FACTOR: u64 = 2;

#[derive(Debug, Clone, Default)]
pub struct EngineOptions {
    /// `None` goes by the cores and the free memory.
    pub jobs: Option<usize>,
    pub isolation: Policy,
    pub no_cache: bool,
    /// Hidden from programs, besides the problems and the cache.
    pub private: Vec<PathBuf>,
    pub cancel: Cancel,
}

/// What all the problems of one command share: a thread pool, a builder, a sandbox and a cache.
#[derive(Clone)]
pub struct Engine {
    pub(super) builder: Builder,
    pub jobs: usize,
    pool: Arc<ThreadPool>,
    /// Held shared while a program runs, and exclusively by one that runs alone.
    machine: Arc<RwLock<()>>,
}

impl Engine {
    pub fn new(options: EngineOptions, problems: &[Problem]) -> Result<Self> {
        let cache = Cache::open(!options.no_cache);
        let mut private = options.private;
        private.extend(problems.iter().flat_map(Problem::private_paths));
        private.extend(cache.root().map(Path::to_owned));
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
            machine: Arc::default(),
        })
    }

    /// The same engine, for work that can be dropped without ending the rest.
    pub fn with_own_cancel(&self) -> Self {
        Self {
            builder: self.builder.with_own_cancel(),
            ..self.clone()
        }
    }

    pub fn builder(&self) -> &Builder {
        &self.builder
    }

    pub fn sandbox(&self) -> &Sandbox {
        self.builder.sandbox()
    }

    pub fn cache(&self) -> &Cache {
        self.builder.cache()
    }

    pub fn cancel(&self) -> &Cancel {
        self.builder.cancel()
    }

    /// Runs `job` so that its parallel iterators use these threads.
    pub fn install<R: Send>(&self, job: impl FnOnce() -> R + Send) -> R {
        self.pool.install(job)
    }

    /// Does two things at once, where a thread is free.
    pub fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        self.pool.join(first, second)
    }

    /// Runs `task` on each item in parallel, starting them in order, until one fails.
    pub fn each<T: Sync>(&self, items: &[T], task: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
        let next = AtomicUsize::new(0);
        let first_failure = OnceLock::new();
        let take_items = || {
            while first_failure.get().is_none()
                && let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed))
            {
                if let Err(cause) = self.cancel().check().and_then(|()| task(item)) {
                    first_failure.get_or_init(|| cause);
                }
            }
        };
        // Nested calls share the pool, so a thread with no student left helps with a slow one's cases.
        self.pool.scope(|scope| {
            for _ in 1..self.jobs.min(items.len()) {
                scope.spawn(|_| take_items());
            }
            take_items();
        });
        match first_failure.into_inner() {
            Some(cause) => Err(cause),
            None => Ok(()),
        }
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
        let results = slots.into_iter().filter_map(|(_, slot)| slot.into_inner());
        Ok(results.collect())
    }

    /// [`Engine::each`], for tasks that compile `sources`. Work that those can share, such as a
    /// precompiled header, starts first. A task waits only for the shared work that it needs.
    pub fn each_compiling<T: Sync>(
        &self,
        items: &[T],
        sources: impl Fn(&T) -> Option<&Sources> + Sync,
        task: impl Fn(&T) -> Result<()> + Sync,
    ) -> Result<()> {
        enum Step<'a, S, T> {
            Shared(&'a S),
            Item(&'a T),
        }

        let preparations = self.builder.preparations(items.iter().filter_map(&sources));
        let shared: Vec<_> = preparations.iter().map(|it| (it, Once::new())).collect();
        let prepare = |preparation, once: &Once| {
            once.call_once(|| self.among_others(|| self.builder.prepare(preparation)));
        };
        let mut steps: Vec<_> = shared.iter().map(Step::Shared).collect();
        steps.extend(items.iter().map(Step::Item));
        self.each(&steps, |step| match *step {
            Step::Shared((preparation, once)) => {
                prepare(*preparation, once);
                Ok(())
            }
            Step::Item(item) => {
                for (preparation, once) in &shared {
                    if sources(item).is_some_and(|sources| preparation.may_serve(sources)) {
                        prepare(*preparation, once);
                    }
                }
                task(item)
            }
        })
    }

    /// Runs `work` beside other programs. It must not use the pool: a task that it picked up
    /// there could wait for ever to be alone.
    pub(super) fn among_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.machine.read();
        work()
    }

    /// Runs `work` once no other program runs, and starts none meanwhile.
    pub(super) fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _exclusive = self.machine.write();
        work()
    }
}

fn default_jobs(problems: &[Problem]) -> usize {
    let mut jobs = std::thread::available_parallelism().map_or(1, usize::from);
    // Two programs on the threads of one core would slow each other, and both be charged for it.
    if let Some(cores) = sandbox::physical_cores() {
        jobs = jobs.min(cores);
    }
    if let Some(free) = sandbox::available_memory() {
        let for_each_job = problems
            .iter()
            .map(|problem| problem.rules.limits.memory * USUAL_MEMORY_FACTOR)
            .fold(LEAST_MEMORY_FOR_A_JOB, u64::max);
        jobs = jobs.min((free / for_each_job) as usize);
    }
    jobs.max(1)
}
