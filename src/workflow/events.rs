//! What a job tells its caller while it works.

use std::path::Path;

use crate::judge::Observer;
use crate::model::Warning;
use crate::model::results::CaseResult;

pub enum Event<'a> {
    /// A stage of this many steps begins, and the one before it is over.
    StageBegan {
        stage: Stage<'a>,
        steps: usize,
    },
    StepsDone(usize),
    Warning(Warning),
    /// A class's download has been read, and nothing has run yet.
    DownloadRead {
        path: &'a Path,
        layout: &'a str,
        hand_ins: usize,
    },
}

#[derive(Clone, Copy)]
pub enum Stage<'a> {
    TimingSolutions,
    Grading { problem: &'a str },
    GradingClass,
    Explaining,
    Diagnosing,
    Searching,
    Generating,
    Regenerating,
    CheckingCases,
    RunningSolutions,
}

/// Receives a job's events, from several threads at once. No result depends on what it does.
pub trait Events: Sync {
    fn send(&self, event: Event<'_>);

    fn begin(&self, stage: Stage<'_>, steps: usize) {
        self.send(Event::StageBegan { stage, steps });
    }

    fn advance(&self, steps: usize) {
        self.send(Event::StepsDone(steps));
    }

    fn warn(&self, warning: Warning) {
        self.send(Event::Warning(warning));
    }
}

/// For a caller who wants only the results.
pub struct Silent;

impl Events for Silent {
    fn send(&self, _: Event<'_>) {}
}

/// Reports each finished case as a step.
pub(super) struct CaseCounter<'a>(pub &'a dyn Events);

impl Observer for CaseCounter<'_> {
    fn case_done(&self, _: usize, _: &CaseResult) {
        self.0.advance(1);
    }
}
