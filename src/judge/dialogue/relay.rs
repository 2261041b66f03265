//! Passing each side's words on to the other, until the interactor ends or the student fails.

use std::time::{Duration, Instant};

use super::party::{CALM_LOOKS, Party};
use super::transcript::Transcript;
use crate::build::Lease;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::judge::ruling::Ruling;
use crate::model::{Limits, Verdict};
use crate::sandbox::{Breach, Disturbance, Execution, PauseClock, Pipes};

/// One look at a process can fall between two of its steps. So a student is out of time only after
/// seeming so for this long.
const OVERDUE_GRACE: Duration = Duration::from_millis(60);
/// After a student's crash, a busy interactor gets this long to reject what was said before it.
const LONGEST_SETTLING: Duration = Duration::from_secs(1);

/// A dialogue that is under way.
pub struct Relay<'a> {
    student: Party<'a>,
    interactor: Party<'a>,
    transcript: Transcript,
    /// The student's.
    limits: Limits,
    cancel: &'a Cancel,
    started: Instant,
    pauses: PauseClock,

    /// Since when the interactor owes an answer.
    asked_at: Option<Instant>,
    /// The time that it took for its answers, which is not the student's.
    answering_time: Duration,
    /// Since when the student is past its wall limit with no answer being worked on.
    overdue_since: Option<Instant>,
}

/// What is left when the talking is over.
pub struct Aftermath<'a> {
    pub ending: Ending<'a>,
    /// It may still be running.
    pub student: Party<'a>,
    pub transcript: Transcript,
    /// What disturbed us or the interactor, while the student had to wait for both.
    pub disturbance: Option<Disturbance>,
}

/// Which side decides the case.
pub enum Ending<'a> {
    /// The interactor ended, and its cell holds the files that it left.
    InteractorEnded {
        execution: Execution,
        cell: Lease<'a>,
    },
    /// The student failed while the interactor had nothing against it.
    StudentFailed(Ruling),
}

impl<'a> Relay<'a> {
    pub fn new(
        student: Party<'a>,
        interactor: Party<'a>,
        limits: Limits,
        cancel: &'a Cancel,
    ) -> Self {
        let started = Instant::now();
        Self {
            student,
            interactor,
            transcript: Transcript::default(),
            limits,
            cancel,
            started,
            pauses: PauseClock::since(started),
            // The interactor may be the one to speak first.
            asked_at: Some(started),
            answering_time: Duration::ZERO,
            overdue_since: None,
        }
    }

    /// Relays until the case is decided. `failure` says whether the student's end was a bad one.
    pub fn run(mut self, failure: impl Fn(&Execution) -> Option<Ruling>) -> Result<Aftermath<'a>> {
        let mut is_student_stopped = false;
        let (ending, interactors_disturbance) = loop {
            self.exchange()?;
            let student_failure = self.student.end.as_ref().and_then(&failure);
            if let Some(ruling) = &student_failure
                && ruling.verdict == Verdict::RuntimeError
            {
                self.settle()?;
            }
            if let Some(execution) = self.interactor.end.take() {
                let cell = self.interactor.cell;
                let disturbance = execution.disturbance;
                break (Ending::InteractorEnded { execution, cell }, disturbance);
            }
            if let Some(ruling) = student_failure {
                let disturbance = self.interactor.dismiss(self.cancel)?.disturbance;
                break (Ending::StudentFailed(ruling), disturbance);
            }
            self.pass_on_closed_outputs()?;
            if !self.student.is_running() {
                // Only an end that we know to be good is shown to the interactor.
                self.interactor.pipes.close_input_if_sent();
            } else if !is_student_stopped && let Some(breach) = self.student_breach()? {
                self.student.cell.stop(breach)?;
                is_student_stopped = true;
            }
        };
        Ok(Aftermath {
            ending,
            student: self.student,
            transcript: self.transcript,
            disturbance: self.pauses.disturbance().or(interactors_disturbance),
        })
    }

    /// Waits for something to happen, and passes on what was said. Tells whether anything was.
    fn exchange(&mut self) -> Result<bool> {
        self.cancel.check()?;
        Pipes::wait_for_any(&[self.student.watched(), self.interactor.watched()]);
        self.pauses.tick();
        // Ends are noticed before the last words are read, so that none of those is lost.
        self.student.notice_end(self.cancel)?;
        self.interactor.notice_end(self.cancel)?;

        let answer = self.interactor.receive(&mut self.transcript);
        self.student.send(&answer);
        if !answer.is_empty()
            && let Some(asked_at) = self.asked_at.take()
        {
            self.answering_time += asked_at.elapsed();
        }

        let question = self.student.receive(&mut self.transcript);
        self.interactor.send(&question);
        if !question.is_empty() {
            self.asked_at = Some(Instant::now());
        }
        Ok(!answer.is_empty() || !question.is_empty())
    }

    /// Lets a side read the end of its input once the other has said all that it will.
    fn pass_on_closed_outputs(&mut self) -> Result<()> {
        if self.interactor.only_listens()? {
            self.student.pipes.close_input_if_sent();
        }
        if self.student.only_listens()? {
            self.interactor.pipes.close_input_if_sent();
        }
        Ok(())
    }

    /// The limit that the student has broken, of the two that the sandbox cannot see in a dialogue.
    fn student_breach(&mut self) -> Result<Option<Breach>> {
        if self.student.printed_bytes > self.limits.output {
            return Ok(Some(Breach::Output));
        }
        let has_time = self.started.elapsed() < self.limits.wall() + self.answering_time;
        if has_time || self.is_interactor_thinking()? {
            self.overdue_since = None;
            return Ok(None);
        }
        let overdue_since = self.overdue_since.get_or_insert_with(Instant::now);
        Ok((overdue_since.elapsed() > OVERDUE_GRACE).then_some(Breach::Wall))
    }

    /// Whether it owes an answer, and is not waiting for more of the question.
    fn is_interactor_thinking(&mut self) -> Result<bool> {
        Ok(self.asked_at.is_some()
            && self.interactor.is_running()
            && !self.interactor.cell.is_reading()?)
    }

    /// Lets the interactor finish with what a student said before it crashed: a wrong answer there
    /// came first.
    fn settle(&mut self) -> Result<()> {
        if self.student.printed_bytes == 0 {
            return Ok(());
        }
        let started = Instant::now();
        let mut calm_looks = 0;
        while self.interactor.is_running()
            && calm_looks < CALM_LOOKS
            && started.elapsed() < LONGEST_SETTLING
        {
            let is_silent = !self.exchange()?;
            if is_silent && self.interactor.is_running() && self.interactor.cell.is_reading()? {
                calm_looks += 1;
            } else {
                calm_looks = 0;
            }
        }
        Ok(())
    }
}
