//! `gradekit run --watch`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::Exit;
use super::console::Console;
use super::run::Args;
use super::session::{self, Purpose, Session};
use crate::error::{Context, Error, Result};
use crate::files::{file_name, is_litter};
use crate::judge::ScheduleOptions;
use crate::language::Languages;
use crate::problem::{Problem, Source};
use crate::report::terminal::{DIM, paint};
use crate::submission::{Reader, Submission};

/// A save is several changes in a row. It is over after this much quiet.
const QUIET: Duration = Duration::from_millis(60);

/// Which changes are a reason to grade again.
struct Interest {
    /// Editors often save by renaming a new file over the old, so it is these files' folders that are watched.
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
    exports: Vec<PathBuf>,
    languages: Languages,
}

fn real(path: &Path) -> PathBuf {
    let in_real_folder = || {
        Some(
            std::path::absolute(path)
                .ok()?
                .parent()?
                .canonicalize()
                .ok()?
                .join(path.file_name()?),
        )
    };
    path.canonicalize()
        .ok()
        .or_else(in_real_folder)
        .unwrap_or_default()
}

impl Interest {
    fn covers(&self, path: &Path) -> bool {
        let is_header = |file: &PathBuf| {
            path.parent() == file.parent()
                && self
                    .languages
                    .iter()
                    .any(|language| language.is_header(path))
        };
        let is_inside = |folder: &PathBuf| {
            path.strip_prefix(folder).is_ok_and(|inner| {
                !inner
                    .iter()
                    .any(|part| is_litter(&file_name(part.as_ref())))
            })
        };
        let is_source_or_case = || {
            self.languages.of(path).is_some()
                || !matches!(
                    path.extension().and_then(|it| it.to_str()),
                    Some("log" | "swp" | "tmp" | "class" | "o")
                )
        };
        self.files
            .iter()
            .any(|file| file == path || is_header(file))
            || (self.folders.iter().any(is_inside)
                && !self.exports.iter().any(|export| export == path)
                && is_source_or_case())
    }
}

pub fn watch(args: &Args, session: Session, console: &Console) -> Result<Exit> {
    let (mut files, folders): (Vec<_>, Vec<_>) = args
        .submission
        .iter()
        .filter(|path| path.exists())
        .map(|path| real(path))
        .partition(|path| path.is_file());
    files.extend(
        files
            .first()
            .map(|file| headers_of(file, &session.problems[0]))
            .unwrap_or_default(),
    );
    files.extend(
        session
            .problems
            .iter()
            .flat_map(|problem| &problem.origin.layers.0)
            .filter_map(|layer| layer.path())
            .map(real),
    );
    let problems = session
        .problems
        .iter()
        .filter(|problem| !problem.location.is_copy)
        .map(|problem| real(problem.root()));
    // Our own output may be redirected into a watched folder.
    let streams = ["/proc/self/fd/1", "/proc/self/fd/2"].map(Path::new);
    let interest = Interest {
        files,
        folders: folders.into_iter().chain(problems).collect(),
        exports: args
            .exports
            .all()
            .into_iter()
            .map(|(_, path)| path)
            .chain(streams)
            .map(real)
            .collect(),
        languages: session.problems[0].submissions.languages.clone(),
    };
    let places = Vec::from_iter(
        interest
            .files
            .iter()
            .filter_map(|file| Some((file.parent()?.to_owned(), RecursiveMode::NonRecursive)))
            .chain(
                interest
                    .folders
                    .iter()
                    .map(|folder| (folder.clone(), RecursiveMode::Recursive)),
            ),
    );
    let (sender, saves) = channel();
    let handler = move |event: notify::Result<Event>| {
        let is_save = |event: &Event| {
            !matches!(event.kind, EventKind::Access(_))
                && event.paths.iter().any(|path| interest.covers(path))
        };
        if event.as_ref().is_ok_and(is_save) {
            let _ = sender.send(());
        }
    };
    let mut watcher = notify::recommended_watcher(handler).trying_to("watch for changes")?;
    places
        .iter()
        .try_for_each(|(place, mode)| watcher.watch(place, *mode))
        .trying_to("watch for changes")?;

    let mut plan = args.common.plan();
    loop {
        let engine = session.engine.with_own_cancel();
        let (outdate, failed_before) = (engine.cancel().clone(), &mut plan);
        let finished = std::thread::scope(|scope| {
            let round = scope.spawn(move || round(args, engine, failed_before, console));
            let saved = wait_for_save(&saves, &session);
            outdate.cancel();
            let _ = round.join();
            saved
        });
        finished?;
        while saves.recv_timeout(QUIET).is_ok() {}
    }
}

fn headers_of(file: &Path, problem: &Problem) -> Vec<PathBuf> {
    let read = Reader::for_solutions(problem).read(&Source::at(file.to_owned()));
    let sources = read
        .iter()
        .filter_map(Submission::sources)
        .flat_map(|sources| &sources.files[1..]);
    sources
        .map(|header| real(&file.with_file_name(&header.name)))
        .filter(|header| header.is_file())
        .collect()
}

fn wait_for_save(saves: &Receiver<()>, session: &Session) -> Result<()> {
    while saves.recv_timeout(QUIET).is_err() {
        session.engine.cancel().check()?;
    }
    Ok(())
}

/// Grades once, and says nothing if a newer save has outdated it.
fn round(args: &Args, engine: crate::judge::Engine, plan: &mut ScheduleOptions, console: &Console) {
    let cancel = engine.cancel().clone();
    let grade = || {
        if std::io::stdout().is_terminal() && !console.stdout_is_taken {
            console.write(b"\x1b[H\x1b[2J")?;
        }
        let (problems, is_set) =
            session::load(&args.problem, &args.common, Purpose::Grade, console)?;
        let mut session = Session {
            problems,
            is_set,
            engine,
        };
        session.infer_time_limits(console)?;
        let report = args.grade(&session, plan, console)?;
        cancel.check()?;
        if report.results.iter().all(|result| result.message.is_none()) {
            plan.first = report
                .results
                .iter()
                .flat_map(|result| result.failures())
                .map(|(_, case)| case.name.clone())
                .collect();
        }
        args.present(&session, &report, console)
    };
    match grade() {
        Err(Error::Interrupted) => return,
        Err(_) if cancel.is_cancelled() => return,
        Err(error) => console.error(&error),
        Ok(_) => {}
    }
    let mut page = console.page();
    page.line(paint(DIM, "watching for changes; Ctrl-C stops"));
    let _ = console.show(&page);
}
