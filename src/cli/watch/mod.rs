//! `gradekit run --watch`: grades in rounds. A save cancels the round that is running, and starts
//! the next.

mod saves;

use std::io::IsTerminal;
use std::path::Path;

use self::saves::Saves;
use super::Exit;
use super::console::Console;
use crate::error::Context;
use crate::error::{Error, Result};
use crate::judge::{Engine, ScheduleOptions};
use crate::model::results::Report;
use crate::report::terminal::{DIM, paint};
use crate::workflow::run::{self, Subject};
use crate::workflow::{Options, ProblemSet, Purpose, Session};

const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

pub struct Watch<'a> {
    /// As the user named it. It is loaded again for each round.
    pub problem: &'a Path,
    pub subject: &'a Subject,
    /// Our own files, whose changes are no saves.
    pub exports: Vec<&'a Path>,
    /// Prints and exports one round's report.
    pub present: &'a (dyn Fn(&Session<'_>, Report) -> Result<Exit> + Sync),
    pub console: &'a Console,
}

impl Watch<'_> {
    pub fn until_interrupted(&self, session: &Session<'_>) -> Result<Exit> {
        let saves = Saves::watch(self.subject.path(), &session.problems, &self.exports)?;
        let mut schedule = session.options.schedule.clone();
        loop {
            let engine = session.engine.with_own_cancel();
            std::thread::scope(|scope| {
                let round = || self.round(&engine, session.options, &mut schedule);
                std::thread::Builder::new()
                    .spawn_scoped(scope, round)
                    .trying_to("start a thread")?;
                let saved = saves.wait_for_next(session.engine.cancel());
                engine.cancel().cancel();
                saved
            })?;
            saves.wait_until_quiet();
        }
    }

    /// Grades once, and says nothing if a newer save has outdated it.
    fn round(&self, engine: &Engine, options: &Options, schedule: &mut ScheduleOptions) {
        match self.grade(engine, options, schedule) {
            Ok(()) => {}
            Err(Error::Interrupted) => return,
            Err(_) if engine.cancel().is_cancelled() => return,
            Err(error) => self.console.error(&error),
        }
        let mut page = self.console.page();
        page.line(paint(DIM, "watching for changes; Ctrl-C stops"));
        let _ = self.console.show(&page);
    }

    /// Leaves this round's failures in `schedule`, for the next round to run first.
    fn grade(
        &self,
        engine: &Engine,
        options: &Options,
        schedule: &mut ScheduleOptions,
    ) -> Result<()> {
        if std::io::stdout().is_terminal() && !self.console.stdout_is_taken {
            self.console.write(CLEAR_SCREEN)?;
        }
        let cancel = engine.cancel();
        let set =
            ProblemSet::load_until(self.problem, options, Purpose::Grade, cancel, self.console)?;
        let mut session = Session {
            problems: set.problems,
            is_set: set.is_set,
            engine: engine.clone(),
            options,
            events: self.console,
        };
        let report = run::grade(&mut session, self.subject, schedule)?;
        engine.cancel().check()?;
        // A round that ran no case, as after a typo, leaves the last failures in place.
        let grades = report.results.iter().map(|result| &result.grade);
        if grades.clone().all(|grade| grade.message().is_none()) {
            let failures = grades.flat_map(|grade| grade.failures());
            schedule.first = failures.map(|(_, case)| case.name.clone()).collect();
        }
        (self.present)(&session, report)?;
        Ok(())
    }
}
